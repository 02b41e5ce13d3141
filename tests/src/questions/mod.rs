//! Questions, from the words to the answer.

mod flow;
mod models;
mod plans;
mod quality;
mod reading;
mod running_plan;
mod sessions;
mod statements;

use std::sync::Arc;

use formats::sample::{DEFAULT_AIRCRAFT, DEFAULT_SEED, generate};
use model::event::Event;
use model::network::Network;
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal::analyst::{run_case, service_on};
use skymarshal_api::{Identity, Role};
use skymarshal_questions::{Answer, AnswerStatus, Ask, Questions};
use skymarshal_shared::CaseService;
use skymarshal_shared::models::Models;

use crate::cases::Service;
use crate::support::scenario;

const NOW: &str = "2026-12-14T08:20:00Z";

fn sample() -> Arc<Network> {
    Arc::new(load_network(generate(DEFAULT_AIRCRAFT, DEFAULT_SEED).files).unwrap())
}

async fn sample_room(models: Models) -> CaseService {
    service_on(sample(), Some(NOW.parse().unwrap()), models).await.unwrap()
}

/// With the scenario's clock, and its event still to come.
async fn scenario_room(name: &str, models: Models) -> (CaseService, Event) {
    let (network, event) = scenario(name);
    (service_on(network, event.at, models).await.unwrap(), event)
}

async fn disrupted(name: &str) -> CaseService {
    let (cases, event) = scenario_room(name, Models::default()).await;
    run_case(&cases, event).await.unwrap();
    cases
}

async fn ask(cases: &CaseService, question: &str) -> Answer {
    Questions::of(cases).ask("user", Ask::words(question)).await.unwrap()
}

async fn go_on(cases: &CaseService, question: &str) -> Answer {
    Questions::of(cases).ask("user", Ask { session: Some("talk".into()), ..Ask::words(question) }).await.unwrap()
}

async fn select(cases: &CaseService, sql: &str) -> Answer {
    Questions::of(cases).ask("user", Ask::statement(sql)).await.unwrap()
}

/// The rows, as arrays.
#[track_caller]
fn cells(answer: &Answer) -> Value {
    assert_eq!(answer.content.status, AnswerStatus::Answered, "{}: {}", answer.asked, answer.content.answer);
    json!(answer.content.table().rows)
}

/// Through the API.
async fn call(cases: &CaseService, (user, role): (&str, Role), method: &str, path: &str, body: Value) -> (u16, Value) {
    let mut service =
        Service::over(skymarshal::embedded::table().await.unwrap(), skymarshal_shared::cases::Clock::Wall);
    service.cases = cases.clone();
    service.send(Some(Identity::new(user, &[role])), method, path, body.to_string().into()).await
}
