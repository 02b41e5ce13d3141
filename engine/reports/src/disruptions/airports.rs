//! Airports that are closed, or limited to an hourly rate.

use model::cause::Cause;
use model::disruption::{AirportLimit, Disruption};
use model::network::{AirportId, Movements, numbered};
use model::time::Span;
use text::problem::quoted;
use text::words::list;

use super::outages::each;
use super::{open_ends, periods};
use crate::Desk;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::lengths::movements;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

pub(crate) const PARTS_OF_AN_AIRPORT: &str =
    "runway rwy terminal gate taxiway apron stand lounge partly partially road";

pub(crate) fn meant(statement: &Statement, desk: &Desk) -> Result<Vec<AirportId>, Gap> {
    let mut found = Vec::new();
    let is_subject = |clause: &Clause| {
        // "Storm: FRA and MUC closed"
        let opens_list = matches!(&clause.terms[..], [.., mark, place] if mark.is(":") && place.is_place());
        !clause.is_reason && (clause.kinds().next().is_some() || !clause.any(Term::is_cause) || opens_list)
    };
    let has_subject = statement.clauses.iter().any(|clause| is_subject(clause) && clause.any(Term::is_place));
    for (_, _, term) in statement.placed().filter(|(clause, ..)| is_subject(clause) || !has_subject) {
        let Meaning::Place(codes) = &term.meaning else { continue };
        let served = numbered(&desk.network.airports).filter(|(_, airport)| codes.contains(&airport.code));
        match served.map(|(id, _)| id).collect::<Vec<AirportId>>()[..] {
            [only] => found.push(only),
            [] => {
                return Err(Missing::Airport
                    .ask(format!("which airport is meant (the network has no {})", quoted(term.written)))
                    .about(term));
            }
            _ => {
                return Err(Missing::Airport
                    .ask(format!("which airport is meant by {} (it fits {})", quoted(term.written), list(codes, 6)))
                    .about(term)
                    .offering(codes.iter().map(Choice::plain)));
            }
        }
    }
    if found.is_empty() {
        Err(Missing::Airport.ask("which airport is meant (give its three-letter code)"))
    } else {
        Ok(distinct(found))
    }
}

/// Departures and arrivals an hour; neither for a closure.
fn rates(statement: &Statement) -> Result<[Option<u16>; 2], Gap> {
    let ask = || {
        Err(Missing::Rate
            .ask("how many departures and how many arrivals an hour does the airport take")
            .offering(["closed", "closed to arrivals", "closed to departures"].map(Choice::plain)))
    };
    let mut rates = [None; 2];
    for term in statement.terms() {
        let Meaning::Rate(rate, which) = term.meaning else { continue };
        let Some(which) = which else { return ask() };
        for (slot, _) in rates.iter_mut().zip(Movements::EACH).filter(|(_, movement)| which.covers(*movement)) {
            if slot.replace(rate).is_some_and(|other| other != rate) {
                return ask();
            }
        }
    }
    for clause in
        statement.clauses.iter().filter(|clause| clause.any(|term| term.meaning == Meaning::Kind(Kind::Airport)))
    {
        let shuts = clause.any(|term| {
            term.meaning == Meaning::Kind(Kind::Airport) && term.word.starts_with(['c', 's']) && term.word != "capped"
        });
        let in_part = clause.says(PARTS_OF_AN_AIRPORT);
        if in_part || (!shuts && rates == [None; 2]) {
            return ask();
        }
        let named = distinct(clause.terms.iter().filter_map(|term| movements(&term.word)));
        if let ([only], true) = (&named[..], shuts) {
            rates[usize::from(*only == Movements::Arrivals)].get_or_insert(0);
        }
    }
    Ok(rates)
}

pub(crate) fn disruptions(
    statement: &Statement,
    cause: Option<Cause>,
    desk: &Desk,
    gaps: &mut Gaps,
) -> Vec<Disruption> {
    if let Some(term) = statement.terms().find(|term| term.is_flight() || term.is_id()) {
        gaps.ask(Missing::Event.ask(format!("what has happened to {}", quoted(term.written))));
    }
    let [departures_per_hour, arrivals_per_hour] = gaps.note(rates(statement)).unwrap_or_default();
    let cause = cause.unwrap_or(Cause::Other);
    let limited = |id: AirportId, gaps: &mut Gaps| {
        let span @ Span { from, until } = gaps.note(periods::of(statement, desk.zone(id), desk.now))?;
        let next_update = gaps.note(open_ends::next_update(statement, span, desk.zone(id), desk.now))?;
        let airport = desk.network.code(id).to_owned();
        Some(Disruption::Airport(AirportLimit {
            airport,
            from,
            until,
            departures_per_hour,
            arrivals_per_hour,
            cause,
            next_update,
        }))
    };
    each(statement, meant(statement, desk), limited, desk, gaps)
}
