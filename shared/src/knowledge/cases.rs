//! The latest closed cases, as passages.

use futures::future::try_join_all;
use recovery::arbitration::Status;
use recovery::precedent::{Precedent, Taken};
use retrieval::Passage;

use crate::Error;
use crate::shelf::Cases;
use crate::store::{CaseRecord, Store};

/// Open ones count too, and are passed over.
const LATEST: usize = 200;
const READ_AT_ONCE: usize = 8;

impl Cases {
    /// Newest first.
    pub async fn read(&mut self, store: &Store) -> Result<Vec<Passage>, Error> {
        let records = store.records.page("", LATEST).await?.into_iter().map(|(_, record)| record);
        // Until a report has been read, there is nothing to tell of it but a person's words.
        let closed: Vec<CaseRecord> = records.filter(|it| !it.is_open() && !it.summary.headline.is_empty()).collect();
        let name = |record: &CaseRecord| format!("{} {}", record.run(), record.summary.status);
        let new: Vec<&CaseRecord> = closed.iter().filter(|record| !self.0.contains_key(&name(record))).collect();
        for some in new.chunks(READ_AT_ONCE) {
            let passages = try_join_all(Vec::from_iter(some.iter().map(|record| passage(store, record)))).await?;
            self.0.extend(some.iter().map(|record| name(record)).zip(passages));
        }
        let kept: Vec<(String, Passage)> = closed.iter().filter_map(|it| self.0.remove_entry(&name(it))).collect();
        self.0 = kept.iter().cloned().collect();
        Ok(kept.into_iter().map(|(_, passage)| passage).collect())
    }
}

async fn passage(store: &Store, record: &CaseRecord) -> Result<Passage, Error> {
    let (summary, mut taken) = (&record.summary, None);
    if let Some(ending) = record.ending.filter(|_| summary.status == Status::Applied)
        && let Some(approval) = store.records.event(record.id(), ending).await?
    {
        let options = store.case(&record.run()).decided().await?.decision.options;
        taken = options.iter().find(|option| approval.details["option"] == option.id.as_str()).map(Taken::of);
    }
    let precedent = Precedent {
        case_id: record.id().to_string(),
        revision: summary.revision,
        received_at: summary.received_at,
        headline: summary.headline.clone(),
        status: summary.status,
        taken,
    };
    Ok(precedent.passage())
}
