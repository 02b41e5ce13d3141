//! The audit trail. It is read from the very records that the case ran on, so it cannot disagree with them.

use jiff::{SignedDuration, Timestamp};
use model::finding::{Agent, Finding};
use recovery::arbitration::{Decision, PlanView};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::view::Views;
use crate::Error;
use crate::audit::AuditEvent;
use crate::run::CaseId;
use crate::store::{Case, CaseEvent};

const COORDINATOR: &str = "coordinator";

#[derive(Serialize, JsonSchema)]
pub struct TrailEvent {
    /// From 1.
    number: usize,
    revision: u32,
    #[schemars(with = "String")]
    at: Timestamp,
    /// A user, an agent or the queue.
    who: String,
    kind: String,
    details: Value,
}

fn event(at: Timestamp, who: impl ToString, kind: &str, details: Value) -> AuditEvent {
    AuditEvent { at, who: who.to_string(), kind: kind.to_owned(), details }
}

impl Views<'_> {
    /// Newest first, each with the cursor that follows it.
    pub async fn changes(self, after: &str, most: usize) -> Result<Vec<(String, AuditEvent)>, Error> {
        Ok(self
            .store
            .networks
            .changes(after, most)
            .await?
            .into_iter()
            .map(|(cursor, act)| (cursor, of_act(&act)))
            .collect())
    }

    /// Oldest first.
    pub async fn trail(self, id: &CaseId) -> Result<Vec<TrailEvent>, Error> {
        let (record, acts) = (self.record(id).await?, self.store.records.events(id).await?);
        let mut events: Vec<(u32, AuditEvent)> = Vec::new();
        for revision in 1..=record.summary.revision {
            let case = self.store.case(&id.run(revision));
            let received = case.received().await?;
            let mut own: Vec<AuditEvent> = acts.iter().filter(|act| act.revision == revision).map(of_act).collect();
            // A revision's first act is the one that brought its event.
            if received.case.is_none() || received.receipt_for.is_some() {
                let who = received.receipt_for.as_deref().unwrap_or("unknown");
                own.insert(0, event(received.at, who, "reported", json!({})));
            }
            if let Some(first) = own.first_mut() {
                (first.at, first.details["event"]) = (received.at, json!(received.event));
            }
            let concluded = own.iter().find(|event| event.kind == "concluded").map(|event| event.at);
            let steps = of_run(&case, received.at, concluded).await?;
            own.splice(own.len().min(1)..own.len().min(1), steps);
            events.extend(own.into_iter().map(|event| (revision, event)));
        }
        events.sort_by_key(|(_, event)| event.at);
        let number = |(number, (revision, AuditEvent { at, who, kind, details }))| TrailEvent {
            number,
            revision,
            at,
            who,
            kind,
            details,
        };
        Ok((1..).zip(events).map(number).collect())
    }
}

fn of_act(act: &CaseEvent) -> AuditEvent {
    let mut details = act.details.clone();
    act.words.iter().for_each(|(field, words)| details[field] = json!(words));
    event(act.at, act.by.as_deref().unwrap_or(COORDINATOR), &act.kind, details)
}

async fn of_run(case: &Case, received_at: Timestamp, concluded: Option<Timestamp>) -> Result<Vec<AuditEvent>, Error> {
    let (outcome, checkpoints, mut events) = tokio::try_join!(case.outcome(), case.checkpoints(None), case.recorded())?;
    let Decision { status, reason, question, baseline, options, conflicts, versions, agents, .. } = &outcome.decision;
    if case.admitted().await? == Some(true) {
        let opened = case.opened().await?;
        let details = json!({
            "network": opened.network, "now": opened.now, "disruptions": opened.disruptions,
            "earlier_disruptions": ([opened.basis.earlier, opened.basis.elsewhere.disruptions].concat()),
            "what_if": opened.what_if, "settings": opened.settings,
        });
        events.insert(0, event(opened.basis.at.unwrap_or(received_at), COORDINATOR, "opened", details));
    }
    let last_round = checkpoints.iter().map(|done| done.attempt.round).max();
    for attempt in checkpoints.iter().map(|done| &done.attempt) {
        let plans = match attempt.phase {
            1 => Vec::from_iter(baseline),
            _ if Some(attempt.round) == last_round => Vec::from_iter(options),
            _ => Vec::new(),
        };
        let view = agents.iter().find(|view| view.attempt == *attempt);
        let mut details = view.map_or_else(|| json!(attempt), |view| json!(view));
        details["findings"] =
            plans.iter().map(|plan| (plan.id.clone(), json!(findings(plan, attempt.agent)))).collect();
        events.push(event(attempt.ended_at, attempt.agent, "findings", details));
    }
    if *status != recovery::arbitration::Status::Running {
        let decided = received_at.checked_add(SignedDuration::from_secs_f64(outcome.seconds)).unwrap_or(received_at);
        let options = options
            .iter()
            .map(|it| json!({ "id": it.id, "legality": it.legality, "cost": it.cost, "reason": it.reason }));
        let details = json!({
            "status": status, "reason": reason, "question": question, "tier": outcome.tier, "search": outcome.search, "effort": outcome.effort,
            "options": Vec::from_iter(options), "conflicts": conflicts, "versions": versions,
        });
        let who = if checkpoints.is_empty() { COORDINATOR } else { "arbitrator" };
        events.push(event(decided.min(concluded.unwrap_or(decided)), who, "decision", details));
    }
    Ok(events)
}

/// Without their working, which the case itself shows.
fn findings(plan: &PlanView, agent: Agent) -> Vec<Value> {
    let brief = |Finding { rule, subject, legality, margin_minutes, .. }: &Finding| json!({ "rule": rule, "subject": subject, "legality": legality, "margin_minutes": margin_minutes });
    plan.findings.iter().filter(|finding| finding.agent == agent).map(brief).collect()
}
