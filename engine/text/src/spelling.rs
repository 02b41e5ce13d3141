//! Mistyped words. How many slips are safe to mend is for each reader to say.

/// How many letters were dropped, added, changed or swapped to make `typed` of `meant`, if no more than `most`.
pub fn slips(typed: &str, meant: &str, most: usize) -> Option<usize> {
    let is_near = typed.len().abs_diff(meant.len()) <= most;
    is_near.then(|| strsim::osa_distance(typed, meant)).filter(|slips| *slips <= most)
}

/// The words within so many slips that start with the same letter, nearest first. Fingers seldom miss that one.
pub fn corrections<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<(usize, &'a str)> {
    let alike = words.into_iter().filter(|word| word.as_bytes().first() == typed.as_bytes().first());
    let mut near = Vec::from_iter(alike.filter_map(|word| Some((slips(typed, word, most)?, word))));
    near.sort_unstable();
    near
}

/// The same letters, in any order.
pub fn is_shuffled(one: &str, other: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    sorted(one) == sorted(other)
}
