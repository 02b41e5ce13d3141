//! The fields that several kinds of message share.

use std::sync::LazyLock;

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, Minutes, Time, Zone, add_days};
use text::calendar::month_named;
use text::problem::quoted;

/// Digits alone: `str::parse` would also take a sign.
pub(super) fn number(text: &str) -> Option<i32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

pub fn is_station(text: &str) -> bool {
    text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_uppercase())
}

pub(super) fn station(text: &str) -> Result<String, String> {
    is_station(text)
        .then(|| text.to_owned())
        .ok_or_else(|| format!("{} is not a station; write it like FRA", quoted(text)))
}

/// `ICAO,IATA`, sorted. `scripts/airports.py` generates it.
static CODES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../../../data/icao.csv").lines().collect());

/// The IATA code of every airport that has an ICAO code.
pub fn stations() -> impl Iterator<Item = &'static str> {
    CODES.iter().filter_map(|row| row.split(',').nth(1))
}

/// What is no ICAO code stays as it is.
pub fn iata_code(station: &str) -> &str {
    let row = CODES.binary_search_by(|row| row.split(',').next().cmp(&Some(station)));
    row.ok().and_then(|row| CODES[row].split(',').nth(1)).unwrap_or(station)
}

/// `YYMMDD`.
pub(super) fn short_date(text: &str) -> Option<Date> {
    let digits = number(text).filter(|_| text.len() == 6)?;
    Date::new(2000 + (digits / 10_000) as i16, (digits / 100 % 100) as i8, (digits % 100) as i8).ok()
}

/// `HHMM` or `DDHHMM`. No month or year is ever sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Stamp {
    pub day: Option<i8>,
    pub clock: Minutes,
}

impl From<Time> for Stamp {
    fn from(time: Time) -> Self {
        Self { day: Some(time.utc_date().day()), clock: Zone::UTC.clock(time).0 }
    }
}

impl Stamp {
    pub fn parse(text: &str) -> Result<Self, String> {
        let read = || {
            let digits = number(text).filter(|_| matches!(text.len(), 4 | 6))?;
            let (day, hours, minutes) = (digits / 10_000, digits / 100 % 100, digits % 100);
            let stamp = Self { day: (text.len() == 6).then_some(day as i8), clock: hours * HOUR + minutes };
            (minutes < 60 && stamp.clock <= DAY && stamp.day.is_none_or(|day| (1..=31).contains(&day))).then_some(stamp)
        };
        read().ok_or_else(|| format!("{} is not a time; write HHMM or DDHHMM", quoted(text)))
    }

    /// The reading nearest to `anchor`. One with no day is never before `earliest`.
    pub fn near(self, zone: &Zone, anchor: Time, earliest: Time) -> Time {
        let reach = if self.day.is_some() { 31 } else { 2 };
        let dates = (-reach..=reach).map(|days| add_days(zone.date(anchor), days));
        let readings = dates
            .filter(|date| self.day.is_none_or(|day| day == date.day()))
            .map(|date| zone.at(date, Clock(self.clock)));
        readings.min_by_key(|time| (self.day.is_none() && *time < earliest, (*time - anchor).abs())).unwrap_or(anchor)
    }

    /// The first reading from `start` on.
    pub fn after(self, zone: &Zone, start: Time) -> Time {
        self.near(zone, start, start)
    }
}

/// `14`, `14DEC` or `14DEC26`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Day {
    day: i8,
    month: Option<i8>,
    year: Option<i16>,
}

impl From<Date> for Day {
    fn from(date: Date) -> Self {
        Self { day: date.day(), month: Some(date.month()), year: Some(date.year()) }
    }
}

impl Day {
    pub fn parse(text: &str) -> Option<Self> {
        let (day, rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(text.len()));
        let day = number(day).filter(|day| (1..=31).contains(day))? as i8;
        if rest.is_empty() {
            return Some(Self { day, month: None, year: None });
        }
        let (month, year) = rest.split_at_checked(3)?;
        let month = month_named(month)?;
        let year = match year.len() {
            0 => None,
            2 => Some(2000 + number(year)? as i16),
            _ => return None,
        };
        Date::new(year.unwrap_or(2000), month, day).ok().map(|_| Self { day, month: Some(month), year })
    }

    /// The date nearest to `today` that it can mean.
    pub(crate) fn near(self, today: Date) -> Date {
        if let (Some(year), Some(month)) = (self.year, self.month) {
            return Date::new(year, month, self.day).unwrap_or(today);
        }
        let fits = |date: &Date| date.day() == self.day && self.month.is_none_or(|month| month == date.month());
        (0..=4 * 366).flat_map(|days| [add_days(today, -days), add_days(today, days)]).find(fits).unwrap_or(today)
    }
}

/// A flight and the day on which it leaves its first airport: `ZZ412/14DEC26`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlightDay {
    pub flight: String,
    pub day: Day,
}

impl FlightDay {
    pub fn parse(text: &str) -> Result<Self, String> {
        let read = || {
            let (flight, day) = text.split_once('/')?;
            Some(Self { flight: is_flight(flight).then(|| flight.to_owned())?, day: Day::parse(day)? })
        };
        read().ok_or_else(|| format!("{} is not a flight and its day; write ZZ412/14 or ZZ412/14DEC26", quoted(text)))
    }
}

/// An airline's code, which may hold a digit, then a number and perhaps a suffix.
pub fn is_flight(text: &str) -> bool {
    (3..=10).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && text.bytes().take(2).any(|byte| byte.is_ascii_uppercase())
        && text.bytes().skip(2).any(|byte| byte.is_ascii_digit())
}

/// As messages write a registration: `D-AZZA` is `DAZZA`.
pub fn registration(tail: &str) -> String {
    tail.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_uppercase()).collect()
}
