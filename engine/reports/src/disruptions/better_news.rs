//! A trouble that is over, or has a new end, as a disruption that ends then and replaces the one that stands.

use model::cause::Cause;
use model::disruption::{AircraftOut, CrewOut, Delay, Disruption};
use model::network::AirportId;
use model::time::{DAY, HOUR, Span, Time};

use super::open_ends::{LONGEST_UNDATED, readings};
use super::slots::ON_TIME;
use super::whereabouts::Track;
use super::{aircraft, airports, crew, legs};
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::clauses::{Clause, dates_a_time};
use crate::grammar::statements::Statement;
use crate::terms::better_words;
use crate::words::days::Day;
use crate::words::meaning::{Meaning, Subject};
use crate::words::term::Term;
use crate::{Desk, causes};

/// Any other word beside the verb may take it back: `reopened for departures`, `once D-AZZA is fixed`.
const HARMLESS: &str = "the a of on for at in it is again now by as from since about approx around ago to revised \
    improved effective immediately with immediate effect fully all traffic good news update fyi info ops : - ~ @ \
    report reports reported confirms advise advises says earlier than expected planned \
    flight service morning afternoon evening";
const RESERVATIONS: &str = "only except pending subject still yet until till once when partly partially limited soon \
    shortly later needs need required";

fn is_plain(clause: &Clause, at: usize) -> bool {
    let (term, has_verb) = (&clause.terms[at], clause.kinds().next().is_some());
    let is_waiting = matches!(clause.link.as_str(), "but" | "awaiting" | "awtg" | "waiting");
    match term.meaning {
        _ if is_waiting || term.is(RESERVATIONS) => false,
        Meaning::Time(_) => has_verb || clause.terms.len() <= 2,
        Meaning::Length(_) => has_verb && clause.is_relative(at) && !clause.leads(at, 2, "after last past"),
        Meaning::Day(day) => day == Day::FromToday(0) || dates_a_time(clause, at),
        Meaning::Word if has_verb => {
            let is_before_verb = clause.terms[at..].iter().any(|term| term.kind().is_some());
            term.is(HARMLESS) || term.is("airport") || (is_before_verb && term.sign.is_some())
        }
        Meaning::Number => !has_verb,
        Meaning::Hedge | Meaning::If | Meaning::Not => false,
        _ => !term.is_figure() && !term.is_update(),
    }
}

/// From now, or from just before an end that has come.
fn period(statement: &Statement, place: AirportId, desk: &Desk) -> Result<Span, Gap> {
    let now = desk.now;
    let is_ahead = statement.any(|term| term.kind().is_some() && better_words::is_ahead(term));
    let mut ends: Vec<Vec<Time>> = Vec::new();
    for (clause, at, term) in statement.placed() {
        let window = match () {
            () if clause.says("since") => 1 - DAY..=0,
            () if is_ahead => 1..=LONGEST_UNDATED,
            () => -3 * HOUR..=LONGEST_UNDATED - 1,
        };
        match term.meaning {
            Meaning::Time(time) => ends.push(readings((clause, at), time, window, desk.zone(place), now)),
            Meaning::Length(minutes) if clause.is_at(at + 1, "ago") => ends.push(vec![now - minutes]),
            Meaning::Length(minutes) => ends.push(vec![now + minutes]),
            _ => {}
        }
    }
    let is_dated = statement.any(|term| term.day().is_some() || term.is("morning afternoon evening"));
    let until = match &ends[..] {
        [] if !is_ahead && !is_dated => now,
        [times] => match times[..] {
            [only] => only,
            // On whichever clock it ended, it is over.
            [.., last] if last <= now => last,
            [one, other] => {
                return Err(Missing::Period
                    .ask(format!("is that local time or UTC ({} or {})", one.brief(now), other.brief(now)))
                    .offering([one, other].map(|time| Choice::of_time(time, now))));
            }
            _ => {
                return Err(
                    Missing::Period.ask("at what time is it back (the time given is past or unclear; add the date)")
                );
            }
        },
        _ => return Err(Missing::Period.ask("at what time is it back (give one time)")),
    };
    Ok(Span::new(now.min(until - 1), until))
}

fn read(statement: &Statement, subject: Subject, desk: &Desk) -> Result<Vec<Disruption>, Gap> {
    let network = desk.network;
    let is_timed = subject == Subject::Flight && statement.any(Term::is_figure);
    if let Some((clause, ..)) = statement.placed().find(|(clause, at, _)| is_timed || !is_plain(clause, *at)) {
        return Err(Missing::Event
            .ask(format!("is the trouble wholly over, and from when (the report says {})", clause.quote())));
    }
    // To name a member is to name no cause.
    let stated = if subject == Subject::Member { None } else { causes::stated(statement.clauses.iter())? };
    let cause = stated.unwrap_or(Cause::Other);
    match subject {
        Subject::Flight => {
            let on_time = |leg| Delay { leg: network.name_of(leg), minutes: ON_TIME, cause, doors_closed: None };
            Ok(legs::meant(statement, true, desk)?.into_iter().map(on_time).map(Disruption::Delay).collect())
        }
        Subject::Aircraft => Result::from_iter(aircraft::tails(statement, desk)?.into_iter().map(|id| {
            let Span { from, until } = period(statement, Track::of_aircraft(id, desk).presumed(desk.now), desk)?;
            let tail = network.aircraft[id].tail.clone();
            Ok(Disruption::AircraftOut(AircraftOut { tail, from, until, next_update: None, cause, airport: None }))
        })),
        Subject::Member => Result::from_iter(crew::members(statement, desk)?.into_iter().map(|id| {
            let Span { from, until } = period(statement, Track::of_member(id, desk).presumed(desk.now), desk)?;
            let crew_id = network.crew[id].id.clone();
            Ok(Disruption::CrewOut(CrewOut { crew_id, from, until, next_update: None, cause, airport: None }))
        })),
        Subject::Airport => Result::from_iter(
            airports::meant(statement, desk)?
                .into_iter()
                .map(|id| Ok(Disruption::closure(network.code(id), period(statement, id, desk)?, cause))),
        ),
    }
}

pub(crate) fn disruptions(statement: &Statement, subject: Subject, desk: &Desk, gaps: &mut Gaps) -> Vec<Disruption> {
    gaps.note(read(statement, subject, desk)).unwrap_or_default()
}
