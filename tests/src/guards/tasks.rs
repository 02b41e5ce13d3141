//! Delegation: the policy, a task's life in the store, and the tasks of a recovery.

use std::time::Duration;

use model::finding::Agent;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use skymarshal::driver::{call_agent, recover};
use skymarshal_shared::models::Models;
use skymarshal_shared::run::Settings;
use skymarshal_shared::{CaseId, Error, Pending};
use tiers::delegation::{COORDINATOR, Intent, Order, Permission, REGISTRY, Task, TaskState, authorize};

use super::Day;
use crate::support::{context, loaded, payload, runner};

fn order(owner: &str, key: &str) -> Order {
    Order { owner: owner.to_owned(), key: key.to_owned(), goal: "look".to_owned(), returns: "a view".to_owned() }
}

#[test]
fn only_the_coordinator_delegates_or_acts_and_it_passes_on_no_authority() {
    let names: Vec<&str> = REGISTRY.iter().map(|agent| agent.name).chain(["stranger", "Coordinator", ""]).collect();
    let name = || prop_oneof![1 => Just(COORDINATOR), 2 => select(names.clone())];
    let property = |(by, owner, next): (&str, &str, &str)| {
        assert_eq!(authorize(by, Intent::Use(Permission::Act)).is_ok(), by == COORDINATOR);
        let task = Task::new("t".to_owned(), "c".to_owned(), by, None, order(owner, "k"));
        let specialist = REGISTRY.iter().find(|agent| agent.name == owner && owner != COORDINATOR);
        assert_eq!(task.is_ok(), by == COORDINATOR && specialist.is_some());
        if let (Ok(task), Some(specialist)) = (task, specialist) {
            assert!(
                task.contract.permissions == specialist.permissions
                    && !specialist.permissions.contains(&Permission::Act)
            );
            assert!(
                [owner, by]
                    .iter()
                    .all(|who| authorize(who, Intent::Delegate { to: next, within: Some(&task) }).is_err())
            );
        }
        Ok(())
    };
    runner().run(&(name(), name(), name()), property).unwrap();
}

#[tokio::test]
async fn a_key_finds_its_task_again_and_an_ending_is_final() {
    let (store, event) = loaded("curfew").await;
    let case = store.case(&CaseId::of(&event));
    assert_eq!(case.delegate("cargo", None, order("finance", "k")).await.unwrap_err().name(), "BadRequest");
    let (task, events) = case.delegate(COORDINATOR, None, order("finance", "k")).await.unwrap();
    assert_eq!((task.state, events.len(), &task.correlation_id), (TaskState::Pending, 1, &case.id().to_string()));
    assert!(case.delegate(COORDINATOR, None, order("cargo", "k")).await.is_err());
    assert!(case.start_task("cargo", "k", Duration::ZERO).await.is_err());

    for _ in 0..2 {
        case.start_task("finance", "k", Duration::from_secs(9)).await.unwrap();
    }
    let (again, events) = case.delegate(COORDINATOR, None, order("finance", "k")).await.unwrap();
    assert_eq!((&again.id, again.attempts, again.timeout_seconds, events.len()), (&task.id, 2, 9, 0));
    assert!(case.move_task(COORDINATOR, again.clone(), &[TaskState::Completed]).await.is_err());

    case.move_task(COORDINATOR, again.clone(), &[TaskState::Timeout]).await.unwrap();
    // An owner that read the task before it ended.
    case.move_task("finance", again, &[TaskState::Running]).await.unwrap();
    assert_eq!(case.tasks().await.unwrap().iter().map(|task| task.state).collect::<Vec<_>>(), [TaskState::Timeout]);
}

#[tokio::test]
async fn a_recovery_is_fourteen_tasks_and_each_leaves_its_trail() {
    let run = Day::of("standby-crew").run(1, Models::default()).await;
    let tasks = run.case.tasks().await.unwrap();
    assert_eq!(tasks.len(), 14);
    for task in tasks {
        let states: Vec<_> =
            run.events("task").into_iter().filter(|it| it["id"] == task.id).map(|it| &it["state"]).collect();
        assert_eq!((json!(states), task.attempts), (json!(["pending", "running", "validating", "completed"]), 1));
    }
}

#[tokio::test]
async fn a_failed_safety_task_escalates_and_a_failed_business_task_does_not() {
    let (store, event) = loaded("curfew").await;
    let agents = |agent, context, request| -> Pending<_> {
        match agent {
            Agent::Maintenance | Agent::Cargo => Box::pin(async { Err(Error::Internal("scripted".to_owned())) }),
            _ => call_agent(agent, context, request),
        }
    };
    let outcome = recover(&store, &agents, event, Settings::DEFAULT).await.unwrap();
    let tasks = store.case(&outcome.case_id).tasks().await.unwrap();
    let state = |owner| tasks.iter().find(|task| task.owner == owner).unwrap().state.word();
    assert_eq!(
        (["maintenance", "cargo", "finance"].map(state), tasks.len()),
        (["escalated", "failed", "completed"], 7)
    );
}

#[tokio::test]
async fn the_tasks_of_a_failed_case_are_cancelled_and_not_worked_on() {
    let (store, event) = loaded("spare-aircraft").await;
    let case = store.case(&CaseId::of(&event));
    for request in [payload("open"), json!({"action": "fail", "case_id": case.id(), "error": "scripted"})] {
        skymarshal_coordinator::handle(context(&store), serde_json::from_value(request).unwrap()).await.unwrap();
    }
    assert_eq!(case.tasks().await.unwrap().iter().filter(|task| task.state == TaskState::Cancelled).count(), 7);
    let reply = call_agent(Agent::Cargo, context(&store), serde_json::from_value(payload("phase-1")).unwrap()).await;
    assert!(reply.unwrap().error.is_some() && case.checkpoints(None).await.unwrap().is_empty());
}
