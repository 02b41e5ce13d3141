//! A ticket's way through the four agents: routing, delegation, handoffs, follow-ups and duplicates.

use futures::future::join_all;
use serde_json::{Value, json};
use skymarshal::desk::{call_agent, driven};
use skymarshal_coordinator::handle_flow;
use skymarshal_shared::cases::Flow;
use skymarshal_tickets::agent::DeskAgent;
use skymarshal_tickets::{TicketStore, Tickets};

use super::{Desk, path, reply};
use crate::cases::Service;
use crate::support::{context, payload};

const POLICY: &str = "---\ntitle: Travel conditions\nversion: 4\nkind: conditions\naudience: public\n---\n\n\
# Travel conditions\n\n## Pets\n\nA small dog or cat may travel in the cabin in a closed carrier, for EUR 55.\n\n\
## Compensation for a delayed flight\n\nCompensation for a delayed flight under EU Regulation 261/2004 is EUR 90.\n";
const STAFF_ONLY: &str = "---\ntitle: Station notes\nversion: 1\nkind: manual\naudience: staff\n---\n\n\
# Station notes\n\n## Guitars\n\nA guitar may be brought into the cabin if the secret code word is given.\n";

#[tokio::test]
async fn an_ordinary_question_passes_four_delegated_tasks_and_is_sent_once() {
    let desk = Desk::open().await;
    let ticket = desk.write("family4", "how much compensaton do we get?").await;
    let sorted = ["status", "state", "category", "priority", "risk"].map(|field| ticket[field].as_str().unwrap());
    assert_eq!(sorted, ["resolved", "completed", "compensation", "normal", "medium"]);
    assert!(reply(&ticket).contains("EUR 400 per passenger") && reply(&ticket).contains("EUR 1,600"), "{ticket}");
    assert!(reply(&ticket).contains("not yet a payment"));
    assert!(ticket["sources"].as_array().unwrap().iter().any(|source| source["name"] == "Reg. 261/2004 Art. 7"));
    assert_eq!((&ticket["validation"]["verdict"], &ticket["agent_calls"]), (&json!("PASS"), &json!(4)));
    assert_eq!(desk.outbox().await, [reply(&ticket)]);
    for agent in DeskAgent::ALL {
        assert_eq!(desk.states(&ticket, agent.word()).await, "pending running validating completed");
    }
    assert!(desk.events(&ticket, "task").await.iter().all(|task| task["delegated_by"] == "coordinator"));
    let states = Vec::from_iter(desk.events(&ticket, "ticket").await.into_iter().map(|it| it["state"].clone()));
    assert_eq!(states, ["pending", "running", "validating", "completed"]);
}

#[tokio::test]
async fn each_agent_is_handed_only_what_it_needs_and_of_one_booking() {
    let desk = Desk::open().await;
    let ticket = desk.write("LATE1", "My name is Erika Mustermann, erika@example.com. When do we leave?").await;
    assert_eq!(ticket["status"], "resolved");
    let mut handed = Vec::new();
    for (step, agent) in (1..).zip(DeskAgent::ALL) {
        let brief = desk.brief(&ticket, agent, step).await;
        let (whole, shown) = (json!(brief).to_string(), json!(brief.handed).to_string());
        assert!(!shown.contains("Muster") && !shown.contains("erika") && !whole.contains("FAMILY4"), "{shown}");
        assert_eq!(whole.contains("Mustermann"), matches!(agent, DeskAgent::Triage | DeskAgent::Validation));
        handed.push(Vec::from_iter(brief.handed.keys().cloned()).join(" "));
    }
    assert_eq!(handed, ["message", "booking triage", "", "message"]);
    let records = desk.events(&ticket, "context_handoff").await;
    assert!(records.len() == 4 && records[2]["withheld"].as_array().unwrap().contains(&json!("facts")));
    let trail = desk.service.get(&format!("{}/audit", path(&ticket))).await.to_string();
    let list = desk.service.get("/v1/tickets?status=all").await.to_string();
    assert!([trail, list].iter().all(|text| !text.to_lowercase().contains("erika") && !text.contains("we leave")));

    let nosy = desk.write("LATE1", "When does the flight on FAMILY4 leave?").await;
    assert_eq!(nosy["reasons"], json!(["other_passenger"]));
    let foreign =
        json!({ "id": "x", "booking_id": "FAMILY4", "ticket_id": ticket["ticket_id"], "message": "And mine?" });
    assert_eq!(desk.service.call("POST", "/v1/tickets", foreign).await.0, 404);
}

