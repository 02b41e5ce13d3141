//! Reads days and times of day from a report's words.

use model::time::{HOUR, Minutes};
use text::calendar::{month_named, weekday_named};

use super::days::{Basis, Day, TimeOfDay};
use super::lengths::{UNTIL, number, unit};
use super::meaning::Meaning;
use super::pieces::Text;

const BEFORE_A_TIME: &str = "until till til untill at from since between etd eta std sta etr ets departs departing \
    departure dep arr leaves arrives arriving arrival landed landing";

/// A day of the month, with its `th`.
fn ordinal(text: &Text, at: usize) -> Option<(i32, usize)> {
    let day = text.digits(at).filter(|_| text.word(at).len() <= 2 && unit(text, at + 1).is_none())?;
    Some((day, if text.glued(at + 1) { text.skip(at + 1, "st nd rd th") } else { at + 1 }))
}

fn with_year(text: &Text, at: usize, month: i32, day: i32, swaps: bool) -> (Day, usize) {
    let next = text.skip(at, ", - . /");
    let year = match (text.digits(next), text.word(next).len()) {
        _ if unit(text, next + 1).is_some() || text.joins(next + 1, ":") || text.is(next + 1, "z utc l lt local") => {
            None
        }
        (Some(year), 2) if text.glued(next) => Some(2000 + year),
        (Some(year), 4) if text.glued(next) || (2000..2060).contains(&year) => Some(year),
        _ => None,
    };
    (Day::Dated { year, month, day, swaps }, if year.is_some() { next + 1 } else { at })
}

pub(crate) fn day(text: &Text, at: usize) -> Option<(Day, usize)> {
    let in_words = [
        (Day::FromToday(2), "day after tomorrow"),
        (Day::FromToday(1), "tomorrow, tomorrows, tmrws, tmrw, tmr, tmw, tomorow, tommorow, tommorrow"),
        (Day::FromToday(-1), "yesterday, last night"),
        (Day::Tonight, "tonight, tonights, tonite, this evening"),
        (Day::FromToday(0), "today, todays, this morning, this afternoon"),
    ];
    if let Some(found) = in_words.iter().find_map(|(day, words)| Some((*day, text.after_any(at, words)?))) {
        return Some(found);
    }
    // On a Monday, "next Tuesday" may be tomorrow or a week later.
    if text.follows(at, "next last") && weekday_named(text.word(at)).is_some() {
        return None;
    }
    // "Sat" and "sun" are also plain words, and SAT is an airport.
    let is_plain = text.is(at, "sat sun") && !text.follows(at, "on until till from") && text.digits(at + 1).is_none();
    if let Some(weekday) = weekday_named(text.word(at)).filter(|_| !is_plain) {
        return Some((Day::Weekday(i32::from(weekday) - 1), at + 1));
    }
    if let Some(month) = month_named(text.word(at)) {
        let (day, next) = ordinal(text, text.skip(at + 1, ". the"))?;
        return Some(with_year(text, next, month.into(), day, false));
    }
    if text.word(at).len() == 4 && text.joins(at + 1, "- /") && text.joins(at + 3, "- /") {
        let (year, month, day) = (text.digits(at)?, text.digits(at + 2)?, text.digits(at + 4)?);
        return (month < 100)
            .then(|| (Day::Dated { year: Some(year), month, day, swaps: false }, text.skip(at + 5, "t")));
    }
    let (day, next) = ordinal(text, at)?;
    let month_at = text.skip(next, "of - .");
    if let Some(month) = month_named(text.word(month_at)).filter(|_| !text.is(month_at + 1, "be have")) {
        return Some(with_year(text, month_at + 1, month.into(), day, false));
    }
    if next > at + 1 {
        let counts_something = text.is(next, "engine officer leg sector time delay flight update");
        return (text.follows(at, "the on") && !counts_something).then_some((Day::OfMonth(day), next));
    }
    let (month, end) = ordinal(text, at + 2)?;
    let has_year = text.joins(end, text.word(next)) && text.digits(end + 1).is_some();
    let dotted = text.joins(next, ".") && (has_year || text.follows(at, "on"));
    let is_fraction = unit(text, text.after(end, "of an").unwrap_or(end)).is_some();
    let slashed = text.joins(next, "/") && !text.follows(at, "runway rwy") && !is_fraction;
    (dotted || slashed || (has_year && text.joins(next, "-"))).then(|| with_year(text, end, month, day, !dotted))
}

fn offset(text: &Text, at: usize) -> Option<(Minutes, usize)> {
    let hours = text.digits(at + 1).filter(|hours| *hours <= 14 && text.joins(at, "+ -"))?;
    let minutes = text.digits(at + 3).filter(|minutes| *minutes < 60 && text.joins(at + 2, ":"));
    let sign = if text.is(at, "-") { -1 } else { 1 };
    Some((sign * (hours * HOUR + minutes.unwrap_or(0)), if minutes.is_some() { at + 4 } else { at + 2 }))
}

