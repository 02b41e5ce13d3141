//! Approval: the plan is checked again on current data, and then applied whole or not at all.

use std::sync::Arc;

use jiff::Timestamp;
use model::finding::Legality;
use model::network::Network;
use model::plan::{Aim, Plan};
use model::situation::Situation;
use recovery::amendment::{Amended, Incomplete, Obstacle, Proposal, legs_of, time_for_approval};
use recovery::arbitration::{PlanView, Status};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use text::words::list;

use super::recall::Recalled;
use super::revision::Revision;
use super::{CaseService, Refusal, require, words};
use crate::run::{Approved, CaseId, Opened, Received};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Change, Entry, Outgoing, PART, Pen, Present, Writer};
use crate::{Error, subject};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// Such as A, or `own` for the what-if's plan.
    option: String,
    /// Who gave the consent that the option needs.
    consent_by: Option<String>,
    /// The revision that was looked at. Needed once the case has more than one.
    revision: Option<u32>,
    /// The ids of the only actions to carry out now. The case stays open for the rest.
    actions: Option<Vec<usize>>,
}

subject!(
    /// Carries out the option that a person chose.
    Approvals of CaseService
);

/// An option with all that it was made on, which is read before the log is held up.
pub(super) struct Offer {
    pub option: PlanView,
    opened: Opened,
    plan: Plan,
    received: Received,
    made_on: Arc<Network>,
    situation: Situation,
    recalled: Recalled,
    /// The only legs to decide now.
    part: Option<Vec<String>>,
}

impl Approvals<'_> {
    pub async fn approve(self, id: &CaseId, who: &str, approval: &Approval) -> Result<(), Refusal> {
        let refusal = match self.check_and_apply(id, who, approval).await {
            Err(Refusal::Stale(reason)) => reason,
            other => return other,
        };
        let details = json!({ "option": approval.option.trim().to_uppercase(), "why": refusal });
        self.note(id, CaseEvent::new("approval_refused", Some(who), details)).await?;
        Err(Refusal::Stale(refusal))
    }

    async fn check_and_apply(self, id: &CaseId, who: &str, approval: &Approval) -> Result<(), Refusal> {
        let record = self.record(id).await?;
        is_ready(&record, approval.revision)?;
        let mut offer = self.offer(&record.run(), &approval.option).await?;
        if let Some(numbers) = approval.actions.clone() {
            offer = compute(move || offer.only(&numbers)).await??;
        }
        let mut pen = self.store.networks.pen(Writer::Person).await;
        let applied = self.apply(&mut pen, (id, record.summary.revision), who, approval, Arc::new(offer)).await;
        pen.put_down().await;
        match applied? {
            record if record.is_open() => drop(self.begin(&id.run(record.summary.revision - 1), record).await),
            record => self.release(&record.run()).await,
        }
        Ok(())
    }

    async fn apply(
        self,
        pen: &mut Pen<'_>,
        (id, revision): (&CaseId, u32),
        who: &str,
        approval: &Approval,
        offer: Arc<Offer>,
    ) -> Result<CaseRecord, Refusal> {
        let consent_by = approval.consent_by.as_deref().filter(|name| !name.trim().is_empty());
        let consent_by = consent_by.map(|name| words("consent_by", name)).transpose()?;
        let has_consent = |plan: &PlanView| match plan.legality == Legality::NeedsConsent && consent_by.is_none() {
            true => Err(Refusal::Unfit(format!(
                "Option {} needs the consent of {}; add consent_by.",
                plan.id,
                list(&plan.consents, 5)
            ))),
            false => Ok(()),
        };
        offer.part.is_none().then(|| has_consent(&offer.option)).transpose()?;
        loop {
            let mut record = self.record(id).await?;
            is_ready(&record, Some(revision))?;
            let present = pen.loaded().await?;
            let (live, network) = (present.live.clone(), present.network.clone());
            let Amended { network: amended, affected, part } = self.recheck(offer.clone(), present).await?;
            let (before, is_whole, plan) =
                (live.version.clone(), part.is_none(), part.unwrap_or_else(|| offer.option.clone()));
            has_consent(&plan)?;
            let change = compute(move || Change::between(&live, &network, amended)).await?;
            let mut details = json!({
                "option": plan.id, "legality": plan.legality, "consents": plan.consents, "cost": plan.cost, "checked_on": before,
            });
            record.approvals.push(Approved { before, after: change.outcome().version });
            let entry = if is_whole {
                record.close(Status::Applied);
                Entry::new(
                    record,
                    Some(CaseEvent::new("approved", Some(who), details).saying("consent_by", consent_by)),
                )
            } else {
                details["actions"] = json!(approval.actions);
                details["done"] = plan.actions.iter().map(|action| action.text.as_str()).collect();
                let act = CaseEvent::new("approved_in_part", Some(who), details).saying("consent_by", consent_by);
                let entry = self.intake().revised(pen, record, Revision::default(), act).await?;
                Entry { besides: self.store.case(&entry.record.run()).carrying_out(PART, Some(&plan)).await?, ..entry }
            };
            let entry = Entry { change: Some(change), outgoing: Some(Outgoing::plan(id, plan)), affected, ..entry };
            match self.store.records.enter(entry).await? {
                Some(record) => return Ok(record),
                None => pen.lost().await?,
            }
        }
    }

    pub(super) async fn option(self, run: &CaseId, letter: &str) -> Result<(Opened, PlanView, Plan), Refusal> {
        let case = self.store.case(run);
        let decision = case.decided().await?.decision;
        let plans = || decision.options.iter().chain(&decision.own_plan);
        let Some(option) = plans().find(|option| option.id.eq_ignore_ascii_case(letter.trim())) else {
            return Err(Refusal::Unfit(format!(
                "There is no such option; this case has {}.",
                list(plans().map(|it| &it.id), 26)
            )));
        };
        if !option.legality.may_be_offered() {
            return Err(Refusal::Unfit(
                "The safety agents have not passed that plan; mend it, or take an option.".to_owned(),
            ));
        }
        let round = decision.agents.iter().map(|view| view.attempt.round).max().unwrap_or(1);
        let (opened, solution) = case.solved(round).await?;
        let mut plans = solution.into_iter().flat_map(|solution| solution.plans).enumerate();
        let plan = plans.find(|(place, plan)| option.plan.map_or(plan.aim == Aim::Own, |own| own == *place));
        let (_, plan) =
            plan.ok_or_else(|| Error::Internal(format!("option {} of {run} has no stored plan", option.id)))?;
        Ok((opened, option.clone(), plan))
    }

    pub(super) async fn offer(self, run: &CaseId, letter: &str) -> Result<Offer, Refusal> {
        let ((opened, option, plan), case) = (self.option(run, letter).await?, self.store.case(run));
        let (made_on, situation) =
            (self.store.networks.basis_of(&opened).await?, self.store.networks.situation(&opened).await?);
        let situation = situation.heeding(&case.decided().await?.decision.tightenings);
        let recalled =
            Recalled::read(&self.store, opened.basis.recall.iter().flat_map(|it| it.approvals.clone()).collect())
                .await?;
        Ok(Offer { option, opened, plan, received: case.received().await?, made_on, situation, recalled, part: None })
    }

    pub(super) async fn recheck(self, offer: Arc<Offer>, present: Present) -> Result<Amended, Refusal> {
        let unread = self.backlog(&present.network).await?;
        let clock = self.time_since(&offer.received, &present.network);
        let checked = compute(move || {
            let (Offer { option, opened, plan, situation, .. }, decided) = (&*offer, &present.network);
            let standing = [&present.troubles.reports[..], &unread].concat();
            let recalled = opened.basis.recall.as_ref().map(|recall| {
                let now = time_for_approval(opened.now, clock);
                offer
                    .recalled
                    .reverse(decided, &standing, (&recall.case, recall.cause), now)
                    .map(|(network, _)| Arc::new(network))
            });
            let network = recalled.transpose().map_err(|problems| problems.to_string())?;
            let (made_on, reports, part) = (&*offer.made_on, &opened.basis.reports, offer.part.as_deref());
            let proposal = Proposal {
                situation,
                made_on,
                reports,
                plan,
                option,
                part,
                decided: network.as_ref().map(|_| &**decided),
            };
            Ok(proposal.carry_out(network.as_ref().unwrap_or(decided), clock, &standing))
        });
        match checked.await?.map_err(Refusal::Stale)? {
            Ok(amended) => Ok(amended),
            Err(Obstacle::News(reason)) => Err(Refusal::Stale(reason)),
            Err(Obstacle::Part(reason)) => Err(Refusal::Unfit(reason)),
        }
    }
}

