use serde_json::{Value, json};
use skymarshal::driver::{Watch, call_agent, recover_watched};
use skymarshal_api::{Identity, Role};
use skymarshal_shared::run::Settings;
use tiers::Controls;

use super::demands;
use crate::cases::Service;
use crate::scripted_models::{Say, Server};
use crate::support::loaded;

const SETTINGS: Settings =
    Settings { iterations: Some(300), searches: Some(1), time_limit: 600.0, ..Settings::DEFAULT };

async fn recover(scenario: &str, report: Option<&str>, routing: Value) -> Value {
    let (store, mut event) = loaded(scenario).await;
    if let Some(report) = report {
        (event.report, event.disruptions) = (Some(report.to_owned()), Vec::new());
    }
    event.routing = demands(routing);
    json!(recover_watched(&store, &call_agent, event, SETTINGS, &Watch::default()).await.unwrap())
}

#[tokio::test]
async fn a_slight_delay_is_tier_1_and_a_closed_hub_tier_3() {
    for (report, tier) in
        [("ZZ412 delayed 5 minutes, ATC", 1), ("ZZ412 cancelled", 2), ("FRA closed for 6 hours, snow", 3)]
    {
        let result = recover("standby-crew", Some(report), json!({})).await;
        assert_eq!(
            (&result["effort"]["route"]["tier"], &result["effort"]["cache"]),
            (&json!(tier), &json!("never")),
            "{report}"
        );
        let stages = Vec::from_iter(result["effort"]["stages"].as_array().unwrap().iter().map(|stage| &stage["name"]));
        assert_eq!(stages[..4], ["coordinator", "phase 1", "solver", "phase 2"]);
    }
}

#[tokio::test]
async fn every_tier_finds_the_same_breaches() {
    for scenario in ["duty-past-discretion", "curfew", "spare-with-expired-deferral"] {
        let cheapest = recover(scenario, None, json!({ "tier": 1 })).await;
        let dearest = recover(scenario, None, json!({ "tier": 3 })).await;
        assert_eq!((&cheapest["tier"], &cheapest["baseline"]), (&json!(1), &dearest["baseline"]));
    }
}

#[tokio::test]
async fn a_spent_budget_cuts_the_models_and_nothing_else() {
    let (store, mut event) = loaded("standby-crew").await;
    store.controls.set(&Controls::from_toml(b"[budgets]\noverall_day = 0").unwrap()).await.unwrap();
    event.routing = demands(json!({ "tier": 3 }));
    let server = Server::saying([Say::Tool(json!({}))]).await;
    let watch = Watch::default().with_models(server.bedrock());
    let result = json!(recover_watched(&store, &call_agent, event, SETTINGS, &watch).await.unwrap());
    let by_the_rules = recover("standby-crew", None, json!({ "tier": 3 })).await;
    assert!(server.seen().is_empty());
    assert_eq!((&result["status"], &result["options"]), (&json!("awaiting_approval"), &by_the_rules["options"]));
    assert!(result["effort"]["budget"].is_string());
    assert!(result["agents"][0]["error"].as_str().unwrap().contains("overall daily budget"), "{}", result["agents"][0]);
}

#[tokio::test]
async fn a_second_round_runs_a_tier_higher_unless_a_tier_was_named() {
    for (routing, last) in [(json!({}), 3), (json!({ "tier": 2 }), 2)] {
        let (store, mut event) = loaded("duty-past-discretion").await;
        event.what_if = serde_json::from_value(json!({ "lock": ["ZZ413/2026-12-14"] })).unwrap();
        event.routing = demands(routing);
        let outcome = recover_watched(&store, &call_agent, event, SETTINGS, &Watch::default()).await.unwrap();
        let effort = outcome.effort.unwrap();
        assert_eq!((outcome.phases.len(), effort.route.tier, effort.tier, outcome.tier), (3, 2, last, Some(last)));
        assert_eq!(effort.escalations.len(), usize::from(last - 2));
    }
}

#[tokio::test]
async fn a_controller_raises_a_case_and_the_decision_is_counted() {
    let (service, mut event) = Service::of("spare-aircraft").await;
    event["routing"] = json!({ "tier": 2 });
    let (path, _) = service.report(&event).await;
    assert_eq!(service.act(&path, "revise", json!({ "next_tier": true })).await.0, 202);
    service.work().await;
    let effort = service.get(&path).await["effort"].clone();
    assert_eq!(effort["escalations"], json!([{ "from": 2, "to": 3, "cause": "request", "added_micro_dollars": 0 }]));
    assert_eq!(service.act(&path, "revise", json!({ "next_tier": true })).await.0, 422);
    assert_eq!(service.act(&path, "approve", json!({ "option": "A", "revision": 2 })).await.0, 200);

    let tiers = service.get("/v1/stats").await["tiers"].clone();
    let counts =
        |tier: &Value| ["tier", "served", "escalations", "judged", "right"].map(|name| tier[name].as_u64().unwrap());
    assert_eq!([counts(&tiers[0]), counts(&tiers[1])], [[2, 1, 0, 0, 0], [3, 1, 1, 1, 1]]);
}

#[tokio::test]
async fn bad_controls_and_demands_are_refused_and_spend_is_private() {
    let (service, mut event) = Service::of("spare-aircraft").await;
    event["routing"] = json!({ "min_accuracy": 95 });
    for (method, path, body, status, place) in [
        ("POST", "/v1/disruptions", event, 400, "routing.min_accuracy"),
        ("PUT", "/v1/controls", json!({ "budgets": { "alert_percent": 0 } }), 400, "budgets.alert_percent"),
        ("POST", "/v1/cache/clear", json!({ "pattern": " " }), 400, "pattern"),
        ("GET", "/v1/stats?days=0", Value::Null, 400, "days"),
        ("POST", "/v1/controls/promote", Value::Null, 409, "No experiment"),
    ] {
        let (got, problem) = service.call(method, path, body).await;
        assert!(got == status && problem["detail"].as_str().unwrap().contains(place), "{path}: {problem}");
    }
    for (path, status) in [("/v1/stats", 200), ("/v1/stats?user=queue", 403)] {
        assert_eq!(
            service.send(Some(Identity::new("onlooker", &[Role::Viewer])), "GET", path, Vec::new()).await.0,
            status
        );
    }
}
