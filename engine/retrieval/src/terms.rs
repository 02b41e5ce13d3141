//! Text as the keyword search sees it: stems, and the ideas that several words stand for.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};
use text::scan::runs_of;

const THESAURUS: &str = include_str!("../../data/knowledge/thesaurus.txt");
/// In words, not counting pointers.
pub(crate) const LONGEST_PHRASE: usize = 4;
/// The stems of articles and pronouns, which may stand inside any phrase: "put us up" and "put them up" are one.
const POINTERS: [&str; 17] = [
    "a", "an", "the", "this", "that", "my", "our", "your", "his", "her", "their", "it", "me", "us", "you", "him",
    "them",
];
const MOST_POINTERS: usize = 2;
/// From 2 up, since "one" is seldom a number.
const NUMBERS: [&str; 11] =
    ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// A word that carries meaning, or a phrase that the thesaurus knows.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub words: Vec<String>,
    /// None for a word such as "the".
    pub stems: Vec<String>,
    /// Each is `~` and the name of a line of the thesaurus.
    pub ideas: &'static [String],
}

impl Unit {
    pub fn terms(&self) -> impl Iterator<Item = &String> {
        self.stems.iter().chain(self.ideas)
    }

    pub fn is_empty(&self) -> bool {
        self.terms().next().is_none()
    }

    /// The 4 of "a 4 hour delay" is the asker's circumstance, and a passage's own 4 has little to do with it.
    pub fn is_small_number(&self) -> bool {
        let is_small = |stem: &String| stem.len() <= 2 && stem.bytes().all(|byte| byte.is_ascii_digit());
        self.words.len() == 1 && self.stems.first().is_some_and(is_small)
    }

    /// It tells the asker's story, so a passage that lacks it may be the answer all the same.
    pub fn is_everyday(&self) -> bool {
        self.ideas.is_empty()
            && self.stems.iter().all(|stem| KNOWN.everyday.contains(stem) || stem.starts_with(char::is_numeric))
    }

    /// A question on any subject may have its idea.
    pub fn is_general(&self) -> bool {
        self.ideas.first().is_some_and(|idea| KNOWN.general.contains(&idea[1..]))
    }

    /// Its idea says what a question is about, as "hotel" does and "passenger" does not.
    pub fn is_topic(&self) -> bool {
        !self.ideas.is_empty() && !self.is_general()
    }

    /// One term that its synonyms have too.
    pub fn gist(&self) -> Option<&String> {
        self.ideas.first().or(self.stems.first())
    }
}

#[derive(Default)]
struct Thesaurus {
    /// By a phrase's [`key`].
    ideas: FxHashMap<String, Vec<String>>,
    /// The stems that a phrase of several words begins with.
    openings: FxHashSet<String>,
    fillers: FxHashSet<&'static str>,
    /// The names of ideas.
    general: FxHashSet<&'static str>,
    /// As stems.
    everyday: FxHashSet<String>,
    words: FxHashSet<String>,
}

static KNOWN: LazyLock<Thesaurus> = LazyLock::new(|| {
    let mut known = Thesaurus::default();
    for line in THESAURUS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(fillers) = line.strip_prefix("ignore:") {
            known.fillers.extend(fillers.split_whitespace());
            continue;
        }
        if let Some(everyday) = line.strip_prefix("everyday:").map(words) {
            known.everyday.extend(stems(&everyday));
            known.words.extend(everyday);
            continue;
        }
        if let Some(general) = line.strip_prefix("general:") {
            known.general.extend(general.split_whitespace());
            continue;
        }
        let idea = format!("~{}", line.split(',').next().unwrap_or_default().replace(' ', "_"));
        for phrase in line.split(',').map(words) {
            let stems = stems(&phrase);
            known.openings.extend(stems.first().filter(|_| stems.len() > 1).cloned());
            let ideas = known.ideas.entry(key(&stems)).or_default();
            ideas.extend((!ideas.contains(&idea)).then(|| idea.clone()));
            known.words.extend(phrase);
        }
    }
    known
});

