//! What each journey has been granted, so that no ticket grants it again.

use desk::{Action, Facts, Reason, Remedy};
use model::money::Money;
use model::network::journey::Sum;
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
    amount: Option<Sum>,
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

    /// What still counts of a journey's grants. Money is paid once, and care as often as it is needed.
    fn standing(&self, destination: &str, due: Time, now: Time) -> impl Iterator<Item = &Granted> {
        let stands = move |at: Time| match self.remedy {
            Remedy::Hotel => now - at < SAME_NIGHT,
            Remedy::Meal => now - at < SAME_MEAL,
            Remedy::Rebooking | Remedy::Refund | Remedy::Compensation => true,
        };
        let journey = self.journey(destination);
        self.made.iter().filter(move |it| it.journey == journey && (it.due - due).abs() < SAME_JOURNEY && stands(it.at))
    }

    pub fn covers(&self, destination: &str, due: Time, now: Time) -> bool {
        self.standing(destination, due, now).next().is_some()
    }

    /// Whether every disturbed journey has had it.
    pub fn settle(&self, facts: &Facts) -> bool {
        let mut disturbed = facts.journeys.iter().filter(|journey| journey.is_disturbed()).peekable();
        disturbed.peek().is_some() && disturbed.all(|journey| self.covers(&journey.to, journey.due, facts.now))
    }

    /// What is left to do of an action: all of it, or the rest of a compensation that has grown. Failing that, the
    /// ticket that last granted it.
    pub fn rest_of(&self, destination: &str, mut action: Action, now: Time) -> Result<Action, TicketId> {
        let standing = Vec::from_iter(self.standing(destination, action.due, now));
        let Some(last) = standing.last() else { return Ok(action) };
        if let Some(owed) = action.amount.as_mut().filter(|_| self.remedy == Remedy::Compensation) {
            let in_its_currency =
                |it: &&Granted| Some(it.amount.as_ref().filter(|it| it.currency == owed.currency)?.amount);
            let paid: Option<Money> = standing.iter().map(in_its_currency).sum();
            if let Some(paid) = paid.filter(|paid| *paid < owed.amount) {
                owed.amount = owed.amount - paid;
                return Ok(action);
            }
        }
        Err(last.ticket_id.clone())
    }

    pub fn add(&mut self, ticket: &Ticket, destination: &str, action: &Action, at: Time) {
        let (ticket_id, journey) = (ticket.id().clone(), self.journey(destination));
        self.made.push(Granted { ticket_id, journey, due: action.due, at, amount: action.amount.clone() });
    }
}

impl TicketStore<'_> {
    pub(super) async fn grants(self, booking_id: &str, remedy: Remedy) -> Result<Grants, Error> {
        let booking_id = booking_id.to_uppercase();
        let stored = Document::read(&self.table, &key(&booking_id, remedy)).await?;
        let made = stored.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
        Ok(Grants { remedy, booking_id, made, stored })
    }

    /// The records still show a refunded journey, so a letter would offer its seats and its refund again.
    pub(super) async fn if_refunded(self, booking_id: &str, now: Time) -> Result<Option<Reason>, Error> {
        let refunds = self.grants(booking_id, Remedy::Refund).await?;
        Ok(refunds.made.iter().any(|it| now < it.due + SAME_JOURNEY).then_some(Reason::Payment))
    }

    /// The write fails if another ticket has granted the same since `grants` was read.
    pub(super) async fn granting(self, Grants { remedy, booking_id, made, stored }: Grants) -> Result<Write, Error> {
        Document::of(&made)?.replacing(&self.table, &key(&booking_id, remedy), stored.as_ref()).await
    }
}
