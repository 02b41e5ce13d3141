//! What the passing of time does to cases. Every part of it can run twice, and at once in two places.

use futures::FutureExt;
use jiff::{SignedDuration, Timestamp};
use model::reported::Reported;
use recovery::arbitration::{Decision, Status};
use serde_json::json;

use super::clock::minutes_between;
use super::progress::{self, DEFAULT_APPROVAL_SECONDS};
use super::{CaseService, Refusal};
use crate::run::Outcome;
use crate::runtime::Pending;
use crate::store::{CaseEvent, CaseRecord, Entry, Kept, Outgoing, Standing, Store, TicketId, Trouble};
use crate::{Error, subject};

const WARNING: SignedDuration = SignedDuration::from_mins(10);
/// With the wait for its turn.
const LONGEST_RUN: SignedDuration = SignedDuration::from_hours(1);
const MOST_ERASURES: usize = 25;

type EraseTicket = dyn Fn(Store, TicketId) -> Pending<()> + Sync;

subject!(
    /// What the passing of time does.
    Sweep of CaseService
);

impl Sweep<'_> {
    /// One failure does not stop the rest; the first is returned. Only the desk can erase a ticket.
    pub async fn run(self, now: Timestamp, erase_ticket: &EraseTicket) -> Result<(), Error> {
        let mut records = self.store.records.open().await?;
        records.sort_by_key(|record| record.started_at);
        let mut swept = Ok(());
        for record in records.clone() {
            swept = swept.and(self.attend(record, now).await);
        }
        swept =
            swept.and(self.solve_overtaken(records).boxed().await).and(self.store.networks.take_snapshot(now).await);
        swept.and(self.drop_past_disruptions(now).await).and(self.end_retention(now, erase_ticket).await)
    }

    async fn attend(self, record: CaseRecord, now: Timestamp) -> Result<(), Error> {
        let run = record.run();
        let is_near = record.summary.deadline.is_some_and(|deadline| deadline.duration_since(now) <= WARNING);
        match record.summary.status {
            Status::Running if now.duration_since(record.started_at) > LONGEST_RUN => {
                let reason = "The run did not finish within an hour. Ask for a fresh solve.".to_owned();
                let decision = Decision::without_plans(Status::Escalated, Some(reason));
                self.store.case(&run).close(Outcome::new(&run, record.started_at, decision)).await?;
                progress::conclude(&self.store, &run, DEFAULT_APPROVAL_SECONDS).await.map(drop)
            }
            // Whoever stored it may have died before starting it.
            Status::Running if !record.read || self.is_local() => self.start(&run).await,
            _ if record.expires_at.is_some_and(|expiry| expiry < now) => {
                progress::expire(&self.store, &run).await.map(drop)
            }
            Status::AwaitingApproval | Status::NeedsClarification if is_near && !record.warned => {
                self.warn(&record).await
            }
            _ => Ok(()),
        }
    }

    /// If another writer comes between, the next sweep looks again.
    async fn warn(self, seen: &CaseRecord) -> Result<(), Error> {
        let mut record = self.record(seen.id()).await?;
        let Some(deadline) = record.summary.deadline.filter(|_| !record.warned && record.acts == seen.acts) else {
            return Ok(());
        };
        record.warned = true;
        let (id, by) = (record.id(), deadline.strftime("%H:%MZ"));
        let text = format!("{id} needs an answer by {by}. {}", record.summary.headline);
        let outgoing = Some(Outgoing::notice(id, "A recovery is near its deadline", text));
        let act = CaseEvent::new("deadline_near", None, json!({ "deadline": deadline, "notified": true }));
        self.store.records.enter(Entry { outgoing, ..Entry::new(record, Some(act)) }).await.map(drop)
    }

    async fn drop_past_disruptions(self, now: Timestamp) -> Result<(), Error> {
        let stopped = self.stopped_clock().await?;
        let all = self.store.records.standing().await?;
        let is_over = |(standing, report): (&Standing, &Reported)| {
            report.is_over(stopped.unwrap_or(report.at + minutes_between(standing.since, now)))
        };
        let reports = all.iter().flat_map(|standing| standing.reports.iter().map(move |report| (standing, report)));
        let over = Vec::from_iter(reports.filter(|it| is_over(*it)).map(|(_, report)| report));
        // What a past report had replaced must not come back when that goes.
        let is_past = |report: &Reported| over.contains(&report) || over.iter().any(|later| later.follows(report));
        let (past, rest): (Vec<_>, Vec<_>) = all.iter().partition(|standing| standing.reports.iter().all(is_past));
        let is_needed = |report: &Reported| {
            rest.iter().flat_map(|it| &it.reports).any(|old| !over.contains(&old) && report.follows(old))
        };
        for standing in past.into_iter().filter(|standing| !standing.reports.iter().any(is_needed)) {
            let record = self.record(&standing.case_id).await?;
            if !record.is_open()
                && self
                    .store
                    .records
                    .enter(Entry { standing: Some(Trouble::default()), ..Entry::new(record, None) })
                    .await?
                    .is_none()
            {
                break;
            }
        }
        Ok(())
    }

    async fn end_retention(self, now: Timestamp, erase_ticket: &EraseTicket) -> Result<(), Error> {
        let cutoff = now.checked_sub(self.retention).unwrap_or(Timestamp::UNIX_EPOCH);
        for (name, kept) in self.store.retention.kept_before(cutoff, MOST_ERASURES).await? {
            match kept {
                Kept::Network(version) => self.store.retention.retire_network(&version, cutoff).await?,
                Kept::Log { first, after, last } if !self.store.retention.retire_log(first, after, last).await? => {
                    break;
                }
                Kept::Log { .. } => {}
                Kept::Change(name) => self.store.retention.erase_change(&name).await?,
                Kept::Note(id) => self.store.retention.erase_note(&id).await?,
                Kept::Ticket(id) => erase_ticket(self.store.clone(), id).await?,
                Kept::Case(id) => match self.closing().erase(&id, None).await {
                    Err(Refusal::Other(Error::Conflict(_))) => continue,
                    Err(Refusal::Other(error)) => return Err(error),
                    _ => {}
                },
            }
            self.store.retention.forget(&name).await?;
        }
        Ok(())
    }
}
