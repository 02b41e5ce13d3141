//! The best plan that does use an aircraft or a member whom a person asks about.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::network::{LegId, Network};
use model::news::Who;
use model::operation::Operation;
use model::plan::{Aim, Flight, Plan};
use model::situation::{Given, Situation};

use super::aim_search::{AimSearch, Found, Pace};
use super::brief::Brief;
use super::guidance::Guidance;
use super::outset::{self, Outset};
use crate::crewing::{Consents, Crewing};
use crate::search::in_parallel;

/// Each takes a search.
const MOST_LEGS: usize = 2;
const ROUNDS: usize = 2;

/// The legs that they might be meant for: the first that the best plan had to act on, those where they are first.
fn legs_for(best: &Operation, who: Who) -> Vec<LegId> {
    let situation = best.situation;
    let is_open = |leg: &LegId| {
        !situation.has_left(*leg)
            && !best.leg(*leg).kind.is_added()
            && !situation.news.cancelled.contains_key(leg)
            && !situation.constraints.given.contains_key(leg)
    };
    let needs_help = |leg: &LegId| match who {
        Who::Aircraft(tail) => best.leg(*leg).tail != tail && best.is_moved(*leg),
        Who::Member(_) => best.flies(*leg) && best.is_changed(*leg),
    };
    let is_away = |leg: LegId| {
        let here = match who {
            Who::Aircraft(tail) => best.position(tail, best.leg(leg).departure),
            Who::Member(member) => situation.network.crew[member].base,
        };
        here != best.leg(leg).origin
    };
    let is_at_root = |leg: LegId| match who {
        Who::Aircraft(_) => situation.waiting[leg].flight != Flight::scheduled(best.leg(leg)),
        Who::Member(_) => best.is_recrewed(leg),
    };
    let mut legs: Vec<LegId> = best.legs().filter(is_open).filter(needs_help).collect();
    legs.sort_by_key(|leg| (!is_at_root(*leg), best.leg(*leg).departure));
    let first = legs.first().copied();
    first.into_iter().chain(legs.into_iter().skip(1).find(|leg| !is_away(*leg))).take(MOST_LEGS).collect()
}

fn given(who: Who) -> Given {
    match who {
        Who::Aircraft(tail) => Given { tail: Some(tail), ..Given::default() },
        Who::Member(member) => Given { crew: vec![(member, false)], ..Given::default() },
    }
}

/// The plan with these changes made and nothing mended, so that the agents say what they break.
pub(super) fn forced(situation: &Situation, plan: &Plan, given: &BTreeMap<LegId, Given>) -> Plan {
    let (mut operation, network): (_, &Network) = (Operation::new(situation, plan), &situation.network);
    for (&id, given) in given {
        let Flight { departure, tail, .. } = operation.flights[id];
        let (departure, tail) = (given.departure.unwrap_or(departure), given.tail.unwrap_or(tail));
        let (arrival, cancelled) = (departure + network.legs[id].block(), given.cancelled);
        operation.flights[id] = Flight { departure, arrival, tail, cancelled };
    }
    let mut crewing = Crewing::new(Operation::new(situation, &operation.plan(plan.aim)), Consents::Nobody);
    crewing.given = given.clone().into();
    given.keys().for_each(|leg| crewing.impose(*leg, 2));
    crewing.operation.plan(plan.aim)
}

/// It is `best` itself if there is nothing to use them for.
pub(super) fn plan_with(situation: &Situation, guidance: &Guidance, best: &Found, who: Who, pace: Pace) -> Plan {
    let (legs, best_plan) =
        (legs_for(&Operation::new(situation, &best.plan), who), Plan { aim: Aim::WhyNot, ..best.plan.clone() });
    let with = |leg: LegId| situation.constraints.given.clone().into_iter().chain([(leg, given(who))]).collect();
    let tried = in_parallel(legs.clone(), |leg| {
        let brief = Arc::new(Brief::giving(situation, guidance, with(leg)));
        let mut searches =
            [Outset::Earlier(&best.plan), Outset::Waiting].map(|from| AimSearch::new(&brief, Aim::WhyNot, from, pace));
        for search in &mut searches {
            search.remove_faults();
            (0..ROUNDS).for_each(|_| search.improve(search.round_length()));
        }
        searches.sort_by_key(AimSearch::score);
        searches[0].found()
    });
    let legal = tried.into_iter().filter(|found| found.faults <= best.faults).min_by_key(Found::score);
    let witness = || legs.first().map(|leg| forced(situation, &best_plan, &BTreeMap::from([(*leg, given(who))])));
    let plan = legal.map(|found| found.plan).or_else(witness).unwrap_or(best_plan);
    outset::reseated(&Arc::new(Brief::new(situation, &Guidance::default())), &plan)
}
