//! What a model may and may not do with a question.

use model::demands::Demands;
use questions::MOST_STEPS;
use serde_json::{Value, json};
use skymarshal_questions::{Answer, AnswerStatus, Ask, Questions};
use skymarshal_shared::CaseService;
use tiers::measures::Cached;

use super::{ask, cells, scenario_room};
use crate::scripted_models::{Say, Seen, Server};

/// The rules do not know "jaunts".
const UNREAD: &str = "How many jaunts start in Frankfurt?";

fn counting(origin: &str) -> Value {
    let filter = json!({ "column": "origin", "test": "is", "values": [origin] });
    json!({ "plan": { "from": "legs", "filters": [filter], "select": [{ "aggregate": "count" }] } })
}

/// The clarifier finds everything clear, unless `script` says otherwise.
async fn scripted(script: impl Fn(&Seen) -> Option<Value> + Send + Sync + 'static) -> (CaseService, Server) {
    let server = Server::start(move |seen| match script(seen) {
        None if seen.tool == "clarify" => Say::Tool(json!({})),
        said => said.map_or(Say::Error(400, "ValidationException"), Say::Tool),
    })
    .await;
    (scenario_room("curfew", server.bedrock()).await.0, server)
}

fn tools(server: &Server) -> Vec<String> {
    server.seen().into_iter().map(|seen| seen.tool).collect()
}

async fn in_tier(cases: &CaseService, tier: u8, question: &str) -> Answer {
    Questions::of(cases)
        .ask("user", Ask { routing: Demands { tier: Some(tier), ..Demands::default() }, ..Ask::words(question) })
        .await
        .unwrap()
}

#[tokio::test]
async fn a_model_plans_only_what_the_rules_cannot_and_is_paid_once() {
    let (cases, server) = scripted(|seen| (seen.tool == "plan_query").then(|| counting("FRA"))).await;
    assert_eq!(ask(&cases, "How many flights leave Frankfurt?").await.tier, Some(1));
    assert_eq!(in_tier(&cases, 1, UNREAD).await.content.status, AnswerStatus::NeedsClarification);
    assert!(server.seen().is_empty());

    let answer = ask(&cases, UNREAD).await;
    assert_eq!((cells(&answer), answer.tier), (json!([[2]]), Some(2)));
    assert!(answer.effort.unwrap().micro_dollars > 0 && answer.content.notes[0].contains("model"));
    assert_eq!(json!(answer.content.quality.unwrap().flaws), json!(["read_by_model"]));
    let again = ask(&cases, UNREAD).await;
    assert_eq!(
        (cells(&again), again.effort.map(|it| (it.cache, it.micro_dollars))),
        (json!([[2]]), Some((Cached::Hit, 0)))
    );
    assert_eq!(tools(&server), ["clarify", "plan_query"]);
}

#[tokio::test]
async fn a_plan_that_drops_a_name_or_a_day_or_holds_sql_is_never_run() {
    let everything = json!({ "plan": { "from": "legs", "select": [{ "aggregate": "count" }] } });
    let own_sql = json!({ "plan": { "from": "(SELECT * FROM legs)", "select": [{ "aggregate": "count" }] } });
    for (question, said) in [
        (UNREAD, everything),
        (UNREAD, counting("MUC")),
        ("How many jaunts start in Frankfurt tomorrow?", counting("FRA")),
        ("How many jaunts start in Frankfurt right now?", counting("FRA")),
        (UNREAD, own_sql),
        (UNREAD, json!({ "sql": "SELECT count(*) FROM legs" })),
    ] {
        let (cases, server) = scripted(move |seen| (seen.tool == "plan_query").then(|| said.clone())).await;
        let answer = ask(&cases, question).await;
        assert!(answer.content.question.unwrap().contains("jaunts") && answer.content.sql.is_none());
        assert!(tools(&server).contains(&"plan_query".to_owned()));
    }
}

