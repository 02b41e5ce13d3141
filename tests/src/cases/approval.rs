//! Approval: checked again, whole or not at all, and never twice for one reserve.

use serde_json::{Value, json};

use super::{NOW, Service, airline, column, grounded};

pub fn ill(member: &str) -> Value {
    let until = "2026-12-15T10:00:00Z";
    json!({ "id": member, "disruptions": [{ "kind": "crew_out", "crew_id": member, "from": NOW, "until": until, "cause": "crew" }] })
}

/// Approves both cases' first options at once, and checks that the reserve went to the one winner.
pub async fn race(service: &Service, events: &[Value; 2], reserve: &str) {
    let (one, two) = (service.report(&events[0]).await, service.report(&events[1]).await);
    for (_, case) in [&one, &two] {
        assert!(case["options"][0]["legs"].to_string().contains(reserve), "{}", case["options"][0]["legs"]);
    }
    let approve = async |path: &str| loop {
        match service.approve(path).await {
            (503, _) => {}
            answer => return answer,
        }
    };
    let mut answers = <[_; 2]>::from(tokio::join!(approve(&one.0), approve(&two.0)));
    answers.sort_by_key(|(status, _)| *status);
    let [(200, won), (409, lost)] = &answers else { panic!("{answers:?}") };
    assert!(lost["detail"].as_str().unwrap().contains(reserve), "{lost}");
    assert_eq!(column(&service.get("/v1/outbox").await["plans"], "case_id"), [&won["case_id"]]);
    let network = service.get("/v1/network").await;
    let flown = network["legs"].as_array().unwrap().iter().filter(|leg| leg["tail"] == reserve).count();
    let duty = network["duties"].as_array().unwrap().iter().find(|duty| duty["crew_id"] == reserve);
    let planned = won["options"][0]["legs"].as_array().unwrap().iter().filter(|leg| leg.to_string().contains(reserve));
    assert_eq!(flown + duty.map_or(0, |duty| duty["legs"].as_array().unwrap().len()), planned.count());

    let loser = lost["fresh_solve"].as_str().unwrap().strip_suffix("/revise").unwrap();
    if service.again(loser, "revise", json!({})).await["status"] == "awaiting_approval" {
        assert_eq!(service.approve(loser).await.0, 200);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_two_cases_that_want_the_last_reserve_exactly_one_wins() {
    race(&Service::on(airline(2)).await, &[grounded("T0"), grounded("T1")], "SPARE").await;
    race(&Service::on(airline(2)).await, &[ill("C0"), ill("C1")], "STANDBY").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn cases_that_have_nothing_in_common_are_all_applied() {
    let (service, mut paths) = (Service::on(airline(6)).await, Vec::new());
    for flight in [2, 4, 6, 8, 10, 12] {
        paths.push(
            service
                .report(&json!({ "id": format!("{flight}"), "report": format!("ZZ{flight} delayed 25 minutes, atc") }))
                .await
                .0,
        );
    }
    for path in &paths {
        assert_eq!(service.approve(path).await.1["status"], "applied");
    }
    assert_eq!(service.legs().await.iter().filter(|leg| leg["departure"] == "2026-12-14T13:55:00Z").count(), 6);
}

#[tokio::test]
async fn a_report_that_still_waits_for_its_turn_is_heeded() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    let before = service.legs().await;
    service.accept(&json!({ "id": "news", "report": "SPARE grounded until 18:00Z" })).await;
    let (status, problem) = service.approve(&path).await;
    assert_eq!(status, 409);
    assert!(problem["detail"].as_str().unwrap().contains("SPARE is out of service"), "{problem}");
    assert_eq!(service.legs().await, before);
    assert_eq!(service.get(&path).await["status"], "awaiting_approval");
}

#[tokio::test]
async fn an_option_that_needs_consent_records_whose_was_given() {
    let (service, event) = Service::of("far117-extension").await;
    let (path, case) = service.report(&event).await;
    let option =
        &case["options"].as_array().unwrap().iter().find(|it| it["legality"] == "needs_consent").unwrap()["id"];
    for refused in
        [json!({ "option": option }), json!({ "option": option, "consent_by": " " }), json!({ "option": "Z" })]
    {
        assert_eq!(service.act(&path, "approve", refused).await.0, 422);
    }
    let (_, case) = service.act(&path, "approve", json!({ "option": option, "consent_by": "the captain" })).await;
    assert_eq!(json!([case["status"], case["ending"]["consent_by"]]), json!(["applied", "the captain"]));
    assert_eq!(service.approve(&path).await.0, 409);
}

#[tokio::test]
async fn a_plan_of_over_500_legs_is_applied_whole_and_waits_in_the_outbox_until_it_is_taken() {
    let service = Service::on(airline(260)).await;
    let closure = json!({ "kind": "airport", "airport": "FRA", "from": NOW, "until": "2026-12-14T12:20:00Z", "cause": "weather" });
    let (path, case) = service.report(&json!({ "id": "fog", "disruptions": [closure] })).await;
    let planned = &case["options"][0]["legs"];
    assert!(planned.as_array().unwrap().len() > 500);
    assert_eq!(service.approve(&path).await.0, 200);
    let legs = service.legs().await;
    for planned in planned.as_array().unwrap() {
        assert_eq!(legs.iter().find(|leg| leg["leg"] == planned["leg"]).unwrap()["departure"], planned["departure"]);
    }
    let sent = &service.get("/v1/outbox").await["plans"][0];
    assert_eq!(&sent["plan"]["legs"], planned);
    assert_eq!(
        service.call("DELETE", &format!("/v1/outbox/{}", sent["id"].as_str().unwrap()), Value::Null).await.0,
        204
    );
    assert_eq!(service.get("/v1/outbox").await["plans"], json!([]));
    assert_eq!(service.get(&path).await["data"]["current"], false);
}
