//! The audit trail, replay, erasure, and changes to the network.

use serde_json::{Value, json};
use skymarshal_tickets::sweep_cases;

use super::{Service, airline, column, grounded, hours_on};

const PERSONAL: [&str; 4] = ["hydraulic leak", "chief pilot", "duty-manager", "Smell of fuel"];

/// A case in which people have left each of [`PERSONAL`].
async fn applied() -> (Service, String, Value) {
    let service = Service::on(airline(1)).await;
    let remark = json!({ "remarks": [{ "tail": "T0", "text": "Smell of fuel" }] });
    assert_eq!(service.call("PATCH", "/v1/network", remark).await.0, 200);
    let event = json!({ "id": "leak", "report": "ZZ1 delayed 3 hours, hydraulic leak" });
    let (path, _) = service.report(&event).await;
    assert_eq!(service.act(&path, "approve", json!({ "option": "A", "consent_by": "chief pilot" })).await.0, 200);
    (service, path, event)
}

async fn everything(service: &Service, path: &str) -> (String, Value) {
    let trail = service.get(&format!("{path}/audit")).await["events"].clone();
    (format!("{trail}{}", service.get(path).await), trail)
}

#[tokio::test]
async fn the_trail_has_the_input_each_agents_findings_and_the_decision_in_order() {
    let (service, path, event) = applied().await;
    let (_, trail) = everything(&service, &path).await;
    let mut kinds = column(&trail, "kind");
    assert_eq!(kinds.iter().filter(|kind| **kind == "findings").count(), 14);
    kinds.retain(|kind| ["reported", "opened", "findings", "decision", "approved"].iter().any(|own| kind == own));
    kinds.dedup();
    assert_eq!(kinds, ["reported", "opened", "findings", "decision", "approved"]);
    assert_eq!(json!([trail[0]["who"], trail[0]["details"]["event"]]), json!(["duty-manager", event]));
    let times = column(&trail, "at").into_iter().map(|at| at.as_str().unwrap().parse::<jiff::Timestamp>().unwrap());
    assert!(times.is_sorted());
    let page = service.get(&format!("{path}/audit?limit=2&cursor=2")).await;
    assert_eq!(json!([column(&page["events"], "number"), page["next"]]), json!([[3, 4], "4"]));
}

#[tokio::test]
async fn a_case_replays_on_its_own_data_after_the_network_has_been_replaced() {
    let (service, path, _) = applied().await;
    service.cases.store.networks.load(airline(3)).await.unwrap();
    let (_, replay) = service.act(&path, "replay", Value::Null).await;
    assert_eq!(json!([replay["matches"], replay["search"]]), json!([true, "same"]), "{replay}");
    assert_eq!(replay["options"][0]["total"], service.get(&path).await["options"][0]["cost"]["total"]);
}

#[tokio::test]
async fn a_case_replays_by_the_prices_that_it_stored_and_not_by_this_builds() {
    let service = Service::on(airline(1)).await;
    let path = service.accept(&grounded("T0")).await;
    let situation = model::situation::Situation::undisturbed(airline(1), None).unwrap();
    let (rules, prices) = situation.config_in_force().unwrap();
    let swap = prices.lines().find(|line| line.starts_with("swap =")).unwrap();
    let case = service.cases.store.case(&path.rsplit('/').next().unwrap().parse().unwrap());
    case.save_config((rules, prices.replace(swap, "swap = 1"))).await.unwrap();
    service.work().await;
    let (_, replay) = service.act(&path, "replay", Value::Null).await;
    // Two swaps at 1, and two changes at 40.
    assert_eq!(json!([replay["matches"], replay["options"][0]["total"]]), json!([false, "82.00"]), "{replay}");
}

#[tokio::test]
async fn erasure_and_the_end_of_retention_remove_personal_data_and_keep_the_trail() {
    for by_hand in [true, false] {
        let (service, path, event) = applied().await;
        sweep_cases(&service.cases, hours_on(24 * 89)).await.unwrap();
        let (text, before) = everything(&service, &path).await;
        assert!(PERSONAL.iter().all(|words| text.contains(words)));
        assert_eq!(service.get("/v1/network/audit").await["events"][0]["who"], "duty-manager");
        let version = service.get(&path).await["data"]["version"].clone();
        if by_hand {
            service
                .cases
                .closing()
                .erase(&path.rsplit('/').next().unwrap().parse().unwrap(), Some("officer"))
                .await
                .unwrap();
        } else {
            sweep_cases(&service.cases, hours_on(24 * 91)).await.unwrap();
            let log = service.get("/v1/network/audit").await["events"].to_string();
            assert!(log.contains("changed") && !PERSONAL.iter().any(|words| log.contains(words)), "{log}");
            let old = format!("/v1/network?version={}", version.as_str().unwrap());
            assert_eq!(service.call("GET", &old, Value::Null).await.0, 404);
        }
        let (text, after) = everything(&service, &path).await;
        assert_eq!(PERSONAL.iter().find(|words| text.contains(**words)), None);
        assert_eq!(column(&after, "kind"), [column(&before, "kind"), vec![&json!("erased")]].concat());
        assert_eq!(service.legs().await[0]["tail"], "SPARE");
        assert_eq!(service.accept(&event).await, path);
        assert_eq!(service.call("POST", "/v1/disruptions", json!({ "id": "leak", "report": "[erased]" })).await.0, 409);
    }
}

#[tokio::test]
async fn a_handover_note_ends_with_the_retention_period() {
    let service = Service::on(airline(1)).await;
    assert_eq!(service.call("POST", "/v1/handover/notes", json!({ "text": "Call the chief pilot" })).await.0, 201);
    for (days, left) in [(89, 1), (91, 0)] {
        sweep_cases(&service.cases, hours_on(24 * days)).await.unwrap();
        assert_eq!(service.get("/v1/handover/notes").await["notes"].as_array().unwrap().len(), left);
    }
}

#[tokio::test]
async fn a_faulty_change_or_upload_names_its_place_and_changes_nothing() {
    let service = Service::on(airline(1)).await;
    let before = service.get("/v1/network").await;
    let remarks = json!([{ "tail": "T0", "text": "fine" }, { "tail": "T9", "text": "no such" }]);
    for (method, body, place) in [
        ("PATCH", json!({ "remarks": remarks }), "remarks[1].tail"),
        ("PATCH", json!({ "legs": [{ "leg": "ZZ9/2026-12-14" }] }), "legs[0].leg"),
        ("PUT", json!({ "files": { "flights.csv": "flight" } }), "airline.toml"),
    ] {
        let (status, problem) = service.call(method, "/v1/network", body).await;
        assert!(status == 422 && problem["detail"].as_str().unwrap().contains(place), "{problem}");
    }
    assert_eq!(service.get("/v1/network").await, before);
}