#[tokio::test]
async fn a_model_asks_back_and_reads_the_reply_without_contact_details() {
    let (cases, server) = scripted(|seen| match seen.tool.as_str() {
        "clarify" if !seen.prompt.contains("<earlier>") => Some(json!({ "question_back": "Hops of any length?" })),
        "plan_query" => Some(counting("FRA")),
        _ => None,
    })
    .await;
    let first = super::go_on(&cases, "How many jaunts start in Frankfurt? <b> Reply to erika@mail.example").await;
    assert_eq!(first.content.question.unwrap(), "Hops of any length?");
    assert_eq!(cells(&super::go_on(&cases, "yes, whatever their flavour").await), json!([[2]]));
    let last = server.seen().pop().unwrap().prompt;
    assert!(last.contains("How many jaunts") && last.contains("&lt;b&gt;") && last.contains("flavour"), "{last}");
    assert!(server.seen().iter().all(|seen| !seen.prompt.contains("erika")));
}

#[tokio::test]
async fn a_model_chooses_the_door_only_where_it_is_not_plain_and_only_among_the_four() {
    for (agent, route) in [("triage", "desk"), ("solver", "recovery"), ("arbitrator", "data")] {
        let (cases, server) =
            scripted(move |seen| (seen.tool == "choose_door").then(|| json!({ "agent": agent }))).await;
        assert_eq!(json!(ask(&cases, "ZZ412 delayed 3 hours").await.route), "recovery");
        assert!(server.seen().is_empty());
        assert_eq!(json!(ask(&cases, "Der Koffer ist verschwunden").await.route), route);
    }
}

#[tokio::test]
async fn a_model_overrules_a_cue_and_the_cue_stands_if_it_fails() {
    const TEXT: &str = "Where did my relief captain get to?";
    let (cases, _server) = scripted(|seen| (seen.tool == "choose_door").then(|| json!({ "agent": "planner" }))).await;
    assert_eq!(json!(ask(&cases, TEXT).await.route), "data");
    let (cases, _server) = scripted(|_| None).await;
    assert_eq!(json!(ask(&cases, TEXT).await.route), "desk");
}

#[tokio::test]
async fn after_a_doubt_a_model_may_send_the_planner_back() {
    let (cases, server) = scripted(|seen| match seen.tool.as_str() {
        "plan_query" if seen.model.contains("haiku") => {
            Some(json!({ "reason": "No jaunts.", "suggestion": "Ask for flights." }))
        }
        "plan_query" => Some(counting("FRA")),
        "choose_next" => Some(json!({ "next": "planner" })),
        _ => None,
    })
    .await;
    let answer = ask(&cases, UNREAD).await;
    assert_eq!((cells(&answer), answer.tier), (json!([[2]]), Some(3)));
    assert_eq!(tools(&server), ["clarify", "plan_query", "choose_next", "plan_query"]);
    assert_eq!(
        Vec::from_iter(answer.steps.iter().map(|step| step.chosen_by == "model")),
        [false, false, true, false, false, false]
    );
}

#[tokio::test]
async fn a_model_that_steers_every_step_cannot_loop_or_skip_the_plan() {
    for wish in ["clarifier", "formatter", "executor", "coordinator"] {
        let (cases, _server) =
            scripted(move |seen| (seen.tool == "choose_next").then(|| json!({ "next": wish }))).await;
        let answer = Questions::of(&cases)
            .ask("user", Ask { steer: true, ..Ask::words("How many flights leave Frankfurt?") })
            .await
            .unwrap();
        assert_eq!(cells(&answer), json!([[2]]), "{wish}");
        assert!(answer.steps.len() <= MOST_STEPS + 1);
        assert_eq!(answer.steps.iter().any(|step| step.chosen_by == "model"), wish != "coordinator");
    }
}

#[tokio::test]
async fn a_summary_with_a_figure_that_the_rows_lack_is_dropped() {
    for (summary, is_kept) in
        [("FRA leads with 2 flights.", true), ("FRA leads with 7 flights.", false), ("HAM leads.", false)]
    {
        let (cases, _server) =
            scripted(move |seen| (seen.tool == "summarise").then(|| json!({ "summary": summary }))).await;
        let answer = in_tier(&cases, 3, "How many flights per origin?").await;
        assert_eq!(cells(&answer)[0], json!(["FRA", 2]));
        assert_eq!(answer.content.summary.as_deref(), is_kept.then_some(summary));
    }
}
