//! The ends that a person gives a case other than by approving it, and erasure.

use std::sync::Arc;

use formats::messages::withdraw;
use model::disruption::Disruption;
use model::reported::outstanding;
use model::what_if::OwnLeg;
use recovery::amendment::Changes;
use recovery::arbitration::Status;
use recovery::arbitration::Status::{AwaitingApproval, Escalated, Expired, NeedsClarification, Rejected, Running};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{CaseService, Refusal, require, words};
use crate::run::CaseId;
use crate::runtime::compute;
use crate::store::{CaseEvent, Entry, Store};
use crate::table::Turns;
use crate::{Error, subject};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Reason {
    reason: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutsideDecision {
    reason: String,
    /// What was done, in the shape that a result gives legs. It is written into the network, legal or not.
    #[serde(default)]
    legs: Vec<OwnLeg>,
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
            record.close(Rejected);
            if let Some(record) = self.store.records.enter(Entry::new(record, Some(act.clone()))).await? {
                self.release(&record.run()).await;
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    /// The report was wrong, or is no longer true, and so are its messages. A plan that has been carried out stays.
    pub async fn withdraw(self, id: &CaseId, who: &str, reason: &Reason) -> Result<(), Refusal> {
        let (act, mut turns) = (reason.act("withdrawn", who)?, Turns::default());
        loop {
            let mut record = self.record(id).await?;
            match record.summary.status {
                Status::Withdrawn => require(&record, &[], "withdrawn")?,
                Status::Applied | Status::DecidedOutside => {}
                _ => record.close(Status::Withdrawn),
            }
            let mut network = None;
            if let Some(live) = self.store.networks.live().await? {
                let (current, case) = (self.store.networks.get(&live.version).await?, id.to_string());
                network = compute(move || withdraw(&current, &case)).await?.map(|without| (live, Arc::new(without)));
            }
            let may_be_reading = !record.read;
            let entry = Entry { standing: Some(Vec::new()), network, ..Entry::new(record, Some(act.clone())) };
            if let Some(record) = self.store.records.enter(entry).await? {
                self.release(&record.run()).await;
                if may_be_reading {
                    forget_if_withdrawn(&self.store, id).await?;
                }
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    pub async fn decide_outside(self, id: &CaseId, who: &str, decision: &OutsideDecision) -> Result<(), Refusal> {
        let (reason, mut turns) = (words("reason", &decision.reason)?, Turns::default());
        loop {
            let mut record = self.record(id).await?;
            let undecided = [Running, AwaitingApproval, NeedsClarification, Escalated, Rejected, Expired];
            // Until its event has been read, closing a running case would lose the disruption.
            require(&record, &undecided[usize::from(!record.read)..], "decided")?;
            let (mut network, mut details) = (None, json!({}));
            if !decision.legs.is_empty() {
                let (live, reports) = (self.store.networks.loaded().await?, self.reports().await?);
                let current = self.store.networks.get(&live.version).await?;
                let now = self.time_since(&self.store.case(&record.run()).received().await?, &current);
                let changes = Changes::of_legs(decision.legs.clone());
                let made = compute(move || {
                    let standing: Vec<Disruption> =
                        outstanding(&current, now, &reports).into_iter().flatten().collect();
                    changes.make(&current, now, &standing)
                });
                let (changed, plan) = made.await?.map_err(|problems| Refusal::Unfit(problems.to_string()))?;
                let notes = plan.iter().flat_map(|plan| &plan.findings).filter(|it| !it.legality.may_be_offered());
                let notes: Vec<String> = notes.map(|finding| finding.line()).collect();
                details = json!({ "legs": decision.legs, "legality": plan.map(|plan| plan.legality), "notes": notes });
                network = Some((live, Arc::new(changed)));
            }
            record.close(Status::DecidedOutside);
            let act = CaseEvent::new("decided_outside", Some(who), details).saying("reason", Some(reason));
            if let Some(record) = self.store.records.enter(Entry { network, ..Entry::new(record, Some(act)) }).await? {
                self.release(&record.run()).await;
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    /// Takes every name and every word that people wrote out of the case. `who` is `None` at the end of retention.
    pub async fn erase(self, id: &CaseId, who: Option<&str>) -> Result<(), Refusal> {
        let record = self.record(id).await?;
        if record.summary.status == Running {
            require(&record, &[], "erased")?;
        }
        self.store.retention.erase(&record).await?;
        self.note(id, CaseEvent::new("erased", who, json!({}))).await.map_err(Refusal::from)
    }
}

/// A case may be withdrawn while its messages are being recorded. Whichever of the two ends last takes them out.
pub async fn forget_if_withdrawn(store: &Store, id: &CaseId) -> Result<(), Error> {
    let is_withdrawn = store.records.get(id).await?.is_some_and(|record| record.summary.status == Status::Withdrawn);
    if is_withdrawn && store.networks.live().await?.is_some() {
        let case = id.to_string();
        store.networks.change(move |network| (withdraw(network, &case), ())).await?;
    }
    Ok(())
}

impl Reason {
    fn act(&self, kind: &str, who: &str) -> Result<CaseEvent, Refusal> {
        let given = self.reason.as_deref().filter(|text| !text.trim().is_empty());
        Ok(CaseEvent::new(kind, Some(who), json!({}))
            .saying("reason", given.map(|it| words("reason", it)).transpose()?))
    }
}
