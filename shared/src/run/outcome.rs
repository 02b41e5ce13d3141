//! A case's result: the engine's decision, with how it was reached.

use jiff::Timestamp;
use recovery::agents::Checkpoint;
use recovery::arbitration::Decision;
use reports::{Clarification, ReportInterpretation};
use serde::{Deserialize, Serialize};
use solver::Search;
use tiers::measures::Effort;

use super::{CaseId, Opened, Stage};
use crate::clock::seconds_between;

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
pub struct Outcome {
    pub case_id: CaseId,
    /// `None` until the classifier has run.
    pub tier: Option<u8>,
    #[serde(flatten)]
    pub decision: Decision,
    /// From the event's arrival to the decision.
    pub seconds: f64,
    pub phases: Vec<PhaseTime>,
    pub search: Option<Search>,
    #[serde(default)]
    pub usage: crate::Usage,
    pub models: String,
    /// Set if the report went to a model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<ReportInterpretation>,
    /// Set if the question is about a report in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clarification: Option<Clarification>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<DataAge>,
    /// Set once the case has been classified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

/// The network that a result rests on.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct DataAge {
    pub version: String,
    /// When the airline last updated it; null for a network that an older build loaded.
    #[schemars(with = "Option<String>")]
    pub updated_at: Option<Timestamp>,
    pub age_seconds: Option<i64>,
    /// New cases use this version too.
    pub current: bool,
}

impl DataAge {
    pub(crate) fn of(opened: &Opened, current: bool) -> Self {
        let updated_at = opened.basis.updated_at;
        let age_seconds = updated_at.map(|then| seconds_between(then, Timestamp::now()) as i64);
        Self { version: opened.network.clone(), updated_at, age_seconds, current }
    }
}

/// From the first agent's start to the last one's end.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub struct PhaseTime {
    pub phase: u8,
    pub round: u8,
    pub seconds: f64,
}

impl Outcome {
    pub fn new(case_id: &CaseId, received_at: Timestamp, decision: Decision) -> Self {
        Self {
            case_id: case_id.clone(),
            tier: None,
            decision,
            seconds: seconds_between(received_at, Timestamp::now()),
            phases: Vec::new(),
            search: None,
            usage: crate::Usage::default(),
            models: "none".to_owned(),
            reading: None,
            clarification: None,
            data: None,
            effort: None,
        }
    }

    /// Says which data it rests on.
    pub fn on(self, opened: &Opened) -> Self {
        Self { data: Some(DataAge::of(opened, true)), reading: opened.basis.reading.clone(), ..self }
    }

    /// Adds what the steps before the decision left.
    pub fn after(self, tier: Option<u8>, checkpoints: &[Checkpoint], search: Option<Search>) -> Self {
        let time = |stage: Stage| {
            let attempts = checkpoints.iter().map(|done| &done.attempt).filter(|attempt| Stage::of(attempt) == stage);
            let start = attempts.clone().map(|attempt| attempt.started_at).min()?;
            let end = attempts.map(|attempt| attempt.ended_at).max()?;
            Some(PhaseTime { phase: stage.phase(), round: stage.round(), seconds: seconds_between(start, end) })
        };
        Self { tier, search, phases: Stage::ALL.into_iter().filter_map(time).collect(), ..self }
    }
}
