//! What the desk does unasked: it tells passengers of an approved recovery, and takes up turns that were left.

use desk::Reason;
use futures::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};
use skymarshal_shared::Error;
use skymarshal_shared::store::{TicketId, UNTOLD, Untold};
use skymarshal_shared::table::{Document, Write};
use tiers::delegation::COORDINATOR;

use crate::conclusion::Conclusion;
use crate::intake::Tickets;
use crate::line::MOST_TICKETS;
use crate::ticket::Ticket;
use crate::told::told_key;
use crate::turn::{Turn, TurnKind};

/// Notices join the line a few at a time, so that it stays short enough to read whole.
const FEW: usize = 25;
const AT_ONCE: usize = 8;
/// A turn that is open for this long may never have been started.
const SLOW: SignedDuration = SignedDuration::from_secs(30);
/// Longer than the state machine allows.
const LOST: SignedDuration = SignedDuration::from_mins(20);

impl Tickets<'_> {
    /// It can run twice, and at once in two places. One failure does not stop the rest; the first is returned.
    pub async fn sweep_desk(self, now: Timestamp) -> Result<(), Error> {
        let mut swept = Ok(());
        for ticket in self.stored().running_tickets(MOST_TICKETS).await?.iter().filter(|ticket| !ticket.in_line) {
            for turn in &ticket.open {
                swept = swept.and(self.take_up(ticket, *turn, now).await);
            }
        }
        let most = self.desk_places.map_or(MOST_TICKETS, |places| places.max(FEW));
        swept.and(self.follow_through(most).await).and(self.fill_desk(now).await)
    }

    /// Gives the waiting tickets to people and the free places to those in line, and opens more notices once nobody is
    /// left there.
    pub async fn fill_desk(self, now: Timestamp) -> Result<(), Error> {
        self.stored().assign(now).await.and(self.fill_places(now).await)
    }

    async fn fill_places(self, now: Timestamp) -> Result<(), Error> {
        let Some(places) = self.desk_places else { return self.tell(MOST_TICKETS).await };
        if self.call_next(now).await? {
            return Ok(());
        }
        let told = self.tell(places.max(FEW)).await;
        told.and(self.call_next(now).await.map(drop))
    }

    async fn take_up(self, ticket: &Ticket, turn: u32, now: Timestamp) -> Result<(), Error> {
        match now.duration_since(ticket.summary.updated_at) {
            age if age > LOST => {
                self.stored().run_store_of(ticket.id()).cancel_tasks(COORDINATOR).await?;
                let conclusion = Conclusion { turn, reasons: vec![Reason::AgentFailed], ..Conclusion::default() };
                self.stored().conclude(ticket.id(), conclusion).await
            }
            age if age > SLOW => self.run_turn(ticket.id(), turn).await,
            _ => Ok(()),
        }
    }

    async fn tell(self, most: usize) -> Result<(), Error> {
        let (table, mut left) = (&self.store.table, most);
        for (_, mut untold) in Document::page::<Untold>(table, UNTOLD, "", most).await? {
            let batch: Vec<String> = untold.bookings.drain(..left.min(untold.bookings.len())).collect();
            left -= batch.len();
            let turn = Turn::new(TurnKind::Notice, COORDINATOR, self.now().await?);
            let notices: Vec<_> = batch.into_iter().map(|booking| self.notify(&untold, booking, &turn)).collect();
            let told: Vec<Result<(), Error>> = stream::iter(notices).buffer_unordered(AT_ONCE).collect().await;
            told.into_iter().collect::<Result<(), _>>()?;
            if !untold.bookings.is_empty() {
                return Document::of(&untold)?.overwrite(table, &untold.key()).await;
            }
            Document::delete(table, &untold.key()).await?;
        }
        Ok(())
    }

    async fn notify(self, untold: &Untold, booking_id: String, turn: &Turn) -> Result<(), Error> {
        let id = TicketId::of(&booking_id, &format!("notice {}", untold.name()));
        let mut ticket = Ticket::new(id.clone(), &booking_id, Some(untold.case_id.clone()));
        ticket.in_line = self.desk_places.is_some();
        // The notice takes the place of any update.
        let writes = vec![Write::Delete(told_key(&booking_id))];
        match self.add_turn(ticket, Turn { at: Timestamp::now(), ..turn.clone() }, writes).await? {
            true if self.desk_places.is_some() => Ok(()),
            true => self.run_turn(&id, 1).await,
            // Either an earlier sweep opened it, or the table was busy and a later one must.
            false => self.stored().ticket(&id).await.map(drop),
        }
    }
}
