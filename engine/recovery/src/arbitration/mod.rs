//! From the agents' verdicts to ranked options. Safety is a veto, never a weight, and no plan is invented here.

mod ask_first;
mod briefing;
mod conflicts;
mod decision;
mod option;
pub(crate) mod particulars;
mod prospect;
mod ranking;
mod what_if;
mod why_not;

use model::finding::Agent;
use model::money::Money;
use model::plan::Plan;
use model::situation::Situation;
use solver::search::in_parallel;

pub use self::ask_first::AskFirst;
pub use self::briefing::{Brief, Briefing};
pub use self::decision::{AgentView, Bound, Decision, Status};
pub(crate) use self::option::JourneyView;
pub use self::option::{LegView, PlanView};
pub use self::particulars::RideView;
pub(crate) use self::particulars::{CallView, CrewRide, Particulars, Ticket, Timetable};
pub use self::prospect::Prospect;
use self::ranking::{rank, reason};
use crate::agents::checkpoint::{Checkpoint, assessment_of, missing_verdict};
pub use changes::Action;

const LAST_ROUND: u8 = 2;

pub enum Ranking {
    SolveAgain,
    Decided(Box<Decision>),
}

/// Whether the first round's plans call for another solve: none can be offered, or they were made without a
/// tightening that phase 2 brought. `breaks_what_if` goes by a plan's number.
pub fn wants_second_round(checkpoints: &[Checkpoint], breaks_what_if: impl Fn(usize) -> bool) -> bool {
    let safety = || Agent::ALL.into_iter().filter(|agent| agent.is_safety());
    let tightened = |agent, phase| assessment_of(checkpoints, agent, phase, 1).map_or(0, |it| it.tightenings.len());
    let reviews = |agent| assessment_of(checkpoints, agent, 2, 1).map_or(&[][..], |said| &said.reviews);
    let passes = |plan: usize| {
        safety().all(|agent| reviews(agent).get(plan).is_some_and(|review| review.legality.may_be_offered()))
    };
    safety().any(|agent| tightened(agent, 2) > tightened(agent, 1))
        || !(0..reviews(Agent::CrewCompliance).len()).any(|plan| passes(plan) && !breaks_what_if(plan))
}

pub fn arbitrate(situation: &Situation, checkpoints: &[Checkpoint], plans: &[Plan], round: u8) -> Ranking {
    arbitrate_in_order(situation, checkpoints, plans, round, &[])
}

/// Options that are equally legal follow `order`, a list of plans. It changes nothing about which are offered.
pub fn arbitrate_in_order(
    situation: &Situation,
    checkpoints: &[Checkpoint],
    plans: &[Plan],
    round: u8,
    order: &[usize],
) -> Ranking {
    let escalate = |reason: String| Ranking::Decided(Box::new(Decision::escalated(situation, checkpoints, reason)));
    if let Some(reason) = missing_verdict(checkpoints, 1, 1).or_else(|| missing_verdict(checkpoints, 2, round)) {
        return escalate(reason);
    }
    let second = Agent::ALL.map(|agent| assessment_of(checkpoints, agent, 2, round));
    let view = |(index, plan)| {
        PlanView::new(
            situation,
            plan,
            second.map(|assessment| assessment.and_then(|assessment| assessment.reviews.get::<usize>(index))),
        )
    };
    let mut views: Vec<PlanView> = plans.iter().enumerate().map(view).collect();
    let breaks_what_if = |plan: usize| views.get(plan).is_none_or(|view| !view.breaks_what_if.is_empty());
    if round < LAST_ROUND && wants_second_round(checkpoints, breaks_what_if) {
        return Ranking::SolveAgain;
    }
    let mut ranked = rank(&views, situation.prices().amounts.cancellation);
    let Some(&cheapest) = ranked.first() else { return escalate(what_if::no_plan(situation, views)) };
    ranked.sort_by_key(|plan| (views[*plan].legality, order.iter().position(|it| it == plan).unwrap_or(usize::MAX)));
    let mut decision = Decision::before_options(situation, checkpoints, plans);
    for (&index, letter) in ranked.iter().zip('A'..) {
        (views[index].id, views[index].plan) = (letter.to_string(), Some(index));
    }
    for &index in &ranked {
        views[index].reason = reason(&views[index], &views[cheapest], decision.baseline.as_ref());
    }
    if ranked[0] != cheapest {
        views[ranked[0]].reason.insert_str(0, "Put first by the arbitrator's model. ");
    }
    decision.conflicts = conflicts::settle(checkpoints, second, &views, &views[ranked[0]]);
    decision.options = in_parallel(ranked, |index| views[index].clone().explained(situation, &plans[index]));
    let best = &decision.options[0];
    decision.ask_first = AskFirst::of(situation, &decision.options);
    decision.why_not = why_not::answers(situation, &views, best);
    let total = Some(rules::cost::least_cost(situation)).filter(|total| *total > Money::ZERO);
    decision.lower_bound = total.map(|total| Bound { total, gap: best.cost.total - total });
    what_if::compare_own(&mut decision);
    decision.name_plans(checkpoints, round);
    Ranking::Decided(Box::new(decision))
}

/// Why nothing can be offered: what the plan that came nearest still breaks.
fn collision(views: &[PlanView]) -> String {
    let vetoes = |view: &'_ PlanView| {
        view.findings
            .iter()
            .filter(|finding| !finding.legality.may_be_offered())
            .map(|finding| finding.line())
            .collect::<Vec<_>>()
    };
    match views.iter().map(vetoes).min_by_key(Vec::len) {
        Some(vetoes) if !vetoes.is_empty() => {
            let more = if vetoes.len() > 3 { format!("; and {} more", vetoes.len() - 3) } else { String::new() };
            format!(
                "No legal plan was found. These constraints collide in the nearest: {}{more}.",
                vetoes[..vetoes.len().min(3)].join("; ")
            )
        }
        _ => "No legal plan was found.".into(),
    }
}
