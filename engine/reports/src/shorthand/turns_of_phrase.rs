//! Shorthand whose meaning depends on what stands beside it.

use crate::names::Names;
use crate::words::calendar::day;
use crate::words::lengths::{movements, unit};
use crate::words::meaning::Meaning;
use crate::words::pieces::{Plain, Text};
use crate::words::signs::Sign;
use crate::words::vocabulary;

pub(crate) fn at(text: &Text, at: usize, names: &Names) -> Plain {
    let small = || small_word(text, at).map(|(plain, width)| (plain.to_owned(), at + width));
    stopped_movements(text, at)
        .or_else(|| pair(text, at, names))
        .or_else(|| turning_back(text, at, names))
        .or_else(|| idiom(text, at, names).map(|(plain, end)| (plain.to_owned(), end)))
        .or_else(small)
}

fn idiom(text: &Text, at: usize, names: &Names) -> Option<(&'static str, usize)> {
    let is_flight = |at: usize| names.knows_flight(text.word(at)) || names.is_airline(text.word(at));
    let subject = || (0..at).rev().find_map(|at| names.id(text, at)).filter(|_| !(0..at).any(is_flight));
    let is_of_a_tail = || matches!(subject(), Some((Meaning::Tail(_), _)));
    let is_of_a_member = || matches!(subject(), Some((Meaning::Crew(_), _)));
    let is_final =
        |end: usize| follows_flight(text, at) && !text.is_alphanumeric(day(text, end).map_or(end, |(_, end)| end));
    let said = |phrases: &str, plain: &'static str| text.after_any(at, phrases).map(|end| (plain, end));
    let is_decided =
        || text.is(at + 1, ":") && (0..at).all(|before| text.is(before, "duty manager occ operations final"));
    let missed = "could not get in, will not get in, could not land, unable to land, unable to get in";
    (said("what a day, what a morning, what a night", "well"))
        .or_else(|| said("decision", "decided").filter(|_| is_decided()))
        .or_else(|| said("going nowhere", "grounded").filter(|_| is_of_a_tail()))
        .or_else(|| {
            said("had to bin, had to scrap, binning, scrapping", "cancelled")
                .filter(|(_, end)| is_flight(text.skip(*end, "the")))
        })
        .or_else(|| said(missed, "went around").filter(|(_, end)| text.is(*end, "at in ,")))
        .or_else(|| {
            said("expected into, expected in", "eta")
                .filter(|(_, end)| follows_flight(text, at) && names.place(text, *end).is_some())
        })
        .or_else(|| said("ground delay for", "atc due to").filter(|(_, end)| Sign::at(text, *end).is_some()))
        .or_else(|| {
            said("looking at", "now expected")
                .filter(|(_, end)| follows_flight(text, at) && text.digits(*end).is_some())
        })
        .or_else(|| {
            said("not flying, not working, will not make it", "unavailable")
                .filter(|(_, end)| is_of_a_member() && day(text, *end).is_some())
        })
        .or_else(|| {
            said("not be going, not going ahead, not go ahead, not be going ahead", "not operating")
                .filter(|(_, end)| is_final(*end))
        })
        .or_else(|| {
            said("stays on the ground, stays on ground, staying on the ground, remains on the ground", "grounded")
                .filter(|(_, end)| is_of_a_tail() && text.is(*end, "until till til for"))
        })
        .or_else(|| {
            said("decided to drop, decided to pull, have dropped, are dropping", "cancelled")
                .filter(|(_, end)| is_flight(text.skip(*end, "the")))
        })
        .or_else(|| {
            said("held at gate, held at the gate, held on stand, held on the stand", "held")
                .filter(|(_, end)| text.is(*end, "for") || unit(text, end + 1).is_some())
        })
        .or_else(|| said("down on schedule", "late").filter(|_| unit(text, at.wrapping_sub(1)).is_some()))
        .or_else(|| said("nothing in or out, no flights in or out, no traffic in or out", "closed"))
        .or_else(|| only_delayed(text, at))
        .or_else(|| said("scrap, bin", "cancel").filter(|(_, end)| at == 0 && is_flight(text.skip(*end, "the"))))
        .or_else(|| {
            said(
                "cannot depart until, cannot leave until, will not depart until, will not leave until",
                "delayed until",
            )
            .filter(|(_, end)| follows_flight(text, at) && text.digits(*end).is_some())
        })
        .or_else(|| {
            said("not flying until, cannot fly until", "unavailable until").filter(|_| follows_a_name(text, at, names))
        })
        .or_else(|| {
            said(
                "not legal until, in rest until, on rest until, resting until, out of hours until",
                "unavailable until",
            )
            .filter(|_| is_of_a_member())
        })
        .or_else(|| {
            said("removed from duty, taken off duty, off the roster, taken off the roster", "unavailable")
                .filter(|_| is_of_a_member() && follows_a_name(text, at, names))
        })
        .or_else(|| said("with it", "too").filter(|(_, end)| follows_number(text, at) && !text.is_alphanumeric(*end)))
}

