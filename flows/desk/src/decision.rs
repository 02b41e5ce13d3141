//! What a person does with a ticket. Their reply goes through validation and the coordinator like any other.

use std::collections::BTreeSet;

use desk::{Action, Check, Draft, Evidence, Facts, LONGEST_MESSAGE, Remedy};
use jiff::Timestamp;
use model::time::Time;
use schemars::JsonSchema;
use serde::Deserialize;
use skymarshal_shared::Error;
use skymarshal_shared::cases::{Refusal, words};
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Turns};
use tiers::delegation::{COORDINATOR, TaskState};

use crate::booked::Booked;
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
    /// What is granted besides whatever the reply grants in the draft's own sentences.
    #[serde(default)]
    actions: Vec<Remedy>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rejection {
    /// For the record. The passenger does not see it.
    reason: String,
    /// In place of the standard refusal.
    reply: Option<String>,
    /// Why the reply may name a sum, a flight or a benefit that the booking's facts do not hold.
    exception: Option<String>,
    turns: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    reason: String,
    turns: Option<u32>,
}

/// What a person sends, and says for the record.
struct Decision<'a> {
    kind: TurnKind,
    /// The draft, if there is none.
    text: Option<String>,
    note: Option<&'a str>,
    exception: Option<&'a str>,
    remedies: &'a [Remedy],
}

fn reply(text: &str) -> Result<String, Refusal> {
    match text.trim().chars().count() {
        0 => Err(Refusal::Unfit("reply is blank; fill it in, or leave it out".to_owned())),
        1..=LONGEST_MESSAGE => Ok(text.trim().to_owned()),
        _ => Err(Refusal::Unfit(format!("reply is longer than {LONGEST_MESSAGE} characters; shorten it"))),
    }
}

fn is_ready(ticket: &Ticket, seen: Option<u32>) -> Result<(), Error> {
    if !ticket.is_waiting() {
        return Err(Error::Conflict(format!("{} is {}, and waits for nobody", ticket.id(), ticket.summary.state)));
    }
    ticket.is_as_seen(seen)
}

