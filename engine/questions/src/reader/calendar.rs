//! Numbers, dates and times of day, as people write them.

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, add_days, parse_date};
use text::calendar::{month_named, month_named_in_full, weekday_named};
use text::numbers::number_named;

use super::Reader;
use super::periods::Period;
use super::vocabulary::Term;
use super::words::Piece;

/// `2026-12-14`, `14.12.2026`, or with strokes where day and month cannot be confused.
pub(super) fn written_date(text: &str) -> Option<Date> {
    let parts: Vec<i16> = text.split(['-', '.', '/']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (year, month, day) = match parts[..] {
        [year @ 1970..=2199, month, day] => (year, month, day),
        [day, month, year @ 1970..=2199] if text.contains('.') || day > 12 || day == month => (year, month, day),
        [month, day @ 13..=31, year @ 1970..=2199] => (year, month, day),
        _ => return None,
    };
    parse_date(&format!("{year}-{month:02}-{day:02}")).ok()
}

/// `13/01`, whichever way round is within a week of today.
pub(super) fn day_and_month(text: &str, today: Date) -> Option<Date> {
    let (first, second) = text.split_once('/').filter(|(_, second)| second.len() <= 2)?;
    let (first, second) = (first.parse::<i8>().ok()?, second.parse::<i8>().ok()?);
    let mut near = (-7..=7).map(|days| add_days(today, days));
    near.find(|date| [(first, second), (second, first)].contains(&(date.day(), date.month())))
}

fn word(pieces: &[Piece], at: usize) -> &str {
    pieces.get(at).map_or("", |piece| &piece.word)
}

pub(super) fn number(pieces: &[Piece]) -> Option<(Term, usize)> {
    let named = |at: usize| number_named(word(pieces, at)).filter(|number| *number > 0).map(f64::from);
    let digits = Some(word(pieces, 0).replace(',', ""))
        .filter(|it| it.len() < 16 && it.bytes().all(|it| it.is_ascii_digit() || it == b'.'));
    let (value, words) = match (digits.and_then(|digits| digits.parse().ok()), named(0)) {
        (Some(value), _) => (value, 1),
        (_, Some(tens @ 20.0..)) => named(1).filter(|units| *units < 10.0).map_or((tens, 1), |units| (tens + units, 2)),
        (_, small) => (small?, 1),
    };
    Some(match word(pieces, words) {
        "hundred" => (Term::Number(value * 100.0), words + 1),
        "thousand" | "k" => (Term::Number(value * 1000.0), words + 1),
        _ => (Term::Number(value), words),
    })
}

pub(super) fn clock(pieces: &[Piece]) -> Option<(Term, usize)> {
    let (first, next) = (word(pieces, 0), word(pieces, 1).replace('.', ""));
    let is_marked = ["am", "pm", "oclock"].contains(&next.as_str());
    let is_military = first.len() == 4
        && (first.starts_with('0') || ["z", "utc", "zulu", "local", "lt", "l", "hrs"].contains(&next.as_str()));
    let text = match () {
        () if first.contains(':') => first.to_owned(),
        () if is_marked && first.contains('.') => first.replace('.', ":"),
        () if is_marked => format!("{first}:00"),
        () if is_military => format!("{}:{}", first.get(..2)?, first.get(2..)?),
        () => return None,
    };
    let minutes = match (text.parse::<Clock>().ok()?.0, next.as_str()) {
        (minutes @ ..780, "am") => minutes % (12 * HOUR),
        (minutes @ ..780, "pm") => minutes % (12 * HOUR) + 12 * HOUR,
        (minutes, _) => minutes,
    };
    (minutes <= DAY)
        .then_some((Term::Clock(Clock(minutes)), 1 + usize::from(is_marked || (is_military && next == "hrs"))))
}

/// `in December` or `in May 2027`. With no year, the nearest.
fn month(pieces: &[Piece], today: Date) -> Option<(Term, usize)> {
    let month = month_named_in_full(word(pieces, 1)).filter(|_| word(pieces, 0) == "in")?;
    let year = word(pieces, 2).parse::<i16>().ok().filter(|year| (1970..2200).contains(year));
    let years = year.map_or(today.year() - 1..=today.year() + 1, |year| year..=year);
    let middles = years.filter_map(|year| Date::new(year, month, 15).ok());
    let middle = middles.min_by_key(|date| date.duration_since(today).abs())?;
    let days = Period::Days(middle.first_of_month(), middle.last_of_month());
    (year.is_some() || !word(pieces, 2).starts_with(|it: char| it.is_ascii_digit()))
        .then_some((Term::Period(days), 2 + usize::from(year.is_some())))
}

impl Reader<'_> {
    pub(super) fn date(&self, pieces: &[Piece], today: Date) -> Option<(Term, usize)> {
        let found = |date: Date, words: usize| Some((Term::Period(Period::Days(date, date)), words));
        if let Some(date) = written_date(word(pieces, 0)) {
            return found(date, 1);
        }
        if let Some(weekday) = weekday_named(word(pieces, 0)) {
            // A weekday before a date only repeats it.
            if let Some((term, words)) = self.date_in_words(&pieces[1..], today) {
                return Some((term, words + 1));
            }
            let ahead = add_days(today, i32::from(weekday - today.weekday().to_monday_one_offset()).rem_euclid(7));
            let is_flown = |date: Date| self.network.legs.iter().any(|leg| leg.date == date);
            let last = add_days(ahead, -7);
            return found(if ahead != today && !is_flown(ahead) && is_flown(last) { last } else { ahead }, 1);
        }
        self.date_in_words(pieces, today).or_else(|| month(pieces, today))
    }

    /// `14 December`, `Dec 14th 2026` or `the 14th`. What is left out is whatever lies nearest to today.
    fn date_in_words(&self, pieces: &[Piece], today: Date) -> Option<(Term, usize)> {
        let day_at = |at: usize| {
            let day = word(pieces, at).parse::<i8>().ok().filter(|day| (1..=31).contains(day))?;
            Some((day, at + 1 + usize::from(["st", "nd", "rd", "th"].contains(&word(pieces, at + 1)))))
        };
        let skip = |at: usize, filler: &str| at + usize::from(word(pieces, at) == filler);
        let (day, month, end) = match (day_at(0), month_named(word(pieces, 0))) {
            (Some((day, next)), _) => match month_named(word(pieces, skip(next, "of"))) {
                Some(month) => (day, Some(month), skip(next, "of") + 1),
                None if next == 2
                    && ["", "from", "to", "at", "and", "or", "in", "on", "by", "per", "before", "after"]
                        .contains(&word(pieces, 2)) =>
                {
                    (day, None, 2)
                }
                None => return None,
            },
            (None, month) => day_at(skip(1, "the")).filter(|_| month.is_some()).map(|(day, end)| (day, month, end))?,
        };
        let year = word(pieces, end).parse::<i16>().ok().filter(|year| (1970..2200).contains(year));
        let years = year.map_or(today.year() - 1..=today.year() + 1, |year| year..=year);
        let dates = years
            .flat_map(|year| month.map_or(1..=12, |it| it..=it).filter_map(move |it| Date::new(year, it, day).ok()));
        let date = dates.min_by_key(|date| date.duration_since(today).abs())?;
        Some((Term::Period(Period::Days(date, date)), end + usize::from(year.is_some())))
    }
}
