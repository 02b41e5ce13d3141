//! A case from its report to each of its ends.

use serde_json::{Value, json};
use skymarshal_shared::CaseId;
use skymarshal_shared::cases::progress::{Admission, admit};
use skymarshal_tickets::sweep_cases;

use super::{Service, airline, column, grounded, hours_on};

fn said(id: &str, report: &str) -> Value {
    json!({ "id": id, "report": report })
}

#[tokio::test]
async fn an_answer_may_end_the_report_name_its_subject_or_say_it_all_again() {
    let service = Service::on(airline(2)).await;
    for (number, (report, answer)) in [
        ("ZZ1 is delayed", "45 minutes"),
        ("delayed 45 minutes", "ZZ1"),
        ("The Vienna flight is late", "ZZ1 delayed 45 minutes"),
    ]
    .into_iter()
    .enumerate()
    {
        let (path, case) = service.report(&said(&number.to_string(), report)).await;
        assert_eq!(case["status"], "needs_clarification");
        let case = service.again(&path, "clarify", json!({ "answer": answer })).await;
        let delay = &case["disruptions"][0];
        assert_eq!(
            json!([case["revision"], delay["leg"], delay["minutes"]]),
            json!([2, "ZZ1/2026-12-14/FRA", 45]),
            "{case}"
        );
        assert_eq!(service.act(&path, "clarify", json!({ "answer": answer })).await.0, 409);
        assert_eq!(service.get(&format!("{path}?revision=1")).await["status"], "needs_clarification");
    }
}

#[tokio::test]
async fn a_question_offers_candidates_and_answers_that_help_do_not_escalate() {
    let service = Service::on(airline(2)).await;
    let (path, case) = service.report(&said("pieces", "ZZ3 dly 30 min. ZZ91 has a problem, fog and hyd leak")).await;
    let asked = &case["clarification"];
    assert_eq!((asked["understood"].as_array().unwrap().len(), &asked["missing"][0]), (1, &json!("flight")), "{case}");
    assert!(asked["choices"][0]["answer"].as_str().unwrap().starts_with("ZZ"), "{case}");
    for answer in ["ZZ1", "delayed", "45 minutes"] {
        let case = service.again(&path, "clarify", json!({ "answer": answer })).await;
        assert_eq!(case["status"], "needs_clarification", "{case}");
    }
    let case = service.again(&path, "clarify", json!({ "answer": "a" })).await;
    assert_eq!(column(&case["disruptions"], "minutes"), [30, 45], "{case}");
    assert_eq!(case["disruptions"][1]["cause"], "technical");
    assert!(case.get("clarification").is_none());
}

#[tokio::test]
async fn three_answers_that_do_not_help_escalate_the_case_and_notify() {
    let service = Service::on(airline(2)).await;
    let (path, _) = service.report(&said("vague", "something is late")).await;
    for status in ["needs_clarification", "needs_clarification", "escalated"] {
        assert_eq!(service.again(&path, "clarify", json!({ "answer": "quite late" })).await["status"], status);
    }
    assert_eq!(service.notices().await, ["A recovery has been escalated"]);
}

