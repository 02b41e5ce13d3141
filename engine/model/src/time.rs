//! Instants to the minute, local clocks and time zones.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use text::serde_as_text;

pub type Minutes = i32;
pub const HOUR: Minutes = 60;
pub const DAY: Minutes = 24 * HOUR;

/// A UTC instant, in whole minutes since 1970.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Time(pub i32);

impl Time {
    /// Later than any time that input may hold (the year 2200), with room left for arithmetic.
    pub const NEVER: Self = Self(121_000_000);

    pub fn from_timestamp(timestamp: Timestamp) -> Self {
        Self(timestamp.as_second().div_euclid(60).clamp(0, Self::NEVER.0.into()) as i32)
    }

    #[inline]
    fn timestamp(self) -> Timestamp {
        Timestamp::from_second(i64::from(self.0) * 60).unwrap_or(Timestamp::MAX)
    }

    pub fn utc_date(self) -> Date {
        TimeZone::UTC.to_datetime(self.timestamp()).date()
    }

    #[inline]
    pub fn hour_start(self) -> Self {
        Self(self.0 - self.0.rem_euclid(HOUR))
    }

    /// `10:45Z`.
    pub fn clock(self) -> String {
        format!("{}Z", Clock(self.0.rem_euclid(DAY)))
    }

    /// `10:45Z`, with the day in front when it is not the day of `now`.
    pub fn brief(self, now: Self) -> String {
        if self.0.div_euclid(DAY) == now.0.div_euclid(DAY) {
            self.clock()
        } else {
            format!("{} {}", self.utc_date().strftime("%-d %b"), self.clock())
        }
    }
}

impl Add<Minutes> for Time {
    type Output = Self;
    /// Nothing comes after never, so every time that is stored can be read back.
    #[inline]
    fn add(self, minutes: Minutes) -> Self {
        Self((self.0 + minutes).min(Self::NEVER.0))
    }
}

impl Sub<Minutes> for Time {
    type Output = Self;
    fn sub(self, minutes: Minutes) -> Self {
        self + -minutes
    }
}

impl Sub for Time {
    type Output = Minutes;
    fn sub(self, earlier: Self) -> Minutes {
        self.0 - earlier.0
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(f)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Time {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let shown = fmt::from_fn(|f| f.write_str(&text::problem::quoted(text)));
        match text.trim().parse::<Timestamp>().map(Self::from_timestamp) {
            Ok(time) if time.0 > 0 && time < Self::NEVER => Ok(time),
            Ok(Self::NEVER) if text == Self::NEVER.to_string() => Ok(Self::NEVER),
            Ok(_) => Err(format!("{shown} is outside the years 1970 to 2199; correct the year")),
            Err(_) if text.trim().parse::<DateTime>().is_ok() => {
                Err(format!("{shown} has no time zone; add Z or an offset, as in 2026-12-14T10:45:00Z"))
            }
            Err(_) => Err(format!("{shown} is not a time; write it like 2026-12-14T10:45:00Z")),
        }
    }
}
serde_as_text!(Time, { "type": "string", "format": "date-time" });

/// From `from` up to, but not including, `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub from: Time,
    pub until: Time,
}

impl Span {
    pub fn new(from: Time, until: Time) -> Self {
        Self { from, until }
    }

    pub fn minutes(self) -> Minutes {
        self.until - self.from
    }

    pub fn contains(self, time: Time) -> bool {
        self.from <= time && time < self.until
    }

    #[inline]
    pub fn overlap(self, other: Self) -> Minutes {
        (self.until.min(other.until) - self.from.max(other.from)).max(0)
    }
}

/// Hours and minutes: a time of day on a local clock, or a length as the rule books print it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clock(pub Minutes);

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.0 / HOUR, self.0 % HOUR)
    }
}

