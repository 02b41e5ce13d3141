//! What people say around a question. It is left out only where every word of it is in `data/analyst/asides.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::folded;
use crate::lists::listed;

const ASIDES: &str = include_str!("../../../data/analyst/asides.txt");
const LONGEST_PHRASE: usize = 6;

/// The file says where each may stand.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Greeting,
    Chat,
    Lead,
    Tail,
    Joint,
    Apart,
}

static PARTS: LazyLock<FxHashMap<&str, Part>> = LazyLock::new(|| {
    use Part::{Apart, Chat, Greeting, Joint, Lead, Tail};
    let headings =
        [("joint", Joint), ("apart", Apart), ("chat", Chat), ("greeting", Greeting), ("lead", Lead), ("tail", Tail)];
    headings.iter().flat_map(|&(heading, part)| listed(ASIDES, heading).map(move |it| (it, part))).collect()
});

fn bare(word: &str) -> String {
    folded(word.trim_matches(|letter: char| ",.;:!?()\"“”…".contains(letter)))
}

/// The phrases that the words begin with, each with the place where it ends.
fn phrases(words: &[String], may_greet: bool) -> Vec<(Part, usize)> {
    let mut found = Vec::new();
    loop {
        let at = found.last().map_or(0, |&(_, end)| end);
        let phrase = |end: usize| Some((*PARTS.get(words[at..end].join(" ").as_str())?, end));
        let is_in_place = |&(part, _): &(Part, usize)| part != Part::Greeting || (may_greet && at == 0);
        match (at + 1..=words.len().min(at + LONGEST_PHRASE)).rev().filter_map(phrase).find(is_in_place) {
            Some(next) => found.push(next),
            None => return found,
        }
    }
}

/// The part of a clause that belongs to the question.
fn kept(words: &[String], is_first: bool) -> std::ops::Range<usize> {
    let mut opening = phrases(words, is_first);
    let is_said = |&(part, _): &(Part, usize)| !matches!(part, Part::Joint | Part::Apart);
    // "Standbys, at the office" goes on with the question.
    let goes_on = opening.first().is_some_and(|&(part, _)| part == Part::Joint)
        && listed(ASIDES, "place").any(|it| it == words[0]);
    if opening.iter().any(is_said) && !goes_on && opening.last().is_some_and(|&(_, end)| end == words.len()) {
        return 0..0;
    }
    opening.truncate(opening.iter().position(|&(part, _)| part == Part::Apart).unwrap_or(opening.len()));
    let last_said = opening.iter().rposition(is_said);
    // "Urgent shipments" is no aside, but "urgent how many shipments" has one.
    let asks = |at: usize| words.get(at).is_some_and(|word| listed(ASIDES, "opener").any(|it| it == word));
    let can_end = |index: usize| opening[index].0 == Part::Lead || asks(opening[index].1);
    let end = last_said.and_then(|last| {
        let follows_one = |index: &usize| opening[..=*index].iter().any(is_said);
        (last..opening.len()).chain((0..last).rev().filter(follows_one)).find(|index| can_end(*index))
    });
    let start = end.map_or(0, |index| opening[index].1);
    let trails = |at: &usize| {
        let rest = phrases(&words[*at..], false);
        rest.first().is_some_and(|&(part, _)| part == Part::Tail)
            && rest.last().is_some_and(|&(_, end)| at + end == words.len())
    };
    start..(start + 1..words.len()).find(trails).unwrap_or(words.len())
}

/// All of the text, if nothing else would be left.
pub(super) fn without_asides(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace());
    let ends_a_clause =
        |word: &&str| word.ends_with([',', '.', ';', ':', '!', '?', ')', '…']) || ["-", "–", "—"].contains(word);
    let mut left: Vec<&str> = Vec::new();
    for clause in words.split_inclusive(ends_a_clause) {
        let mut bare = Vec::from_iter(clause.iter().map(|word| bare(word)));
        // A dash that ends a clause goes wherever the words before it go.
        let dash = bare.pop_if(|last| ["-", "–", "—"].contains(&last.as_str())).and(clause.last());
        let range = kept(&bare, left.is_empty());
        let has_its_end = !range.is_empty() && range.end == bare.len();
        left.extend(clause[range].iter().chain(dash.filter(|_| has_its_end)));
    }
    if left.is_empty() { text.to_owned() } else { left.join(" ") }
}
