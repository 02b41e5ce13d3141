//! The words and phrases of `data/desk`, ready for matching.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use model::network::Airport;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use text::spelling::{is_shuffled, slips};

use super::words::Word;
use crate::kinds::{Reason, Topic};

/// An ending would make another word of these.
const UNINFLECTED: [&str; 14] =
    ["the", "new", "fee", "her", "his", "not", "off", "one", "car", "can", "but", "bin", "bar", "rid"];

/// A listed word, or with `=` before it that very form.
pub(super) type Sense = u32;

#[derive(Deserialize)]
struct File {
    false_friends: String,
    classes: BTreeMap<String, String>,
    topics: BTreeMap<Topic, String>,
    reasons: BTreeMap<Reason, String>,
    signals: BTreeMap<String, String>,
    spellings: BTreeMap<String, String>,
}

enum Slot {
    /// Sorted.
    Any(Vec<Sense>),
    Gap(usize),
    Start,
    End,
}

#[derive(Default)]
pub(super) struct Phrases(Vec<Vec<Slot>>);

#[derive(Default)]
pub(super) struct Lexicon {
    senses: FxHashMap<String, Sense>,
    forms: FxHashMap<String, Vec<Sense>>,
    pub topics: Vec<(Topic, Phrases)>,
    pub reasons: Vec<(Reason, Phrases)>,
    signals: BTreeMap<String, Phrases>,
    classes: BTreeMap<String, String>,
    pub spellings: BTreeMap<String, String>,
    pub false_friends: String,
}

// With no lexicon nothing is understood, so every message goes to a person.
pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/desk/phrases.toml")).map(Lexicon::new).unwrap_or_default()
});

static PLACES: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| Airport::cities().flat_map(|city| city.split([' ', '-', '/'])).map(str::to_lowercase).collect());

pub(super) fn is_place(word: &str) -> bool {
    word.len() > 2 && PLACES.contains(word)
}

pub(super) fn is_near_a_place(word: &str) -> bool {
    word.len() > 5 && PLACES.iter().any(|place| slips(word, place, 1).is_some())
}

/// Whether the two words stand together in a city's name.
pub(super) fn is_city(first: &str, second: &str) -> bool {
    static LONG: LazyLock<Vec<String>> =
        LazyLock::new(|| Airport::cities().filter(|city| city.contains(' ')).map(str::to_lowercase).collect());
    let both = format!("{first} {second}");
    is_place(first) && is_place(second) && LONG.iter().any(|city| city.contains(&both))
}

pub(super) fn undoubled(word: &str) -> String {
    let mut letters = Vec::from_iter(word.chars());
    letters.dedup();
    String::from_iter(letters)
}

fn inflections(word: &str) -> Vec<String> {
    let Some(last) = word.chars().last().filter(|_| word.len() > 2 && word.is_ascii() && !UNINFLECTED.contains(&word))
    else {
        return Vec::new();
    };
    let stem = &word[..word.len() - 1];
    match last {
        'e' => vec![format!("{word}s"), format!("{word}d"), format!("{stem}ing")],
        'y' if !stem.ends_with(['a', 'e', 'o', 'u']) => {
            vec![format!("{stem}ies"), format!("{stem}ied"), format!("{word}ing")]
        }
        _ => {
            let doubles = "bdglmnprt".contains(last) && stem.ends_with(['a', 'e', 'i', 'o', 'u']);
            let doubled = ["ed", "ing"].into_iter().filter(|_| doubles).map(|ending| format!("{word}{last}{ending}"));
            let plural = if "shx".contains(last) && !word.ends_with("th") { "es" } else { "s" };
            [plural, "ed", "ing"].into_iter().map(|ending| format!("{word}{ending}")).chain(doubled).collect()
        }
    }
}

impl Lexicon {
    fn new(File { false_friends, classes, topics, reasons, signals, spellings }: File) -> Self {
        let mut lexicon = Self { classes, spellings, false_friends, ..Self::default() };
        let (small, rest) = include_str!("../../../data/desk/words.txt").split_once("# Mild words").unwrap_or_default();
        let (mild, rest) = rest.split_once("# The rest").unwrap_or_default();
        for (name, lines) in [("small", small), ("mild", mild)] {
            let words = Vec::from_iter(lines.lines().filter(|line| !line.starts_with('#')));
            lexicon.classes.insert(name.to_owned(), words.join(" "));
        }
        lexicon.topics = topics.into_iter().map(|(topic, lines)| (topic, lexicon.phrases(&lines))).collect();
        lexicon.reasons = reasons.into_iter().map(|(reason, lines)| (reason, lexicon.phrases(&lines))).collect();
        lexicon.signals = signals.into_iter().map(|(name, lines)| (name, lexicon.phrases(&lines))).collect();
        for word in rest.split_whitespace() {
            lexicon.learn(word);
        }
        lexicon
    }

    fn learn(&mut self, word: &str) -> Sense {
        if let Some(sense) = self.senses.get(word) {
            return *sense;
        }
        let sense = self.senses.len() as Sense;
        self.senses.insert(word.to_owned(), sense);
        let forms = match word.strip_prefix('=') {
            Some(form) => vec![form.to_owned()],
            None => [vec![word.to_owned()], inflections(word)].concat(),
        };
        forms.into_iter().for_each(|form| self.forms.entry(form).or_default().push(sense));
        sense
    }

