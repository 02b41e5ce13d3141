//! What becomes of a turn, from its beginning to its end.

use desk::{Draft, Evidence, Facts, Reason, Review, Triage};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use skymarshal_shared::Error;
use skymarshal_shared::store::TicketId;
use skymarshal_shared::table::{Document, Turns, Write};
use tiers::measures::Effort;

use crate::outbox::Letter;
use crate::ticket::{Ticket, TicketStore};
use crate::turn::{CONCLUSION, TURN, Turn, TurnKind, name};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conclusion {
    pub turn: u32,
    pub at: Timestamp,
    /// Why a person must decide. Empty if the turn is settled.
    pub reasons: Vec<Reason>,
    pub triage: Option<Triage>,
    pub evidence: Option<Evidence>,
    /// Only one in which validation found no fault.
    pub draft: Option<Draft>,
    pub review: Option<Review>,
    pub letter: Option<Letter>,
    pub effort: Option<Effort>,
    pub agent_calls: u32,
    /// All the briefs, estimated from their size.
    pub context_tokens: usize,
}

impl Conclusion {
    /// How often the booking had been moved by then.
    pub(crate) fn rebookings(&self) -> usize {
        self.evidence.as_ref().and_then(|evidence| evidence.facts.as_ref()).map_or(0, Facts::rebookings)
    }
}

impl TicketStore<'_> {
    /// Gives the turn its number, and the writes that store it and put its actions in the outbox.
    pub(super) async fn begin_turn(self, ticket: &mut Ticket, turn: Turn) -> Result<Vec<Write>, Error> {
        ticket.summary.turns += 1;
        ticket.summary.now.get_or_insert(turn.now);
        let turn = Turn { number: ticket.summary.turns, ..turn };
        ticket.open.extend((!matches!(turn.kind, TurnKind::Cancellation | TurnKind::Redraft)).then_some(turn.number));
        ticket.restate();
        let (mut writes, key) = (self.ordering(ticket, &turn).await?, name(TURN, turn.number));
        writes.push(Document::of(&turn)?.putting(&self.table, &self.run_store_of(ticket.id()).key(&key)).await?);
        Ok(writes)
    }

    pub async fn turn(self, id: &TicketId, turn: u32) -> Result<Turn, Error> {
        let found = self.run_store_of(id).kept(&name(TURN, turn)).await?;
        found.ok_or_else(|| Error::NotFound(format!("{id} has no turn {turn}")))
    }

    pub async fn conclusion(self, id: &TicketId, turn: u32) -> Result<Option<Conclusion>, Error> {
        self.run_store_of(id).kept(&name(CONCLUSION, turn)).await
    }

    /// Ends a turn and puts its letter in the outbox, both or neither. Only the first call for a turn does anything.
    pub async fn conclude(self, id: &TicketId, conclusion: Conclusion) -> Result<(), Error> {
        let (conclusion, mut turns) = (Conclusion { at: Timestamp::now(), ..conclusion }, Turns::default());
        let key = self.run_store_of(id).key(&name(CONCLUSION, conclusion.turn));
        loop {
            let mut ticket = self.ticket(id).await?;
            if !ticket.is_open(conclusion.turn) {
                return Ok(());
            }
            ticket.take(&conclusion);
            let mut writes = vec![Document::of(&conclusion)?.putting(&self.table, &key).await?];
            if let Some(letter) = &conclusion.letter {
                writes.push(Document::of(letter)?.putting(&self.table, &letter.key()).await?);
                writes.extend(self.telling(letter, conclusion.evidence.as_ref()).await?);
            }
            if self.file(ticket, writes).await? {
                return Ok(());
            }
            turns.wait().await?;
        }
    }
}

impl Ticket {
    pub fn take(&mut self, Conclusion { turn, at, reasons, triage, effort, letter, .. }: &Conclusion) {
        let (was_waiting, summary) = (self.is_waiting(), &mut self.summary);
        self.open.retain(|open| open != turn);
        self.written = self.written.max(letter.as_ref().map(|_| *turn));
        if let Some(triage) = triage {
            summary.topics.extend(triage.topics.iter().filter(|it| !summary.topics.contains(it)).collect::<Vec<_>>());
            summary.language = Some(triage.language.clone());
            summary.tier = effort.as_ref().map(|effort| effort.tier);
            summary.category.get_or_insert_with(|| triage.category.clone());
            summary.priority = summary.priority.or(Some(triage.priority));
            summary.risk = summary.risk.max(Some(triage.risk));
            self.answered = self.answered.max(letter.as_ref().map(|_| *turn));
        }
        if !reasons.is_empty() {
            // A decision that did not go through leaves the reasons for it standing.
            summary.reasons.retain(|_| was_waiting || triage.is_none());
            summary.reasons.extend(reasons);
            summary.reasons.sort();
            summary.reasons.dedup();
            let priority = summary.reasons.iter().map(|reason| reason.priority()).max();
            let due = at.checked_add(SignedDuration::from_mins(priority.map_or(0, |it| it.minutes()))).unwrap_or(*at);
            summary.deadline = Some(summary.deadline.map_or(due, |earlier| earlier.min(due)));
            summary.category = summary.reasons.first().map(|reason| reason.word().to_owned());
            (summary.priority, summary.risk) = (priority, summary.reasons.iter().map(|reason| reason.risk()).max());
            if triage.is_some() {
                self.refer(*turn);
            }
        }
        self.restate();
    }

    /// From now on, a person decides on this turn's draft.
    pub(super) fn refer(&mut self, turn: u32) {
        self.is_redrafted |= self.referred.is_some();
        self.referred = self.referred.max(Some(turn));
    }
}
