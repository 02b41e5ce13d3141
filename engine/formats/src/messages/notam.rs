//! NOTAMs in ICAO's layout, as far as they close an aerodrome.

use model::cause::Cause;
use model::time::{Clock, Span, Time, Zone};
use text::problem::quoted;

use super::envelope::Line;
use super::fields::{Stamp, iata_code, number, short_date};

const ITEMS: &str = "QABCDEFG";
const AERODROME: [&str; 6] = ["AD", "AERODROME", "AIRPORT", "AP", "ARPT", "AIRFIELD"];
const PARTS: [&str; 6] = ["TWY", "APRON", "APN", "TWR", "TERMINAL", "NOT"];
/// Any of these makes a closure hold for only some flights.
const EXCEPTIONS: [&str; 11] =
    ["EXC", "EXCEPT", "EXCEPTION", "EXCLUDING", "EXCL", "UNLESS", "ONLY", "PPR", "BUT", "VFR", "WINGSPAN"];
/// What may follow `CLSD TO` or `CLSD FOR` and still mean every flight.
const EVERYONE: [&str; 15] = [
    "ALL",
    "TFC",
    "TRAFFIC",
    "ACFT",
    "AIRCRAFT",
    "FLT",
    "FLIGHTS",
    "OPS",
    "OPERATIONS",
    "AIR",
    "LDG",
    "TKOF",
    "AND",
    "ARR",
    "DEP",
];
const WORKS: [&str; 9] = ["DUE", "MAINT", "MAINTENANCE", "WIP", "WORK", "WORKS", "SNOW", "SN", "RWY"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notam {
    pub number: String,
    /// The one that it replaces or cancels.
    pub ends: Option<String>,
    pub airports: Vec<String>,
    pub says: Says,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Says {
    Cancelled,
    Closed {
        span: Span,
        is_estimate: bool,
        schedule: Option<String>,
    },
    /// For some flights or hours, as the text has it.
    PartlyClosed(String),
    Other(String),
}

fn is_number(word: &str) -> bool {
    word.split_once('/').is_some_and(|(serial, year)| {
        number(serial.trim_start_matches(char::is_alphabetic)).is_some()
            && matches!(year.len(), 2 | 4)
            && number(year).is_some()
    })
}

pub(super) fn starts(words: &[String]) -> bool {
    let [first, second, ..] = words else { return false };
    first == "(" && starts(&words[1..])
        || is_number(first.trim_start_matches('(')) && matches!(second.as_str(), "NOTAMN" | "NOTAMR" | "NOTAMC")
}

/// The heading, then each item's text. Items come in order, so an `A)` inside the free text starts none.
fn items(text: &str) -> (&str, [Option<&str>; 8]) {
    let (mut marks, mut from) = (Vec::new(), 0);
    let free_text = text.find(" E)").unwrap_or(text.len());
    for (item, letter) in ITEMS.chars().enumerate() {
        let found = text[from..].find(&format!(" {letter})")).map(|place| from + place);
        if let Some(place) = found.filter(|place| letter >= 'E' || *place < free_text) {
            marks.push((item, place));
            from = place + 3;
        }
    }
    let mut items = [None; 8];
    for (index, (item, place)) in marks.iter().enumerate() {
        let end = marks.get(index + 1).map_or(text.len(), |(_, next)| *next);
        items[*item] = Some(text[place + 3..end].trim());
    }
    (&text[..marks.first().map_or(text.len(), |(_, place)| *place)], items)
}

fn time(item: &str) -> Result<Time, String> {
    let digits: String = item.chars().filter(char::is_ascii_digit).collect();
    let read = || {
        let (date, clock) = digits.split_at_checked(6).filter(|_| digits.len() == 10)?;
        Some(Zone::UTC.at(short_date(date)?, Clock(Stamp::parse(clock).ok()?.clock)))
    };
    read().ok_or_else(|| format!("{} is not a NOTAM's time; write YYMMDDHHMM", quoted(item)))
}

impl Notam {
    pub fn parse(lines: &[Line]) -> Result<Self, String> {
        let text = lines.iter().map(|(_, words)| words.join(" ")).collect::<Vec<_>>().join(" ");
        let (head, [code, place, from, until, schedule, free_text, ..]) = items(text.trim_matches(['(', ')', ' ']));
        let head = Vec::from_iter(head.split_whitespace());
        let (own, kind) = (head.first().copied().unwrap_or_default(), head.get(1).copied().unwrap_or_default());
        let ends = head.get(2).filter(|word| kind != "NOTAMN" && is_number(word)).map(|word| (*word).to_owned());
        if kind != "NOTAMN" && ends.is_none() {
            return Err(format!("{kind} does not say which NOTAM it ends; write it like A4822/26 {kind} A4821/26"));
        }
        let place = place.ok_or("the NOTAM has no item A; add one like A) LPPT")?;
        let airports =
            place.split([' ', '/', ',']).filter(|word| !word.is_empty()).map(|word| iata_code(word).to_owned());
        let free_text = free_text.unwrap_or_default();
        let words = Vec::from_iter(free_text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()));
        let code = code.and_then(|code| code.split('/').nth(1)).unwrap_or_default().trim();
        let says = match is_wholly_closed(code, &words, place) {
            _ if kind == "NOTAMC" => Says::Cancelled,
            _ if words.is_empty() => return Err("the NOTAM has no item E; add one like E) AD CLSD".into()),
            None => Says::Other(free_text.to_owned()),
            Some(false) => Says::PartlyClosed(free_text.to_owned()),
            Some(true) => {
                let until = until.ok_or("the NOTAM has no item C; add its end, or C) PERM")?;
                let end =
                    if until.starts_with("PERM") || until.starts_with("UFN") { Time::NEVER } else { time(until)? };
                let span = Span::new(time(from.ok_or("the NOTAM has no item B; add one like B) 2612141100")?)?, end);
                if span.minutes() <= 0 {
                    return Err("the NOTAM ends before it starts; check items B and C".into());
                }
                Says::Closed { span, is_estimate: until.contains("EST"), schedule: schedule.map(str::to_owned) }
            }
        };
        Ok(Self { number: own.to_owned(), ends, airports: airports.collect(), says, cause: cause(&words) })
    }
}

/// `None` if it does not close the aerodrome at all.
fn is_wholly_closed(code: &str, words: &[&str], place: &str) -> Option<bool> {
    let is_filler =
        |word: &&&str| matches!(**word, "IS" | "WILL" | "BE" | "TEMPO" | "TEMPORARILY" | "REMAINS") || **word == place;
    let closes_all = |closed: &usize| {
        let before = &words[..*closed];
        match before.iter().rev().find(|word| !is_filler(word)) {
            None => code.starts_with("QFA") || code.is_empty(),
            Some(&("RWY" | "RWYS" | "RUNWAYS")) => before.contains(&"ALL"),
            // The airport's name may come between.
            Some(word) => {
                AERODROME.contains(word)
                    || code == "QFALC" && before.len() == 2 && AERODROME.contains(&before[0]) && !PARTS.contains(word)
            }
        }
    };
    let Some(closed) = (0..words.len()).filter(|place| matches!(words[*place], "CLSD" | "CLOSED")).find(closes_all)
    else {
        return matches!(code, "QFALC" | "QFAAU").then_some(false);
    };
    let rest = &words[closed + 1..];
    let is_for_some = rest.first().is_some_and(|word| matches!(*word, "TO" | "FOR"))
        && rest[1..].iter().find(|word| !EVERYONE.contains(word)).is_some_and(|word| !WORKS.contains(word));
    let has = |any: [&str; 2]| rest.iter().any(|word| any.contains(word));
    let is_one_way = has(["LDG", "ARR"]) != has(["TKOF", "DEP"]);
    // Hours in the free text would narrow items B and C.
    let has_hours = rest.windows(2).any(|pair| pair.iter().all(|word| word.len() == 4 && Stamp::parse(word).is_ok()));
    Some(!is_for_some && !is_one_way && !has_hours && !words.iter().any(|word| EXCEPTIONS.contains(word)))
}

fn cause(words: &[&str]) -> Cause {
    let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
    match () {
        () if has(&["SNOW", "SN", "ICE", "WX", "WEATHER", "STORM", "HURRICANE", "TYPHOON", "WIND", "FOG", "ASH"]) => {
            Cause::Weather
        }
        () if has(&["STRIKE", "INDUSTRIAL"]) => Cause::OutsideStrike,
        () if has(&["SECURITY", "DRONE", "DRONES", "BOMB"]) => Cause::Security,
        () => Cause::Airport,
    }
}
