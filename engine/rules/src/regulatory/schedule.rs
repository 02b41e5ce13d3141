//! What has happened stays as it was, and no leg leaves early or flies faster.

use model::finding::{Agent, Finding, Verdicts};
use model::network::LegId;
use model::operation::Operation;
use model::time::Time;

use crate::rule::{Rule, Scope};

pub(super) const FACTS: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Leg(facts) };
pub(super) const TIMES: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Departure(times) };

fn finding(operation: &Operation, id: LegId, text: String) -> Finding {
    let name = operation.situation.name(id);
    Finding::new("schedule", &name, text).on(name).input("off_blocks", operation.flights[id].departure)
}

fn facts(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let situation = operation.situation;
    if situation.has_left(id) || situation.news.cancelled.contains_key(&id) {
        // Undoing a fact would look like no change at all, so this is judged wherever it happens.
        out.enter(true);
        if operation.flights[id] != situation.waiting[id].flight || operation.is_recrewed(id) {
            let text = "It has already left or been cancelled, and cannot be changed";
            out.require(false, || finding(operation, id, text.into()));
        }
    }
}

fn times(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let (situation, leg, flight) = (operation.situation, operation.leg(id), operation.flights[id]);
    let held = situation.news.holds.get(&id).into_iter().flatten().map(|(until, _)| *until);
    let earliest = held.fold(leg.departure.max(situation.now), Time::max);
    out.not_short(flight.departure - earliest, || {
        finding(operation, id, format!("It cannot leave before {}", situation.when(earliest)))
    });
    out.not_short(flight.span().minutes() - leg.block(), || {
        finding(operation, id, "Its block time is shorter than scheduled".into())
    });
}
