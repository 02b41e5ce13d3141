//! Whether what is written in another language may tell of danger, though it cannot be read.
//!
//! As in English, it is enough that a clause is not about the journey: no list holds every way to say that someone is ill.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use text::scan::{among, unaccented};

use crate::kinds::Reason;

/// In words. Less than this, with nothing of a journey in it, is mostly a name or an exclamation.
const SHORTEST_STORY: usize = 4;
/// One entry of a language's lists can be met by chance in any other.
const LEAST_KNOWN: usize = 2;
/// From "with" to the person, as in "with my two children".
const COMPANY_REACH: usize = 3;
const START: &str = " ^ ";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tongue {
    pub common: String,
    letters: String,
    unspaced: bool,
    usual: Stems,
    setting: Stems,
    small: Stems,
    person: Stems,
    company: Stems,
    joining: String,
    alarming: Stems,
}

/// Each as it stands in a [`spaced`] clause.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
struct Stems(Vec<String>);

/// By ISO 639-1 code.
pub(super) static TONGUES: LazyLock<BTreeMap<String, Tongue>> =
    LazyLock::new(|| toml::from_str(include_str!("../../../data/desk/abroad.toml")).unwrap_or_default());

/// People leave accents out when they are in a hurry.
fn folded(text: &str) -> String {
    const MARKED: &str = "ąćęłńśźżğışάέήίόύώς'";
    const PLAIN: &str = "acelnszzgisαεηιουωσ ";
    let plain =
        |letter| MARKED.chars().zip(PLAIN.chars()).find(|it| it.0 == letter).map_or(unaccented(letter), |it| it.1);
    // A Turkish capital İ leaves its dot behind in lower case.
    text.replace('ß', "ss").replace('œ', "oe").replace('\u{307}', "").chars().map(plain).collect()
}

fn spaced(words: &[String]) -> String {
    format!("{START}{} $ ", words.join(" "))
}

impl From<String> for Stems {
    fn from(listed: String) -> Self {
        let stem = |entry| format!(" {entry} ").replace(" *", "").replace("* ", "").replace('_', " ");
        Self(folded(&listed).split_whitespace().map(stem).collect())
    }
}

impl Tongue {
    fn places(&self, stems: &Stems, clause: &str) -> Vec<Range<usize>> {
        let stems = stems.0.iter().map(|stem| if self.unspaced { stem.trim() } else { stem });
        stems.flat_map(|stem| clause.match_indices(stem)).map(|(at, found)| at..at + found.len()).collect()
    }

    fn has(&self, stems: &Stems, clause: &str) -> bool {
        !self.places(stems, clause).is_empty()
    }

    /// How many words of a clause are in any of the lists.
    fn count(&self, lists: &[&Stems], words: &[String]) -> usize {
        let clause = spaced(words);
        let places = Vec::from_iter(lists.iter().flat_map(|stems| self.places(stems, &clause)));
        let mut end = START.len() - 1;
        let is_listed = |word: &&String| {
            let start = end + 1;
            end = start + word.len();
            places.iter().any(|place| place.start < end && place.end > start)
        };
        words.iter().filter(is_listed).count()
    }

    fn known(&self, words: &[String]) -> usize {
        self.count(&[&self.usual, &self.setting, &self.small, &self.person, &self.company, &self.alarming], words)
    }

    /// With no stop before it, the question that a person follows is no part of what is told of them.
    fn tells_of_a_person(&self, clause: &str) -> bool {
        let company = self.places(&self.company, clause);
        self.places(&self.person, clause).into_iter().any(|Range { start, .. }| {
            let is_near = |with: &Range<usize>| {
                with.start < start && clause[with.start..start].matches(' ').count() <= COMPANY_REACH
            };
            // Nothing is told of "my wife" in "my wife and I".
            let is_told = self.unspaced || clause[start..].split_whitespace().count() > 2;
            is_told && !company.iter().any(is_near) && !self.has(&self.usual, &clause[start..])
        })
    }

    fn is_off_the_journey(&self, words: &[String]) -> bool {
        let usual = self.count(&[&self.usual], words);
        let is_of_something_else = match self.small.0.is_empty() {
            true => usual + self.count(&[&self.setting], words) == 0 && words.len() >= SHORTEST_STORY,
            false => words.len() - self.known(words) > usual && words.len() > 1,
        };
        is_of_something_else || self.tells_of_a_person(&spaced(words))
    }
}

fn folded_words(words: &[&str]) -> Vec<String> {
    words.iter().flat_map(|word| Vec::from_iter(folded(word).split_whitespace().map(str::to_owned))).collect()
}

pub(super) struct Fit {
    pub code: &'static str,
    tongue: &'static Tongue,
    /// How many of the words are of this language.
    pub known: usize,
    pub is_sure: bool,
}

/// The language that knows most of these words, if any does.
pub(super) fn likeliest(words: &[&str]) -> Option<Fit> {
    let plain = Some(folded_words(words)).filter(|plain| !plain.is_empty())?;
    let fits = TONGUES.iter().rev().map(|(code, tongue)| {
        let is_its_own = |word: &&&str| among(word, &tongue.common) || word.contains(|it| tongue.letters.contains(it));
        let (listed, own) = (tongue.known(&plain), words.iter().filter(is_its_own).count());
        (listed + own, Fit { code, tongue, known: listed.max(own), is_sure: own > 0 || listed >= LEAST_KNOWN })
    });
    fits.filter(|(signs, _)| *signs > 0).max_by_key(|(signs, _)| *signs).map(|(_, fit)| fit)
}

/// Why clauses, as their words in lower case, cannot wait. A model that reads them may clear the second reason.
pub(super) fn cause_for_alarm(clauses: &[Vec<&str>]) -> Option<Reason> {
    let Fit { tongue, known, .. } = likeliest(&clauses.concat())?;
    let clauses = Vec::from_iter(clauses.iter().map(|words| folded_words(words)));
    if clauses.iter().any(|words| tongue.has(&tongue.alarming, &spaced(words))) {
        return Some(Reason::Welfare);
    }
    let mut parts = clauses.iter().flat_map(|words| words.split(|word| among(word, &tongue.joining)));
    (known >= LEAST_KNOWN && parts.any(|words| tongue.is_off_the_journey(words))).then_some(Reason::Untranslated)
}
