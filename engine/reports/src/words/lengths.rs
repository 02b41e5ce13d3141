//! Numbers, lengths of time and hourly rates.

use model::network::Movements;
use model::time::{DAY, HOUR, Minutes};
use text::numbers::number_named;

use super::meaning::Meaning;
use super::pieces::Text;

pub(crate) const UNTIL: &str = "until till til untill";

const PER_HOUR: &str = "per hour, per hr, per h, an hour, each hour, every hour, / h, / hr, / hour, hourly, ph";

fn spelt(text: &Text, at: usize) -> Option<(usize, usize)> {
    let named = |at: usize| number_named(text.word(at)).map(usize::from);
    let (first, next) = (named(at)?, text.skip(at + 1, "-"));
    let units = named(next).filter(|units| first >= 20 && *units < 10);
    Some(units.map_or((first, at + 1), |units| (first + units, next + 1)))
}

pub(crate) fn number(text: &Text, at: usize) -> Option<(f64, usize)> {
    if let Some(whole) = text.digits(at) {
        if text.joins(at + 1, ". ,") && text.digits(at + 2).is_some() && text.word(at + 2).len() <= 2 {
            return Some((format!("{whole}.{}", text.word(at + 2)).parse().ok()?, at + 3));
        }
        return Some((whole.into(), at + 1));
    }
    let (value, next) = spelt(text, at).or_else(|| text.after(at, "a hundred").map(|_| (1, at + 1)))?;
    if !text.is(next, "hundred") {
        return Some((value as f64, next));
    }
    let (rest, end) = spelt(text, text.skip(next + 1, "and")).unwrap_or((0, next + 1));
    Some(((value * 100 + rest) as f64, end))
}

pub(crate) fn unit(text: &Text, at: usize) -> Option<Minutes> {
    match text.word(at) {
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(HOUR),
        "m" | "mn" | "min" | "mins" | "minute" | "minutes" => Some(1),
        "'" if text.glued(at) => Some(1),
        "day" | "days" => Some(DAY),
        "week" | "weeks" => Some(7 * DAY),
        _ => None,
    }
}

fn fraction(text: &Text, at: usize) -> (f64, usize) {
    let fractions = [(0.5, "and a half, & a half, and half, ½, 1 / 2"), (0.25, "and a quarter, ¼, 1 / 4")];
    let at_words = at + usize::from(text.joins(at, "-"));
    fractions.iter().find_map(|(part, words)| Some((*part, text.after_any(at_words, words)?))).unwrap_or((0.0, at))
}

/// One number with its unit: the minutes, the unit and the position after it.
fn measure(text: &Text, at: usize) -> Option<(f64, Minutes, usize)> {
    let parts = [
        (30.0, "half an hour, half hour, half hr, half an hr, a half hour, ½ hour, ½ h, 1 / 2 hour, 1 / 2 hr, 1 / 2 h"),
        (15.0, "a quarter of an hour, quarter of an hour, a quarter hour, quarter hour"),
        (45.0, "three quarters of an hour, 3 / 4 hour, 3 / 4 hr, 3 / 4 h, 3 / 4 of an hour"),
    ];
    if let Some(found) = parts.iter().find_map(|(minutes, words)| Some((*minutes, 1, text.after_any(at, words)?))) {
        return Some(found);
    }
    let (whole, next) = number(text, at).or_else(|| text.is(at, "a an").then_some((1.0, at + 1)))?;
    let (before, next) = fraction(text, next);
    let next = text.skip(text.skip(next, "-"), "more full whole");
    let unit = unit(text, next)?;
    let (after, end) = fraction(text, next + 1);
    Some(((whole + before + after) * f64::from(unit), unit, end))
}

fn exact(text: &Text, at: usize) -> Option<(Minutes, usize)> {
    let (mut minutes, mut unit, mut end) = measure(text, at)?;
    while let Some((more, smaller, next)) = measure(text, text.skip(end, "and &"))
        && smaller < unit
        && more < f64::from(unit)
    {
        (minutes, unit, end) = (minutes + more, smaller, next);
    }
    if unit == HOUR
        && let Some((more, next)) = number(text, end)
        && more < 60.0
        && !text.joins(next, ": / -")
        && (text.glued(end) || !text.is_alphanumeric(next) || text.is(next, "due because late delay behind dly"))
    {
        (minutes, end) = (minutes + more, next);
    }
    Some((minutes.round().min(10_000_000.0) as Minutes, end))
}

