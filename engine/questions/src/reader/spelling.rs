//! Words as they were meant: short forms written out, and slips of the finger mended.

use std::sync::LazyLock;

use model::network::Airport;
use rustc_hash::FxHashMap;
use text::spelling::{corrections, is_shuffled};

use super::calendar::number;
use super::names::city_words;
use super::vocabulary::{Term, VOCABULARY, Word};
use super::words::Piece;
use super::{READ_AS, Reader};

static SHORTHAND: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../../data/analyst/shorthand.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once(" = "));
    entries.flat_map(|(words, forms)| forms.split(", ").map(move |form| (form, words))).collect()
});

pub(super) fn is_shorthand(word: &str) -> bool {
    SHORTHAND.contains_key(word)
}

/// Without any letter twice in a row, which is what spellers most often get wrong.
fn squeezed(word: &str) -> Vec<u8> {
    let mut letters = word.as_bytes().to_vec();
    letters.dedup();
    letters
}

/// `typed` is `meant` with one letter left out, or one struck twice.
fn is_hurried(typed: &str, meant: &str) -> bool {
    let without = |word: &str, at: usize| [&word[..at], &word[at + 1..]].concat();
    let is_doubled = |at: usize| typed.as_bytes()[at] == typed.as_bytes()[at - 1] && without(typed, at) == meant;
    meant.is_ascii() && ((1..meant.len()).any(|at| without(meant, at) == typed) || (1..typed.len()).any(is_doubled))
}

/// One letter differs, by neither a neighbouring key nor a like sound. "Charge" is no slip for "change".
fn is_another_word(typed: &str, known: &str) -> bool {
    const ALIKE: [&str; 6] = ["aeiouy", "cks", "sz", "dt", "fvw", "gj"];
    const KEYS: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
    let mut changed = typed.chars().zip(known.chars()).filter(|(one, other)| one != other);
    let (Some((one, other)), None, true) = (changed.next(), changed.next(), typed.len() == known.len()) else {
        return false;
    };
    let key = |letter: char| KEYS.iter().enumerate().find_map(|(row, keys)| Some((row, keys.find(letter)?)));
    let is_near = key(one).zip(key(other)).is_some_and(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 1);
    !is_near && !ALIKE.iter().any(|letters| letters.contains(one) && letters.contains(other))
}

/// What was typed, if a guess at it would negate, exclude or compare. A wrong one would turn the answer round.
pub(super) fn rash_guess<'a>(phrase: &'a [Piece], terms: &[Term]) -> Option<&'a str> {
    use Word::{After, Before, Non, Not, Only, OrLess, OrMore};
    let turns =
        |it: &Term| matches!(it, Term::Compare(..) | Term::Word(Not | Non | Only | OrMore | OrLess | Before | After));
    let turns_alone = |piece: &Piece| VOCABULARY.meaning(&piece.word).is_some_and(|it| it.terms.iter().any(turns));
    phrase.iter().filter(|piece| terms.iter().any(turns) || turns_alone(piece)).find_map(|piece| piece.slip.as_deref())
}

impl Reader<'_> {
    /// Adds what it corrected to `assumed`.
    pub(super) fn as_meant(&self, pieces: Vec<Piece>, assumed: &mut Vec<String>) -> Vec<Piece> {
        let mut meant: Vec<Piece> = Vec::new();
        for piece in pieces {
            let (alone, is_capitals) = (std::slice::from_ref(&piece), !piece.written.contains(char::is_lowercase));
            // This goes through every id, so it is asked last.
            let is_own = || self.network.find_airport(&piece.word).is_some() || self.name(&piece.written).is_some();
            let is_read = VOCABULARY.meaning(&piece.word).is_some()
                || (is_capitals && (piece.word.len() == 3 || self.by_icao(&piece.written).is_some()))
                || self.tails_ending(&piece.written).next().is_some()
                || number(alone).is_some()
                || self.date(alone, self.today).is_some()
                || is_own();
            let is_directed = meant.last().is_some_and(|last| ["to", "from", "at", "via", "ex"].contains(&&*last.word));
            let is_elsewhere = is_directed && Airport::built_in(&piece.written).is_some();
            let mut slip = None;
            let words = match SHORTHAND.get(piece.word.as_str()).filter(|_| !is_elsewhere && !is_own()) {
                Some(words) => Some((*words).to_owned()),
                None if is_read => None,
                None => self.corrected(&piece.word, meant.last().map_or("", |last| &last.word)).inspect(|words| {
                    slip = Some(piece.written.clone());
                    assumed.push(format!("{READ_AS}\"{}\" as \"{words}\".", piece.word));
                }),
            };
            let Some(words) = words else {
                meant.push(piece);
                continue;
            };
            let last = words.split(' ').count() - 1;
            meant.extend(words.split(' ').enumerate().map(|(at, word)| Piece {
                word: word.to_owned(),
                written: word.to_owned(),
                comma: piece.comma && at == last,
                slip: slip.clone(),
            }));
        }
        meant
    }

    /// The one known word that a slip could have turned into this, or two that it ran together. Ids are never corrected.
    pub(super) fn corrected(&self, word: &str, before: &str) -> Option<String> {
        let cities = Vec::from_iter(self.network.airports.iter().flat_map(city_words));
        let known = || VOCABULARY.words().chain(cities.iter().map(String::as_str));
        if !(3..=20).contains(&word.len())
            || !word.bytes().all(|it| it.is_ascii_lowercase())
            || known().any(|it| it == word)
        {
            return None;
        }
        let mut near = corrections(word, known(), 1 + usize::from(word.len() >= 9));
        if near.is_empty() && word.len() >= 7 {
            near.extend(known().filter(|other| squeezed(other) == squeezed(word)).map(|other| (2, other)));
        }
        near.dedup();
        near.retain(|(_, other)| !is_another_word(word, other));
        near.retain(|(_, other)| {
            let is_filler = VOCABULARY.meaning(other).is_some_and(|meaning| meaning.terms == [Term::Filler]);
            // Among short words and fillers, one changed letter is as likely another word, which may be a condition.
            let is_risky = (word.len() < 6 && other.len() < 6) || (is_filler && other.len() < 8);
            let ends_a_phrase = before == "how" && VOCABULARY.meaning(&format!("how {other}")).is_some();
            !is_risky || ends_a_phrase || is_shuffled(word, other) || (other.len() >= 5 && is_hurried(word, other))
        });
        let Some(&(least, _)) = near.first() else {
            let parted = (2..word.len() - 1).map(|at| format!("{} {}", &word[..at], &word[at..]));
            return parted.into_iter().find(|words| VOCABULARY.meaning(words).is_some());
        };
        near.retain(|(slips, _)| *slips == least);
        // Letters are dropped and swapped far more often than changed or added.
        let is_likely = |other: &str| is_hurried(word, other) || is_shuffled(word, other);
        if near.iter().any(|(_, other)| is_likely(other)) {
            near.retain(|(_, other)| is_likely(other));
        }
        let (_, best) = *near.first()?;
        let terms = |word: &str| VOCABULARY.meaning(word).map(|meaning| &meaning.terms);
        let is_alike = |other: &str| {
            other.trim_end_matches('s') == best.trim_end_matches('s')
                || (terms(best).is_some() && terms(other) == terms(best))
        };
        near.iter().all(|(_, other)| is_alike(other)).then(|| best.to_owned())
    }
}
