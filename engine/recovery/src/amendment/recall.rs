//! What goes out when a decision is taken back, and what a case offers when better news lets one be.

use std::sync::Arc;

use model::finding::Legality;
use model::network::Network;
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::situation::Situation;
use model::time::Time;
use model::what_if::OwnLeg;

use super::recheck::by_the_rules;
use super::written::written;
use crate::arbitration::{Decision, PlanView, Status};

/// A plan that changes nothing and costs nothing.
fn blank(live: &Situation) -> PlanView {
    let quiet = Situation::undisturbed(Arc::new(live.network.without_flying()), Some(live.now));
    by_the_rules(quiet.as_ref().unwrap_or(live), &Plan::empty(Aim::Undo))
}

/// The changes that lead from `decided` to `reversed`. Each leg is given its earliest time, since that is what people
/// must be told. The trouble stands again, so nobody has shown the result to be legal.
pub fn undoing(decided: &Network, reversed: &Network, live: &Situation) -> PlanView {
    let mut told = reversed.clone();
    let held = reversed.recalled.iter().filter_map(|(name, it)| Some((reversed.find_leg(name).ok()?, it.earliest)));
    let held = held.filter(|(id, earliest)| *earliest > reversed.legs[*id].departure);
    told.retime_each(&Vec::from_iter(held.map(|(id, earliest)| (id, earliest, earliest + reversed.legs[id].block()))));
    let reason = "Takes back an approved plan, as far as it has not happened.".to_owned();
    let view = PlanView { id: "undo".into(), legality: Legality::Unknown, reason, ..blank(live) };
    view.against(decided, &told, live)
}

/// The decisions that `reversed` has taken back, without their times: what a new plan had better keep to.
pub fn standing_plan(decided: &Network, reversed: &Network, live: &Situation, now: Time) -> Vec<OwnLeg> {
    let legs = blank(live).against(reversed, decided, live).legs.into_iter();
    let kept = legs.filter(|leg| !leg.cancelled && leg.departure >= now && reversed.find_leg(&leg.leg).is_ok());
    kept.map(|leg| OwnLeg { departure: None, ..leg.into() }).collect()
}

impl Decision {
    /// For a case that was solved on `reversed`, with decisions taken back: its options as changes to `decided`.
    pub fn against(&mut self, decided: &Network, reversed: &Network, situation: &Situation, plans: &[Plan]) {
        let in_its_place = |view: &PlanView, plan| {
            let next = written(reversed, &Operation::new(situation, plan));
            PlanView { legs_afresh: Some(view.legs.clone()), ..view.clone().against(decided, &next, situation) }
        };
        let own = || plans.iter().rfind(|plan| plan.aim == Aim::Own);
        for option in self.options.iter_mut().chain(&mut self.own_plan) {
            let Some(plan) = option.plan.map_or_else(own, |place| plans.get(place)) else { continue };
            *option = in_its_place(option, plan);
            option.reason.insert_str(0, "In place of the approved plan. ");
        }
        if let Some((baseline, waiting)) = self.baseline.as_mut().zip(plans.first()) {
            *baseline = in_its_place(baseline, waiting);
            baseline.reason = "Takes the approved plan back, and waits.".into();
        }
        let has_own = self.own_plan.as_ref().is_some_and(|own| own.legality.may_be_offered() && !own.legs.is_empty());
        if self.options.first().is_some_and(|best| best.legs.is_empty()) && !has_own {
            (self.status, self.options, self.ask_first) = (Status::NoAction, Vec::new(), None);
            self.reason = Some("The approved plan is still the best, with the notice that a change would need.".into());
        }
    }
}
