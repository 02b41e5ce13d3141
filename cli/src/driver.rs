//! One recovery in one process: the steps of `statemachine/recovery.asl.json`, in its order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures::future::join_all;
use model::event::Event;
use model::finding::Agent;
use recovery::agents::AgentStatus;
use recovery::arbitration::Status;
use skymarshal_arbitrator::{self as arbitrator, Next};
use skymarshal_classifier as classifier;
use skymarshal_coordinator::{self as coordinator, Request};
use skymarshal_shared::models::Models;
use skymarshal_shared::run::Settings;
use skymarshal_shared::{CaseId, Context, Error, Outcome, Pending, Store, agent};
use skymarshal_solver as solver;
use tracing::Instrument;

// The template's defaults.
const SAFETY_AGENT: Duration = Duration::from_secs(60);
const BUSINESS_AGENT: Duration = Duration::from_secs(45);
const ARBITRATOR: Duration = Duration::from_secs(90);
const SOLVER: Duration = Duration::from_secs(60);
const OTHER_STEP: Duration = Duration::from_secs(30);
/// A search has a thread for each aim.
const CORES_FOR_A_SEARCH: usize = 4;

/// Starts an agent's work; see [`call_agent`].
pub type Agents<'a> = &'a (dyn Fn(Agent, Context, agent::Request) -> Pending<agent::Reply> + Sync);

pub fn call_agent(agent: Agent, context: Context, request: agent::Request) -> Pending<agent::Reply> {
    let handle = match agent {
        Agent::CrewCompliance => skymarshal_crew_compliance::handle,
        Agent::Maintenance => skymarshal_maintenance::handle,
        Agent::Regulatory => skymarshal_regulatory::handle,
        Agent::Network => skymarshal_network::handle,
        Agent::GuestExperience => skymarshal_guest_experience::handle,
        Agent::Cargo => skymarshal_cargo::handle,
        Agent::Finance => skymarshal_finance::handle,
    };
    handle(context, request)
}

/// A person's view of a run, and their hold on it.
#[derive(Default)]
pub struct Watch {
    /// Once raised, searches give their best so far. The agents check it all the same.
    interrupt: Arc<AtomicBool>,
    doing: Mutex<String>,
    models: Models,
}

impl Watch {
    pub fn new(interrupt: Arc<AtomicBool>) -> Self {
        Self { interrupt, doing: Mutex::new("Loading the network".to_owned()), models: Models::default() }
    }

    /// The models that the run may call. Without this it calls none.
    pub fn with_models(self, models: Models) -> Self {
        Self { models, ..self }
    }

    pub fn doing(&self) -> String {
        self.doing.lock().map(|doing| doing.clone()).unwrap_or_default()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    fn begin(&self, what: impl Into<String>) {
        if let Ok(mut doing) = self.doing.lock() {
            *doing = what.into();
        }
    }
}

/// How many searches this machine runs side by side without slowing any.
pub fn searches_at_once() -> usize {
    (crate::machine::cores() / CORES_FOR_A_SEARCH).max(1)
}

pub async fn recover(store: &Store, agents: Agents<'_>, event: Event, settings: Settings) -> Result<Outcome, Error> {
    recover_watched(store, agents, event, settings, &Watch::default()).await
}

pub async fn recover_watched(
    store: &Store,
    agents: Agents<'_>,
    event: Event,
    settings: Settings,
    watch: &Watch,
) -> Result<Outcome, Error> {
    let run = Run { store, agents, watch, case_id: CaseId::of(&event) };
    run.to_its_end(Some(event), settings).await?;
    store.case(&run.case_id).outcome().await
}

/// Takes a run that the service has accepted up to a person's decision, for which they have `seconds`. After a crash it
/// runs again, and keeps whatever had been stored.
pub async fn resume(
    store: &Store,
    case_id: CaseId,
    settings: Settings,
    seconds: u32,
    watch: &Watch,
) -> Result<(), Error> {
    let run = Run { store, agents: &call_agent, watch, case_id: case_id.clone() };
    let admit = Request::Admit { case_id: case_id.clone(), at_once: usize::MAX };
    if run.step("Admit", OTHER_STEP, coordinator::handle, admit).await?.proceed {
        if store.case(&case_id).outcome().await?.decision.status == Status::Running {
            run.to_its_end(None, settings).await?;
        }
        run.step("Conclude", OTHER_STEP, coordinator::handle, Request::Conclude { case_id, seconds }).await?;
    }
    Ok(())
}

struct Run<'a> {
    store: &'a Store,
    agents: Agents<'a>,
    watch: &'a Watch,
    case_id: CaseId,
}

