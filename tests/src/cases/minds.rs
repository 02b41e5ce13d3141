//! Changes of mind: an undo, a part of a plan, a plan of one's own, and better news.

use serde_json::{Value, json};

use super::{Service, airline, column, grounded, lone_aircraft, out_until, said};

async fn last_sent(service: &Service) -> Value {
    service.get("/v1/outbox").await["plans"].as_array().unwrap().last().unwrap().clone()
}

#[tokio::test]
async fn an_undo_gives_back_the_schedule_and_the_rosters_says_so_and_opens_the_case_again() {
    for (event, message) in [(grounded("T0"), "Y180 T0"), (said("C0 sick today"), "")] {
        let service = Service::on(airline(2)).await;
        let schedule =
            async || (service.board(&["departure", "tail"]).await, service.get("/v1/network").await["duties"].clone());
        let ((path, case), before) = (service.report(&event).await, schedule().await);
        assert_eq!(service.act(&path, "undo", json!({})).await.0, 409);
        assert_eq!(service.approve(&path).await.1["can_undo"], true);
        assert_ne!(schedule().await, before);

        let (status, undone) = service.act(&path, "undo", json!({ "reason": "the spare is wanted elsewhere" })).await;
        assert_eq!((status, schedule().await), (200, before), "{undone}");
        let sent = last_sent(&service).await;
        assert!(sent["messages"]["asm"].as_str().unwrap().contains(message), "{sent}");
        assert!(sent["messages"]["crew"].as_str().unwrap().contains("\nC0,"), "{sent}");
        service.work().await;
        assert_eq!(service.get(&path).await["options"][0]["legs"], case["options"][0]["legs"]);
        assert_eq!(service.approve(&path).await.0, 200);
    }
}

