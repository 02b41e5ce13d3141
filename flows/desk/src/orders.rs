//! Actions on their way to the airline's own systems.

use desk::Action;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Key, Write};

use crate::ticket::{Ticket, TicketStore};
use crate::turn::Turn;

const ORDERS: &str = "desk#actions";

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename = "action")]
#[schemars(rename = "OutgoingAction")]
pub struct Order {
    /// The same on each delivery. Ids sort by time.
    pub id: String,
    pub ticket_id: TicketId,
    pub booking_id: String,
    #[schemars(with = "String")]
    pub approved_at: Timestamp,
    #[serde(flatten)]
    pub action: Action,
}

impl TicketStore<'_> {
    /// The writes that put a turn's actions in the outbox.
    pub(super) async fn ordering(self, ticket: &Ticket, turn: &Turn) -> Result<Vec<Write>, Error> {
        let mut writes = Vec::new();
        for (place, action) in turn.actions.iter().cloned().enumerate() {
            let id = format!("action-{:017}-{}-{}-{place}", turn.at.as_microsecond(), ticket.id(), turn.number);
            let (ticket_id, booking_id) = (ticket.id().clone(), ticket.summary.booking_id.clone());
            let order = Order { id, ticket_id, booking_id, approved_at: turn.at, action };
            writes.push(Document::of(&order)?.putting(&self.table, &Key::new(ORDERS, &order.id)).await?);
        }
        Ok(writes)
    }

    /// Oldest first.
    pub async fn orders(self, most: usize) -> Result<Vec<Order>, Error> {
        Ok(Document::page(&self.table, ORDERS, "", most).await?.into_iter().map(|(_, order)| order).collect())
    }

    pub async fn order_sent(self, id: &str) -> Result<(), Error> {
        self.table.delete(&Key::new(ORDERS, id)).await
    }
}
