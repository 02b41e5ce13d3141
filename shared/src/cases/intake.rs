//! The way in, for the API and the queue alike.

use formats::event::parse_event;
use formats::messages::is_plain_text;
use recovery::arbitration::Status;
use serde_json::json;
use tiers::Payer;

use super::CaseService;
use crate::run::{CaseId, Received};
use crate::store::{CaseEvent, CaseRecord, Entry};
use crate::table::Turns;
use crate::{Error, subject};

subject!(
    /// Takes events in, and later news of them.
    Intake of CaseService
);

impl Intake<'_> {
    /// An event from the queue, which calls it `delivery`; see [`Self::accept_from`].
    pub async fn accept(self, delivery: &str, body: &[u8]) -> Result<CaseId, Error> {
        self.take("queue", Some(delivery), body).await
    }

    /// Stores an event and starts its case. A repeat changes nothing, except to start a case that failed to start.
    pub async fn accept_from(self, who: &str, body: &[u8]) -> Result<CaseId, Error> {
        self.take(who, None, body).await
    }

    async fn take(self, who: &str, delivery: Option<&str>, body: &[u8]) -> Result<CaseId, Error> {
        let mut event = parse_event(body).map_err(|problems| Error::BadRequest(problems.to_string()))?;
        if is_plain_text(body) {
            event = self.numbered(event, delivery).await?;
        }
        let clock = self.clock_for(&event).await?;
        let (id, mut turns) = (CaseId::of(&event), Turns::default());
        let record = loop {
            let received =
                Received { case: Some(id.clone()), clock, payer: Payer::of(who), ..Received::new(event.clone()) };
            let (record, act) =
                (CaseRecord::new(id.clone(), received.at), CaseEvent::new("reported", Some(who), json!({})));
            match self.store.records.enter(Entry { received: Some(received), ..Entry::new(record, Some(act)) }).await? {
                Some(record) => break record,
                None => match self.store.case(&id).received().await {
                    Ok(first) => {
                        first.admits_repeat(&event)?;
                        break self.record(&id).await?;
                    }
                    Err(Error::NotFound(_)) => turns.wait().await?,
                    Err(error) => return Err(error),
                },
            }
        };
        if record.summary.status == Status::Running {
            self.start(&record.run()).await?;
        }
        Ok(id)
    }
}
