//! The way in, for the API and the queue alike. An event becomes a receipt if its messages break nothing, a revision if
//! it is news of an open case, and otherwise a case.

use std::collections::BTreeSet;
use std::sync::Arc;

use formats::event::parse_event;
use formats::messages::{is_message, is_plain_text};
use futures::FutureExt;
use jiff::Timestamp;
use model::reported::Reported;
use recovery::arbitration::Status;
use serde_json::json;
use tiers::Payer;

use super::CaseService;
use super::backlog::readable;
use super::hearing::{Recording, Text};
use super::repeats::Repeats;
use super::revision::Revision;
use crate::run::{CaseId, Heard, Received};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Change, Entry, LogEntry, Pen, Standing, Trouble, Troubles, Writer};
use crate::{Error, subject};

subject!(
    /// Takes events in, and later news of them.
    Intake of CaseService
);

/// What became of an event, unless its id or its place in the log was taken.
enum Taken {
    Receipt,
    /// With the run that a revision has overtaken.
    Case(Box<CaseRecord>, Option<CaseId>),
}

impl Intake<'_> {
    /// An event from the queue, which calls it `delivery`; see [`Self::accept_from`].
    pub async fn accept(self, delivery: &str, body: &[u8]) -> Result<CaseId, Error> {
        self.take("queue", Some(delivery), body).boxed().await
    }

    /// Stores an event with its messages, and starts any case. A repeat changes nothing, except to start a case that
    /// failed to start.
    pub async fn accept_from(self, who: &str, body: &[u8]) -> Result<CaseId, Error> {
        self.take(who, None, body).boxed().await
    }

    async fn take(self, who: &str, delivery: Option<&str>, body: &[u8]) -> Result<CaseId, Error> {
        let event = parse_event(body).map_err(|problems| Error::BadRequest(problems.to_string()))?;
        let writer = if event.report.as_deref().is_some_and(is_message) { Writer::Feed } else { Writer::Person };
        let mut repeats = Repeats::new(event, is_plain_text(body), delivery);
        let mut pen = self.store.networks.pen(writer).await.hopeful(self.is_local());
        let (id, taken) = loop {
            let (id, event) = (CaseId::of(repeats.event()), repeats.event().clone());
            let (payer, delivery) = (Payer::of(who), repeats.delivery());
            let received = Received { case: Some(id.clone()), payer, delivery, ..Received::new(event) };
            match self.attempt(&mut pen, who, received, repeats.must_be_news()).await? {
                Ok(Some(taken)) => break (id, taken),
                Ok(None) => {}
                Err(NoNews) => repeats.take_for_a_repeat(),
            }
            match repeats.find(&self.store).await? {
                Some(first) => {
                    pen.put_down().await;
                    return self.again(first).await;
                }
                None if CaseId::of(repeats.event()) == id => pen.lost().await?,
                None => {}
            }
        };
        drop(pen);
        match taken {
            Taken::Receipt => Ok(id),
            Taken::Case(record, None) => self.start(&record.run()).await.map(|()| id),
            Taken::Case(record, Some(overtaken)) => Ok(self.begin(&overtaken, *record).await.case_id),
        }
    }

    async fn again(self, first: Received) -> Result<CaseId, Error> {
        let id = first.case.clone().unwrap_or_else(|| CaseId::of(&first.event));
        match self.store.records.get(&id).await? {
            Some(record) if record.summary.status == Status::Running => self.start(&record.run()).await.map(|()| id),
            _ => Ok(id),
        }
    }

    async fn attempt(
        self,
        pen: &mut Pen<'_>,
        who: &str,
        mut received: Received,
        must_be_news: bool,
    ) -> Result<Result<Option<Taken>, NoNews>, Error> {
        let id = CaseId::of(&received.event);
        let Some(present) = pen.read().await? else {
            received.clock = self.clock.fixed();
            let change = Change::after(&pen.live().await?, LogEntry::default());
            return if must_be_news { Ok(Err(NoNews)) } else { self.open(who, received, change, None).await.map(Ok) };
        };
        received.clock = self.clock.for_event(&received.event, &present.network);
        let (troubles, event) = (present.troubles.clone(), &received.event);
        let (mut change, told, reach) = match Text::of(&received, &id) {
            Some(text) => {
                let Recording { change, heard, told, is_news } = text.record(present).await?;
                if must_be_news && !is_news {
                    return Ok(Err(NoNews));
                }
                let is_harmless = heard.answer.as_ref().is_some_and(|(status, _)| *status == Status::NoAction);
                let reach = change.entry.subjects.clone();
                if is_harmless && event.disruptions.is_empty() {
                    return self.give_receipt(who, Received { heard: Some(heard), ..received }, change).await.map(Ok);
                }
                let told = if heard.answer.is_none() { told } else { Vec::new() };
                received.heard = Some(Heard { stands: heard.answer.is_none(), ..heard });
                (change, told, reach)
            }
            None => {
                let (change, unread) = (Change::after(&present.live, LogEntry::default()), received.clone());
                let read = compute(move || {
                    let told = readable(&unread, &present.network).ok().unwrap_or_default();
                    let reach = BTreeSet::from_iter(told.iter().flat_map(Reported::subjects).map(str::to_owned));
                    (change, told, reach)
                });
                read.await?
            }
        };
        change.entry.now = received.event.at;
        let is_plain_news = received.event.what_if.is_empty() && received.event.previous.is_empty();
        if is_plain_news && let Some(record) = self.case_about(&troubles, &told).await? {
            return self.add_to(pen, record, who, received).await.map(Ok);
        }
        // Words are read by the run. Until then the case only has its subjects, for more news to find it by.
        let reports = if received.heard.is_some() { told } else { Vec::new() };
        self.open(who, received, change, Some(Trouble { reports, reach })).await.map(Ok)
    }

    /// One small item, which the table deletes after the retention period. Any act on it makes a case of it.
    async fn give_receipt(self, who: &str, received: Received, mut change: Change) -> Result<Option<Taken>, Error> {
        change.entry.now = received.event.at;
        let (case, expiry) = (self.store.case(&CaseId::of(&received.event)), Timestamp::now() + self.retention);
        let write =
            case.first_writing(&Received { receipt_for: Some(who.to_owned()), ..received }, Some(expiry)).await?;
        Ok(self.store.networks.append(change, vec![write]).await?.then_some(Taken::Receipt))
    }

    async fn open(
        self,
        who: &str,
        received: Received,
        change: Change,
        trouble: Option<Trouble>,
    ) -> Result<Option<Taken>, Error> {
        let mut record = CaseRecord::new(CaseId::of(&received.event), received.at);
        (record.has_nothing_unread, record.seen) = (received.has_nothing_unread(), Some(change.outcome().place));
        let entry = Entry::new(record, Some(CaseEvent::new("reported", Some(who), json!({}))));
        let entry = Entry { received: Some(received), change: Some(change), standing: trouble, ..entry };
        Ok(self.store.records.enter(entry).await?.map(|record| Taken::Case(Box::new(record), None)))
    }

    /// The open case that has the same subject, or that one with it has become part of. A case whose report is still to
    /// be read is known only by the names in that.
    async fn case_about(self, troubles: &Troubles, told: &[Reported]) -> Result<Option<CaseRecord>, Error> {
        let is_about = |standing: &&Arc<Standing>| {
            told.iter().any(|report| match &standing.reports[..] {
                [] => report.subjects().any(|name| standing.reach.contains(name)),
                earlier => earlier.iter().any(|earlier| report.is_news_of(earlier)),
            })
        };
        for standing in troubles.cases.iter().rev().filter(is_about) {
            let record = self.store.records.successor(&standing.case_id).await?;
            let is_open = |it: &CaseRecord| it.is_open() && it.summary.status != Status::NeedsClarification;
            let has_trouble = |it: &CaseRecord| !standing.reports.is_empty() || it.summary.status == Status::Running;
            if let Some(record) = record.filter(|it| is_open(it) && has_trouble(it) && it.can_be_revised()) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// Under the event's own id only a pointer is left, by which a repeat finds the case.
    async fn add_to(
        self,
        pen: &mut Pen<'_>,
        record: CaseRecord,
        who: &str,
        received: Received,
    ) -> Result<Option<Taken>, Error> {
        let (overtaken, own) = (record.run(), self.store.case(&CaseId::of(&received.event)));
        let pointer = Received { case: Some(record.id().clone()), heard: None, ..received.clone() }.without_words();
        let act = CaseEvent::new("news", Some(who), json!({ "event_id": received.event.id }));
        let (at, clock) = (received.event.at, received.clock);
        let revision = Revision::of_news(received.event, clock);
        let mut entry = self.revised(pen, record, revision, act).await.map_err(Error::from)?;
        entry.change.iter_mut().for_each(|change| change.entry.now = at);
        entry.besides.push(own.first_writing(&pointer, None).await?);
        Ok(self.store.records.enter(entry).await?.map(|record| Taken::Case(Box::new(record), Some(overtaken))))
    }
}

/// A text that has come before says nothing new this time.
struct NoNews;
