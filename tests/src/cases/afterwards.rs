//! What the operation shows, and what can be sent out, once a case has been decided in one way or another.

use serde_json::{Value, json};

use super::{Service, airline, column, grounded, said};

const FIRST: &str = "ZZ1/2026-12-14/FRA";

async fn story(service: &Service) -> Value {
    service.get(&format!("/v1/network/reasons?legs={FIRST}")).await
}

#[tokio::test]
async fn ending_a_decided_disruption_keeps_the_actual_times() {
    let service = Service::on(airline(2)).await.at("14:10");
    let (path, _) = service.hear("MVT\nZZ1/14.T0.FRA\nAD1400/1410 EA1500 VIE\nDL41/0200").await;
    service.act(&path, "outside-decision", json!({ "reason": "by phone" })).await;
    let before = service.board(&["expected_departure", "state"]).await;
    assert_eq!(service.act(&path, "withdraw", json!({})).await.0, 200);
    assert_eq!(
        (service.board(&["expected_departure", "state"]).await, &*before[0]),
        (before.clone(), "ZZ1 14:00 departed")
    );
}

#[tokio::test]
async fn an_approved_diversion_still_reads_as_one() {
    let service = Service::on(airline(2)).await.at("12:20");
    let (path, _) = service.report(&said("ZZ1 diverted to MUC, arriving 12:45Z, medical")).await;
    assert_eq!(service.approve(&path).await.0, 200);
    assert_eq!(service.board(&["state", "diverted_to", "bound_for"]).await[0], "ZZ1 diverted MUC VIE");
    assert!(story(&service).await["legs"][0]["reason"].as_str().unwrap().starts_with("ZZ1 is diverted to MUC"));
}

#[tokio::test]
async fn a_legs_story_has_an_undo_and_a_decision_taken_outside() {
    let service = Service::on(airline(2)).await;
    let (path, case) = service.report(&grounded("T0")).await;
    service.approve(&path).await;
    assert_eq!(service.board(&["published_tail"]).await[0], "ZZ1 T0");
    service.act(&path, "undo", json!({})).await;
    service.work().await;
    assert_eq!(service.board(&["published_tail"]).await[0], "ZZ1 null");
    let asm = service.get(&format!("{path}/options/undo/asm?revision=2")).await;
    assert!(asm.as_str().unwrap().contains("Y180 T0"), "{asm}");
    service.act(&path, "outside-decision", json!({ "reason": "by phone", "legs": case["options"][0]["legs"] })).await;
    let story = story(&service).await;
    let changes = json!(column(&story["changes"], "text")).to_string();
    for words in ["(since undone)", "was taken back", "a decision taken outside gave it SPARE"] {
        assert!(changes.contains(words), "{words}: {story}");
    }
    assert_eq!(story["legs"][0]["former_tail"], "T0");
}

#[tokio::test]
async fn after_better_news_ones_own_plan_takes_the_place_of_the_approved_one() {
    for is_approved in [true, false] {
        let service = Service::on(airline(2)).await;
        let (first, case) = service.report(&said("ZZ1 delayed 5 hours, hydraulic leak")).await;
        assert_eq!(case["options"][0]["legs"][0]["tail"], "SPARE");
        service.approve(&first).await;
        let (path, _) = service.report(&said("ZZ1 delayed 20 minutes, hydraulic leak")).await;
        let legs = json!([{ "leg": FIRST, "delay_minutes": 55 }, { "leg": "ZZ2/2026-12-14", "delay_minutes": 55 }]);
        let case = service.again(&path, "revise", json!({ "what_if": { "plan": legs } })).await;
        let own = &case["own_plan"];
        let again = service.again(&path, "revise", json!({ "what_if": { "plan": own["legs_afresh"] } })).await;
        assert_eq!((&again["own_plan"]["legs"], &again["own_plan"]["cost"]), (&own["legs"], &own["cost"]));
        let (act, body) = match is_approved {
            true => ("approve", json!({ "option": "own", "revision": again["revision"] })),
            false => ("outside-decision", json!({ "reason": "by phone", "legs": legs, "as_own_plan": true })),
        };
        let (status, answer) = service.act(&path, act, body).await;
        assert_eq!(status, 200, "{answer}");
        assert_eq!(service.board(&["departure", "tail"]).await[..2], ["ZZ1 12:55 T0", "ZZ2 14:25 T0"]);
    }
}

#[tokio::test]
async fn with_no_estimate_ones_own_plan_is_priced_for_every_end_like_an_option() {
    let service = Service::on(airline(2)).await;
    let (path, case) = service.report(&said("FRA closed from 11:00Z, snow, no estimate")).await;
    let last = case["options"].as_array().unwrap().last().unwrap();
    let own = &service.again(&path, "revise", json!({ "what_if": { "plan": last["legs"] } })).await["own_plan"];
    assert!(own["expected_total"].is_string() && own["outcomes"].as_array().unwrap().len() == 3, "{own}");
}
