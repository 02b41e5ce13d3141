//! Finds plans for an airline. Two searches start from waiting; one for each other aim starts from their best.

mod aim_search;
mod bounds;
mod brief;
mod choice;
mod guidance;
mod ledger;
mod objective;
mod own_plan;
mod settling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use model::plan::{Aim, Plan};
use model::situation::Situation;
use serde::{Deserialize, Serialize};

use self::aim_search::{AimSearch, Found, Pace};
use self::brief::Brief;
pub use self::choice::{Candidates, find_plans, own_plan};
pub use self::guidance::{Bind, Guidance, Wish};
pub use self::own_plan::supposing;
use crate::search;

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
    aim_search::rebooked(&Arc::new(Brief::new(situation, &Guidance::default())), &Plan::waiting(situation))
}

/// A plan's flights and crews as they are, with its passengers and cargo sent on as well as they can be.
fn rebooked(situation: &Situation, plan: &Plan) -> Plan {
    aim_search::reseated(&Arc::new(Brief::new(situation, &Guidance::default())), plan)
}

/// The plans of a single search.
pub fn solve(
    situation: &Situation,
    guidance: &Guidance,
    settings: &Settings,
    stop: &(dyn Fn() -> bool + Sync),
) -> Solution {
    find_plans(situation, guidance, settings, 0, stop).choose(situation)
}

fn seek_each_aim(
    situation: &Situation,
    guidance: &Guidance,
    settings: &Settings,
    stop: &(dyn Fn() -> bool + Sync),
) -> Candidates {
    let brief = Arc::new(Brief::new(situation, guidance));
    // A second solve follows a veto of everything, so it tries other moves, and more of them.
    let again = guidance.is_second_round;
    let pace = Pace {
        settings: if again { Settings { seed: !settings.seed, tier: 3, ..*settings } } else { *settings },
        consents: again,
        stop,
    };
    let waiting = rebooked(situation, &Plan::waiting(situation));
    let (found, threads) = seek(&brief, pace, !again && guidance.waiting_is_not_legal);
    let search = Search {
        seed: settings.seed,
        iteration_limit: settings.iterations,
        iterations: found.iter().map(|found| found.moves).sum(),
        threads,
        searches: 1,
        cut_short: stop(),
        feasible: found.iter().any(|found| found.faults == 0),
    };
    Candidates { waiting, found, search }
}

/// Gives each aim's plan, and the most threads that ran at once. Each aim has its own, so that a time limit finds
/// them equally far along, and the number of cores changes nothing.
fn seek<'a>(brief: &Arc<Brief<'a>>, pace: Pace<'a>, consent_may_help: bool) -> (Vec<Found>, usize) {
    let mut first = search::in_parallel(vec![Aim::Cheapest, Aim::SameAircraft], |aim| {
        let mut aim_search = AimSearch::new(brief, aim, None, pace);
        aim_search.begin();
        (aim_search.found(), aim_search)
    });
    let (Some((plain, _)), Some((cheapest, aim_search))) = (first.pop(), first.pop()) else { return (Vec::new(), 0) };
    if (pace.stop)() {
        return (vec![cheapest, plain], 2);
    }
    let best = if plain.score() < cheapest.score() { &plain } else { &cheapest };
    // Changes are quicker made than taken back, so the aims that shun them start from the plan that has fewest.
    let restrained = if plain.faults <= best.faults { &plain } else { best };
    let mut jobs = vec![(Aim::Cheapest, best, Some(aim_search)), (Aim::Passengers, best, None)];
    jobs.push((Aim::FewestChanges, restrained, None));
    // In the top tier's large cases, a spare decides too little to be worth a search.
    jobs.extend((best.uses_spare && pace.settings.tier < 3).then_some((Aim::NoSpare, &plain, None)));
    jobs.extend(consent_may_help.then_some((Aim::WithConsent, best, None)));
    let threads = jobs.len();
    let mut found = search::in_parallel(jobs, |(aim, from, begun)| {
        let mut aim_search = match begun {
            Some(aim_search) => aim_search.or_from(from),
            None => AimSearch::new(brief, aim, Some(from), pace),
        };
        aim_search.go_on();
        aim_search.found()
    });
    found.insert(1, plain);
    (found, threads)
}
