//! What each journey has been granted, so that no ticket grants it again.

use desk::Remedy;
use model::time::{DAY, HOUR, Minutes, Time};
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Key, Write};
use text::words::digest;

use crate::ticket::{Ticket, TicketStore};

const PAID: &str = "desk#paid";
/// An upload can move a journey's arrival, so it is known by its destination and by being due within this.
const SAME_JOURNEY: Minutes = 3 * DAY;
const SAME_NIGHT: Minutes = 18 * HOUR;
const SAME_MEAL: Minutes = 3 * HOUR;

#[derive(Serialize, Deserialize)]
struct Granted {
    ticket_id: TicketId,
    journey: String,
    due: Time,
    at: Time,
}

/// One remedy, for all of a booking's journeys.
pub(crate) struct Grants {
    remedy: Remedy,
    booking_id: String,
    made: Vec<Granted>,
    stored: Option<Document>,
}

fn key(booking_id: &str, remedy: Remedy) -> Key {
    Key::new(PAID, digest(format!("{booking_id} {remedy}").as_bytes()))
}

impl Grants {
    /// A digest, since the record outlives the ticket's erasure.
    fn journey(&self, destination: &str) -> String {
        digest(format!("{} {destination}", self.booking_id).as_bytes())
    }

    /// The ticket that granted what would now be granted again. Money is paid once, and care as often as it is needed.
    pub fn repeated(&self, destination: &str, due: Time, now: Time) -> Option<&TicketId> {
        let stands = |at: Time| match self.remedy {
            Remedy::Hotel => now - at < SAME_NIGHT,
            Remedy::Meal => now - at < SAME_MEAL,
            Remedy::Rebooking | Remedy::Refund | Remedy::Compensation => true,
        };
        let journey = self.journey(destination);
        let is_same = |it: &&Granted| it.journey == journey && (it.due - due).abs() < SAME_JOURNEY && stands(it.at);
        self.made.iter().rfind(is_same).map(|it| &it.ticket_id)
    }

    /// Whether any is for a journey that is still to come, or only just past.
    pub fn is_current(&self, now: Time) -> bool {
        self.made.iter().any(|it| now < it.due + SAME_JOURNEY)
    }

    pub fn add(&mut self, ticket: &Ticket, destination: &str, due: Time, at: Time) {
        self.made.push(Granted { ticket_id: ticket.id().clone(), journey: self.journey(destination), due, at });
    }
}

impl TicketStore<'_> {
    pub(super) async fn grants(self, booking_id: &str, remedy: Remedy) -> Result<Grants, Error> {
        let booking_id = booking_id.to_uppercase();
        let stored = Document::read(&self.table, &key(&booking_id, remedy)).await?;
        let made = stored.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
        Ok(Grants { remedy, booking_id, made, stored })
    }

    /// The write fails if another ticket has granted the same since `grants` was read.
    pub(super) async fn granting(self, Grants { remedy, booking_id, made, stored }: Grants) -> Result<Write, Error> {
        Document::of(&made)?.replacing(&self.table, &key(&booking_id, remedy), stored.as_ref()).await
    }
}
