//! Chat completions, as OpenAI and the servers that copy it speak them.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use model::model_call::{Fault, Tokens, Why};
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, Url};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::dialect::Dialect;
use super::schema::without_nulls;
use super::wire::{self, Miss, Reply, Request, brief};

const OPENAI: &str = "https://api.openai.com/v1";
const EXAMPLE: &str = "such as http://127.0.0.1:8080/v1";
const CONNECTING: Duration = Duration::from_secs(3);
const LARGEST_REPLY: usize = 1 << 20;
/// Of a `Retry-After`, so that a wrong one does not silence the server for good.
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);

/// Has no `Debug`, so that the key cannot be logged.
pub(super) struct OpenAi {
    url: Url,
    key: Option<String>,
    dialect: Dialect,
    client: OnceCell<Client>,
}

struct Response {
    status: u16,
    retry_after: Option<Duration>,
    /// Null if it is too long or not JSON.
    reply: Value,
}

impl OpenAi {
    pub fn new(base_url: Option<&str>, key: Option<String>) -> Result<Self, Why> {
        let unset = |what: &str| Why::new(Fault::NotSetUp, format!("{what}; set OPENAI_BASE_URL to one, {EXAMPLE}"));
        let base = base_url.or(key.as_ref().map(|_| OPENAI)).ok_or_else(|| unset("no server is named"))?;
        let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| unset("the server's address is not an http or https URL"))?;
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        url.set_path(&format!("{path}/chat/completions"));
        Ok(Self { dialect: Dialect::of(&url), url, key, client: OnceCell::new() })
    }

    /// Without the password or query that the address may hold.
    fn server(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub async fn send(&self, request: &Request<'_>) -> Result<Reply, Miss> {
        let body = self.dialect.body(request);
        let Response { status, retry_after, reply } =
            self.post(self.url.clone(), &body).await.map_err(|error| self.undelivered(error))?;
        if status >= 300 {
            let again_in = match status {
                400 | 422 => self.dialect.learn(request, &body, &reply).then_some(Duration::ZERO),
                _ => retry_after,
            };
            return Err(Miss { why: self.refusal(status, &reply, &request.model.id), again_in });
        }
        if !reply["choices"][0].is_object() {
            let what = format!("{} sent no chat completion; check OPENAI_BASE_URL, {EXAMPLE}", self.server());
            return Err(Why::new(Fault::ModelError, what).into());
        }
        let count = |path: &str| reply.pointer(path).and_then(Value::as_u64).unwrap_or(0).min(u32::MAX.into());
        let cache_read = count("/usage/prompt_tokens_details/cached_tokens");
        let input = count("/usage/prompt_tokens").saturating_sub(cache_read);
        let tokens = Tokens { input, output: count("/usage/completion_tokens"), cache_read, cache_write: 0 };
        Ok(Reply { content: content(&reply["choices"][0], request).map(without_nulls), tokens })
    }

    pub async fn embed(&self, model: &str, texts: &[String]) -> Result<Reply, Miss> {
        let mut url = self.url.clone();
        url.set_path(&self.url.path().replace("/chat/completions", "/embeddings"));
        let body = json!({ "model": model, "input": texts });
        let Response { status, retry_after, reply } =
            self.post(url, &body).await.map_err(|error| self.undelivered(error))?;
        // A server that runs only a chat model says 501, and would say so again.
        if matches!(status, 404 | 501) {
            let what = format!("{} has no embedding model {model}; set OPENAI_EMBEDDING_MODEL", self.server());
            return Err(Why::new(Fault::Missing, what).into());
        } else if status >= 300 {
            return Err(Miss { why: self.refusal(status, &reply, model), again_in: retry_after });
        }
        let mut data = Vec::from_iter(reply["data"].as_array().into_iter().flatten());
        data.sort_by_key(|entry| entry["index"].as_u64());
        let input = reply["usage"]["prompt_tokens"].as_u64().unwrap_or(0).min(u32::MAX.into());
        let vectors = data.into_iter().map(|entry| entry["embedding"].clone()).collect();
        Ok(Reply { content: Ok(vectors), tokens: Tokens { input, ..Tokens::default() } })
    }

    async fn post(&self, url: Url, body: &Value) -> reqwest::Result<Response> {
        let build = async || {
            let client = Client::builder().connect_timeout(CONNECTING).redirect(Policy::none());
            let here = matches!(self.url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
            if here { client.no_proxy() } else { client }.retry(reqwest::retry::never()).build()
        };
        let mut post = self.client.get_or_try_init(build).await?.post(url).json(body);
        if let Some(key) = &self.key {
            post = post.bearer_auth(key);
        }
        let (mut response, mut bytes) = (post.send().await?, Vec::new());
        while bytes.len() <= LARGEST_REPLY
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend(chunk);
        }
        let (status, reply) = (response.status().as_u16(), serde_json::from_slice(&bytes).unwrap_or_default());
        let is_busy = wire::fault_of(status) == Fault::Busy;
        Ok(Response { status, retry_after: retry_after(response.headers()).filter(|_| is_busy), reply })
    }

    fn undelivered(&self, error: reqwest::Error) -> Why {
        let (server, error) = (self.server(), error.without_url());
        let cause = wire::root_cause(&error);
        if error.is_builder() {
            Why::new(Fault::NotSetUp, format!("{server} cannot be called: {cause}; check OPENAI_API_KEY"))
        } else if error.is_connect() {
            Why::new(
                Fault::Unreachable,
                format!("{server} cannot be reached: {cause}; start it, or set OPENAI_BASE_URL"),
            )
        } else {
            Why::new(Fault::Busy, format!("the connection to {server} broke: {cause}"))
        }
    }

    fn refusal(&self, status: u16, reply: &Value, model: &str) -> Why {
        let said = reply["error"]["message"].as_str().or(reply["error"].as_str()).unwrap_or("no message");
        let (said, remedy) = match status {
            // These replies quote the key, whole or in part.
            401 | 403 => ("the key was refused", "set OPENAI_API_KEY to one that may use the model"),
            300..=399 | 404 | 405 => (said, "check OPENAI_MODEL, and that OPENAI_BASE_URL has its /v1"),
            408 | 429 | 500.. => (said, "try again later"),
            _ => (said, "check OPENAI_MODEL, and output and temperature under [openai] in the models file"),
        };
        let said = self.key.as_ref().map_or_else(|| said.to_owned(), |key| said.replace(key, "[key]"));
        Why::new(
            wire::fault_of(status),
            format!("{model} at {} gave {status}: {}; {remedy}", self.server(), brief(&said)),
        )
    }
}

