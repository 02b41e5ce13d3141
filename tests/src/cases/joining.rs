//! Which case news belongs to, and cases that become one, compete or are overtaken.

use serde_json::json;

use super::{Service, airline, column, files, grounded, said};

fn id(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

#[tokio::test]
async fn news_of_the_same_flight_revises_its_case_whether_or_not_that_has_run() {
    for has_run in [true, false] {
        let service = Service::on(airline(2)).await;
        let first = service.accept(&said("ZZ1 delayed 90 minutes, ATC")).await;
        if has_run {
            service.work().await;
        }
        let news = said("ZZ1 delayed 20 minutes, ATC");
        let (path, case) = service.report(&news).await;
        assert_eq!((&path, &case["revision"]), (&first, &json!(2)));
        assert_eq!(column(&case["disruptions"], "minutes"), [20]);
        assert_eq!(service.report(&news).await.1["revision"], 2, "a repeat changes nothing");
        assert_eq!(service.hear("MVT\nZZ1/14.T0.FRA\nED141400").await.0, first);
        assert_eq!(service.act(&path, "approve", json!({ "option": "A", "revision": 2 })).await.0, 409);
        assert_eq!(service.approve(&path).await.0, 200);
        assert_eq!(service.board(&["departure"]).await[0], "ZZ1 14:00");
        assert_eq!(column(&service.get("/v1/cases").await["cases"], "status"), ["applied"]);
    }
}

#[tokio::test]
async fn troubles_that_share_an_aircraft_become_one_case_and_part_if_the_later_is_withdrawn() {
    let service = Service::on(airline(2)).await;
    let (first, _) = service.report(&said("ZZ1 delayed 40 minutes, ATC")).await;
    let (second, case) = service.report(&said("ZZ2 delayed 2 hours, ATC")).await;
    assert_eq!((case["joined"].clone(), service.open_cases().await), (json!([id(&first)]), vec![second.clone()]));
    let earlier = service.get(&first).await;
    assert_eq!((&earlier["status"], &earlier["superseded_by"]), (&json!("superseded"), &json!(id(&second))));
    assert!(service.approve(&first).await.1["detail"].as_str().unwrap().contains(id(&second)));
    assert_eq!(service.report(&said("ZZ1 delayed 50 minutes, ATC")).await.0, second);

    service.act(&second, "withdraw", json!({})).await;
    service.work().await;
    assert_eq!(service.open_cases().await, [first.as_str()]);
    assert_eq!(service.approve(&first).await.0, 200);
    assert_eq!(service.board(&["departure"]).await[..2], ["ZZ1 12:40", "ZZ2 14:10"]);
}

#[tokio::test]
async fn two_cases_that_want_one_spare_say_so_and_are_solved_together() {
    let service = Service::on(airline(2)).await;
    let ((first, _), (second, case)) = (service.report(&grounded("T0")).await, service.report(&grounded("T1")).await);
    assert_eq!(case["rivals"], json!([{ "case_id": id(&first), "over": ["SPARE"] }]));
    let both = service.again(&second, "revise", json!({ "with": [id(&first)] })).await;
    assert_eq!((both["options"][0]["legs"].as_array().unwrap().len(), both.get("rivals")), (4, None));
    assert_eq!(service.approve(&second).await.0, 200);
    assert_eq!(service.open_cases().await, [""; 0]);
}

#[tokio::test]
async fn a_case_brings_along_those_that_are_part_of_it_and_what_was_asked_of_them() {
    for is_named in [true, false] {
        let service = Service::on(airline(3)).await;
        let (first, _) = service.report(&grounded("T0")).await;
        service.again(&first, "revise", json!({ "what_if": { "no_swap": ["ZZ1/2026-12-14"] } })).await;
        let (second, _) = service.report(&said("ZZ3 delayed 40 minutes, ATC")).await;
        service.again(&second, "revise", json!({ "with": [id(&first)] })).await;
        let (third, mut case) =
            service.report(&said(&format!("ZZ{} delayed 2 hours, ATC", if is_named { 5 } else { 4 }))).await;
        if is_named {
            case = service.again(&third, "revise", json!({ "with": [id(&second)] })).await;
        }
        for case in [case, service.again(&third, "revise", json!({})).await] {
            let legs = case["options"][0]["legs"].as_array().unwrap();
            let first_leg = legs.iter().find(|leg| leg["leg"] == "ZZ1/2026-12-14/FRA");
            assert_eq!(first_leg.map(|leg| &leg["tail"]), Some(&json!("T0")), "{case}");
            assert_eq!(case["asked"]["no_swap"], json!(["ZZ1/2026-12-14"]));
        }
        assert_eq!(service.open_cases().await, [third.as_str()]);
        service.act(&second, "withdraw", json!({})).await;
        assert_eq!(service.get(&first).await["superseded_by"], id(&third));
        if is_named {
            service.act(&first, "withdraw", json!({})).await;
            service.work().await;
        } else {
            service.again(&third, "revise", json!({ "what_if": {} })).await;
        }
        assert_eq!((service.get(&third).await["asked"].clone(), service.open_cases().await), (json!({}), vec![third]));
    }
}

#[tokio::test]
async fn a_withdrawn_case_takes_its_own_what_if_with_it_for_good_and_no_other() {
    let service = Service::on(airline(2)).await;
    let (first, _) = service.report(&said("ZZ1 delayed 40 minutes, ATC")).await;
    service.again(&first, "revise", json!({ "what_if": { "no_swap": ["all"], "no_cancel": ["all"] } })).await;
    let (second, _) = service.report(&said("ZZ3 delayed 40 minutes, ATC")).await;
    let own = json!({ "no_cancel": ["all"] });
    let both = service.again(&second, "revise", json!({ "what_if": own, "with": [id(&first)] })).await;
    assert_eq!(both["asked"]["no_swap"], json!(["all"]));
    service.approve(&second).await;
    service.act(&first, "withdraw", json!({})).await;
    service.act(&second, "undo", json!({})).await;
    service.work().await;
    assert_eq!(service.get(&second).await["asked"], own);
}

#[tokio::test]
async fn a_case_is_solved_again_when_news_overtakes_it_and_only_then() {
    let service = Service::on(airline(3)).await;
    let ((first, _), (second, _)) = (service.report(&grounded("T0")).await, service.report(&grounded("T1")).await);
    service.hear("MVT\nZZ5/14.T2.FRA\nED141204").await;
    service.sweep().await;
    assert_eq!(service.get(&second).await["revision"], 1);

    assert_eq!(service.approve(&first).await.0, 200);
    service.sweep().await;
    assert_eq!(service.get(&second).await["revision"], 2);
    let (status, problem) = service.act(&second, "approve", json!({ "option": "A" })).await;
    assert!(status == 409 && problem["fresh_solve"].is_string(), "{problem}");
    assert_eq!(service.approve(&second).await.0, 200);
}

#[tokio::test]
async fn a_case_whose_trouble_has_gone_closes() {
    let swap = |tail| format!("ASM\nUTC\nEQT\nZZ2/14DEC26\nJ 320 Y180 {tail}");
    let late = ["MVT\nZZ1/14.T0.FRA\nED141500".to_owned(), "MVT\nZZ1/14.T0.FRA\nED141200".to_owned()];
    for [trouble, cure] in [late, [swap("SPARE"), swap("T0")]] {
        let service = Service::on(airline(2)).await;
        let (path, _) = service.hear(&trouble).await;
        assert_eq!(service.open_cases().await, [path.as_str()]);
        service.hear(&cure).await;
        service.sweep().await;
        assert_eq!(service.get(&path).await["status"], "no_action", "{trouble}");
    }
}

#[tokio::test]
async fn twelve_unrelated_cases_are_approved_as_first_shown_beside_one_with_no_way_out() {
    let mut files = files(13);
    // Nobody can tell how long this deferral runs, so T12 may fly nothing.
    files.insert("defects.csv", "tail,item,category,found\nT12,unknown,A,2026-12-01T00:00Z\n".into());
    let service = Service::with_files(&files).await;
    let stuck = json!({ "id": "stuck", "report": "ZZ25 delayed 30 minutes, ATC", "what_if": { "no_cancel": ["all"], "no_swap": ["all"] } });
    assert_eq!(service.report(&stuck).await.1["status"], "escalated");
    let mut cases = Vec::new();
    for line in 0..12 {
        cases.push(service.report(&said(&format!("ZZ{} delayed {} minutes, ATC", 2 * line + 2, 20 + 8 * line))).await);
    }
    for (path, case) in cases.iter().rev() {
        let (status, approved) = service.act(path, "approve", json!({ "option": "A" })).await;
        assert_eq!((status, &approved["options"][0]["legs"]), (200, &case["options"][0]["legs"]), "{approved}");
        service.sweep().await;
    }
}

#[tokio::test]
async fn an_earlier_plan_may_put_a_leg_in_front_of_one_that_has_since_left() {
    let mut files = files(2);
    files.retain(|name, _| !["crew.csv", "duties.csv"].contains(name));
    let one_way = Vec::from_iter(files["flights.csv"].lines().filter(|line| !line.starts_with("ZZ2"))).join("\n");
    files.insert("flights.csv", one_way);
    let service = Service::with_files(&files).await;
    service.hear("MVT\nZZ1/14.T0.FRA\nAD141205").await;
    let mut event = grounded("T1");
    event["previous"] = json!([{ "leg": "ZZ3/2026-12-14", "tail": "T0", "departure": "2026-12-14T12:00Z" }]);
    let (_, case) = service.report(&event).await;
    assert_eq!(column(&case["options"][0]["legs"], "tail"), ["SPARE"; 2], "{case}");
}
