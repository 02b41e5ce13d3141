//! One request and its reply, in the terms that both providers share.

use std::time::Duration;

use model::model_call::{Fault, Tokens, Why};
use serde_json::Value;

use super::Question;
use super::catalogue::{Model, Output};

/// Characters kept of what a server says, or of why an answer was rejected.
const LONGEST_DETAIL: usize = 300;

pub(super) struct Request<'a> {
    pub model: &'a Model,
    pub question: &'a Question,
    /// The question's prompt, with any answer that is to be repaired.
    pub prompt: &'a str,
    pub schema: &'a Value,
    pub temperature: Option<f64>,
    pub max_tokens: u32,
}

impl Request<'_> {
    /// Without a tool, only the instructions can tell the model what to write.
    pub fn system(&self) -> String {
        let Question { system, description, .. } = self.question;
        match self.model.output {
            Output::Tool => system.clone(),
            Output::Schema | Output::Text => {
                format!("{system}\n{description}\nAnswer only with JSON of this schema: {}", self.schema)
            }
        }
    }
}

/// What was paid for, usable or not.
pub(super) struct Reply {
    pub content: Result<Value, Why>,
    pub tokens: Tokens,
}

/// A request that brought no answer.
pub(super) struct Miss {
    pub why: Why,
    /// When to ask again, if the server's reply tells.
    pub again_in: Option<Duration>,
}

impl From<Why> for Miss {
    fn from(why: Why) -> Self {
        Self { why, again_in: None }
    }
}

/// The object in a text, which models like to wrap in a code fence or a sentence.
pub(super) fn json_in(text: &str) -> Result<Value, Why> {
    let text = text.rsplit("</think>").next().unwrap_or(text);
    let object = text.find('{').and_then(|start| serde_json::Deserializer::from_str(&text[start..]).into_iter().next());
    object.and_then(Result::ok).ok_or_else(|| Why::new(Fault::Rejected, "the answer holds no JSON object"))
}

pub(super) fn fault_of(status: u16) -> Fault {
    match status {
        401 => Fault::NotSetUp,
        403 | 404 => Fault::Missing,
        424 => Fault::ModelError,
        408 | 429 | 500.. => Fault::Busy,
        _ => Fault::BadRequest,
    }
}

pub(super) fn cut_short(reason: &str, request: &Request) -> Why {
    Why::new(Fault::CutShort, format!("the answer was cut short ({reason}; {} tokens allowed)", request.max_tokens))
}

pub(super) fn refused(reason: &str) -> Why {
    Why::new(Fault::Refused, format!("the model declined to answer ({reason})"))
}

pub(super) fn unknown_stop(reason: &str) -> Why {
    Why::new(Fault::ModelError, format!("the model stopped for an unknown reason ({})", brief(reason)))
}

/// Other people's text as one short line, safe for a terminal.
pub(super) fn brief(text: &str) -> String {
    let letters = text.trim().trim_end_matches('.').chars().take(LONGEST_DETAIL);
    letters.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

pub(super) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    brief(&std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string())
}
