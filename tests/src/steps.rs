//! The handlers one at a time, with the payloads in `events/`.

use model::finding::Agent;
use serde_json::{Value, json};
use skymarshal::driver::call_agent;
use skymarshal::embedded;
use skymarshal_shared::{Error, Store};

use crate::support::{context, loaded, payload, scenario};

async fn invoke(store: &Store, role: &str, payload: Value) -> Result<Value, Error> {
    macro_rules! call {
        ($handle:expr) => {
            Ok(json!($handle(context(store), serde_json::from_value(payload).unwrap()).await?))
        };
    }
    match Agent::ALL.into_iter().find(|agent| agent.word() == role) {
        Some(agent) => call!(|context, request| call_agent(agent, context, request)),
        None if role == "classifier" => call!(skymarshal_classifier::handle),
        None if role == "solver" => call!(skymarshal_solver::handle),
        None if role == "arbitrator" => call!(skymarshal_arbitrator::handle),
        None => call!(skymarshal_coordinator::handle),
    }
}

/// Each role with its payload's name, from opening a case to waiting for approval.
fn steps() -> Vec<(&'static str, &'static str)> {
    let phase = |name| Agent::ALL.map(|agent| (agent.word(), name));
    [
        &[("coordinator", "open"), ("classifier", "classify")][..],
        &phase("phase-1"),
        &[("coordinator", "close-phase-1"), ("solver", "solve")],
        &phase("phase-2"),
        &[("coordinator", "close-phase-2"), ("arbitrator", "arbitrate"), ("coordinator", "await-approval")],
    ]
    .concat()
}

async fn take(store: &Store, steps: &[(&str, &str)]) -> Vec<Value> {
    let mut replies = Vec::new();
    for (role, name) in steps {
        replies.push(invoke(store, role, payload(name)).await.unwrap());
    }
    replies
}

async fn result(store: &Store) -> Value {
    let id = payload("classify")["case_id"].as_str().unwrap().parse().unwrap();
    json!(store.case(&id).outcome().await.unwrap())
}

fn failure() -> Value {
    json!({ "action": "fail", "case_id": payload("classify")["case_id"], "error": "Solve failed: Internal" })
}

#[tokio::test]
async fn every_step_can_run_again_and_changes_nothing() {
    let (store, _) = loaded("spare-aircraft").await;
    let (replies, first) = (take(&store, &steps()).await, result(&store).await);
    assert_eq!(first["status"], "awaiting_approval");
    assert_eq!(take(&store, &steps()).await, replies);
    assert_eq!(result(&store).await, first);
}

#[tokio::test]
async fn a_case_keeps_the_network_that_it_opened_on() {
    let (store, _) = loaded("spare-aircraft").await;
    take(&store, &steps()[..1]).await;
    // This one has no spare.
    store.networks.load(scenario("curfew").0).await.unwrap();
    take(&store, &steps()).await;
    assert_eq!(result(&store).await["options"][0]["legs"][0]["tail"], "D-AZZB");
}

#[tokio::test]
async fn a_verdict_that_comes_after_its_phase_has_closed_is_ignored() {
    let (store, _) = loaded("spare-aircraft").await;
    take(&store, &steps()[..2]).await;
    let mut close = payload("close-phase-1");
    close["outcomes"][1] = json!({ "agent": "maintenance", "status": "timeout", "error": "Sandbox.Timedout" });
    assert_eq!(invoke(&store, "coordinator", close).await.unwrap()["proceed"], false);

    let late = take(&store, &[("maintenance", "phase-1"), ("arbitrator", "arbitrate")]).await;
    assert_eq!((&late[0]["status"], &late[1]["next"]), (&json!("timeout"), &json!("end")));
    assert_eq!(result(&store).await["agents"][1]["error"], "Sandbox.Timedout");
}

#[tokio::test]
async fn a_step_out_of_turn_is_refused_and_spoils_nothing() {
    let (store, _) = loaded("spare-aircraft").await;
    let refusal = async |role, payload| invoke(&store, role, payload).await.unwrap_err().name();
    assert_eq!(refusal("cargo", payload("phase-1")).await, "NotFound");
    assert_eq!(refusal("coordinator", payload("close-phase-1")).await, "NotFound");
    take(&store, &steps()[..1]).await;
    assert_eq!(refusal("cargo", payload("phase-2")).await, "NotFound");
    let mut third_round = payload("solve");
    third_round["round"] = json!(3);
    assert_eq!(refusal("solver", third_round).await, "BadRequest");

    take(&store, &steps()).await;
    assert_eq!(result(&store).await["gaps"], json!([]));
}

#[tokio::test]
async fn only_a_case_that_awaits_approval_expires() {
    let (store, _) = loaded("spare-aircraft").await;
    take(&store, &[("coordinator", "open"), ("coordinator", "expire")]).await;
    assert_eq!(result(&store).await["status"], "running");
    take(&store, &steps()).await;
    take(&store, &[("coordinator", "expire"), ("arbitrator", "arbitrate")]).await;
    assert_eq!(result(&store).await["status"], "expired");
}

#[tokio::test]
async fn a_failure_escalates_with_the_findings_so_far_and_a_late_decision_cannot_undo_it() {
    let (store, _) = loaded("spare-aircraft").await;
    take(&store, &steps()[..10]).await;
    invoke(&store, "coordinator", failure()).await.unwrap();
    take(&store, &steps()).await;
    let result = result(&store).await;
    assert_eq!((&result["status"], &result["reason"]), (&json!("escalated"), &failure()["error"]));
    assert_eq!(result["agents"].as_array().unwrap().len(), Agent::ALL.len());
}

#[tokio::test]
async fn a_table_with_no_network_escalates_and_says_how_to_load_one() {
    let store = Store::new(embedded::table().await.unwrap());
    assert_eq!(take(&store, &steps()[..1]).await[0]["proceed"], false);
    let result = result(&store).await;
    assert_eq!(result["status"], "escalated");
    assert!(result["reason"].as_str().unwrap().contains("skymarshal load"));
}

#[tokio::test]
async fn an_unknown_tail_is_asked_about() {
    let (store, _) = loaded("spare-aircraft").await;
    let mut open = payload("open");
    open["event"]["disruptions"][0]["tail"] = json!("D-AZZQ");
    assert_eq!(invoke(&store, "coordinator", open).await.unwrap()["proceed"], false);
    let result = result(&store).await;
    assert_eq!(result["status"], "needs_clarification");
    assert!(result["question"].as_str().unwrap().contains("D-AZZQ"));
}
