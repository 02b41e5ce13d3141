//! The watch list.

use serde_json::json;

use super::{Service, column, files, said};

#[tokio::test]
async fn what_is_near_to_breaking_is_listed_by_its_time_to_act_and_opens_a_case() {
    let mut files = files(3);
    files.insert("curfews.csv", "airport,from,to,movements\nVIE,14:50,06:00,departures\n".into());
    files.insert("maintenance.csv", "tail,airport,start,end\nT1,FRA,2026-12-14T14:50Z,2026-12-14T20:00Z\n".into());
    files.entry("flights.csv").and_modify(|it| *it += "ZZ9,FRA,LIS,2026-12-14T15:20Z,2026-12-14T18:20Z,SPARE\n");
    files.insert(
        "bookings.csv",
        "booking_id,passengers,cabin,fare,legs\nB1,9,Y,99,ZZ2/2026-12-14 ZZ9/2026-12-14\n".into(),
    );
    files
        .entry("duties.csv")
        .and_modify(|it| *it = it.replace("C2,flight,2026-12-14T11:00Z", "C2,flight,2026-12-14T03:45Z"));
    let service = Service::with_files(&files).await;
    service.hear("MVT\nZZ1/14.T0.FRA\nED141208").await;
    service.hear("TAF EDDH 140900Z 1410/1512 VRB02KT 9999 FEW025\nTEMPO 1412/1415 0200 FG VV001=").await;

    let warnings = service.get("/v1/watch").await["warnings"].clone();
    assert!(column(&warnings, "act_by").is_sorted_by_key(|by| by.as_str()));
    let mut kinds = Vec::from_iter(column(&warnings, "kind").into_iter().filter_map(|kind| kind.as_str()));
    kinds.sort_unstable();
    assert_eq!(kinds, ["connection", "crew", "curfew", "hangar_slot", "weather"], "{warnings:#}");

    let weather = warnings.as_array().unwrap().iter().find(|warning| warning["kind"] == "weather").unwrap();
    assert_eq!(weather["act_by"], "2026-12-14T11:30:00Z");
    let (status, opened) =
        service.call("POST", &format!("/v1/watch/{}/open", weather["id"].as_str().unwrap()), json!({})).await;
    service.work().await;
    let case = service.get(&format!("/v1/cases/{}", opened["case_id"].as_str().unwrap())).await;
    assert_eq!((status, &case["baseline"]["legs"][0]["arrival"]), (202, &json!("2026-12-14T15:00:00Z")));
    assert_eq!(service.call("POST", "/v1/watch/watch-0/open", json!({})).await.0, 404);

    service.report(&said("T1 AOG, no estimate")).await;
    assert!(column(&service.get("/v1/watch").await["warnings"], "kind").contains(&&json!("no_estimate")));
}
