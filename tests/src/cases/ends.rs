//! Troubles whose end nobody knows.

use serde_json::{Value, json};

use super::{NOW, Service, airline, column, lone_aircraft, out_until, said};

fn amount(value: &Value) -> f64 {
    value.as_str().unwrap().parse().unwrap()
}

#[tokio::test]
async fn each_option_is_priced_for_each_end_and_ranked_by_their_mean() {
    let service = Service::on(airline(2)).await;
    let open = json!({ "id": "aog", "disruptions": [{ "kind": "aircraft_out", "tail": "T0", "from": NOW, "cause": "technical" }] });
    let (path, case) = service.report(&open).await;
    assert_eq!(case["disruptions"], open["disruptions"]);
    let mut means = Vec::new();
    for option in case["options"].as_array().unwrap() {
        let outcomes = option["outcomes"].as_array().unwrap();
        assert_eq!(
            column(&option["outcomes"], "until"),
            ["2026-12-14T12:00:00Z", "2026-12-14T15:00:00Z", "2026-12-15T00:00:00Z"]
        );
        let mean: f64 = outcomes.iter().map(|end| end["probability"].as_f64().unwrap() * amount(&end["total"])).sum();
        assert!((outcomes.iter().map(|end| end["probability"].as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 1e-9);
        assert!((mean - amount(&option["expected_total"])).abs() < 0.05, "{option}");
        means.push(mean);
    }
    assert!(means.is_sorted() && means.len() > 1, "{means:?}");
    // Waiting is free if the aircraft is back for its leg, and dearer than the spare on average.
    assert_eq!(column(&case["options"][0]["legs"], "tail"), ["SPARE"; 2]);
    assert_eq!(case["options"][0]["do_now"], json!([1]));
    assert_eq!(service.approve(&path).await.0, 200);
    assert_eq!(service.call("POST", &format!("{path}/replay"), json!({})).await.1["matches"], true);
}

#[tokio::test]
async fn nobody_borrows_an_aircraft_that_has_no_estimate() {
    let service = Service::on(airline(1)).await;
    service.report(&said("SPARE AOG, no estimate")).await;
    let (_, case) = service.report(&out_until("T0", "16:00")).await;
    let options = case["options"].as_array().unwrap();
    assert!(
        !options.is_empty() && options.iter().all(|option| !option["legs"].to_string().contains("SPARE")),
        "{case}"
    );
}

#[tokio::test]
async fn the_airlines_own_history_takes_the_place_of_the_default_and_an_estimate_of_both() {
    let mut files = lone_aircraft();
    let past = (0..20).map(|row| format!("technical,2026-11-01T00:00Z,2026-11-01T0{}:00Z\n", [3, 4, 6][row / 9]));
    files.insert("outages.csv", String::from_iter(["cause,start,end\n".to_owned()].into_iter().chain(past)));
    let service = Service::with_files(&files).await;
    let (path, case) = service.report(&said("T0 AOG, hydraulic leak, next update 11:30Z")).await;
    let option = &case["options"][0];
    assert_eq!(
        (&option["outcomes"][0]["until"], &option["next_update"]),
        (&json!("2026-12-14T13:00:00Z"), &json!("2026-12-14T11:30:00Z"))
    );

    let (same, case) = service.report(&out_until("T0", "12:40")).await;
    assert_eq!((same, case["options"][0].get("outcomes")), (path, None));
    assert_eq!(case["options"][0]["legs"][0]["departure"], "2026-12-14T12:40:00Z");
}
