//! A ticket as a person, or the command line, sees it.

use desk::{Action, Alternative, Draft, Evidence, Facts, Occasion, Remedy, Review, Source, Triage};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use skymarshal_shared::store::{RunStore, TicketId};
use skymarshal_shared::table::Document;
use skymarshal_shared::{AuditEvent, Error};
use text::words::digest;
use tiers::delegation::{COORDINATOR, TaskState};
use tiers::measures::Effort;

use crate::agent::DeskAgent;
use crate::conclusion::Conclusion;
use crate::intake::Tickets;
use crate::ticket::{Ticket, TicketStore, TicketSummary};
use crate::turn::{CONCLUSION, TURN, Turn, TurnKind};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TicketStatus {
    Running,
    Resolved,
    Escalated,
    Cancelled,
}

#[derive(Serialize, JsonSchema)]
pub struct TicketView {
    pub status: TicketStatus,
    /// The last text that went to the outbox.
    pub reply: Option<String>,
    #[serde(flatten)]
    pub summary: TicketSummary,
    /// While it waits: what the person would send by approving.
    pub draft: Option<String>,
    /// While it waits: what the person would send by refusing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// What approving the draft would grant.
    pub grants: Vec<Remedy>,
    /// The flights that the booking can be moved to now.
    pub alternatives: Vec<Alternative>,
    /// The booking as it is now, if the evidence lacks it or shows it as it was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub booking_now: Option<Facts>,
    pub sources: Vec<Source>,
    pub triage: Option<Triage>,
    pub evidence: Option<Evidence>,
    pub validation: Option<Review>,
    pub conversation: Vec<Exchange>,
    pub effort: Option<Effort>,
    /// Over all its turns.
    pub agent_calls: u32,
    /// In the agents' briefs, estimated at four bytes each.
    pub context_tokens: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TicketTurn")]
pub struct Exchange {
    turn: u32,
    #[schemars(with = "String")]
    at: Timestamp,
    kind: TurnKind,
    by: String,
    /// The passenger's message, or the person's reply.
    text: Option<String>,
    /// The person's reason.
    note: Option<String>,
    /// Why a refusal went beyond the booking's facts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exception: Option<String>,
    /// What went to the outbox.
    reply: Option<String>,
    /// What went to the airline's own systems.
    actions: Vec<Action>,
    occasion: Option<Occasion>,
}

fn shown_to(who: &str) -> String {
    format!("shown#{}", digest(who.as_bytes()))
}

async fn each<T: DeserializeOwned>(run_store: &RunStore, prefix: &str) -> Result<Vec<T>, Error> {
    Document::query(&run_store.table, &run_store.partition, prefix).await?.iter().map(Document::parse).collect()
}

impl TicketStore<'_> {
    pub(super) async fn conversation(self, id: &TicketId) -> Result<(Vec<Turn>, Vec<Conclusion>), Error> {
        let run_store = self.run_store_of(id);
        tokio::try_join!(each(&run_store, TURN), each(&run_store, CONCLUSION))
    }

    /// The turn whose draft this person last read, of a ticket that has had several.
    pub(super) async fn last_shown(self, ticket: &Ticket, who: &str) -> Result<Option<u32>, Error> {
        self.run_store_of(ticket.id()).kept(&shown_to(who)).await
    }

    /// What the person was given to decide on.
    pub async fn referral(self, ticket: &Ticket) -> Result<Conclusion, Error> {
        let Some(turn) = ticket.referred else { return Ok(Conclusion::default()) };
        Ok(self.conclusion(ticket.id(), turn).await?.unwrap_or_default())
    }
}

