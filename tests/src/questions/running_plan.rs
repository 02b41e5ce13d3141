//! What a controller asks of the day in hand: why, who is stranded, what is free, and what has changed.

use serde_json::{Value, json};
use skymarshal::analyst::run_case;
use skymarshal_api::Role;
use skymarshal_shared::CaseService;
use skymarshal_shared::models::Models;

use super::{ask, call, cells, sample_room, scenario_room, select};

/// Gives the case's id.
async fn report(cases: &CaseService, report: &str) -> String {
    let event = serde_json::from_value(json!({ "id": format!("report-{}", report.len()), "report": report }));
    run_case(cases, event.unwrap()).await.unwrap().outcome.case_id.to_string()
}

async fn act(cases: &CaseService, case: &str, act: &str, body: Value) {
    let (status, problem) =
        call(cases, ("user", Role::Controller), "POST", &format!("/v1/cases/{case}/{act}"), body).await;
    assert_eq!(status, 200, "{problem}");
}

async fn approved(scenario: &str) -> (CaseService, String) {
    let (cases, event) = scenario_room(scenario, Models::default()).await;
    let case = run_case(&cases, event).await.unwrap().outcome.case_id.to_string();
    act(&cases, &case, "approve", json!({ "option": "A" })).await;
    (cases, case)
}

async fn column(cases: &CaseService, question: &str, name: &str) -> Value {
    let answer = ask(cases, question).await;
    cells(&answer);
    answer.content.rows.iter().map(|row| row[name].clone()).collect()
}

async fn says(cases: &CaseService, question: &str, phrases: &[&str]) {
    let answer = ask(cases, question).await.content.answer;
    assert!(phrases.iter().all(|phrase| answer.contains(phrase)), "{question} -> {answer}");
}

#[tokio::test]
async fn now_and_next_go_by_the_clock_and_the_delays() {
    let cases = sample_room(Models::default()).await;
    report(&cases, "ZZ412 delayed 5 hours, hydraulic leak").await;
    assert_eq!(column(&cases, "next flight to Lisbon", "flight").await, json!(["ZZ144"]));
    assert_eq!(column(&cases, "next flight to Lisbon after 14:00Z", "flight").await, json!(["ZZ412"]));
    assert_eq!(column(&cases, "Is ZZ412 on time?", "delay_minutes").await, json!([300]));
    let answer = ask(&cases, "How many passengers are on ZZ412 right now?").await;
    let today = select(&cases, "SELECT passengers FROM legs WHERE leg = 'ZZ412/2026-12-14/FRA'").await;
    assert_eq!((cells(&answer), answer.content.period.as_deref()), (cells(&today), Some("On 2026-12-14.")));
    assert_eq!(ask(&cases, "How many flights leave FRA?").await.content.period.unwrap(), "The whole schedule.");
}

#[tokio::test]
async fn a_late_flight_goes_back_to_the_report_of_the_one_that_holds_it_up() {
    let cases = sample_room(Models::default()).await;
    says(&cases, "Why is ZZ414 late?", &["ZZ414 is on time"]).await;
    report(&cases, "ZZ412 delayed 4 hours, hydraulic leak").await;
    says(&cases, "Why is ZZ414 late?", &["minutes late", "D-AZZA, late in on ZZ413", "back to ZZ412", "technical"])
        .await;
    let held_up = column(&cases, "knock-on from ZZ412?", "flight").await;
    assert_eq!(held_up, json!(["ZZ413", "ZZ414", "ZZ415"]));
}

#[tokio::test]
async fn a_swap_is_explained_and_uses_the_spare_until_it_is_undone() {
    let (cases, case) = approved("spare-aircraft").await;
    says(&cases, "Why was ZZ412 swapped?", &["D-AZZB in place of D-AZZA", "D-AZZA is out of service"]).await;
    says(&cases, "Why was D-AZZA swapped?", &["D-AZZB in place of D-AZZA"]).await;
    assert_eq!(column(&cases, "Which flights were swapped today?", "flight").await, json!(["ZZ412", "ZZ413"]));
    assert_eq!(column(&cases, "Which spares are free now?", "tail").await, json!([]));
    let changed = "What changed in the last hour?";
    assert_eq!(column(&cases, changed, "kind").await, json!(["swap", "swap", "aircraft_out"]));

    act(&cases, &case, "undo", json!({})).await;
    assert_eq!(column(&cases, "Which flights were swapped today?", "flight").await, json!([]));
    assert_eq!(column(&cases, "Which spares are free now?", "tail").await, json!(["D-AZZB"]));
    assert!(column(&cases, changed, "kind").await.as_array().unwrap().contains(&json!("undo")));
    assert_eq!(column(&cases, "What changed before 09:00Z?", "kind").await, json!([]));
}

#[tokio::test]
async fn a_message_that_changes_the_aircraft_is_a_swap() {
    let (cases, _) = scenario_room("spare-aircraft", Models::default()).await;
    let change = |flight: &str| format!("ASM\nUTC\nEQT\n{flight}/14DEC26\nJ 320 Y180 DAZZB");
    report(&cases, &change("ZZ412")).await;
    says(&cases, "Why was ZZ412 swapped?", &["A message gave it D-AZZB in place of D-AZZA"]).await;
    assert_eq!(column(&cases, "any tail swaps in the last hour?", "source").await, json!(["message"]));
}

#[tokio::test]
async fn a_standby_who_is_called_or_sick_and_a_spare_that_cannot_fly_are_not_free() {
    let (cases, _) = scenario_room("standby-crew", Models::default()).await;
    let free = "How many standbys are free now?";
    assert_eq!(cells(&ask(&cases, free).await), json!([[6]]));
    report(&cases, "S3 sick today").await;
    assert_eq!(cells(&ask(&cases, free).await), json!([[5]]));
    assert_eq!(column(&cases, "Who is sick?", "crew_id").await, json!(["S3"]));

    let (cases, _) = approved("standby-crew").await;
    assert_eq!(cells(&ask(&cases, free).await), json!([[0]]));
    assert_eq!(cells(&ask(&cases, "How many standbys have been called out?").await), json!([[6]]));

    for (scenario, ids) in [("spare-aircraft", json!(["D-AZZB"])), ("spare-with-expired-deferral", json!([]))] {
        let (cases, _) = scenario_room(scenario, Models::default()).await;
        assert_eq!(column(&cases, "Which standbys and spares are free now?", "id").await, ids);
    }
}

#[tokio::test]
async fn the_passengers_of_a_cancelled_flight_are_stranded_until_they_have_another_way() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    let stranded = "How many passengers are stranded in Lisbon?";
    assert_eq!(cells(&ask(&cases, stranded).await), json!([[0]]));
    let case = report(&cases, "ZZ413 cancelled, technical").await;
    assert_eq!(cells(&ask(&cases, stranded).await), json!([[100]]));
    act(&cases, &case, "approve", json!({ "option": "A" })).await;
    assert_eq!(cells(&ask(&cases, stranded).await), json!([[100]]));
    says(&cases, "Why was ZZ413 cancelled?", &["ZZ413 is cancelled", "technical"]).await;

    let cases = sample_room(Models::default()).await;
    let case = report(&cases, "ZZ412 delayed 4 hours, hydraulic leak").await;
    let missed = cells(&ask(&cases, "How many passengers miss connections?").await);
    assert_eq!(cells(&ask(&cases, "How many passengers are stranded?").await), missed);
    assert_ne!(missed, json!([[0]]));
    act(&cases, &case, "approve", json!({ "option": "A" })).await;
    assert_eq!(cells(&ask(&cases, "Who is stranded?").await), json!([]));
}