impl FromStr for Clock {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let parts: Option<Vec<u16>> = text.trim().split(':').map(|part| part.parse().ok()).collect();
        match parts.as_deref() {
            Some(&[hours, minutes] | &[hours, minutes, 0]) if minutes < 60 => {
                Ok(Self(Minutes::from(hours) * HOUR + Minutes::from(minutes)))
            }
            _ => Err(format!("{} is not hours and minutes; write it like 23:00", text::problem::quoted(text))),
        }
    }
}
serde_as_text!(Clock);

/// A length in words: `45 min`, `3 h`, `12 h 05`.
#[derive(Clone, Copy)]
pub struct Length(pub Minutes);

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        match (self.0.abs() / HOUR, self.0.abs() % HOUR) {
            (0, minutes) => write!(f, "{sign}{minutes} min"),
            (hours, 0) => write!(f, "{sign}{hours} h"),
            (hours, minutes) => write!(f, "{sign}{hours} h {minutes:02}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Zone(TimeZone);

impl Zone {
    pub const UTC: Self = Self(TimeZone::UTC);

    #[inline]
    pub fn offset(&self, time: Time) -> Minutes {
        self.0.to_offset(time.timestamp()).seconds() / 60
    }

    pub fn clock(&self, time: Time) -> Clock {
        Clock((time.0 + self.offset(time)).rem_euclid(DAY))
    }

    #[inline]
    pub fn date(&self, time: Time) -> Date {
        (time + self.offset(time)).utc_date()
    }

    /// The first instant at which the clock reads `clock` on `date`; past 24:00 runs into later days.
    #[inline]
    pub fn at(&self, date: Date, clock: Clock) -> Time {
        self.readings(date, clock).0
    }

    /// Both readings of a local time. They differ in the hour that summer time repeats; a time that it skips
    /// reads as the same distance past the change.
    #[inline]
    pub fn readings(&self, date: Date, clock: Clock) -> (Time, Time) {
        let local = date.at(0, 0, 0, 0).saturating_add(SignedDuration::from_mins(clock.0.into()));
        let ambiguous = self.0.to_ambiguous_timestamp(local);
        let read = |timestamp: Result<Timestamp, _>| timestamp.map_or(Time::NEVER, Time::from_timestamp);
        (read(ambiguous.compatible()), read(ambiguous.later()))
    }

    /// The daily window from `from` to `to` on the local clock, for each day on which it could meet `span`.
    pub fn daily(&self, from: Clock, to: Clock, span: Span) -> impl Iterator<Item = (Date, Span)> {
        let to = if to <= from { Clock(to.0 + DAY) } else { to };
        let last = self.date(span.until);
        std::iter::successors(Some(add_days(self.date(span.from), -1)), |date| date.tomorrow().ok())
            .take_while(move |date| *date <= last)
            .map(move |date| (date, Span::new(self.at(date, from), self.readings(date, to).1)))
    }

    /// Hours of the clock between two zones, the short way round: the date line adds none.
    #[inline]
    pub fn distance(&self, other: &Self, time: Time) -> Minutes {
        let apart = (self.offset(time) - other.offset(time)).rem_euclid(DAY);
        apart.min(DAY - apart)
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.iana_name().unwrap_or("UTC"))
    }
}

impl FromStr for Zone {
    type Err = String;
    fn from_str(name: &str) -> Result<Self, String> {
        TimeZone::get(name).map(Self).map_err(|_| {
            format!("{} is not a time zone; use an IANA name such as Europe/Berlin", text::problem::quoted(name))
        })
    }
}
serde_as_text!(Zone);

pub fn add_days(date: Date, days: i32) -> Date {
    date.saturating_add(SignedDuration::from_hours(i64::from(days) * 24))
}

pub fn parse_date(text: &str) -> Result<Date, String> {
    text.trim()
        .parse::<Date>()
        .ok()
        .filter(|date| (1970..2200).contains(&date.year()))
        .ok_or_else(|| format!("{} is not a date; write it like 2026-12-14", text::problem::quoted(text)))
}
