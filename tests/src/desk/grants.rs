//! What a journey is granted beside its other grants and its rebookings.

use serde_json::{Value, json};

use super::rebooking::{LATER, MOVE_US};
use super::{Desk, file, path, reply};

const RETURN: &str = "ZZ123,MUC,FRA,2026-12-15T16:30:00Z,2026-12-15T17:30:00Z,D-AZZK\n";
const BOTH_WAYS: &str = "BOTH,1,economy,90,ZZ120/2026-12-14\nBOTH,1,economy,90,ZZ123/2026-12-15\n";

impl Desk {
    /// Whatever the draft says by now.
    async fn approve_as_shown(&self, ticket: &Value) -> Value {
        self.service.act(&path(ticket), "approve", json!({ "turns": ticket["turns"] })).await;
        let shown = self.service.get(&path(ticket)).await;
        self.service.act(&path(ticket), "approve", json!({ "turns": shown["turns"] })).await;
        self.service.get(&path(ticket)).await
    }

    async fn remedies(&self) -> Value {
        json!(Vec::from_iter(self.actions().await.iter().map(|action| &action["remedy"])))
    }

    async fn cancel(&self, leg: &str) -> String {
        self.service.report(&json!({ "id": leg, "report": format!("{leg} cancelled, no crew") })).await.0
    }
}

#[tokio::test]
async fn a_seat_on_any_ticket_ends_a_refund_that_was_asked_for_before() {
    for is_the_same_ticket in [false, true] {
        let desk = Desk::open().await;
        let mut ticket = desk.follow(&desk.write("CANCEL1", "Can I get a refund?").await, "confirm").await;
        let other = if is_the_same_ticket { ticket.clone() } else { desk.write("CANCEL1", MOVE_US).await };
        assert_eq!(desk.rebook(&other, LATER).await.0, 200);
        if is_the_same_ticket {
            ticket = desk.follow(&ticket, "Which gate does it leave from?").await;
        }
        assert_eq!(desk.approve_as_shown(&ticket).await["status"], "resolved");
        assert_eq!(desk.remedies().await, json!(["rebooking"]), "{is_the_same_ticket}");
    }
}

#[tokio::test]
async fn agreeing_to_a_flight_is_never_taken_for_the_refund() {
    let desk = Desk::open().await;
    for message in ["Confirm the flight", "Yes, confirm that flight please", "Yes please rebook me"] {
        let ticket = desk.follow(&desk.write("CANCEL1", MOVE_US).await, message).await;
        assert_eq!(json!([ticket["grants"], ticket["priority"]]), json!([[], "high"]), "{message}");
        assert!(reply(&ticket).contains("Option 1 is ZZ122"), "{ticket}");
    }
}

#[tokio::test]
async fn compensation_waits_while_a_flight_on_offer_would_lessen_it() {
    let desk = Desk::with_more("ZZ124,FRA,MUC,2026-12-14T12:20:00Z,2026-12-14T13:20:00Z,D-AZZY\n", "").await;
    let ticket = desk.follow(&desk.write("CANCEL1", "Am I owed compensation?").await, "claim").await;
    assert_eq!(ticket["grants"], json!([]), "{ticket}");
    assert!(ticket["draft"].as_str().unwrap().contains("Option 1 is ZZ124"), "{ticket}");
    assert_eq!(desk.service.act(&path(&ticket), "approve", json!({ "actions": ["compensation"] })).await.0, 422);
    desk.approve_as_shown(&desk.follow(&ticket, "confirm").await).await;
    assert_eq!(desk.remedies().await, json!(["refund", "compensation"]));
}

#[tokio::test]
async fn a_demanded_sum_is_not_agreed_to_by_default() {
    let ticket = Desk::open().await.write("ONTIME1", "I want EUR 5000 compensation.").await;
    assert!(ticket["reasons"][0] == "exception" && !ticket["draft"].as_str().unwrap().contains("agreed"), "{ticket}");
}

#[tokio::test]
async fn a_hotel_goes_by_the_night_between_the_ticket_and_the_new_flight() {
    let flights = "ZZ130,FRA,VIE,2026-12-14T19:00:00Z,2026-12-14T20:20:00Z,D-AZZY\n\
                   ZZ132,FRA,VIE,2026-12-15T06:00:00Z,2026-12-15T07:20:00Z,D-AZZZ\n";
    let evening = "ZZ124,FRA,MUC,2026-12-14T18:30:00Z,2026-12-14T19:30:00Z,D-AZZY\n";
    for (flights, booked, new, is_due) in
        [(flights, "ZZ130", "ZZ132/2026-12-15/FRA", true), (evening, "ZZ120", "ZZ124/2026-12-14/FRA", false)]
    {
        let desk = Desk::larger(flights, &format!("NIGHT,1,economy,90,{booked}/2026-12-14\n")).await;
        desk.cancel(booked).await;
        let (_, moved) = desk.rebook(&desk.write("NIGHT", MOVE_US).await, new).await;
        assert!(reply(&moved).contains("Your new flight"), "{moved}");
        assert_eq!(reply(&moved).contains("entitled to a hotel"), is_due, "{moved}");
    }
}

#[tokio::test]
async fn files_that_have_caught_up_with_a_rebooking_keep_its_rights() {
    let desk = Desk::open().await;
    desk.rebook(&desk.write("CANCEL1", MOVE_US).await, LATER).await;
    let text = |name| (name, String::from_utf8(file(name)).unwrap().replace("95,ZZ120", "95,ZZ122"));
    for fares in [",120,", ",121,"] {
        let mut files =
            std::collections::BTreeMap::from(["airline.toml", "aircraft.csv", "flights.csv", "bookings.csv"].map(text));
        files.entry("bookings.csv").and_modify(|bookings| *bookings = bookings.replace(",120,", fares));
        assert_eq!(desk.service.call("PUT", "/v1/network", json!({ "files": files })).await.0, 200);
        let answer = desk.write("CANCEL1", "Am I owed compensation?").await;
        assert!(reply(&answer).contains("EUR 250"), "{answer}");
    }
}

