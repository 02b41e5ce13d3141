//! Dates and times of day as people and spreadsheets write them.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime};
use model::time::{Clock, DAY, HOUR, Minutes, Time, Zone};
use regex_lite::Regex;
use text::calendar::{month_named, weekday_named};
use text::keywords;
use text::problem::quoted;

keywords!(pub(crate) DateOrder { DayFirst = "day_first", MonthFirst = "month_first" });

/// A time of day at the end of a cell. A dot needs two digits before it, as `0.25` is a spreadsheet's 06:00.
static CLOCK: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let clock = r"(?:(\d\d?)[:H]|(\d\d)\.|(\d\d?))(\d\d)(?::[0-5]\d(?:[.,]\d+)?)?\s*(?:([AP])\.?M\.?)?";
    let zone = r"(Z|UTC|GMT)?\s*(?:([+-])(\d\d?)(?::?([0-5]\d))?)?";
    Regex::new(&format!(r"(?:^|\sAT\s|[\sT]){clock}\s*{zone}$")).ok()
});

/// A date whose numbers may not yet say which is the month.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Day {
    Plain(Date),
    /// Written with the year last, and a date in this order only.
    Showing(DateOrder, Date),
    Either {
        day_first: Date,
        month_first: Date,
        dotted: bool,
    },
}

/// What a cell says.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Written {
    pub day: Option<Day>,
    pub clock: Option<Clock>,
    pub offset: Option<Minutes>,
    /// A timetable's `+1` after a time with no date.
    pub days_later: Option<i32>,
}

pub(crate) fn weekday(text: &str) -> Result<i8, String> {
    weekday_named(&text.to_uppercase()).ok_or_else(|| format!("{} is not a weekday; write mon to sun", quoted(text)))
}

fn calendar(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year) => year + if year < 70 { 2000 } else { 1900 },
        (_, year) => year,
    };
    Date::new(year, month, day.parse().ok()?).ok().filter(|date| (1970..2200).contains(&date.year()))
}

/// `text` is in upper case.
fn day(text: &str) -> Option<Day> {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" ,./-".contains(&byte)) {
        return None;
    }
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = text.as_bytes().chunk_by(|a, b| kind(a) == kind(b)).filter(|run| run[0].is_ascii_alphanumeric());
    let words = runs.filter_map(|run| str::from_utf8(run).ok());
    let parts: Vec<&str> =
        words.filter(|word| weekday_named(word).is_none() && !["ST", "ND", "RD", "TH"].contains(word)).collect();
    let month = |word: &str| month_named(word).or_else(|| word.parse().ok());
    match parts[..] {
        [digits] if digits.len() == 8 => {
            calendar(&digits[..4], digits[4..6].parse().ok()?, &digits[6..]).map(Day::Plain)
        }
        [name, day, year] | [day, name, year] if month_named(name).is_some() && day.len() <= 2 => {
            calendar(year, month(name)?, day).map(Day::Plain)
        }
        [year, middle, day] if year.len() == 4 => calendar(year, month(middle)?, day).map(Day::Plain),
        // 26-12-14 may as well start with its year.
        [.., year] if year.len() == 2 && text.contains('-') => None,
        [first, second, year] => match (calendar(year, month(second)?, first), calendar(year, month(first)?, second)) {
            (Some(one), Some(other)) if one == other => Some(Day::Plain(one)),
            (Some(day_first), Some(month_first)) => {
                Some(Day::Either { day_first, month_first, dotted: text.contains('.') })
            }
            (Some(date), None) => Some(Day::Showing(DateOrder::DayFirst, date)),
            (None, date) => date.map(|date| Day::Showing(DateOrder::MonthFirst, date)),
        },
        _ => None,
    }
}

