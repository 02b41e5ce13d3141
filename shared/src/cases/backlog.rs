//! Reports that have been accepted and still wait for their turn or for an answer. An approval heeds them all the same.

use std::sync::Arc;

use formats::messages::is_message;
use model::network::Network;
use model::reported::Reported;
use model::situation::Situation;
use reports::equipment;

use super::approval::Approvals;
use crate::Error;
use crate::run::Received;
use crate::runtime::compute;

/// What the parser reads of an event's words and typed disruptions, as an error if that is not all of them.
pub(super) fn readable(received: &Received, network: &Arc<Network>) -> Result<Vec<Reported>, Vec<Reported>> {
    let (now, words) = (received.now(), received.event.report.as_deref().filter(|text| !is_message(text)));
    let read = words.map(|text| reports::read(text, network, now)).transpose();
    let disruptions =
        [&received.event.disruptions[..], read.as_ref().ok().and_then(Option::as_deref).unwrap_or_default()].concat();
    let fits = read.is_ok() && Situation::named(network.clone(), now, &disruptions).is_ok();
    let told = Reported::following(
        Reported::that_fit(network, now, &disruptions),
        network,
        &[],
        words.map(equipment).unwrap_or_default(),
    );
    let told = told.into_iter().map(|report| report.arrived(received.at)).collect();
    if fits { Ok(told) } else { Err(told) }
}

impl Approvals<'_> {
    pub(super) async fn backlog(self, network: &Arc<Network>) -> Result<Vec<Reported>, Error> {
        let waiting = self.store.records.open().await?;
        let unread = waiting.iter().filter(|record| !record.read && !record.has_nothing_unread);
        let events =
            futures::future::try_join_all(unread.map(async |record| self.store.case(&record.run()).received().await));
        let (mut events, network) = (events.await?, network.clone());
        events.sort_by_key(|received| received.at);
        compute(move || {
            events.iter().flat_map(|received| readable(received, &network).unwrap_or_else(|part| part)).collect()
        })
        .await
    }
}
