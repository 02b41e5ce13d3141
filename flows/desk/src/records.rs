//! The operation as the desk reads it: the current network, with every disruption that stands.

use std::sync::Arc;

use desk::Records;
use model::reported::Reported;
use model::time::Time;
use skymarshal_shared::table::Document;
use skymarshal_shared::{Error, Store, compute};
use tokio::sync::Mutex;

use crate::ticket::TicketStore;

/// The last that were worked out. The key names their content, so they cannot go stale.
static LAST: Mutex<Option<(String, Arc<Records>)>> = Mutex::const_new(None);

impl TicketStore<'_> {
    pub async fn records(self, now: Time) -> Result<Arc<Records>, Error> {
        let (live, standing) = tokio::try_join!(self.networks.loaded(), self.records.standing())?;
        records_of(&self, &live.version, standing.into_iter().flat_map(|standing| standing.reports).collect(), now)
            .await
    }
}

pub(crate) async fn records_of(
    store: &Store,
    version: &str,
    reports: Vec<Reported>,
    now: Time,
) -> Result<Arc<Records>, Error> {
    let key = Document::of(&(version, &reports, reports.is_empty().then_some(now)))?.digest();
    if let Some((_, records)) = LAST.lock().await.as_ref().filter(|(known, _)| *known == key) {
        return Ok(records.clone());
    }
    let network = store.networks.get(version).await?;
    let records = compute(move || Records::new(network, now, &reports)).await?;
    let records = Arc::new(records.map_err(|problems| Error::internal("the reports no longer fit", &problems))?);
    *LAST.lock().await = Some((key, records.clone()));
    Ok(records)
}
