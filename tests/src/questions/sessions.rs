//! Follow-ups, questions back, expiry, and whose a session is.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use skymarshal_api::Role;
use skymarshal_questions::QuestionStore;
use skymarshal_shared::models::Models;
use tiers::Payer;

use super::{call, cells, go_on, sample_room, scenario_room, select};

#[tokio::test]
async fn a_follow_up_changes_what_it_names_and_keeps_the_rest() {
    let cases = sample_room(Models::default()).await;
    for (question, condition) in [
        ("How many flights leave Frankfurt today?", "origin = 'FRA' AND date(departure) = '2026-12-14'"),
        ("and after 15:00Z?", "origin = 'FRA' AND date(departure) = '2026-12-14' AND time(departure) > '15:00:00'"),
        ("what about Hamburg?", "origin = 'HAM' AND date(departure) = '2026-12-14' AND time(departure) > '15:00:00'"),
        ("and tomorrow?", "origin = 'HAM' AND date(departure) = '2026-12-15' AND time(departure) > '15:00:00'"),
        ("How many flights go to Lisbon?", "destination = 'LIS'"),
        ("How many of those leave Munich?", "destination = 'LIS' AND origin = 'MUC'"),
    ] {
        let expected = select(&cases, &format!("SELECT count(*) FROM flights WHERE {condition}")).await;
        assert_eq!(cells(&go_on(&cases, question).await), cells(&expected), "{question}");
    }
}

#[tokio::test]
async fn a_reply_settles_a_question_back_and_three_that_do_not_end_it() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    assert!(
        go_on(&cases, "How many long flights leave Frankfurt?").await.content.question.unwrap().contains("How long")
    );
    assert_eq!(cells(&go_on(&cases, "2 hours").await), json!([[1]]));
    assert!(go_on(&cases, "How many flights go to Tokyo?").await.content.question.is_some());
    assert_eq!(cells(&go_on(&cases, "Lisbon").await), json!([[1]]));
    assert!(go_on(&cases, "How many passengers are on ZZ999?").await.content.question.is_some());
    assert_eq!(cells(&go_on(&cases, "ZZ412").await), json!([[100]]));
    for vague in ["Which flights leave soon?", "shortly", "in a while"] {
        let content = go_on(&cases, vague).await.content;
        assert!(content.question.unwrap().contains("period") && !content.gave_up);
    }
    let content = go_on(&cases, "soon").await.content;
    assert!(content.gave_up && content.question.is_none() && content.answer.contains("sorry"));
    assert!(go_on(&cases, "and tomorrow?").await.content.question.unwrap().contains("no earlier question"));
}

#[tokio::test]
async fn a_session_is_its_users_alone_and_can_be_cleared() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    let (owner, other) = (("owner", Role::Viewer), ("other", Role::Admin));
    let asking = |question: &str| json!({ "question": question, "session": "desk-1" });
    let (_, first) = call(&cases, owner, "POST", "/v1/questions", asking("How many flights leave Frankfurt?")).await;
    let question = format!("/v1/questions/{}", first["question_id"].as_str().unwrap());
    let paths = [question.clone(), format!("{question}/audit"), "/v1/sessions/desk-1".to_owned()];
    let statuses = async |caller| {
        let mut statuses = Vec::new();
        for path in &paths {
            statuses.push(call(&cases, caller, "GET", path, Value::Null).await.0);
        }
        statuses
    };
    assert_eq!((statuses(owner).await, statuses(other).await), (vec![200; 3], vec![404; 3]));
    assert_eq!(call(&cases, other, "GET", "/v1/sessions", Value::Null).await.1, json!({ "sessions": [] }));
    assert_eq!(
        call(&cases, other, "POST", "/v1/questions", asking("and Munich?")).await.1["status"],
        "needs_clarification"
    );
    assert_eq!(call(&cases, other, "DELETE", "/v1/sessions/desk-1", Value::Null).await.0, 204);

    assert_eq!(
        call(&cases, owner, "POST", "/v1/questions", asking("and Munich?")).await.1["rows"],
        json!([{ "flights": 1 }])
    );
    let (_, history) = call(&cases, owner, "GET", "/v1/sessions/desk-1", Value::Null).await;
    assert_eq!((&history["answers"][0], &history["answers"][1]["asked"]), (&first, &json!("and Munich?")));
    assert_eq!(call(&cases, owner, "GET", "/v1/sessions/desk", Value::Null).await.0, 404);
    assert_eq!(call(&cases, owner, "DELETE", "/v1/sessions/desk-1", Value::Null).await.0, 204);
    assert_eq!(statuses(owner).await, vec![404; 3]);
    assert!(QuestionStore::of(&cases.store).inquiry(first["question_id"].as_str().unwrap()).await.is_err());
}

#[tokio::test]
async fn a_session_is_gone_after_a_day_even_if_the_table_still_holds_it() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    go_on(&cases, "How many flights are there?").await;
    for (hours, left) in [(23, 1), (25, 0)] {
        let (owner, at) = (Payer::of("user"), Timestamp::now() + SignedDuration::from_hours(hours));
        assert_eq!(QuestionStore::of(&cases.store).turns(&owner, "talk", 10, at).await.unwrap().len(), left);
        assert_eq!(QuestionStore::of(&cases.store).sessions(&owner, at).await.unwrap().len(), left);
    }
}

#[tokio::test]
async fn a_request_that_does_not_fit_is_refused_by_its_field() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    for (body, status, word) in [
        (json!({}), 400, "question"),
        (json!({ "question": "flights", "sql": "SELECT 1" }), 400, "not both"),
        (json!({ "question": " " }), 400, "blank"),
        (json!({ "question": "a".repeat(1001) }), 400, "1000 bytes"),
        (json!({ "question": "flights", "session": "a#b" }), 400, "session"),
        (json!({ "question": "flights", "time_limit": 0 }), 400, "time_limit"),
        (json!({ "question": "flights", "max_rows": 0 }), 400, "max_rows"),
        (json!({ "question": "flights", "routing": { "tier": 4 } }), 400, "tier"),
        (json!({ "sql": "SELECT 1\u{0}; DELETE FROM flights" }), 400, "null"),
        (json!({ "sql": "DELETE FROM flights" }), 422, "only reading"),
    ] {
        let (got, problem) = call(&cases, ("user", Role::Viewer), "POST", "/v1/questions", body).await;
        assert!(got == status && problem["detail"].as_str().unwrap().contains(word), "{got} {problem}");
    }
}
