//! What each booking was last told: on which ticket, and of which flights while its journey is disturbed.

use desk::{Evidence, Itinerary};
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Key, Write};
use text::words::digest;

use crate::outbox::Letter;
use crate::ticket::{Ticket, TicketStore};

const LATEST: &str = "desk#latest";
pub(crate) const TOLD: &str = "desk#told";

#[derive(Serialize, Deserialize)]
pub(crate) struct Told {
    pub booking_id: String,
    pub ticket_id: TicketId,
    pub itinerary: Itinerary,
}

fn key(partition: &str, booking_id: &str) -> Key {
    Key::new(partition, digest(booking_id.to_uppercase().as_bytes()))
}

pub(crate) fn told_key(booking_id: &str) -> Key {
    key(TOLD, booking_id)
}

impl TicketStore<'_> {
    /// What is written beside a letter.
    pub(super) async fn telling(self, letter: &Letter, evidence: Option<&Evidence>) -> Result<Vec<Write>, Error> {
        let Letter { booking_id, ticket_id, text, .. } = letter.clone();
        let mut writes = vec![Document::of(&ticket_id)?.putting(&self.table, &key(LATEST, &booking_id)).await?];
        let key = told_key(&booking_id);
        match evidence.and_then(|evidence| evidence.facts.as_ref()).filter(|facts| facts.is_told_by(&text)) {
            Some(facts) if facts.is_unsettled() => {
                let told = Told { booking_id, ticket_id, itinerary: facts.itinerary() };
                writes.push(Document::of(&told)?.putting(&self.table, &key).await?);
            }
            Some(_) => writes.push(Write::Delete(key)),
            None => {}
        }
        Ok(writes)
    }

    /// The ticket whose letter the booking had last.
    pub(super) async fn latest_ticket(self, booking_id: &str) -> Result<Option<TicketId>, Error> {
        Document::read(&self.table, &key(LATEST, booking_id)).await?.map(|id| id.parse()).transpose()
    }

    /// The writes that part a ticket from its booking.
    pub(super) async fn forgetting(self, ticket: &Ticket) -> Result<Vec<Write>, Error> {
        let booking_id = &ticket.summary.booking_id;
        let told =
            Document::read(&self.table, &told_key(booking_id)).await?.map(|it| it.parse::<Told>()).transpose()?;
        let holders = [(LATEST, self.latest_ticket(booking_id).await?), (TOLD, told.map(|told| told.ticket_id))];
        let own = holders.into_iter().filter(|(_, holder)| holder.as_ref() == Some(ticket.id()));
        Ok(own.map(|(partition, _)| Write::Delete(key(partition, booking_id))).collect())
    }
}
