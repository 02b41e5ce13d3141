//! Where a ticket stands, and the one transaction that changes it.

use desk::{Priority, Reason, Risk, Topic};
use jiff::Timestamp;
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use skymarshal_shared::store::{RunStore, Store, TicketId};
use skymarshal_shared::table::{Document, Key, Write};
use skymarshal_shared::{CaseId, Error, subject};
use tiers::delegation::TaskState;

const ALL: &str = "desk#all";
const QUEUE: &str = "desk#queue";
const RUNNING: &str = "desk#running";
const HEAD: &str = "ticket";

/// It holds no passenger's name, no contact detail and nobody's words.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TicketSummary {
    pub ticket_id: TicketId,
    pub booking_id: String,
    /// The recovery that a notice tells of.
    pub case_id: Option<CaseId>,
    pub state: TaskState,
    pub category: Option<String>,
    pub priority: Option<Priority>,
    pub risk: Option<Risk>,
    pub topics: Vec<Topic>,
    /// Why a person was last needed.
    pub reasons: Vec<Reason>,
    pub language: Option<String>,
    pub tier: Option<u8>,
    /// The messages and decisions so far.
    pub turns: u32,
    #[schemars(with = "String")]
    pub opened_at: Timestamp,
    /// The same by the operation's clock, which may be stopped.
    #[serde(default)]
    pub now: Option<Time>,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    /// Set while it waits for a person.
    #[schemars(with = "Option<String>")]
    pub deadline: Option<Timestamp>,
    /// The member of staff who has it, while it waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assigned_to: Option<String>,
    pub erased: bool,
}

/// A message that the ticket has taken, by the digests of its id and of its words.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Taken {
    pub id: String,
    pub words: String,
    pub turn: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Ticket {
    pub summary: TicketSummary,
    /// The turns that have yet to be concluded.
    pub(super) open: Vec<u32>,
    pub(super) taken: Vec<Taken>,
    /// The last turn that answered a message or told of a recovery.
    pub answered: Option<u32>,
    /// The last turn that sent a letter, a person's included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) written: Option<u32>,
    /// The last turn that called for a person.
    pub(super) referred: Option<u32>,
    /// It has had more than one draft for a person, so an approval must show which is meant.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_redrafted: bool,
    /// Its open turns have not been started, and wait for a place at the desk.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) in_line: bool,
    #[serde(skip)]
    stored: Option<(Document, Option<Key>)>,
}

impl Ticket {
    pub(super) fn new(ticket_id: TicketId, booking_id: &str, case_id: Option<CaseId>) -> Self {
        let (category, priority, risk, topics, reasons, language, tier, deadline) = Default::default();
        let summary = TicketSummary {
            ticket_id,
            booking_id: booking_id.to_owned(),
            case_id,
            state: TaskState::Pending,
            category,
            priority,
            risk,
            topics,
            reasons,
            language,
            tier,
            turns: 0,
            opened_at: Timestamp::now(),
            now: None,
            updated_at: Timestamp::now(),
            deadline,
            assigned_to: None,
            erased: false,
        };
        Self {
            summary,
            open: Vec::new(),
            taken: Vec::new(),
            answered: None,
            written: None,
            referred: None,
            is_redrafted: false,
            in_line: false,
            stored: None,
        }
    }

    pub fn id(&self) -> &TicketId {
        &self.summary.ticket_id
    }

    pub fn is_open(&self, turn: u32) -> bool {
        self.open.contains(&turn)
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.summary.deadline.is_some()
    }

    /// `seen` is its `turns` as a person looked at it.
    pub(super) fn is_as_seen(&self, seen: Option<u32>) -> Result<(), Error> {
        match self.open.is_empty() && seen.is_none_or(|seen| seen == self.summary.turns) {
            true => Ok(()),
            false => Err(Error::Conflict(format!("{} has a newer message or draft; look at it again", self.id()))),
        }
    }

    /// Whether a passenger's turn repeats an earlier one's words, or is one of more than `most`.
    pub fn repeats(&self, turn: u32, most: usize) -> bool {
        let Some(place) = self.taken.iter().position(|taken| taken.turn == turn) else { return false };
        place >= most || self.taken[..place].iter().any(|earlier| earlier.words == self.taken[place].words)
    }

