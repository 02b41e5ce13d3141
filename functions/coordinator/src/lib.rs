//! The coordinator: opens a case, closes each phase, and ends a case that cannot go on.

mod basis;
mod ending;
mod opening;
mod phase;
mod reading;
mod tasks;

use formats::event::check_event;
use model::event::Event;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skymarshal_shared::cases::progress::{self, Admission, DEFAULT_APPROVAL_SECONDS};
use skymarshal_shared::lambda::with_json;
use skymarshal_shared::run::{Settings, Stage};
use skymarshal_shared::{CaseId, Context, Error, Pending, agent};
use skymarshal_tickets::coordinator;

pub use self::reading::read_report;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Request {
    /// Says whether it is this run's turn, when only so many may run at once.
    Admit {
        case_id: CaseId,
        at_once: usize,
    },
    /// Takes the id of a case that has been received, or the event itself.
    Open {
        case_id: Option<CaseId>,
        event: Option<Box<Event>>,
        #[serde(default)]
        settings: Settings,
    },
    ClosePhase {
        case_id: CaseId,
        phase: u8,
        round: u8,
        outcomes: Vec<agent::Reply>,
    },
    AwaitApproval {
        case_id: CaseId,
        task_token: String,
        #[serde(default = "default_wait")]
        seconds: u32,
    },
    /// For a run that ends with no approval to wait for.
    Conclude {
        case_id: CaseId,
        #[serde(default = "default_wait")]
        seconds: u32,
    },
    Expire {
        case_id: CaseId,
    },
    Fail {
        case_id: CaseId,
        error: String,
    },
}

fn default_wait() -> u32 {
    DEFAULT_APPROVAL_SECONDS
}

#[derive(Debug, Serialize)]
pub struct Reply {
    pub case_id: CaseId,
    /// Whether the case goes on to its next step.
    pub proceed: bool,
    /// Not yet: ask again.
    pub wait: bool,
}

/// The function's entry. A payload that names no `flow` is a recovery's.
pub fn handle_flow(context: Context, payload: Value) -> Pending<Value> {
    match payload["flow"].as_str() {
        Some("desk") => with_json(coordinator::handle, context, payload),
        Some("question") => with_json(skymarshal_questions::coordinator::handle, context, payload),
        _ => with_json(handle, context, payload),
    }
}

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    let Context { store, models, .. } = context.clone();
    Box::pin(async move {
        let opens = matches!(request, Request::Open { .. });
        let (proceed, case_id) = match request {
            Request::Admit { case_id, at_once } => {
                let admission = progress::admit(&store, &case_id, at_once).await?;
                return Ok(Reply { case_id, proceed: admission == Admission::Go, wait: admission == Admission::Wait });
            }
            Request::Open { case_id, event, settings } => {
                let (case_id, received) = match (case_id, event) {
                    (Some(id), None) => (id.clone(), store.case(&id).received().await?),
                    (None, Some(event)) => {
                        check_event(&event).map_err(|problems| Error::BadRequest(problems.to_string()))?;
                        let id = CaseId::of(&event);
                        (id.clone(), store.case(&id).receive(*event).await?)
                    }
                    _ => return Err(Error::BadRequest("open takes either case_id or event".to_owned())),
                };
                (opening::open(&context, &store.case(&case_id), received, settings).await?, case_id)
            }
            Request::ClosePhase { case_id, phase, round, outcomes } => {
                (phase::close(&store, &store.case(&case_id), Stage::new(phase, round)?, &outcomes).await?, case_id)
            }
            Request::AwaitApproval { case_id, task_token, seconds } => {
                // The token first, so that whoever approves can end the wait.
                store.case(&case_id).save_task_token(&task_token).await?;
                progress::conclude(&store, &case_id, seconds).await?;
                (true, case_id)
            }
            Request::Conclude { case_id, seconds } => (progress::conclude(&store, &case_id, seconds).await?, case_id),
            Request::Expire { case_id } => {
                ending::expire(&store, &store.case(&case_id)).await?;
                (false, case_id)
            }
            Request::Fail { case_id, error } => {
                ending::escalate(&store, &models, &store.case(&case_id), error).await?;
                (false, case_id)
            }
        };
        if opens && proceed {
            tasks::begin(&store.case(&case_id)).await?;
        }
        Ok(Reply { case_id, proceed, wait: false })
    })
}
