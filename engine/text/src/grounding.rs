//! Whether a model's sentences keep to the data that it was given.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::numbers::number_named;
use crate::personal::mask;
use crate::words::list;

const ROUND_NUMBERS: &str = "thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands \
    million millions billion dozen dozens percent twice";
/// Capitals that name no airport, aircraft or currency.
const TERMS: &str = "AOG ATC EASA ETOPS EU FAA FDP FTL MEL NOT NOTAM OK UTC EU261";
/// What a model wrote, or a person. Neither is checked data.
const UNCHECKED: [&str; 3] = ["comment", "reason", "text"];

/// The figures, times, flights, tails, airports and plans that some records hold.
#[derive(Clone, Default)]
pub struct Facts(BTreeSet<String>);

impl Facts {
    pub fn learn(&mut self, records: &Value) {
        match records {
            Value::Array(items) => items.iter().for_each(|item| self.learn(item)),
            Value::Object(fields) => {
                fields
                    .iter()
                    .filter(|(name, _)| !UNCHECKED.contains(&name.as_str()))
                    .for_each(|(_, it)| self.learn(it));
            }
            // Words quoted from a remark stand between these marks.
            Value::String(text) => text.split(['“', '”']).step_by(2).for_each(|text| self.learn_text(text)),
            other => self.learn_text(&other.to_string()),
        }
    }

    pub fn learn_text(&mut self, text: &str) {
        for word in words(text) {
            // `FRA-LIS` gives both airports, and `2026-12-14T09:00:00Z` its day.
            self.0.extend(word.split(['-', ':']).chain([word]).filter_map(fact));
        }
    }

    /// The text on one line, if it is short enough and names nothing else.
    pub fn check(&self, field: &str, text: &str, longest: usize) -> Result<String, String> {
        let text = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
        let text = text.collect::<Vec<_>>().join(" ");
        if text.is_empty() || text.chars().count() > longest {
            return Err(format!("{field} must have 1 to {longest} characters"));
        }
        let known = |word: &str| fact(word).is_none_or(|fact| self.0.contains(&fact));
        let all: Vec<&str> = words(&text).collect();
        let unknown = all.iter().filter(|word| !known(word) && !word.split('-').all(|it| it.len() > 1 && known(it)));
        let lettered = all.windows(2).filter(|pair| {
            let names_plan = ["option", "options", "plan", "plans"].iter().any(|it| it.eq_ignore_ascii_case(pair[0]));
            names_plan && pair[1].len() == 1 && pair[1] != "a"
        });
        let unknown: BTreeSet<String> =
            unknown.map(|it| it.to_string()).chain(lettered.map(|it| it.join(" "))).collect();
        match unknown.is_empty() {
            true => Ok(if text.contains('@') { mask(&text) } else { text }),
            false => Err(format!(
                "{field} has {}, which the data does not. Copy figures and names exactly, and work nothing out",
                list(unknown, 5)
            )),
        }
    }
}

/// Runs of letters and digits, with the marks inside `1,840.50`, `10:45Z` and `D-AZZB`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_mark = |letter: char| matches!(letter, ',' | '.' | ':' | '-');
    let words = text.split(move |letter: char| !letter.is_alphanumeric() && !is_mark(letter));
    words.map(move |word| word.trim_matches(is_mark)).filter(|word| !word.is_empty())
}

/// The one spelling of a word that states a fact. `None` for plain prose.
fn fact(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    // From two up, since "one" is seldom a figure.
    if let Some(number @ 2..=20) = number_named(&lower) {
        return Some(number.to_string());
    }
    if !word.contains(char::is_numeric) {
        let is_code = word.len() > 2 && !word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
        let is_round = lower.split('-').any(|part| ROUND_NUMBERS.split_whitespace().any(|number| number == part));
        return ((is_code && !TERMS.split(' ').any(|term| term == word)) || is_round).then_some(lower);
    }
    if TERMS.split(' ').any(|term| term == word) {
        return None;
    }
    let units = ["-minute", "-hour", "minutes", "mins", "min", "kg", "z"];
    let bare = units.into_iter().find_map(|unit| lower.strip_suffix(unit)).unwrap_or(&lower).replace(',', "");
    Some(bare.strip_suffix(".00").unwrap_or(&bare).to_owned())
}

/// The plan that a word such as `P2` names.
pub fn plan_named(word: &str) -> Option<usize> {
    word.trim().strip_prefix(['P', 'p'])?.parse::<usize>().ok()?.checked_sub(1)
}

/// Puts what people call the plans in place of `P1`, `P2` and so on.
pub fn rename_plans(text: &str, name: impl Fn(usize) -> Option<String>) -> String {
    let mut renamed = String::new();
    for piece in text.split_inclusive(|letter: char| !letter.is_alphanumeric()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let Some(name) = plan_named(word).and_then(&name) else {
            renamed += piece;
            continue;
        };
        let before = ["option ", "Option ", "plan ", "Plan "].into_iter().find_map(|it| renamed.strip_suffix(it));
        renamed.truncate(before.map_or(renamed.len(), str::len));
        let opens = renamed.is_empty() || renamed.ends_with(". ");
        renamed.extend(
            name.chars().enumerate().map(|(at, it)| if opens && at == 0 { it.to_ascii_uppercase() } else { it }),
        );
        renamed += &piece[word.len()..];
    }
    renamed
}
