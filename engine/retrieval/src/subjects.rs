//! Subjects that a library may not cover at all, however well a question's other words fit.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::terms::{LONGEST_PHRASE, is_pointer, stem, words};

const SUBJECTS: &str = include_str!("../../data/knowledge/subjects.txt");
/// In words. Further apart in a question, the sides of a wording have little to do with each other.
const CLOSE_TOGETHER: usize = 8;
/// A question names the cause of its trouble, a defect or a nationality in passing: it does not ask about them.
const BEFORE_AN_ASIDE: [&str; 9] =
    ["because", "due to", "owing to", "thanks to", "caused by", "blamed", "deferred", "citizen of", "passport of"];
const AFTER_AN_ASIDE: [&str; 8] =
    ["extraordinary", "fault", "inop", "inoperative", "unserviceable", "deferred", "mel", "citizen"];

const MAKE_ANOTHER_WORD: [&str; 11] = ["ion", "ity", "ent", "nce", "ble", "al", "ive", "er", "or", "ic", "ly"];

struct Wording {
    line: usize,
    sides: usize,
}

#[derive(Default)]
struct Subjects {
    wordings: Vec<Wording>,
    /// For a phrase's [`forms`], each wording that has it, and on which side.
    phrases: FxHashMap<Vec<String>, Vec<(usize, usize)>>,
    words: FxHashSet<String>,
}

static KNOWN: LazyLock<Subjects> = LazyLock::new(|| {
    let (mut known, mut shared) = (Subjects::default(), FxHashMap::default());
    for (line, text) in SUBJECTS.lines().enumerate().filter(|(_, it)| !it.is_empty() && !it.starts_with('#')) {
        if let Some((name, phrases)) = text.split_once(" = ") {
            shared.insert(name, phrases);
            continue;
        }
        for wording in text.split(',') {
            for (side, names) in wording.split('+').enumerate() {
                let phrases = names.split('/').flat_map(|it| shared.get(it.trim()).copied().unwrap_or(it).split('/'));
                for phrase in phrases.map(words) {
                    known.phrases.entry(forms(&phrase)).or_default().push((known.wordings.len(), side));
                    known.words.extend(phrase);
                }
            }
            known.wordings.push(Wording { line, sides: wording.split('+').count() });
        }
    }
    known
});

/// Without pointers and inflections. A stem would go too far: "connectivity" is not "connecting".
fn forms(words: &[String]) -> Vec<String> {
    let form = |word: &String| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        if MAKE_ANOTHER_WORD.iter().any(|ending| singular.ends_with(ending)) { singular.to_owned() } else { stem(word) }
    };
    words.iter().map(form).filter(|form| !is_pointer(form)).collect()
}

/// So that none of them is taken for a slip.
pub(crate) fn known_words() -> &'static FxHashSet<String> {
    &KNOWN.words
}

/// The subjects of a passage.
pub(crate) fn spoken_of(passage: &[String]) -> FxHashSet<usize> {
    named(&forms(passage), usize::MAX)
}

/// The subjects of a question.
pub(crate) fn asked_about(question: &[String]) -> FxHashSet<usize> {
    let mut asked = forms(question);
    let find = |sign: &str| {
        let sign = forms(&words(sign));
        asked.windows(sign.len()).position(|run| run == sign).map(|at| at..at + sign.len())
    };
    let after = BEFORE_AN_ASIDE.into_iter().filter_map(find).map(|sign| sign.end..sign.end + LONGEST_PHRASE);
    let before =
        AFTER_AN_ASIDE.into_iter().filter_map(find).map(|it| it.start.saturating_sub(LONGEST_PHRASE)..it.start);
    for aside in Vec::from_iter(after.chain(before)) {
        asked.iter_mut().take(aside.end).skip(aside.start).for_each(String::clear);
    }
    named(&asked, CLOSE_TOGETHER)
}

/// The lines with a wording whose other sides all stand within `reach` words of its first.
fn named(forms: &[String], reach: usize) -> FxHashSet<usize> {
    let mut places = FxHashMap::<(usize, usize), Vec<usize>>::default();
    for (at, run) in (1..=LONGEST_PHRASE).flat_map(|length| forms.windows(length).enumerate()) {
        KNOWN.phrases.get(run).into_iter().flatten().for_each(|side| places.entry(*side).or_default().push(at));
    }
    let is_near = |side, at: usize| places.get(&side).is_some_and(|all| all.iter().any(|it| it.abs_diff(at) <= reach));
    let whole = places.iter().filter(|((_, side), _)| *side == 0).filter_map(|(&(wording, _), firsts)| {
        let Wording { line, sides } = KNOWN.wordings[wording];
        firsts.iter().any(|at| (1..sides).all(|side| is_near((wording, side), *at))).then_some(line)
    });
    whole.collect()
}
