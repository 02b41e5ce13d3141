//! A message that only answers the desk's last letter: it takes up a right, asks for a person, or picks a flight.
//!
//! It is acted on with no further reading, so every word of it must be one of a few.

use model::network::journey::FlightState;
use text::scan::among;

use crate::facts::Alternative;

const POLITE: &str = "hi hello ok okay please pls plz thanks thank you thx cheers great good fine perfect then \
    i we i'll we'll ill i'd we'd will would like want take choose pick go with for book rebook put move me us on onto \
    to the an a that it is my our do flight option number";
const ASSENT: &str = "yes yeah yep";
const KEYWORDS: &str = "claim confirm confirmed agent";
const PLACES: [&str; 3] = ["1 first 1st", "2 two second 2nd", "3 three third 3rd"];

/// The words that are not mere politeness. A question, or any other sign, is no answer.
fn substance(message: &str) -> Option<Vec<String>> {
    let text = message.to_lowercase().replace('’', "'");
    let is_mark = |letter: char| letter.is_whitespace() || ".,!:#\"“”".contains(letter);
    let words = text.split(is_mark).map(|word| word.trim_matches('\''));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty() && !among(word, POLITE)).map(str::to_owned));
    words.iter().all(|word| word.chars().all(|letter| letter.is_ascii_alphanumeric())).then_some(words)
}

/// Whether it is one of the words that a letter asks for, which mean nothing by themselves.
pub fn is_an_answer(message: &str) -> bool {
    let is_asked_for = |word: &String| among(word, KEYWORDS) || among(word, ASSENT);
    substance(message).is_some_and(|words| !words.is_empty() && words.iter().all(is_asked_for))
}

/// The one alternative that it names, by its place in the letter or by a new flight.
pub fn picked<'a>(message: &str, offered: &'a [Alternative]) -> Option<&'a Alternative> {
    let mut words = substance(message)?;
    words.retain(|word| !among(word, ASSENT) && !word.starts_with("confirm"));
    // "The second one" and "option one".
    match words.iter().position(|word| word == "one") {
        Some(0) if words.len() == 1 && message.to_lowercase().contains("option one") => words[0] = "1".to_owned(),
        Some(at) => drop(words.remove(at)),
        None => {}
    }
    let names = |place: usize, word: &String| {
        PLACES.get(place).is_some_and(|listed| among(word, listed))
            // To name a flight that they are already on is to choose nothing.
            || offered[place].flights.iter().any(|it| it.state == FlightState::New && it.flight.eq_ignore_ascii_case(word))
    };
    let mut named =
        (0..offered.len()).filter(|place| !words.is_empty() && words.iter().all(|word| names(*place, word)));
    named.next().filter(|_| named.next().is_none()).map(|place| &offered[place])
}
