//! A flight that has left lands on an open runway, and holds no longer than it may.

use model::finding::{Agent, Verdicts};
use model::network::{LegId, LegKind};
use model::news::Advice;
use model::operation::Operation;
use model::time::Length;

use super::finding;
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Leg(judge) };

fn judge(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let (situation, leg, arrival) = (operation.situation, operation.leg(id), operation.flights[id].arrival);
    let is_past = || situation.has_left(id) || situation.news.cancelled.contains_key(&id);
    if situation.news.limits.is_empty() || !operation.flies(id) || !is_past() {
        return;
    }
    out.enter(true);
    let code = situation.network.code(leg.destination);
    if let Some(closure) = situation.landing_limits(id, arrival).find(|rate| rate.most == 0) {
        let remedy = match leg.kind {
            LegKind::Diverted => "report where it goes instead",
            _ => "it can neither hold so long nor reach an open alternate, so report where it goes",
        };
        out.margin(arrival - closure.span.until, || {
            let (at, until) = (situation.when(arrival), situation.when(closure.span.until));
            let text = format!("It arrives at {code} at {at}, and it is closed until {until}; {remedy}");
            finding(operation, "airport closure", id, text)
        });
    }
    if let Some(Advice::Hold(minutes, _)) = situation.news.advice.get(&id) {
        let held = leg.held_until(arrival - *minutes) + minutes;
        out.at_most(held, situation.rules().operations.longest_holding.0, || {
            finding(operation, "holding", id, format!("It holds {} for {code}, fuel permitting", Length(held)))
        });
    }
}
