//! The model client, through the real SDK and HTTP client.

use std::time::Duration;

use model::model_call::{Fault, Role, Tokens};
use proptest::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skymarshal_shared::models::{Answer, Catalogue, MOST_REQUESTS, Models, Question, audit_event, schema_of};
use tokio::time::Instant;

use crate::scripted_models::{INPUT_TOKENS, KEY, OUTPUT_TOKENS, Say, Server, bedrock_at, catalogue};
use crate::support::for_all;

const SONNET: &str = "global.anthropic.claude-sonnet-4-6";
const SONNET_4_5: &str = "global.anthropic.claude-sonnet-4-5-20250929-v1:0";
const HAIKU: &str = "global.anthropic.claude-haiku-4-5-20251001-v1:0";
const OPUS: &str = "global.anthropic.claude-opus-4-5-20251101-v1:0";
const NOVA: &str = "global.amazon.nova-2-lite-v1:0";
const SONNET_COST: u64 = 3 * INPUT_TOKENS + 15 * OUTPUT_TOKENS;
const THROTTLED: Say = Say::Error(429, "ThrottlingException");
const NOT_FOUND: Say = Say::Error(404, "ResourceNotFoundException");

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Delay {
    minutes: i32,
}

fn good() -> Say {
    Say::Tool(json!({ "minutes": 45 }))
}

async fn ask_within(models: &Models, role: Role, max_tokens: u32, allowed: Duration) -> Answer<Delay> {
    let (system, prompt) = ("Read.".to_owned(), "<report/>".to_owned());
    let question = Question { role, system, prompt, tool: "delay", description: "The delay.", max_tokens };
    let positive =
        |delay: &Delay| if delay.minutes > 0 { Ok(()) } else { Err("minutes must be <positive>".to_owned()) };
    models.ask(question, Instant::now() + allowed, positive).await
}

async fn ask(models: &Models) -> Answer<Delay> {
    ask_within(models, Role::Safety, 200, Duration::from_secs(600)).await
}

fn fault(answer: &Answer<Delay>) -> Option<Fault> {
    assert_eq!(answer.value.as_ref().err(), answer.call.failure.as_ref());
    answer.call.failure.as_ref().map(|why| why.fault)
}

fn asked(server: &Server) -> Vec<String> {
    server.seen().into_iter().map(|seen| seen.model).collect()
}

#[tokio::test]
async fn each_role_has_its_model_and_settings() {
    for (role, model, temperature, ceiling) in [
        (Role::Coordinator, SONNET, 0.3, 8192),
        (Role::Safety, SONNET, 0.3, 8192),
        (Role::Business, HAIKU, 0.3, 4096),
        (Role::Arbitrator, SONNET, 0.2, 8192),
    ] {
        let server = Server::saying([good()]).await;
        for (needed, sent) in [(100_000, ceiling), (300, 300)] {
            let answer = ask_within(&server.bedrock(), role, needed, Duration::from_secs(600)).await;
            assert_eq!(answer.value, Ok(Delay { minutes: 45 }));
            let seen = server.seen().pop().unwrap();
            let settings = seen.body["inferenceConfig"].as_object().unwrap();
            assert_eq!((seen.model.as_str(), settings.len(), &settings["maxTokens"]), (model, 2, &json!(sent)));
            assert!((settings["temperature"].as_f64().unwrap() - temperature).abs() < 1e-6);
            assert_eq!([seen.tool, seen.system, seen.prompt], ["delay", "Read.", "<report/>"]);
            assert_eq!(seen.body["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"]["json"], schema_of::<Delay>());
        }
    }
}

