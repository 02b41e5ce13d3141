//! The fields of SSIM's fixed-width records. Columns count from 1, as the manual's do.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use model::time::{Clock, DAY, HOUR, Minutes};
use text::problem::quoted;

use crate::folder::moments::{Day, Written};
use crate::import::code;

pub(super) const WIDTH: usize = 200;

/// In upper-case ASCII, with the spaces that an editor may have trimmed.
pub(super) struct Record {
    text: String,
    /// For each faulty field, its columns and what is wrong.
    pub faults: Vec<(String, String)>,
}

/// What joins segment data to its leg: flight, itinerary variation and leg number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct LegKey {
    pub flight: String,
    pub variation: String,
    pub leg: i32,
}

pub(super) struct Call {
    pub station: String,
    /// Of the aircraft, not the passengers.
    pub clock: Clock,
    pub offset: Option<Minutes>,
    /// Days after the flight's first departure.
    pub days_later: Option<i32>,
}

/// A record of type 3.
pub(super) struct FlightLeg {
    pub carrier: String,
    pub key: LegKey,
    pub service_type: char,
    /// `None` where it is open.
    pub period: (Option<Date>, Option<Date>),
    /// Bit 0 is Monday.
    pub weekdays: u8,
    pub every_weeks: i32,
    pub departure: Call,
    pub arrival: Call,
    pub model: String,
    pub seats: Option<i32>,
    pub onward: Option<(String, Minutes)>,
    pub is_flown_by_another: bool,
}

fn digits(text: &str) -> Option<i32> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn clock(text: &str) -> Option<Clock> {
    let digits = digits(text).filter(|digits| text.len() == 4 && digits % 100 < 60)?;
    Some(Clock(digits / 100 * HOUR + digits % 100)).filter(|clock| clock.0 <= DAY)
}

fn offset(text: &str) -> Option<Option<Minutes>> {
    let minutes = |text| clock(text).map(|clock| clock.0).filter(|minutes| *minutes <= 14 * HOUR);
    match text.split_at_checked(1) {
        None => Some(None),
        Some(("+", rest)) => minutes(rest).map(Some),
        Some(("-", rest)) => minutes(rest).map(|minutes| Some(-minutes)),
        _ => None,
    }
}

pub(super) fn date(text: &str) -> Option<Option<Date>> {
    match Written::parse(text).and_then(|written| written.day) {
        Some(Day::Plain(date)) if text.len() == 7 => Some(Some(date)),
        _ => (text == "00XXX00").then_some(None),
    }
}

fn weekdays(text: &str) -> Option<u8> {
    let add = |days: u8, letter: u8| match letter {
        b'1'..=b'7' => Some(days | 1 << (letter - b'1')),
        b' ' | b'0' | b'.' => Some(days),
        _ => None,
    };
    text.bytes().try_fold(0, add).filter(|days| *days > 0)
}

fn days_later(text: &str) -> Option<Option<i32>> {
    match text {
        "" => Some(None),
        "A" => Some(Some(-1)),
        _ => digits(text).map(Some),
    }
}

/// The sum of the seats in `C12Y156`. After `VV` comes the airline's name for the layout, after `PP` or `LL` its cargo.
fn seats(configuration: &str) -> Option<i32> {
    let cabins = ["VV", "PP", "LL"].iter().fold(configuration, |text, mark| text.split(mark).next().unwrap_or(text));
    let mut counts = cabins.split(|letter: char| !letter.is_ascii_digit()).filter(|count| !count.is_empty());
    counts.try_fold(0_i32, |sum, count| sum.checked_add(digits(count)?)).filter(|sum| (1..=1000).contains(sum))
}

impl Record {
    pub fn new(line: &str) -> Self {
        let plain =
            |letter: char| if letter.is_ascii_graphic() || letter == ' ' { letter.to_ascii_uppercase() } else { '?' };
        Self { text: line.chars().map(plain).chain(std::iter::repeat(' ')).take(WIDTH).collect(), faults: Vec::new() }
    }

    pub fn text(&self, columns: RangeInclusive<usize>) -> &str {
        self.text[columns.start() - 1..*columns.end()].trim()
    }

