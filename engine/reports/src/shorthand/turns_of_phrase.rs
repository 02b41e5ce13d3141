//! Shorthand whose meaning depends on what stands beside it.

use super::paraphrases;
use crate::names::Names;
use crate::words::lengths::{movements, unit};
use crate::words::meaning::Meaning;
use crate::words::pieces::{Plain, Text};
use crate::words::vocabulary;

pub(crate) fn at(text: &Text, at: usize, names: &Names) -> Plain {
    let small = || small_word(text, at, names).map(|(plain, width)| (plain.to_owned(), at + width));
    stopped_movements(text, at)
        .or_else(|| pair(text, at, names))
        .or_else(|| turning_back(text, at, names))
        .or_else(|| paraphrases::at(text, at, names))
        .or_else(small)
}

fn follows_number(text: &Text, at: usize) -> bool {
    text.digits(at.wrapping_sub(1)).is_some()
}

fn small_word(text: &Text, at: usize, names: &Names) -> Option<(&'static str, usize)> {
    let follows_time =
        text.follows(at, "z l lt utc local") || (follows_number(text, at) && text.word(at - 1).len() != 3);
    let leads_to_time = |at: usize| text.word(at).len() == 4 && text.digits(at).is_some() || text.joins(at + 1, ":");
    let is_verb = |at: usize| matches!(vocabulary::phrase(text, at), Some((Meaning::Kind(_), _)));
    let is_flight = |at: usize| names.knows_flight(text.word(at)) || names.is_airline(text.word(at));
    let is_measured = unit(text, at.wrapping_sub(1))
        .is_some_and(|unit| unit == 1 || names.knows_flight(text.word(at.wrapping_sub(3))))
        || text.is(at.wrapping_sub(2), "running") && follows_number(text, at);
    let is_lacking = || {
        let is_said = |start: usize| text.after_any(start, "not available, not be available, unavailable");
        (at.saturating_sub(5)..at).filter_map(is_said).any(|end| end == at || text.is(end, "for"))
    };
    let is_diverted = || (0..at).any(|before| text.word(before).starts_with("divert"));
    Some(match text.word(at) {
        "n" if follows_number(text, at) && !text.glued(at) && text.digits(at + 1).is_some() => ("and", 1),
        "with" if follows_number(text, at) && text.is(at + 1, "it") && !text.is_alphanumeric(at + 2) => ("too", 2),
        "decision" if text.is(at + 1, ":") && (0..at).all(|at| text.is(at, "duty manager occ operations final")) => {
            ("decided", 1)
        }
        "pushing" | "putting" if is_flight(at + 1) && (2..=3).any(|ahead| text.is(at + ahead, "back")) => {
            ("delaying", 1)
        }
        "no" if text.glued(at + 1) && text.digits(text.skip(at + 1, ".")).is_some_and(|unit| unit < 5) => {
            ("number", text.skip(at + 1, ".") - at)
        }
        "two" | "three" if at == 0 && text.is(1, "things items updates") && text.is(2, ": . \n") => ("note", 2),
        "ea" if unit(text, at.wrapping_sub(1)).is_some() => ("each", 1),
        "due" if text.after_any(at + 1, "to arrive, to land").is_some() && is_diverted() => ("arriving", 3),
        "down" if unit(text, at.wrapping_sub(1)).is_some() && text.after(at + 1, "on schedule").is_some() => {
            ("late", 3)
        }
        "prob" if is_verb(at + 1) || text.digits(at + 1).is_some() => ("probably", 1),
        "prob" | "probs" => ("problem", 1),
        "-" | "=" if text.is(at + 1, ">") && follows_time && leads_to_time(at + 2) => ("now", 2),
        ">" if follows_time && leads_to_time(at + 1) => ("now", 1),
        "down" if is_measured && !text.is(at + 1, "time to from") => ("late", 1),
        "down" | "reduced" | "increased" if text.follows(at, "delay dly") && text.is(at + 1, "to") => ("now", 2),
        "part" | "parts" if (1..=3).any(|back| text.is(at.wrapping_sub(back), "awaiting awtg waiting")) => {
            ("spares", 1)
        }
        "n" if text.after(at, "n / a").is_some() && text.is(at + 3, "until till til for") => ("unavailable", 3),
        "slip" if text.follows(at, "to will gonna") && text.is(at + 1, "by to") => ("slips", 1),
        "before" if is_lacking() => ("until", 1),
        "operates" if !text.is_alphanumeric(at + 1) => ("operates normally", 1),
        _ => return None,
    })
}

