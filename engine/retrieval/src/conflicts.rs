//! Finds two documents that give different figures for the same thing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use jiff::civil::Date;
use model::network::document::Kind;
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::sections::sentences;

use crate::passage::Passage;
use crate::terms::content;

/// The share of two sentences' words that must be the same.
const ALIKE: f32 = 0.65;
const FEWEST_SHARED: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Conflict {
    /// A passage's id.
    pub prevails: String,
    pub over: String,
    /// What each says, and why one prevails.
    pub text: String,
}

#[allow(clippy::expect_used, reason = "the pattern is a constant, which the tests compile")]
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let (number, money) = (r"(\d+(?:,\d{3})*(?:\.\d+)?)", r"eur(?:os?)?|usd|gbp|cad|chf|€|\$|£");
    let units = "hours?|hrs?|h|minutes?|mins?|days?|weeks?|months?|kg|km|percent";
    let pattern = format!(r"({money}) ?{number}|{number}[ -]?(%|€|(?:{money}|{units})\b)(?: (\d+) min(?:utes?)?\b)?");
    Regex::new(&pattern).expect("a valid pattern")
});

/// A sentence with figures in it.
pub(crate) struct Claim {
    sentence: String,
    /// In hundredths, by what they measure.
    figures: BTreeMap<&'static str, BTreeSet<i64>>,
    subject: BTreeSet<String>,
}

fn measure(unit: &str) -> (&'static str, f64) {
    match unit.trim_end_matches('s') {
        "hour" | "hr" | "h" => ("time", 60.0),
        "minute" | "min" => ("time", 1.0),
        "day" => ("time", 1440.0),
        "week" => ("time", 10_080.0),
        "month" => ("time", 43_200.0),
        "kg" => ("weight", 1.0),
        "km" => ("distance", 1.0),
        "%" | "percent" => ("share", 1.0),
        "usd" | "$" => ("usd", 1.0),
        "gbp" | "£" => ("gbp", 1.0),
        "cad" => ("cad", 1.0),
        "chf" => ("chf", 1.0),
        _ => ("eur", 1.0),
    }
}

impl Claim {
    /// A case tells what happened, and lays nothing down.
    pub fn all_in(passage: &Passage) -> Vec<Self> {
        let stating = sentences(&passage.text).into_iter().filter(|it| it.contains(|it: char| it.is_ascii_digit()));
        stating.filter(|_| passage.kind != Kind::Case).filter_map(Self::of).collect()
    }

    fn of(sentence: &str) -> Option<Self> {
        let (lower, mut figures) = (sentence.to_lowercase(), BTreeMap::<_, BTreeSet<i64>>::new());
        for found in FIGURE.captures_iter(&lower) {
            let number = |group: usize| found.get(group)?.as_str().replace(',', "").parse::<f64>().ok();
            let (name, size) = measure(found.get(1).or(found.get(4))?.as_str());
            let amount = number(2).or(number(3))? * size + number(5).unwrap_or(0.0);
            figures.entry(name).or_default().insert((amount * 100.0).round() as i64);
        }
        let subject =
            content(&FIGURE.replace_all(&lower, " ")).iter().filter_map(|unit| unit.gist().cloned()).collect();
        (!figures.is_empty()).then(|| Self { sentence: sentence.to_owned(), figures, subject })
    }

    fn contradicts(&self, other: &Self) -> bool {
        // One that only leaves a figure out says less, and not something else.
        let differs = |(name, own): (&&str, &BTreeSet<i64>)| {
            other.figures.get(*name).is_some_and(|its| !its.is_subset(own) && !own.is_subset(its))
        };
        let is_alike = || {
            let shared = self.subject.intersection(&other.subject).count();
            shared >= FEWEST_SHARED && 2.0 * shared as f32 >= ALIKE * (self.subject.len() + other.subject.len()) as f32
        };
        self.figures.iter().any(differs) && is_alike()
    }
}

/// The least prevails: the higher authority, and between equals the later.
pub(crate) fn standing(passage: &Passage) -> (u8, Reverse<Option<Date>>) {
    (passage.kind.rank(), Reverse(passage.effective))
}

impl Conflict {
    pub(super) fn between(one: (&Passage, &[Claim]), other: (&Passage, &[Claim])) -> Option<Self> {
        if one.0.source == other.0.source {
            return None;
        }
        // Even between equals the order is fixed, so that both passages tell of the same conflict.
        let is_first = (standing(one.0), &one.0.id) < (standing(other.0), &other.0.id);
        let ((winner, its_claims), (loser, others)) = if is_first { (one, other) } else { (other, one) };
        let (said, denied) =
            its_claims.iter().find_map(|claim| Some((claim, others.iter().find(|it| claim.contradicts(it))?)))?;
        let why = match (winner.kind, loser.kind) {
            _ if standing(winner) == standing(loser) => {
                "Neither ranks higher or is later, so ask their owners".to_owned()
            }
            (Kind::Law, _) => "The law prevails, though an airline may be safer or more generous than it".to_owned(),
            (high, low) if high.rank() < low.rank() => {
                format!("The first prevails: its kind, {high}, ranks above {low}")
            }
            _ => "The first prevails, as the later of two equals".to_owned(),
        };
        let (first, second) = (winner.citation(), loser.citation());
        let text = format!("{first} says “{}” But {second} says “{}” {why}.", said.sentence, denied.sentence);
        Some(Self { prevails: winner.id.clone(), over: loser.id.clone(), text })
    }
}
