//! Messages sent as plain text have no id. The same text is a repeat, unless it says again what has been taken back.

use formats::messages::is_message;
use jiff::Timestamp;
use model::event::Event;
use model::network::message_log::Delivery;
use model::time::Time;
use recovery::arbitration::Status;
use recovery::feed::is_news;
use text::words::digest;

use super::intake::Intake;
use crate::Error;
use crate::run::CaseId;
use crate::runtime::compute;

impl Intake<'_> {
    /// The event under the id of the case that it repeats, or else under a new one. `delivery` is the queue's name for
    /// it, which stays the same when the queue delivers it again.
    pub(super) async fn numbered(self, event: Event, delivery: Option<&str>) -> Result<Event, Error> {
        let nth = |number: u32| match number {
            1 => event.clone(),
            _ => Event { id: format!("{}-{number}", event.id), ..event.clone() },
        };
        let mut sent = 0;
        while self.store.records.get(&CaseId::of(&nth(sent + 1))).await?.is_some() {
            sent += 1;
        }
        let mut number = sent + u32::from(sent == 0 || self.is_news(&event).await?);
        if let Some(delivery) = delivery {
            let name = format!("delivery#{}", digest(delivery.as_bytes()));
            number = self.store.case(&CaseId::of(&event)).keep(&name, number).await?;
        }
        Ok(nth(number))
    }

    async fn is_news(self, event: &Event) -> Result<bool, Error> {
        // The unread first, so that one which is read meanwhile is in the network.
        let mut queued = Vec::new();
        for record in self.store.records.open().await? {
            if !record.read && record.summary.status == Status::Running {
                let received = self.store.case(&record.run()).received().await?;
                let delivery = Delivery { case: record.id().to_string(), at: received.at };
                queued.extend(received.event.report.filter(|text| is_message(text)).map(|text| (delivery, text)));
            }
        }
        queued.sort_by_key(|(delivery, _)| delivery.at);
        let Some(live) = self.store.networks.live().await? else { return Ok(false) };
        let (network, text) = (self.store.networks.get(&live.version).await?, event.report.clone().unwrap_or_default());
        let now = self.clock_for(event).await?.unwrap_or_else(|| Time::from_timestamp(Timestamp::now()));
        compute(move || is_news(&network, &queued, &text, now)).await
    }
}