#[tokio::test]
async fn each_error_is_retried_passed_on_or_final() {
    let (retried, passed_on): (&[&str], &[&str]) = (&[SONNET, SONNET], &[SONNET, HAIKU]);
    for (status, name, models, failure) in [
        (429, "ThrottlingException", retried, None),
        (429, "ModelNotReadyException", retried, None),
        (408, "ModelTimeoutException", retried, None),
        (500, "InternalServerException", retried, None),
        (503, "ServiceUnavailableException", retried, None),
        (404, "ResourceNotFoundException", passed_on, None),
        (403, "AccessDeniedException", passed_on, None),
        (424, "ModelErrorException", passed_on, None),
        (400, "ValidationException", &[SONNET], Some(Fault::BadRequest)),
        (403, "ExpiredTokenException", &[SONNET], Some(Fault::NotSetUp)),
    ] {
        let server = Server::saying([Say::Error(status, name), good()]).await;
        assert_eq!(fault(&ask(&server.bedrock()).await), failure, "{name}");
        assert_eq!(asked(&server), models, "{name}");
    }
}

#[tokio::test]
async fn each_stop_reason_is_accepted_repaired_or_a_failure_and_is_paid_for() {
    for (reason, requests, failure) in [
        ("end_turn", 1, None),
        ("tool_use", 1, None),
        ("max_tokens", 1, Some(Fault::CutShort)),
        ("stop_sequence", 1, Some(Fault::CutShort)),
        ("model_context_window_exceeded", 1, Some(Fault::CutShort)),
        ("guardrail_intervened", 1, Some(Fault::Refused)),
        ("content_filtered", 1, Some(Fault::Refused)),
        ("malformed_model_output", 2, Some(Fault::Rejected)),
        ("malformed_tool_use", 2, Some(Fault::Rejected)),
        ("something_new", 1, Some(Fault::ModelError)),
    ] {
        let server = Server::saying([Say::Stop(reason, json!({ "minutes": 45 }))]).await;
        let answer = ask(&server.bedrock_with("fallback = []")).await;
        let spent = (answer.call.requests, answer.call.micro_dollars);
        assert_eq!((fault(&answer), spent), (failure, (requests, u64::from(requests) * SONNET_COST)), "{reason}");
    }
}

#[tokio::test]
async fn three_retries_come_before_the_fallbacks_in_their_order() {
    let server = Server::saying([THROTTLED]).await;
    let answer = ask(&server.bedrock()).await;
    assert_eq!(asked(&server), [SONNET, SONNET, SONNET, SONNET, HAIKU, NOVA, SONNET_4_5, OPUS]);
    assert_eq!((fault(&answer), answer.call.requests, answer.call.model), (Some(Fault::Busy), 8, None));

    let server = Server::saying([NOT_FOUND]).await;
    ask_within(&server.bedrock(), Role::Business, 200, Duration::from_secs(600)).await;
    assert_eq!(asked(&server), [HAIKU, SONNET, NOVA, SONNET_4_5, OPUS]);
}

#[tokio::test]
async fn a_model_that_the_account_lacks_is_asked_once() {
    let server = Server::start(|seen| if seen.model == SONNET { NOT_FOUND } else { good() }).await;
    let models = server.bedrock();
    ask(&models).await;
    let call = ask(&models.clone()).await.call;
    assert_eq!(asked(&server), [SONNET, HAIKU, HAIKU]);
    assert_eq!((call.requests, call.model.as_deref()), (1, Some(HAIKU)));
    assert_eq!(json!(call.fallbacks), json!([{ "model": SONNET, "why": "missing" }]));
}

#[tokio::test]
async fn without_anthropics_form_the_call_names_its_stand_in_and_the_check_the_remedy() {
    let server = Server::start(|seen| {
        let message = json!({ "message": "Model use case details have not been submitted for this account." });
        let refusal = Say::Refusal(404, ("x-amzn-errortype", "ResourceNotFoundException".into()), message);
        if seen.model == NOVA { Say::Tool(json!({ "minutes": 45, "ready": true })) } else { refusal }
    })
    .await;
    let line = ask(&server.bedrock()).await.call.stand_in().unwrap();
    assert!(line.starts_with(&format!("{NOVA} answered in place of {SONNET}, which this account cannot call")));
    let checked = server.bedrock().check(Duration::from_secs(600)).await.unwrap();
    let faulty = Vec::from_iter(checked.iter().filter(|it| !it.is_in_order()));
    assert_eq!(Vec::from_iter(faulty.iter().map(|it| &it.model)), [SONNET, HAIKU], "a legacy model may be missing");
    assert!(faulty.iter().all(|it| it.call.failure.as_ref().unwrap().detail.contains("first-use form")));
}

