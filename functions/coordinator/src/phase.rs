//! The end of a phase, after which every agent has a checkpoint that nothing can change.

use jiff::Timestamp;
use model::finding::Agent;
use recovery::agents::{AgentStatus, missing_verdict};
use skymarshal_shared::run::Stage;
use skymarshal_shared::store::Case;
use skymarshal_shared::{Error, Store, agent};

use crate::tasks;

/// Says whether every safety agent gave a verdict. Only a stored verdict counts, whatever `outcomes` claims.
pub async fn close(store: &Store, case: &Case, stage: Stage, outcomes: &[agent::Reply]) -> Result<bool, Error> {
    let opened = case.opened().await?;
    let mut checkpoints = case.checkpoints(Some(stage)).await?;
    // A silent agent left no times. It started with its peers, and is over by now.
    let started_at = checkpoints.iter().map(|done| done.attempt.started_at).min().unwrap_or_else(Timestamp::now);
    for agent in Agent::ALL {
        if checkpoints.iter().any(|done| done.attempt.agent == agent) {
            continue;
        }
        let outcome = outcomes.iter().find(|outcome| outcome.agent == agent);
        let status = match outcome.map(|outcome| outcome.status) {
            Some(AgentStatus::Timeout) => AgentStatus::Timeout,
            _ => AgentStatus::Error,
        };
        let error = outcome.and_then(|outcome| outcome.error.clone()).unwrap_or_else(|| "stored no result".to_owned());
        checkpoints
            .push(case.save_checkpoint(agent::checkpoint(agent, stage, started_at, Err((status, error)))).await?);
    }
    let proceed = missing_verdict(&checkpoints, stage.phase(), stage.round()).is_none();
    let next = if proceed { tasks::next_stage(store, case, &opened, stage, &checkpoints).await? } else { None };
    tasks::settle(case, stage, &checkpoints, next).await?;
    Ok(proceed)
}
