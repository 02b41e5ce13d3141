//! The result of a case, as people and programs read it.

use model::disruption::Disruption;
use model::event::from_json;
use model::finding::{Agent, Finding, Legality};
use model::money::Money;
use model::network::Subject;
use model::plan::Plan;
use model::situation::{Situation, Tightening, Versions};
use model::time::Time;
use serde::{Deserialize, Serialize};
use text::grounding::{plan_named, rename_plans};
use text::keywords;
use text::parsing::json_of;
use text::problem::Problems;
use text::words::list;

use super::ask_first::AskFirst;
use super::option::PlanView;
use super::why_not::WhyNot;
use crate::agents::checkpoint::{AgentStatus, Attempt, Checkpoint, assessment_of};
use crate::agents::{Assessment, Stance, tightenings};
use crate::handoff::contents::plan_name;

const MOST_CONSTRAINTS: usize = 25;

keywords!(pub Status {
    Running = "running", AwaitingApproval = "awaiting_approval", NeedsClarification = "needs_clarification",
    Escalated = "escalated", Expired = "expired", Applied = "applied", Rejected = "rejected", Withdrawn = "withdrawn",
    DecidedOutside = "decided_outside", NoAction = "no_action", Superseded = "superseded",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Decision {
    /// Set when half or more of the agents failed, and to be read first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    pub status: Status,
    /// Set when an office's consent would save much.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ask_first: Option<AskFirst>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<Time>,
    pub disruptions: Vec<Disruption>,
    /// What the event's messages recorded, and what was passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recorded: Vec<String>,
    /// By the arbitrator's model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub brief: Option<String>,
    /// What models have read into remarks and notices. Every option keeps to it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tightenings: Vec<Tightening>,
    pub agents: Vec<AgentView>,
    pub not_checked: Vec<Subject>,
    /// What is missing because an agent failed.
    pub gaps: Vec<String>,
    /// What the figures rest on that is estimated.
    pub estimates: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<PlanView>,
    pub options: Vec<PlanView>,
    /// The what-if constraints, which every option keeps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub what_if: Vec<String>,
    /// The plan that a person entered, legal or not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_plan: Option<PlanView>,
    /// One for each of the what-if's `why_not`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why_not: Vec<WhyNot>,
    /// No plan can cost less, whatever it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<Bound>,
    pub conflicts: Vec<Conflict>,
    /// Breaches and holes away from the disruption.
    pub warnings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub versions: Option<Versions>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct AgentView {
    #[serde(flatten)]
    pub attempt: Attempt,
    pub recommendation: Option<String>,
    pub confidence: f64,
    pub constraints: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance: Option<Stance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stance_reason: Option<String>,
    /// Its model's sentence on waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The option that its model would take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prefers: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Conflict {
    pub between: Vec<Agent>,
    pub over: String,
    pub settled: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Bound {
    pub total: Money,
    /// How much more the first option costs, and so the most by which any plan could beat it.
    pub gap: Money,
}

impl AgentView {
    fn of(checkpoint: &Checkpoint) -> Self {
        let assessment = checkpoint.assessment.as_ref();
        let all = assessment.map_or(&[][..], |assessment| &assessment.constraints);
        let mut constraints: Vec<String> =
            all.iter().take(MOST_CONSTRAINTS).map(|constraint| constraint.text.clone()).collect();
        constraints
            .extend((all.len() > MOST_CONSTRAINTS).then(|| format!("and {} more", all.len() - MOST_CONSTRAINTS)));
        let (stance, stance_reason) = assessment.and_then(|assessment| assessment.stance.clone()).unzip();
        Self {
            attempt: checkpoint.attempt.clone(),
            recommendation: assessment.map(|assessment| assessment.recommendation.clone()),
            confidence: assessment.map_or(0.0, |assessment| assessment.confidence),
            constraints,
            stance,
            stance_reason,
            comment: assessment.and_then(|assessment| assessment.comment.clone()),
            prefers: assessment.and_then(|assessment| assessment.preferred).map(plan_name),
        }
    }
}

fn gap(attempt: &Attempt) -> Option<String> {
    let what = match attempt.status {
        AgentStatus::Ok => return None,
        AgentStatus::Degraded => {
            let stands = if attempt.agent.is_safety() { "verdict" } else { "advice" };
            let (agent, phase) = (attempt.agent, attempt.phase);
            return Some(format!(
                "{agent} got no answer from its model in phase {phase}, so the rules' {stands} stands"
            ));
        }
        AgentStatus::Timeout => "timed out",
        AgentStatus::Error => "failed",
    };
    let so = if attempt.agent == Agent::Finance {
        "the arbitrator priced the plans itself"
    } else {
        "its findings are missing"
    };
    Some(format!("{} {what} in phase {}, so {so}", attempt.agent, attempt.phase))
}

impl Decision {
    /// From a result that was saved as JSON.
    pub fn read(bytes: &[u8]) -> Result<Self, Problems> {
        from_json(&json_of(bytes, "result", "the output of skymarshal recover --json")?, "result")
    }

    /// The option or the person's own plan that has this id, or with none the best.
    pub fn plan(&self, id: Option<&str>) -> Result<&PlanView, Problems> {
        let plans = || self.options.iter().chain(&self.own_plan);
        plans().find(|plan| id.is_none_or(|id| plan.id.eq_ignore_ascii_case(id.trim()))).ok_or_else(|| {
            match list(plans().map(|plan| plan.id.escape_debug()), 5) {
                ids if ids.is_empty() => {
                    Problems::one("result", format_args!("has no options; its status is {}", self.status))
                }
                ids => Problems::one("option", format_args!("is not among {ids}; choose one of those")),
            }
        })
    }

    pub fn without_plans(status: Status, reason: Option<String>) -> Self {
        let (notice, question, now, baseline, versions) = Default::default();
        let (disruptions, agents, not_checked, gaps, estimates, options, conflicts, warnings) = Default::default();
        Self {
            notice,
            status,
            reason,
            question,
            now,
            disruptions,
            recorded: Vec::new(),
            brief: None,
            tightenings: Vec::new(),
            agents,
            not_checked,
            gaps,
            estimates,
            baseline,
            options,
            what_if: Vec::new(),
            own_plan: None,
            ask_first: None,
            why_not: Vec::new(),
            lower_bound: None,
            conflicts,
            warnings,
            versions,
        }
    }

    /// Closes a case whose best plan is legal, certain, gives nobody anything to do, and has no cancellation to write in.
    pub fn close_if_idle(&mut self) {
        let is_idle = |best: &PlanView| {
            let is_certain = best.legality == Legality::Legal && best.prospect.outcomes.is_empty();
            is_certain && best.actions.is_empty() && best.legs.iter().all(|leg| !leg.cancelled)
        };
        if self.options.first().is_some_and(is_idle) {
            (self.status, self.options) = (Status::NoAction, Vec::new());
            self.reason = Some("Nothing is left to decide.".into());
        }
    }

    pub fn asking(question: String) -> Self {
        Self { question: Some(question), ..Self::without_plans(Status::NeedsClarification, None) }
    }

    /// Everything that is known, for a person to take over from.
    pub fn escalated(situation: &Situation, checkpoints: &[Checkpoint], reason: String) -> Self {
        let mut decision = Self::before_options(situation, checkpoints, &[]);
        decision.name_plans(checkpoints, 0);
        Self { status: Status::Escalated, reason: Some(reason), ..decision }
    }

    /// Models call the plans `P1`, `P2` and so on. People know the options of the last round by their letters.
    pub(super) fn name_plans(&mut self, checkpoints: &[Checkpoint], round: u8) {
        let mut agents = std::mem::take(&mut self.agents);
        for view in &mut agents {
            let Attempt { agent, phase, round: own, .. } = view.attempt;
            let plans = assessment_of(checkpoints, agent, phase, own).map_or(0, |said| said.reviews.len());
            let name = |plan: usize| {
                let other = if plan == 0 { "waiting" } else { "a plan that is not offered" };
                (plan < plans)
                    .then(|| self.option_name(plan).filter(|_| own == round).unwrap_or_else(|| other.to_owned()))
            };
            view.stance_reason = view.stance_reason.as_ref().map(|reason| rename_plans(reason, name));
            view.prefers = view.prefers.as_deref().and_then(plan_named).and_then(name);
        }
        self.agents = agents;
    }

    pub(super) fn before_options(situation: &Situation, checkpoints: &[Checkpoint], plans: &[Plan]) -> Self {
        let mut agents: Vec<AgentView> = checkpoints.iter().map(AgentView::of).collect();
        agents.sort_by_key(|view| (view.attempt.phase, view.attempt.round, view.attempt.agent));
        let impaired = |agent: &&Agent| {
            agents.iter().any(|view| view.attempt.agent == **agent && view.attempt.status != AgentStatus::Ok)
        };
        let impaired = Agent::ALL.iter().filter(impaired).count();
        let first = Agent::ALL.map(|agent| assessment_of(checkpoints, agent, 1, 1));
        let unbooked = (!situation.network.keeps(Subject::Bookings))
            .then(|| "passenger costs, from seats and an assumed load and fare".to_owned());
        let reviews = Agent::ALL.map(|agent| {
            // A remark that was only read in phase 2 bears on waiting too, which is the first plan of each round.
            let first = assessment_of(checkpoints, agent, 1, 1)?;
            let later = (1..=2).filter_map(|round| assessment_of(checkpoints, agent, 2, round));
            let better_read = |said: &&Assessment| said.read() != first.read() || said.tightenings != first.tightenings;
            let reviews = [first].into_iter().chain(later.filter(better_read)).filter_map(|said| said.reviews.first());
            reviews.max_by_key(|review| review.legality)
        });
        let waiting = solver::baseline_for_each_end(situation);
        Self {
            notice: (2 * impaired >= Agent::ALL.len())
                .then(|| format!("{impaired} of the 7 agents failed or were degraded: this result is incomplete.")),
            now: Some(situation.now),
            disruptions: situation.disruptions.clone(),
            recorded: situation.recorded.clone(),
            tightenings: tightenings(checkpoints),
            not_checked: crate::agents::unchecked_subjects(situation),
            gaps: agents.iter().filter_map(|view| gap(&view.attempt)).collect(),
            estimates: situation.network.airline.estimated.iter().cloned().chain(unbooked).collect(),
            baseline: Some(PlanView {
                id: "baseline".into(),
                ..PlanView::new(situation, &waiting, reviews).explained(situation, &waiting)
            }),
            warnings: first.into_iter().flatten().flat_map(|assessment| assessment.warnings.clone()).collect(),
            what_if: situation.constraints.describe(situation),
            own_plan: super::what_if::own_view(situation, checkpoints, plans),
            versions: Some(Versions::of(situation)),
            agents,
            ..Self::without_plans(Status::AwaitingApproval, None)
        }
    }
}