impl Tickets<'_> {
    pub async fn ticket(self, id: &TicketId) -> Result<TicketView, Error> {
        self.view(self.stored().ticket(id).await?).await
    }

    /// Notes which draft this person has now seen, so that their approval can send no other.
    pub async fn show(self, id: &TicketId, who: &str) -> Result<TicketView, Error> {
        let ticket = self.stored().ticket(id).await?;
        if ticket.is_redrafted
            && ticket.is_waiting()
            && self.stored().last_shown(&ticket, who).await? != ticket.referred
        {
            let key = self.stored().run_store_of(id).key(&shown_to(who));
            Document::of(&ticket.referred)?.write(&self.store.table, &key).await?;
        }
        self.view(ticket).await
    }

    async fn view(self, ticket: Ticket) -> Result<TicketView, Error> {
        let id = &ticket.id().clone();
        let (turns, conclusions) = self.stored().conversation(id).await?;
        let is_settling = !ticket.open.is_empty() || ticket.summary.erased;
        let facts = if is_settling { Ok(None) } else { self.facts_now(&ticket).await };
        // A person must be able to read the ticket most of all when the records cannot be.
        let facts = facts.inspect_err(|error| tracing::warn!(%error, "no facts for a ticket")).ok().flatten();
        let of = |turn: Option<u32>| conclusions.iter().find(|conclusion| Some(conclusion.turn) == turn);
        let shown = of(ticket.referred.filter(|_| ticket.is_waiting()));
        let shown = shown.or(conclusions.iter().rfind(|it| it.triage.is_some())).cloned().unwrap_or_default();
        let reply = |conclusion: &Conclusion| conclusion.letter.as_ref().map(|letter| letter.text.clone());
        let exchange = |Turn { number, at, kind, by, text, note, exception, actions, occasion, .. }| Exchange {
            reply: of(Some(number)).and_then(reply),
            turn: number,
            at,
            kind,
            by,
            text,
            note,
            exception,
            actions,
            occasion,
        };
        let (is_waiting, mut summary) = (ticket.is_waiting(), ticket.summary);
        if let Some(open) = ticket.open.iter().min().filter(|_| is_waiting) {
            // The draft that is shown does not answer that turn yet, so a decision on it must not pass for one that does.
            summary.turns = open - 1;
        }
        if summary.state == TaskState::Pending {
            let tasks = self.stored().run_store_of(id).tasks().await?;
            let at_work = tasks.iter().filter(|task| task.state.is_open());
            let validating = at_work.map(|task| task.owner == DeskAgent::Validation.word()).max();
            summary.state =
                validating.map_or(summary.state, |it| if it { TaskState::Validating } else { TaskState::Running });
        }
        let draft = shown.draft.as_ref().filter(|_| is_waiting).map(Draft::text);
        let gathered = shown.evidence.as_ref().and_then(|evidence| evidence.facts.as_ref());
        Ok(TicketView {
            status: match summary.state {
                TaskState::Completed => TicketStatus::Resolved,
                TaskState::Escalated => TicketStatus::Escalated,
                TaskState::Cancelled => TicketStatus::Cancelled,
                _ => TicketStatus::Running,
            },
            reply: conclusions.iter().rev().find_map(reply),
            grants: draft.as_deref().map(Remedy::stated_in).unwrap_or_default(),
            draft,
            refusal: is_waiting.then(|| Draft::refusal().to_owned()),
            alternatives: facts.as_ref().map(|facts| facts.alternatives.clone()).unwrap_or_default(),
            booking_now: facts.filter(|now| gathered.is_none_or(|then| then.journeys != now.journeys)),
            sources: shown.draft.as_ref().map(Draft::sources).unwrap_or_default(),
            conversation: turns.into_iter().map(exchange).collect(),
            agent_calls: conclusions.iter().map(|conclusion| conclusion.agent_calls).sum(),
            context_tokens: conclusions.iter().map(|conclusion| conclusion.context_tokens).sum(),
            triage: shown.triage,
            evidence: shown.evidence,
            validation: shown.review,
            effort: shown.effort,
            summary,
        })
    }

    /// Oldest first. A turn's first and last events are read from the turn itself, so they cannot be lost.
    pub async fn ticket_trail(self, id: &TicketId) -> Result<Vec<AuditEvent>, Error> {
        self.stored().ticket(id).await?;
        let (turns, conclusions) = self.stored().conversation(id).await?;
        let event = |at, who: &str, details| AuditEvent { at, ..AuditEvent::now(who, "ticket", details) };
        let mut events = self.stored().run_store_of(id).recorded().await?;
        events.extend(turns.iter().map(|turn| {
            let state = if turn.kind == TurnKind::Cancellation { TaskState::Cancelled } else { TaskState::Pending };
            let mut details = json!({ "turn": turn.number, "state": state, "kind": turn.kind });
            if !turn.actions.is_empty() {
                details["actions"] = json!(Vec::from_iter(turn.actions.iter().map(|action| action.remedy)));
            }
            event(turn.at, &turn.by, details)
        }));
        events.extend(conclusions.iter().map(|Conclusion { turn, at, reasons, letter, .. }| {
            let state = if reasons.is_empty() { TaskState::Completed } else { TaskState::Escalated };
            let sent = letter.as_ref().map(|letter| &letter.id);
            event(*at, COORDINATOR, json!({ "turn": turn, "state": state, "reasons": reasons, "sent": sent }))
        }));
        events.sort_by_key(|event| event.at);
        Ok(events)
    }
}
