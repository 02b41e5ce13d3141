//! The queue of tickets that need a person, what that person may do, and the end of a ticket's personal data.

use futures::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use skymarshal_api::{Identity, Role};
use skymarshal_tickets::agent::{BRIEF, DeskAgent, REPORT, STEP, Step, workbench};
use skymarshal_tickets::sweep_cases;

use super::{Desk, path, reply};

const LARGE_REFUND: &str = "Refund our tickets, please.";

#[tokio::test]
async fn one_restricted_line_puts_a_ticket_in_the_queue_by_its_deadline() {
    let desk = Desk::open().await;
    for (booking, line) in [
        ("LATE1", "Also, erase my data."),
        ("DEAR6", LARGE_REFUND),
        ("LATE1", "Could you waive the fee?"),
        ("LATE1", "My lawyer will write."),
        ("LATE1", "I can smell smoke."),
        ("CANCEL1", "Refund my ticket, please."),
    ] {
        desk.write(booking, &format!("When do we leave? {line} Thanks.")).await;
    }
    let queue = desk.service.get("/v1/tickets").await;
    let waits = queue["tickets"].as_array().unwrap().iter().map(|ticket| {
        let time = |field: &str| ticket[field].as_str().unwrap().parse::<Timestamp>().unwrap();
        let minutes = (time("deadline").duration_since(time("updated_at")).as_secs_f64() / 60.0).round();
        format!("{} {minutes}", ticket["category"].as_str().unwrap())
    });
    assert_eq!(
        Vec::from_iter(waits),
        ["safety 15", "legal 60", "large_refund 240", "exception 240", "personal_data 1440"]
    );
    assert_eq!(desk.outbox().await.iter().filter(|letter| letter.contains("EUR")).count(), 1);
}

#[tokio::test]
async fn the_desk_has_a_role_of_its_own() {
    let desk = Desk::open().await;
    let ticket = path(&desk.write("DEAR6", LARGE_REFUND).await);
    let status = async |role, method, path: &str| {
        desk.service.send(Some(Identity::new("someone", &[role])), method, path, b"{}".into()).await.0
    };
    for role in [Role::Viewer, Role::Reporter, Role::Controller, Role::Admin] {
        assert_eq!(
            [status(role, "GET", &ticket).await, status(role, "POST", &format!("{ticket}/approve")).await],
            [403; 2]
        );
    }
    assert_eq!(
        [status(Role::Desk, "POST", "/v1/disruptions").await, status(Role::Desk, "PATCH", "/v1/network").await],
        [403; 2]
    );
    assert_eq!(status(Role::Desk, "POST", &format!("{ticket}/approve")).await, 200);
}

#[tokio::test]
async fn of_several_approvals_one_sends_the_draft_after_validation() {
    let desk = Desk::open().await;
    let ticket = desk.write("DEAR6", LARGE_REFUND).await;
    let draft = ticket["draft"].as_str().unwrap();
    assert!(draft.contains("EUR 5,400") && draft.contains("approved your refund") && !reply(&ticket).contains("EUR"));
    assert_eq!(ticket["evidence"]["facts"]["journeys"][0]["fate"], "cancelled");
    let route = path(&ticket);
    let answers = join_all((0..4).map(|_| desk.service.act(&route, "approve", json!({})))).await;
    assert_eq!(answers.iter().filter(|(status, _)| *status == 200).count(), 1);
    let after = desk.service.get(&route).await;
    assert_eq!(
        json!([after["status"], after["deadline"], after["conversation"][1]["by"]]),
        json!(["resolved", null, "duty-manager"])
    );
    assert_eq!(desk.outbox().await, [reply(&ticket), draft]);
    assert_eq!(desk.events(&ticket, "validation").await.last().unwrap()["verdict"], "PASS");
    assert_eq!(desk.service.get("/v1/tickets").await["tickets"], json!([]));
}

#[tokio::test]
async fn an_edit_goes_beyond_the_facts_only_as_a_declared_exception() {
    let desk = Desk::open().await;
    let ticket = desk.write("LATE1", "Please make an exception for me.").await;
    let approve = async |body: Value| desk.service.act(&path(&ticket), "approve", body).await;
    for text in ["You are owed €600.", "Have a voucher.", "You leave at 09:05."] {
        assert_eq!(approve(json!({ "reply": text })).await.0, 422, "{text}");
    }
    assert_eq!(approve(json!({ "reply": "FAMILY4 got more.", "exception": "Loyalty" })).await.0, 422);
    desk.follow(&ticket, "When do we leave?").await;
    let generous = |turns| json!({ "reply": "Have a EUR 50 voucher.", "exception": "Loyalty", "turns": turns });
    assert_eq!(approve(generous(1)).await.0, 409);
    assert_eq!(reply(&approve(generous(2)).await.1), "Have a EUR 50 voucher.");
}