    /// `kind` finishes the sentence "It is not ...".
    pub fn field<T>(
        &mut self,
        columns: RangeInclusive<usize>,
        kind: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let value = parse(self.text(columns.clone()));
        if value.is_none() {
            let place = match columns.clone().into_inner() {
                (first, last) if first == last => format!("column {first}"),
                (first, last) => format!("columns {first}-{last}"),
            };
            self.faults.push((place, format!("{} is not {kind}; correct it", quoted(self.text(columns)))));
        }
        value
    }

    /// The carrier and the leg that a record of type 3 or 4 is about. `overflow` extends the itinerary variation.
    pub fn key(&mut self, overflow: usize) -> Option<(String, LegKey)> {
        let carrier = self.field(3..=5, "an airline's code, such as ZZ or 5Y", |text| code(2..=3, "")(text).ok());
        let number = self.field(6..=9, "a flight number", digits);
        let suffix = self.field(2..=2, "an operational suffix, A to Z", |text| {
            text.bytes().all(|byte| byte.is_ascii_uppercase()).then(|| text.to_owned())
        });
        let leg = self.field(12..=13, "a leg number, such as 01", digits);
        let (carrier, variation) = (carrier?, [self.text(overflow..=overflow), self.text(10..=11)].concat());
        let flight = format!("{carrier}{}{}", number?, suffix?);
        Some((carrier, LegKey { flight, variation, leg: leg? }))
    }

    /// Each argument is the column at which a field starts. The passengers' time stands in for a blank aircraft's.
    fn call(&mut self, station: usize, aircraft: usize, passengers: usize, zone: usize, day: usize) -> Option<Call> {
        let time = if self.text(aircraft..=aircraft + 3).is_empty() { passengers } else { aircraft };
        let station = self.field(station..=station + 2, "an airport's code", |text| code(3..=3, "")(text).ok());
        let clock = self.field(time..=time + 3, "a time from 0000 to 2400", clock);
        let offset = self.field(zone..=zone + 4, "an offset from UTC, such as +0100", offset);
        let days_later = self.field(day..=day, "a day offset, 0 to 9 or A", days_later);
        Some(Call { station: station?, clock: clock?, offset: offset?, days_later: days_later? })
    }

    fn onward(&mut self, own_carrier: &str) -> Option<Option<(String, Minutes)>> {
        if self.text(141..=144).is_empty() {
            return Some(None);
        }
        let number = self.field(141..=144, "an onward flight number", digits);
        let layover =
            self.field(145..=145, "a layover in days", |text| if text.is_empty() { Some(0) } else { digits(text) });
        let carrier = Some(self.text(138..=140)).filter(|carrier| !carrier.is_empty()).unwrap_or(own_carrier);
        Some(Some((format!("{carrier}{}{}", number?, self.text(146..=146)), layover? * DAY)))
    }

    pub fn flight_leg(&mut self) -> Option<FlightLeg> {
        const DATE: &str = "a date such as 14DEC26, or 00XXX00";
        let (key, from, to) = (self.key(128), self.field(15..=21, DATE, date), self.field(22..=28, DATE, date));
        let weekdays = self.field(29..=35, "days of the week, such as 1234567", weekdays);
        let rate = |text: &str| if text.is_empty() { Some(1) } else { digits(text).filter(|weeks| *weeks > 0) };
        let every_weeks = self.field(36..=36, "a frequency rate, blank or 2", rate);
        let (departure, arrival) = (self.call(37, 44, 40, 48, 193), self.call(55, 58, 62, 66, 194));
        let model = self.field(73..=75, "an aircraft type, such as 320", |text| code(3..=3, "")(text).ok());
        let ((carrier, key), from, to) = (key?, from?, to?);
        if from.zip(to).is_some_and(|(from, to)| from > to) {
            return self.field(15..=28, "a period that ends after it starts", |_| None);
        }
        Some(FlightLeg {
            onward: self.onward(&carrier)?,
            service_type: self.text(14..=14).chars().next().unwrap_or('J'),
            period: (from, to),
            weekdays: weekdays?,
            every_weeks: every_weeks?,
            departure: departure?,
            arrival: arrival?,
            model: model?,
            seats: seats(self.text(173..=192)).or_else(|| seats(self.text(76..=95))),
            is_flown_by_another: matches!(self.text(149..=149), "L" | "Z"),
            carrier,
            key,
        })
    }
}
