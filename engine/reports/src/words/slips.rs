//! Slips of the keyboard and a writer's own contractions. Only words are mended, and only where one meaning fits.

use text::spelling::{is_shuffled, slips};

use super::lexicon;

const KEY_WORDS: &str = include_str!("../../data/key_words.txt");

/// `cncld` and `hydrlc` drop vowels, and `techni` drops an ending.
fn contracts(typed: &str, word: &str) -> bool {
    let consonants = |word: &str| word.bytes().skip(1).filter(|letter| !b"aeiou".contains(letter)).count();
    let mut letters = word.bytes();
    let is_skeleton = consonants(typed) + 1 == typed.len()
        && 3 * consonants(typed) >= 2 * consonants(word)
        && typed.bytes().all(|typed| letters.any(|letter| letter == typed));
    is_skeleton || word.starts_with(typed)
}

/// The shorter a word, the more others lie near it.
fn distance(typed: &str, word: &str) -> Option<usize> {
    match typed.len() {
        _ if contracts(typed, word) => Some(1),
        6.. if is_shuffled(typed, word) => slips(typed, word, 2),
        ..=4 if !is_shuffled(typed, word) && word.len() <= typed.len() => None,
        ..=7 => slips(typed, word, 1),
        _ => slips(typed, word, 2),
    }
}

/// The key word that `typed` stands for, if it is no word itself.
pub(crate) fn meant(typed: &str) -> Option<&'static str> {
    if typed.len() < 4 || !typed.bytes().all(|letter| letter.is_ascii_lowercase()) || lexicon::is_known(typed) {
        return None;
    }
    // Fingers seldom miss the first letter, so the rest must then be right.
    let starts_alike = |word: &&str| {
        let is_swapped = is_shuffled(typed, word) && slips(typed, word, 1).is_some();
        word.get(..1) == typed.get(..1) || is_swapped || (word.len() >= 7 && word.get(1..) == typed.get(1..))
    };
    let nearest = |line: &'static str| {
        let near = line.split(' ').filter(starts_alike).filter_map(|word| Some((distance(typed, word)?, word)));
        near.min_by_key(|(distance, _)| *distance)
    };
    let mut near: Vec<(usize, &str)> = lexicon::lines(KEY_WORDS).filter_map(nearest).collect();
    near.sort_unstable();
    match near[..] {
        [(_, word)] => Some(word),
        [(best, word), (next, _), ..] if best < next => Some(word),
        _ => None,
    }
}