/// In seconds or as a date. OpenAI and Azure also give milliseconds, under a name of their own.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name: &str| header(name)?.parse::<f64>().ok().filter(|number| *number >= 0.0);
    let seconds = number("retry-after-ms").map(|it| it / 1000.0).or_else(|| number("retry-after")).or_else(|| {
        let then = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        Some(then.duration_since(Timestamp::now()).as_secs_f64())
    })?;
    Some(Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_WAIT.as_secs_f64())))
}

fn content(choice: &Value, request: &Request) -> Result<Value, Why> {
    let message = &choice["message"];
    match choice["finish_reason"].as_str().unwrap_or("stop") {
        _ if message["refusal"].as_str().is_some_and(|words| !words.is_empty()) => {
            return Err(wire::refused("refusal"));
        }
        "stop" | "tool_calls" | "function_call" | "eos" | "eos_token" => {}
        reason @ "length" => return Err(wire::cut_short(reason, request)),
        reason @ "content_filter" => return Err(wire::refused(reason)),
        reason => return Err(wire::unknown_stop(reason)),
    }
    let mut calls = message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["function"]);
    match calls
        .find(|call| call["name"] == request.question.tool)
        .map_or(&message["content"], |call| &call["arguments"])
    {
        object @ Value::Object(_) => Ok(object.clone()),
        text => wire::json_in(text.as_str().unwrap_or_default()),
    }
}
