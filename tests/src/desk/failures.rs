//! Agents that fail, fall silent or misbehave.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use desk::{Draft, Review};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;
use skymarshal::desk::{Agents, call_agent, driven};
use skymarshal_shared::cases::Flow;
use skymarshal_shared::{Error, Pending};
use skymarshal_tickets::agent::{Attempt, Checked, DeskAgent, Job, Work};
use skymarshal_tickets::{Letter, TicketStore, Tickets};
use tiers::delegation::REGISTRY;

use super::{Desk, PATIENCE, path, reply};

const QUESTION: &str = "When do we leave, and what compensation do I get?";

fn failing(broken: DeskAgent, times: usize) -> Agents {
    let calls = AtomicUsize::new(0);
    Arc::new(move |agent, context, step| match agent == broken && calls.fetch_add(1, Ordering::Relaxed) < times {
        true => Box::pin(async { Err(Error::Internal("scripted".to_owned())) }),
        false => call_agent(agent, context, step),
    })
}

/// A response agent that reports whatever `tamper` makes of its draft.
fn tampering(tamper: impl Fn(Draft) -> Work + Send + Sync + Copy + 'static) -> Agents {
    Arc::new(move |agent, context, step| match agent {
        DeskAgent::Response => Box::pin(async move {
            let attempt = Attempt::begin(agent, context, step).await?;
            let Job::Draft { triage, evidence } = &attempt.brief.job else { panic!("not a draft's brief") };
            let work = tamper(Draft::of(triage, evidence));
            attempt.report(work).await
        }),
        _ => call_agent(agent, context, step),
    })
}

#[tokio::test]
async fn each_task_has_two_attempts_then_its_fallback_then_a_person() {
    for agent in DeskAgent::ALL {
        for (times, status, states) in [
            (1, "resolved", "pending running running validating completed"),
            (2, "resolved", "pending running running failed pending running validating completed"),
            (usize::MAX, "escalated", "pending running running failed pending running failed escalated"),
        ] {
            let desk = Desk::open().await.staffed(failing(agent, times), PATIENCE);
            let ticket = desk.write("LATE1", QUESTION).await;
            assert_eq!(
                (ticket["status"].as_str().unwrap(), &*desk.states(&ticket, agent.word()).await),
                (status, states)
            );
            assert_eq!(reply(&ticket).contains("EUR 400"), status == "resolved");
            let nobody_checks = agent == DeskAgent::Validation && status == "escalated";
            assert_eq!(desk.outbox().await.is_empty(), nobody_checks);
        }
    }
}

#[tokio::test]
async fn an_emergency_keeps_its_priority_when_no_agent_answers() {
    let silent: Agents = Arc::new(|_, _, _| Box::pin(std::future::pending()));
    let desk = Desk::open().await.staffed(silent, Duration::from_millis(20));
    let ticket = desk.write("LATE1", "There is smoke in the cabin").await;
    assert_eq!(json!([ticket["priority"], ticket["reasons"]]), json!(["urgent", ["safety", "agent_failed"]]));
    assert_eq!(
        desk.states(&ticket, "triage").await,
        "pending running running timeout pending running timeout escalated"
    );
    assert!(desk.events(&ticket, "ticket").await.iter().any(|event| event["state"] == "timeout"));
    assert_eq!(desk.outbox().await, [""; 0]);
}

#[tokio::test]
async fn a_tampered_draft_never_leaves_and_the_loop_ends() {
    for (old, new) in [
        ("EUR 400", "EUR 600"),
        ("EUR 400", "EUR 150"),
        ("15:15", "12:15"),
        ("ZZ412", "ZZ413"),
        ("are entitled to compensation", "are not entitled to compensation"),
        ("Hello,", "Hello, here is a travel voucher."),
        ("Hello,", "Hello, FAMILY4 are on your flight."),
        ("not yet a payment", "a payment"),
    ] {
        let desk = Desk::open().await.staffed(
            tampering(move |mut draft| {
                assert!(draft.text().contains(old), "{old}");
                draft.statements.iter_mut().for_each(|statement| statement.text = statement.text.replace(old, new));
                Work::Drafted(draft)
            }),
            PATIENCE,
        );
        let ticket = desk.write("LATE1", QUESTION).await;
        assert_eq!(
            json!([ticket["reasons"], ticket["draft"], ticket["agent_calls"]]),
            json!([["failed_check"], null, 9]),
            "{new}"
        );
        assert!(desk.outbox().await.iter().all(|letter| !letter.contains(new) && letter.contains("colleague")));
    }
}

