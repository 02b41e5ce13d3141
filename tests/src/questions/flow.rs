//! The snapshot follows the store, the front door sends each text its way, and a failed agent is bounded.

use std::sync::Arc;

use questions::{Next, schema};
use recovery::loading::load_network;
use serde_json::{Value, json};
use skymarshal::analyst::{call_agent, driven_by, run_case, service_on};
use skymarshal_api::Role;
use skymarshal_questions::{AnswerStatus, Ask, Questions};
use skymarshal_shared::Error;
use skymarshal_shared::cases::Flow;
use skymarshal_shared::lambda::with_json;
use skymarshal_shared::models::Models;
use tiers::delegation::TaskState;
use tiers::measures::Cached;

use super::{ask, call, cells, disrupted, sample_room, scenario_room, select};
use crate::support::{context, payload, repository, scenario, scenario_files};

const REPORT: &str = "ZZ412 delayed 3 hours, hydraulic leak";
const CONTROLLER: (&str, Role) = ("user", Role::Controller);

#[tokio::test]
async fn every_table_takes_a_network_with_every_column_and_its_cells_are_of_their_kinds() {
    let files = std::fs::read_dir(repository("tests/every-column")).unwrap().map(Result::unwrap);
    let files = files.map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()));
    let every = service_on(Arc::new(load_network(files.collect()).unwrap()), None, Models::default()).await.unwrap();
    for cases in [every, disrupted("duty-at-limit").await, sample_room(Models::default()).await] {
        for table in schema::tables() {
            let rows = select(&cases, &format!("SELECT * FROM {} LIMIT 200", table.name)).await;
            for (column, cell) in cells(&rows)
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|row| table.columns.iter().zip(row.as_array().unwrap()))
            {
                let text = cell.as_str().unwrap_or_default();
                let fits = match column.kind() {
                    schema::Kind::Whole => cell.is_i64(),
                    schema::Kind::Decimal => cell.is_number(),
                    schema::Kind::Flag => *cell == 0 || *cell == 1,
                    schema::Kind::Time => text.parse::<model::time::Time>().is_ok(),
                    schema::Kind::Date => text.len() == 10,
                    schema::Kind::Clock => text.len() == 5,
                    _ => cell.is_string() && (column.choices().is_empty() || column.choices().contains(&text)),
                };
                assert!(fits || cell.is_null(), "{}.{} holds {cell}", table.name, column.name);
            }
        }
    }
}

#[tokio::test]
async fn a_return_booking_is_one_row_and_no_name_or_contact_detail_is_in_any_table() {
    let (mut files, event) = scenario_files("duty-at-limit");
    let bookings = "booking_id,passengers,cabin,fare,legs,name,email\n\
        R1,2,economy,300,ZZ412/2026-12-14 ZZ413/2026-12-14,Erika Mustermann,erika@mail.example\n";
    let fleet = "tail,type,seats,min_turn_minutes,airport,remarks\n\
        D-AZZA,A320,180,35,FRA,Ask for Mr Mustermann on +49 69 5550100 or erika@mail.example\n";
    files.extend([("bookings.csv".to_owned(), bookings.into()), ("aircraft.csv".to_owned(), fleet.into())]);
    let cases = service_on(Arc::new(load_network(files).unwrap()), event.at, Models::default()).await.unwrap();
    run_case(&cases, event).await.unwrap();
    let booking = select(&cases, "SELECT booking_id, fare, revenue, legs FROM bookings").await;
    assert_eq!(cells(&booking), json!([["R1", 300.0, 600.0, "ZZ412/2026-12-14/FRA ZZ413/2026-12-14/LIS"]]));
    for table in schema::tables() {
        let all = cells(&select(&cases, &format!("SELECT * FROM {}", table.name)).await).to_string();
        assert!(!["Mustermann", "erika", "5550100"].iter().any(|word| all.contains(word)), "{all}");
    }
}

