//! Closures and rates: nothing moves on a closed runway, or faster than an airport takes it.

use model::finding::{Agent, Verdicts};
use model::network::{LegId, LegKind, Movements};
use model::operation::Operation;
use model::situation::{Crowd, Movement, Source, Traffic};
use model::time::{HOUR, Length};

use super::{finding, verb};
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Plan(judge) };

/// Over the whole plan. Only a reported rate can blame a flight in the air, or one that keeps to a full timetable.
fn judge(operation: &Operation, out: &mut Verdicts) {
    let traffic = traffic(operation);
    operation.legs().filter(|leg| operation.flies(*leg)).for_each(|id| crowding(operation, &traffic, id, out));
}

pub fn traffic(operation: &Operation) -> Traffic {
    let flying = operation.legs().filter(|leg| operation.flies(*leg));
    Traffic::new(
        &operation.situation.rates,
        flying.flat_map(|id| Movement::of(operation.leg(id), operation.flights[id])),
    )
}

/// One leg that flies, among all the operation's traffic.
pub fn crowding(operation: &Operation, traffic: &Traffic, id: LegId, out: &mut Verdicts) {
    let situation = operation.situation;
    for movement in Movement::of(operation.leg(id), operation.flights[id]) {
        let Movement { airport, kind, time, .. } = movement;
        let mut rates = situation.rates.at(airport, kind, time);
        let (breach, in_scope) = if !situation.has_left(id) {
            let breach = rates.by_ref().find_map(|rate| traffic.excess(movement, rate, false));
            let shares = situation.rates.at(airport, kind, time);
            let mut shares = shares.filter(|rate| rate.source == Source::Share && rate.window == HOUR);
            let in_scope = breach.is_some() || situation.is_audit();
            (breach.or_else(|| shares.find_map(|rate| traffic.excess(movement, rate, true))), in_scope)
        } else if kind == Movements::Arrivals && operation.leg(id).kind != LegKind::Diverted {
            let mut rationed = situation.landing_limits(id, time).filter(|rate| rate.most > 0);
            (rationed.find_map(|rate| traffic.excess(movement, rate, false)), true)
        } else {
            continue;
        };
        if let Some(crowd) = breach.filter(|_| out.enter(in_scope)) {
            refuse(operation, id, movement, &crowd, out);
        }
    }
}

fn refuse(operation: &Operation, id: LegId, movement: Movement, crowd: &Crowd, out: &mut Verdicts) {
    let (situation, rate) = (operation.situation, crowd.rate);
    let (code, at) = (situation.network.code(movement.airport), situation.when(movement.time));
    let moves = format!("It {} {code} at {at}", verb(movement.kind));
    if rate.most == 0 {
        return out.margin(movement.time - rate.span.until, || {
            let text = format!("{moves}, and it is closed until {}", situation.when(rate.span.until));
            finding(operation, "airport closure", id, text)
        });
    }
    let basis = match rate.source {
        Source::Reported(_) => "the reported rate allows",
        Source::Share => "capacity.csv allows",
        Source::Timetable => "the timetable at its busiest has",
    };
    out.require(false, || {
        let (count, from) = (crowd.movements, situation.when(crowd.from));
        let window = format!("{count} {} in the {} from {from}", movement.kind, Length(rate.window));
        finding(operation, "airport capacity", id, format!("{moves}, one of {window}, where {basis} {}", rate.most))
    });
}
