//! What a run tells its case's record. A run that a revision or a person has overtaken changes nothing, and one that
//! stands alone has no record.

use jiff::{SignedDuration, Timestamp};
use model::reported::Reported;
use recovery::arbitration::{Decision, PlanView, Status};
use serde_json::json;
use text::words::list;

use super::joining::is_undecided;
use crate::Error;
use crate::run::{CaseId, Outcome};
use crate::store::{CaseEvent, CaseRecord, Entry, Outgoing, Price, Store, Trouble};
use crate::table::Turns;

pub const DEFAULT_APPROVAL_SECONDS: u32 = 3600;
const MOST_ANSWERS: u8 = 3;
const LONGEST_HEADLINE: usize = 3;
/// So that a record stays small.
const MOST_BORROWED: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub enum Admission {
    Go,
    Wait,
    Overtaken,
}

enum Run {
    Alone,
    Overtaken,
    Current(Box<CaseRecord>),
}

async fn find(store: &Store, run: &CaseId) -> Result<Run, Error> {
    let case = store.case(run).received().await?.case;
    Ok(match store.records.get(case.as_ref().unwrap_or(run)).await? {
        None => Run::Alone,
        Some(record) if record.run() == *run && record.is_open() => Run::Current(Box::new(record)),
        Some(_) => Run::Overtaken,
    })
}

/// Whether a revision or a person has taken the case out of this run's hands.
pub async fn is_overtaken(store: &Store, run: &CaseId) -> Result<bool, Error> {
    Ok(matches!(find(store, run).await?, Run::Overtaken))
}

/// Runs go in the order in which they were asked for, `at_once` at a time.
pub async fn admit(store: &Store, run: &CaseId, at_once: usize) -> Result<Admission, Error> {
    let own = match find(store, run).await? {
        Run::Alone => return Ok(Admission::Go),
        Run::Current(record) if record.summary.status == Status::Running => record,
        _ => return Ok(Admission::Overtaken),
    };
    if at_once == usize::MAX {
        return Ok(Admission::Go);
    }
    let is_ahead = |other: &&CaseRecord| other.summary.status == Status::Running && other.started_at < own.started_at;
    let ahead = store.records.open().await?.iter().filter(is_ahead).count();
    Ok(if ahead < at_once { Admission::Go } else { Admission::Wait })
}

/// Makes the run's disruptions stand for later cases, and says whether the run goes on. The `joining` cases
/// become part of its case. `seen` is the place in the log that it has read up to.
pub async fn read(store: &Store, run: &CaseId, trouble: Trouble, joining: &[CaseId], seen: u64) -> Result<bool, Error> {
    let mut turns = Turns::default();
    let record = loop {
        let mut record = match find(store, run).await? {
            Run::Current(record) => *record,
            other => return Ok(matches!(other, Run::Alone)),
        };
        record.join(joining);
        let is_corrected = |old: &&Reported| trouble.reports.iter().any(|new| new.follows(old));
        let lines =
            trouble.reports.iter().filter(|it| !is_corrected(it)).map(|report| report.disruption.describe(report.at));
        // A case whose trouble has gone is still known by it.
        if !trouble.reports.is_empty() {
            record.summary.headline = list(lines, LONGEST_HEADLINE);
        }
        (record.read, record.answers, record.seen) = (true, 0, Some(seen));
        match store.records.enter(Entry { standing: Some(trouble.clone()), ..Entry::new(record, None) }).await? {
            Some(record) => break record,
            None => turns.wait().await?,
        }
    };
    for other in &record.joined {
        while let Some(mut other) = store.records.get(other).await?.filter(|other| is_undecided(other, &record)) {
            other.close(Status::Superseded);
            other.summary.superseded_by = Some(record.id().clone());
            let act = CaseEvent::new("superseded", None, json!({ "by": record.id() }));
            if store.records.enter(Entry::new(other, Some(act))).await?.is_none() {
                turns.wait().await?;
            }
        }
    }
    Ok(true)
}