#[tokio::test]
async fn no_legacy_model_is_asked_while_a_current_one_could_be() {
    let checked = Server::saying([NOT_FOUND]).await.bedrock().check(Duration::from_secs(600)).await.unwrap();
    assert!(checked.is_sorted_by_key(|it| it.end_of_life.is_some()));
    assert!(checked.iter().all(|it| it.roles.is_empty() || it.end_of_life.is_none()));
}

#[tokio::test]
async fn a_model_that_hangs_gives_way_and_the_deadline_ends_the_wait() {
    let server = Server::start(|seen| if seen.model == SONNET { Say::Hang } else { good() }).await;
    let answer = ask(&server.bedrock_with("request_seconds = 0.3\nfallback = ['haiku-4-5']")).await;
    assert_eq!((answer.call.model.as_deref(), answer.call.fallbacks[0].why), (Some(HAIKU), Fault::Timeout));

    let server = Server::saying([Say::Hang]).await;
    for models in [server.bedrock(), server.openai("")] {
        let answer = ask_within(&models, Role::Safety, 200, Duration::from_millis(300)).await;
        assert_eq!(fault(&answer), Some(Fault::Timeout));
        assert_eq!(ask_within(&models, Role::Safety, 200, Duration::ZERO).await.call.requests, 0);
    }
}

#[tokio::test]
async fn a_hang_is_waited_out_once() {
    let server = Server::start(|seen| if seen.model == SONNET { Say::Hang } else { good() }).await;
    let models = server.bedrock_with("request_seconds = 1\nfallback = ['haiku-4-5']");
    ask(&models).await;
    ask(&models).await;
    assert_eq!(asked(&server), [SONNET, HAIKU, HAIKU]);

    let server = Server::saying([Say::Hang]).await;
    let models = server.bedrock_with("request_seconds = 0.3");
    ask_within(&models, Role::Safety, 200, Duration::from_millis(500)).await;
    let again = ask_within(&models, Role::Business, 200, Duration::from_millis(500)).await;
    assert_eq!((fault(&again), again.call.requests), (Some(Fault::Timeout), 0));
    models.forget_silences();
    assert_ne!(ask_within(&models, Role::Business, 200, Duration::from_millis(100)).await.call.requests, 0);
}

#[tokio::test]
async fn a_bad_answer_gets_one_repair_that_says_what_was_wrong() {
    for (bad, told) in [
        (Say::Tool(json!({ "minutes": "soon" })), "minutes: invalid type"),
        (Say::Tool(json!({})), "missing field"),
        (Say::Tool(json!({ "minutes": -5 })), "minutes must be &lt;positive&gt;"),
        (Say::Text("About an hour.".to_owned()), "no JSON object"),
    ] {
        let server = Server::saying([bad.clone(), good(), bad]).await;
        let repaired = ask(&server.bedrock()).await;
        assert_eq!((fault(&repaired), repaired.call.repaired), (None, true));
        assert_eq!(repaired.call.micro_dollars, 2 * SONNET_COST);
        assert!(server.seen()[1].prompt.contains(told), "{}", server.seen()[1].prompt);

        let hopeless = ask(&server.bedrock()).await;
        assert_eq!((fault(&hopeless), hopeless.call.requests), (Some(Fault::Rejected), 2));
        assert_eq!(audit_event("coordinator", &hopeless.call).details["failure"], "rejected");
    }
}

