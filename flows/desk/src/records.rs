//! The operation as the desk reads it: the current network, with every disruption that stands.

use std::sync::Arc;

use desk::{Alternative, Records};
use model::network::Network;
use model::reported::Reported;
use model::time::Time;
use skymarshal_shared::table::Document;
use skymarshal_shared::{Error, Store, compute};
use tokio::sync::Mutex;

use crate::ticket::TicketStore;

/// The last that were worked out. The key names their content, so they cannot go stale.
static LAST: Mutex<Option<(String, Arc<Records>)>> = Mutex::const_new(None);

impl TicketStore<'_> {
    pub(crate) async fn records(self, now: Time) -> Result<Arc<Records>, Error> {
        let (version, reports) = self.as_it_stands().await?;
        records_of(&self, &version, reports, now).await
    }

    /// As they would be with the booking on this alternative, if that is still to be had.
    pub(crate) async fn records_if_moved(
        self,
        booking_id: &str,
        alternative: &Alternative,
        now: Time,
    ) -> Result<Option<Records>, Error> {
        let (version, reports) = self.as_it_stands().await?;
        let records = records_of(&self, &version, reports.clone(), now).await?;
        let (network, booking_id, chosen) =
            (self.networks.get(&version).await?, booking_id.to_owned(), alternative.clone());
        let moved = move || {
            records.rebooked(&network, &booking_id, &chosen, now).map(|(it, _)| fitted(it.into(), now, &reports))
        };
        compute(moved).await?.transpose()
    }

    /// The network's version, and the reports.
    async fn as_it_stands(self) -> Result<(String, Vec<Reported>), Error> {
        let (live, standing) = tokio::try_join!(self.networks.loaded(), self.records.standing())?;
        Ok((live.version, standing.into_iter().flat_map(|standing| standing.reports).collect()))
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
    let records = Arc::new(compute(move || fitted(network, now, &reports)).await??);
    *LAST.lock().await = Some((key, records.clone()));
    Ok(records)
}

fn fitted(network: Arc<Network>, now: Time, reports: &[Reported]) -> Result<Records, Error> {
    Records::new(network, now, reports).map_err(|problems| Error::internal("the reports no longer fit", &problems))
}