#[tokio::test]
async fn crew_margins_are_those_of_the_case() {
    let (cases, event) = scenario_room("duty-at-limit", Models::default()).await;
    let question = "Which crews are within 30 minutes of their limit?";
    assert_eq!(cells(&ask(&cases, question).await)[0], json!(["A1", 30]));
    assert_eq!(cells(&ask(&cases, "Which crews are within 29 minutes of their limit?").await), json!([]));
    let baseline = run_case(&cases, event).await.unwrap().outcome.decision.baseline.unwrap();
    let near = baseline.findings.iter().filter(|it| it.fatigue_risk.is_some() && it.margin_minutes.unwrap() <= 30);
    let mut near = Vec::from_iter(near.map(|it| (it.subject.clone(), it.margin_minutes)));
    near.sort();
    assert_eq!(near.len(), 6);
    assert_eq!(cells(&ask(&cases, question).await), json!(near));
}

#[tokio::test]
async fn missed_connections_and_costs_are_those_of_the_case_and_follow_its_approval() {
    let cases = sample_room(Models::default()).await;
    let (missed, cost) = ("How many passengers miss connections?", "What did technical delays cost this week?");
    assert_eq!(cells(&ask(&cases, missed).await), json!([[0]]));
    assert!(ask(&cases, cost).await.content.notes.contains(&"No case is on record.".to_owned()));

    let event = serde_json::from_value(json!({ "id": "leak", "report": REPORT })).unwrap();
    let outcome = run_case(&cases, event).await.unwrap().outcome;
    let waiting = outcome.decision.baseline.as_ref().unwrap().impact.missed_connections;
    assert!(waiting > 0);
    assert_eq!(cells(&ask(&cases, missed).await), json!([[waiting]]));
    let total =
        |option: usize| json!([[outcome.decision.options[option].cost.total.to_string().parse::<f64>().unwrap()]]);
    assert_eq!(cells(&ask(&cases, cost).await), total(0));
    assert_eq!(cells(&ask(&cases, "What did weather delays cost this week?").await), json!([[0.0]]));

    let before = ask(&cases, "How many flights are there?").await.network;
    let option = json!({ "option": "B", "consent_by": null });
    let (status, problem) =
        call(&cases, CONTROLLER, "POST", &format!("/v1/cases/{}/approve", outcome.case_id), option).await;
    assert_eq!(status, 200, "{problem}");
    let after = ask(&cases, cost).await;
    assert_eq!(cells(&after), total(1));
    assert_ne!(after.network, before);
    assert_eq!(cells(&select(&cases, "SELECT round(sum(cost), 2) FROM costs").await), total(1));
}

#[tokio::test]
async fn an_answer_is_cached_only_while_its_data_stands() {
    let (cases, event) = scenario_room("spare-aircraft", Models::default()).await;
    let asked = async |question: &str| {
        let answer = ask(&cases, question).await;
        (cells(&answer)[0][0].clone(), answer.effort.unwrap().cache)
    };
    let (late, fleet) = ("How many flights are delayed?", "How many aircraft are there?");
    assert_eq!([asked(late).await, asked(late).await], [(json!(0), Cached::Miss), (json!(0), Cached::Hit)]);
    run_case(&cases, event).await.unwrap();
    assert_eq!([asked(late).await, asked(fleet).await], [(json!(2), Cached::Miss), (json!(2), Cached::Miss)]);
    cases.store.networks.load(scenario("curfew").0).await.unwrap();
    assert_eq!(asked(fleet).await, (json!(1), Cached::Miss));
}

#[tokio::test]
async fn only_a_reporters_request_opens_a_case_or_a_ticket() {
    let (cases, _) = scenario_room("spare-aircraft", Models::default()).await;
    let cases = skymarshal::desk::driven(cases);
    let (viewer, reporter, message) = (("viewer", Role::Viewer), ("feed", Role::Reporter), "Is my flight on time?");
    let opened =
        async || cells(&select(&cases, "SELECT (SELECT count(*) FROM cases), (SELECT count(*) FROM tickets)").await);
    for (caller, path, body, route) in [
        (CONTROLLER, "/v1/questions", json!({ "question": REPORT }), "recovery"),
        (CONTROLLER, "/v1/questions", json!({ "question": message }), "desk"),
        (viewer, "/v1/requests", json!({ "text": REPORT }), "recovery"),
        (viewer, "/v1/requests", json!({ "text": message, "booking_id": "BZZ412" }), "desk"),
        (reporter, "/v1/requests", json!({ "text": message }), "desk"),
    ] {
        let (status, answer) = call(&cases, caller, "POST", path, body).await;
        assert_eq!((status, &answer["status"], &answer["route"]), (200, &json!("needs_clarification"), &json!(route)));
    }
    assert_eq!(opened().await, json!([[0, 0]]));
    for (body, id) in [
        (json!({ "text": REPORT, "id": "1" }), "case_id"),
        (json!({ "text": REPORT, "id": "1" }), "case_id"),
        (json!({ "text": message, "booking_id": "BZZ412" }), "ticket_id"),
    ] {
        let (_, answer) = call(&cases, reporter, "POST", "/v1/requests", body).await;
        assert!(answer["status"] == "handed_over" && answer[id].is_string(), "{answer}");
    }
    assert_eq!(opened().await, json!([[1, 1]]));
}