impl Written {
    pub fn parse(text: &str) -> Option<Self> {
        // The commonest spelling, at a fraction of the pattern's cost.
        if let [_, _, _, _, b'-', .., b':', _, _] = text.as_bytes()
            && (text.len() == 16 || (text.len() == 19 && text.as_bytes()[13] == b':'))
            && let Ok(local) = text.parse::<DateTime>()
            && (1970..2200).contains(&local.year())
        {
            let clock = Clock(Minutes::from(local.hour()) * HOUR + Minutes::from(local.minute()));
            return Some(Self { day: Some(Day::Plain(local.date())), clock: Some(clock), ..Self::default() });
        }
        let text =
            Some(text).filter(|text| text.len() <= 64)?.to_ascii_uppercase().replace(['\u{a0}', '\u{202f}'], " ");
        if let Some(day) = day(&text) {
            return Some(Self { day: Some(day), ..Self::default() });
        }
        let found = CLOCK.as_ref()?.captures(&text)?;
        let part = |group| found.get(group).map(|part| part.as_str());
        let number = |group| part(group).and_then(|digits| digits.parse::<i32>().ok());
        let (hours, minutes) = (number(1).or(number(2)).or(number(3))?, number(4).filter(|minutes| *minutes < 60)?);
        let hours = match part(5) {
            Some(half) => Some(hours).filter(|hours| (1..=12).contains(hours))? % 12 + if half == "P" { 12 } else { 0 },
            None => hours,
        };
        let clock = Some(Clock(hours * HOUR + minutes)).filter(|clock| clock.0 <= DAY)?;
        let before = text[..found.get(0)?.start()].trim();
        let day = if before.is_empty() { None } else { Some(day(before)?) };
        let (sign, is_utc) = (if part(7) == Some("-") { -1 } else { 1 }, part(6).is_some());
        let is_days = day.is_none() && part(8).is_some_and(|digits| digits.len() == 1) && part(9).is_none();
        let (offset, days_later) = match number(8) {
            Some(days) if is_days && part(6).is_none_or(|zone| zone == "Z") => (is_utc.then_some(0), Some(sign * days)),
            Some(hours) if hours <= 14 => (Some(sign * (hours * HOUR + number(9).unwrap_or(0))), None),
            Some(_) => return None,
            None => (is_utc.then_some(0), None),
        };
        Some(Self { day, clock: Some(clock), offset, days_later })
    }
}

/// Why `text` is not a `kind` such as `example`.
pub(crate) fn unreadable(text: &str, kind: &str, example: &str) -> String {
    if text.replace(',', ".").parse::<f64>().is_ok_and(|days| (25_569.0..109_575.0).contains(&days)) {
        return format!(
            "{} is a spreadsheet's count of days; format the column as a date and save it again",
            quoted(text)
        );
    }
    format!("{} is not a {kind}; write it like {example}, in the years 1970 to 2199", quoted(text))
}

pub(crate) fn time_of_day(text: &str) -> Result<Clock, String> {
    match Written::parse(text) {
        Some(Written { day: None, clock: Some(clock), offset: None, days_later: None }) => Ok(Clock(clock.0 % DAY)),
        _ => Err(format!("{} is not a time of day on the local clock; write it like 23:00", quoted(text))),
    }
}

/// The one instant at which the clocks of `zone` read `clock` on `date`.
pub(crate) fn local_instant(text: &str, zone: &Zone, date: Date, clock: Clock) -> Result<Time, String> {
    let offset = |time| match zone.offset(time) {
        minutes if minutes < 0 => format!("-{}", Clock(-minutes)),
        minutes => format!("+{}", Clock(minutes)),
    };
    match zone.readings(date, clock) {
        (first, second) if first != second => Err(format!(
            "{} occurs twice in {zone}, as the clocks go back that night; add {} for the first or {} for the second",
            quoted(text),
            offset(first),
            offset(second)
        )),
        (time, _) if zone.clock(time).0 != clock.0 % DAY => Err(format!(
            "{} does not exist in {zone}, as the clocks go forward and skip it; correct it, or give it in UTC with Z",
            quoted(text)
        )),
        (time, _) => Ok(time),
    }
}
