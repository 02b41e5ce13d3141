//! The coordinator's steps at the passenger desk. After each agent it decides who is next, and it alone sends.

mod course;
mod errands;
mod progress;

use desk::Reason;
use serde::{Deserialize, Serialize};
use skymarshal_shared::store::TicketId;
use skymarshal_shared::{AuditEvent, Context, Error, Pending};
use tiers::delegation::COORDINATOR;

use self::errands::{Failure, Run};
use self::progress::Progress;
use crate::agent::{DeskAgent, REPORT, STEP, Step, workbench};
use crate::conclusion::Conclusion;
use crate::ticket::TicketStore;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Request {
    /// Step 0 opens the turn. Any other follows an agent's attempt, which may have ended in `error`.
    Advance {
        #[serde(flatten)]
        step: Step,
        /// Its name, or empty.
        #[serde(default)]
        error: String,
    },
    /// For a turn whose coordination has itself failed.
    Fail { ticket_id: TicketId, turn: u32 },
}

#[derive(Debug, Serialize)]
pub struct Reply {
    /// An agent, or `done`.
    pub next: &'static str,
    pub step: u32,
    /// The id of what it has put in the outbox, or empty.
    pub letter: String,
}

impl Reply {
    pub fn agent(&self) -> Option<DeskAgent> {
        DeskAgent::ALL.into_iter().find(|agent| agent.word() == self.next)
    }

    fn done(letter: Option<String>) -> Self {
        Self { next: "done", step: 0, letter: letter.unwrap_or_default() }
    }
}

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    Box::pin(async move {
        match request {
            Request::Advance { step, error } => advance(&context, step, error).await,
            Request::Fail { ticket_id, turn } => fail(&context, ticket_id, turn).await,
        }
    })
}

async fn advance(context: &Context, step: Step, error: String) -> Result<Reply, Error> {
    let store = &context.store;
    if step.step == 0 {
        let (ticket, turn) = tokio::try_join!(
            TicketStore::of(store).ticket(&step.ticket_id),
            TicketStore::of(store).turn(&step.ticket_id, step.turn)
        )?;
        if !ticket.is_open(step.turn) {
            return Ok(Reply::done(None));
        }
        let mut run = Run::new(context, step, Progress::open(context, &ticket, turn).await?);
        let next = run.begin();
        return run.carry_out(next).await;
    }
    let progress: Option<Progress> = workbench(store, &step.ticket_id).kept(&step.name(STEP)).await?;
    let progress = progress.ok_or_else(|| Error::NotFound(format!("{} has no such step", step.ticket_id)))?;
    let errand = progress.errand.clone().ok_or_else(|| Error::Internal("a step has no task".to_owned()))?;
    // An error stands even if a report came after it, so that this step does the same each time it runs.
    let report = match error.is_empty() {
        false => Err(Failure::named(&error)),
        true => errand.agent.pigeonhole(store, &step.ticket_id).kept(&step.name(REPORT)).await?.ok_or(Failure::Error),
    };
    let mut run = Run::new(context, step, progress);
    let next = run.after(errand, report).await?;
    run.carry_out(next).await
}

/// The turn goes to a person, and nothing is sent.
async fn fail(context: &Context, ticket_id: TicketId, turn: u32) -> Result<Reply, Error> {
    let (store, run_store) = (&context.store, TicketStore::of(&context.store).run_store_of(&ticket_id));
    if TicketStore::of(store).ticket(&ticket_id).await?.is_open(turn) {
        let text = TicketStore::of(store).turn(&ticket_id, turn).await?;
        let reasons = [progress::urgent_reasons(&text), vec![Reason::AgentFailed]].concat();
        let failed = serde_json::json!({ "turn": turn, "state": "failed" });
        run_store.record(vec![AuditEvent::now(COORDINATOR, "ticket", failed)]).await?;
        run_store.cancel_tasks(COORDINATOR).await?;
        TicketStore::of(store).conclude(&ticket_id, Conclusion { turn, reasons, ..Conclusion::default() }).await?;
    }
    Ok(Reply::done(None))
}
