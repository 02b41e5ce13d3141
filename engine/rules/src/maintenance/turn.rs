//! An aircraft leaves from where it is, after its minimum turn.

use model::finding::{Agent, Verdicts};
use model::operation::Operation;
use model::time::Length;

use super::finding;
use crate::rule::{Flown, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Flight(judge) };

fn judge(operation: &Operation, Flown { tail, id, before, .. }: Flown, out: &mut Verdicts) {
    let (network, leg) = (&operation.situation.network, operation.leg(id));
    let Some(needed) = operation.situation.turn(tail, before, id) else {
        let place =
            network.code(before.map_or(network.aircraft[tail].airport, |before| operation.leg(before).destination));
        let text = || format!("Is at {place}, but {} leaves from {}", leg.flight, network.code(leg.origin));
        return out.require(false, || finding(operation, "aircraft position", id, text()));
    };
    let Some(before) = before else { return };
    let ground = operation.flights[id].departure - operation.flights[before].arrival;
    if network.aircraft[tail].min_turn.is_none() && ground >= needed {
        return out
            .unknown(|| finding(operation, "minimum turn", id, "Its min_turn_minutes is blank; fill it in".into()));
    }
    out.not_short(ground - needed, || {
        finding(
            operation,
            "minimum turn",
            id,
            format!("{} on the ground before {}, against a minimum of {}", Length(ground), leg.flight, Length(needed)),
        )
    });
}
