//! A person moves a ticket's booking to one of its alternatives.

use desk::{Alternative, Draft, Facts, Occasion, Triage};
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::Error;
use skymarshal_shared::cases::Refusal;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::Turns;
use text::words::list;

use crate::intake::Tickets;
use crate::seats::Seat;
use crate::ticket::Ticket;
use crate::turn::{Turn, TurnKind};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rebooking {
    /// The `id` of one of the ticket's `alternatives`.
    alternative: String,
    /// The ticket's `turns` as it was looked at. With it, a later message cannot be passed over.
    turns: Option<u32>,
    /// The letter as it was looked at. With it, no seat is taken if the letter would now be another.
    reply: Option<String>,
}

fn gone(left: &[Alternative]) -> Error {
    let remedy = match left {
        [] => "the booking has no alternative now".to_owned(),
        _ => format!("choose from {}", list(left.iter().map(|alternative| &alternative.id), left.len())),
    };
    Error::Conflict(format!("that alternative is not to be had, or has no seats left; {remedy}"))
}

impl Tickets<'_> {
    /// As they are now, whatever the ticket's letters said.
    pub(super) async fn facts_now(self, ticket: &Ticket) -> Result<Option<Facts>, Error> {
        let now = self.now_for(ticket).await?;
        Ok(self.stored().booked(&ticket.summary.booking_id, now).await?.facts())
    }

    async fn alternatives(self, ticket: &Ticket) -> Result<Vec<Alternative>, Error> {
        Ok(self.facts_now(ticket).await?.map(|facts| facts.alternatives).unwrap_or_default())
    }

    async fn chosen(self, ticket: &Ticket, id: &str) -> Result<Alternative, Error> {
        let offered = self.alternatives(ticket).await?;
        offered.iter().find(|it| it.id.eq_ignore_ascii_case(id.trim())).cloned().ok_or_else(|| gone(&offered))
    }

    async fn letter_for(self, ticket: &Ticket, chosen: &Alternative) -> Result<String, Error> {
        let (booking_id, now) = (&ticket.summary.booking_id, self.now_for(ticket).await?);
        let Some(records) = self.stored().records_if_moved(booking_id, chosen, now).await? else {
            return Err(gone(&self.alternatives(ticket).await?));
        };
        let evidence = self.stored().booked_in(records.into(), booking_id, now).await?.evidence(&[]);
        let draft = Draft::of(&Triage::of_notice(Some(Occasion::Rebooked)), &evidence);
        Ok(match draft.doubts.is_empty() {
            true => draft.text(),
            false => Draft::holding(&draft.doubts, &draft.language, Some(&draft)).text(),
        })
    }

    /// What the passenger would be told if the booking were moved to this alternative now.
    pub async fn rebooking_letter(self, id: &TicketId, alternative: &str) -> Result<String, Error> {
        let ticket = self.stored().ticket(id).await?;
        self.letter_for(&ticket, &self.chosen(&ticket, alternative).await?).await
    }

    pub async fn rebook(self, id: &TicketId, who: &str, rebooking: &Rebooking) -> Result<(), Refusal> {
        let mut turns = Turns::default();
        loop {
            let ticket = self.stored().ticket(id).await?;
            ticket.is_as_seen(rebooking.turns)?;
            let chosen = self.chosen(&ticket, &rebooking.alternative).await?;
            if let Some(seen) = &rebooking.reply
                && seen.trim() != self.letter_for(&ticket, &chosen).await?
            {
                return Err(Error::Conflict("the letter has changed since it was shown; read it again".into()).into());
            }
            let turn = Turn::new(TurnKind::Rebooking, who, self.now_for(&ticket).await?);
            match self.stored().take_seat(&ticket, &turn, &chosen).await? {
                Seat::Taken => return Ok(self.run_turn(id, ticket.summary.turns + 1).await?),
                Seat::Gone => return Err(gone(&self.alternatives(&ticket).await?).into()),
                Seat::Refunded => return Err(Error::Conflict("the journey has been refunded".to_owned()).into()),
                Seat::Overtaken => turns.wait().await?,
            }
        }
    }
}
