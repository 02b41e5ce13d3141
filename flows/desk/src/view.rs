//! A ticket as a person, or the command line, sees it.

use desk::{Draft, Evidence, Review, Source, Triage};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use skymarshal_shared::store::{RunStore, TicketId};
use skymarshal_shared::table::Document;
use skymarshal_shared::{AuditEvent, Error};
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
    /// What went to the outbox.
    reply: Option<String>,
}

async fn each<T: DeserializeOwned>(run_store: &RunStore, prefix: &str) -> Result<Vec<T>, Error> {
    Document::query(&run_store.table, &run_store.partition, prefix).await?.iter().map(Document::parse).collect()
}

impl TicketStore<'_> {
    pub(super) async fn conversation(self, id: &TicketId) -> Result<(Vec<Turn>, Vec<Conclusion>), Error> {
        let run_store = self.run_store_of(id);
        tokio::try_join!(each(&run_store, TURN), each(&run_store, CONCLUSION))
    }

    /// What the person was given to decide on.
    pub async fn referral(self, ticket: &Ticket) -> Result<Conclusion, Error> {
        let Some(turn) = ticket.referred else { return Ok(Conclusion::default()) };
        Ok(self.conclusion(ticket.id(), turn).await?.unwrap_or_default())
    }
}

impl Tickets<'_> {
    pub async fn ticket(self, id: &TicketId) -> Result<TicketView, Error> {
        let ticket = self.stored().ticket(id).await?;
        let (turns, conclusions) = self.stored().conversation(id).await?;
        let of = |turn: Option<u32>| conclusions.iter().find(|conclusion| Some(conclusion.turn) == turn);
        let shown = of(ticket.referred.filter(|_| ticket.is_waiting()));
        let shown = shown.or(conclusions.iter().rfind(|it| it.triage.is_some())).cloned().unwrap_or_default();
        let reply = |conclusion: &Conclusion| conclusion.letter.as_ref().map(|letter| letter.text.clone());
        let exchange = |Turn { number, at, kind, by, text, note, .. }| Exchange {
            reply: of(Some(number)).and_then(reply),
            turn: number,
            at,
            kind,
            by,
            text,
            note,
        };
        let (is_waiting, mut summary) = (ticket.is_waiting(), ticket.summary);
        if summary.state == TaskState::Pending {
            let tasks = self.stored().run_store_of(id).tasks().await?;
            let at_work = tasks.iter().filter(|task| task.state.is_open());
            let validating = at_work.map(|task| task.owner == DeskAgent::Validation.word()).max();
            summary.state =
                validating.map_or(summary.state, |it| if it { TaskState::Validating } else { TaskState::Running });
        }
        Ok(TicketView {
            status: match summary.state {
                TaskState::Completed => TicketStatus::Resolved,
                TaskState::Escalated => TicketStatus::Escalated,
                TaskState::Cancelled => TicketStatus::Cancelled,
                _ => TicketStatus::Running,
            },
            reply: conclusions.iter().rev().find_map(reply),
            draft: shown.draft.as_ref().filter(|_| is_waiting).map(Draft::text),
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
            event(turn.at, &turn.by, json!({ "turn": turn.number, "state": state, "kind": turn.kind }))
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
