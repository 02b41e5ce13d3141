//! The snapshot's rows that come from cases and tickets.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::{StreamExt, TryStreamExt};
use model::time::Time;
use questions::schema::{Source, Table};
use questions::snapshot::{CaseRows, Decided, Row};
use recovery::arbitration::{Decision, Status};
use serde_json::json;
use skymarshal_shared::Error;
use skymarshal_shared::store::CaseRecord;
use skymarshal_tickets::TicketStore;
use text::words::count;

use crate::inquiry::QuestionStore;

/// The newest are read.
pub(crate) const MOST_CASES: usize = 1000;
const MOST_TICKETS: usize = 10_000;
pub(crate) const AT_ONCE: usize = 16;

/// By each case's id and last change, so that a warm process reads only what is new.
static KNOWN: Mutex<BTreeMap<String, Arc<CaseRows>>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub struct Records {
    cases: Vec<Arc<CaseRows>>,
    tickets: Vec<Row>,
    pub decided: Vec<Decided>,
    pub caveats: Vec<String>,
}

fn known() -> MutexGuard<'static, BTreeMap<String, Arc<CaseRows>>> {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Records {
    pub fn rows(&self, table: &str) -> Vec<Row> {
        match table {
            "tickets" => self.tickets.clone(),
            _ => self.cases.iter().flat_map(|case| case.rows(table)).cloned().collect(),
        }
    }
}

impl QuestionStore<'_> {
    /// Reads only what these tables hold.
    pub async fn snapshot_records(self, tables: &[&Table]) -> Result<Records, Error> {
        let mut records = Records::default();
        let mut note = |found: usize, most: usize, noun: &str| match found {
            0 => records.caveats.push(format!("No {noun} is on record.")),
            found if found > most => records.caveats.push(format!("Only the newest {most} {noun}s are counted.")),
            _ => {}
        };
        if tables.iter().any(|table| table.name == "tickets") {
            let tickets = TicketStore::of(&self).tickets("", MOST_TICKETS + 1).await?;
            note(tickets.len(), MOST_TICKETS, "ticket");
            let row = |(_, it): (String, skymarshal_tickets::TicketSummary)| {
                let time = it.now.unwrap_or_else(|| Time::from_timestamp(it.opened_at));
                let status = match it.state.word() {
                    "completed" => "resolved",
                    "escalated" | "cancelled" => it.state.word(),
                    _ => "running",
                };
                vec![
                    json!(it.ticket_id),
                    json!(status),
                    json!(it.category),
                    json!(it.priority),
                    json!(it.booking_id),
                    json!(time),
                    json!(time.utc_date()),
                ]
            };
            records.tickets = tickets.into_iter().take(MOST_TICKETS).map(row).collect();
        }
        if tables.iter().any(|table| table.source == Source::Record && table.name != "tickets" && !table.of_decisions) {
            let cases = self.records.page("", MOST_CASES + 1).await?;
            note(cases.len(), MOST_CASES, "case");
            if cases.iter().filter(|(_, record)| record.is_open()).count() > 1 {
                records.caveats.push(
                    "Several cases are open. Each plans around the others' disruptions, so their figures can overlap."
                        .to_owned(),
                );
            }
            let cases = Vec::from_iter(cases.into_iter().take(MOST_CASES).map(|(_, record)| record));
            records.cases = futures::stream::iter(cases)
                .map(|record| self.case_rows(record))
                .buffered(AT_ONCE)
                .try_collect()
                .await?;
            if let mixed @ 1.. = records.cases.iter().filter(|case| case.is_mixed()).count() {
                records.caveats.push(format!(
                    "A cost cannot be split by kind or cause, so a filter on either leaves out {} with \"several\".",
                    count(mixed, "case")
                ));
            }
        }
        if tables.iter().any(|table| table.of_decisions) {
            records.decided = self.decisions().await?;
        }
        Ok(records)
    }

    async fn case_rows(self, record: CaseRecord) -> Result<Arc<CaseRows>, Error> {
        let (summary, case) = (&record.summary, self.case(&record.run()));
        let version = format!("{} {} {}", record.run(), summary.status, summary.updated_at);
        if let Some(rows) = known().get(&version).cloned() {
            return Ok(rows);
        }
        let mut decision = match summary.status {
            Status::Running => Decision::without_plans(Status::Running, None),
            Status::Applied => case.decided().await?.decision,
            _ => case.outcome().await?.decision,
        };
        decision.status = summary.status;
        if !decision.disruptions.is_empty() && case.admitted().await? == Some(true) {
            let earlier = case.opened().await?.basis.earlier.len();
            decision.disruptions.drain(..earlier.min(decision.disruptions.len()));
        }
        let ending = match record.ending.filter(|_| summary.status == Status::Applied) {
            Some(number) => self.records.event(record.id(), number).await?,
            None => None,
        };
        let (approved, received) =
            (ending.as_ref().and_then(|act| act.details["option"].as_str()), Time::from_timestamp(summary.received_at));
        let rows = Arc::new(CaseRows::new(&record.id().to_string(), received, summary.tier, &decision, approved));
        let mut known = known();
        if known.len() >= 2 * MOST_CASES {
            known.clear();
        }
        known.insert(version, rows.clone());
        Ok(rows)
    }
}
