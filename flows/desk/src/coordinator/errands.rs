//! A turn's tasks: two attempts at each, then its fallback, then a person.

use recovery::handoff::Policy;
use serde_json::{Value, json};
use skymarshal_shared::counsel::handoff_events;
use skymarshal_shared::store::RunStore;
use skymarshal_shared::{AuditEvent, Context, Error};
use tiers::delegation::TaskState::{Completed, Escalated, Failed, Pending, Running, Timeout, Validating};
use tiers::delegation::{COORDINATOR, Order, TaskState};

use super::Reply;
use super::progress::{Errand, Progress};
use crate::agent::{BRIEF, Brief, DeskAgent, STEP, Step, workbench};
use crate::conclusion::Conclusion;
use crate::outbox::Letter;
use crate::ticket::TicketStore;

const MOST_ATTEMPTS: u32 = 2;
/// Three tries each for triage, knowledge, response, the check of three drafts and that of an acknowledgement.
const MOST_STEPS: u32 = 21;
const BYTES_IN_A_TOKEN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Failure {
    Error,
    Timeout,
}

impl Failure {
    /// By the names that Step Functions and Lambda give a timeout.
    pub fn named(error: &str) -> Self {
        if ["Timeout", "Timedout"].iter().any(|name| error.contains(name)) { Self::Timeout } else { Self::Error }
    }
}

pub(super) enum Next {
    Delegate(DeskAgent),
    Retry(Box<Errand>),
    FallBack(DeskAgent),
    Conclude(Option<Box<Letter>>),
}

pub(super) struct Run<'a> {
    context: &'a Context,
    run_store: RunStore,
    pub step: Step,
    pub progress: Progress,
    pub events: Vec<AuditEvent>,
}

impl<'a> Run<'a> {
    pub fn new(context: &'a Context, step: Step, progress: Progress) -> Self {
        Self {
            context,
            run_store: TicketStore::of(&context.store).run_store_of(&step.ticket_id),
            step,
            progress,
            events: Vec::new(),
        }
    }

    pub fn note(&mut self, kind: &str, mut details: Value) {
        details["turn"] = self.step.turn.into();
        self.events.push(AuditEvent::now(COORDINATOR, kind, details));
    }

    pub async fn complete(&mut self, errand: Errand) -> Result<(), Error> {
        self.shift(errand, &[Validating, Completed]).await.map(drop)
    }

    pub async fn cancel(&mut self, errand: Errand) -> Result<(), Error> {
        self.shift(errand, &[TaskState::Cancelled]).await.map(drop)
    }

    async fn shift(&mut self, errand: Errand, states: &[TaskState]) -> Result<Errand, Error> {
        let (task, events) = self.run_store.move_task(COORDINATOR, errand.task, states).await?;
        self.events.extend(events);
        Ok(Errand { task, ..errand })
    }

    /// What is left to try after a failed attempt. `None` if only a person is.
    pub async fn try_again(&mut self, errand: Errand, failure: Failure) -> Result<Option<Next>, Error> {
        let (agent, ending) = (errand.agent, if failure == Failure::Timeout { Timeout } else { Failed });
        if errand.is_fallback {
            self.note("ticket", json!({ "state": ending, "agent": agent }));
            return self.shift(errand, &[ending, Escalated]).await.map(|_| None);
        }
        if errand.task.attempts < MOST_ATTEMPTS {
            return Ok(Some(Next::Retry(Box::new(errand))));
        }
        self.shift(errand, &[ending]).await.map(|_| Some(Next::FallBack(agent)))
    }

