//! What a person does with a ticket. Their reply goes through validation and the coordinator like any other.

use desk::{Check, Draft, Evidence, LONGEST_MESSAGE};
use model::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use skymarshal_shared::cases::{Refusal, words};
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Turns};
use skymarshal_shared::{AuditEvent, Error};
use tiers::delegation::TaskState;

use crate::conclusion::Conclusion;
use crate::intake::Tickets;
use crate::ticket::Ticket;
use crate::turn::{CONCLUSION, Turn, TurnKind, name};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// In place of the draft.
    reply: Option<String>,
    /// Why the reply may name a sum, a flight or a benefit that the booking's facts do not hold.
    exception: Option<String>,
    /// The ticket's `turns` as it was looked at. With it, a later message cannot be passed over.
    turns: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rejection {
    /// For the record. The passenger does not see it.
    reason: String,
    /// In place of the standard refusal.
    reply: Option<String>,
    turns: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    reason: String,
    turns: Option<u32>,
}

fn reply(text: &str) -> Result<String, Refusal> {
    match text.trim().chars().count() {
        0 => Err(Refusal::Unfit("reply is blank; fill it in, or leave it out".to_owned())),
        1..=LONGEST_MESSAGE => Ok(text.trim().to_owned()),
        _ => Err(Refusal::Unfit(format!("reply is longer than {LONGEST_MESSAGE} characters; shorten it"))),
    }
}

fn is_ready(ticket: &Ticket, seen: Option<u32>) -> Result<(), Error> {
    let (id, summary) = (ticket.id(), &ticket.summary);
    match () {
        () if !ticket.is_waiting() => Err(Error::Conflict(format!("{id} is {}, and waits for nobody", summary.state))),
        () if !ticket.open.is_empty() || seen.is_some_and(|seen| seen != summary.turns) => {
            Err(Error::Conflict(format!("{id} has a newer message; look at it again")))
        }
        () => Ok(()),
    }
}

impl Tickets<'_> {
    pub async fn approve_ticket(self, id: &TicketId, who: &str, grant: &Grant) -> Result<(), Refusal> {
        let note = grant.exception.as_deref().map(|why| words("exception", why)).transpose()?;
        let text = grant.reply.as_deref().map(reply).transpose()?;
        self.decide(id, (TurnKind::Approval, who), (text, note), grant.turns).await
    }

    pub async fn refuse_ticket(self, id: &TicketId, who: &str, rejection: &Rejection) -> Result<(), Refusal> {
        let note = words("reason", &rejection.reason)?;
        let text = reply(rejection.reply.as_deref().unwrap_or(Draft::refusal()))?;
        self.decide(id, (TurnKind::Refusal, who), (Some(text), Some(note)), rejection.turns).await
    }

    /// Takes a ticket out of the queue and sends nothing, as for a duplicate.
    pub async fn cancel_ticket(self, id: &TicketId, who: &str, cancellation: &Cancellation) -> Result<(), Refusal> {
        let note = Some(words("reason", &cancellation.reason)?.to_owned());
        let turn = Turn { note, ..Turn::new(TurnKind::Cancellation, who, self.now().await?) };
        let mut turns = Turns::default();
        loop {
            let mut ticket = self.stored().ticket(id).await?;
            is_ready(&ticket, cancellation.turns)?;
            let write = self.stored().begin_turn(&mut ticket, turn.clone()).await?;
            (ticket.summary.state, ticket.summary.deadline) = (TaskState::Cancelled, None);
            if self.stored().file(ticket, vec![write]).await? {
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    async fn decide(
        self,
        id: &TicketId,
        (kind, who): (TurnKind, &str),
        (text, note): (Option<String>, Option<&str>),
        mut seen: Option<u32>,
    ) -> Result<(), Refusal> {
        let mut turns = Turns::default();
        loop {
            let mut ticket = self.stored().ticket(id).await?;
            is_ready(&ticket, Some(*seen.get_or_insert(ticket.summary.turns)))?;
            let referral = self.stored().referral(&ticket).await?;
            let now = self.stored().turn(id, ticket.summary.turns).await?.now.max(self.now().await?);
            if self.bring_up_to_date(&ticket, &referral, now).await? {
                let changed = format!("the flights of {id} have changed since you were shown them; look at it again");
                return Err(Error::Conflict(changed).into());
            }
            let text = text.clone().or_else(|| referral.draft.as_ref().map(Draft::text));
            let text = text.ok_or_else(|| Refusal::Unfit("The ticket has no draft; write a reply.".to_owned()))?;
            let turn = Turn { text: Some(text), note: note.map(str::to_owned), ..Turn::new(kind, who, now) };
            self.try_reply(&ticket, &turn, referral.evidence.unwrap_or_default()).await?;
            ticket.summary.deadline = None;
            let number = ticket.summary.turns + 1;
            if self.add_turn(ticket, turn).await? {
                return Ok(self.run_turn(id, number).await?);
            }
            turns.wait().await?;
        }
    }

    /// Says whether the journeys have changed while the ticket waited. If so, its evidence and draft are made afresh.
    async fn bring_up_to_date(self, ticket: &Ticket, referral: &Conclusion, now: Time) -> Result<bool, Error> {
        let Some((shown, triage)) = referral.evidence.as_ref().zip(referral.triage.as_ref()) else { return Ok(false) };
        let facts = self.stored().records(now).await?.facts(&ticket.summary.booking_id, now);
        if facts.as_ref().map(|it| &it.journeys) == shown.facts.as_ref().map(|it| &it.journeys) {
            return Ok(false);
        }
        let evidence = Evidence { facts, ..shown.clone() };
        let draft = Some(Draft::of(triage, &evidence));
        let fresh = Conclusion { evidence: Some(evidence), draft, review: None, ..referral.clone() };
        let run_store = self.stored().run_store_of(ticket.id());
        Document::of(&fresh)?.overwrite(&run_store.table, &run_store.key(&name(CONCLUSION, fresh.turn))).await?;
        run_store.record(vec![AuditEvent::now("desk", "redrafted", json!({ "turn": fresh.turn }))]).await?;
        Ok(true)
    }

    /// Tells the person at once what validation would find.
    async fn try_reply(self, ticket: &Ticket, turn: &Turn, shown: Evidence) -> Result<(), Refusal> {
        let records = self.stored().records(turn.now).await?;
        let evidence =
            Evidence { quote: shown.quote, ..Evidence::of(&records, &ticket.summary.booking_id, &[], turn.now) };
        let text = turn.text.as_deref().unwrap_or_default();
        match (Check { evidence: &evidence, records: &records }).by_person(text, turn.is_exception()).faults[..] {
            [] => Ok(()),
            ref faults => Err(Refusal::Unfit(format!(
                "The reply does not pass: {}. Correct it, or approve it with an exception that says why.",
                faults.join("; ")
            ))),
        }
    }
}

impl Turn {
    pub(crate) fn is_exception(&self) -> bool {
        self.kind == TurnKind::Approval && self.note.is_some()
    }
}