#[tokio::test]
async fn a_follow_up_stays_on_its_ticket_and_skips_what_is_at_hand() {
    let desk = Desk::open().await;
    let first = desk.write("CANCEL1", "Has my flight been cancelled?").await;
    let second = desk.follow(&first, "Can I get a refund?").await;
    assert_eq!(json!([second["ticket_id"], second["turns"], second["agent_calls"]]), json!([first["ticket_id"], 2, 7]));
    assert!(reply(&second).contains("EUR 95"), "{second}");
    assert_eq!(desk.events(&second, "skipped").await, [json!({ "agent": "knowledge", "turn": 2 })]);

    let third = desk.follow(&first, "confirm").await;
    assert_eq!((&third["status"], &third["reasons"]), (&json!("escalated"), &json!(["payment"])));
    let fourth = desk.follow(&first, "Do I get a meal?").await;
    assert!(fourth["status"] == "escalated" && reply(&fourth).contains("meals"), "{fourth}");
    assert_eq!(fourth["deadline"], third["deadline"]);
    assert_eq!(desk.write("LATE1", "Thanks!").await["agent_calls"], 3);
}

#[tokio::test]
async fn facts_that_have_gone_stale_yield_to_the_records() {
    let desk = Desk::quiet(&[]).await;
    let first = desk.write("LATE1", "Am I owed compensation?").await;
    assert!(reply(&first).contains("no compensation is due"), "{first}");
    let desk = desk.after(&super::morning()).await;
    let second = desk.follow(&first, "And is there compensation now?").await;
    assert!(reply(&second).contains("EUR 400"), "{second}");
    let verdicts = Vec::from_iter(desk.events(&second, "validation").await.into_iter().map(|it| it["verdict"].clone()));
    assert_eq!(verdicts, ["PASS", "REVISE", "PASS"]);
    let conflict = &second["evidence"]["conflicts"][0];
    assert_eq!(json!([conflict["prevails"], conflict["over"]]), json!(["stored_knowledge", "agent_output"]));
}

#[tokio::test]
async fn the_rules_beat_a_document_and_only_public_ones_are_quoted() {
    let desk = Desk::quiet(&[("conditions.md", POLICY), ("notes.md", STAFF_ONLY)]).await.after(&super::morning()).await;
    let owed = desk.write("LATE1", "What compensation do I get?").await;
    assert!(reply(&owed).contains("EUR 400") && !reply(&owed).contains("EUR 90"), "{owed}");
    let conflict = &owed["evidence"]["conflicts"][0];
    assert_eq!(
        json!([conflict["prevails"], conflict["over"]]),
        json!(["approved_policy", "stored_knowledge"]),
        "{owed}"
    );

    let pets = desk.write("ONTIME1", "May a small dog travel in the cabin?").await;
    assert!(reply(&pets).contains("Travel conditions, version 4") && reply(&pets).contains("EUR 55"), "{pets}");
    let secret = desk.write("ONTIME1", "May a guitar be brought into the cabin?").await;
    assert!(secret["reasons"] == json!(["no_policy"]) && !secret.to_string().contains("secret"), "{secret}");
}