#[tokio::test]
async fn a_refusal_is_sent_without_its_reason_and_a_cancellation_sends_nothing() {
    let desk = Desk::open().await;
    let (one, two) = (desk.write("SHORT1", "Upgrade me.").await, desk.write("SHORT1", "Upgrade me.").await);
    let (_, refused) = desk.service.act(&path(&one), "refuse", json!({ "reason": "The cabin is full" })).await;
    assert!(reply(&refused).contains("can't agree") && !reply(&refused).contains("cabin"), "{refused}");
    let (_, cancelled) = desk.service.act(&path(&two), "cancel", json!({ "reason": "A duplicate" })).await;
    assert_eq!((&cancelled["state"], desk.outbox().await.len()), (&json!("cancelled"), 3));
    assert_eq!(desk.service.act(&path(&two), "approve", json!({})).await.0, 409);
}

#[tokio::test]
async fn erasure_and_the_retention_period_leave_the_trail_and_nobodys_words() {
    let desk = Desk::open().await;
    let settled = desk.write("LATE1", "I am Erika Mustermann. When do we leave?").await;
    let waiting = desk.write("LATE1", "I am Erika Mustermann. Delete my data.").await;
    assert_eq!(desk.service.act(&path(&waiting), "erase", json!({})).await.0, 409);
    assert_eq!(desk.service.act(&path(&settled), "erase", json!({})).await.0, 200);
    assert!(desk.service.get(&path(&waiting)).await.to_string().contains("Erika"));
    sweep_cases(&desk.service.cases, Timestamp::now() + SignedDuration::from_hours(24 * 91)).await.unwrap();

    let store = &desk.service.cases.store;
    for ticket in [settled, waiting] {
        let left = desk.service.get(&path(&ticket)).await;
        assert!(
            left["erased"] == true
                && ["Erika", "LATE1", "duty-manager"].iter().all(|it| !left.to_string().contains(it)),
            "{left}"
        );
        assert_eq!(desk.states(&ticket, "triage").await, "pending running validating completed");
        for (step, agent) in (1..).zip(DeskAgent::ALL) {
            let step = Step { ticket_id: left["ticket_id"].as_str().unwrap().parse().unwrap(), turn: 1, step };
            let own = agent.pigeonhole(store, &step.ticket_id);
            for (run_store, kind) in [(&own, BRIEF), (&own, REPORT), (&workbench(store, &step.ticket_id), STEP)] {
                assert_eq!(run_store.kept::<Value>(&step.name(kind)).await.unwrap(), None);
            }
        }
    }
    assert_eq!(desk.service.get("/v1/tickets").await["tickets"], json!([]));
}

#[tokio::test]
async fn a_draft_that_the_news_has_overtaken_is_made_afresh_and_not_sent() {
    let desk = Desk::quiet(&[]).await;
    let ticket = desk.write("CANCEL1", "Am I owed compensation? I want to speak to an agent.").await;
    assert!(ticket["draft"].as_str().unwrap().contains("is on time"));
    let (desk, approve) = (desk.after(&super::morning()).await, format!("{}/approve", path(&ticket)));
    for unseen in [json!({}), json!({}), json!({ "turns": 1 })] {
        assert_eq!(desk.service.call("POST", &approve, unseen).await.0, 409);
    }
    assert_eq!(desk.outbox().await.len(), 1);
    let seen = desk.service.get(&path(&ticket)).await;
    let colleague = Some(Identity::new("colleague", &[Role::Desk]));
    assert_eq!(desk.service.send(colleague, "POST", &approve, b"{}".into()).await.0, 409);
    let (status, sent) = desk.service.call("POST", &approve, json!({})).await;
    assert!(status == 200 && reply(&sent).contains("cancelled") && reply(&sent).contains("EUR 250"), "{sent}");
    assert_eq!(sent["reply"], seen["draft"]);
}

#[tokio::test]
async fn a_persons_reply_cannot_slip_in_a_sum_a_booking_or_an_address() {
    let desk = Desk::open().await;
    let approve = format!("{}/approve", path(&desk.write("DEAR6", LARGE_REFUND).await));
    for text in ["We will pay 5000.", "We will pay five thousand.", "Booking late1 too.", "Ask doe@example.com."] {
        assert_eq!(desk.service.call("POST", &approve, json!({ "reply": text })).await.0, 422, "{text}");
    }
    let text = "Under Regulation 261/2004 we will pay EUR 5,400 within 7 days, by 21 December 2026.";
    assert_eq!(desk.service.call("POST", &approve, json!({ "reply": text })).await.0, 200);
}

#[tokio::test]
async fn a_large_refund_is_one_also_when_it_is_only_confirmed() {
    let desk = Desk::open().await;
    let ticket = desk.write("DEAR6", "Am I entitled to a refund?").await;
    assert_eq!(desk.follow(&ticket, "confirm").await["category"], "large_refund");
}
