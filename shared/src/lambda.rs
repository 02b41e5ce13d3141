//! The Lambda entry. Only JSON conversion is generic, so the runtime is compiled once for all the functions.

use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use aws_config::SdkConfig;
use futures::TryFutureExt;
use futures::future::LocalBoxFuture;
use lambda_runtime::{LambdaEvent, service_fn};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tracing::Instrument;

use crate::cases::{CaseService, Flow};
use crate::context::Context;
use crate::models::{Encoding, Models};
use crate::runtime::Pending;
use crate::store::Store;
use crate::table::Table;
use crate::{Error, aws};

/// The SDK's four attempts at a call then fit in every function's default time.
const ATTEMPT: Duration = Duration::from_secs(5);
const LONGEST_INVOCATION: Duration = Duration::from_secs(900);

/// A function's loop over its invocations.
pub type Serving = LocalBoxFuture<'static, Result<(), lambda_runtime::Error>>;
type Handler = Box<dyn Fn(Context, Value) -> Pending<Value>>;

/// What a function builds once, at its start.
pub struct Environment {
    config: SdkConfig,
    store: Store,
    models: Models,
}

impl Environment {
    pub fn cases(&self) -> Result<CaseService, Error> {
        let mut cases = CaseService::new(self.store.clone(), (&self.config).into(), variable("STATE_MACHINE_ARN")?);
        for (flow, name) in [(Flow::Desk, "DESK_MACHINE_ARN"), (Flow::Question, "QUESTION_MACHINE_ARN")] {
            if let Ok(arn) = variable(name) {
                cases = cases.starting(flow, (&self.config).into(), arn);
            }
        }
        let places = variable("CONCURRENT_TICKETS")?.parse();
        let places = places.map_err(|_| Error::Internal("CONCURRENT_TICKETS is not a whole number".to_owned()))?;
        Ok(cases.with_desk_places(places).with_models(self.models.clone()))
    }

    pub fn with_encoder(self, encoder: Encoding) -> Self {
        Self { models: self.models.with_encoder(Some(encoder)), ..self }
    }

    pub fn config(&self) -> &SdkConfig {
        &self.config
    }

    /// Answers every invocation with `handle`.
    pub fn serve<Request, Reply>(self, handle: impl Fn(Context, Request) -> Pending<Reply> + 'static) -> Serving
    where
        Request: DeserializeOwned,
        Reply: Serialize + 'static,
    {
        self.serve_json(Box::new(move |context, payload| with_json(&handle, context, payload)))
    }

    fn serve_json(self, handler: Handler) -> Serving {
        Box::pin(lambda_runtime::run(service_fn(move |invocation: LambdaEvent<Value>| {
            let context = Context::new(self.store.clone(), time_allowed(&invocation.context));
            let id = ["case_id", "ticket_id", "question_id"].iter().find_map(|name| invocation.payload[name].as_str());
            let span = crate::correlated(id.unwrap_or(&invocation.context.request_id));
            let answer = handler(context.with_models(self.models.clone()), invocation.payload);
            // The runtime logs a failure too, but without the id.
            answer.inspect_err(|error| tracing::error!(name = error.name(), %error, "failed")).instrument(span)
        })))
    }
}

/// Calls a typed handler with a payload.
pub fn with_json<Request: DeserializeOwned, Reply: Serialize + 'static>(
    handle: impl Fn(Context, Request) -> Pending<Reply>,
    context: Context,
    payload: Value,
) -> Pending<Value> {
    let reply = serde_json::from_value(payload).map(|request| handle(context, request));
    Box::pin(async move {
        let reply = reply.map_err(|error| Error::BadRequest(format!("the payload does not fit: {error}")))?;
        serde_json::to_value(reply.await?).map_err(|error| Error::internal("writing the reply", &error))
    })
}

/// The `main` of a step of the state machine.
pub fn run<Request, Reply>(handle: fn(Context, Request) -> Pending<Reply>) -> ExitCode
where
    Request: DeserializeOwned + 'static,
    Reply: Serialize + 'static,
{
    start(&|environment| Ok(environment.serve(handle)))
}

/// The `main` of a function that needs more than the store.
pub fn start(serve: &dyn Fn(Environment) -> Result<Serving, Error>) -> ExitCode {
    tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false).init();
    let function = async {
        let table = variable("TABLE_NAME")?;
        // The runtime would panic without it.
        variable("AWS_LAMBDA_RUNTIME_API")?;
        let config = aws::from_environment(ATTEMPT).await;
        let store = Store::new(Table::new((&config).into(), table));
        let models = Models::of_function(&config).map_err(|problems| problems.to_string())?;
        serve(Environment { config, store, models })?.await
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(function)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(%error, "the function stopped");
            ExitCode::FAILURE
        }
    }
}

/// Lambda sends the deadline as a time since 1970, but `cargo lambda watch` sends the time allowed.
fn time_allowed(context: &lambda_runtime::Context) -> Duration {
    match Duration::from_millis(context.deadline) {
        allowed if allowed <= LONGEST_INVOCATION => allowed,
        _ => context.deadline().duration_since(SystemTime::now()).unwrap_or_default(),
    }
}

pub fn variable(name: &str) -> Result<String, Error> {
    std::env::var(name).map_err(|_| Error::Internal(format!("{name} is not set; run this function on Lambda")))
}
