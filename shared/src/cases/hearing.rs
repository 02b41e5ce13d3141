//! An event's messages, recorded in the same write that accepts it.

use std::sync::Arc;

use formats::messages::is_message;
use jiff::Timestamp;
use model::network::message_log::Delivery;
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::Status;
use recovery::feed::{Directory, Hearing, hear, hear_again};

use crate::Error;
use crate::run::{CaseId, Heard, Received};
use crate::runtime::compute;
use crate::store::{Case, Change, LogEntry, Present, Store, Writer};

/// What a text of messages would do, once its change is appended.
pub(super) struct Recording {
    pub change: Change,
    pub heard: Heard,
    /// Its disruptions, as they are to stand.
    pub told: Vec<Reported>,
    /// It is more than a repeat of what the network holds.
    pub is_news: bool,
}

pub(super) struct Text {
    pub text: String,
    /// The case that its messages are withdrawn with.
    pub case: CaseId,
    /// When it reached the service, and the operation's time then.
    pub at: Timestamp,
    pub now: Time,
    /// The network may hold it already, and it is to be judged as if it did not.
    pub is_again: bool,
}

impl Text {
    pub fn of(received: &Received, case: &CaseId) -> Option<Self> {
        let text = received.event.report.clone().filter(|text| is_message(text))?;
        Some(Self { text, case: case.clone(), at: received.at, now: received.now(), is_again: false })
    }

    /// The present is used up, so that the log can change the network in place.
    pub async fn record(self, present: Present) -> Result<Recording, Error> {
        compute(move || {
            let (Present { live, network, directory, troubles }, Self { text, at, now, .. }) = (present, &self);
            let delivery = Delivery { case: self.case.to_string(), at: *at };
            let Hearing { delta, subjects, told, disruptions, notes, answer, is_news } = match self.is_again {
                true => hear_again(&network, &troubles.reports, text, *now, &delivery),
                false => hear(
                    &network,
                    directory.get_or_init(|| Directory::new(&network)),
                    &troubles.reports,
                    text,
                    *now,
                    &delivery,
                ),
            };
            let updated_at = (!delta.is_empty()).then_some(*at);
            let change = Change::after(&live, LogEntry { delta, subjects, updated_at, ..LogEntry::default() });
            let answer = answer.map(|it| (it.status, it.question.or(it.reason).unwrap_or_default()));
            let heard = Heard { at: *at, notes, disruptions, answer, stands: false };
            Recording { change, heard, told: told.into_iter().map(|report| report.arrived(*at)).collect(), is_news }
        })
        .await
    }
}

/// For a run that came by no intake, or before there was a network: records its messages, once.
pub async fn record_messages(store: &Store, case: &Case, received: Received) -> Result<Received, Error> {
    let id = received.case.clone().unwrap_or_else(|| case.id().clone());
    if received.heard.is_some() || Text::of(&received, &id).is_none() {
        return Ok(received);
    }
    let mut pen = store.networks.pen(Writer::Feed).await;
    loop {
        let (Some(mut present), received) = (pen.read().await?, case.received().await?) else { return Ok(received) };
        let is_withdrawn =
            store.records.get(&id).await?.is_some_and(|record| record.summary.status == Status::Withdrawn);
        let Some(text) = Text::of(&received, &id).filter(|_| received.heard.is_none()) else { return Ok(received) };
        if is_withdrawn {
            let answer = Some((Status::NoAction, "It was withdrawn.".to_owned()));
            let heard = Heard { at: received.at, notes: Vec::new(), disruptions: Vec::new(), answer, stands: false };
            return Ok(Received { heard: Some(heard), ..received });
        }
        if received.case.is_none() {
            present.troubles = Arc::default();
        }
        let Recording { change, heard, .. } =
            Text { is_again: received.case.is_some(), ..text }.record(present).await?;
        let received = Received { heard: Some(heard), ..received };
        if store.networks.append(change, vec![case.rewriting(&received).await?]).await? {
            return Ok(received);
        }
        pen.lost().await?;
    }
}