/// `No arrivals until 11:00` and `departures stopped` close an airport to those.
fn stopped_movements(text: &Text, at: usize) -> Plain {
    let is_plural = |at: usize| text.word(at).ends_with('s') && movements(text.word(at)).is_some();
    let closed = |first: usize| {
        let second = text.skip(first + 1, "or and & / ,");
        let second = text.skip(second, "no");
        match is_plural(second) {
            true => ("closed".to_owned(), second + 1),
            false => (format!("closed to {}", text.word(first)), first + 1),
        }
    };
    if is_plural(at) {
        let (plain, end) = closed(at);
        let verb = text.skip(end, "are");
        let held = || text.after(verb, "held").filter(|end| text.is(*end, "until till til"));
        return text.after_any(verb, "stopped, halted, on hold, frozen, paused").or_else(held).map(|end| (plain, end));
    }
    let first = text.after_any(
        at,
        "no, nil, zero, zero rate, zero rate for, not accepting, not taking, not accepting any, not taking any, \
         stopped, stopped all, halted, halted all, suspended all",
    )?;
    let (plain, end) = match () {
        () if is_plural(first) => closed(first),
        () if text.is(first, "movements") => ("closed".to_owned(), first + 1),
        () => return None,
    };
    let end = text.skip(end, "accepted possible allowed permitted");
    let end = text
        .after(end, "out of")
        .filter(|place| text.is(place + 1, "until till til from for between ufn"))
        .unwrap_or(end);
    let goes_on = text.follows(end, "of")
        || text.is(end, "until till til from for between at into due ufn next")
        || text.digits(end).is_some();
    (goes_on || !text.is_alphanumeric(end)).then_some((plain, end))
}

/// `ZZ412 rotation`, `ZZ412 and back` and `FRA-LIS-FRA` are a flight and its return.
fn pair(text: &Text, at: usize, names: &Names) -> Plain {
    if text.joins(at, "- /")
        && text.joins(at.wrapping_sub(2), "- /")
        && text.word(at + 1) == text.word(at.wrapping_sub(3))
    {
        let is_listed = follows_number(text, at - 3) && text.is(at.wrapping_sub(5), "/ - + &");
        return names.place(text, at + 1).map(|_| (if is_listed { " " } else { "and return" }.to_owned(), at + 2));
    }
    // "Rotation 412/413" names both.
    let first = at + 1 + usize::from(names.is_airline(text.word(at + 1)));
    if text.is(at, "rotation pair") && names.knows_flight(text.word(first)) && text.is(first + 1, "/ - + & and") {
        let second = first + 2 + usize::from(names.is_airline(text.word(first + 2)));
        return names.knows_flight(text.word(second)).then(|| (" ".to_owned(), at + 1));
    }
    let end = text.after_any(at, "rotation, and back, & back, + back leg, and back leg, + return, out and back, both ways, both legs, both sectors, vv")?;
    let is_listed = text.is(at.wrapping_sub(2), "/ - + & and") || text.is(at.wrapping_sub(3), "/ - + & and");
    let is_of_flight = follows_number(text, at) && !text.is(end, "at by in on to");
    is_of_flight.then(|| (if is_listed { " " } else { "and return" }.to_owned(), end))
}

/// `ZZ412 returning to FRA` is an air return, where `returning to stand` is not.
fn turning_back(text: &Text, at: usize, names: &Names) -> Plain {
    let subject = at.wrapping_sub(1 + usize::from(text.follows(at, "is has")));
    text.digits(subject)?;
    let end = text.after_any(at, "returning, returned, return to, returning back, heading back, coming back")?;
    let place = text.skip(end, "to");
    names.place(text, place).map(|_| ("air return to".to_owned(), place))
}
