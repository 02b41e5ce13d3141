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
    due: Time,
    at: Time,
}

/// One remedy, for a booking's journeys to one destination.
pub(crate) struct Grants {
    remedy: Remedy,
    made: Vec<Granted>,
    key: Key,
    stored: Option<Document>,
}

impl Grants {
    /// The ticket that granted what would now be granted again. Money is paid once, and care as often as it is needed.
    pub fn repeated(&self, due: Time, now: Time) -> Option<&TicketId> {
        let stands = |at: Time| match self.remedy {
            Remedy::Hotel => now - at < SAME_NIGHT,
            Remedy::Meal => now - at < SAME_MEAL,
            Remedy::Rebooking | Remedy::Refund | Remedy::Compensation => true,
        };
        self.made.iter().rfind(|it| (it.due - due).abs() < SAME_JOURNEY && stands(it.at)).map(|it| &it.ticket_id)
    }
}

impl TicketStore<'_> {
    pub(super) async fn grants(self, ticket: &Ticket, remedy: Remedy, destination: &str) -> Result<Grants, Error> {
        let booking_id = ticket.summary.booking_id.to_uppercase();
        let key = Key::new(PAID, digest(format!("{booking_id} {remedy} {destination}").as_bytes()));
        let stored = Document::read(&self.table, &key).await?;
        let made = stored.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
        Ok(Grants { remedy, made, key, stored })
    }

    /// The write fails if another ticket has granted the same since `grants` was read.
    pub(super) async fn granting(
        self,
        mut grants: Grants,
        ticket: &Ticket,
        due: Time,
        at: Time,
    ) -> Result<Write, Error> {
        grants.made.push(Granted { ticket_id: ticket.id().clone(), due, at });
        Document::of(&grants.made)?.replacing(&self.table, &grants.key, grants.stored.as_ref()).await
    }
}