pub(crate) fn stem(word: &str) -> String {
    match NUMBERS.iter().position(|number| *number == word) {
        Some(place) => (place + 2).to_string(),
        None => Stemmer::create(Algorithm::English).stem(word).into_owned(),
    }
}

pub(crate) fn is_pointer(stem: &str) -> bool {
    POINTERS.contains(&stem)
}

/// A phrase's stems, without the pointers inside it.
fn key(stems: &[String]) -> String {
    let kept = stems.iter().enumerate().filter(|(at, stem)| *at == 0 || at + 1 == stems.len() || !is_pointer(stem));
    kept.map(|(_, stem)| stem.as_str()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn stems(words: &[String]) -> Vec<String> {
    words.iter().map(|word| stem(word)).collect()
}

/// Every word of the thesaurus, for correcting a misspelt one.
pub(crate) fn known_words() -> impl Iterator<Item = &'static str> {
    KNOWN.words.iter().map(String::as_str).chain(KNOWN.fillers.iter().copied())
}

pub(crate) fn is_known(word: &str) -> bool {
    let stem = stem(word);
    KNOWN.fillers.contains(word)
        || KNOWN.words.contains(word)
        || KNOWN.ideas.contains_key(&stem)
        || KNOWN.everyday.contains(&stem)
}

/// In lower case, with signs spelt out.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut spelt = text.replace('’', "'").replace("U.S.", "USA ");
    for (sign, word) in [('%', " percent "), ('€', " eur "), ('£', " gbp "), ('$', " usd ")] {
        if spelt.contains(sign) {
            spelt = spelt.replace(sign, word);
        }
    }
    let is_mixed_case = text.contains(char::is_lowercase);
    let word = |word: &str| match word.trim_matches('\'').to_lowercase() {
        _ if word == "US" && is_mixed_case => "usa".to_owned(),
        lower => match lower.rsplit_once('\'') {
            Some((before, "s" | "re" | "m" | "ve" | "ll" | "d")) => before.to_owned(),
            Some(_) => lower.replace('\'', ""),
            None => lower,
        },
    };
    runs_of(&spelt, |it| it.is_alphanumeric() || it == '\'').map(word).filter(|word| !word.is_empty()).collect()
}

/// The longest phrase wins, so that "put up" is not "put".
pub(crate) fn units(words: &[String]) -> Vec<Unit> {
    let (stems, mut units, mut at) = (stems(words), Vec::new(), 0);
    while at < words.len() {
        let longest = if KNOWN.openings.contains(&stems[at]) {
            (LONGEST_PHRASE + MOST_POINTERS).min(words.len() - at)
        } else {
            1
        };
        let known = |length: usize| Some((length, KNOWN.ideas.get(&key(&stems[at..at + length]))?.as_slice()));
        let (length, ideas) = (1..=longest).rev().find_map(known).unwrap_or((1, &[]));
        let content = (at..at + length).filter(|at| !KNOWN.fillers.contains(words[*at].as_str()));
        units.push(Unit {
            words: words[at..at + length].to_vec(),
            stems: content.map(|at| stems[at].clone()).collect(),
            ideas,
        });
        at += length;
    }
    units
}

/// The units of a text that carry meaning.
pub(crate) fn content(text: &str) -> Vec<Unit> {
    units(&words(text)).into_iter().filter(|unit| !unit.is_empty()).collect()
}

/// A term for each two units that follow each other.
pub(crate) fn pairs(content: &[Unit]) -> impl Iterator<Item = String> {
    content
        .windows(2)
        .filter(|pair| !pair[0].is_small_number())
        .filter_map(|pair| Some(format!("{}+{}", pair[0].gist()?, pair[1].gist()?)))
}

/// Words with a space on each side of each, so that one such text can be sought in another.
pub(crate) fn spaced(words: &[String]) -> String {
    format!(" {} ", words.join(" "))
}
