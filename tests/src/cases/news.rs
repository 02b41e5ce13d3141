//! Cases that bear on each other: what is corrected, withdrawn or still in doubt.

use serde_json::json;

use super::{Service, airline, column, grounded, said};

#[tokio::test]
async fn a_fresh_solve_does_not_revive_news_that_was_corrected_in_the_same_minute() {
    let service = Service::on(airline(1)).await;
    let (first, _) = service.report(&said("ZZ1 delayed 90 minutes, ATC")).await;
    service.act(&first, "reject", json!({})).await;
    let (second, _) = service.report(&said("ZZ1 delayed 20 minutes, ATC")).await;
    assert_eq!(service.again(&first, "revise", json!({})).await["status"], "no_action");
    assert_eq!(service.approve(&second).await.0, 200);
    assert_eq!(service.legs().await[0]["departure"], "2026-12-14T12:20:00Z");
}

#[tokio::test]
async fn no_plan_carries_out_a_disruption_that_has_been_withdrawn() {
    for report in ["ZZ3 delayed 90 minutes, ATC", "ZZ3 cancelled", "ZZ3 diverted to LNZ, landing 12:50Z"] {
        let service = Service::on(airline(2)).await;
        let before = service.legs().await;
        let (wrong, _) = service.report(&said(report)).await;
        let (path, _) = service.report(&said("ZZ4 delayed 20 minutes, ATC")).await;
        service.act(&wrong, "withdraw", json!({})).await;
        let (status, problem) = service.approve(&path).await;
        assert!(status == 409 && problem["detail"].as_str().unwrap().contains("withdrawn"), "{report}: {problem}");
        service.again(&path, "revise", json!({})).await;
        assert_eq!(service.approve(&path).await.0, 200);
        assert_eq!(service.legs().await[..3], before[..3]);
    }
}

#[tokio::test]
async fn a_diversion_replaces_a_delay_that_it_contradicts() {
    let service = Service::on(airline(1)).await;
    service.report(&said("ZZ1 delayed 5 hours, ATC")).await;
    let (_, case) = service.report(&said("ZZ1 diverted to LNZ, landing 12:50Z")).await;
    assert_eq!(column(&case["disruptions"], "kind"), ["diversion"], "{case}");
    assert_eq!(service.get("/v1/disruptions").await["disruptions"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_change_by_hand_decides_no_other_case() {
    let service = Service::on(airline(2)).await;
    service.report(&said("ZZ2 cancelled")).await;
    let change = json!({ "legs": [{ "leg": "ZZ4/2026-12-14", "delay_minutes": 10 }] });
    assert_eq!(service.call("PATCH", "/v1/network", change).await.0, 200);
    assert!(service.legs().await.iter().all(|leg| leg["cancelled"] == false));
}

#[tokio::test]
async fn the_sound_part_of_an_unclear_event_is_heeded_and_kept() {
    let service = Service::on(airline(2)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    let (mut event, late) =
        (grounded("SPARE"), |leg| json!({ "kind": "delay", "leg": leg, "minutes": 20, "cause": "atc" }));
    event["disruptions"].as_array_mut().unwrap().push(late("ZZ9/2026-12-14"));
    let (unclear, case) = service.report(&event).await;
    assert_eq!(case["status"], "needs_clarification");
    assert_eq!(service.approve(&path).await.0, 409);
    let case = service.again(&unclear, "clarify", json!({ "disruptions": [late("ZZ3/2026-12-14")] })).await;
    assert_eq!(column(&case["disruptions"], "kind"), ["aircraft_out", "delay"]);
}

#[tokio::test]
async fn a_fresh_solve_does_not_hide_what_a_message_broke() {
    let service = Service::on(airline(2)).await;
    let (path, case) =
        service.report(&json!({ "id": "swap", "report": "ASM\nUTC\nEQT\nZZ2/14DEC26\nJ 320 Y180 SPARE" })).await;
    assert_eq!(case["status"], "escalated", "{case}");
    assert_eq!(service.again(&path, "revise", json!({})).await["status"], "escalated");
}