#[tokio::test]
async fn later_cases_plan_around_a_disruption_until_it_is_withdrawn() {
    let service = Service::on(airline(2)).await;
    let (spare, _) = service.report(&grounded("SPARE")).await;
    assert_eq!(service.act(&spare, "reject", json!({})).await.1["status"], "rejected");
    let (path, case) = service.report(&grounded("T0")).await;
    assert_eq!(column(&case["earlier_disruptions"], "tail"), ["SPARE"]);
    assert_eq!(column(&case["disruptions"], "tail"), ["T0"]);
    let tails = |case: &Value| column(&case["options"][0]["legs"], "tail").into_iter().cloned().collect::<Vec<_>>();
    assert!(!tails(&case).contains(&json!("SPARE")));

    assert_eq!(
        service.act(&spare, "withdraw", json!({ "reason": "Wrong tail" })).await.1["ending"]["reason"],
        "Wrong tail"
    );
    assert_eq!(tails(&service.again(&path, "revise", json!({})).await), ["SPARE", "SPARE"]);
    assert_eq!(service.get("/v1/disruptions").await["disruptions"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn news_corrects_a_case_and_a_what_if_stays_until_it_is_replaced() {
    let service = Service::on(airline(2)).await;
    let (path, _) = service.report(&said("late", "ZZ1 delayed 3 hours, hydraulic leak")).await;
    let case = service.again(&path, "revise", json!({ "what_if": { "no_swap": ["all"] } })).await;
    assert_eq!(case["options"][0]["impact"]["swapped_legs"], 0);
    let case = service
        .again(&path, "revise", json!({ "report": "ZZ1 delayed 2 hours, hydraulic leak. ZZ3 delayed 20 minutes" }))
        .await;
    assert_eq!(column(&case["disruptions"], "minutes"), [120, 20]);
    assert_eq!(case["options"][0]["impact"]["swapped_legs"], 0);
    let case = service.again(&path, "revise", json!({ "what_if": {} })).await;
    assert_eq!(case["options"][0]["impact"]["swapped_legs"], 2);
    assert_eq!(service.act(&path, "approve", json!({ "option": "A", "revision": 3 })).await.0, 409);
    assert_eq!(service.act(&path, "approve", json!({ "option": "A", "revision": 4 })).await.0, 200);
}

#[tokio::test]
async fn a_revision_starts_from_the_last_plan_unless_that_was_turned_down() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&said("late", "ZZ1 delayed 3 hours, hydraulic leak")).await;
    let id: CaseId = path.rsplit('/').next().unwrap().parse().unwrap();
    let starts_from = async |revision| {
        let opened = service.cases.store.case(&id.run(revision)).opened().await.unwrap();
        Vec::from_iter(opened.previous.into_iter().filter_map(|leg| leg.tail))
    };
    service.again(&path, "revise", json!({ "report": "ZZ1 delayed 185 minutes, hydraulic leak" })).await;
    assert_eq!(starts_from(2).await, ["SPARE", "SPARE"]);
    assert_eq!(service.act(&path, "reject", json!({ "reason": "No" })).await.0, 200);
    service.again(&path, "revise", json!({})).await;
    assert_eq!(starts_from(3).await, [""; 0]);
}

#[tokio::test]
async fn news_for_a_case_that_has_not_run_yet_loses_nothing() {
    let service = Service::on(airline(2)).await;
    let path = service.accept(&said("late", "ZZ1 delayed 30 minutes")).await;
    let case = service.again(&path, "revise", json!({ "report": "ZZ3 delayed 20 minutes" })).await;
    assert_eq!(column(&case["disruptions"], "minutes"), [30, 20]);
}

#[tokio::test]
async fn a_case_warns_once_near_its_deadline_then_expires_and_can_be_solved_afresh() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    sweep_cases(&service.cases, hours_on(0)).await.unwrap();
    assert_eq!(service.notices().await, [""; 0]);
    for _ in 0..2 {
        sweep_cases(&service.cases, hours_on(0) + jiff::SignedDuration::from_mins(55)).await.unwrap();
    }
    sweep_cases(&service.cases, hours_on(2)).await.unwrap();
    assert_eq!(service.notices().await, ["A recovery is near its deadline", "A recovery has expired"]);
    assert_eq!(service.get(&path).await["status"], "expired");
    let (status, problem) = service.approve(&path).await;
    assert_eq!((status, &problem["fresh_solve"]), (409, &json!(format!("{path}/revise"))));
    assert_eq!(service.again(&path, "revise", json!({})).await["status"], "awaiting_approval");
}

#[tokio::test]
async fn a_run_that_never_ends_is_escalated_and_its_late_result_changes_nothing() {
    let service = Service::on(airline(1)).await;
    let path = service.accept(&grounded("T0")).await;
    sweep_cases(&service.cases, hours_on(2)).await.unwrap();
    service.work().await;
    let case = service.get(&path).await;
    assert_eq!(json!([case["status"], case["options"]]), json!(["escalated", []]));
    assert_eq!(service.again(&path, "revise", json!({})).await["status"], "awaiting_approval");
}

#[tokio::test]
async fn a_decision_taken_outside_is_recorded_with_what_it_breaks() {
    let service = Service::on(airline(1)).await;
    let (path, _) = service.report(&grounded("T0")).await;
    assert_eq!(service.act(&path, "outside-decision", json!({ "reason": " " })).await.0, 422);
    let legs = json!([{ "leg": "ZZ1/2026-12-14", "tail": "SPARE" }]);
    let (_, case) = service.act(&path, "outside-decision", json!({ "reason": "Agreed by phone", "legs": legs })).await;
    assert_eq!(json!([case["status"], case["ending"]["by"]]), json!(["decided_outside", "duty-manager"]));
    assert!(case["ending"]["notes"][0].as_str().unwrap().starts_with("T0"), "{}", case["ending"]);
    assert_eq!(service.legs().await[0]["tail"], "SPARE");
    assert_eq!(service.approve(&path).await.0, 409);
}

#[tokio::test]
async fn runs_take_turns_in_order_and_lists_page_without_gaps() {
    let service = Service::on(airline(3)).await;
    let mut ids = Vec::new();
    for (flight, minutes) in [(1, 90), (3, 20), (5, 50)] {
        let path = service.accept(&said(&flight.to_string(), &format!("ZZ{flight} delayed {minutes} minutes"))).await;
        ids.push(path.rsplit('/').next().unwrap().to_owned());
    }
    for (id, turn) in ids.iter().zip([Admission::Go, Admission::Go, Admission::Wait]) {
        assert_eq!(admit(&service.cases.store, &id.parse().unwrap(), 2).await.unwrap(), turn);
    }
    service.work().await;
    let first = service.get("/v1/cases?limit=2").await;
    let second = service.get(&format!("/v1/cases?limit=2&cursor={}", first["next"].as_str().unwrap())).await;
    ids.reverse();
    assert_eq!(json!([column(&first["cases"], "case_id"), column(&second["cases"], "case_id")].concat()), json!(ids));
    assert_eq!(second["next"], Value::Null);
    let open = service.get("/v1/cases?state=open").await;
    let deadlines = column(&open["cases"], "deadline")
        .into_iter()
        .map(|it| it.as_str().unwrap().parse::<jiff::Timestamp>().unwrap());
    assert!(deadlines.len() == 3 && deadlines.is_sorted());
}
