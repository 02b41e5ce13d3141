//! What every agent does around its judgement: take up its task, read the case, ask its model if the tier
//! calls for that, keep to the deadline, and store a checkpoint.

use std::time::Duration;

use jiff::Timestamp;
use model::finding::Agent;
use model::model_call::Why;
use model::plan::Plan;
use model::situation::Situation;
use recovery::agents::{self, AgentStatus, Assessment, Attempt, Checkpoint, tightenings};
use recovery::consultation::{Consultation, Counsel};
use recovery::handoff;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::Error;
use crate::audit::AuditEvent;
use crate::clock::seconds_between;
use crate::context::Context;
use crate::counsel::{Enquiry, handoff_events};
use crate::models::Answer;
use crate::run::{CaseId, Stage, usage};
use crate::runtime::{Pending, compute};
use crate::store::{Case, Store};

/// Kept back from the deadline, to store a timeout's checkpoint.
const RESERVE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub case_id: CaseId,
    pub phase: u8,
    pub round: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub agent: Agent,
    pub status: AgentStatus,
    /// Set by the caller, for an agent that gave no reply of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What an agent is asked to judge.
pub enum Brief {
    Baseline {
        situation: Situation,
    },
    /// In the second round, `phase_one` is followed by the first round's checkpoints.
    Plans {
        situation: Situation,
        plans: Vec<Plan>,
        phase_one: Vec<Checkpoint>,
    },
}

impl Brief {
    fn parts(&self) -> (&Situation, Option<&[Plan]>, &[Checkpoint]) {
        match self {
            Self::Baseline { situation } => (situation, None, &[]),
            Self::Plans { situation, plans, phase_one } => (situation, Some(plans), phase_one),
        }
    }

    /// The rules judge again if the model has tightened anything, so a verdict is always theirs.
    fn counselled(self, agent: Agent, said: Assessment, counsel: Counsel) -> Assessment {
        let new = &counsel.tightenings;
        let heeding = match self {
            _ if new.is_empty() => return said.counselled(counsel),
            Self::Baseline { situation } => Self::Baseline { situation: situation.heeding(new) },
            Self::Plans { situation, plans, phase_one } => {
                Self::Plans { situation: situation.heeding(new), plans, phase_one }
            }
        };
        by_the_rules(agent, &heeding).counselled(counsel)
    }
}

pub type Judge = Box<dyn FnOnce(Agent, &Brief) -> Assessment + Send>;

pub fn by_the_rules(agent: Agent, brief: &Brief) -> Assessment {
    match brief {
        Brief::Baseline { situation } => agents::assess(agent, situation),
        Brief::Plans { situation, plans, phase_one } => agents::review(agent, situation, plans, phase_one),
    }
}

/// The idempotency key of an agent's task in a stage.
pub fn task_key(agent: Agent, stage: Stage) -> String {
    format!("recovery/{}/{}/{agent}", stage.phase(), stage.round())
}

/// Judges by the rules, and then asks a model under these instructions if the tier calls for one.
pub fn consult(agent: Agent, instructions: &'static str, context: Context, request: Request) -> Pending<Reply> {
    Box::pin(attempt(agent, Box::new(by_the_rules), Some(instructions), context, request))
}

/// With no model.
pub fn run(agent: Agent, judge: Judge, context: Context, request: Request) -> Pending<Reply> {
    Box::pin(attempt(agent, judge, None, context, request))
}

async fn attempt(
    agent: Agent,
    judge: Judge,
    instructions: Option<&'static str>,
    context: Context,
    request: Request,
) -> Result<Reply, Error> {
    let (stage, started_at) = (Stage::new(request.phase, request.round)?, Timestamp::now());
    let (case, instructions) =
        (context.store.case(&request.case_id), instructions.filter(|_| !context.models.is_none()));
    let mut work = Work { agent, stage, context: &context, case: &case, events: Vec::new() };
    let allowed = context.remaining().saturating_sub(RESERVE);
    let (result, model_failure) = match tokio::time::timeout(allowed, work.assess(judge, instructions)).await {
        Ok(Ok(Some((assessment, model_failure)))) => (Ok(assessment), model_failure),
        Ok(Ok(None)) => return work.ended().await,
        Ok(Err(Error::Internal(cause))) => (Err((AgentStatus::Error, cause)), None),
        // A checkpoint is final, so none is stored for what a retry or an earlier step could still cure.
        Ok(Err(error)) => return Err(error),
        Err(_) => (Err((AgentStatus::Timeout, format!("no answer in {:.0} s", allowed.as_secs_f64()))), None),
    };
    let mut done = checkpoint(agent, stage, started_at, result);
    if let Some(why) = model_failure {
        (done.attempt.status, done.attempt.error) = (AgentStatus::Degraded, Some(why.to_string()));
    }
    let (done, ()) = tokio::try_join!(case.save_checkpoint(done), case.record(work.events))?;
    let Attempt { status, seconds, .. } = done.attempt;
    tracing::info!(case_id = %case.id(), %agent, phase = stage.phase(), round = stage.round(), %status, seconds);
    Ok(Reply { agent, status, error: None })
}