/// Shows the run's outcome to people, who have `seconds` to answer. Says whether the case awaits approval.
pub async fn conclude(store: &Store, run: &CaseId, seconds: u32) -> Result<bool, Error> {
    let (case, mut turns) = (store.case(run), Turns::default());
    loop {
        let Run::Current(mut record) = find(store, run).await? else { return Ok(false) };
        let mut outcome = case.outcome().await?;
        if outcome.decision.status == Status::NeedsClarification && record.answers >= MOST_ANSWERS {
            let reason =
                format!("The report is still unclear after {MOST_ANSWERS} answers. Send it as typed disruptions.");
            let decision = Decision::without_plans(Status::Escalated, Some(reason));
            outcome = case.close(Outcome::new(run, record.started_at, decision)).await?;
        }
        let status = outcome.decision.status;
        if status == record.summary.status || status == Status::Running {
            return Ok(status == Status::AwaitingApproval);
        }
        take_over(&mut record, &outcome);
        set_deadline(&mut record, &outcome.decision, seconds);
        let outgoing = (status == Status::Escalated).then(|| {
            let reason = outcome.decision.reason.as_deref().unwrap_or_default();
            let text = format!("{} needs a person. {}\n{reason}", record.id(), record.summary.headline);
            Outgoing::notice(record.id(), "A recovery has been escalated", text)
        });
        // Before people see it, so that their decision finds the record.
        case.measure(store, &outcome).await;
        let act = CaseEvent::new("concluded", None, json!({ "status": status, "notified": outgoing.is_some() }));
        if store.records.enter(Entry { outgoing, ..Entry::new(*record, Some(act)) }).await?.is_some() {
            tracing::info!(%status, "concluded");
            return Ok(status == Status::AwaitingApproval);
        }
        turns.wait().await?;
    }
}

pub(super) fn take_over(record: &mut CaseRecord, Outcome { decision, tier, .. }: &Outcome) {
    let (summary, first) = (&mut record.summary, decision.options.first());
    (summary.status, summary.tier, summary.options) = (decision.status, *tier, decision.options.len());
    record.borrows = first.into_iter().flat_map(PlanView::borrowed).take(MOST_BORROWED).collect();
    summary.decide_by = first.and_then(|option| option.decide_by);
    let ranked_by = |it: &PlanView| it.prospect.expected_total.unwrap_or(it.cost.total).to_string();
    summary.cost = first.map(|it| Price { currency: it.cost.currency.clone(), total: ranked_by(it) });
}

fn set_deadline(record: &mut CaseRecord, decision: &Decision, seconds: u32) {
    let now = Timestamp::now();
    let lapses = record
        .summary
        .decide_by
        .zip(decision.now)
        .and_then(|(by, from)| record.started_at.checked_add(SignedDuration::from_mins((by - from).into())).ok());
    let expires = now.checked_add(SignedDuration::from_secs(seconds.into())).ok();
    (record.expires_at, record.summary.deadline) = match decision.status {
        Status::AwaitingApproval | Status::NeedsClarification => (expires, lapses.into_iter().chain(expires).min()),
        // It never expires, and nothing is more urgent.
        Status::Escalated => (None, Some(now)),
        _ => (None, None),
    };
}

/// Ends a case that has waited for a person too long. Says whether the run has a record at all.
pub async fn expire(store: &Store, run: &CaseId) -> Result<bool, Error> {
    let mut turns = Turns::default();
    loop {
        let mut record = match find(store, run).await? {
            Run::Current(record) if record.expires_at.is_some() => *record,
            other => return Ok(!matches!(other, Run::Alone)),
        };
        let text = format!("{} has expired with no decision. {}", record.id(), record.summary.headline);
        let outgoing = Some(Outgoing::notice(record.id(), "A recovery has expired", text));
        record.close(Status::Expired);
        let act = CaseEvent::new("expired", None, json!({ "notified": true }));
        if store.records.enter(Entry { outgoing, ..Entry::new(record, Some(act)) }).await?.is_some() {
            return Ok(true);
        }
        turns.wait().await?;
    }
}

impl CaseRecord {
    /// The act that is entered with it becomes the ending.
    pub(super) fn close(&mut self, status: Status) {
        (self.summary.status, self.summary.deadline, self.expires_at) = (status, None, None);
        (self.ending, self.summary.superseded_by) = (Some(self.acts + 1), None);
    }
}
