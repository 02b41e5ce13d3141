//! What passengers are told of an approved recovery, and what they are answered afterwards.

use jiff::Timestamp;
use model::money::Money;
use serde_json::{Value, json};
use skymarshal_tickets::{TicketStore, Tickets};

use super::{Desk, morning, path, reply};

/// Approves the best option, and gives the case as it was offered.
async fn recover(desk: &Desk, event: Value) -> Value {
    let (case, offered) = desk.service.report(&event).await;
    Tickets::of(&desk.service.cases).sweep_desk(Timestamp::now()).await.unwrap();
    assert_eq!(desk.outbox().await, [""; 0], "nobody is told of a plan that is only on offer");
    let (status, answer) = desk.service.act(&case, "approve", json!({ "option": "A" })).await;
    assert_eq!(status, 200, "{answer}");
    for _ in 0..2 {
        Tickets::of(&desk.service.cases).sweep_desk(Timestamp::now()).await.unwrap();
    }
    offered
}

pub fn cancellation() -> Value {
    json!({ "id": "cancelled", "disruptions": [{ "kind": "cancellation", "leg": "ZZ120/2026-12-14", "cause": "crew" }] })
}

#[tokio::test]
async fn each_affected_booking_gets_one_notice_with_its_new_journey_and_rights() {
    let desk = Desk::quiet(&[]).await;
    let case = recover(&desk, cancellation()).await;
    let letters = TicketStore::of(&desk.service.cases.store).letters("", 100).await.unwrap();
    let mut told = Vec::from_iter(letters.iter().map(|letter| letter.booking_id.as_str()));
    told.sort();
    assert_eq!(told, ["CANCEL1", "DEAR6"]);
    let notice = &letters.iter().find(|letter| letter.booking_id == "CANCEL1").unwrap().text;
    for words in ["ZZ120", "has been cancelled", "Your new flight is ZZ122", "15:30", "EUR 250", "meals", "EUR 95"] {
        assert!(notice.contains(words), "{words}: {notice}");
    }
    let listed = desk.service.get(&format!("/v1/tickets?case={}", case["case_id"].as_str().unwrap())).await;
    assert_eq!(listed["tickets"].as_array().unwrap().len(), 2);

    // The amended schedule no longer holds the cancelled flight or its cause.
    let later = desk.write("CANCEL1", "Which flight am I on now, and do I get compensation?").await;
    assert!(reply(&later).contains("ZZ122") && reply(&later).contains("EUR 250"), "{later}");
    let answer = desk.follow(&listed["tickets"][0], "claim").await;
    assert_eq!(answer["reasons"], json!(["payment"]));
}

#[tokio::test]
async fn the_notices_owe_what_the_guest_experience_agent_priced() {
    let desk = Desk::quiet(&[]).await;
    let mut event = morning();
    // The one journey that is paid in pounds.
    event.disruptions.retain(|disruption| !json!(disruption).to_string().contains("ZZ500"));
    let case = recover(&desk, json!(event)).await;
    let mut owed = Money::ZERO;
    for ticket in desk.service.get("/v1/tickets?status=all").await["tickets"].as_array().unwrap() {
        let ticket = desk.service.get(&path(ticket)).await;
        let facts = &ticket["evidence"]["facts"];
        let each = facts["journeys"][0]["rights"]["compensation"]["each"]["amount"].as_str().unwrap_or("0");
        owed += each.parse::<Money>().unwrap() * facts["passengers"].as_i64().unwrap() as i32;
        let is_stranded = facts["journeys"][0]["late_minutes"].is_null();
        assert_eq!(ticket["reasons"], if is_stranded { json!(["no_seat"]) } else { json!([]) }, "{ticket}");
        assert!(reply(&ticket).contains("your journey has changed"), "{ticket}");
    }
    assert!(owed > Money::ZERO);
    assert_eq!(json!(owed), case["options"][0]["cost"]["compensation"]);
}

#[tokio::test]
async fn a_second_disruption_after_a_recovery_is_for_a_person_to_price() {
    let desk = Desk::quiet(&[]).await;
    recover(&desk, cancellation()).await;
    let again = json!({ "id": "again", "disruptions": [{ "kind": "cancellation", "leg": "ZZ122/2026-12-14", "cause": "weather" }] });
    desk.service.report(&again).await;
    assert_eq!(desk.write("CANCEL1", "What compensation do I get?").await["reasons"], json!(["uncertain_rights"]));
}