/// `Not cancelled, just delayed` denies nothing that is left.
fn only_delayed(text: &Text, at: usize) -> Option<(&'static str, usize)> {
    let next = text.skip(text.after_any(at, "not cancelled, not canceled, not cnx, not cnl")?, ", -");
    text.after_any(next, "just delayed, only delayed, but delayed").map(|end| ("delayed", end))
}

fn follows_flight(text: &Text, at: usize) -> bool {
    (0..at).rfind(|before| !text.is(*before, "is now will")).is_some_and(|last| text.digits(last).is_some())
}

/// A tail or a crew id stands just before it.
fn follows_a_name(text: &Text, at: usize, names: &Names) -> bool {
    (0..at).filter_map(|start| names.id(text, start)).any(|(_, end)| text.skip(end, "is was") == at)
}

fn follows_number(text: &Text, at: usize) -> bool {
    text.digits(at.wrapping_sub(1)).is_some()
}

fn small_word(text: &Text, at: usize) -> Option<(&'static str, usize)> {
    let follows_time =
        text.follows(at, "z l lt utc local") || (follows_number(text, at) && text.word(at - 1).len() != 3);
    let leads_to_time = |at: usize| text.word(at).len() == 4 && text.digits(at).is_some() || text.joins(at + 1, ":");
    let is_verb = |at: usize| matches!(vocabulary::phrase(text, at), Some((Meaning::Kind(_), _)));
    Some(match text.word(at) {
        "n" if follows_number(text, at) && !text.glued(at) && text.digits(at + 1).is_some() => ("and", 1),
        "prob" if is_verb(at + 1) || text.digits(at + 1).is_some() => ("probably", 1),
        "prob" | "probs" => ("problem", 1),
        "-" | "=" if text.is(at + 1, ">") && follows_time && leads_to_time(at + 2) => ("now", 2),
        ">" if follows_time && leads_to_time(at + 1) => ("now", 1),
        "down" if unit(text, at.wrapping_sub(1)) == Some(1) && !text.is(at + 1, "time to from") => ("late", 1),
        "down" | "reduced" | "increased" if text.follows(at, "delay dly") && text.is(at + 1, "to") => ("now", 2),
        "part" | "parts" if (1..=3).any(|back| text.is(at.wrapping_sub(back), "awaiting awtg waiting")) => {
            ("spares", 1)
        }
        "n" if text.after(at, "n / a").is_some() && text.is(at + 3, "until till til for") => ("unavailable", 3),
        "slip" if text.follows(at, "to will") && text.is(at + 1, "by to") => ("slips", 1),
        "before"
            if text.follows(at, "available")
                && (text.follows(at - 1, "not") || text.after(at.wrapping_sub(3), "not be").is_some()) =>
        {
            ("until", 1)
        }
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
        return text.after_any(verb, "stopped, halted, on hold").map(|end| (plain, end));
    }
    let first = text.after_any(
        at,
        "no, nil, zero, zero rate, zero rate for, not accepting, not taking, not accepting any, not taking any",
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
        || text.is(end, "until till til from for between at into due ufn")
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