impl Tickets<'_> {
    pub async fn approve_ticket(self, id: &TicketId, who: &str, grant: &Grant) -> Result<(), Refusal> {
        let note = grant.exception.as_deref().map(|why| words("exception", why)).transpose()?;
        let text = grant.reply.as_deref().map(reply).transpose()?;
        let decision = Decision { kind: TurnKind::Approval, text, note, exception: None, remedies: &grant.actions };
        self.decide(id, who, decision, grant.turns).await
    }

    pub async fn refuse_ticket(self, id: &TicketId, who: &str, rejection: &Rejection) -> Result<(), Refusal> {
        let note = Some(words("reason", &rejection.reason)?);
        let exception = rejection.exception.as_deref().map(|why| words("exception", why)).transpose()?;
        let text = Some(reply(rejection.reply.as_deref().unwrap_or(Draft::refusal()))?);
        let decision = Decision { kind: TurnKind::Refusal, text, note, exception, remedies: &[] };
        self.decide(id, who, decision, rejection.turns).await
    }

    /// Takes a ticket out of the queue and sends nothing, as for a duplicate.
    pub async fn cancel_ticket(self, id: &TicketId, who: &str, cancellation: &Cancellation) -> Result<(), Refusal> {
        let note = Some(words("reason", &cancellation.reason)?.to_owned());
        let turn = Turn { note, ..Turn::new(TurnKind::Cancellation, who, self.now().await?) };
        let mut turns = Turns::default();
        loop {
            let mut ticket = self.stored().ticket(id).await?;
            is_ready(&ticket, cancellation.turns)?;
            let writes = self.stored().begin_turn(&mut ticket, turn.clone()).await?;
            (ticket.summary.state, ticket.summary.deadline) = (TaskState::Cancelled, None);
            if self.stored().file(ticket, writes).await? {
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    async fn decide(
        self,
        id: &TicketId,
        who: &str,
        Decision { kind, text, note, exception, remedies }: Decision<'_>,
        mut seen: Option<u32>,
    ) -> Result<(), Refusal> {
        let (mut turns, is_blind) = (Turns::default(), text.is_none() && seen.is_none());
        loop {
            let mut ticket = self.stored().ticket(id).await?;
            is_ready(&ticket, Some(*seen.get_or_insert(ticket.summary.turns)))?;
            let referral = self.stored().referral(&ticket).await?;
            if is_blind && ticket.is_redrafted && self.stored().last_shown(&ticket, who).await? != ticket.referred {
                return Err(
                    Error::Conflict(format!("{id} has a draft that you have not seen; look at it again")).into()
                );
            }
            let now = self.now_for(&ticket).await?;
            let mut booked = self.stored().booked(&ticket.summary.booking_id, now).await?;
            if self.bring_up_to_date(&ticket, &referral, booked.facts(), now).await? {
                let changed = format!("the booking of {id} has changed since you were shown it; look at it again");
                return Err(Error::Conflict(changed).into());
            }
            let text = text.clone().or_else(|| referral.draft.as_ref().map(Draft::text));
            let text = text.ok_or_else(|| Refusal::Unfit("The ticket has no draft; write a reply.".to_owned()))?;
            let (note, exception) = (note.map(str::to_owned), exception.map(str::to_owned));
            let mut turn = Turn { text: Some(text), note, exception, ..Turn::new(kind, who, now) };
            turn.actions = grant(&mut booked, &turn, remedies)?;
            // After the grants, as validation will see it: a letter that refunds a journey can offer no flight for it.
            try_reply(&booked, &turn, referral.evidence.unwrap_or_default())?;
            let writes = if turn.actions.is_empty() { Vec::new() } else { vec![self.stored().granting(booked).await?] };
            ticket.summary.deadline = None;
            let number = ticket.summary.turns + 1;
            if self.add_turn(ticket, turn, writes).await? {
                return Ok(self.run_turn(id, number).await?);
            }
            turns.wait().await?;
        }
    }

    /// Says whether the booking has changed while the ticket waited. If so, its evidence and draft are made afresh.
    async fn bring_up_to_date(
        self,
        ticket: &Ticket,
        referral: &Conclusion,
        facts: Option<Facts>,
        now: Time,
    ) -> Result<bool, Error> {
        let Some((shown, triage)) = referral.evidence.as_ref().zip(referral.triage.as_ref()) else { return Ok(false) };
        let both = facts.as_ref().zip(shown.facts.as_ref());
        if both.map_or(facts == shown.facts, |(now, then)| now.is_as(then)) {
            return Ok(false);
        }
        let triage = &triage.clone().as_of(referral.rebookings(), facts.as_ref());
        // As a turn of its own, it stops every approval of the draft before it.
        let (mut ticket, evidence) = (ticket.clone(), Evidence { facts, ..shown.clone() });
        let mut writes = self.stored().begin_turn(&mut ticket, Turn::new(TurnKind::Redraft, COORDINATOR, now)).await?;
        let fresh = Conclusion {
            turn: ticket.summary.turns,
            at: Timestamp::now(),
            reasons: referral.reasons.clone(),
            triage: Some(triage.clone()),
            draft: Some(Draft::of(triage, &evidence)),
            evidence: Some(evidence),
            effort: referral.effort.clone(),
            ..Conclusion::default()
        };
        ticket.refer(fresh.turn);
        let key = self.stored().run_store_of(ticket.id()).key(&name(CONCLUSION, fresh.turn));
        writes.push(Document::of(&fresh)?.putting(&self.store.table, &key).await?);
        self.stored().file(ticket, writes).await.map(|_| true)
    }
}

/// What a reply grants. No journey gets the same twice, whichever ticket asks.
fn grant(booked: &mut Booked, turn: &Turn, named: &[Remedy]) -> Result<Vec<Action>, Refusal> {
    let (stated, mut granted) = (Remedy::stated_in(turn.text.as_deref().unwrap_or_default()), Vec::new());
    for remedy in BTreeSet::from_iter(stated.iter().chain(named).copied()) {
        let unfit = |why| Refusal::Unfit(format!("The {remedy} cannot be granted: {why}. Take it out."));
        // Afresh for each, since a refund settles the compensation.
        let facts = booked.facts().ok_or_else(|| unfit("there is no such booking".to_owned()))?;
        for action in remedy.actions(&facts, turn.is_exception()).map_err(unfit)? {
            booked.grants.add(&facts, &action);
            granted.push(action);
        }
    }
    Ok(granted)
}

/// Tells the person at once what validation would find.
fn try_reply(booked: &Booked, turn: &Turn, shown: Evidence) -> Result<(), Refusal> {
    let evidence = Evidence { quote: shown.quote, ..booked.evidence(&[]) };
    let text = turn.text.as_deref().unwrap_or_default();
    match (Check { evidence: &evidence, records: &booked.records }).by_person(text, turn.is_exception()).faults[..] {
        [] => Ok(()),
        ref faults => Err(Refusal::Unfit(format!(
            "The reply does not pass: {}. Correct it, or send it with an exception that says why.",
            faults.join("; ")
        ))),
    }
}
