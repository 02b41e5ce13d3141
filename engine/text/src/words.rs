//! Small helpers for sentences, names and patterns.

use std::fmt::Display;

use sha2::{Digest, Sha256};

use crate::scan::bare_words;

const LONGEST_SLUG: usize = 60;

/// `1 leg`, `3 legs`.
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> String {
    let plural = if number == N::from(1) { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// `A, B and C`, or `A, B, C and 4 more` past `most`.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// `USD 0.0312`, from millionths, with as many places as so small a sum needs.
pub fn dollars(micro_dollars: u64) -> String {
    let places = match micro_dollars {
        1..100 => 6,
        100..1_000_000 => 4,
        _ => 2,
    };
    format!("USD {:.places$}", micro_dollars as f64 / 1e6)
}

/// The first 24 hex digits of the SHA-256.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// Whether the text holds the pattern, in any letter case, where `*` stands for anything.
pub fn fits_pattern(pattern: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    pattern.to_lowercase().split('*').try_fold(text.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

/// Lower-case words joined by hyphens.
pub fn slug(text: &str) -> String {
    let words = bare_words(text);
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST_SLUG).collect()
}
