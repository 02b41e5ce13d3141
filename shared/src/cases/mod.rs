//! A case's whole life, for the API, the queue and the timers alike.

mod approval;
mod backlog;
mod clarification;
mod clock;
mod closing;
mod flows;
mod hearing;
mod history;
mod intake;
mod joining;
mod network;
mod overtaken;
mod parting;
pub mod progress;
mod recall;
mod repeats;
mod replay;
mod revision;
mod runner;
mod seen;
mod sweep;
mod trail;
mod undo;
mod upload;
mod view;
mod what_if;

use std::collections::BTreeMap;

use jiff::SignedDuration;
use model::reported::Reported;
use recovery::arbitration::Status;
use tokio::sync::mpsc::UnboundedSender;

pub use self::approval::Approval;
use self::approval::Approvals;
pub use self::clarification::Answer;
pub use self::clock::Clock;
use self::closing::Closing;
pub use self::closing::{OutsideDecision, Reason};
pub use self::flows::Flow;
use self::flows::FlowRunner;
pub use self::hearing::record_messages;
use self::intake::Intake;
pub use self::joining::Joining;
use self::network::Schedule;
pub use self::recall::Recalled;
pub use self::replay::Replay;
pub use self::revision::News;
use self::runner::Runner;
use self::sweep::Sweep;
pub use self::trail::TrailEvent;
pub use self::upload::{Fresh, Loaded};
use self::view::Views;
pub use self::view::{CaseView, StandingView};
pub use self::what_if::what_still_fits;
use crate::Error;
use crate::models::Models;
use crate::run::CaseId;
use crate::store::{CaseEvent, CaseRecord, Entry, Store};
use crate::table::Turns;

pub const DEFAULT_RETENTION_DAYS: u16 = 90;
const LONGEST_WORDS_BYTES: usize = 2000;

#[derive(Clone)]
pub struct CaseService {
    pub store: Store,
    /// For what is answered within a request.
    pub models: Models,
    runner: Runner,
    flows: BTreeMap<Flow, FlowRunner>,
    clock: Clock,
    pub(crate) retention: SignedDuration,
    pub desk_places: Option<usize>,
    checked: overtaken::Checked,
}

/// Why an act was not done.
#[derive(Debug)]
pub enum Refusal {
    /// The plan no longer holds, and a fresh solve may find one that does.
    Stale(String),
    /// Well formed, but not for this case.
    Unfit(String),
    /// The actions that were named hold only beside those in `needs`.
    Incomplete {
        reason: String,
        needs: Vec<usize>,
    },
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Stale(reason) => Self::Conflict(reason),
            Refusal::Unfit(reason) | Refusal::Incomplete { reason, .. } => Self::BadRequest(reason),
            Refusal::Other(error) => error,
        }
    }
}

impl CaseService {
    /// Step Functions runs the cases.
    pub fn new(store: Store, config: aws_sdk_sfn::Config, state_machine: String) -> Self {
        Self::with(store, Runner::StateMachine { client: aws_sdk_sfn::Client::from_conf(config), arn: state_machine })
    }

    /// Whoever listens to `runs` runs the cases, and may hear of a run more than once.
    pub fn local(store: Store, runs: UnboundedSender<CaseId>, clock: Clock) -> Self {
        Self { clock, ..Self::with(store, Runner::Local(runs)) }
    }

    fn with(store: Store, runner: Runner) -> Self {
        let (models, flows, retention, desk_places, checked) = Default::default();
        Self { store, models, runner, flows, clock: Clock::Wall, retention, desk_places, checked }
            .keeping(DEFAULT_RETENTION_DAYS)
    }

    pub fn with_models(self, models: Models) -> Self {
        Self { models, ..self }
    }

    /// At most this many tickets are worked on at once. Without it, each starts as it comes.
    pub fn with_desk_places(mut self, places: usize) -> Self {
        self.desk_places = Some(places);
        self
    }

    /// How long personal data is kept.
    pub fn keeping(self, days: u16) -> Self {
        Self { retention: SignedDuration::from_hours(24 * i64::from(days)), ..self }
    }

    pub fn intake(&self) -> Intake<'_> {
        Intake::of(self)
    }

    pub fn approvals(&self) -> Approvals<'_> {
        Approvals::of(self)
    }

    pub fn closing(&self) -> Closing<'_> {
        Closing::of(self)
    }

    pub fn sweep(&self) -> Sweep<'_> {
        Sweep::of(self)
    }

    pub fn views(&self) -> Views<'_> {
        Views::of(self)
    }

    pub fn schedule(&self) -> Schedule<'_> {
        Schedule::of(self)
    }

    /// A receipt has no record, nor has a run that was opened with an inline event. Each gets one at its first act.
    async fn record(&self, id: &CaseId) -> Result<CaseRecord, Error> {
        if let Some(record) = self.store.records.get(id).await? {
            return Ok(record);
        }
        let (case, received) = (self.store.case(id), self.store.case(id).received().await?);
        if received.case.as_ref().is_some_and(|case| case != id) {
            return Err(Error::NotFound(format!("there is no case {id}")));
        }
        let mut record = CaseRecord::new(id.clone(), received.at);
        progress::take_over(&mut record, &case.outcome().await?);
        record.is_receipt = received.receipt_for.is_some();
        record.lapsing = record.is_receipt.then(|| Box::new(received));
        Ok(record)
    }

    /// Every report that stands.
    pub async fn reports(&self) -> Result<Vec<Reported>, Error> {
        Ok(self.store.records.standing().await?.into_iter().flat_map(|standing| standing.reports).collect())
    }

    /// Adds an act that changes nothing else.
    pub(super) async fn note(&self, id: &CaseId, act: CaseEvent) -> Result<(), Error> {
        let mut turns = Turns::default();
        while self.store.records.enter(Entry::new(self.record(id).await?, Some(act.clone()))).await?.is_none() {
            turns.wait().await?;
        }
        Ok(())
    }
}

/// Refuses an act unless the case has one of these statuses.
fn require(record: &CaseRecord, statuses: &[Status], done: &str) -> Result<(), Error> {
    let status = record.summary.status;
    match statuses.contains(&status) {
        true => Ok(()),
        false => Err(Error::Conflict(match &record.summary.superseded_by {
            Some(other) => format!("{} cannot be {done}: it has become part of {other}", record.id()),
            None => format!("{} cannot be {done}: its status is {status}", record.id()),
        })),
    }
}

/// A person's words, which must say something.
pub fn words<'a>(field: &str, text: &'a str) -> Result<&'a str, Refusal> {
    match text.trim() {
        "" => Err(Refusal::Unfit(format!("{field} is blank; fill it in"))),
        text if text.len() > LONGEST_WORDS_BYTES => {
            Err(Refusal::Unfit(format!("{field} is longer than {LONGEST_WORDS_BYTES} bytes; shorten it")))
        }
        text => Ok(text),
    }
}
