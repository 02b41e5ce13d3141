//! Each run of the seven agents is seven tasks, which the coordinator delegates before it and settles after it.

use futures::future::try_join_all;
use model::finding::Agent;
use recovery::agents::{AgentStatus, Checkpoint};
use recovery::arbitration::wants_second_round;
use skymarshal_shared::agent::task_key;
use skymarshal_shared::run::{Opened, Stage};
use skymarshal_shared::store::Case;
use skymarshal_shared::{AuditEvent, Error, Store, compute};
use tiers::delegation::TaskState::{Completed, Escalated, Failed, Timeout, Validating};
use tiers::delegation::{COORDINATOR, Order, TaskState};

pub async fn begin(case: &Case) -> Result<(), Error> {
    case.record(delegate(case, Stage::FIRST).await?).await
}

async fn delegate(case: &Case, stage: Stage) -> Result<Vec<AuditEvent>, Error> {
    let order = |agent: Agent| Order {
        owner: agent.word().to_owned(),
        key: task_key(agent, stage),
        goal: match stage.phase() {
            1 => "assess waiting".to_owned(),
            _ => format!("judge each plan of round {}", stage.round()),
        },
        returns: "a stored assessment".to_owned(),
    };
    let tasks = try_join_all(Agent::ALL.map(|agent| case.delegate(COORDINATOR, None, order(agent)))).await?;
    Ok(tasks.into_iter().flat_map(|(_, events)| events).collect())
}

/// The stage that follows one in which every safety agent gave a verdict.
pub async fn next_stage(
    store: &Store,
    case: &Case,
    opened: &Opened,
    stage: Stage,
    checkpoints: &[Checkpoint],
) -> Result<Option<Stage>, Error> {
    match (stage.phase(), stage.round()) {
        (1, _) => return Stage::new(2, 1).map(Some),
        (_, 2) => return Ok(None),
        _ => {}
    }
    let mut breaks_what_if = Vec::new();
    if !opened.what_if.is_empty() {
        let (situation, (_, solution)) = (store.networks.situation(opened).await?, case.solved(1).await?);
        let plans = solution.into_iter().flat_map(|solution| solution.plans);
        breaks_what_if = compute(move || plans.map(|plan| situation.breaks_what_if(&plan)).collect()).await?;
    }
    let so_far = [case.checkpoints(Some(Stage::FIRST)).await?.as_slice(), checkpoints].concat();
    wants_second_round(&so_far, |plan| breaks_what_if.get(plan) == Some(&true)).then(|| Stage::new(2, 2)).transpose()
}

/// Ends a stage's tasks by what their owners stored, and delegates the next stage's.
pub async fn settle(case: &Case, stage: Stage, checkpoints: &[Checkpoint], next: Option<Stage>) -> Result<(), Error> {
    let ends = case.tasks().await?.into_iter().filter_map(|task| {
        let done = checkpoints.iter().find(|done| task_key(done.attempt.agent, stage) == task.key)?;
        Some(case.move_task(COORDINATOR, task, ending(done)))
    });
    let mut events: Vec<AuditEvent> = try_join_all(ends).await?.into_iter().flat_map(|(_, events)| events).collect();
    if let Some(next) = next {
        events.extend(delegate(case, next).await?);
    }
    case.record(events).await
}

/// A case cannot go on without a safety agent, so its failure goes to a person.
fn ending(done: &Checkpoint) -> &'static [TaskState] {
    match (done.attempt.status, done.attempt.agent.is_safety()) {
        _ if done.assessment.is_some() => &[Validating, Completed],
        (AgentStatus::Timeout, true) => &[Timeout, Escalated],
        (AgentStatus::Timeout, false) => &[Timeout],
        (_, true) => &[Validating, Failed, Escalated],
        (_, false) => &[Validating, Failed],
    }
}
