//! Servers of chat completions, which each refuse something else.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use model::model_call::{Fault, Role};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skymarshal_shared::models::{Answer, Models, Question};
use tokio::time::Instant;

use crate::scripted_models::{Say, Server};

#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
struct Reading {
    minutes: i32,
    cause: Option<String>,
    #[serde(default)]
    legs: Vec<Reference>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Reference {
    flight: String,
    date: Option<String>,
}

async fn ask(models: &Models) -> Answer<Reading> {
    let (system, prompt) = ("Read.".to_owned(), "<report/>".to_owned());
    let question = Question { role: Role::Safety, system, prompt, tool: "read", description: "", max_tokens: 200 };
    models.ask(question, Instant::now() + Duration::from_secs(120), |_| Ok(())).await
}

fn good() -> Say {
    Say::Tool(json!({ "minutes": 0, "cause": null, "legs": null }))
}

fn refusal(status: u16, body: Value) -> Say {
    Say::Refusal(status, ("retry-after", "0".into()), body)
}

#[tokio::test]
async fn a_field_that_a_server_refuses_is_not_sent_again() {
    let openai = |message: &str| refusal(400, json!({ "error": { "message": message } }));
    let extra = |field: &str| {
        refusal(422, json!({ "detail": [{ "loc": ["body", field], "msg": "Extra inputs are not permitted" }] }))
    };
    let reasoning = vec![
        ("max_tokens", openai("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")),
        ("temperature", openai("Unsupported value: 'temperature' does not support 0.3 with this model.")),
    ];
    let old = vec![("max_completion_tokens", extra("max_completion_tokens")), ("strict", extra("strict"))];
    for (settings, refused, limit) in
        [("", reasoning, "max_completion_tokens"), ("openai.token_field = 'max_completion_tokens'", old, "max_tokens")]
    {
        let server = Server::start(move |seen| {
            let found = refused.iter().find(|(field, _)| seen.body.to_string().contains(&format!("\"{field}\":")));
            found.map_or_else(good, |(_, refusal)| refusal.clone())
        })
        .await;
        let models = server.openai(settings);
        for answer in futures::future::join_all((0..7).map(|_| ask(&models))).await {
            assert_eq!(answer.value, Ok(Reading::default()));
        }
        assert_eq!(ask(&models).await.call.requests, 1);
        assert_eq!(server.seen().pop().unwrap().body[limit], 200);
    }
}

#[tokio::test]
async fn any_other_refusal_is_final() {
    for (message, requests) in [("max_tokens is too large: 200", 1), ("Unknown: max_tokens, max_completion_tokens", 2)]
    {
        let server = Server::saying([refusal(400, json!({ "error": { "message": message } }))]).await;
        let answer = ask(&server.openai("")).await;
        assert_eq!((answer.value.unwrap_err().fault, answer.call.requests), (Fault::BadRequest, requests));
    }
}

#[tokio::test]
async fn a_schema_is_strict_and_a_null_stands_for_a_field_left_out() {
    let object = |fields: Value| {
        let names = Vec::from_iter(fields.as_object().unwrap().keys().cloned());
        json!({ "type": "object", "properties": fields, "required": names, "additionalProperties": false })
    };
    let or_null = |schema: Value| json!({ "anyOf": [schema, { "type": "null" }] });
    let text = || json!({ "type": "string" });
    let legs = json!({ "type": "array", "items": object(json!({ "date": or_null(text()), "flight": text() })) });
    let strict = object(json!({ "cause": or_null(text()), "legs": or_null(legs), "minutes": { "type": "integer" } }));
    for (output, place, key) in
        [("tool", "/tools/0/function", "parameters"), ("schema", "/response_format/json_schema", "schema")]
    {
        let server = Server::saying([good()]).await;
        assert_eq!(ask(&server.openai(&format!("openai.output = '{output}'"))).await.value, Ok(Reading::default()));
        let sent = server.seen()[0].body.pointer(place).unwrap().clone();
        assert_eq!((&sent["strict"], &sent[key]), (&json!(true), &strict));
    }
}

fn busy(header: &'static str, value: &str) -> Say {
    Say::Refusal(429, (header, value.to_owned()), json!({}))
}

#[tokio::test]
async fn a_retry_waits_as_long_as_the_server_asks() {
    for (header, value, least) in [
        ("retry-after", "1", 1.0),
        ("retry-after-ms", "300", 0.3),
        ("retry-after", "NaN", 0.0),
        ("retry-after", "-4", 0.0),
    ] {
        let answer = ask(&Server::saying([busy(header, value), good()]).await.openai("")).await;
        assert!(answer.value.is_ok() && answer.call.seconds >= least, "{value}: {:?}", answer.call);
    }
}

#[tokio::test]
async fn a_wait_past_the_deadline_is_not_begun_and_binds_the_next_question() {
    let date = (Timestamp::now() + SignedDuration::from_mins(10)).strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
    for value in ["600", "1e99", &date] {
        let server = Server::saying([busy("retry-after", value), good()]).await;
        let models = server.openai("");
        for requests in [1, 0] {
            let answer = ask(&models).await;
            assert_eq!((answer.value.unwrap_err().fault, answer.call.requests), (Fault::Busy, requests), "{value}");
        }
    }
}
