//! Fresh files under the decisions.

use serde_json::{Value, json};

use super::{Service, files, grounded, lone_aircraft, said};

const HEADER: &str = "booking_id,passengers,cabin,fare,legs,name\n";

async fn put(service: &Service, query: &str, files: Value) -> Value {
    let (status, loaded) = service.call("PUT", &format!("/v1/network{query}"), json!({ "files": files })).await;
    assert_eq!(status, 200, "{loaded}");
    loaded
}

#[tokio::test]
async fn any_or_all_files_keep_approvals_movements_and_disruptions_until_a_fresh_start() {
    let service = Service::with_files(&files(3)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    service.approve(&path).await;
    service.hear("MVT\nZZ3/14.T1.FRA\nED141205").await;
    service.report(&said("ZZ6 delayed 40 minutes, ATC")).await;
    let fields = ["departure", "expected_departure", "tail"];
    let before = service.board(&fields).await;

    let bookings = json!({ "bookings.csv": format!("{HEADER}B1,7,Y,99,ZZ1/2026-12-14,A Passenger\n") });
    assert_eq!(put(&service, "", bookings).await["misfits"], json!([]));
    assert_eq!(
        (service.board(&fields).await, service.board(&["passengers"]).await.remove(0)),
        (before.clone(), "ZZ1 7".into())
    );
    assert_eq!(put(&service, "", json!(files(4))).await["misfits"], json!([]));
    assert_eq!(service.board(&fields).await[..6], before);

    assert_eq!(service.act(&path, "undo", json!({})).await.0, 200);
    assert_eq!(service.board(&["tail"]).await[0], "ZZ1 T0");
    put(&service, "?afresh=true", json!(files(3))).await;
    assert_eq!(service.board(&["expected_departure"]).await[2], "ZZ3 12:00");
}

#[tokio::test]
async fn what_no_longer_fits_is_listed_and_opens_a_case() {
    let mut without_spare = files(2);
    without_spare.entry("aircraft.csv").and_modify(|fleet| *fleet = fleet.replace("SPARE,A320,180,30,FRA\n", ""));
    let service = Service::with_files(&files(2)).await;
    service.approve(&service.report(&grounded("T0")).await.0).await;
    let loaded = put(&service, "", json!(without_spare)).await;
    assert_eq!(loaded["misfits"][0], "ZZ1/2026-12-14/FRA was given to SPARE, which the files no longer have");
    let path = format!("/v1/cases/{}", loaded["case_id"].as_str().unwrap());
    assert_eq!(
        (service.get(&path).await["status"].clone(), service.open_cases().await),
        (json!("escalated"), vec![path.clone()])
    );
    assert_eq!(service.get(&format!("{path}/audit")).await["events"][0]["kind"], "uploaded");
    let case = service.again(&path, "revise", json!({})).await;
    assert_eq!(
        case["baseline"]["legs"][0]["departure"], "2026-12-14T20:00:00Z",
        "the aircraft is still broken: {case}"
    );
}

#[tokio::test]
async fn a_new_booking_on_a_cancelled_leg_is_not_lost_and_does_not_bring_the_leg_back() {
    let service = Service::with_files(&lone_aircraft()).await;
    service.approve(&service.report(&said("ZZ2 cancelled")).await.0).await;
    let bookings = lone_aircraft()["bookings.csv"].clone() + "LATE,2,Y,99,ZZ2/2026-12-14\n";
    let loaded = put(&service, "", json!({ "bookings.csv": bookings })).await;
    let misfit = "ZZ2/2026-12-14/VIE is cancelled, and the files put 1 booking on it with no other flight: LATE";
    assert_eq!(
        (&loaded["misfits"], service.board(&["state"]).await.pop().unwrap()),
        (&json!([misfit]), "ZZ2 cancelled".into())
    );
}

#[tokio::test]
async fn a_whole_network_says_what_it_leaves_out() {
    let loaded = put(&Service::with_files(&files(1)).await, "", json!(lone_aircraft())).await;
    assert!(loaded["warnings"][0].as_str().unwrap().starts_with("The network no longer has crew"), "{loaded}");
}