    pub async fn carry_out(mut self, next: Next) -> Result<Reply, Error> {
        let errand = match next {
            Next::Conclude(letter) => return self.conclude(letter.map(|letter| *letter)).await,
            _ if self.step.step >= MOST_STEPS => return Err(Error::Internal("the turn goes round in circles".into())),
            Next::Retry(errand) => self.shift(*errand, &[Running]).await?,
            Next::Delegate(agent) => self.delegate(agent, false).await?,
            Next::FallBack(agent) => self.delegate(agent, true).await?,
        };
        let Self { context, run_store, mut step, mut progress, mut events } = self;
        let (agent, store) = (errand.agent, &context.store);
        step.step += 1;
        let job =
            progress.job(agent).ok_or_else(|| Error::Internal(format!("{} has nothing to work on", agent.word())))?;
        let policy = Policy::of(&*store.networks.get(&progress.network).await?);
        let handoff = [policy.hand_over(COORDINATOR, agent.word(), &progress.contents(agent))];
        events.extend(handoff_events(&handoff));
        let [handoff] = handoff;
        progress.context_tokens += json!([job, handoff.passed]).to_string().len().div_ceil(BYTES_IN_A_TOKEN);
        let (routed, tier, is_fallback) = (progress.routed.clone(), progress.tier, errand.is_fallback);
        let brief = Brief { job, handed: handoff.passed, routed, tier, is_fallback };
        progress.errand = Some(errand);
        let workbench = workbench(store, &step.ticket_id);
        let (pigeonhole, names) = (agent.pigeonhole(store, &step.ticket_id), [BRIEF, STEP].map(|kind| step.name(kind)));
        let (_, stored, ()) = tokio::try_join!(
            pigeonhole.keep(&names[0], brief),
            workbench.keep(&names[1], progress),
            run_store.record(events)
        )?;
        let next = stored.errand.map_or(agent, |errand| errand.agent);
        Ok(Reply { next: next.word(), step: step.step, letter: String::new() })
    }

    async fn delegate(&mut self, agent: DeskAgent, is_fallback: bool) -> Result<Errand, Error> {
        let (goal, returns) = match agent {
            DeskAgent::Triage => ("sort the message", "its category, priority, risk and workflow"),
            DeskAgent::Knowledge => ("gather the evidence", "the booking's facts, its rights and public passages"),
            DeskAgent::Response => ("draft the reply", "a draft in which validation finds no fault"),
            DeskAgent::Validation => ("check the reply", "PASS, REVISE or ESCALATE"),
        };
        let order = Order {
            owner: agent.word().to_owned(),
            key: format!("desk/{}/{:02}/{}", self.step.turn, self.step.step + 1, agent.word()),
            goal: if is_fallback { format!("{goal}, with no model or search") } else { goal.to_owned() },
            returns: returns.to_owned(),
        };
        let (task, events) = self.run_store.delegate(COORDINATOR, None, order).await?;
        self.events.extend(events);
        let errand = Errand { agent, task, is_fallback };
        // This step may have run before.
        if errand.task.state == Pending { self.shift(errand, &[Running]).await } else { Ok(errand) }
    }

    async fn conclude(self, letter: Option<Letter>) -> Result<Reply, Error> {
        let Self { context, run_store, step, progress, events } = self;
        let Progress { turn, routed, spent, triage, evidence, draft, review, reasons, context_tokens, .. } = progress;
        let effort = match turn.is_decision() {
            true => None,
            false => Some(
                context.store.controls.measure(&format!("{}-{}", step.ticket_id, step.turn), &routed, &spent).await,
            ),
        };
        if let Some(priority) = reasons.iter().map(|reason| reason.priority()).max() {
            tracing::info!(%priority, turn = step.turn, "a ticket waits for a person");
        }
        let (id, agent_calls) = (letter.as_ref().map(|letter| letter.id.clone()), step.step);
        let (turn, at) = (step.turn, turn.at);
        let conclusion = Conclusion {
            turn,
            at,
            reasons,
            triage,
            evidence,
            draft,
            review,
            letter,
            effort,
            agent_calls,
            context_tokens,
        };
        run_store.record(events).await?;
        TicketStore::of(&context.store).conclude(&step.ticket_id, conclusion).await?;
        Ok(Reply::done(id))
    }
}