#[tokio::test]
async fn all_four_counters_are_priced_and_a_geography_costs_more() {
    let reply = json!({
        "output": { "message": { "role": "assistant", "content": [{ "text": "```json\n{\"minutes\": 45}\n```" }] } },
        "stopReason": "end_turn",
        "usage": { "inputTokens": 100, "outputTokens": 10, "cacheReadInputTokens": 1000, "cacheWriteInputTokens": 200 },
    });
    let server = Server::saying([Say::Raw(reply.to_string())]).await;
    let call = ask(&server.bedrock()).await.call;
    assert_eq!(call.tokens, Tokens { input: 100, output: 10, cache_read: 1000, cache_write: 200 });
    assert_eq!((call.micro_dollars, call.failure), (300 + 150 + 300 + 750, None));
    let call = ask(&server.bedrock_with("geography = 'eu'")).await.call;
    assert_eq!((call.micro_dollars, call.model.unwrap()), (1650, SONNET.replace("global", "eu")));
}

#[tokio::test]
async fn a_models_abilities_shape_its_request() {
    let server = Server::saying([Say::Text(r#"{"minutes": 45}"#.to_owned())]).await;
    for output in ["schema", "text"] {
        let changes = format!("roles.safety.model = 'sonnet-5'\nmodels.sonnet-5.output = '{output}'");
        assert_eq!(fault(&ask(&server.bedrock_with(&changes)).await), None);
        let seen = server.seen().pop().unwrap();
        assert_eq!(
            (&seen.body["inferenceConfig"], &seen.body["toolConfig"]),
            (&json!({ "maxTokens": 200 }), &Value::Null)
        );
        assert_eq!(seen.body["outputConfig"]["textFormat"]["type"] == "json_schema", output == "schema");
        assert!(seen.system.contains("minutes"));
    }
}

#[tokio::test]
async fn an_openai_server_may_answer_with_a_tool_or_with_json() {
    let prose = Say::Text("<think>{no}</think>Here: {\"minutes\": 45}. Anything else?".to_owned());
    for (output, field) in [("tool", "tools"), ("schema", "response_format")] {
        for said in [good(), prose.clone()] {
            let server = Server::saying([THROTTLED, said]).await;
            let changes = format!("[openai]\nid = 'small'\noutput = '{output}'\nprices = {{ input = 2, output = 4 }}");
            let answer = ask(&server.openai(&changes)).await;
            assert_eq!((answer.value, answer.call.micro_dollars), (Ok(Delay { minutes: 45 }), 2400));
            let seen = server.seen().pop().unwrap();
            assert_eq!((seen.model.as_str(), seen.authorization), ("small", format!("Bearer {KEY}")));
            assert!(seen.body.get(field).is_some() && seen.body["max_tokens"] == 200);
        }
    }
}

#[tokio::test]
async fn an_openai_failure_names_its_remedy_and_never_the_key() {
    for (said, failure, remedy) in [
        (Say::Error(401, "wrong key"), Fault::NotSetUp, "OPENAI_API_KEY"),
        (Say::Error(404, "no such model"), Fault::Missing, "OPENAI_MODEL"),
        (Say::Error(400, "no such format"), Fault::BadRequest, "models file"),
        (Say::Raw("<html>".to_owned()), Fault::ModelError, "OPENAI_BASE_URL"),
        (Say::Stop("length", json!({})), Fault::CutShort, "200 tokens"),
        (Say::Stop("content_filter", json!({})), Fault::Refused, "declined"),
    ] {
        let why = ask(&Server::saying([said]).await.openai("")).await.value.unwrap_err();
        assert!(why.fault == failure && why.detail.contains(remedy) && !why.detail.contains(KEY), "{why:?}");
    }
}

#[tokio::test]
async fn a_provider_that_is_not_there_is_given_up_with_the_remedy() {
    // Bound but not listening, so the port stays ours and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let openai = Models::openai(catalogue(""), Some(&format!("http://user:{KEY}@{address}/v1")), None);
    for (models, remedy) in [(bedrock_at(address, ""), "AWS_ENDPOINT_URL"), (openai, "OPENAI_BASE_URL")] {
        for requests in [4, 0] {
            let answer = ask(&models).await;
            assert_eq!((fault(&answer), answer.call.requests), (Some(Fault::Unreachable), requests));
            assert!(answer.value.is_err_and(|why| why.detail.contains(remedy) && !why.detail.contains(KEY)));
        }
    }
    for models in [Models::default(), Models::openai(catalogue(""), None, None)] {
        assert_eq!(fault(&ask(&models).await), Some(Fault::NotSetUp));
    }
}

#[test]
fn whatever_the_server_does_the_requests_are_bounded_and_only_a_valid_answer_passes() {
    let say = prop_oneof![
        6 => prop::sample::select(vec![408, 429, 500, 503]).prop_map(|status| Say::Error(status, "Passing")),
        3 => prop::sample::select(vec![403, 404, 424]).prop_map(|status| Say::Error(status, "Lasting")),
        2 => (-2..2).prop_map(|minutes| Say::Tool(json!({ "minutes": minutes }))),
        1 => Just(Say::Stop("malformed_tool_use", Value::Null)),
        1 => ".*".prop_map(Say::Raw),
        1 => ".*".prop_map(Say::Text),
    ];
    for_all(prop::collection::vec(say, 1..14), async |script| {
        let server = Server::saying(script).await;
        let all = "fallback = ['sonnet-4-5', 'haiku-4-5', 'opus-4-5', 'nova-2-lite', 'sonnet-5', 'haiku-5-5']";
        let (answer, seen) = (ask(&server.bedrock_with(all)).await, server.seen());
        assert!(answer.call.requests <= MOST_REQUESTS);
        assert_eq!(seen.len(), usize::from(answer.call.requests));
        assert!(seen.iter().all(|seen| seen.prompt.matches("<rejected_answer").count() <= 1));
        assert!(
            seen.windows(2).filter(|pair| pair[0].body == pair[1].body && pair[0].model == pair[1].model).count() <= 3
        );
        assert!(answer.value.ok().is_none_or(|delay| delay.minutes > 0));
    });
}

#[test]
fn a_models_file_with_a_mistake_names_it() {
    for (changes, named) in [
        ("fallback = ['gpt']", "no [models.gpt]"),
        ("\n\ngeography = eu", "line 3"),
        ("geografy = 'eu'", "geografy"),
        ("roles.pilot.model = 'haiku-4-5'", "pilot"),
        ("roles.safety.temperature = 7", "roles.safety.temperature"),
        ("models.new.id = 'x'", "prices"),
        ("models.haiku-4-5.prices.input = -1", "prices of haiku-4-5"),
        ("models.haiku-4-5.id = 'us.anthropic.x'", "no geography"),
        ("request_seconds = nan", "request_seconds"),
    ] {
        let said = Catalogue::with(changes, "mine.toml").unwrap_err().to_string();
        assert!(said.contains("mine.toml") && said.contains(named), "{said}");
    }
    Catalogue::with("\u{feff}[models.haiku-4-5]\r\nend_of_life = 2028-01-01\r\n", "mine.toml").unwrap();
}

#[test]
#[expect(dead_code, reason = "only the types' schemas are used")]
fn schemas_keep_to_what_every_model_takes() {
    #[derive(JsonSchema)]
    enum Verdict {
        /// Doc comments make this a `oneOf`.
        Legal,
        Illegal,
    }
    #[derive(JsonSchema)]
    #[serde(tag = "kind")]
    enum Wish {
        Protect { leg: String },
        Hold { minutes: u8 },
    }
    /// Left to the tool's description.
    #[derive(JsonSchema)]
    struct Review {
        /// A field with a keyword's name.
        #[schemars(length(max = 20))]
        title: String,
        verdict: Option<Verdict>,
        #[schemars(length(max = 3))]
        wishes: Vec<Wish>,
        delay: Option<Delay>,
        confidence: Option<f64>,
    }
    insta::assert_snapshot!(serde_json::to_string_pretty(&schema_of::<Review>()).unwrap());
}
