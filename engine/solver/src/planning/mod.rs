//! Finds plans for an airline. Two searches start from waiting; one for each other aim starts from their best.

mod aim_search;
mod aims;
mod bounds;
mod brief;
mod choice;
mod contest;
mod guidance;
mod hedging;
mod ladder;
mod ledger;
mod objective;
mod outset;
mod own_plan;
mod parties;
mod settling;
mod steadiness;
#[cfg(test)]
mod tests;
mod why_not;

use std::sync::Arc;

use model::news::Who;
use model::operation::Operation;
use model::plan::{Hedge, Plan};
use model::situation::Situation;
use serde::{Deserialize, Serialize};

use self::aim_search::Pace;
use self::aims::Sought;
use self::brief::Brief;
pub use self::choice::{Candidates, find_plans, own_plan};
pub use self::guidance::{Bind, Guidance, Wish};
pub use self::own_plan::{starting_from, supposing};
use crate::crewing::Consents;

/// The share of the time that is kept for a what-if's `why_not`.
const FOR_QUESTIONS: f64 = 0.3;

/// Says what share of the time allowed has passed. At 1 a search ends.
pub type Clock<'a> = &'a (dyn Fn() -> f64 + Sync);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub seed: u64,
    /// The most moves for each aim. With none, a search stops when it stops improving.
    pub iterations: Option<u64>,
    pub tier: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    pub plans: Vec<Plan>,
    pub search: Search,
}

/// How the plans were found. Unless it was cut short, the same settings find them again, on any number of threads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Search {
    pub seed: u64,
    pub iteration_limit: Option<u64>,
    pub iterations: u64,
    /// Of each search.
    pub threads: usize,
    /// How many searches, each with a seed that follows from `seed`, the plans are the best of.
    #[serde(default = "one")]
    pub searches: usize,
    pub cut_short: bool,
    /// By the search's own account, no plan but waiting breaks a rule. Phase 2 has the last word.
    #[serde(default)]
    pub feasible: bool,
}

fn one() -> usize {
    1
}

/// Waiting, with the passengers and cargo that it leaves behind put on the next flights that have room.
pub fn baseline(situation: &Situation) -> Plan {
    if situation.is_audit() {
        return Plan::waiting(situation);
    }
    outset::rebooked(&Arc::new(Brief::new(situation, &Guidance::default())), &Plan::waiting(situation))
}

/// With what waiting comes to for each end, where that is unknown.
pub fn baseline_for_each_end(situation: &Situation) -> Plan {
    let total = |which: usize| {
        let situation = situation.clone().ending(which).ok()?;
        Some(rules::cost::price(&Operation::new(&situation, &baseline(&situation))).total)
    };
    let hedge = |_| Some(Hedge { made_for: 0, totals: [total(0)?, total(1)?, total(2)?], can_go_on: [true; 3] });
    Plan { hedge: situation.next_update().and_then(hedge), ..baseline(situation) }
}

/// A plan's flights and crews as they are, with its passengers and cargo sent on as well as they can be.
fn rebooked(situation: &Situation, plan: &Plan) -> Plan {
    outset::reseated(&Arc::new(Brief::new(situation, &Guidance::default())), plan)
}

/// The plans of a single search.
pub fn solve(situation: &Situation, guidance: &Guidance, settings: &Settings, clock: Clock) -> Solution {
    let mut solution = find_plans(situation, guidance, settings, 0, clock).choose(situation);
    solution.hedge(situation, guidance, settings, clock);
    solution
}

fn seek_each_aim(situation: &Situation, guidance: &Guidance, settings: &Settings, clock: Clock) -> Candidates {
    let brief = Arc::new(Brief::new(situation, guidance));
    // A second solve follows a veto of everything, so it tries other moves, and more of them.
    let (again, asked) = (guidance.is_second_round, &situation.constraints.why_not);
    let pace = Pace {
        settings: if again { Settings { seed: !settings.seed, tier: 3, ..*settings } } else { *settings },
        consents: if again { Consents::Anybody } else { Consents::Nobody },
        clock,
        until: if asked.is_empty() { 1.0 } else { 1.0 - FOR_QUESTIONS },
    };
    let waiting = rebooked(situation, &Plan::waiting(situation));
    let Sought { found, threads, cut_short } = aims::seek(&brief, guidance, pace);
    let answer = |(who, place): (&Who, u8)| {
        let until = pace.until + FOR_QUESTIONS * f64::from(place) / asked.len() as f64;
        why_not::plan_with(situation, guidance, &found[0], *who, Pace { until, ..pace })
    };
    let answers = asked.iter().zip(1..).map(answer).collect();
    let search = Search {
        seed: settings.seed,
        iteration_limit: settings.iterations,
        iterations: found.iter().map(|found| found.moves).sum(),
        threads,
        searches: 1,
        cut_short,
        feasible: found.iter().any(|found| found.faults == 0),
    };
    Candidates { waiting, found, answers, search }
}
