//! What comes after the first reply: news, claims, and whom a ticket is given to.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use skymarshal_api::{Identity, Role};
use skymarshal_tickets::Tickets;

use super::{Desk, file, path, reply};

impl Desk {
    pub(super) async fn sweep(&self, minutes_on: i64) {
        let now = Timestamp::now() + SignedDuration::from_mins(minutes_on);
        Tickets::of(&self.service.cases).sweep_desk(now).await.unwrap();
    }

    /// The letters that two sweeps after this report add.
    async fn hears(&self, report: &str) -> Vec<String> {
        let before = self.outbox().await.len();
        self.service.report(&json!({ "id": report, "report": report })).await;
        self.sweep(0).await;
        self.sweep(0).await;
        self.outbox().await.split_off(before)
    }

    async fn as_staff(&self, user: &str, method: &str, path: &str, body: Value) -> Value {
        let identity = Some(Identity::new(user, &[Role::Desk]));
        self.service.send(identity, method, path, body.to_string().into()).await.1
    }
}

#[tokio::test]
async fn whoever_was_told_of_a_delay_hears_when_it_changes_and_when_it_goes() {
    let desk = Desk::quiet(&[]).await;
    assert_eq!(desk.hears("ZZ226 delayed 60 minutes, technical").await, [""; 0]);
    let ticket = desk.write("ONTIME1", "When do we leave?").await;
    assert_eq!(desk.hears("ZZ226 delayed 70 minutes, technical").await, [""; 0]);
    let longer = desk.hears("ZZ226 delayed 4 hours, technical").await;
    assert!(longer.len() == 1 && longer[0].contains("18:00") && longer[0].contains("EUR 250"), "{longer:?}");
    let gone = desk.hears("ZZ226 now on time").await;
    assert!(gone.len() == 1 && gone[0].contains("is on time") && !gone[0].contains("EUR"), "{gone:?}");
    assert_eq!(desk.service.get(&path(&ticket)).await["turns"], 3);
}

#[tokio::test]
async fn an_erased_ticket_is_followed_no_further() {
    let desk = Desk::quiet(&[]).await;
    desk.hears("ZZ226 delayed 60 minutes, technical").await;
    let ticket = desk.write("ONTIME1", "When do we leave?").await;
    desk.service.act(&path(&ticket), "erase", json!({})).await;
    assert_eq!(desk.hears("ZZ226 delayed 4 hours, technical").await, [""; 0]);
    assert_ne!(desk.write("ONTIME1", "claim").await["ticket_id"], ticket["ticket_id"]);
}

#[tokio::test]
async fn a_claim_finds_its_ticket_and_is_paid_once() {
    let desk = Desk::open().await;
    let ticket = desk.write("FAMILY4", "Am I owed compensation?").await;
    let claimed = desk.write("FAMILY4", "Claim").await;
    assert_eq!(json!([claimed["ticket_id"], claimed["grants"]]), json!([ticket["ticket_id"], ["compensation"]]));
    assert_eq!(desk.service.act(&path(&claimed), "approve", json!({})).await.0, 200);

    let second = desk.write("FAMILY4", "What compensation do we get?").await;
    assert!(reply(&second).contains("already approved") && !reply(&second).contains("To claim"), "{second}");
    for ticket in [&ticket, &second] {
        let again = desk.follow(ticket, "I want to claim my compensation").await;
        assert_eq!(again["grants"], json!([]), "{again}");
        assert_eq!(desk.service.act(&path(ticket), "approve", json!({ "actions": ["compensation"] })).await.0, 422);
    }
    let paid = Vec::from_iter(desk.actions().await.iter().map(|it| json!([it["kind"], it["remedy"], it["amount"]])));
    assert_eq!(paid, [json!(["action", "compensation", { "currency": "EUR", "amount": "1600.00" }])]);
}

#[tokio::test]
async fn an_upload_that_moves_the_arrival_does_not_let_a_journey_be_paid_again() {
    let desk = Desk::open().await;
    let claim = async || {
        let ticket = desk.follow(&desk.write("FAMILY4", "Am I owed compensation?").await, "claim").await;
        desk.service.act(&path(&ticket), "approve", json!({ "actions": ["compensation"] })).await.0
    };
    assert_eq!(claim().await, 200);
    let text = |name| (name, String::from_utf8(file(name)).unwrap().replace("T13:45", "T13:50"));
    let files = BTreeMap::from(["airline.toml", "aircraft.csv", "flights.csv", "bookings.csv"].map(text));
    assert_eq!(desk.service.call("PUT", "/v1/network", json!({ "files": files })).await.0, 200);
    assert_eq!((claim().await, desk.actions().await.len()), (422, 1));
}

#[tokio::test]
async fn a_later_message_leaves_a_waiting_claim_in_the_draft() {
    let desk = Desk::open().await;
    let ticket = desk.write("CANCEL1", "Can I get a refund, and am I owed compensation?").await;
    assert_eq!(desk.follow(&ticket, "confirm").await["grants"], json!(["refund"]));
    for message in ["claim", "Which gate does my flight leave from?"] {
        assert_eq!(desk.follow(&ticket, message).await["grants"], json!(["refund", "compensation"]), "{message}");
    }
}

#[tokio::test]
async fn each_word_takes_the_payment_that_the_letter_named_it_for_whatever_came_between() {
    let desk = Desk::open().await;
    for (booking, messages, grants) in [
        ("CANCEL1", &["Put me on another flight", "confirm"][..], json!(["refund"])),
        ("STORM2", &["Can I get a refund?", "Thanks", "confirm"], json!(["refund"])),
        ("LATE1", &["Am I owed compensation?", "When do we leave?", "claim"], json!(["compensation"])),
        ("ONTIME1", &["When do we leave?", "confirm"], json!([])),
        ("STORM2", &["Can I get a refund?", "confirm", "I no longer want the refund"], json!([])),
    ] {
        let mut ticket = desk.write(booking, messages[0]).await;
        for message in &messages[1..] {
            ticket = desk.follow(&ticket, message).await;
        }
        assert_eq!(json!([ticket["status"], ticket["grants"]]), json!(["escalated", grants]), "{messages:?}");
    }
}

