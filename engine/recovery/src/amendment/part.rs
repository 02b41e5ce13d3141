//! The part of a plan that some of its actions make, with the rest left undecided.

use std::collections::{BTreeMap, BTreeSet};

use changes::{Action, actions_for};
use model::finding::{Finding, Legality};
use model::network::{DutyId, LegId, LegKind};
use model::operation::Operation;
use model::plan::{Plan, Work};
use model::situation::Situation;
use text::words::list;

use super::recheck::by_the_rules;
use crate::agents::audit_of_safety;
use crate::arbitration::PlanView;

const MOST_NAMED: usize = 3;
/// Each is an audit of the plan, and a person waits for them.
const MOST_TRIALS: usize = 24;

/// Why some actions cannot be carried out alone.
pub struct Incomplete {
    pub why: String,
    /// The ids of the other actions with which they can.
    pub needs: Vec<usize>,
}

/// The legs that no action chooses: what has left or been cancelled, and the flights on from diversions.
fn facts(operation: &Operation) -> BTreeSet<LegId> {
    let situation = operation.situation;
    let is_fact = |id: &LegId| {
        situation.has_left(*id)
            || situation.news.cancelled.contains_key(id)
            || operation.leg(*id).kind == LegKind::Continuation
    };
    operation.legs().filter(is_fact).filter(|id| operation.is_moved(*id)).collect()
}

fn reassigned(situation: &Situation, (duty, work): &(DutyId, Work)) -> BTreeSet<LegId> {
    let [old, new] = [&situation.network.duties[*duty].sectors, &work.sectors].map(BTreeSet::from_iter);
    let first = work.sectors.first().filter(|_| old == new);
    old.symmetric_difference(&new).copied().chain(first).map(|sector| sector.leg).collect()
}

/// These legs, with all that cannot be left out beside them: a member's other changes, and the flights that their
/// passengers and cargo are moved to.
fn with_all_they_need(operation: &Operation, plan: &Plan, mut legs: BTreeSet<LegId>) -> BTreeSet<LegId> {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut by_member: BTreeMap<_, BTreeSet<LegId>> = BTreeMap::new();
    plan.work
        .iter()
        .for_each(|it| by_member.entry(network.duties[it.0].crew).or_default().extend(reassigned(situation, it)));
    let journeys = plan.journeys.iter().map(|(id, journey)| (&network.bookings[*id].legs, &journey.legs));
    let routes =
        Vec::from_iter(journeys.chain(plan.reloaded.iter().map(|(id, legs)| (&network.shipments[*id].legs, legs))));
    loop {
        let crews = by_member.values().filter(|own| !own.is_disjoint(&legs)).flatten();
        let moved = routes.iter().filter(|(booked, _)| booked.iter().any(|leg| legs.contains(leg)));
        let seats =
            moved.flat_map(|(booked, new)| new.iter().filter(|leg| !booked.contains(leg) && operation.is_moved(**leg)));
        let more = Vec::from_iter(crews.chain(seats).filter(|leg| !legs.contains(leg)).copied());
        if more.is_empty() {
            return legs;
        }
        legs.extend(more);
    }
}

/// The names of the legs that the actions with these numbers decide, or why they cannot be carried out alone.
pub fn legs_of(
    situation: &Situation,
    plan: &Plan,
    shown: &PlanView,
    numbers: &[usize],
) -> Result<Vec<String>, Incomplete> {
    let operation = Operation::new(situation, plan);
    let actions = actions_for(&operation, &shown.findings);
    let trial = |numbers: &[usize]| {
        let legs = decided_by(&operation, plan, &actions, numbers)?;
        let is_whole = shown.legs.iter().all(|leg| legs.contains(&leg.leg));
        if is_whole { Ok(legs) } else { alone(&operation, plan, &legs).map(|_| legs) }
    };
    trial(numbers).map_err(|why| Incomplete { why, needs: needed(&actions, numbers, |more| trial(more).is_ok()) })
}

/// Few actions with which the chosen ones hold. The whole plan does, so the others are left out of it for as long as
/// it still holds, the latest first.
fn needed(actions: &[Action], chosen: &[usize], holds: impl Fn(&[usize]) -> bool) -> Vec<usize> {
    let (own, others): (Vec<_>, Vec<_>) =
        sharing_legs(actions).into_iter().partition(|group| group.iter().any(|id| chosen.contains(id)));
    if own.is_empty() || chosen.iter().any(|id| !(1..=actions.len()).contains(id)) {
        return Vec::new();
    }
    let (mut kept, mut untried) = ([own.concat(), others.concat()].concat(), vec![&others[..]]);
    for _ in 0..MOST_TRIALS {
        let Some(groups) = untried.pop() else { break };
        let rest = Vec::from_iter(kept.iter().copied().filter(|id| !groups.iter().any(|group| group.contains(id))));
        if holds(&rest) {
            kept = rest;
        } else if groups.len() > 1 {
            let (earlier, later) = groups.split_at(groups.len() / 2);
            untried.extend([earlier, later]);
        }
    }
    kept.retain(|id| !chosen.contains(id));
    kept.sort_unstable();
    kept
}

