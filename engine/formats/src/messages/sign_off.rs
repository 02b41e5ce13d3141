//! The greeting and the name that people type under a message, with no `SI` before them.

use super::envelope::Line;
use super::fields::{FlightDay, number};
use super::movement::is_element;
use super::schedule::Action;

const GREETINGS: [&str; 17] = [
    "BRGDS",
    "BRGD",
    "BRDGS",
    "RGDS",
    "RGRDS",
    "KRGDS",
    "REGARDS",
    "BR",
    "THANKS",
    "THANK",
    "THX",
    "TKS",
    "TNX",
    "CHEERS",
    "SINCERELY",
    "SALUDOS",
    "MFG",
];
const LEAD_INS: [&str; 7] = ["BEST", "KIND", "WARM", "MANY", "WITH", "AND", "B"];
/// How the words start that may change a plan. A line that has one is asked about.
const NEWS: [&str; 25] = [
    "CANCEL",
    "CANX",
    "CNL",
    "CXL",
    "AOG",
    "GROUNDED",
    "DIVERT",
    "DIVERSION",
    "RETURN",
    "DELAY",
    "LATE",
    "SICK",
    "CLOSED",
    "DEFECT",
    "FAULT",
    "LEAK",
    "INOP",
    "UNSERVICEABLE",
    "BIRD",
    "LIGHTNING",
    "DISREGARD",
    "IGNORE",
    "SWAP",
    "ETD",
    "ETA",
];

fn parts(word: &str) -> impl Iterator<Item = &str> {
    word.split(|letter: char| !letter.is_alphanumeric())
}

/// Where a greeting starts among a line's words.
fn greeting(words: &[String]) -> Option<usize> {
    let place = words.iter().position(|word| parts(word).take(2).any(|part| GREETINGS.contains(&part)))?;
    Some(place - words[..place].iter().rev().take_while(|word| LEAD_INS.contains(&word.as_str())).count())
}

fn may_be_news(words: &[String]) -> bool {
    let is_news = |part: &str| NEWS.iter().any(|start| part.starts_with(start));
    words.first().is_some_and(|word| word == "//" || is_element(word) || word.parse::<Action>().is_ok())
        || words.iter().any(|word| word == "U/S" || FlightDay::parse(word).is_ok() || parts(word).any(is_news))
}

/// Such as `XY1050`, which may be a mistyped element. An address or a telephone number is none.
fn is_code(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_digit).count() >= 2
        && word.contains(char::is_alphabetic)
        && !word.contains(['@', '+', ':'])
}

/// Takes the sign-off from the end of an MVT, a DIV or an ASM, and gives the line on which it started.
pub(super) fn take(lines: &mut Vec<Line>) -> Option<usize> {
    let last_part = lines.iter().rev().take_while(|(_, words)| words[0] != "//");
    if last_part.flat_map(|(_, words)| words).any(|word| is_remarks(word)) {
        return None;
    }
    let greeted = lines.iter().enumerate().find_map(|(row, (_, words))| {
        let place = greeting(words).filter(|place| row + place > 0 && !may_be_news(&words[*place..]))?;
        lines[row + 1..].iter().all(|(_, words)| !may_be_news(words)).then_some((row, place))
    });
    let mut start = None;
    if let Some((row, place)) = greeted {
        start = Some(lines[row].0);
        lines[row].1.truncate(place);
        lines.truncate(row + usize::from(place > 0));
    }
    let is_prose = |words: &[String]| {
        !may_be_news(words) && number(&words[0]).is_none() && !words.iter().any(|word| is_code(word))
    };
    while lines.len() > 1
        && let Some((line, _)) = lines.pop_if(|(_, words)| is_prose(words))
    {
        start = Some(line);
    }
    start
}

/// `SI`, which starts a message's free text.
pub(super) fn is_remarks(word: &str) -> bool {
    word.strip_prefix("SI").is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '.', '/', '-']))
}
