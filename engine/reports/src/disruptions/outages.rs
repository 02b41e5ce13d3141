//! What the outages of aircraft, crew members and airports share.

use model::disruption::Disruption;
use model::time::{Span, Time, Zone};
use text::problem::{nearest, quoted, suggestion};

use super::whereabouts::Track;
use super::{open_ends, periods};
use crate::Desk;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::statements::Statement;
use crate::words::meaning::Meaning;

pub(super) fn no_strangers<'n>(
    statement: &Statement,
    missing: Missing,
    known: impl Iterator<Item = &'n str>,
) -> Result<(), Gap> {
    statement.terms().find(|term| term.meaning == Meaning::Stranger).map_or(Ok(()), |term| {
        let (known, what): (Vec<&str>, _) = (known.collect(), missing.word().replace('_', " "));
        let ending = term.plain.rsplit(' ').next().unwrap_or_default().to_uppercase();
        let mut near: Vec<&str> = known.iter().copied().filter(|name| name.ends_with(&ending)).collect();
        if near.is_empty() {
            near.extend(nearest(term.written, known.iter().copied()));
        }
        let question = format!("which {what} is meant by {}{}", quoted(term.written), suggestion(term.written, known));
        Err(missing.ask(question).about(term).offering(near.into_iter().map(Choice::plain)))
    })
}

/// With no subject, the period is still asked for.
pub(super) fn each<T>(
    statement: &Statement,
    subjects: Result<Vec<T>, Gap>,
    outage: impl Fn(T, &mut Gaps) -> Option<Disruption>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let Some(subjects) = gaps.note(subjects) else {
        gaps.note(periods::of(statement, &Zone::UTC, desk.now));
        return Vec::new();
    };
    subjects.into_iter().filter_map(|subject| outage(subject, gaps)).collect()
}

/// Where the subject is, and its period and next update on that place's clock. `period` is given the clock and the earliest start.
pub(super) fn locate(
    track: &Track,
    (statement, all): (&Statement, &[Statement]),
    period: impl Fn(&Zone, Time) -> Result<Span, Gap>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Option<(Option<String>, Span, Option<Time>)> {
    let presumed = track.presumed(desk.now);
    let from = period(desk.zone(presumed), desk.now).map_or(desk.now, |span| span.from);
    let position = track.position(statement, all, from, desk);
    let place = position.as_ref().ok().and_then(|it| desk.network.find_airport(it.airport.as_ref()?));
    let start = position.as_ref().ok().and_then(|it| it.lands).unwrap_or(desk.now);
    let zone = desk.zone(place.unwrap_or(presumed));
    let span = gaps.note(period(zone, start));
    let (airport, span) = (gaps.note(position)?.airport, span?);
    Some((airport, span, gaps.note(open_ends::next_update(statement, span, zone, desk.now))?))
}