/// A leg is decided whole, so the actions that share one go together. Gives their ids, the earliest group first.
fn sharing_legs(actions: &[Action]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<&Action>> = Vec::new();
    for action in actions.iter().filter(|action| !action.legs.is_empty()) {
        let shares = |other: &&Action| other.legs.iter().any(|leg| action.legs.contains(leg));
        let (joined, apart): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.iter().any(shares));
        groups = apart;
        groups.push(joined.into_iter().flatten().chain([action]).collect());
    }
    let mut ids = Vec::from_iter(groups.iter().map(|group| Vec::from_iter(group.iter().map(|action| action.id))));
    ids.sort_by_key(|group| group.iter().copied().min());
    ids
}

fn decided_by(
    operation: &Operation,
    plan: &Plan,
    actions: &[Action],
    numbers: &[usize],
) -> Result<Vec<String>, String> {
    let situation = operation.situation;
    if let Some(number) = numbers.iter().find(|number| !(1..=actions.len()).contains(number)) {
        return Err(format!("it has no action {number}; name some from 1 to {}", actions.len()));
    }
    let named = actions.iter().filter(|action| numbers.contains(&action.id)).flat_map(|action| &action.legs);
    let named: BTreeSet<LegId> = named.filter_map(|name| situation.network.find_leg(name).ok()).collect();
    if named.is_empty() {
        return Err("those actions only follow from others; name one that changes a leg".to_owned());
    }
    let named = &named | &facts(operation);
    let legs = with_all_they_need(operation, plan, named.clone());
    let lacking = Vec::from_iter(legs.difference(&named).map(|leg| situation.name(*leg)));
    let needed = actions.iter().filter(|action| action.legs.iter().any(|leg| lacking.contains(leg)));
    match Vec::from_iter(needed.map(|action| action.id)) {
        needed if needed.is_empty() => Ok(legs.into_iter().map(|leg| situation.name(leg)).collect()),
        needed => Err(format!("those actions cannot be done without {}; name those too", list(needed, 20))),
    }
}

fn only(situation: &Situation, plan: &Plan, legs: &BTreeSet<LegId>) -> Plan {
    let (network, mut part) = (&situation.network, plan.clone());
    let is_on = |route: &[LegId]| route.iter().any(|leg| legs.contains(leg));
    part.flights.retain(|(id, _)| legs.contains(id));
    part.work.retain(|work| !reassigned(situation, work).is_disjoint(legs));
    part.journeys.retain(|(id, _)| is_on(&network.bookings[*id].legs));
    part.offloaded.retain(|id| is_on(&network.shipments[*id].legs));
    part.reloaded.retain(|(id, _)| is_on(&network.shipments[*id].legs));
    part.ground.deplaned.retain(|id| legs.contains(id));
    Plan { hedge: None, ..part }
}

/// The plan for these legs alone, and its view, unless it breaks a rule that the undecided rest does not break anyway.
pub(super) fn alone(whole: &Operation, plan: &Plan, names: &[String]) -> Result<(Plan, PlanView), String> {
    let situation = whole.situation;
    let legs = names.iter().filter_map(|name| situation.network.find_leg(name).ok());
    let legs = with_all_they_need(whole, plan, legs.chain(facts(whole)).collect());
    let (part, names) =
        (only(situation, plan, &legs), BTreeSet::from_iter(legs.iter().map(|leg| situation.name(*leg))));
    let key = |finding: &Finding| (finding.rule.clone(), finding.subject.clone(), finding.leg.clone());
    let doubts = |operation: &Operation| {
        Vec::from_iter(audit_of_safety(operation).into_iter().filter(|finding| finding.legality != Legality::Legal))
    };
    let undecided = doubts(&Operation::new(situation, &only(situation, plan, &facts(whole))));
    let (undecided, anyway) =
        (BTreeSet::from_iter(undecided.iter().map(key)), BTreeSet::from_iter(doubts(whole).iter().map(key)));
    let is_its_own =
        |it: &Finding| it.leg.as_ref().is_some_and(|leg| names.contains(leg)) || !undecided.contains(&key(it));
    let vetoes =
        doubts(&Operation::new(situation, &part)).into_iter().filter(|it| is_its_own(it) && !anyway.contains(&key(it)));
    let vetoes = Vec::from_iter(vetoes.map(|finding| finding.line()));
    if !vetoes.is_empty() {
        return Err(format!("those actions are not legal alone: {}", list(vetoes, MOST_NAMED)));
    }
    let mut view = by_the_rules(situation, &part);
    view.findings.retain(|finding| finding.legality == Legality::Legal || is_its_own(finding));
    view.consents.retain(|whose| view.findings.iter().any(|finding| finding.consent_by.as_ref() == Some(whose)));
    let reason = "A part of the option. The rest is undecided.".to_owned();
    let view = PlanView { legality: Legality::worst(&view.findings), reason, ..view }.explained(situation, &part);
    Ok((part, view))
}
