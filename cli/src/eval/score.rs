//! Puts one case to the code that a recovery uses, and holds the answer to its label.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use model::disruption::Disruption;
use model::finding::Agent;
use model::model_call::ModelCall;
use model::network::Network;
use model::situation::Situation;
use model::time::Time;
use serde::Serialize;
use skymarshal_shared::counsel::read_notes;
use skymarshal_shared::models::Models;
use text::words::list;
use tokio::time::Instant;

use super::set::Case;
use crate::exit::Failure;

const READERS: [(Agent, &str); 3] = [
    (Agent::CrewCompliance, skymarshal_crew_compliance::INSTRUCTIONS),
    (Agent::Maintenance, skymarshal_maintenance::INSTRUCTIONS),
    (Agent::Regulatory, skymarshal_regulatory::INSTRUCTIONS),
];

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Right,
    /// Left to a person, though the label has an answer.
    Asked,
    Wrong,
}

#[derive(Serialize)]
pub struct Scored {
    pub id: String,
    pub suite: &'static str,
    pub mark: Mark,
    pub got: String,
    pub seconds: f64,
    pub calls: Vec<ModelCall>,
}

pub async fn score(case: &Case, network: &Arc<Network>, models: &Models, allowed: Duration) -> Result<Scored, Failure> {
    models.forget_silences();
    let (situation, started) = (case.situation(network)?, Instant::now());
    let deadline = started + allowed;
    let (mark, got, calls) = match (case, &situation) {
        (Case::Reports { now, report, disruptions, .. }, _) => {
            let read = skymarshal_coordinator::read_report(report, network, *now, models, deadline).await?;
            let label = situation.as_ref().map_or(disruptions, |situation| &situation.disruptions);
            let (mark, got) = mark_report(read.disruptions, label, *now);
            (mark, got, read.by_model.into_iter().map(|(_, call)| call).collect())
        }
        (Case::Remarks { restricts, .. }, Some(situation)) if !models.is_none() => {
            remark(situation, restricts, models, deadline).await
        }
        (Case::Remarks { .. }, _) => (Mark::Asked, "unread".to_owned(), Vec::new()),
    };
    let seconds = started.elapsed().as_secs_f64();
    Ok(Scored { id: case.id().to_owned(), suite: case.suite(), mark, got, seconds, calls })
}

fn mark_report(read: Result<Vec<Disruption>, String>, label: &[Disruption], now: Time) -> (Mark, String) {
    match read {
        Err(question) => (if label.is_empty() { Mark::Right } else { Mark::Asked }, question),
        Ok(read) => {
            let same = read.len() == label.len() && label.iter().all(|one| read.contains(one));
            (if same { Mark::Right } else { Mark::Wrong }, list(read.iter().map(|one| one.describe(now)), 8))
        }
    }
}

async fn remark(
    situation: &Situation,
    label: &[String],
    models: &Models,
    deadline: Instant,
) -> (Mark, String, Vec<ModelCall>) {
    let answers = READERS.map(|(agent, instructions)| read_notes(models, agent, instructions, situation, deadline));
    let (mut restricted, mut calls) = (BTreeSet::new(), Vec::new());
    for answer in join_all(answers).await.into_iter().flatten() {
        restricted.extend(answer.value.into_iter().flatten().map(|tightening| tightening.subject));
        calls.push(answer.call);
    }
    let label: BTreeSet<String> = label.iter().cloned().collect();
    let unread = calls.is_empty() || calls.iter().any(|call| call.failure.is_some());
    let got = if restricted.is_empty() { "nothing".to_owned() } else { list(&restricted, 8) };
    match () {
        () if unread && restricted.is_subset(&label) => (Mark::Asked, "unread".to_owned(), calls),
        () if restricted == label => (Mark::Right, format!("restricts {got}"), calls),
        () => (Mark::Wrong, format!("restricts {got}"), calls),
    }
}
