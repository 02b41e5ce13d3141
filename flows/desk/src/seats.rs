//! A booking's move to another flight. The seat, the ticket's turn and the action for the outbox are one transaction.

use desk::{Alternative, Draft, Occasion, Reason, picked};
use skymarshal_shared::store::Amending;
use skymarshal_shared::{Error, compute};

use crate::records::records_of;
use crate::ticket::{Ticket, TicketStore};
use crate::turn::Turn;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Seat {
    Taken,
    /// It is full, has left, or is in trouble itself.
    Gone,
    /// The journey's fare has been paid back.
    Refunded,
    /// The ticket has changed since it was read.
    Overtaken,
}

impl TicketStore<'_> {
    /// The alternative that a message picks, of those in the ticket's last letter.
    pub(super) async fn pick(self, ticket: &Ticket, message: &str) -> Result<Option<Alternative>, Error> {
        let Some(turn) = ticket.written else { return Ok(None) };
        let last = self.conclusion(ticket.id(), turn).await?.unwrap_or_default();
        let Some((facts, letter)) = last.evidence.and_then(|it| it.facts).zip(last.letter) else { return Ok(None) };
        let in_english = match last.draft.filter(Draft::is_translated) {
            Some(draft) => draft.statements.into_iter().map(|statement| statement.text).collect(),
            None => letter.text,
        };
        Ok(picked(message, &facts, &in_english).cloned())
    }

    /// Whether another flight is all that a person was needed for. A change of name or date is a `Change` too.
    async fn only_wants_a_seat(self, ticket: &Ticket) -> Result<bool, Error> {
        let (_, conclusions) = self.conversation(ticket.id()).await?;
        let mut read = conclusions.iter().filter_map(|conclusion| conclusion.triage.as_ref());
        Ok(ticket.summary.reasons.iter().all(|reason| matches!(reason, Reason::NoSeat | Reason::Change))
            && !read.any(|triage| triage.reasons.contains(&Reason::Change)))
    }

    /// If the seat is taken, the ticket is stored with this turn added.
    pub(super) async fn take_seat(self, ticket: &Ticket, turn: &Turn, chosen: &Alternative) -> Result<Seat, Error> {
        let mut amending = self.networks.amending().await;
        let seat = self.move_booking(&mut amending, ticket, turn, chosen).await;
        amending.end().await;
        seat
    }

    async fn move_booking(
        self,
        amending: &mut Amending<'_>,
        ticket: &Ticket,
        turn: &Turn,
        chosen: &Alternative,
    ) -> Result<Seat, Error> {
        while self.is_as_read(ticket).await? {
            let (seen, now) = (amending.read().await?, turn.now);
            let (network, booking_id, chosen) =
                (seen.network.clone(), ticket.summary.booking_id.clone(), chosen.clone());
            let records = records_of(&self, &seen.live.version, seen.reports.clone(), now).await?;
            let mut booked = self.booked_in(records.clone(), &booking_id, now).await?;
            let Some(facts) = booked.journeys() else { return Ok(Seat::Gone) };
            if facts.is_refunded(chosen.due) {
                return Ok(Seat::Refunded);
            }
            let Some((amended, action)) =
                compute(move || records.rebooked(&network, &booking_id, &chosen, now)).await?
            else {
                return Ok(Seat::Gone);
            };
            booked.grants.add(&facts, &action);
            let mut ticket = ticket.clone();
            if ticket.is_waiting() && self.only_wants_a_seat(&ticket).await? {
                ticket.summary.deadline = None;
            }
            let turn = Turn { occasion: Some(Occasion::Rebooked), actions: vec![action], ..turn.clone() };
            let mut writes = self.begin_turn(&mut ticket, turn).await?;
            writes.push(self.granting(booked).await?);
            writes.extend(self.filing(&mut ticket).await?);
            if amending.write(seen, amended, writes).await? {
                return Ok(Seat::Taken);
            }
        }
        Ok(Seat::Overtaken)
    }
}