#[tokio::test]
async fn a_question_of_law_is_answered_from_the_documents() {
    let answer = ask(&sample_room(Models::default()).await, "When is a hotel owed under EU261?").await;
    assert_eq!(json!(answer.route), "knowledge");
    assert!(cells(&answer)[0][2].as_str().unwrap().to_lowercase().contains("hotel"));
}

#[tokio::test]
async fn an_agent_that_keeps_failing_gets_two_turns_and_the_trail_shows_them_without_the_words() {
    let (cases, _) = scenario_room("curfew", Models::default()).await;
    let cases = driven_by(cases, |agent, context, request| match agent {
        Next::Executor => Box::pin(async { Err(Error::StoreUnavailable("down".into())) }),
        _ => call_agent(agent, context, request),
    });
    let answer = ask(&cases, "How many flights leave Frankfurt?").await;
    assert_eq!((answer.content.status, answer.content.rows.len()), (AnswerStatus::Failed, 0));
    assert_eq!(
        json!(Vec::from_iter(answer.steps.iter().map(|it| it.agent))),
        json!(["clarifier", "planner", "executor", "executor", "stop"])
    );
    let tasks = cases.store.run_store("question", &answer.question_id).tasks().await.unwrap();
    assert_eq!(
        Vec::from_iter(tasks.iter().map(|task| task.state)),
        [[TaskState::Completed; 2], [TaskState::Failed; 2]].concat()
    );
    let trail = Questions::of(&cases).question_trail("user", &answer.question_id).await.unwrap();
    assert_eq!(trail.iter().filter(|event| event.kind == "choice").count(), 5);
    assert!(!json!(trail).to_string().contains("Frankfurt"));
}

#[tokio::test]
async fn the_sample_events_take_a_question_through_and_every_step_can_run_twice() {
    let (cases, _) = scenario_room("spare-aircraft", Models::default()).await;
    let request = lambda_http::request::from_str(&payload("post-question").to_string()).unwrap();
    assert_eq!(skymarshal_api::handle(skymarshal_api::router(cases.clone()), request).await.status(), 200);

    let id = Questions::of(&cases).receive_question("user", Ask::words("How many flights leave FRA?")).await.unwrap();
    let own = |name: &str| -> Value {
        let mut event = payload(name);
        event["question_id"] = json!(id);
        event
    };
    let choose = async |step: usize| {
        let mut event = own("question-next");
        event["step"] = json!(step);
        skymarshal_coordinator::handle_flow(context(&cases.store), event).await.unwrap()["next"].clone()
    };
    let agents = [
        (Next::Clarifier, "clarify"),
        (Next::Planner, "plan"),
        (Next::Executor, "execute"),
        (Next::Formatter, "format"),
    ];
    for (step, (agent, name)) in agents.into_iter().enumerate() {
        for _ in 0..2 {
            assert_eq!(choose(step).await, agent.word());
            let handle = |context, request| call_agent(agent, context, request);
            with_json(handle, context(&cases.store), own(&format!("question-{name}"))).await.unwrap();
        }
    }
    assert_eq!([choose(4).await, choose(4).await], ["stop", "stop"]);
    cases.run_flow(Flow::Question, &id, json!({ "question_id": id })).await.unwrap();
    let answer = Questions::of(&cases).answer("user", &id).await.unwrap();
    assert_eq!((cells(&answer), answer.steps.len()), (json!([[2]]), 5));
}
