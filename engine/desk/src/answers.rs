//! A message that only answers the desk's last letter: it takes up a right, asks for a person, or picks a flight.
//!
//! It is acted on with no further reading, so every word of it must be one of a few.

use text::scan::among;

use crate::facts::{Alternative, Facts};
use crate::sentences::option;

const COURTESY: &str = "hi hello ok okay please pls plz thanks thank you thx cheers great good fine perfect then";
const CHOOSING: &str = "i we i'll we'll ill i'd we'd will would like want take choose pick go with for book rebook put \
    move me us on onto to the an a that it is my our do flight option number";
const FLYING: &str = "book rebook put move onto flight option number";
const ASSENT: &str = "yes yeah yep";
const KEYWORDS: &str = "claim confirm confirmed agent";
/// As a figure, a word and an ordinal.
const PLACES: [[&str; 3]; 3] = [["1", "one", "first 1st"], ["2", "two", "second 2nd"], ["3", "three", "third 3rd"]];

/// Without its courtesies. A question, or any other sign, is no answer.
fn words(message: &str) -> Option<Vec<String>> {
    let text = message.to_lowercase().replace('’', "'");
    let is_mark = |letter: char| letter.is_whitespace() || ".,!:#\"“”".contains(letter);
    let words = text.split(is_mark).map(|word| word.trim_matches('\''));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !among(word, COURTESY)).map(str::to_owned));
    words.iter().all(|word| word.chars().all(|it| it.is_ascii_alphanumeric() || it == '\'')).then_some(words)
}

/// Whether it is one of the words that a letter asks for, which mean nothing by themselves.
pub fn is_an_answer(message: &str) -> bool {
    let mut words = words(message).unwrap_or_default();
    words.retain(|word| !among(word, CHOOSING));
    !words.is_empty() && words.iter().all(|word| among(word, KEYWORDS) || among(word, ASSENT))
}

/// Whether it is an answer that agrees to a flight, and so to no payment, though it may not say which.
pub(crate) fn agrees_to_fly(message: &str) -> bool {
    let words = words(message).unwrap_or_default();
    is_an_answer(message) && words.iter().any(|word| among(word, FLYING)) && !words.iter().any(|word| word == "claim")
}

/// A number can also count passengers, as in "rebook us two", so the word before it must show that it names a place.
fn names_place(words: &[String], at: usize, [figure, spelt, ordinal]: [&str; 3]) -> bool {
    let (word, follows) = (&words[at], |listed| at > 0 && among(&words[at - 1], listed));
    let (is_alone, precedes) = (words.len() == 1, |listed| words.get(at + 1).is_some_and(|next| among(next, listed)));
    match () {
        () if word == figure => is_alone || follows("option number take choose pick with"),
        () if word == spelt => (is_alone && spelt != "one") || follows("option number"),
        () if !among(word, ordinal) => false,
        // "First, thank you."
        () => follows("the") || (is_alone && word != "first") || (at == 0 && precedes("one option flight")),
    }
}

/// The one alternative that a message names, by its place or by a new flight, of those that `letter` offers.
pub fn picked<'a>(message: &str, facts: &'a Facts, letter: &str) -> Option<&'a Alternative> {
    let mut words = words(message)?;
    words.retain(|word| !among(word, ASSENT) && !word.starts_with("confirm"));
    if words.first().is_some_and(|first| among(first, "is do will would")) {
        return None;
    }
    let is_ordinal = |word: &str| PLACES.iter().any(|[.., ordinal]| among(word, ordinal));
    // "The second one".
    let is_filler =
        |at: usize| among(&words[at], CHOOSING) || (words[at] == "one" && at > 0 && is_ordinal(&words[at - 1]));
    // To name their own flight is to choose nothing, though the next day's has the same number.
    let own = || facts.journeys.iter().flat_map(|journey| &journey.flights);
    let is_new = |word: &str| own().all(|it| !it.flight.eq_ignore_ascii_case(word));
    let said = Vec::from_iter((0..words.len()).filter(|at| !is_filler(*at)));
    let is_named = |(place, alternative): &(usize, &Alternative)| {
        let has = |word: &str| alternative.flights.iter().any(|it| it.flight.eq_ignore_ascii_case(word));
        let names = |at: &usize| {
            PLACES.get(*place).is_some_and(|forms| names_place(&words, *at, *forms))
                || (has(&words[*at]) && is_new(&words[*at]))
        };
        !said.is_empty() && said.iter().all(names)
    };
    let mut named = facts.alternatives.iter().enumerate().filter(is_named);
    let (place, only) = named.next().filter(|_| named.next().is_none())?;
    letter.contains(&option(place, only)).then_some(only)
}
