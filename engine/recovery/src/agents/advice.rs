//! What agents ask of the solver, and what they say once they have seen its plans.

use model::finding::{Agent, Legality};
use model::operation::Operation;
use serde::{Deserialize, Serialize};
use solver::{Bind, Wish};
use text::keywords;
use text::words::count;

use super::checkpoint::{Checkpoint, assessment_of};
use super::{Assessment, Review};

#[derive(Default)]
pub(super) struct Advice {
    pub recommendation: String,
    pub constraints: Vec<Constraint>,
    pub wishes: Vec<Wish>,
}

/// Binding, and only a safety agent's to give. One with no `binds` restates a rule that the solver applies itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Constraint {
    pub text: String,
    pub binds: Vec<Bind>,
}

keywords!(pub Stance { Confirms = "confirms", Revises = "revises" });

/// The first breach, and how many more there are.
pub(super) fn on_breaches(review: &Review, remedy: &str) -> Option<String> {
    let first = review.breaches().next()?;
    let verdict = match first.legality {
        Legality::NeedsConsent => {
            format!("Waiting needs the consent of {}", first.consent_by.as_deref().unwrap_or("someone"))
        }
        Legality::Unknown => "Waiting cannot be shown to be legal".into(),
        _ => format!("Do not wait: {remedy}"),
    };
    let more = match review.breaches().count() - 1 {
        0 => String::new(),
        more => format!(" ({more} more)"),
    };
    Some(format!("{verdict}. {}{more}.", first.line()))
}

/// A swap that led to a veto is barred from the next solve.
pub(super) fn learn_from_veto(operation: &Operation, review: &Review, constraints: &mut Vec<Constraint>) {
    let situation = operation.situation;
    for finding in review.breaches().filter(|finding| !finding.legality.may_be_offered()) {
        let Some(leg) = finding.leg.as_ref().and_then(|name| situation.network.find_leg(name).ok()) else { continue };
        let tail = operation.flights[leg].tail;
        let bind = Bind::Barred { tail, leg };
        if tail != operation.leg(leg).tail && !constraints.iter().any(|constraint| constraint.binds.contains(&bind)) {
            let text =
                format!("{} is not to fly {} ({})", operation.aircraft(leg).tail, situation.name(leg), finding.rule);
            constraints.push(Constraint { text, binds: vec![bind] });
        }
    }
}

pub(super) fn on_plans(agent: Agent, reviews: &[Review], best: Option<&Review>) -> String {
    let Some(best) = best else { return "There is no plan to judge.".into() };
    let (vetoed, plans) =
        (reviews.iter().filter(|review| !review.legality.may_be_offered()), count(reviews.len(), "plan"));
    match vetoed.clone().next() {
        _ if !agent.is_safety() && reviews.iter().all(|review| review.opinion.concern == best.opinion.concern) => {
            format!("No preference among {plans}: {}.", best.opinion.summary)
        }
        _ if !agent.is_safety() => format!("Take the plan with {}.", best.opinion.summary),
        Some(first) => format!("Vetoes {} of {plans}. {}.", vetoed.count(), first.opinion.summary),
        None if reviews.iter().any(|review| review.legality == Legality::NeedsConsent) => {
            format!("No veto of {plans}, given the consents named.")
        }
        None => format!("No objection to {plans}."),
    }
}

pub(super) fn stance(
    agent: Agent,
    earlier: Option<&Assessment>,
    best: Option<&Review>,
    phase_one: &[Checkpoint],
) -> (Stance, String) {
    let Some(waiting) = earlier.and_then(|earlier| earlier.reviews.first()) else {
        return (Stance::Revises, "It gave no advice in phase 1.".into());
    };
    let veto = Agent::ALL.into_iter().filter(|peer| *peer != agent).find_map(|peer| {
        let review =
            assessment_of(phase_one, peer, 1, 1)?.reviews.first().filter(|review| !review.legality.may_be_offered())?;
        Some(format!("{peer} rules out waiting ({})", review.findings.first()?.rule))
    });
    let improved = best.is_some_and(|best| best.opinion.concern < waiting.opinion.concern);
    match (waiting.opinion.concern, veto) {
        (0, Some(veto)) => (Stance::Revises, format!("It had no objection to waiting, but {veto}.")),
        (0, None) => (Stance::Confirms, "It had no objection to waiting, and no peer forbids it.".into()),
        _ if improved => (Stance::Confirms, "A plan eases what it objected to in waiting.".into()),
        _ if agent.is_safety() => (Stance::Confirms, "No plan removes what it objected to in waiting.".into()),
        (_, Some(veto)) => (Stance::Revises, format!("No plan does better than waiting by its measure, but {veto}.")),
        (_, None) => {
            (Stance::Revises, "It asked for better than waiting, and no plan gives that by its measure.".into())
        }
    }
}