#[tokio::test]
async fn what_has_happened_is_not_undone() {
    let service = Service::on(airline(2)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    service.approve(&path).await;
    let later = service.at("12:10");
    later.hear("MVT\nZZ1/14.SPARE.FRA\nAD1200").await;
    assert_eq!(later.act(&path, "undo", json!({})).await.0, 409, "only the spare is in Vienna");
    assert_eq!(later.board(&["tail"]).await[..2], ["ZZ1 SPARE", "ZZ2 SPARE"]);
}

#[tokio::test]
async fn a_delay_that_is_taken_back_leaves_passengers_their_notice() {
    let service = Service::with_files(&lone_aircraft()).await;
    let (path, _) = service.report(&said("ZZ1 delayed 3 hours, ATC")).await;
    service.approve(&path).await;
    let later = service.at("12:30");
    later.act(&path, "withdraw", json!({})).await;
    assert_eq!(later.act(&path, "undo", json!({})).await.0, 200);
    let board = later.board(&["departure", "expected_departure", "state"]).await;
    assert_eq!(board, ["ZZ1 12:00 13:30 delayed", "ZZ2 13:30 15:00 delayed"]);
    assert!(last_sent(&later).await["messages"]["asm"].as_str().unwrap().contains("FRA141330 VIE141430"));
    later.work().await;
    assert_eq!(later.approve(&path).await.0, 200);
    assert_eq!(later.board(&["departure"]).await, ["ZZ1 13:30", "ZZ2 15:00"]);
}

#[tokio::test]
async fn better_news_offers_to_bring_flights_forward_however_it_comes() {
    let message = |time: &str| said(&format!("MVT\nZZ1/14.T0.FRA\nED14{time}\nDL41"));
    for (bad, better) in [
        (out_until("T0", "14:50"), out_until("T0", "12:30")),
        (said("ZZ1 delayed 170 minutes, hydraulic leak"), said("T0 serviceable at 12:30Z")),
        (message("1450"), message("1230")),
    ] {
        let service = Service::with_files(&lone_aircraft()).await;
        service.approve(&service.report(&bad).await.0).await;
        let (path, case) = service.report(&better).await;
        assert_eq!(
            service.board(&["departure"]).await,
            ["ZZ1 14:50", "ZZ2 16:20"],
            "nothing moves until it is approved"
        );
        assert_eq!(case["options"][0]["actions"][0]["text"], "Bring ZZ1 forward by 2 h 20, to 12:30Z", "{case}");
        assert!(service.get(&format!("{path}/options/A/asm")).await.as_str().unwrap().contains("FRA141230"));
        let approval = service.approve(&path).await;
        assert_eq!(approval.0, 200, "{approval:?}");
        assert_eq!(service.board(&["departure", "expected_departure"]).await, ["ZZ1 12:30 12:30", "ZZ2 14:00 14:00"]);
    }
}

#[tokio::test]
async fn better_news_reinstates_a_flight_with_its_passengers_and_due_notice() {
    let service = Service::with_files(&lone_aircraft()).await;
    let mut bad = out_until("T0", "20:00");
    bad["disruptions"][0]["until"] = json!("2026-12-17T00:00:00Z");
    service.approve(&service.report(&bad).await.0).await;
    assert_eq!(service.board(&["state"]).await, ["ZZ1 cancelled", "ZZ2 cancelled"]);

    let later = service.at("11:00");
    let (path, case) = later.report(&said("T0 back in service")).await;
    assert_eq!(case["options"][0]["actions"][0]["text"], "Reinstate ZZ1, to leave at 13:00Z with T0", "{case}");
    assert!(later.get(&format!("{path}/options/A/asm")).await.as_str().unwrap().contains("RIN"));
    assert_eq!(later.approve(&path).await.0, 200);
    assert_eq!(later.board(&["departure", "passengers"]).await, ["ZZ1 13:00 100", "ZZ2 14:30 100"]);
}

#[tokio::test]
async fn another_fault_on_the_same_aircraft_is_no_better_news() {
    let service = Service::with_files(&lone_aircraft()).await;
    service.report(&said("T0 grounded until 16:00Z, hydraulic leak")).await;
    let (_, case) = service.report(&said("T0 grounded until 11:00Z, bird strike")).await;
    assert_eq!(case["baseline"]["legs"][0]["departure"], "2026-12-14T16:00:00Z");
}

#[tokio::test]
async fn a_part_that_is_legal_alone_is_carried_out_and_the_rest_stays_open() {
    let service = Service::on(airline(2)).await;
    let mut event = grounded("T0");
    let late = json!({ "kind": "delay", "leg": "ZZ3/2026-12-14", "minutes": 30, "cause": "atc" });
    event["disruptions"].as_array_mut().unwrap().push(late);
    let (path, case) = service.report(&event).await;
    let actions = case["options"][0]["actions"].as_array().unwrap();
    let swap = &actions.iter().find(|action| action["text"].as_str().unwrap().contains("SPARE")).unwrap()["id"];
    for (numbers, why) in [(json!([99]), "no action 99"), (json!([]), "name one")] {
        let (status, problem) = service.act(&path, "approve", json!({ "option": "A", "actions": numbers })).await;
        assert!(status == 422 && problem["detail"].as_str().unwrap().contains(why), "{problem}");
    }
    let (status, open) = service.act(&path, "approve", json!({ "option": "A", "actions": [swap] })).await;
    assert_eq!((status, &open["status"]), (200, &json!("running")), "{open}");
    let board = service.board(&["departure", "tail"]).await;
    assert_eq!(board, ["ZZ1 12:00 SPARE", "ZZ2 13:30 SPARE", "ZZ3 12:00 T1", "ZZ4 13:30 T1"]);
    let sent = last_sent(&service).await;
    assert_eq!((column(&sent["plan"]["legs"], "tail").len(), &sent["plan"]["legality"]), (2, &json!("legal")));

    service.work().await;
    assert_eq!(column(&service.get(&path).await["options"][0]["legs"], "delay_minutes"), [30, 30]);
    assert_eq!(service.approve(&path).await.1["status"], "applied");
    let asm = service.get(&format!("{path}/options/part/asm?revision=2")).await;
    assert!(asm.as_str().is_some_and(|asm| asm.contains("Y180 SPARE") && !asm.contains("ZZ003")), "{asm}");
    service.act(&path, "undo", json!({})).await;
    assert_eq!(service.board(&["departure", "tail"]).await[1..3], ["ZZ2 13:30 T0", "ZZ3 12:00 T1"]);
}

#[tokio::test]
async fn a_part_that_cannot_be_flown_alone_is_refused() {
    let service = Service::on(airline(2)).await;
    let trade = ["ZZ1", "ZZ2", "ZZ3", "ZZ4"].iter().zip(["T1", "T1", "T0", "T0"]);
    let plan = Vec::from_iter(trade.map(|(leg, tail)| json!({ "leg": format!("{leg}/2026-12-14"), "tail": tail })));
    let (path, _) = service
        .report(&json!({ "id": "own", "report": "SPARE grounded for 2 hours", "what_if": { "plan": plan } }))
        .await;
    let (status, problem) = service.act(&path, "approve", json!({ "option": "own", "actions": [1] })).await;
    assert!(status == 422 && problem["detail"].as_str().unwrap().contains("not legal alone"), "{problem}");
    assert_eq!(service.act(&path, "approve", json!({ "option": "own" })).await.0, 200);
    assert_eq!(service.board(&["tail"]).await, ["ZZ1 T1", "ZZ2 T1", "ZZ3 T0", "ZZ4 T0"]);
}

#[tokio::test]
async fn an_act_on_a_case_that_was_decided_since_it_was_seen_is_refused() {
    let service = Service::on(airline(1)).await;
    let (path, case) = service.report(&grounded("T0")).await;
    let seen = |case: &Value| json!({ "revision": case["revision"], "status": case["status"] });
    let (_, rejected) = service.act(&path, "reject", json!({ "seen": seen(&case) })).await;
    for verb in ["revise", "withdraw", "outside-decision"] {
        let mut body = if verb == "revise" { json!({}) } else { json!({ "reason": "by phone" }) };
        body["seen"] = seen(&case);
        assert_eq!(service.act(&path, verb, body).await.0, 409, "{verb}");
    }
    let revised = service.again(&path, "revise", json!({ "seen": seen(&rejected) })).await;
    assert_eq!(service.act(&path, "reject", json!({ "seen": seen(&case) })).await.0, 409);
    let (_, applied) = service.approve(&path).await;
    assert_eq!(service.act(&path, "undo", json!({ "seen": seen(&revised) })).await.0, 409);
    assert_eq!(service.act(&path, "undo", json!({ "seen": seen(&applied) })).await.0, 200);
}
