//! Aircraft that are out of service.

use model::cause::Cause;
use model::disruption::{AircraftOut, Disruption};
use model::network::AircraftId;
use model::time::{Span, Time, Zone};
use text::scan::among;
use text::words::list;

use super::outages::{each, locate, no_strangers};
use super::whereabouts::Track;
use super::{legs, open_ends, periods};
use crate::Desk;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

pub(crate) fn tails(statement: &Statement, desk: &Desk) -> Result<Vec<AircraftId>, Gap> {
    no_strangers(statement, Missing::Aircraft, desk.network.aircraft.iter().map(|aircraft| aircraft.tail.as_str()))?;
    let named = distinct(
        statement.terms().filter_map(|term| if let Meaning::Tail(tail) = term.meaning { Some(tail) } else { None }),
    );
    if !statement.any(Term::is_flight) {
        return if named.is_empty() {
            Err(Missing::Aircraft.ask("which aircraft is out of service (give its tail)"))
        } else {
            Ok(named)
        };
    }
    let flying = distinct(legs::meant(statement, false, desk)?.iter().map(|leg| leg.tail));
    if named.is_empty() || named == flying {
        return Ok(flying);
    }
    let tails = list(flying.iter().map(|tail| &desk.network.aircraft[*tail].tail), 4);
    Err(Missing::Aircraft
        .ask(format!("which aircraft is out of service (the flight is planned on {tails})"))
        .offering(flying.iter().chain(&named).map(|tail| Choice::plain(&desk.network.aircraft[*tail].tail))))
}

/// A fault that holds a flight or a tail, with no estimate, is its aircraft's outage in other words.
pub(crate) fn is_unestimated_fault(statement: &Statement, cause: Option<Cause>) -> bool {
    let is_named = statement.any(|term| term.is_flight() || matches!(term.meaning, Meaning::Tail(_)));
    let is_aog =
        statement.any(|term| among(&term.word, "aog grounded") || (term.is_cause() && among(&term.word, "gone went")));
    let is_another = statement.any(|term| term.is("inbound incoming previous") || term.word == "mel");
    let is_unestimated = (is_aog || open_ends::is_declared(statement)) && open_ends::is_open(statement);
    is_named && !is_another && is_unestimated && cause.is_some_and(Cause::holds_aircraft)
}

/// A delay with no length says no more than the outage of its aircraft, with no end, in the same report.
pub(crate) fn explains(all: &[Statement], delay: &Statement, desk: &Desk) -> bool {
    let is_it = |other: &Statement| {
        let is_same = || tails(other, desk).is_ok_and(|grounded| tails(delay, desk) == Ok(grounded));
        other.kinds() == [Kind::Grounded] && open_ends::is_open(other) && is_same()
    };
    open_ends::is_open(delay) && all.iter().any(is_it)
}

pub(crate) fn disruptions(
    statement: &Statement,
    all: &[Statement],
    cause: Option<Cause>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    let outage = |id: AircraftId, gaps: &mut Gaps| {
        let aircraft = &desk.network.aircraft[id];
        let track = Track::of_aircraft(id, desk);
        let held = track.held_since(statement, desk);
        let period = |zone: &Zone, start| {
            let span = periods::of(statement, zone, start)?;
            // As under a technical delay, the flight itself is kept on the ground.
            Ok(held.filter(|_| span == Span::new(desk.now, Time::NEVER)).map_or(span, |due| Span::new(due, span.until)))
        };
        let (airport, Span { from, until }, next_update) = locate(&track, (statement, all), period, desk, gaps)?;
        let cause = cause.unwrap_or(Cause::Technical);
        Some(Disruption::AircraftOut(AircraftOut {
            tail: aircraft.tail.clone(),
            from,
            until,
            cause,
            airport,
            next_update,
        }))
    };
    each(statement, tails(statement, desk), outage, desk, gaps)
}
