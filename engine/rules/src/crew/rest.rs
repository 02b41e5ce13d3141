//! A duty begins only after the minimum rest.

use model::finding::{Agent, Verdicts};
use model::network::{CrewRules, DutyId};
use model::operation::Operation;
use model::time::Time;

use super::limit::Limit;
use super::{assignment, easa_rest, far117_rest};
use crate::instruments::{AIR_OPERATIONS, CS_FTL, PART_117, PART_121};
use crate::roster::Roster;
use crate::rule::{Rostered, Rule, Scope};

pub(super) const RULE: Rule = Rule {
    agent: Agent::CrewCompliance,
    cites: &[AIR_OPERATIONS, CS_FTL, PART_117, PART_121],
    scope: Scope::WorkedDuty(judge),
};

fn judge(&Rostered { roster, index, .. }: &Rostered, out: &mut Verdicts) {
    let period = &roster.periods[index];
    if index > 0 && period.needs_rest() {
        let needed = minimum_rest(roster, index);
        roster.judge_rest(index, &needed, out);
        assignment::judge_call(roster, period, (needed.rule, roster.rest_before(index).from + needed.minutes), out);
    } else if index > 0 {
        assignment::judge_travel(roster, index, out);
    }
}

fn minimum_rest(roster: &Roster, index: usize) -> Limit {
    let mut needed = match roster.situation.network.airline.crew_rules {
        CrewRules::Far117 => far117_rest::minimum(roster, index),
        _ => easa_rest::minimum(roster, index),
    };
    needed.add("the airline's own buffer", roster.rules(index).operations.rest_buffer.0);
    needed
}

/// The earliest report that the minimum rest allows for a duty.
pub fn rested_at(operation: &Operation, duty: DutyId) -> Option<Time> {
    let roster = Roster::new(operation, operation.situation.network.duties[duty].crew);
    let index = roster.periods.iter().position(|period| period.id == duty).filter(|index| *index > 0)?;
    Some(roster.rest_before(index).from + minimum_rest(&roster, index).minutes)
}