pub(crate) fn basis(text: &Text, at: usize) -> Option<(Basis, usize)> {
    let name = text.skip(at, "(");
    let end = if name > at { text.skip(name + 1, ")") } else { name + 1 };
    let hours = match text.word(name) {
        "l" | "lt" | "local" | "loc" | "lcl" => return Some((Basis::Local, text.skip(end, "time"))),
        "utc" | "gmt" if text.is(end, "+") || text.word(end + 1).len() == 1 => {
            let (minutes, end) = offset(text, end).unwrap_or((0, end));
            return Some((Basis::Offset(minutes), end));
        }
        "z" | "zulu" | "utc" | "gmt" => 0,
        "cet" | "bst" => 1,
        "cest" | "eet" => 2,
        "eest" => 3,
        "edt" => -4,
        "est" if text.capitals(name) => -5,
        "cdt" => -5,
        "cst" | "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" => -8,
        _ => return None,
    };
    Some((Basis::Offset(hours * HOUR), end))
}

/// `All times UTC`, which sets the clock of every time that names none.
pub(crate) fn clock_of_all(text: &Text, at: usize) -> Option<(Basis, usize)> {
    let next = text.after_any(at, "all times, all timings, all time, times")?;
    basis(text, text.skip(text.skip(text.skip(next, "are is :"), "given shown"), "in"))
}

/// A time of day, or a length written like one (`by 2:30`). It is `expected` where the words before call for a time.
pub(crate) fn time_of_day(text: &Text, at: usize, expected: bool) -> Option<(Meaning, usize)> {
    let announced = text.follows(at, BEFORE_A_TIME) || text.after(at.wrapping_sub(2), "instead of").is_some();
    let width = text.word(at).len();
    // "4h local engineers" and "12h est" are lengths.
    let is_zoned = |next: usize| width == 2 && !text.is(next, "est") && basis(text, next).is_some();
    let two_digits = |at: usize| text.digits(at).filter(|_| text.word(at).len() == 2);
    let (mut hours, minutes, mut next, mut sure) = match text.word(at) {
        "noon" | "midday" => (12, 0, at + 1, true),
        "midnight" => (24, 0, at + 1, true),
        _ if text.joins(at + 1, ":") => (text.digits(at)?, two_digits(at + 2)?, at + 3, true),
        _ if text.joins(at + 1, ".") => (text.digits(at)?, two_digits(at + 2)?, at + 3, announced || expected),
        _ if text.joins(at + 1, "h") && (announced || is_zoned(at + 3)) => {
            (text.digits(at)?, two_digits(at + 2)?, at + 3, true)
        }
        // "Until 15h"
        _ if width <= 2 && text.is(at + 1, "h") && (text.follows(at, UNTIL) || is_zoned(at + 2)) => {
            (text.digits(at)?, 0, at + 2, true)
        }
        _ => match (number(text, at)?.0 as i32, text.digits(at).is_some() && width >= 3) {
            (both, true) => {
                let in_range = text.joins(at + 1, "-") && text.word(at + 2).len() == 4;
                let hinted = announced || expected || in_range || text.follows(at, "to the now for");
                (both / 100, both % 100, at + 1, width == 4 && hinted && unit(text, at + 1) != Some(1))
            }
            (hours, false) => (hours, 0, at + 1, false),
        },
    };
    let has_seconds = text.joins(next, ":") && two_digits(next + 1).is_some();
    next += 2 * usize::from(has_seconds);
    let in_hours = unit(text, next) == Some(HOUR);
    if text.is(at + 1, ":") && basis(text, next + usize::from(in_hours)).is_none() && hours < 10 && minutes < 60 {
        let is_length = if in_hours { !announced } else { text.follows(at, "by + of") || text.is(next, "late delay") };
        if is_length && !(expected && text.follows(at, "by of")) && !text.is(next, "am pm") {
            return Some((Meaning::Length(hours * HOUR + minutes), next + usize::from(in_hours)));
        }
    }
    next += usize::from(in_hours && (sure || width == 4));
    let mut either_half = width == 1 && hours > 0;
    if let Some(end) = text.after_any(next, "am, pm, a . m ., p . m ., a . m, p . m").filter(|_| hours <= 12) {
        hours = hours % 12 + if text.word(next).starts_with('p') { 12 } else { 0 };
        (next, sure, either_half) = (end, true, false);
    } else if let Some(end) = text.after(next, "o ' clock") {
        (next, sure, either_half) = (end, true, hours < 12);
    }
    let iso = || offset(text, next).filter(|_| has_seconds || text.is(next, "+") && text.joins(next + 2, ":"));
    let named = basis(text, next).or_else(|| iso().map(|(minutes, end)| (Basis::Offset(minutes), end)));
    if (!sure && named.is_none()) || text.follows(at, "runway rwy") {
        return None;
    }
    let (basis, end) = named.map_or((None, next), |(basis, end)| (Some(basis), end));
    if minutes >= 60 || hours * HOUR + minutes > 24 * HOUR {
        return Some((Meaning::Vague, end));
    }
    let either_half = either_half && basis != Some(Basis::Offset(0));
    Some((Meaning::Time(TimeOfDay { minutes: hours * HOUR + minutes, basis, either_half }), end))
}