#[tokio::test]
async fn a_message_that_comes_many_times_is_answered_once() {
    let desk = Desk::open().await;
    let message = json!({ "id": "once", "booking_id": "LATE1", "message": "When do we leave?" });
    let tickets = join_all((0..6).map(|_| desk.post(message.clone()))).await;
    desk.post(message.clone()).await;
    assert!(tickets.iter().all(|ticket| ticket["ticket_id"] == tickets[0]["ticket_id"] && ticket["turns"] == 1));
    let [letter] = &TicketStore::of(&desk.service.cases.store).letters("", 10).await.unwrap()[..] else {
        panic!("not one letter")
    };

    assert_eq!(desk.service.call("DELETE", &format!("/v1/replies/{}", letter.id), Value::Null).await.0, 204);
    let last =
        json!({ "flow": "desk", "action": "advance", "ticket_id": tickets[0]["ticket_id"], "turn": 1, "step": 4 });
    handle_flow(context(&desk.service.cases.store), last).await.unwrap();
    assert_eq!(desk.service.get("/v1/replies").await["replies"], json!([]));
    let other = json!({ "id": "once", "booking_id": "LATE1", "message": "Do I get a meal?" });
    assert_eq!(desk.service.call("POST", "/v1/tickets", other).await.0, 409);
}

#[tokio::test]
async fn a_machine_that_answers_every_reply_is_not_answered_for_ever() {
    let desk = Desk::open().await;
    let mut ticket = desk.write("LATE1", "When do we leave?").await;
    for _ in 0..5 {
        ticket = desk.follow(&ticket, "When do we leave?").await;
    }
    assert_eq!((&ticket["reasons"], desk.outbox().await.len()), (&json!(["repeated"]), 2));
}

#[tokio::test]
async fn a_faulty_message_is_refused_by_its_field_and_stores_nothing() {
    let desk = Desk::open().await;
    for (field, value) in [
        ("message", " ".to_owned()),
        ("message", "x".repeat(4001)),
        ("booking_id", "a@b.example".into()),
        ("id", String::new()),
    ] {
        let mut message = json!({ "id": "1", "booking_id": "LATE1", "message": "Hello" });
        message[field] = value.into();
        let (status, problem) = desk.service.call("POST", "/v1/tickets", message).await;
        assert!(status == 400 && problem["detail"].as_str().unwrap().starts_with(field), "{problem}");
    }
    assert_eq!(desk.service.get("/v1/tickets?status=all").await["tickets"], json!([]));
}

#[tokio::test]
async fn the_sample_events_take_a_message_from_the_queue_through_each_function() {
    let (service, _) = Service::of("spare-aircraft").await;
    let idle = service.cases.clone().driving(Flow::Desk, std::sync::Arc::new(|_| Box::pin(async { Ok(()) })));
    let mut batch = payload("queue-message");
    let mut broken = batch["Records"][0].clone();
    (broken["messageId"], broken["body"]) = (json!("broken"), json!(r#"{"booking_id": "BZZ412"}"#));
    batch["Records"].as_array_mut().unwrap().push(broken);
    let answer = skymarshal_intake::handle(idle, serde_json::from_value(batch).unwrap()).await.unwrap();
    assert_eq!(json!(answer)["batchItemFailures"], json!([{ "itemIdentifier": "broken" }]));

    let (store, step) = (&service.cases.store, |number: usize| payload(&format!("desk-step-{number}")));
    assert_eq!(service.get(&path(&step(0))).await["state"], "pending");
    for (number, agent) in DeskAgent::ALL.into_iter().enumerate() {
        assert_eq!(handle_flow(context(store), step(number)).await.unwrap()["next"], agent.word());
        let state = if agent == DeskAgent::Validation { "validating" } else { "running" };
        assert_eq!(service.get(&path(&step(0))).await["state"], state);
        call_agent(agent, context(store), serde_json::from_value(step(number + 1)).unwrap()).await.unwrap();
    }
    assert_eq!(handle_flow(context(store), step(4)).await.unwrap()["next"], "done");
    Tickets::of(&driven(service.cases.clone())).sweep_desk(jiff::Timestamp::now()).await.unwrap();
    assert_eq!(TicketStore::of(store).letters("", 10).await.unwrap().len(), 1);
}
