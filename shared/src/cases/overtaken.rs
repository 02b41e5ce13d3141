//! Open cases that news has overtaken. Each is solved again by itself, and closes then if its trouble has gone.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use recovery::arbitration::Status;
use serde_json::json;
use tokio::sync::Mutex;

use super::Refusal;
use super::revision::Revision;
use super::sweep::Sweep;
use crate::Error;
use crate::store::{CaseEvent, CaseRecord, Standing, Writer};

/// In one sweep, so that it stays short. The rest come first in the next.
const MOST_CHECKS: usize = 10;

/// By run: all that it is about or counts on, and the place in the log up to which it is known to hold.
pub(super) type Checked = Arc<Mutex<HashMap<String, (BTreeSet<String>, u64)>>>;

impl Sweep<'_> {
    pub(super) async fn solve_overtaken(self, mut open: Vec<CaseRecord>) -> Result<(), Error> {
        open.retain(|it| {
            matches!(it.summary.status, Status::AwaitingApproval | Status::Escalated) && it.can_be_revised()
        });
        let Ok(mut checked) = self.checked.try_lock() else { return Ok(()) };
        checked.retain(|run, _| open.iter().any(|record| record.run().to_string() == *run));
        if open.is_empty() {
            return Ok(());
        }
        let ((live, standing), mut due) = (self.store.networks.live_with_standing().await?, Vec::new());
        for record in open {
            let run = record.run().to_string();
            if !checked.contains_key(&run) {
                checked
                    .insert(run.clone(), (self.concerns(&record, &standing).await?, record.seen.unwrap_or(live.place)));
            }
            let (names, since) = &checked[&run];
            if !names.is_empty() && self.store.networks.has_news(record.id(), names, *since).await {
                due.push((*since, run, record));
            }
        }
        due.sort_by_key(|(since, ..)| *since);
        for (_, run, record) in due.into_iter().take(MOST_CHECKS) {
            checked.entry(run).and_modify(|(_, since)| *since = live.place);
            match self.check(record).await {
                Err(Refusal::Other(error @ (Error::StoreUnavailable(_) | Error::Internal(_)))) => return Err(error),
                _ => continue,
            }
        }
        Ok(())
    }

    async fn concerns(self, record: &CaseRecord, standing: &[Standing]) -> Result<BTreeSet<String>, Error> {
        let own = standing.iter().filter(|it| it.case_id == *record.id() || record.joined.contains(&it.case_id));
        let mut names = BTreeSet::from_iter(own.flat_map(Standing::subjects));
        if let Some(best) = self.store.case(&record.run()).outcome().await?.decision.options.into_iter().next() {
            names.extend(best.journeys.into_iter().flat_map(|journey| journey.legs));
            names.extend(
                best.legs
                    .into_iter()
                    .flat_map(|leg| [leg.leg, leg.tail].into_iter().chain(leg.crew).chain(leg.positioning)),
            );
        }
        Ok(names)
    }

    /// A case with no way out may have one now. Any other stands for as long as its best option could be approved.
    async fn check(self, seen: CaseRecord) -> Result<(), Refusal> {
        let mut why = "there is news of its flights".to_owned();
        if seen.summary.status == Status::AwaitingApproval {
            let offer = Arc::new(self.approvals().offer(&seen.run(), "A").await?);
            let present = self.store.networks.pen(Writer::Service).await.loaded().await?;
            match self.approvals().recheck(offer, present).await {
                Err(Refusal::Stale(reason)) => why = reason,
                other => return other.map(drop),
            }
        }
        let mut pen = self.store.networks.pen(Writer::Service).await;
        loop {
            let record = self.record(seen.id()).await?;
            let act = CaseEvent::new("overtaken", None, json!({ "why": why }));
            let is_as_seen = (record.run(), record.summary.status) == (seen.run(), seen.summary.status);
            if !is_as_seen || self.intake().run_again(&mut pen, record, Revision::default(), act).await?.is_some() {
                return Ok(());
            }
        }
    }
}
