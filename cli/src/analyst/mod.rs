//! A question's flow in one process, as `statemachine/question.asl.json` has it.

pub(crate) mod screen;

use std::sync::Arc;
use std::time::Duration;

use model::event::Event;
use model::network::Network;
use model::time::Time;
use questions::{MOST_STEPS, Next};
use skymarshal_questions::{Reply, Request};
use skymarshal_shared::cases::progress::DEFAULT_APPROVAL_SECONDS;
use skymarshal_shared::cases::{CaseView, Clock, Flow};
use skymarshal_shared::models::Models;
use skymarshal_shared::run::Settings;
use skymarshal_shared::{CaseService, Context, Error, Pending, Store, correlated};
use tracing::Instrument;

use crate::driver::{self, Watch, within};
use crate::exit::Failure;

/// The functions' timeouts.
const COORDINATOR: Duration = Duration::from_secs(30);
const AGENT: Duration = Duration::from_secs(20);

pub type Agents = fn(Next, Context, Request) -> Pending<Reply>;

pub fn call_agent(agent: Next, context: Context, request: Request) -> Pending<Reply> {
    match agent {
        Next::Clarifier => skymarshal_clarifier::handle(context, request),
        Next::Planner => skymarshal_planner::handle(context, request),
        Next::Executor => skymarshal_executor::handle(context, request),
        Next::Formatter | Next::Stop => skymarshal_formatter::handle(context, request),
    }
}

/// Lets the service run this flow.
pub fn driven(cases: CaseService) -> CaseService {
    driven_by(cases, call_agent)
}

pub fn driven_by(cases: CaseService, agents: Agents) -> CaseService {
    let (store, models) = (cases.store.clone(), cases.models.clone());
    let driver = move |input: serde_json::Value| -> Pending<()> {
        let id = input["question_id"].as_str().unwrap_or_default().to_owned();
        let span = correlated(&id);
        Box::pin(drive(store.clone(), models.clone(), agents, id).instrument(span))
    };
    cases.driving(Flow::Question, Arc::new(driver))
}

/// A service in memory that answers questions on one network, and that nothing outlives.
pub async fn service_on(network: Arc<Network>, now: Option<Time>, models: Models) -> Result<CaseService, Error> {
    let store = Store::new(crate::embedded::table().await?);
    store.networks.load(network).await?;
    let (runs, mut unheeded) = tokio::sync::mpsc::unbounded_channel();
    // Whoever reports a disruption here runs its case too.
    tokio::spawn(async move { while unheeded.recv().await.is_some() {} });
    Ok(driven(CaseService::local(store, runs, now.map_or(Clock::Wall, Clock::Fixed)).with_models(models)))
}

/// Opens a case for the event and takes it up to its decision, as `serve` would.
pub async fn run_case(cases: &CaseService, event: Event) -> Result<CaseView, Error> {
    let event = Event { at: Some(cases.now().await?), ..event };
    let id = cases.intake().accept_from("local", serde_json::json!(event).to_string().as_bytes()).await?;
    driver::resume(&cases.store, id.clone(), Settings::DEFAULT, DEFAULT_APPROVAL_SECONDS, &Watch::default()).await?;
    cases.views().view(&id, None).await
}

/// No question could be trusted after an event that was not understood.
pub(crate) async fn recover_from(cases: &CaseService, event: Event) -> Result<(), Failure> {
    match run_case(cases, event).await?.outcome.decision.question {
        Some(question) => Err(Failure::input("the event", format_args!("is not clear; {question}"))),
        None => Ok(()),
    }
}

async fn drive(store: Store, models: Models, agents: Agents, question_id: String) -> Result<(), Error> {
    let context = |allowed| Context::new(store.clone(), allowed).with_models(models.clone());
    let coordinate = |step, error, fail| {
        let request =
            skymarshal_questions::coordinator::Request { question_id: question_id.clone(), step, error, fail };
        within(COORDINATOR, skymarshal_questions::coordinator::handle(context(COORDINATOR), request))
    };
    let (late, mut error) = (|| Err(Error::Internal("the coordinator gave no answer in time".to_owned())), None);
    for step in 0..=MOST_STEPS {
        let agent = match coordinate(step, error.take(), false).await.unwrap_or_else(late) {
            Ok(reply) if reply.next == Next::Stop => break,
            Ok(reply) => reply.next,
            Err(error) => {
                tracing::error!(%error, "the coordinator failed");
                return coordinate(step, None, true).await.unwrap_or_else(late).map(drop);
            }
        };
        error = match within(AGENT, agents(agent, context(AGENT), Request { question_id: question_id.clone(), step }))
            .await
        {
            Some(Ok(_)) => None,
            Some(Err(error)) => {
                tracing::error!(%agent, %error, "the agent failed");
                Some(error.name().to_owned())
            }
            None => Some("States.Timeout".to_owned()),
        };
    }
    Ok(())
}
