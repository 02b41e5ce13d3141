//! A booking as the desk knows it: the operation's records, and what the desk has granted it.

use std::sync::Arc;

use desk::{Evidence, Facts, Grants, Records};
use model::time::Time;
use skymarshal_shared::Error;
use skymarshal_shared::table::{Document, Key, Write};
use text::words::digest;

use crate::ticket::TicketStore;

const PAID: &str = "desk#paid";

pub struct Booked {
    pub records: Arc<Records>,
    pub(crate) grants: Grants,
    id: String,
    now: Time,
    stored: Option<Document>,
}

fn key(booking_id: &str) -> Key {
    Key::new(PAID, digest(booking_id.to_uppercase().as_bytes()))
}

impl Booked {
    pub(crate) fn facts(&self) -> Option<Facts> {
        self.records.facts(&self.id, &self.grants, self.now)
    }

    /// The facts without the alternatives.
    pub fn journeys(&self) -> Option<Facts> {
        self.records.journeys(&self.id, &self.grants, self.now)
    }

    pub fn evidence(&self, references: &[String]) -> Evidence {
        Evidence::of(&self.records, self.facts(), references)
    }
}

impl TicketStore<'_> {
    pub async fn booked(self, booking_id: &str, now: Time) -> Result<Booked, Error> {
        self.booked_in(self.records(now).await?, booking_id, now).await
    }

    pub(crate) async fn booked_in(self, records: Arc<Records>, booking_id: &str, now: Time) -> Result<Booked, Error> {
        let stored = Document::read(&self.table, &key(booking_id)).await?;
        let grants = stored.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
        Ok(Booked { records, grants, id: booking_id.to_owned(), now, stored })
    }

    /// The write fails if any ticket has granted this booking anything since it was read, a seat included.
    pub(super) async fn granting(self, Booked { grants, id, stored, .. }: Booked) -> Result<Write, Error> {
        Document::of(&grants)?.replacing(&self.table, &key(&id), stored.as_ref()).await
    }
}