struct Work<'a> {
    agent: Agent,
    stage: Stage,
    context: &'a Context,
    case: &'a Case,
    /// For the audit trail, however the attempt ends.
    events: Vec<AuditEvent>,
}

impl Work<'_> {
    /// The assessment, with why its model gave nothing to it, if so. `None` if the task has ended.
    async fn assess(
        &mut self,
        judge: Judge,
        instructions: Option<&'static str>,
    ) -> Result<Option<(Assessment, Option<Why>)>, Error> {
        let Self { agent, stage, context, case, .. } = *self;
        let (key, began) = (task_key(agent, stage), Instant::now());
        let tier = async { if instructions.is_some() { case.tier_in(stage.round()).await } else { Ok((None, None)) } };
        let task = case.start_task(agent.word(), &key, context.remaining());
        let (task, (tier, routed), brief) = tokio::try_join!(task, tier, read_brief(&context.store, case, stage))?;
        let (task, events) = task;
        if !task.state.is_open() {
            return Ok(None);
        }
        self.events.extend(events);
        let (brief, said, handoffs, enquiry) = compute(move || {
            let (said, (situation, plans, earlier)) = (judge(agent, &brief), brief.parts());
            let handoffs = handoff::to_agent(situation, agent, plans, earlier);
            let enquiry = instructions.filter(|_| tier > Some(1)).and_then(|instructions| {
                let consultation = Consultation::new(agent, situation, plans, &said, earlier, &handoffs);
                (consultation.has_work || tier == Some(3))
                    .then(|| Enquiry::new(agent, instructions, situation, consultation, plans.is_some()))
            });
            (brief, said, handoffs, enquiry)
        })
        .await?;
        self.events.extend(handoff_events(&handoffs));
        let Some(enquiry) = enquiry else { return Ok(Some((said, None))) };

        let models = context.paid_models(routed.as_ref())?;
        let Answer { value, call } = enquiry.ask(&models, model_deadline(context, began)).await;
        self.events.push(usage::call_event(agent, stage, &call));
        Ok(Some(match value {
            Ok(counsel) => (compute(move || brief.counselled(agent, said, counsel)).await?, None),
            Err(why) => (said, Some(why)),
        }))
    }

    /// The reply for a task that the coordinator has closed or cancelled.
    async fn ended(&self) -> Result<Reply, Error> {
        let (agent, checkpoints) = (self.agent, self.case.checkpoints(Some(self.stage)).await?);
        Ok(match checkpoints.iter().find(|done| done.attempt.agent == agent) {
            Some(done) => Reply { agent, status: done.attempt.status, error: None },
            None => Reply { agent, status: AgentStatus::Error, error: Some("its task was cancelled".to_owned()) },
        })
    }
}

/// When a step must stop waiting for a model, to do again all that it has done since `began` and store the result.
pub fn model_deadline(context: &Context, began: Instant) -> Instant {
    Instant::now() + context.remaining().saturating_sub(2 * (RESERVE + began.elapsed()))
}

/// The checkpoint of an attempt that ends now.
pub fn checkpoint(
    agent: Agent,
    stage: Stage,
    started_at: Timestamp,
    result: Result<Assessment, (AgentStatus, String)>,
) -> Checkpoint {
    let (assessment, status, error) = match result {
        Ok(assessment) => (Some(assessment), AgentStatus::Ok, None),
        Err((status, error)) => (None, status, Some(error)),
    };
    let (phase, round, ended_at) = (stage.phase(), stage.round(), Timestamp::now());
    let seconds = seconds_between(started_at, ended_at);
    Checkpoint { attempt: Attempt { agent, phase, round, status, seconds, started_at, ended_at, error }, assessment }
}

async fn read_brief(store: &Store, case: &Case, stage: Stage) -> Result<Brief, Error> {
    if stage == Stage::FIRST {
        return Ok(Brief::Baseline { situation: store.networks.situation(&case.opened().await?).await? });
    }
    let wanted = (stage.round() == 1).then_some(Stage::FIRST);
    let ((opened, solution), mut earlier) = tokio::try_join!(case.solved(stage.round()), case.checkpoints(wanted))?;
    earlier.retain(|done| Stage::of(&done.attempt) < stage);
    let unsolved = || Error::NotFound(format!("{} has no plans for round {}", case.id(), stage.round()));
    let plans = solution.ok_or_else(unsolved)?.plans;
    let situation = store.networks.situation(&opened).await?.heeding(&tightenings(&earlier));
    Ok(Brief::Plans { situation, plans, phase_one: earlier })
}
