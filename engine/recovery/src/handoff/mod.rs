//! What one agent is told of another's work. It shapes what a model sees; the rules always read the stored verdicts.

pub(crate) mod contents;
mod policy;

use serde::Serialize;
use serde_json::{Map, Value};
use text::personal::mask;

pub use self::contents::{FIELDS, to_agent, to_arbitrator};
use self::policy::Mode;
pub use self::policy::Policy;

/// These pass whatever the policy says.
pub const BINDING: [&str; 4] = ["constraints", "verdicts", "disruptions", "message"];
/// A field with one of these words in its name never passes, at any depth.
const PERSONAL: [&str; 9] = ["name", "names", "surname", "email", "phone", "mobile", "address", "passport", "birth"];
/// Fields that hold a person's own words.
const FREE_TEXT: [&str; 5] = ["text", "report", "remark", "remarks", "message"];
const BYTES_IN_A_TOKEN: usize = 4;

pub struct Handoff {
    pub passed: Map<String, Value>,
    pub record: Record,
}

/// A handoff for the audit trail. Tokens are estimated from the size as JSON, and fields are counted by value.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    pub from: String,
    pub to: String,
    pub mode: Mode,
    pub rule: String,
    pub tokens_before: usize,
    pub tokens_after: usize,
    pub tokens_saved: usize,
    pub fields_before: usize,
    pub fields_after: usize,
    /// The outer fields of which nothing passed.
    pub withheld: Vec<String>,
}

impl Policy {
    pub fn hand_over(&self, from: &str, to: &str, contents: &Map<String, Value>) -> Handoff {
        let terms = self.terms(from, to);
        let pass = |(name, value): (&String, &Value)| {
            let kept = match BINDING.contains(&name.as_str()) {
                true => sift(name, value, &["*"], &[]),
                false => sift(name, value, &terms.allow, &terms.block),
            };
            Some((name.clone(), kept?))
        };
        let passed: Map<String, Value> = contents.iter().filter_map(pass).collect();
        let tokens = |fields| serde_json::to_vec(fields).map_or(0, |json| json.len().div_ceil(BYTES_IN_A_TOKEN));
        let (tokens_before, tokens_after) = (tokens(contents), tokens(&passed));
        let record = Record {
            from: from.to_owned(),
            to: to.to_owned(),
            mode: terms.mode,
            rule: terms.rule,
            tokens_before,
            tokens_after,
            tokens_saved: tokens_before.saturating_sub(tokens_after),
            fields_before: contents.values().map(count).sum(),
            fields_after: passed.values().map(count).sum(),
            withheld: contents.keys().filter(|name| !passed.contains_key(*name)).cloned().collect(),
        };
        Handoff { passed, record }
    }
}

fn count(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count).sum(),
        Value::Object(fields) => fields.values().map(count).sum(),
        _ => 1,
    }
}

/// What is left of the paths that lead into a field. An empty one has arrived, and covers all within.
fn within<'a>(paths: &[&'a str], name: &str) -> Vec<&'a str> {
    let rest = |path: &&'a str| {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        (step.is_empty() || step == "*" || step == name).then_some(rest)
    };
    paths.iter().filter_map(rest).collect()
}

fn sift(name: &str, value: &Value, allow: &[&str], block: &[&str]) -> Option<Value> {
    let (allow, block) = (within(allow, name), within(block, name));
    let personal = name.split('_').any(|word| PERSONAL.iter().any(|known| known.eq_ignore_ascii_case(word)));
    if allow.is_empty() || block.contains(&"") || personal {
        return None;
    }
    sift_inside(name, value, &allow, &block)
}

fn sift_inside(name: &str, value: &Value, allow: &[&str], block: &[&str]) -> Option<Value> {
    match value {
        Value::Array(items) => {
            let kept: Vec<Value> = items.iter().filter_map(|item| sift_inside(name, item, allow, block)).collect();
            (!kept.is_empty()).then_some(Value::Array(kept))
        }
        Value::Object(fields) => {
            let kept = fields.iter().filter_map(|(name, value)| Some((name.clone(), sift(name, value, allow, block)?)));
            Some(kept.collect::<Map<_, _>>()).filter(|kept| !kept.is_empty()).map(Value::Object)
        }
        _ if !allow.contains(&"") => None,
        Value::String(text) if FREE_TEXT.contains(&name) || may_hold_contact(text) => Some(mask(text).into()),
        _ => Some(value.clone()),
    }
}

/// Masking all that code writes would be slow, and could take a large sum for a phone number.
fn may_hold_contact(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| pair[1] == b'@' || (pair[0] == b'+' && pair[1].is_ascii_digit()))
}