pub(crate) fn length(text: &Text, at: usize) -> Option<(Meaning, usize)> {
    if text.follows(at, "rvr vis visibility") {
        return None;
    }
    if let Some(next) = text.after_any(at, "a few, few, a couple, couple, several, some, many, half a") {
        let next = text.skip(next, "of");
        return unit(text, next).map(|_| (Meaning::Vague, next + 1));
    }
    let ranges = if text.follows(at, "between") { "and" } else { "- to or / ~" };
    if let Some((minutes, end)) = exact(text, at) {
        let before = at.wrapping_sub(1);
        let negative = text.follows(at, "minus") || (text.follows(at, "-") && text.glued(at) && !text.glued(before));
        // "2.30 hours" is 150 minutes to some writers and 138 to others.
        let dotted = text.joins(at + 1, ". ,") && text.word(at + 2).len() == 2 && !text.is(at + 2, "00 25 50 75");
        let bound = text.follows(at, "least than over under minimum max maximum > <")
            || text.after(at.wrapping_sub(2), "up to").is_some()
            || (text.is(end, "or") && text.is(end + 1, "more longer two less"))
            || text.is(end, "plus minimum")
            || (text.is(end, "min") && !text.is_alphanumeric(end + 1))
            || (text.is(end, "+") && text.glued(end) && !text.glued(end + 1))
            || (text.follows(at, "min") && text.digits(at.wrapping_sub(2)).is_none());
        // "Delayed to 15h20" is more likely a time of day.
        let is_clock = text.follows(at, UNTIL)
            || (text.follows(at, "to now") && text.is(at + 1, "h") && (6 * HOUR..DAY).contains(&minutes));
        return Some((
            if negative || dotted || bound || is_clock { Meaning::Vague } else { Meaning::Length(minutes) },
            end,
        ));
    }
    let (value, next) = number(text, at)?;
    if let Some((_, end)) = exact(text, next + 1).filter(|_| text.is(next, ranges)) {
        return Some((Meaning::Vague, end));
    }
    if text.follows(at, "running") && text.is(next, "late behind") && (10.0..=300.0).contains(&value) {
        return Some((Meaning::Length(value as Minutes), next));
    }
    let is_count = text.is(next, "pax passengers bags");
    let is_phone = text.is(at.wrapping_sub(2), "on call tel phone") && text.digits(next).is_some();
    // "+45" is minutes, but "+3" could be hours.
    (text.follows(at, "+") && !is_count && !is_phone)
        .then_some((if value < 10.0 { Meaning::Vague } else { Meaning::Length(value as Minutes) }, next))
}

pub(crate) fn movements(word: &str) -> Option<Movements> {
    match word {
        "departures" | "departure" | "deps" | "dep" | "takeoffs" | "outbound" | "outgoing" | "departing" => {
            Some(Movements::Departures)
        }
        "arrivals" | "arrival" | "arrs" | "arr" | "landings" | "inbound" | "incoming" | "arriving" => {
            Some(Movements::Arrivals)
        }
        _ => None,
    }
}

/// `10 departures per hour`, `10/h`, or the first half of `10 departures and 8 arrivals an hour`.
pub(crate) fn rate(text: &Text, at: usize) -> Option<(Meaning, usize)> {
    let (value, next) = number(text, at)?;
    let which = movements(text.word(next));
    let next = if which.is_some() { next + 1 } else { text.skip(next, "movements flights aircraft") };
    let shares_unit = || {
        let (_, other) = number(text, text.skip(next, "and , /"))?;
        which.and(movements(text.word(other))).and(text.after_any(other + 1, PER_HOUR)).map(|_| next)
    };
    let end =
        text.after_any(next, PER_HOUR).filter(|end| which.is_some() || !text.is(*end, "and")).or_else(shares_unit)?;
    let is_range = text.follows(at, "- to or") && text.digits(at.wrapping_sub(2)).is_some();
    let named_before = || {
        let mut clause =
            (at.saturating_sub(8)..at).rev().take_while(|before| at - before <= 5 || text.is_alphanumeric(*before));
        clause.find_map(|before| movements(text.word(before)))
    };
    let both = text.is(at.wrapping_sub(4), "and") && movements(text.word(at.wrapping_sub(5))).is_some();
    let which = which.or_else(|| if both { Some(Movements::Both) } else { named_before() });
    let sound = !is_range && value.fract() == 0.0 && value < 1000.0;
    Some((if sound { Meaning::Rate(value as u16, which) } else { Meaning::Vague }, end))
}
