//! The API and the queue, in the ways that the emulator's gateway and state machine will not fail.

use std::sync::{Arc, Mutex};

use aws_sdk_sfn::config::retry::RetryConfig;
use aws_sdk_sfn::config::{BehaviorVersion, Credentials, Region};
use axum::http::StatusCode;
use axum::{Json, Router};
use model::event::LARGEST_EVENT_BYTES;
use serde_json::{Value, json};
use skymarshal::embedded;
use skymarshal_shared::{CaseService, Store};

use crate::support::{payload, serve};

/// An inbox whose Step Functions is down for the first `outages` calls, and the executions that it has started.
async fn cases(outages: usize) -> (CaseService, Arc<Mutex<Vec<Value>>>) {
    let (started, outages) = (Arc::new(Mutex::new(Vec::new())), Arc::new(Mutex::new(0..outages)));
    let executions = started.clone();
    let address = serve(Router::new().fallback(async move |body: String| {
        let (request, mut executions) = (serde_json::from_str::<Value>(&body).unwrap(), executions.lock().unwrap());
        if outages.lock().unwrap().next().is_some() {
            (StatusCode::SERVICE_UNAVAILABLE, Json(json!({})))
        } else if executions.contains(&request) {
            (StatusCode::BAD_REQUEST, Json(json!({ "__type": "ExecutionAlreadyExists" })))
        } else {
            executions.push(request);
            (StatusCode::OK, Json(json!({ "executionArn": "execution", "startDate": 0 })))
        }
    }))
    .await;
    let config = aws_sdk_sfn::Config::builder()
        .behavior_version(BehaviorVersion::v2026_12_14())
        .endpoint_url(format!("http://{address}"))
        .region(Region::from_static("local"))
        .credentials_provider(Credentials::new("test", "test", None, None, "test"))
        .http_client(aws_smithy_http_client::Builder::new().build_http())
        .retry_config(RetryConfig::disabled());
    (CaseService::new(Store::new(embedded::table().await.unwrap()), config.build(), "machine".to_owned()), started)
}

async fn call(cases: &CaseService, payload: Value) -> (u16, Value) {
    let request = lambda_http::request::from_str(&payload.to_string()).unwrap();
    let (head, body) = skymarshal_api::handle(skymarshal_api::router(cases.clone()), request).await.into_parts();
    let body: Value = serde_json::from_slice(&axum::body::to_bytes(body, usize::MAX).await.unwrap()).unwrap();
    if !head.status.is_success() {
        assert_eq!(head.headers["content-type"], "application/problem+json");
        assert_eq!(body["status"], head.status.as_u16());
    }
    (head.status.as_u16(), body)
}

#[tokio::test]
async fn a_request_that_no_authorizer_has_seen_is_refused() {
    let (cases, started) = cases(0).await;
    for name in ["post-disruption", "get-case"] {
        for authorizer in [Value::Null, json!({ "claims": {} }), json!({ "claims": { "sub": "" } })] {
            let mut request = payload(name);
            request["requestContext"]["authorizer"] = authorizer;
            assert_eq!(call(&cases, request).await.0, 401);
        }
    }
    assert!(started.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_case_that_failed_to_start_starts_once_when_its_event_is_sent_again() {
    let (cases, started) = cases(1).await;
    assert_eq!(call(&cases, payload("post-disruption")).await.0, 503);
    let (status, body) = call(&cases, payload("post-disruption")).await;
    assert_eq!(status, 202);
    assert_eq!(call(&cases, payload("post-disruption")).await, (202, body.clone()));
    let execution = json!({ "stateMachineArn": "machine", "name": body["case_id"], "input": body.to_string() });
    assert_eq!(*started.lock().unwrap(), [execution]);
}

#[tokio::test]
async fn every_other_request_gets_a_problem_document() {
    let (cases, _) = cases(0).await;
    for (method, path, body, status) in [
        ("GET", "/v1/cases/nonsense", String::new(), 404),
        ("GET", "/v1/cases/%ff", String::new(), 404),
        ("GET", "/v2", String::new(), 404),
        ("DELETE", "/v1/disruptions", String::new(), 405),
        ("POST", "/v1/disruptions", String::new(), 400),
        ("POST", "/v1/disruptions", " ".repeat(LARGEST_EVENT_BYTES + 1), 413),
    ] {
        let mut request = payload("post-disruption");
        (request["httpMethod"], request["path"], request["body"]) = (json!(method), json!(path), json!(body));
        assert_eq!(call(&cases, request).await.0, status, "{method} {path}");
    }
}

#[tokio::test]
async fn the_queue_hears_of_exactly_the_messages_that_failed() {
    let (cases, started) = cases(1).await;
    let event = |id: &str, report: &str| json!({ "id": id, "report": report }).to_string();
    let messages = [
        ("unstarted", event("a", "late")),
        ("taken", event("b", "late")),
        ("broken", "{".to_owned()),
        ("repeated", event("b", "late")),
        ("conflicting", event("b", "later")),
    ];
    let batch = json!({ "Records": messages.map(|(id, body)| json!({ "messageId": id, "body": body })) });
    let response = skymarshal_intake::handle(cases, serde_json::from_value(batch).unwrap()).await.unwrap();
    let failed = response.batch_item_failures.iter().map(|failure| failure.item_identifier.as_str());
    assert_eq!(Vec::from_iter(failed), ["unstarted", "broken", "conflicting"]);
    assert_eq!(started.lock().unwrap().len(), 1);
}
