//! What leaves for a passenger. A letter cannot be made without the right to act and a pass for its very text.

use desk::Verdict;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Key};
use tiers::delegation::{Intent, Permission, authorize};

use crate::agent::Checked;
use crate::ticket::TicketStore;
use crate::turn::{Turn, TurnKind};

const OUTBOX: &str = "desk#outbox";

/// The airline's own systems find the address by the booking.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Letter {
    /// One for each turn of a ticket. Ids sort by time.
    pub id: String,
    pub ticket_id: TicketId,
    pub booking_id: String,
    /// What it answers.
    pub kind: TurnKind,
    pub text: String,
}

fn letter_id(ticket_id: &TicketId, turn: &Turn) -> String {
    format!("reply-{:017}-{ticket_id}-{}", turn.at.duration_since(Timestamp::UNIX_EPOCH).as_micros(), turn.number)
}

impl Letter {
    pub fn new(
        who: &str,
        (ticket_id, booking_id, turn): (&TicketId, &str, &Turn),
        text: String,
        checked: &Checked,
    ) -> Result<Self, Error> {
        authorize(who, Intent::Use(Permission::Act)).map_err(Error::BadRequest)?;
        if checked.review.verdict != Verdict::Pass || !checked.is_of(&text) {
            return Err(Error::BadRequest("validation has not passed this text".to_owned()));
        }
        let id = letter_id(ticket_id, turn);
        Ok(Self { id, ticket_id: ticket_id.clone(), booking_id: booking_id.to_owned(), kind: turn.kind, text })
    }

    pub(super) fn key(&self) -> Key {
        Key::new(OUTBOX, &self.id)
    }
}

impl TicketStore<'_> {
    /// Oldest first, from the first whose id is above `after`.
    pub async fn letters(self, after: &str, most: usize) -> Result<Vec<Letter>, Error> {
        Ok(Document::page(&self.table, OUTBOX, after, most).await?.into_iter().map(|(_, letter)| letter).collect())
    }

    pub async fn letter(self, id: &str) -> Result<Option<Letter>, Error> {
        Document::read(&self.table, &Key::new(OUTBOX, id)).await?.map(|letter| letter.parse()).transpose()
    }

    /// Takes back the letters of these turns that have not been collected, and says how many there were.
    pub(super) async fn recall_letters(self, ticket_id: &TicketId, turns: &[Turn]) -> Result<usize, Error> {
        let mut recalled = 0;
        for turn in turns {
            for letter in self.table.query(OUTBOX, &letter_id(ticket_id, turn)).await? {
                self.table.delete(&Key::of(&letter)?).await?;
                recalled += 1;
            }
        }
        Ok(recalled)
    }

    pub async fn letter_sent(self, id: &str) -> Result<(), Error> {
        self.table.delete(&Key::new(OUTBOX, id)).await
    }
}
