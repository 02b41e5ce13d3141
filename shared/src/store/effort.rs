//! What a recovery took, worked out from its result.

use model::demands::Demands;
use model::model_call::Fault;
use recovery::agents::AgentStatus;
use recovery::arbitration::Status;
use tiers::measures::{Stage, Trigger};
use tiers::{Classification, Kind};

use super::{Case, Store};
use crate::Error;
use crate::clock::seconds_between;
use crate::controls::{Routed, Spent};
use crate::models::Models;
use crate::run::{Outcome, Usage};

const BUDGET_SPENT: &str = "a budget had no room, so a model was not asked; every rule ran in full";

impl Outcome {
    pub(crate) fn spent(&self, routed: &Routed, raised_from: Option<u8>) -> Spent {
        let (mut spent, first) = (Spent::default(), routed.route.tier);
        raised_from.into_iter().for_each(|from| spent.escalate(from, first, Trigger::Request));
        for round in [1, 2] {
            if let Some(next) = self.tier.filter(|last| round == 2 && *last > first) {
                spent.escalate(first, next, Trigger::Failure);
            }
            let second_round = self.phases.iter().any(|phase| phase.round == 2);
            // The arbitrator's call names no round, and is the last.
            let round_of =
                |agent: &str, round: Option<u8>| round.unwrap_or(1 + u8::from(second_round && agent == "arbitrator"));
            for made in self.usage.calls.iter().filter(|made| round_of(&made.agent, made.round) == round) {
                spent.call(&made.agent, &made.call);
                spent.work_of(&made.agent).failed |= made.failure.is_some();
            }
        }
        if self.usage.calls.iter().any(|made| made.failure == Some(Fault::OverBudget)) {
            spent.budget = Some(BUDGET_SPENT.to_owned());
        }
        for attempt in self.decision.agents.iter().map(|view| &view.attempt) {
            let work = spent.work_of(attempt.agent.word());
            work.seconds += attempt.seconds;
            work.failed |= attempt.status != AgentStatus::Ok;
            spent.failed |=
                attempt.agent.is_safety() && matches!(attempt.status, AgentStatus::Timeout | AgentStatus::Error);
        }
        self.add_stages(routed, &mut spent);
        spent.cheaper_tier = (first > 1 && self.models_changed_nothing()).then_some(1);
        spent
    }

    /// The phases have their own times, and the other steps are what lies between them.
    fn add_stages(&self, routed: &Routed, spent: &mut Spent) {
        let mut since = routed.at;
        for phase in &self.phases {
            let attempts = self.decision.agents.iter().map(|view| &view.attempt);
            let attempts = attempts.filter(|it| (it.phase, it.round) == (phase.phase, phase.round));
            let (Some(start), Some(end)) =
                (attempts.clone().map(|it| it.started_at).min(), attempts.map(|it| it.ended_at).max())
            else {
                continue;
            };
            spent.stage(if phase.phase == 1 { "coordinator" } else { "solver" }, seconds_between(since, start));
            spent.stages.push(Stage { name: format!("phase {}", phase.phase), seconds: phase.seconds });
            since = end;
        }
        if since > routed.at {
            spent.stage("arbitrator", (self.seconds - seconds_between(routed.at, since)).max(0.0));
        }
    }

    /// They were paid, read nothing, and left the order of the options to the rules.
    fn models_changed_nothing(&self) -> bool {
        let options = &self.decision.options;
        self.usage.micro_dollars > 0
            && self.reading.is_none()
            && self.decision.tightenings.is_empty()
            && options.iter().all(|option| option.remarks.is_empty())
            && options.first().is_some_and(|first| {
                options.iter().all(|it| (it.legality, it.cost.total) >= (first.legality, first.cost.total))
            })
    }

    /// Names the provider, and adds up the calls that the case has recorded so far.
    pub async fn accounted(self, case: &Case, models: &Models) -> Result<Self, Error> {
        let usage = if models.is_none() { self.usage } else { Usage::of(case.recorded().await?)? };
        let mut outcome = Self { models: models.provider().word().to_owned(), usage, ..self };
        if let Some(routed) = case.routed().await? {
            outcome.effort = Some(routed.effort(&outcome.spent(&routed, case.received().await?.raised_from)));
        }
        Ok(outcome)
    }
}

impl Case {
    /// Records the run in the statistics, once. A failure to do so is only logged.
    pub(crate) async fn measure(&self, store: &Store, outcome: &Outcome) {
        let measured = async {
            let received = self.received().await?;
            let routed = match self.routed().await? {
                Some(routed) => routed,
                // It ended before it was classified, and takes no part in an experiment.
                None => {
                    let (class, demands) =
                        (Classification::new(Kind::Recovery), Demands { tier: Some(1), ..Demands::default() });
                    let mut routed = store
                        .controls
                        .route_unit("", received.at, class, (&demands, &received.payer), &Models::default())
                        .await?;
                    routed.provider = "unrouted".to_owned();
                    routed
                }
            };
            let mut spent = outcome.spent(&routed, received.raised_from);
            // Only a step that failed escalates a case with no decision of its own.
            spent.failed |=
                outcome.decision.status == Status::Escalated && matches!(self.decided().await, Err(Error::NotFound(_)));
            let effort = outcome.effort.clone().unwrap_or_else(|| routed.effort(&spent));
            store.controls.record_effort(&self.id().to_string(), &routed, &spent, &effort).await;
            Ok::<_, Error>(())
        };
        measured.await.unwrap_or_else(|error| tracing::warn!(%error, "a run was not measured"));
    }
}