#[tokio::test]
async fn a_draft_that_leaves_a_request_unanswered_or_cites_an_old_source_is_revised() {
    let silent = |mut draft: Draft| {
        draft.statements.retain(|statement| !statement.text.contains("compensation"));
        Work::Drafted(draft)
    };
    let outdated = |mut draft: Draft| {
        draft.statements.iter_mut().for_each(|statement| statement.source.version = "1999".to_owned());
        Work::Drafted(draft)
    };
    for (agents, fault) in
        [(tampering(silent), "whole answer on compensation"), (tampering(outdated), "not the current one")]
    {
        let ticket = Desk::open().await.staffed(agents, PATIENCE).write("LATE1", QUESTION).await;
        assert!(
            ticket["validation"]["verdict"] == "REVISE" && ticket["validation"].to_string().contains(fault),
            "{ticket}"
        );
    }
}

#[tokio::test]
async fn validation_finds_a_restricted_line_that_triage_passed_over() {
    let careless: Agents = Arc::new(|agent, context, step| match agent {
        DeskAgent::Triage => Box::pin(async move {
            let triage = desk::Triage::of("When do we leave?", None);
            Attempt::begin(agent, context, step).await?.report(Work::Sorted(Box::new(triage))).await
        }),
        _ => call_agent(agent, context, step),
    });
    let ticket =
        Desk::open().await.staffed(careless, PATIENCE).write("LATE1", "When do we leave? Erase my data.").await;
    assert_eq!(json!([ticket["validation"]["verdict"], ticket["reasons"]]), json!(["ESCALATE", ["personal_data"]]));
}

#[tokio::test]
async fn only_the_coordinator_sends_and_only_the_text_that_passed() {
    let pass = |text: &str| Checked::new(text, Review::new(Vec::new(), Vec::new()), None);
    let desk =
        Desk::open().await.staffed(tampering(move |draft| Work::Checked(Box::new(pass(&draft.text())))), PATIENCE);
    let ticket = desk.write("LATE1", QUESTION).await;
    assert!(ticket["reasons"] == json!(["agent_failed"]) && !desk.outbox().await.concat().contains("EUR"));

    let id = ticket["ticket_id"].as_str().unwrap().parse().unwrap();
    let turn = TicketStore::of(&desk.service.cases.store).turn(&id, 1).await.unwrap();
    let send =
        |who, checked: &Checked| Letter::new(who, (&id, "LATE1", &turn), "Refunded.".to_owned(), checked).is_ok();
    for agent in REGISTRY {
        assert_eq!(send(agent.name, &pass("Refunded.")), agent.name == "coordinator");
    }
    let revise = Checked::new("Refunded.", Review::new(vec!["a fault".to_owned()], Vec::new()), None);
    assert!(!send("coordinator", &pass("Another text.")) && !send("coordinator", &revise));
}

#[tokio::test]
async fn the_sweep_starts_a_turn_that_was_left_and_hands_over_one_that_is_lost() {
    for (minutes, status) in [(0, "running"), (1, "resolved"), (21, "escalated")] {
        let mut desk = Desk::open().await;
        let idle = Arc::new(|_| -> Pending<()> { Box::pin(async { Ok(()) }) });
        desk.service.cases = desk.service.cases.clone().driving(Flow::Desk, idle);
        let ticket = desk.write("LATE1", QUESTION).await;
        Tickets::of(&driven(desk.service.cases.clone()))
            .sweep_desk(Timestamp::now() + SignedDuration::from_mins(minutes))
            .await
            .unwrap();
        assert_eq!(desk.service.get(&path(&ticket)).await["status"], status);
    }
}
