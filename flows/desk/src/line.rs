//! The line of tickets that wait for a place at the desk, so that a burst leaves executions for cases and the API.

use jiff::{SignedDuration, Timestamp};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;

use crate::intake::Tickets;

/// How much of the line is looked at. Order is kept within that.
pub(crate) const MOST_TICKETS: usize = 400;
/// A run that has been silent for this long is stuck, and keeps no place from others.
const STUCK: SignedDuration = SignedDuration::from_mins(5);

impl Tickets<'_> {
    /// Starts as many as there are places for: messages before notices, and the oldest first. Callers that overlap
    /// choose the same ones. Says whether any still wait.
    pub(super) async fn call_next(self, now: Timestamp) -> Result<bool, Error> {
        let Some(places) = self.desk_places else { return Ok(false) };
        let tickets = self.stored().running_tickets(MOST_TICKETS).await?;
        let (mut line, started): (Vec<_>, Vec<_>) = tickets.into_iter().partition(|ticket| ticket.in_line);
        let busy = started.iter().filter(|ticket| now.duration_since(ticket.summary.updated_at) < STUCK).count();
        let free = places.saturating_sub(busy);
        // A notice is the one turn that took no message.
        line.sort_by_key(|ticket| (ticket.taken.is_empty(), ticket.summary.updated_at));
        for ticket in line.iter().take(free) {
            self.call(ticket.id()).await?;
        }
        Ok(line.len() > free)
    }

    /// Once it is out of the line, the sweep starts it if this fails to.
    async fn call(self, id: &TicketId) -> Result<(), Error> {
        let mut ticket = self.stored().ticket(id).await?;
        let turns = ticket.open.clone();
        if std::mem::take(&mut ticket.in_line) && self.stored().file(ticket, Vec::new()).await? {
            for turn in turns {
                self.run_turn(id, turn).await?;
            }
        }
        Ok(())
    }
}
