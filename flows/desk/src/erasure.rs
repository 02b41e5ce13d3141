//! The end of a ticket's personal data. Its states, tasks and audit trail stay, and hold nobody's words.

use jiff::Timestamp;
use skymarshal_shared::store::{ERASED, RunStore, TicketId};
use skymarshal_shared::table::{Document, Key, Turns};
use skymarshal_shared::{AuditEvent, CaseService, Error};
use tiers::delegation::TaskState;

use crate::agent::{BRIEF, DeskAgent, REPORT, STEP, workbench};
use crate::conclusion::Conclusion;
use crate::intake::Tickets;
use crate::ticket::TicketStore;
use crate::turn::{CONCLUSION, TURN, Turn, name};

impl Tickets<'_> {
    /// A reply that is still in the outbox goes too, unsent.
    pub async fn erase_ticket(self, id: &TicketId) -> Result<(), Error> {
        let ticket = self.stored().ticket(id).await?;
        if ticket.is_waiting() || !ticket.open.is_empty() {
            return Err(Error::Conflict(format!("{id} is not settled; answer or cancel it first")));
        }
        self.stored().erase_ticket(id).await
    }
}

async fn delete_all(run_store: &RunStore, prefix: &str) -> Result<(), Error> {
    for item in run_store.table.query(&run_store.partition, prefix).await? {
        run_store.table.delete(&Key::of(&item)?).await?;
    }
    Ok(())
}

impl TicketStore<'_> {
    /// The ticket is closed first, so that nothing more is added to it. One that is not settled is cancelled.
    pub(crate) async fn erase_ticket(self, id: &TicketId) -> Result<(), Error> {
        let mut turns = Turns::default();
        loop {
            let mut ticket = self.ticket(id).await?;
            if ticket.is_waiting() || !ticket.open.is_empty() {
                ticket.summary.state = TaskState::Cancelled;
            }
            let writes = self.forgetting(&ticket).await?;
            (ticket.open, ticket.taken) = Default::default();
            (ticket.summary.erased, ticket.summary.deadline, ticket.summary.booking_id) = (true, None, ERASED.into());
            if self.file(ticket, writes).await? {
                break;
            }
            turns.wait().await?;
        }
        let run_store = self.run_store_of(id);
        let (turns, conclusions) = self.conversation(id).await?;
        let unsent = self.recall_letters(id, &turns).await?;
        for turn in turns {
            let text = turn.text.map(|_| ERASED.into());
            let turn = Turn { by: ERASED.to_owned(), text, note: None, exception: None, ..turn };
            Document::of(&turn)?.write(&self.table, &run_store.key(&name(TURN, turn.number))).await?;
        }
        for Conclusion { turn, at, reasons, agent_calls, context_tokens, .. } in conclusions {
            let bare = Conclusion { turn, at, reasons, agent_calls, context_tokens, ..Conclusion::default() };
            Document::of(&bare)?.write(&self.table, &run_store.key(&name(CONCLUSION, turn))).await?;
        }
        delete_all(&workbench(&self, id), STEP).await?;
        for agent in DeskAgent::ALL {
            for prefix in [BRIEF, REPORT] {
                delete_all(&agent.pigeonhole(&self, id), prefix).await?;
            }
        }
        self.retention.forget_origins(&run_store).await?;
        self.retention.count_erasure();
        run_store.record(vec![AuditEvent::now("desk", "erased", serde_json::json!({ "unsent_replies": unsent }))]).await
    }
}

/// The cases' sweep, with the tickets whose retention has ended.
pub async fn sweep_cases(cases: &CaseService, now: Timestamp) -> Result<(), Error> {
    cases.sweep().run(now, &|store, id| Box::pin(async move { TicketStore::of(&store).erase_ticket(&id).await })).await
}
