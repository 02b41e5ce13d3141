//! The work that goes on between requests: the runs, a few at a time, and the timers.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use jiff::Timestamp;
use skymarshal_shared::run::Settings;
use skymarshal_shared::store::Outgoing;
use skymarshal_shared::{CaseId, CaseService, Error, Store, correlated};
use skymarshal_tickets::{Tickets, sweep_cases};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::UnboundedReceiver;
use tracing::Instrument;

use crate::driver::{self, Watch};

const SWEEP: Duration = Duration::from_secs(5);

pub struct Runs {
    pub store: Store,
    pub settings: Settings,
    pub approval_seconds: u32,
    pub at_once: usize,
    pub watch: Watch,
}

impl Runs {
    /// In the order asked for. A run that fails is still on its record, so the sweep asks for it again.
    pub async fn work(self, mut asked: UnboundedReceiver<CaseId>) {
        let (turns, runs) = (Arc::new(Semaphore::new(self.at_once)), &self);
        let (mut known, mut running) = (HashSet::new(), FuturesUnordered::new());
        loop {
            tokio::select! {
                Some(run) = asked.recv() => if known.insert(run.to_string()) {
                    let (turn, span) = (turns.clone().acquire_owned(), correlated(&run.to_string()));
                    running.push(async move { (turn.await, runs.run(&run).await, run).2 }.instrument(span));
                },
                Some(run) = running.next() => drop(known.remove(&run.to_string())),
                else => return,
            }
        }
    }

    async fn run(&self, run: &CaseId) {
        let ran = driver::resume(&self.store, run.clone(), self.settings, self.approval_seconds, &self.watch).await;
        if let Err(error) = ran {
            tracing::error!(%error, "the run stopped");
        }
    }
}

/// The first sweep takes up the runs that the last process left.
pub async fn keep_time(cases: CaseService) {
    let recoveries = async {
        loop {
            rest_after(sweep_cases(&cases, Timestamp::now()).await.and(log_notices(&cases.store).await)).await;
        }
    };
    // By itself, so that a few hundred notices hold up no case.
    let desk = async {
        loop {
            rest_after(Tickets::of(&cases).sweep_desk(Timestamp::now()).await).await;
        }
    };
    tokio::join!(recoveries, desk);
}

async fn rest_after(sweep: Result<(), Error>) {
    if let Err(error) = sweep {
        tracing::error!(%error, "the sweep failed");
    }
    tokio::time::sleep(SWEEP).await;
}

/// There is no SNS here. Plans stay in the outbox until they are collected.
async fn log_notices(store: &Store) -> Result<(), Error> {
    for notice in store.outbox.notices().await? {
        if let Outgoing::Notice { id, case_id, subject, text } = notice {
            correlated(&case_id.to_string()).in_scope(|| tracing::warn!(subject, text, "notice"));
            store.outbox.sent(&id).await?;
        }
    }
    Ok(())
}
