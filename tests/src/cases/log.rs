//! The log of changes: what a message costs, what every leg then shows, and versions that are rebuilt.

use futures::future::join_all;
use serde_json::json;

use super::{Service, airline, grounded, hours_on, said};

#[tokio::test]
async fn a_harmless_message_is_in_the_network_when_it_is_acknowledged_and_is_no_case() {
    let service = Service::on(airline(2)).await;
    let path = service.post_text("MVT\nZZ1/14.T0.FRA\nED141205").await;
    let board = service.board(&["departure", "expected_departure", "state"]).await;
    assert_eq!(board[..3], ["ZZ1 12:00 12:05 delayed", "ZZ2 13:30 13:35 delayed", "ZZ3 12:00 12:00 scheduled"]);
    let receipt = service.get(&path).await;
    assert_eq!(
        (&receipt["status"], &receipt["recorded"][0]),
        (&json!("no_action"), &json!("ZZ1/2026-12-14/FRA leaves at 12:05Z, 5 min late."))
    );
    assert_eq!(service.get(&format!("{path}/audit")).await["events"][0]["who"], "feed");

    assert_eq!(service.act(&path, "withdraw", json!({})).await.1["status"], "withdrawn");
    assert_eq!(service.board(&["expected_departure"]).await[0], "ZZ1 12:00");
    assert_eq!(service.act(&path, "erase", json!({})).await.1["report"], "[erased]");
    assert_eq!(service.get("/v1/cases").await["cases"], json!([]));
}

#[tokio::test]
async fn legs_show_what_is_known_whether_or_not_it_is_decided() {
    let service = Service::on(airline(3)).await.at("12:30");
    service.hear("MVT\nZZ1/14.T0.FRA\nAD1210").await;
    service.report(&said("ZZ4 cancelled")).await;
    service.report(&said("ZZ6 delayed 2 hours, ATC")).await;
    let board = service.board(&["departure", "expected_departure", "expected_arrival", "state", "assumed"]).await;
    let expected = [
        "ZZ1 12:00 12:10 13:10 departed null",
        "ZZ2 13:30 13:40 14:40 delayed null",
        "ZZ3 12:00 12:00 13:00 departed true",
        "ZZ4 13:30 13:30 14:30 cancelled null",
        "ZZ5 12:00 12:00 13:00 departed true",
        "ZZ6 13:30 15:30 16:30 delayed null",
    ];
    assert_eq!(board, expected);
}

#[tokio::test]
async fn every_version_is_rebuilt_by_a_process_that_never_saw_it_across_snapshots_and_uploads() {
    let (service, mut seen) = (Service::on(airline(3)).await, Vec::new());
    for minute in 1..=8 {
        service.post_text(&format!("MVT\nZZ3/14.T1.FRA\nED14120{minute}")).await;
        match minute {
            2 => assert_eq!(service.approve(&service.report(&grounded("T0")).await.0).await.0, 200),
            4 => skymarshal_tickets::sweep_cases(&service.cases, hours_on(25)).await.unwrap(),
            6 => assert_eq!(service.call("PUT", "/v1/network", json!({ "files": super::files(4) })).await.0, 200),
            _ => {}
        }
        let version = service.get("/v1/network").await["version"].as_str().unwrap().to_owned();
        seen.push((service.cases.store.networks.get(&version).await.unwrap(), version));
    }
    for (network, version) in &seen {
        assert!(service.at("10:00").cases.store.networks.get(version).await.unwrap() == *network, "{version}");
    }
    assert_eq!(service.at("10:00").legs().await, service.legs().await);
    let unknown = format!("/v1/network?version={}-99", &seen[0].1[..24]);
    assert_eq!(service.call("GET", &unknown, json!(null)).await.0, 404);
}

#[tokio::test]
async fn the_end_of_retention_takes_the_old_log_and_leaves_the_operation() {
    let service = Service::on(airline(2)).await;
    service.post_text("MVT\nZZ1/14.T0.FRA\nED141203").await;
    let old = service.get("/v1/network").await["version"].as_str().unwrap().to_owned();
    service.post_text("MVT\nZZ1/14.T0.FRA\nED141205").await;
    for hours in [25, 24 * 91] {
        skymarshal_tickets::sweep_cases(&service.cases, hours_on(hours)).await.unwrap();
    }
    let later = service.at("10:00");
    assert_eq!(later.board(&["expected_departure"]).await[0], "ZZ1 12:05");
    assert_eq!(later.call("GET", &format!("/v1/network?version={old}"), json!(null)).await.0, 404);
}

#[tokio::test(flavor = "multi_thread")]
async fn processes_that_write_at_once_lose_no_message_and_hold_up_no_approval() {
    let first = Service::on(airline(13)).await;
    let (path, _) = first.report(&grounded("T0")).await;
    let others = [first.at("10:00"), first.at("10:00"), first.at("10:00")];
    let feed = (1..=12).flat_map(|line| [(line, "FRA", 1, 1201), (line, ["VIE", "MUC", "HAM"][line % 3], 2, 1332)]);
    let texts = Vec::from_iter(
        feed.map(|(line, at, leg, time)| format!("MVT\nZZ{}/14.T{line}.{at}\nED14{time}", 2 * line + leg)),
    );
    let sent = join_all(texts.iter().enumerate().map(|(place, text)| others[place % 3].post_text(text)));
    let (_, approval) = tokio::join!(sent, first.approve(&path));
    assert_eq!(approval.0, 200, "{approval:?}");
    let board = first.board(&["expected_departure"]).await;
    assert_eq!(board.iter().filter(|leg| leg.ends_with("12:01") || leg.ends_with("13:32")).count(), 24, "{board:?}");
}
