//! Finds the event that another repeats. Messages sent as plain text have no id: the same text is a repeat, unless it says
//! again what has been taken back, and then it is numbered.

use formats::messages::{Message, parse};
use model::event::Event;
use text::words::digest;

use crate::Error;
use crate::run::{CaseId, Received};
use crate::store::Store;

pub(super) struct Repeats {
    first: Event,
    /// Under the id that it is to be tried with.
    event: Event,
    /// How often its text is known to have come.
    sent: u32,
    /// Whether the text can ever be news again.
    may_recur: bool,
    is_repeat: bool,
    /// Of the queue's name for it, which stays the same when the queue delivers it again.
    delivery: Option<String>,
}

impl Repeats {
    pub fn new(event: Event, is_plain_text: bool, delivery: Option<&str>) -> Self {
        let delivery = delivery.filter(|_| is_plain_text).map(|name| digest(name.as_bytes()));
        Self { first: event.clone(), event, sent: 0, may_recur: is_plain_text, is_repeat: false, delivery }
    }

    pub fn event(&self) -> &Event {
        &self.event
    }

    pub fn delivery(&self) -> Option<String> {
        self.delivery.clone()
    }

    pub fn must_be_news(&self) -> bool {
        self.sent > 0
    }

    pub fn take_for_a_repeat(&mut self) {
        self.is_repeat = true;
    }

    fn nth(&self, number: u32) -> Event {
        let id = if number == 1 { self.first.id.clone() } else { format!("{}-{number}", self.first.id) };
        Event { id, ..self.first.clone() }
    }

    async fn stored(&self, store: &Store, number: u32) -> Result<Option<Received>, Error> {
        match store.case(&CaseId::of(&self.nth(number))).received().await {
            Err(Error::NotFound(_)) => Ok(None),
            received => received.map(Some),
        }
    }

    /// After an attempt that did not succeed: the event that it repeats. With none, it is to be tried again.
    pub async fn find(&mut self, store: &Store) -> Result<Option<Received>, Error> {
        let is_dated = |text: &String| parse(text).is_ok_and(|all| all.iter().all(Message::is_known_when_repeated));
        while let Some(earlier) = self.stored(store, self.sent + 1).await? {
            self.sent += 1;
            let is_delivered = self.delivery.is_some() && earlier.delivery == self.delivery;
            if !self.may_recur || is_delivered || self.first.report.as_ref().is_some_and(is_dated) {
                return earlier.admits_repeat(&self.nth(self.sent)).map(|()| Some(earlier));
            }
        }
        self.event = self.nth(self.sent + 1);
        let mut number = Some(self.sent).filter(|_| self.is_repeat);
        if let Some(delivery) = self.delivery.as_ref().filter(|_| self.sent > 0) {
            let (first, name) = (store.case(&CaseId::of(&self.first)), format!("delivery#{delivery}"));
            number = match number {
                Some(number) => Some(first.keep(&name, number).await?),
                None => first.kept(&name).await?,
            };
        }
        match number {
            Some(number) => self.stored(store, number).await,
            None => Ok(None),
        }
    }
}