    /// A ticket that waits for a person stays escalated, whatever else comes in.
    pub(super) fn restate(&mut self) {
        self.summary.state = match () {
            () if self.is_waiting() => TaskState::Escalated,
            () if self.open.is_empty() => TaskState::Completed,
            () => TaskState::Pending,
        };
    }

    fn place_in_queue(&self) -> Option<Key> {
        Some(Key::new(QUEUE, format!("{:017}-{}", self.summary.deadline?.as_microsecond(), self.id())))
    }
}

subject!(
    /// Tickets as they are stored.
    TicketStore of Store
);

impl TicketStore<'_> {
    pub fn run_store_of(self, id: &TicketId) -> RunStore {
        self.run_store(HEAD, &id.to_string())
    }

    pub(super) async fn find_ticket(self, id: &TicketId) -> Result<Option<Ticket>, Error> {
        let Some(document) = self.run_store_of(id).read(HEAD).await? else { return Ok(None) };
        let ticket: Ticket = document.parse()?;
        Ok(Some(Ticket { stored: Some((document, ticket.place_in_queue())), ..ticket }))
    }

    pub async fn ticket(self, id: &TicketId) -> Result<Ticket, Error> {
        self.find_ticket(id).await?.ok_or_else(|| Error::NotFound(format!("there is no ticket {id}")))
    }

    pub(super) async fn is_as_read(self, ticket: &Ticket) -> Result<bool, Error> {
        let stored = self.run_store_of(ticket.id()).read(HEAD).await?;
        Ok(stored.map(|it| it.digest()) == ticket.stored.as_ref().map(|(it, _)| it.digest()))
    }

    /// The writes that store a ticket, unless it has changed since it was read.
    pub(super) async fn filing(self, ticket: &mut Ticket) -> Result<Vec<Write>, Error> {
        ticket.summary.updated_at = Timestamp::now();
        ticket.summary.assigned_to.take_if(|_| ticket.summary.deadline.is_none());
        let mut writes = Vec::new();
        let (table, id) = (&self.table, ticket.id());
        let (head, summary) = (Document::of(&ticket)?, Document::of(&ticket.summary)?);
        let (before, queued) = ticket.stored.clone().unzip();
        let newest_first = format!("{:017}-{id}", 99_999_999_999_999_999 - ticket.summary.opened_at.as_microsecond());
        let (key, running) = (self.run_store_of(id).key(HEAD), Key::new(RUNNING, id.to_string()));
        writes.push(head.replacing(table, &key, before.as_ref()).await?);
        writes.push(summary.putting(table, &Key::new(ALL, newest_first)).await?);
        writes.push(if ticket.open.is_empty() {
            Write::Delete(running)
        } else {
            head.putting(table, &running).await?
        });
        let place = ticket.place_in_queue();
        writes.extend(queued.flatten().filter(|old| Some(old) != place.as_ref()).map(Write::Delete));
        if let Some(place) = place {
            writes.push(summary.putting(table, &place).await?);
        }
        Ok(writes)
    }

    /// Stores a ticket together with `writes`, and says whether it was still as it had been read.
    pub(super) async fn file(self, mut ticket: Ticket, mut writes: Vec<Write>) -> Result<bool, Error> {
        writes.extend(self.filing(&mut ticket).await?);
        let answer = self.table.transact(writes).await;
        if matches!(answer, Ok(true)) {
            return answer;
        }
        // It may have happened, and only its answer been lost.
        let (stored, head) = (self.run_store_of(ticket.id()).read(HEAD).await?, Document::of(&ticket)?);
        if stored.is_some_and(|stored| stored.digest() == head.digest()) { Ok(true) } else { answer }
    }

    /// Newest first, each with the cursor that follows it.
    pub async fn tickets(self, after: &str, most: usize) -> Result<Vec<(String, TicketSummary)>, Error> {
        Document::page(&self.table, ALL, after, most).await
    }

    /// Those that wait for a person, the earliest deadline first.
    pub async fn queue(self, after: &str, most: usize) -> Result<Vec<(String, TicketSummary)>, Error> {
        Document::page(&self.table, QUEUE, after, most).await
    }

    pub(super) async fn running_tickets(self, most: usize) -> Result<Vec<Ticket>, Error> {
        Ok(Document::page(&self.table, RUNNING, "", most).await?.into_iter().map(|(_, ticket)| ticket).collect())
    }
}