    fn phrases(&mut self, lines: &str) -> Phrases {
        Phrases(lines.lines().map(|line| line.split_whitespace().map(|slot| self.slot(slot)).collect()).collect())
    }

    fn slot(&mut self, text: &str) -> Slot {
        let choices = match text {
            ".." => return Slot::Gap(4),
            "..." => return Slot::Gap(12),
            "^" => return Slot::Start,
            "$" => return Slot::End,
            choices => choices.split('|'),
        };
        let spelt_out = |choice: &str| match choice.split_once('@') {
            Some((mark, class)) => self.class(class).split_whitespace().map(|word| format!("{mark}{word}")).collect(),
            None => vec![choice.to_owned()],
        };
        let words: Vec<String> = choices.flat_map(spelt_out).collect();
        let mut senses: Vec<Sense> = words.iter().map(|word| self.learn(word)).collect();
        senses.sort_unstable();
        Slot::Any(senses)
    }

    pub fn class(&self, name: &str) -> &str {
        self.classes.get(name).map_or("", String::as_str)
    }

    pub fn signal(&self, name: &str) -> &Phrases {
        static NONE: Phrases = Phrases(Vec::new());
        self.signals.get(name).unwrap_or(&NONE)
    }

    pub fn senses(&self, form: &str) -> Vec<Sense> {
        self.forms.get(form).cloned().unwrap_or_default()
    }

    pub fn knows(&self, form: &str) -> bool {
        self.forms.contains_key(form) || self.spellings.contains_key(form)
    }

    /// The senses of every form that is nearest to a mistyped word, so that no reading of it is lost.
    pub fn corrected(&self, typed: &str) -> Vec<Sense> {
        self.nearest(typed).0
    }

    /// With whether just one letter was dropped, swapped or doubled.
    pub fn nearest(&self, typed: &str) -> (Vec<Sense>, bool) {
        let most = if typed.len() < 7 { 1 } else { 2 };
        // An edit changes at most two of a word's letters, which is far quicker to test than the distance.
        let letters = |word: &str| word.chars().fold(0_u32, |set, letter| set | 1 << (letter as u32 % 32));
        let own = letters(typed);
        let cost = |form: &str| {
            let same_start = form.as_bytes().first() == typed.as_bytes().first();
            if form.len().abs_diff(typed.len()) > most || form.starts_with('_') || (!same_start && form.len() < 4) {
                return None;
            }
            if (own ^ letters(form)).count_ones() as usize > 2 * most {
                return None;
            }
            let edits = slips(typed, form, most)?;
            // Fingers drop and swap letters far more often than they change them.
            let is_slip = form.len() > typed.len() || is_shuffled(form, typed) || undoubled(form) == undoubled(typed);
            let is_likely = match (typed.len(), same_start) {
                (..=2, _) => false,
                (3, _) => is_slip,
                (_, true) => true,
                (_, false) => is_slip && edits == 1,
            };
            is_likely.then_some((edits, !is_slip, !same_start))
        };
        let near: Vec<_> = self.forms.iter().filter_map(|(form, senses)| Some((cost(form)?, senses))).collect();
        let least = near.iter().map(|(cost, _)| *cost).min();
        let senses = near.into_iter().filter(|(cost, _)| Some(*cost) == least).flat_map(|(_, senses)| senses.clone());
        (senses.collect(), least.is_some_and(|(edits, is_changed, _)| edits == 1 && !is_changed))
    }
}

impl Phrases {
    /// For each match, the places of the words that it names.
    pub fn find(&self, words: &[Word]) -> Vec<Vec<usize>> {
        // Few phrases have all their words in a sentence, and this finds them without a search from each word.
        let mut said = Vec::from_iter(words.iter().flat_map(|word| word.senses.iter().copied()));
        said.sort_unstable();
        let may_fit = |slot: &Slot| match slot {
            Slot::Any(wanted) if wanted.len() < said.len() => wanted.iter().any(|it| said.binary_search(it).is_ok()),
            Slot::Any(wanted) => said.iter().any(|it| wanted.binary_search(it).is_ok()),
            _ => true,
        };
        let phrases = self.0.iter().filter(|slots| slots.iter().all(may_fit));
        let starts = phrases.flat_map(|slots| (0..words.len()).map(move |at| (slots, at)));
        starts.filter_map(|(slots, at)| follow(slots, words, at)).filter(|places| !places.is_empty()).collect()
    }

    pub fn occur(&self, words: &[Word]) -> bool {
        !self.find(words).is_empty()
    }

    /// Whether each word is named by some match.
    pub fn mark(&self, words: &[Word]) -> Vec<bool> {
        let mut marks = vec![false; words.len()];
        self.find(words).into_iter().flatten().for_each(|at| marks[at] = true);
        marks
    }
}

fn follow(slots: &[Slot], words: &[Word], at: usize) -> Option<Vec<usize>> {
    let Some((slot, rest)) = slots.split_first() else { return Some(Vec::new()) };
    let mut next: Range<usize> = match slot {
        Slot::Any(wanted) => {
            words.get(at)?.senses.iter().find(|sense| wanted.binary_search(sense).is_ok())?;
            return follow(rest, words, at + 1).map(|later| [vec![at], later].concat());
        }
        Slot::Gap(most) => at..(at + most + 1).min(words.len()),
        Slot::Start => at..at + usize::from(words.get(at)?.leads),
        Slot::End => at..at + usize::from(words.get(at).is_none_or(|word| word.opens)),
    };
    next.find_map(|at| follow(rest, words, at))
}
