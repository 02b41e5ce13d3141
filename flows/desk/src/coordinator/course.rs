//! Who is next, after each agent's report.

use desk::{Authority, Conflict, Draft, Evidence, Reason, Remedy, Triage, Verdict, Workflow};
use serde_json::json;
use skymarshal_shared::Error;
use tiers::delegation::COORDINATOR;

use super::errands::{Failure, Next, Run};
use super::progress::{Errand, urgent_reasons};
use crate::agent::DeskAgent::{Knowledge, Response, Validation};
use crate::agent::{Checked, DeskAgent, Report, Work};
use crate::outbox::Letter;
use crate::turn::TurnKind;

impl Run<'_> {
    pub fn begin(&mut self) -> Next {
        self.note("ticket", json!({ "state": "running" }));
        match &self.progress.turn {
            turn if turn.is_decision() => self.validate(),
            turn if turn.message().is_some() => Next::Delegate(DeskAgent::Triage),
            turn => self.sorted(Triage::of_notice(turn.occasion)),
        }
    }

    pub async fn after(&mut self, errand: Errand, report: Result<Report, Failure>) -> Result<Next, Error> {
        let work = report.map(|Report { work, tier, spent, events }| {
            self.progress.tier = tier;
            self.progress.spent.add(spent);
            self.events.extend(events);
            work
        });
        let text = self.progress.subject().map(|subject| subject.text()).unwrap_or_default();
        // An agent's report counts only for its own kind of work, so a draft cannot come with its own pass.
        match (errand.agent, work) {
            (DeskAgent::Triage, Ok(Work::Sorted(triage))) => self.complete(errand).await.map(|()| self.sorted(*triage)),
            (Knowledge, Ok(Work::Gathered(evidence))) => {
                evidence.conflicts.iter().for_each(|conflict| self.note("conflict", json!(conflict)));
                self.progress.evidence = Some(*evidence);
                self.complete(errand).await.map(|()| Next::Delegate(Response))
            }
            (Response, Ok(Work::Drafted(draft))) => {
                (self.progress.draft, self.progress.drafting) = (Some(draft), Some(errand));
                Ok(self.validate())
            }
            (Validation, Ok(Work::Checked(checked))) if checked.is_of(&text) => {
                self.complete(errand).await?;
                self.checked(*checked, text).await
            }
            (agent, work) => match self.try_again(errand, work.err().unwrap_or(Failure::Error)).await? {
                Some(next) => Ok(next),
                None => self.give_up(agent).await,
            },
        }
    }

    fn sorted(&mut self, mut triage: Triage) -> Next {
        let known = self.progress.turn.reason;
        let refund_waits = self.progress.waiting.as_ref().is_some_and(|it| it.0.claims.contains(&Remedy::Refund));
        triage
            .reasons
            .extend(known.into_iter().chain((refund_waits && triage.withdraws_refund).then_some(Reason::Change)));
        let Triage { category, priority, risk, workflow, topics, reasons, .. } = &triage;
        let details = json!({
            "category": category, "priority": priority, "risk": risk, "workflow": workflow, "topics": topics, "reasons": reasons,
        });
        self.note("triage", details);
        // An earlier turn's facts will do, because validation reads them afresh.
        let earlier = self.progress.evidence.take().and_then(|evidence| evidence.facts);
        let is_at_hand = match workflow {
            Workflow::Acknowledge => true,
            Workflow::Answer => earlier.is_some() && triage.references.is_empty(),
            Workflow::LookUp | Workflow::HandOver => false,
        };
        self.progress.triage = Some(triage);
        if !is_at_hand {
            return Next::Delegate(Knowledge);
        }
        self.note("skipped", json!({ "agent": Knowledge }));
        let mut evidence = Evidence { facts: earlier, ..Evidence::default() };
        evidence.facts.iter_mut().for_each(|facts| facts.now = facts.now.max(self.progress.turn.now));
        self.progress.evidence = Some(evidence);
        Next::Delegate(Response)
    }

    fn validate(&mut self) -> Next {
        self.note("ticket", json!({ "state": "validating" }));
        Next::Delegate(Validation)
    }

    async fn checked(&mut self, checked: Checked, text: String) -> Result<Next, Error> {
        let review = &checked.review;
        let details = json!({ "verdict": review.verdict, "faults": review.faults.len(), "reasons": review.reasons });
        self.note("validation", details);
        let about = (&self.step.ticket_id, self.progress.booking_id.as_str(), &self.progress.turn);
        let letter = Letter::new(COORDINATOR, about, text, &checked).ok().map(Box::new);
        let Checked { review, facts, .. } = checked;
        if self.progress.holding.is_some() {
            return Ok(Next::Conclude(letter));
        }
        self.progress.review = Some(review.clone());
        let Some(drafting) = self.progress.drafting.take() else {
            self.progress.reasons.extend(letter.is_none().then_some(Reason::FailedCheck));
            return Ok(Next::Conclude(letter));
        };
        let evidence = self.progress.evidence.get_or_insert_default();
        let is_stale = evidence.facts.is_some() && evidence.facts != facts;
        evidence.facts = facts;
        if review.faults.is_empty() {
            self.complete(drafting).await?;
            return Ok(if review.verdict == Verdict::Pass {
                Next::Conclude(letter)
            } else {
                self.refer(review.reasons)
            });
        }
        let what = match is_stale {
            true => "The records differ from the facts that the draft was given, so it is set aside.",
            false => "A draft said what the records do not bear out, and is set aside.",
        };
        let conflict = Conflict { prevails: Authority::Knowledge, over: Authority::Agent, what: what.to_owned() };
        evidence.conflicts.push(conflict.clone());
        self.note("conflict", json!(conflict));
        self.progress.draft = None;
        let next = self.try_again(drafting, Failure::Error).await?;
        Ok(next.unwrap_or_else(|| self.refer([review.reasons, vec![Reason::FailedCheck]].concat())))
    }

    /// An agent has failed twice, and so has its fallback.
    async fn give_up(&mut self, agent: DeskAgent) -> Result<Next, Error> {
        self.progress.spent.failed = true;
        if self.progress.holding.is_some() {
            return Ok(Next::Conclude(None));
        }
        if let Some(drafting) = self.progress.drafting.take() {
            self.cancel(drafting).await?;
        }
        self.progress.draft = None;
        let found = self.progress.triage.as_ref().map(|triage| triage.reasons.clone());
        let reasons =
            [found.unwrap_or_else(|| urgent_reasons(&self.progress.turn)), vec![Reason::AgentFailed]].concat();
        let next = self.refer(reasons);
        // With nobody to check it, not even an acknowledgement leaves.
        Ok(if agent == Validation { Next::Conclude(None) } else { next })
    }

    fn refer(&mut self, reasons: Vec<Reason>) -> Next {
        let progress = &mut self.progress;
        let is_urgent = reasons.iter().any(|reason| reason.is_urgent());
        let is_loop = progress.was_waiting && reasons.contains(&Reason::Repeated) && !is_urgent;
        let has_nothing_to_tell =
            progress.turn.kind == TurnKind::Notice && !reasons.iter().all(|it| it.is_of_the_journey());
        let language = progress.triage.as_ref().map_or("en", |triage| &triage.language);
        let holding = Draft::holding(&reasons, language, progress.draft.as_ref());
        progress.reasons = reasons;
        if let Some(((waiting, rebookings), triage)) = progress.waiting.as_deref().zip(progress.triage.as_mut()) {
            let facts = progress.evidence.as_ref().and_then(|evidence| evidence.facts.as_ref());
            *triage = triage.clone().beside(&waiting.clone().as_of(*rebookings, facts));
            let evidence = progress.evidence.as_ref().filter(|_| progress.draft.is_some());
            progress.draft = evidence.map(|evidence| Draft::of(triage, evidence));
        }
        if is_loop || has_nothing_to_tell {
            return Next::Conclude(None);
        }
        progress.holding = Some(holding);
        Next::Delegate(Validation)
    }
}
