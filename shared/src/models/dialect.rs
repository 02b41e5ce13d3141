//! Where servers of chat completions differ. Nothing says which kind one is, except that it refuses a field by name.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use reqwest::Url;
use serde_json::{Value, json};

use super::catalogue::{Output, TokenField};
use super::schema;
use super::wire::Request;

const OLD_LIMIT: &str = "max_tokens";
const NEW_LIMIT: &str = "max_completion_tokens";
/// What tells a refusal of a field from one of its value, such as a limit that is too high.
const UNKNOWN: [&str; 9] = [
    "unsupported",
    "not support",
    "unrecognized",
    "unrecognised",
    "unknown",
    "unexpected",
    "not permitted",
    "not allowed",
    "deprecated",
];

/// Each refusal is remembered for as long as the process runs.
pub(super) struct Dialect {
    /// OpenAI's newer models refuse the old name, and some other servers pass over the new one in silence.
    is_openai: bool,
    refuses_first_limit: AtomicBool,
    refuses_temperature: AtomicBool,
    refuses_strict: AtomicBool,
}

impl Dialect {
    pub fn of(url: &Url) -> Self {
        let (refuses_first_limit, refuses_temperature, refuses_strict) = Default::default();
        let is_openai = url.domain().is_some_and(|host| host.contains("openai."));
        Self { is_openai, refuses_first_limit, refuses_temperature, refuses_strict }
    }

    /// The name to try first, and the other.
    fn limits(&self, request: &Request) -> [&'static str; 2] {
        match request.model.token_field.map_or(self.is_openai, |field| field == TokenField::MaxCompletionTokens) {
            true => [NEW_LIMIT, OLD_LIMIT],
            false => [OLD_LIMIT, NEW_LIMIT],
        }
    }

    pub fn body(&self, request: &Request) -> Value {
        let messages = [("system", request.system().as_str()), ("user", request.prompt)]
            .map(|(role, content)| json!({ "role": role, "content": content }));
        let mut body = json!({ "model": request.model.id, "messages": messages });
        body[self.limits(request)[usize::from(self.refuses_first_limit.load(Relaxed))]] = request.max_tokens.into();
        if let Some(temperature) = request.temperature.filter(|_| !self.refuses_temperature.load(Relaxed)) {
            body["temperature"] = temperature.into();
        }
        let name = request.question.tool;
        let typed = |key: &str| match self.refuses_strict.load(Relaxed) {
            true => json!({ "name": name, key: request.schema }),
            false => json!({ "name": name, key: schema::strict(request.schema.clone()), "strict": true }),
        };
        match request.model.output {
            Output::Tool => {
                let mut function = typed("parameters");
                function["description"] = request.question.description.into();
                body["tools"] = json!([{ "type": "function", "function": function }]);
                // With one tool this forces it, and more servers take it than a choice by name.
                body["tool_choice"] = "required".into();
            }
            Output::Schema => {
                body["response_format"] = json!({ "type": "json_schema", "json_schema": typed("schema") })
            }
            Output::Text => {}
        }
        body
    }

    /// Says whether the next body will do without something that was `sent`, and that the `refusal` names.
    pub fn learn(&self, request: &Request, sent: &Value, refusal: &Value) -> bool {
        let (said, [limit, _]) = (refusal.to_string().to_lowercase(), self.limits(request));
        let strict = ["/tools/0/function/strict", "/response_format/json_schema/strict"];
        let fields = [
            (limit, sent.get(limit), &self.refuses_first_limit),
            ("temperature", sent.get("temperature"), &self.refuses_temperature),
            ("strict", strict.iter().find_map(|path| sent.pointer(path)), &self.refuses_strict),
        ];
        let is_named = |name: &str| said.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name);
        let refused = fields.into_iter().find(|(name, sent, _)| sent.is_some() && is_named(name));
        let refused = refused.filter(|_| UNKNOWN.iter().any(|words| said.contains(words)));
        refused.inspect(|(_, _, refuses)| refuses.store(true, Relaxed)).is_some()
    }
}