#[tokio::test]
async fn a_refund_that_waits_is_dropped_when_the_passenger_takes_a_seat() {
    let desk = Desk::open().await;
    let ticket = desk.write("CANCEL1", "Can I get a refund?").await;
    for message in ["confirm", "Actually, put me on another flight", "1"] {
        desk.follow(&ticket, message).await;
    }
    assert_eq!(desk.service.act(&path(&ticket), "approve", json!({})).await.0, 409);
    assert_eq!(desk.service.get(&path(&ticket)).await["grants"], json!([]));
}

#[tokio::test]
async fn compensation_that_grows_is_topped_up_and_a_refunded_passenger_hears_no_more() {
    let desk = Desk::quiet(&[]).await;
    let approve = async |booking, question, word| {
        let ticket = desk.follow(&desk.write(booking, question).await, word).await;
        assert_eq!(desk.service.act(&path(&ticket), "approve", json!({})).await.0, 200, "{ticket}");
    };
    for minutes in [200, 310] {
        desk.hears(&format!("ZZ900 delayed {minutes} minutes, technical")).await;
        approve("LONG1", "Am I owed compensation?", "claim").await;
    }
    let paid = Vec::from_iter(desk.actions().await.iter().map(|it| it["amount"]["amount"].clone()));
    assert_eq!(paid, ["300.00", "300.00"]);
    approve("LONG1", "Can I get a refund?", "confirm").await;
    assert_eq!(desk.hears("ZZ900 delayed 400 minutes, technical").await, [""; 0]);
    assert!(!reply(&desk.write("LONG1", "1").await).contains("confirm"));
}

#[tokio::test]
async fn a_second_hotel_for_the_same_night_needs_an_exception() {
    let desk = Desk::open().await;
    for (body, status, hotels) in [
        (json!({}), 200, 1),
        (json!({}), 200, 1),
        (json!({ "actions": ["hotel"] }), 422, 1),
        (json!({ "actions": ["hotel"], "exception": "It was full" }), 200, 2),
    ] {
        let ticket = path(&desk.write("MISSED1", "I need a hotel. Get me an agent.").await);
        assert_eq!((desk.service.act(&ticket, "approve", body).await.0, desk.actions().await.len()), (status, hotels));
    }
}

#[tokio::test]
async fn only_what_is_due_is_proposed_and_each_grant_is_an_action() {
    let desk = Desk::open().await;
    for (booking, message, grants) in [
        ("SHORT1", "Pay my compensation to my bank account.", json!([])),
        ("STORM2", "I claim compensation, by bank transfer.", json!([])),
        ("SHORT1", "I paid 20 euros for lunch, please refund it.", json!([])),
        ("LATE1", "I paid 20 euros for lunch, please refund it.", json!(["meal"])),
        ("DEAR6", "Refund our tickets, please.", json!(["refund"])),
        ("MISSED1", "I need a hotel. Get me an agent.", json!(["hotel"])),
    ] {
        let (ticket, before) = (desk.write(booking, message).await, desk.actions().await.len());
        assert_eq!(ticket["grants"], grants, "{ticket}");
        assert!(
            !ticket["draft"].as_str().unwrap().contains("accepted your claim") && !reply(&ticket).contains("approved")
        );
        assert_eq!(desk.service.act(&path(&ticket), "approve", json!({})).await.0, 200);
        assert_eq!(json!(Vec::from_iter(desk.actions().await[before..].iter().map(|it| &it["remedy"]))), grants);
    }
    let ticket = path(&desk.write("ONTIME1", "agent").await);
    let mut body = json!({ "reply": "We will put you up.", "actions": ["hotel"] });
    assert_eq!(desk.service.act(&ticket, "approve", body.clone()).await.0, 422);
    body["exception"] = "Goodwill".into();
    assert_eq!(desk.service.act(&ticket, "approve", body).await.1["conversation"][1]["actions"][0]["remedy"], "hotel");
}

#[tokio::test]
async fn tickets_go_to_those_who_are_available_by_load_and_priority() {
    let desk = Desk::open().await;
    let holders = async || {
        let queue = desk.service.get("/v1/tickets").await;
        json!(Vec::from_iter(queue["tickets"].as_array().unwrap().iter().map(|it| &it["assigned_to"])))
    };
    let say = async |user, body| desk.as_staff(user, "POST", "/v1/desk/availability", body).await;
    say("early", json!({ "available": true, "minutes": 5 })).await;
    say("late", json!({ "available": true })).await;
    for message in ["Upgrade me.", "Waive the fee.", "My lawyer will write.", "I can smell smoke."] {
        desk.write("LATE1", message).await;
    }
    desk.sweep(0).await;
    assert_eq!(holders().await, json!(["early", "late", "late", "late"]));
    let mine = desk.as_staff("early", "GET", "/v1/tickets?mine=true", json!(null)).await;
    assert_eq!(json!([mine["tickets"][0]["priority"], mine["tickets"][1]]), json!(["urgent", null]));
    desk.sweep(6).await;
    assert_eq!(holders().await, json!(vec!["late"; 4]));
    assert_eq!(say("late", json!({ "available": false })).await["available"], json!([]));
    assert_eq!(holders().await, json!(vec![json!(null); 4]));
}
