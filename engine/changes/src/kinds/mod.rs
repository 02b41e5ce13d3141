//! Every kind of change, and what is asked of them all.

mod captains;
mod cargo;
mod deplaning;
mod duties;
mod flights;
mod rebooking;
mod travel;

use model::finding::Finding;
use model::network::{LegId, Network};
use model::operation::Operation;
use model::plan::Plan;
use model::situation::Situation;

use crate::actions::{Action, Actions};
use crate::change::Change;
use crate::transfer::Transfer;
use crate::why::{Examiner, Reason};

/// Actions that are due at the same time are listed in this order.
const KINDS: &[&dyn Change] =
    &[&flights::Flights, &duties::Duties, &deplaning::Deplaning, &rebooking::Rebooking, &cargo::Cargo];

/// Adds what the law demands at once, whatever the plan was sought for.
pub fn comply(operation: &mut Operation) {
    KINDS.iter().for_each(|kind| kind.comply(operation));
}

/// A plan as things to do, in order of time. `findings` give the consents to ask for.
pub fn actions_for(operation: &Operation, findings: &[Finding]) -> Vec<Action> {
    worded(operation, findings).into_iter().map(|(action, _)| action).collect()
}

/// The same, each with its reason. That takes far longer, so it is for the plans that a person sees.
pub fn explained_actions_for(operation: &Operation, findings: &[Finding]) -> Vec<Action> {
    let mut examiner = Examiner::new(operation, findings);
    worded(operation, findings)
        .into_iter()
        .map(|(action, reason)| Action { why: examiner.why(reason), ..action })
        .collect()
}

fn worded(operation: &Operation, findings: &[Finding]) -> Vec<(Action, Reason)> {
    let mut actions = Actions { operation, list: Vec::new() };
    KINDS.iter().for_each(|kind| kind.word(&mut actions));
    actions.consents(findings);
    actions.list.sort_by_key(|(action, _)| (action.by, action.because.is_none()));
    for ((action, reason), id) in actions.list.iter_mut().zip(1..) {
        let legs = if let Reason::Undoing(undo) = reason { undo.legs(operation) } else { Default::default() };
        (action.id, action.legs) = (id, legs.into_iter().map(|leg| operation.situation.name(leg)).collect());
    }
    actions.list
}

pub struct Carried {
    pub plan: Plan,
    /// Those that it changes, or keeps on time although waiting would not.
    pub legs: Vec<LegId>,
    /// Those that it moves passengers or cargo to.
    pub relied_on: Vec<LegId>,
}

/// The plan on a later network, or what is no longer as it was.
pub fn carry(made_for: &Situation, plan: &Plan, later: &Network) -> Result<Carried, String> {
    let (operation, transfer) = (Operation::new(made_for, plan), Transfer::new(&made_for.network, later));
    let concerned = operation.legs().filter(|leg| KINDS.iter().any(|kind| kind.concerns(&operation, *leg)));
    let (legs, mut carried) = (transfer.legs(&Vec::from_iter(concerned))?, Plan::empty(plan.aim));
    KINDS.iter().try_for_each(|kind| kind.carry(&transfer, plan, &mut carried))?;
    let relied_on = KINDS.iter().flat_map(|kind| kind.relies_on(&carried)).collect();
    Ok(Carried { plan: carried, legs, relied_on })
}
