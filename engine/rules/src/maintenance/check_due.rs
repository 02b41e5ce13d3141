//! An aircraft does not fly past its next check, by date, hours or cycles.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{Kept, Subject};
use model::operation::Operation;
use model::time::{Length, Minutes};

use super::deferrals::{check_slot, done};
use crate::rule::{Flown, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Flight(judge) };

fn judge(operation: &Operation, Flown { tail, id, place, .. }: Flown, out: &mut Verdicts) {
    let (situation, legs) = (operation.situation, &operation.rotations[tail][..=place]);
    let (aircraft, flight) = (&situation.network.aircraft[tail], operation.flights[id]);
    if situation.network.keeps(Subject::ChecksDue) && flight.departure < done(operation, check_slot(situation, tail)) {
        let minutes: Minutes = legs.iter().map(|leg| operation.flights[*leg].span().minutes()).sum();
        let due = |text: String| {
            Finding::new("check due", &aircraft.tail, text).on(situation.name(id)).input("on_blocks", flight.arrival)
        };
        if let Some(time) = aircraft.check_due.value() {
            out.margin(time - flight.arrival, || {
                due(format!("The check is due at {}", situation.when(time))).input("check_due", time)
            });
        }
        if let Some(left) = aircraft.check_due_minutes.value() {
            out.at_most(minutes, left, || {
                due(format!("{} flown of the {} left before the check", Length(minutes), Length(left)))
            });
        }
        if let Some(left) = aircraft.check_due_cycles.value() {
            out.require(legs.len() as i32 <= left, || {
                due(format!("{} cycles flown of the {left} left before the check", legs.len()))
            });
        }
        if aircraft.check_due == Kept::Blank
            || aircraft.check_due_minutes == Kept::Blank
            || aircraft.check_due_cycles == Kept::Blank
        {
            out.unknown(|| due("When the next check is due is blank; fill it in".into()));
        }
    }
}
