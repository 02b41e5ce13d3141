//! The ends that a person gives a case other than by approving it, and erasure.

use std::sync::Arc;

use formats::messages::{end, withdraw};
use model::network::Network;
use model::time::Time;
use model::what_if::OwnLeg;
use recovery::amendment::Changes;
use recovery::arbitration::Status;
use recovery::arbitration::Status::{AwaitingApproval, Escalated, Expired, NeedsClarification, Rejected, Running};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::network::{breaches, made};
use super::recall::Recalled;
use super::seen::{Seen, require_as_seen};
use super::{CaseService, Refusal, require, words};
use crate::run::{Approved, CaseId};
use crate::runtime::compute;
use crate::store::{CaseEvent, Change, Entry, LogEntry, OUTSIDE, Present, Trouble, Writer};
use crate::subject;
use crate::table::Turns;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reason {
    reason: Option<String>,
    pub(super) seen: Option<Seen>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutsideDecision {
    reason: String,
    /// What was done, in the shape that a result gives legs. It is written into the network, legal or not.
    #[serde(default)]
    legs: Vec<OwnLeg>,
    /// The legs are meant as a what-if's plan is: in place of any approved plan that the case takes back.
    #[serde(default)]
    as_own_plan: bool,
    seen: Option<Seen>,
}

subject!(
    /// The other ways in which a case ends.
    Closing of CaseService
);

impl Closing<'_> {
    /// None of the options will do. The disruptions still stand.
    pub async fn reject(self, id: &CaseId, who: &str, reason: &Reason) -> Result<(), Refusal> {
        let (act, mut turns) = (reason.act("rejected", who)?, Turns::default());
        loop {
            let mut record = self.record(id).await?;
            require(&record, &[AwaitingApproval, Escalated], "rejected")?;
            require_as_seen(&record, reason.seen)?;
            record.close(Rejected);
            if let Some(record) = self.store.records.enter(Entry::new(record, Some(act.clone()))).await? {
                self.release(&record.run()).await;
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    /// The report was wrong, or is no longer true, and so are its messages. What was decided stays, with the actual
    /// times that it went by. The cases that had become part of it are on their own again.
    pub async fn withdraw(self, id: &CaseId, who: &str, reason: &Reason) -> Result<(), Refusal> {
        let (act, mut pen) = (reason.act("withdrawn", who)?, self.store.networks.pen(Writer::Person).await);
        let (record, heir) = loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, reason.seen)?;
            let heir = record.summary.superseded_by.clone();
            let deciding = self.store.records.successor(id).await?.map(|it| it.summary.status);
            let take_out =
                if matches!(deciding, Some(Status::Applied | Status::DecidedOutside)) { end } else { withdraw };
            match record.summary.status {
                Status::Withdrawn => require(&record, &[], "withdrawn")?,
                Status::Applied | Status::DecidedOutside => {}
                _ => record.close(Status::Withdrawn),
            }
            let change = match (pen.read().await?, id.to_string()) {
                (Some(Present { live, network, .. }), case) => {
                    compute(move || match take_out(&network, &case) {
                        Some(without) => Change::between(&live, &network, without),
                        None => Change::after(&live, LogEntry::default()),
                    })
                    .await?
                }
                (None, _) => Change::after(&pen.live().await?, LogEntry::default()),
            };
            let entry = Entry {
                standing: Some(Trouble::default()),
                change: Some(change),
                ..Entry::new(record, Some(act.clone()))
            };
            match self.store.records.enter(entry).await? {
                Some(record) => break (record, heir),
                None => pen.lost().await?,
            }
        };
        self.release(&record.run()).await;
        match heir {
            Some(heir) => self.leave(&mut pen, &record, &heir).await,
            None if record.summary.status == Status::Withdrawn => self.part(&mut pen, &record).await,
            None => Ok(()),
        }
    }

    pub async fn decide_outside(self, id: &CaseId, who: &str, decision: &OutsideDecision) -> Result<(), Refusal> {
        let (reason, mut pen) = (words("reason", &decision.reason)?, self.store.networks.pen(Writer::Person).await);
        loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, decision.seen)?;
            let undecided = [Running, AwaitingApproval, NeedsClarification, Escalated, Rejected, Expired];
            // Until its event has been read, closing a running case would lose the disruption.
            require(&record, &undecided[usize::from(!record.read)..], "decided")?;
            let (mut change, mut carried_out, mut details) = (None, None, json!({}));
            if !decision.legs.is_empty() {
                let (present, changes) = (pen.loaded().await?, Changes::of_legs(decision.legs.clone()));
                let now = self.time_since(&self.store.case(&record.run()).received().await?, &present.network);
                let before = present.live.version.clone();
                let base = match decision.as_own_plan {
                    true => self.as_recalled(&record.run(), &present, now).await?,
                    false => present.network.clone(),
                };
                let (made, plan) = compute(move || made(&changes, &base, &present, now)).await??;
                let (legality, notes) = (plan.as_ref().map(|plan| plan.legality), breaches(plan.as_ref()));
                details = json!({ "legs": decision.legs, "legality": legality, "notes": notes });
                record.approvals.push(Approved { before, after: made.outcome().version });
                (change, carried_out) = (Some(made), plan);
            }
            record.close(Status::DecidedOutside);
            let act = CaseEvent::new("decided_outside", Some(who), details).saying("reason", Some(reason));
            let besides = self.store.case(&record.run()).carrying_out(OUTSIDE, carried_out.as_ref()).await?;
            if let Some(record) =
                self.store.records.enter(Entry { change, besides, ..Entry::new(record, Some(act)) }).await?
            {
                self.release(&record.run()).await;
                return Ok(());
            }
            pen.lost().await?;
        }
    }

    /// The network without the approvals that a run takes back.
    async fn as_recalled(self, run: &CaseId, present: &Present, now: Time) -> Result<Arc<Network>, Refusal> {
        let case = self.store.case(run);
        let opened = if case.admitted().await? == Some(true) { Some(case.opened().await?) } else { None };
        let Some(recall) = opened.and_then(|opened| opened.basis.recall) else { return Ok(present.network.clone()) };
        let recalled = Recalled::read(&self.store, recall.approvals).await?;
        let (decided, reports) = (present.network.clone(), present.troubles.reports.clone());
        let reversed = compute(move || recalled.reverse(&decided, &reports, (&recall.case, recall.cause), now)).await?;
        Ok(Arc::new(reversed.map_err(|problems| Refusal::Unfit(problems.to_string()))?.0))
    }

    /// Takes every name and every word that people wrote out of the case. `who` is `None` at the end of retention.
    pub async fn erase(self, id: &CaseId, who: Option<&str>) -> Result<(), Refusal> {
        let record = self.record(id).await?;
        if record.summary.status == Running {
            require(&record, &[], "erased")?;
        }
        if record.lapsing.is_some() {
            self.store.records.enter(Entry::new(record.clone(), None)).await?;
        }
        self.store.retention.erase(&record).await?;
        self.note(id, CaseEvent::new("erased", who, json!({}))).await.map_err(Refusal::from)
    }
}

impl Reason {
    pub(super) fn given(&self) -> Result<Option<&str>, Refusal> {
        self.reason.as_deref().filter(|text| !text.trim().is_empty()).map(|text| words("reason", text)).transpose()
    }

    fn act(&self, kind: &str, who: &str) -> Result<CaseEvent, Refusal> {
        Ok(CaseEvent::new(kind, Some(who), json!({})).saying("reason", self.given()?))
    }
}
