//! What has been accepted and still waits for its turn or for an answer. An approval heeds it all the same.

use std::sync::Arc;

use formats::messages::is_message;
use model::network::Network;
use model::reported::Reported;
use recovery::arbitration::Status;
use recovery::feed::with_queued;

use super::approval::Approvals;
use crate::Error;
use crate::run::Received;
use crate::runtime::compute;
use crate::store::CaseRecord;

pub(super) struct Backlog {
    /// As far as the rules can read them.
    pub reports: Vec<Reported>,
    /// The network as the queued messages will leave it, if there are any.
    pub ahead: Option<Arc<Network>>,
}

impl Approvals<'_> {
    pub(super) async fn backlog(self, network: &Arc<Network>) -> Result<Backlog, Error> {
        let waiting = self.store.records.open().await?;
        let unread = waiting.iter().filter(|record| !record.read).map(|record| self.unread(record));
        let (mut events, network) = (futures::future::try_join_all(unread).await?, network.clone());
        events.sort_by_key(|received| received.at);
        let read = compute(move || {
            let (mut reports, mut messages) = (Vec::new(), Vec::new());
            for received in events {
                let (now, mut disruptions) = (received.now(), received.event.disruptions);
                match received.event.report {
                    Some(text) if is_message(&text) => messages.push((text, now)),
                    Some(text) => disruptions.extend(reports::read(&text, &network, now).into_iter().flatten()),
                    None => {}
                }
                let fitting = Reported::that_fit(&network, now, &disruptions);
                reports.extend(fitting.into_iter().map(|it| it.arrived(received.at)));
            }
            let ahead = (!messages.is_empty()).then(|| with_queued(&network, &messages)).transpose();
            ahead.map(|ahead| Backlog { reports, ahead: ahead.map(Arc::new) })
        });
        read.await?.map_err(|problems| Error::internal("the queued messages cannot be read", &problems))
    }

    /// The event, without any messages that its run has dealt with. One that died may have recorded nothing.
    async fn unread(self, record: &CaseRecord) -> Result<Received, Error> {
        let case = self.store.case(&record.run());
        let mut received = case.received().await?;
        let is_dealt_with = match record.summary.status {
            Status::Running => false,
            Status::Escalated => !case.outcome().await?.decision.recorded.is_empty(),
            _ => true,
        };
        received.event.report.take_if(|text| is_dealt_with && is_message(text));
        Ok(received)
    }
}
