//! A person's own plan beside the options, and what to say when their constraints leave no legal plan.

use model::finding::Agent;
use model::plan::{Aim, Plan};
use model::situation::Situation;
use text::words::list;

use super::decision::Decision;
use super::option::PlanView;
use super::{LAST_ROUND, collision};
use crate::agents::checkpoint::{Checkpoint, assessment_of};

const MOST_NAMED: usize = 5;

/// With the latest verdicts that there are. It is the last plan of every round.
pub(super) fn own_view(situation: &Situation, checkpoints: &[Checkpoint], plans: &[Plan]) -> Option<PlanView> {
    // Only the solver's copy is priced for each possible end.
    let plan = plans.iter().rfind(|plan| plan.aim == Aim::Own).cloned().or_else(|| solver::own_plan(situation))?;
    let reviews = Agent::ALL.map(|agent| {
        (1..=LAST_ROUND).rev().find_map(|round| assessment_of(checkpoints, agent, 2, round))?.reviews.last()
    });
    let view = PlanView::new(situation, &plan, reviews).explained(situation, &plan);
    let reason = match view.may_be_offered() {
        true => "It passes the agents' checks.".to_owned(),
        false if view.legality.may_be_offered() => "It is not offered, because it breaks the what-if.".to_owned(),
        false => "It is not offered, because the safety agents have not passed it.".to_owned(),
    };
    Some(PlanView { id: "own".into(), reason, ..view })
}

/// Adds how the person's plan stands beside the best option.
pub(super) fn compare_own(decision: &mut Decision) {
    let (Some(own), Some(best)) = (&mut decision.own_plan, decision.options.first()) else { return };
    if let Some(offered) = decision.options.iter().find(|option| option.aim == Aim::Own) {
        own.reason = format!("It is option {}.", offered.id);
    }
    let (total, other, currency) = (own.price(), best.price(), &own.cost.currency);
    own.reason += &match total.cmp(&other) {
        _ if best.aim == Aim::Own => String::new(),
        std::cmp::Ordering::Equal => format!(" It costs the same as {}.", best.id),
        std::cmp::Ordering::Greater => {
            format!(" It costs {currency} {} more than {}.", (total - other).rounded(), best.id)
        }
        std::cmp::Ordering::Less => {
            format!(" It costs {currency} {} less than {}.", (other - total).rounded(), best.id)
        }
    };
}

/// The rules that the nearest plan within the constraints breaks, and the constraints that the nearest legal one does.
pub(super) fn no_plan(situation: &Situation, mut views: Vec<PlanView>) -> String {
    let legal = views.iter().filter(|view| view.legality.may_be_offered());
    let way_out = legal.min_by_key(|view| (view.breaks_what_if.len(), view.legality, view.cost.total));
    let constraints = match way_out {
        Some(PlanView { breaks_what_if, cost, .. }) => format!(
            " The what-if collides with that: {}. Without that much of it there is a plan, for {} {}.",
            list(breaks_what_if, MOST_NAMED),
            cost.currency,
            cost.total.rounded()
        ),
        None if situation.constraints.is_empty() => String::new(),
        None => format!(
            " None was found without the what-if either: {}.",
            list(situation.constraints.describe(situation), MOST_NAMED)
        ),
    };
    views.retain(|view| !matches!(view.aim, Aim::Own | Aim::WhyNot) && view.breaks_what_if.is_empty());
    // What is wrong with a person's own changes comes before what follows from leaving the rest unmended.
    let given = Vec::from_iter(situation.constraints.given.keys().map(|leg| situation.name(*leg)));
    for view in &mut views {
        view.findings.sort_by_key(|finding| !finding.leg.as_ref().is_some_and(|leg| given.contains(leg)));
    }
    collision(&views) + &constraints
}