#[tokio::test]
async fn a_second_change_is_told_at_once_while_a_person_settles_the_rights() {
    let desk = Desk::larger("ZZ124,FRA,MUC,2026-12-14T18:30:00Z,2026-12-14T19:30:00Z,D-AZZY\n", "").await;
    for leg in ["ZZ120", "ZZ122"] {
        assert_eq!(desk.service.approve(&desk.cancel(leg).await).await.0, 200);
        desk.sweep(0).await;
    }
    let waiting = desk.service.get("/v1/tickets?booking=CANCEL1").await;
    let ticket = desk.service.get(&path(&waiting["tickets"][0])).await;
    assert_eq!(ticket["reasons"], json!(["uncertain_rights"]), "{ticket}");
    let letter = reply(&ticket);
    assert!(
        letter.contains("ZZ124") && letter.contains("checking what you are owed") && !letter.contains("EUR"),
        "{letter}"
    );
}

#[tokio::test]
async fn a_refund_of_the_way_out_does_not_silence_the_way_back() {
    let desk = Desk::with_more(RETURN, BOTH_WAYS).await;
    desk.approve_as_shown(&desk.follow(&desk.write("BOTH", "Can I get a refund?").await, "confirm").await).await;
    let ticket = desk.write("BOTH", "When do I leave?").await;
    assert_eq!(ticket["status"], "resolved", "{ticket}");
    assert!(reply(&ticket).contains("approved the refund") && reply(&ticket).contains("ZZ123"), "{ticket}");
    assert!(!reply(&ticket).contains("Option"), "{ticket}");
    let (late, _) =
        desk.service.report(&json!({ "id": "late", "report": "ZZ123 tomorrow delayed 330 minutes, technical" })).await;
    desk.write("BOTH", "When do I leave?").await;
    let before = desk.outbox().await.len();
    desk.service.act(&late, "withdraw", json!({})).await;
    desk.sweep(0).await;
    let news = desk.outbox().await.split_off(before);
    assert!(news.len() == 1 && news[0].contains("is on time"), "{news:?}");
}

#[tokio::test]
async fn a_refund_is_of_the_journey_ahead_and_not_of_one_that_was_flown_late() {
    let desk = Desk::larger(RETURN, BOTH_WAYS).await;
    desk.service.report(&json!({ "id": "out", "report": "ZZ120 delayed 330 minutes, technical" })).await;
    desk.cancel("ZZ123 tomorrow").await;
    let (booking_id, at) = ("BOTH", "2026-12-15T09:00:00Z");
    desk.post(json!({ "booking_id": booking_id, "message": "Can I get a refund?", "at": at })).await;
    desk.approve_as_shown(&desk.post(json!({ "booking_id": booking_id, "message": "confirm", "at": at })).await).await;
    assert_eq!(Vec::from_iter(desk.actions().await.iter().map(|it| &it["due"])), ["2026-12-15T17:30:00Z"]);
}

#[tokio::test]
async fn a_letter_that_refunds_a_journey_offers_no_flight_for_it() {
    let desk = Desk::open().await;
    let ticket = desk.follow(&desk.write("CANCEL1", MOVE_US).await, "Which flights are there? Get me an agent.").await;
    assert_eq!(desk.service.act(&path(&ticket), "approve", json!({ "actions": ["refund"] })).await.0, 422);
    assert_eq!(desk.remedies().await, json!([]));
}

#[tokio::test]
async fn a_later_plan_leaves_a_refunded_passenger_the_compensation() {
    let desk = Desk::larger("ZZ124,FRA,MUC,2026-12-14T12:20:00Z,2026-12-14T13:20:00Z,D-AZZY\n", "").await;
    let case = desk.cancel("ZZ120").await;
    desk.approve_as_shown(&desk.follow(&desk.write("CANCEL1", "Can I get a refund?").await, "confirm").await).await;
    assert_eq!(desk.service.approve(&case).await.0, 200);
    desk.approve_as_shown(&desk.write("CANCEL1", "I want to claim my compensation").await).await;
    assert_eq!(desk.remedies().await, json!(["refund", "compensation"]));
}

#[tokio::test]
async fn a_cause_that_is_corrected_after_a_refund_still_decides_the_compensation() {
    for (first, corrected, status) in [("weather", "technical", 200), ("technical", "weather", 422)] {
        let desk = Desk::quiet(&[]).await;
        let (case, _) = desk.service.report(&json!({ "id": "1", "report": format!("ZZ120 cancelled, {first}") })).await;
        let refund = desk.follow(&desk.write("CANCEL1", MOVE_US).await, "confirm").await;
        assert!(!refund["draft"].as_str().unwrap().contains("While you wait"), "{refund}");
        desk.approve_as_shown(&refund).await;
        desk.service.act(&case, "revise", json!({ "report": format!("ZZ120 cancelled, {corrected}") })).await;
        desk.service.work().await;
        let claim = desk.write("CANCEL1", "I want to claim my compensation").await;
        assert_eq!(claim["grants"], json!([]), "{claim}");
        assert_eq!(desk.service.act(&path(&claim), "approve", json!({ "actions": ["compensation"] })).await.0, status);
    }
}
