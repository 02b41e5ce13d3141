//! One turn of a ticket in one process: the loop of `statemachine/desk.asl.json`.

mod alone;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use skymarshal_shared::cases::Flow;
use skymarshal_shared::models::Models;
use skymarshal_shared::{CaseService, Context, Error, Pending, Store, correlated};
use skymarshal_tickets::agent::{DeskAgent, Step};
use skymarshal_tickets::coordinator::{self, Reply, Request};
use tracing::Instrument;

pub(crate) use self::alone::Alone;
use crate::driver::within;

/// The template's default.
const STEP: Duration = Duration::from_secs(30);

/// Starts an agent's work; see [`call_agent`].
pub type Agents = Arc<dyn Fn(DeskAgent, Context, Step) -> Pending<Step> + Send + Sync>;

pub fn call_agent(agent: DeskAgent, context: Context, step: Step) -> Pending<Step> {
    let handle = match agent {
        DeskAgent::Triage => skymarshal_triage::handle,
        DeskAgent::Knowledge => skymarshal_knowledge::handle,
        DeskAgent::Response => skymarshal_response::handle,
        DeskAgent::Validation => skymarshal_validation::handle,
    };
    handle(context, step)
}

/// Lets the service run this flow.
pub fn driven(cases: CaseService) -> CaseService {
    driven_by(cases, Arc::new(call_agent), STEP)
}

/// With these agents, each of which has `allowed` for an attempt.
pub fn driven_by(cases: CaseService, agents: Agents, allowed: Duration) -> CaseService {
    let driver = Driver { store: cases.store.clone(), models: cases.models.clone(), agents, allowed };
    let drive = move |input: Value| -> Pending<()> {
        let driver = driver.clone();
        Box::pin(async move {
            let step: Step = serde_json::from_value(input).map_err(|error| Error::BadRequest(error.to_string()))?;
            let span = correlated(&step.ticket_id.to_string());
            // As a task of its own, it goes on if whoever asked goes away.
            let turn = tokio::spawn(driver.run(step).instrument(span));
            turn.await.map_err(|crash| Error::Internal(crash.to_string()))?
        })
    };
    cases.driving(Flow::Desk, Arc::new(drive))
}

#[derive(Clone)]
struct Driver {
    store: Store,
    models: Models,
    agents: Agents,
    allowed: Duration,
}

impl Driver {
    async fn run(self, step: Step) -> Result<(), Error> {
        let Err(error) = self.steps(step.clone()).await else { return Ok(()) };
        tracing::error!(%error, "the turn stopped");
        self.coordinate(Request::Fail { ticket_id: step.ticket_id, turn: step.turn }).await.map(drop)
    }

    async fn steps(&self, mut step: Step) -> Result<(), Error> {
        let mut error = String::new();
        loop {
            let reply = self.coordinate(Request::Advance { step: step.clone(), error }).await?;
            let Some(agent) = reply.agent() else { return Ok(()) };
            step.step = reply.step;
            error = match within(self.allowed, (self.agents)(agent, self.context(self.allowed), step.clone())).await {
                Some(Ok(_)) => String::new(),
                Some(Err(error)) => {
                    tracing::warn!(agent = agent.word(), %error, "an attempt failed");
                    error.name().to_owned()
                }
                None => "States.Timeout".to_owned(),
            };
        }
    }

    fn context(&self, allowed: Duration) -> Context {
        Context::new(self.store.clone(), allowed).with_models(self.models.clone())
    }

    async fn coordinate(&self, request: Request) -> Result<Reply, Error> {
        let reply = within(STEP, coordinator::handle(self.context(STEP), request)).await;
        reply.unwrap_or_else(|| Err(Error::Internal("the coordinator gave no answer".to_owned())))
    }
}
