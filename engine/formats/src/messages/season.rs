//! SSM, the standard schedule message (SSIM chapter 4): an ASM's change, on each day of a period.

use jiff::civil::Date;
use model::time::add_days;
use text::problem::quoted;

use super::envelope::{Body, Fault, Line};
use super::fields::{Day, is_flight, number};
use super::schedule::{self, Change};

/// Where an ASM has its flight's day, until each day of the period takes its place.
const ANY_DAY: &str = "01JAN00";
const PERIOD_LINE: &str = "14DEC26 20DEC26 135";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Season {
    pub change: Change,
    pub periods: Vec<Period>,
    /// How many days after the flight's own the first leg named leaves.
    pub later_days: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Period {
    /// `None` for `00XXX00`, which leaves that end open.
    first: Option<Day>,
    last: Option<Day>,
    weekdays: String,
    every_weeks: i32,
}

impl Period {
    fn starts(word: &str) -> bool {
        word.starts_with("00XXX")
            || word.len() >= 5 && word.starts_with(|it: char| it.is_ascii_digit()) && Day::parse(word).is_some()
    }

    fn parse(words: &[String]) -> Result<Self, String> {
        let read = || {
            let [first, last, days, rest @ ..] = words else { return None };
            let end = |word: &String| Self::starts(word).then(|| Day::parse(word));
            let (weekdays, rate) = days.split_once('/').unwrap_or((days, ""));
            let apart = rest.first().map(|word| word.trim_start_matches('/')).filter(|word| word.starts_with('W'));
            let rate = Some(rate).filter(|rate| !rate.is_empty()).or(apart).unwrap_or("W1");
            let every_weeks = number(rate.strip_prefix('W')?).filter(|weeks| (1..=9).contains(weeks))?;
            let are_days = weekdays.bytes().all(|day| matches!(day, b'1'..=b'7' | b'.')) && !weekdays.is_empty();
            let is_whole = rest.first().is_none_or(|word| number(word).is_none());
            (are_days && is_whole).then_some(Self {
                first: end(first)?,
                last: end(last)?,
                weekdays: weekdays.to_owned(),
                every_weeks,
            })
        };
        read().ok_or_else(|| {
            format!("{} is not a period and its days; write it like {PERIOD_LINE}", quoted(&words.join(" ")))
        })
    }

    /// Its days from `from` to `to`.
    pub fn dates(&self, today: Date, (from, to): (Date, Date)) -> Result<Vec<Date>, String> {
        let first = self.first.map_or(today.min(from), |day| day.near(today));
        // With no year, the last day is the first that fits from the start on.
        let last = self.last.map_or(to.max(first), |day| day.near(add_days(first, 182)));
        if last < first {
            return Err(format!("the period ends on {last}, before it starts; check its dates"));
        }
        let is_flown = |(days, date): &(i32, Date)| {
            let weekday = char::from(b'0' + date.weekday().to_monday_one_offset() as u8);
            *date >= from && self.weekdays.contains(weekday) && days / 7 % self.every_weeks == 0
        };
        let each = (0..).map(|days| (days, add_days(first, days))).take_while(|(_, date)| *date <= last.min(to));
        Ok(each.filter(is_flown).map(|(_, date)| date).collect())
    }
}

pub(super) fn parse(start: usize, lines: &[Line]) -> Vec<Result<(usize, Body), Fault>> {
    let is_header =
        |(_, words): &&Line| matches!(words[0].as_str(), "UTC" | "LT") || schedule::reference(&words[0]).is_some();
    let (header, rest) = lines.split_at(lines.iter().take_while(is_header).count());
    let parts = rest
        .split(|(_, words)| words[0] == "//")
        .filter(|part| part.first().is_some_and(|(_, words)| words[0] != "SI"));
    let mut bodies = Vec::new();
    for part in parts {
        if matches!(part[0].1[0].as_str(), "ACK" | "NAC" | "RSD") {
            return vec![Ok((start, Body::Other("An SSM that only asks or answers")))];
        }
        match seasons(header, part) {
            Ok(seasons) => bodies.extend(seasons.into_iter().map(|season| Ok((part[0].0, Body::Season(season))))),
            Err(fault) => bodies.push(Err(fault)),
        }
    }
    if bodies.is_empty() {
        bodies.push(Err((start, "has no action; add a line such as TIM or CNL, the flight and its period".into())));
    }
    bodies
}

/// Rewrites the part as an ASM's, once for each run of periods that has lines of its own.
fn seasons(header: &[Line], part: &[Line]) -> Result<Vec<Season>, Fault> {
    let (start, action) = (part[0].0, part[0].1[0].as_str());
    if matches!(action, "SKD" | "REV") {
        return Err((
            start,
            format!("{action} rewrites a flight's whole period; load the new schedule, or send CNL and NEW"),
        ));
    }
    let (mut flights, mut runs) = (Vec::<Line>::new(), Vec::<(Vec<Period>, Vec<Line>, i32)>::new());
    for (line, words) in part[1..].iter().take_while(|(_, words)| words[0] != "SI") {
        let dated = format!("{}/{ANY_DAY}", words[0]);
        if Period::starts(&words[0]) {
            let period = Period::parse(words).map_err(|what| (*line, what))?;
            match runs.last_mut().filter(|(_, lines, _)| lines.is_empty()) {
                Some((periods, ..)) => periods.push(period),
                None => runs.push((vec![period], Vec::new(), 0)),
            }
        } else if let Some((_, lines, later_days)) = runs.last_mut() {
            if words[0].starts_with('.') {
                // More of the cabin's layout.
                continue;
            } else if action == "FLT" && is_flight(&words[0]) && words[0].len() <= 8 {
                flights.iter_mut().for_each(|(_, words)| words.push(dated.clone()));
                continue;
            }
            let is_first_leg = words[0].len() > 6 && lines.iter().all(|(_, words): &Line| words[0].len() <= 6);
            *later_days = day_change(&words[0]).filter(|_| is_first_leg).unwrap_or(*later_days);
            let clock = |word: &String| word.split('/').next().unwrap_or_default().to_owned();
            let is_leg = words[0].len() > 6;
            lines.push((
                *line,
                if is_leg {
                    words.iter().take(2).map(clock).collect()
                } else {
                    words.iter().filter(|word| !word.starts_with('.')).cloned().collect()
                },
            ));
        } else if is_flight(&words[0]) {
            flights.push((*line, vec![dated]));
        } else {
            return Err((
                *line,
                format!("{} is not a flight; write it like ZZ412, with its period below", quoted(&words[0])),
            ));
        }
    }
    if runs.is_empty() || flights.is_empty() {
        return Err((start, format!("{action} needs a flight and a period; add lines like ZZ412 and {PERIOD_LINE}")));
    }
    let mut seasons = Vec::new();
    for (periods, lines, later_days) in runs {
        for body in schedule::parse(start, &[header, &part[..1], &flights, &lines].concat()) {
            if let (_, Body::Schedule(change)) = body? {
                seasons.push(Season { change, periods: periods.clone(), later_days });
            }
        }
    }
    Ok(seasons)
}

/// The `1` or `M1` of `LIS0030/1`.
fn day_change(word: &str) -> Option<i32> {
    let days = word.split('/').nth(1).filter(|days| days.len() <= 2)?;
    days.strip_prefix(['M', '-'])
        .map_or_else(|| number(days.trim_start_matches('+')), |days| number(days).map(|days| -days))
}