impl Offer {
    /// Naming every action is the whole option.
    fn only(self, numbers: &[usize]) -> Result<Self, Refusal> {
        let refused = |why: &str| format!("Option {} cannot be approved so: {why}.", self.option.id);
        let all = 1..=self.option.actions.len();
        if all.clone().all(|number| numbers.contains(&number)) && numbers.iter().all(|number| all.contains(number)) {
            return Ok(self);
        }
        if self.opened.basis.recall.is_some() {
            return Err(Refusal::Incomplete {
                reason: refused("it takes the place of an approved plan, so leave out actions"),
                needs: all.filter(|number| !numbers.contains(number)).collect(),
            });
        }
        let legs = legs_of(&self.situation, &self.plan, &self.option, numbers)
            .map_err(|Incomplete { why, needs }| Refusal::Incomplete { reason: refused(&why), needs })?;
        let is_whole = self.option.legs.iter().all(|leg| legs.contains(&leg.leg));
        Ok(Self { part: (!is_whole).then_some(legs), ..self })
    }
}

fn is_ready(record: &CaseRecord, seen: Option<u32>) -> Result<(), Refusal> {
    let (status, revision) = (record.summary.status, record.summary.revision);
    if status == Status::Expired || record.expires_at.is_some_and(|expiry| expiry < Timestamp::now()) {
        return Err(Refusal::Stale("The case has expired.".to_owned()));
    }
    if record.is_overtaken && record.is_open() && seen != Some(revision) {
        return Err(Refusal::Stale(format!(
            "News has overtaken those options, and the case is now at revision {revision}; look at it again."
        )));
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
