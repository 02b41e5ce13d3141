//! Delays, cancellations and diversions.

use model::cause::Cause;
use model::disruption::{Cancellation, Delay, Disruption, Diversion};
use model::network::Leg;
use text::problem::quoted;

use super::{cancellations, diversions, elsewhere, legs, retiming};
use crate::Desk;
use crate::gaps::{Choice, Gap, Gaps, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

/// "ZZ412 and return", "ZZ412 delayed 2 hours, the return too".
fn adds_the_return(clause: &Clause) -> bool {
    let Some(at) = clause.terms.iter().position(|term| term.is("return rtn")) else { return false };
    let is_added = (matches!(clause.link.as_str(), "and" | "&") && at <= 1)
        || clause.leads(at, 2, "plus + including incl")
        || clause.says("too also");
    let is_a_flight = clause.terms.get(at + 1).is_none_or(|next| {
        next.kind().is_some() || next.is_figure() || next.is("flight leg sector too also as is are both will")
    });
    is_added && is_a_flight && !clause.any(|term| term.meaning == Meaning::Normal)
}

fn return_of<'n>(outbound: &Leg, statement: &Statement, desk: &Desk<'n>) -> Result<&'n Leg, Gap> {
    let later = desk.network.legs.iter().filter(|leg| leg.tail == outbound.tail && leg.departure > outbound.departure);
    let back = later.min_by_key(|leg| leg.departure).filter(|leg| leg.destination == outbound.origin);
    // One new time cannot be that of both.
    back.filter(|_| !statement.any(Term::is_time))
        .ok_or_else(|| Missing::Event.ask("what has happened to the return flight (give its number)"))
}

pub(crate) fn disruptions(statement: &Statement, cause: Cause, desk: &Desk, gaps: &mut Gaps) -> Vec<Disruption> {
    let mut legs = gaps.note(legs::meant(statement, true, desk)).unwrap_or_default();
    if let [outbound] = legs[..]
        && statement.clauses.iter().any(adds_the_return)
    {
        legs.extend(gaps.note(return_of(outbound, statement, desk)));
    }
    let name = |leg| desk.network.name_of(leg);
    let back_to_normal = |clause: &Clause| {
        clause.any(|term| term.meaning == Meaning::Normal)
            && !clause.says("other others rest else everything return inbound")
    };
    if let Some(clause) = statement.clauses.iter().find(|clause| back_to_normal(clause)) {
        gaps.ask(Missing::Event.ask(format!("is the flight still disrupted (the report says {})", clause.quote())));
    }
    match statement.kinds()[..] {
        [Kind::Delay] => {
            // "ZZ412 return delayed" may be the flight after it, and "ZZ412 inbound late" the one before.
            let is_of_return = |clause: &&Clause| {
                clause.terms.windows(2).any(|pair| {
                    let is_awaited =
                        pair[0].is_flight() && pair[1].is("inbound") && legs.iter().any(|leg| leg.departure > desk.now);
                    is_awaited || (pair[0].is("return rotation") && pair[1].kind().is_some())
                })
            };
            if let Some(clause) = statement.clauses.iter().find(is_of_return).filter(|_| legs.len() == 1) {
                gaps.ask(
                    Missing::Event.ask(format!("exactly which legs are delayed (the report says {})", clause.quote())),
                );
            }
            let Some(length) = gaps.note(retiming::stated_length(statement)) else { return Vec::new() };
            if length.is_none() && legs.len() > 1 {
                gaps.ask(Missing::Delay.ask("which flight is the new time for (give each its own)"));
            }
            if let (None, [leg]) = (length, &legs[..])
                && let Some(gap) = elsewhere::doubt(statement, leg, desk.network)
            {
                gaps.ask(gap);
                return Vec::new();
            }
            let delayed = |leg| {
                let minutes = gaps.note(retiming::delay(statement, length, leg, desk))?;
                let doors_closed = gaps.note(retiming::doors_closed(statement, leg, desk))?;
                Some(Disruption::Delay(Delay { leg: name(leg), minutes, cause, doors_closed }))
            };
            legs.into_iter().filter_map(delayed).collect()
        }
        [Kind::Cancellation] if !legs.iter().any(|leg| cancellations::still_flies(statement, leg, desk)) => {
            gaps.note(cancellations::check_extent(statement, &legs));
            legs.into_iter().map(|leg| Disruption::Cancellation(Cancellation { leg: name(leg), cause })).collect()
        }
        [Kind::Diversion] => {
            let airport = gaps.note(diversions::alternate(statement, legs.first().copied(), desk));
            let place = legs.first().copied().zip(airport.as_ref());
            let arrival = gaps.note(diversions::landing(statement, place, desk));
            let (Some((leg, airport)), Some(arrival)) = (place, arrival) else { return Vec::new() };
            if legs.len() > 1 || desk.network.code(leg.destination) == airport.code {
                gaps.ask(
                    Missing::Event
                        .ask(format!("where and when does each flight land ({} is not enough)", quoted(&airport.code))),
                );
            }
            if desk.network.code(leg.origin) == airport.code && leg.departure > desk.now {
                let due = leg.departure.brief(desk.now);
                gaps.ask(
                    Missing::Flight
                        .ask(format!("which flight has turned back ({} is not due out until {due})", leg.flight)),
                );
            }
            vec![Disruption::Diversion(Diversion { leg: name(leg), airport: airport.code.clone(), arrival, cause })]
        }
        _ => {
            gaps.ask(
                Missing::Event
                    .ask("is the flight delayed, cancelled or diverted (the report says more than one)")
                    .offering(["delayed", "cancelled", "diverted", "now on time"].map(Choice::plain)),
            );
            Vec::new()
        }
    }
}