impl Run<'_> {
    async fn to_its_end(&self, event: Option<Event>, settings: Settings) -> Result<(), Error> {
        let Err(error) = self.steps(event, settings).await else { return Ok(()) };
        let fail = Request::Fail { case_id: self.case_id.clone(), error: error.to_string() };
        self.step("Escalate", OTHER_STEP, coordinator::handle, fail).await.map(drop).map_err(|_| error)
    }

    async fn steps(&self, event: Option<Event>, settings: Settings) -> Result<(), Error> {
        let id = || self.case_id.clone();
        self.watch.begin("Assessing the disruption");
        let open = Request::Open { case_id: event.is_none().then(id), event: event.map(Box::new), settings };
        if !self.step("Open case", OTHER_STEP, coordinator::handle, open).await?.proceed {
            return Ok(());
        }
        let classify = classifier::Request { case_id: id() };
        let searches = self.step("Classify", OTHER_STEP, classifier::handle, classify).await?.searches;
        let verdicts_in = self.phase(1, 1).await?;
        for round in [1, 2] {
            if verdicts_in {
                self.solve(round, &searches, settings.time_limit).await?;
                self.watch.begin("Checking the plans");
                self.phase(2, round).await?;
            }
            let request = arbitrator::Request { case_id: id(), round };
            if self.step("Arbitrate", ARBITRATOR, arbitrator::handle, request).await?.next != Next::SolveAgain {
                return Ok(());
            }
        }
        Err(Error::Internal("Arbitrate asked for a third solve".to_owned()))
    }

    /// Searches take turns for the cores, so that each has its whole time, as it would on Lambda.
    async fn solve(&self, round: u8, searches: &[u8], time_limit: f64) -> Result<(), Error> {
        // The solver may search three times, each time for half of what is left at most.
        let allowed = SOLVER + Duration::try_from_secs_f64(4.0 * time_limit).unwrap_or_default();
        let call = |name, search| {
            self.step(name, allowed, solver::handle, solver::Request { case_id: self.case_id.clone(), round, search })
        };
        for turn in searches.chunks(searches_at_once()).filter(|_| searches.len() > 1) {
            self.watch.begin(format!("Search {} of {}, for up to {time_limit} s", turn[0] + 1, searches.len()));
            // One that fails only leaves fewer to choose from.
            join_all(turn.iter().map(|number| call("Search", Some(*number)))).await;
            if self.watch.is_interrupted() {
                break;
            }
        }
        self.watch.begin(match searches {
            [_] => format!("Searching for up to {time_limit} s"),
            _ => "Choosing the best plans".to_owned(),
        });
        call("Solve", None).await.map(drop)
    }

    /// Runs all the agents at once, and says whether every safety agent gave a verdict.
    async fn phase(&self, phase: u8, round: u8) -> Result<bool, Error> {
        let outcomes = Agent::ALL.map(async |agent| {
            let allowed = if agent.is_safety() { SAFETY_AGENT } else { BUSINESS_AGENT };
            let request = agent::Request { case_id: self.case_id.clone(), phase, round };
            let context = Context::new(self.store.clone(), allowed).with_models(self.watch.models.clone());
            let work = (self.agents)(agent, context, request);
            let (status, error) = match within(allowed, work).await {
                Some(Ok(reply)) => return reply,
                Some(Err(error)) => (AgentStatus::Error, error.to_string()),
                None => (AgentStatus::Timeout, format!("no answer in {} s", allowed.as_secs())),
            };
            agent::Reply { agent, status, error: Some(error) }
        });
        let outcomes = join_all(outcomes).await;
        let close = Request::ClosePhase { case_id: self.case_id.clone(), phase, round, outcomes };
        Ok(self.step("Close phase", OTHER_STEP, coordinator::handle, close).await?.proceed)
    }

    async fn step<Input, Reply: Send + 'static>(
        &self,
        name: &str,
        allowed: Duration,
        handle: fn(Context, Input) -> Pending<Reply>,
        request: Input,
    ) -> Result<Reply, Error> {
        let context = Context::new(self.store.clone(), allowed).interruptible(self.watch.interrupt.clone());
        match within(allowed, handle(context.with_models(self.watch.models.clone()), request)).await {
            Some(reply) => reply.map_err(|error| Error::Internal(format!("{name} failed: {error}"))),
            None => Err(Error::Internal(format!("{name} failed: no answer in {} s", allowed.as_secs()))),
        }
    }
}

/// Runs a handler as a task of its own, as Lambda would. `None` if its time runs out.
pub(crate) async fn within<T: Send + 'static>(allowed: Duration, work: Pending<T>) -> Option<Result<T, Error>> {
    match tokio::spawn(tokio::time::timeout(allowed, work).in_current_span()).await {
        Ok(answer) => answer.ok(),
        Err(crash) => Some(Err(Error::Internal(crash.to_string()))),
    }
}
