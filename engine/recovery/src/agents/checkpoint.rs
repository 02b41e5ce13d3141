//! What became of one agent in one phase, and the policy for when that is nothing.

use model::finding::Agent;
use model::situation::Tightening;
use serde::{Deserialize, Serialize};
use text::keywords;
use text::words::list;

use super::Assessment;

keywords!(pub AgentStatus { Ok = "ok", Degraded = "degraded", Timeout = "timeout", Error = "error" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Attempt {
    pub agent: Agent,
    pub phase: u8,
    /// 1, or 2 for the solve that follows a veto of every plan.
    pub round: u8,
    pub status: AgentStatus,
    pub seconds: f64,
    #[schemars(with = "String")]
    pub started_at: jiff::Timestamp,
    #[schemars(with = "String")]
    pub ended_at: jiff::Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub attempt: Attempt,
    /// `None` after a timeout or an error.
    pub assessment: Option<Assessment>,
}

pub(crate) fn assessment_of(checkpoints: &[Checkpoint], agent: Agent, phase: u8, round: u8) -> Option<&Assessment> {
    let wanted =
        |done: &&Checkpoint| (done.attempt.agent, done.attempt.phase, done.attempt.round) == (agent, phase, round);
    checkpoints.iter().find(wanted)?.assessment.as_ref()
}

/// The reason to escalate, if a safety agent gave no verdict in this phase.
pub fn missing_verdict(checkpoints: &[Checkpoint], phase: u8, round: u8) -> Option<String> {
    let silent = |agent: &Agent| agent.is_safety() && assessment_of(checkpoints, *agent, phase, round).is_none();
    let silent: Vec<Agent> = Agent::ALL.into_iter().filter(silent).collect();
    (!silent.is_empty())
        .then(|| format!("No verdict from {} in phase {phase}, so no plan can be called legal.", list(silent, 3)))
}

/// All that the safety agents have tightened so far, each once.
pub fn tightenings(checkpoints: &[Checkpoint]) -> Vec<Tightening> {
    let safety = checkpoints.iter().filter(|done| done.attempt.agent.is_safety());
    let mut all = Vec::new();
    for tightening in safety.filter_map(|done| done.assessment.as_ref()).flat_map(|said| &said.tightenings) {
        if !all.contains(tightening) {
            all.push(tightening.clone());
        }
    }
    all
}
