//! Approval: the plan is checked again on current data, and then applied whole or not at all.

use std::sync::Arc;

use jiff::Timestamp;
use model::finding::Legality;
use model::plan::Plan;
use recovery::amendment::{Amended, Proposal};
use recovery::arbitration::{PlanView, Status};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use text::words::list;

use super::backlog::Backlog;
use super::{CaseService, Refusal, require, words};
use crate::run::{CaseId, Opened};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Entry, Outgoing};
use crate::table::Turns;
use crate::{Error, subject};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// Such as A.
    option: String,
    /// Who gave the consent that the option needs.
    consent_by: Option<String>,
    /// The revision that was looked at. Needed once the case has more than one.
    revision: Option<u32>,
}

subject!(
    /// Carries out the option that a person chose.
    Approvals of CaseService
);

impl Approvals<'_> {
    pub async fn approve(self, id: &CaseId, who: &str, approval: &Approval) -> Result<(), Refusal> {
        let mut has_floor = false;
        let applied = self.apply(id, who, approval, &mut has_floor).await;
        if has_floor {
            self.store.networks.leave_floor().await;
        }
        let refusal = match applied {
            Err(Refusal::Stale(reason)) => reason,
            other => return other,
        };
        let details = json!({ "option": approval.option.trim().to_uppercase(), "why": refusal });
        self.note(id, CaseEvent::new("approval_refused", Some(who), details)).await?;
        Err(Refusal::Stale(refusal))
    }

    async fn apply(self, id: &CaseId, who: &str, approval: &Approval, has_floor: &mut bool) -> Result<(), Refusal> {
        let consent_by = approval.consent_by.as_deref().filter(|name| !name.trim().is_empty());
        let consent_by = consent_by.map(|name| words("consent_by", name)).transpose()?;
        let mut turns = Turns::default();
        loop {
            let mut record = self.record(id).await?;
            is_ready(&record, approval.revision)?;
            let (opened, option, plan) = self.option(&record.run(), &approval.option).await?;
            if option.legality == Legality::NeedsConsent && consent_by.is_none() {
                let whose = list(&option.consents, 5);
                return Err(Refusal::Unfit(format!(
                    "Option {} needs the consent of {whose}; add consent_by.",
                    option.id
                )));
            }
            let live = self.store.networks.loaded().await?;
            let Amended { network, affected } =
                self.recheck(&record, opened, option.clone(), plan, &live.version).await?;

            record.close(Status::Applied);
            let details = json!({
                "option": option.id, "legality": option.legality, "consents": option.consents, "cost": option.cost,
                "checked_on": live.version,
            });
            let act = CaseEvent::new("approved", Some(who), details).saying("consent_by", consent_by);
            let (network, outgoing) = (Some((live, Arc::new(network))), Some(Outgoing::plan(id, option)));
            if let Some(record) =
                self.store.records.enter(Entry { network, outgoing, affected, ..Entry::new(record, Some(act)) }).await?
            {
                self.release(&record.run()).await;
                return Ok(());
            }
            *has_floor = true;
            self.store.networks.take_floor().await?;
            turns.wait().await?;
        }
    }

    pub(super) async fn option(self, run: &CaseId, letter: &str) -> Result<(Opened, PlanView, Plan), Refusal> {
        let case = self.store.case(run);
        let decision = case.decided().await?.decision;
        let Some(option) = decision.options.iter().find(|option| option.id.eq_ignore_ascii_case(letter.trim())) else {
            let letters = list(decision.options.iter().map(|option| &option.id), 26);
            return Err(Refusal::Unfit(format!("There is no such option; this case has {letters}.")));
        };
        let round = decision.agents.iter().map(|view| view.attempt.round).max().unwrap_or(1);
        let (opened, solution) = case.solved(round).await?;
        let plan = option.plan.zip(solution).and_then(|(place, solution)| solution.plans.into_iter().nth(place));
        let plan = plan.ok_or_else(|| Error::Internal(format!("option {} of {run} has no stored plan", option.id)))?;
        Ok((opened, option.clone(), plan))
    }

    async fn recheck(
        self,
        record: &CaseRecord,
        opened: Opened,
        option: PlanView,
        plan: Plan,
        version: &str,
    ) -> Result<Amended, Refusal> {
        let (then, situation) =
            (self.store.networks.get(&opened.network).await?, self.store.networks.situation(&opened).await?);
        let situation = situation.heeding(&self.store.case(&record.run()).decided().await?.decision.tightenings);
        let network = self.store.networks.get(version).await?;
        // Unread ones first, so that a report which is read meanwhile is in at least one of the lists.
        let Backlog { reports: unread, ahead } = self.backlog(&network).await?;
        let standing = [self.reports().await?, unread].concat();
        let clock = self.time_since(&self.store.case(&record.run()).received().await?, &network);
        let checked = compute(move || {
            let (made_on, reports) = (&*then, &opened.basis.reports);
            let proposal = Proposal { situation: &situation, made_on, reports, plan: &plan, option: &option };
            let why = |reason| format!("Option {} no longer holds: {reason}.", option.id);
            let amended = proposal.carry_out(&network, clock, &standing).map_err(why)?;
            ahead.map_or(Ok(()), |ahead| proposal.withstands(&network, &ahead, clock, &standing)).map_err(why)?;
            Ok(amended)
        });
        checked.await?.map_err(Refusal::Stale)
    }
}

fn is_ready(record: &CaseRecord, seen: Option<u32>) -> Result<(), Refusal> {
    let (status, revision) = (record.summary.status, record.summary.revision);
    if status == Status::Expired || record.expires_at.is_some_and(|expiry| expiry < Timestamp::now()) {
        return Err(Refusal::Stale("The case has expired.".to_owned()));
    }
    require(record, &[Status::AwaitingApproval], "approved")?;
    match seen {
        None if revision > 1 => Err(Refusal::Unfit(format!(
            "The case has {revision} revisions, each with options of its own; name the revision that you looked at."
        ))),
        Some(seen) if seen != revision => {
            Err(Error::Conflict(format!("The case is now at revision {revision}; look at its options again.")).into())
        }
        _ => Ok(()),
    }
}
