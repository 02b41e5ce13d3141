//! Every body that is sent. SQS takes only XML's characters, and one that it refuses would stay in the outbox for ever.

use serde_json::Value;
use serde_json::json;

/// Under every limit that SQS and SNS have had.
pub const LARGEST_BYTES: usize = 250_000;

/// It reads back as the same value. JSON escapes the control characters by itself.
pub fn json(value: &Value) -> String {
    value.to_string().replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}

/// For people, through a topic that may pass it to a queue.
pub fn text(text: &str) -> String {
    let is_allowed = |letter| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let mut text: String =
        text.chars().map(|it| if is_allowed(it) { it } else { char::REPLACEMENT_CHARACTER }).collect();
    text.truncate(text.floor_char_boundary(LARGEST_BYTES));
    text
}

/// One message, or for a large plan several whose `text`s join to it.
pub fn parts(id: &str, value: &Value) -> Vec<String> {
    let whole = json(value);
    if whole.len() <= LARGEST_BYTES {
        return vec![whole];
    }
    let (mut rest, mut texts) = (whole.as_str(), Vec::new());
    while !rest.is_empty() {
        // Quoting can double its length.
        let (text, after) = rest.split_at(rest.floor_char_boundary(LARGEST_BYTES / 2 - 200));
        texts.push(text);
        rest = after;
    }
    let part = |(part, text)| json!({ "kind": "part", "id": id, "part": part, "parts": texts.len(), "text": text });
    (1..).zip(&texts).map(|numbered: (usize, _)| json(&part(numbered))).collect()
}
