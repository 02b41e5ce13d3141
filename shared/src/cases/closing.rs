//! The ends that a person gives a case other than by approving it, and erasure.

use formats::messages::withdraw;
use model::what_if::OwnLeg;
use recovery::amendment::Changes;
use recovery::arbitration::Status;
use recovery::arbitration::Status::{AwaitingApproval, Escalated, Expired, NeedsClarification, Rejected, Running};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::network::{breaches, made};
use super::revision::Revision;
use super::seen::{Seen, require_as_seen};
use super::{CaseService, Refusal, require, words};
use crate::run::{Approved, CaseId};
use crate::runtime::compute;
use crate::store::{CaseEvent, Change, Entry, LogEntry, Present, Trouble, Writer};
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

    /// The report was wrong, or is no longer true, and so are its messages. A plan that has been carried out stays, and
    /// the cases that had become part of it are on their own again.
    pub async fn withdraw(self, id: &CaseId, who: &str, reason: &Reason) -> Result<(), Refusal> {
        let (act, mut pen) = (reason.act("withdrawn", who)?, self.store.networks.pen(Writer::Person).await);
        let record = loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, reason.seen)?;
            match record.summary.status {
                Status::Withdrawn => require(&record, &[], "withdrawn")?,
                Status::Applied | Status::DecidedOutside => {}
                _ => record.close(Status::Withdrawn),
            }
            let change = match (pen.read().await?, id.to_string()) {
                (Some(Present { live, network, .. }), case) => {
                    compute(move || match withdraw(&network, &case) {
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
                Some(record) => break record,
                None => pen.lost().await?,
            }
        };
        self.release(&record.run()).await;
        for other in record.joined.iter().filter(|_| record.summary.status == Status::Withdrawn) {
            loop {
                let other = self.record(other).await?;
                let is_its_part = other.summary.superseded_by.as_ref() == Some(id) && other.can_be_revised();
                let act = CaseEvent::new("parted", None, json!({ "from": id }));
                if !is_its_part || self.intake().run_again(&mut pen, other, Revision::default(), act).await?.is_some() {
                    break;
                }
            }
        }
        Ok(())
    }

    pub async fn decide_outside(self, id: &CaseId, who: &str, decision: &OutsideDecision) -> Result<(), Refusal> {
        let (reason, mut pen) = (words("reason", &decision.reason)?, self.store.networks.pen(Writer::Person).await);
        loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, decision.seen)?;
            let undecided = [Running, AwaitingApproval, NeedsClarification, Escalated, Rejected, Expired];
            // Until its event has been read, closing a running case would lose the disruption.
            require(&record, &undecided[usize::from(!record.read)..], "decided")?;
            let (mut change, mut details) = (None, json!({}));
            if !decision.legs.is_empty() {
                let (present, changes) = (pen.loaded().await?, Changes::of_legs(decision.legs.clone()));
                let now = self.time_since(&self.store.case(&record.run()).received().await?, &present.network);
                let before = present.live.version.clone();
                let (made, plan) = compute(move || made(&changes, &present, now)).await??;
                let (legality, notes) = (plan.as_ref().map(|plan| plan.legality), breaches(plan.as_ref()));
                details = json!({ "legs": decision.legs, "legality": legality, "notes": notes });
                record.approvals.push(Approved { before, after: made.outcome().version });
                change = Some(made);
            }
            record.close(Status::DecidedOutside);
            let act = CaseEvent::new("decided_outside", Some(who), details).saying("reason", Some(reason));
            if let Some(record) = self.store.records.enter(Entry { change, ..Entry::new(record, Some(act)) }).await? {
                self.release(&record.run()).await;
                return Ok(());
            }
            pen.lost().await?;
        }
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
