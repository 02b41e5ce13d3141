//! One row of on-time data, under any of the headers that it is published with.

use std::rc::Rc;

use jiff::civil::Date;
use model::network::Airport;
use model::time::{Clock, DAY, HOUR, Minutes, Time, add_days};
use rustc_hash::FxHashMap;
use text::problem::{Problems, quoted};

use crate::folder::moments::{DateOrder, Day, Written};
use crate::folder::style::Style;
use crate::folder::table::{Layout, Log, Table};
use crate::folder::{Row, time_of_day, whole};
use crate::import::source::Text;
use crate::import::{Importer, code};

const REQUIRED: [&str; 6] =
    ["airline", "flight_number", "origin_airport", "destination_airport", "scheduled_departure", "scheduled_arrival"];
#[rustfmt::skip]
const OPTIONAL: [&str; 10] = [
    "year", "month", "day", "flight_date", "tail_number", "scheduled_time", "departure_delay", "arrival_delay",
    "departure_time", "arrival_time",
];
/// Each column's other names, the best first. Letter case and underscores do not count, so `CRSDepTime` of the monthly
/// files is also `CRS_DEP_TIME` of a download. The operating carrier is preferred to the one that sold the flight.
#[rustfmt::skip]
const NAMES: [(&str, &[&str]); 14] = [
    ("airline", &[
        "IATA_Code_Operating_Airline", "IATA_CODE_Reporting_Airline", "OP_CARRIER", "Operating_Airline",
        "Reporting_Airline", "OP_UNIQUE_CARRIER", "Carrier", "UniqueCarrier", "AIRLINE_CODE",
        "IATA_Code_Marketing_Airline", "MKT_CARRIER", "Marketing_Airline_Network", "MKT_UNIQUE_CARRIER",
    ]),
    ("flight_number", &[
        "Flight_Number_Operating_Airline", "Flight_Number_Reporting_Airline", "OP_CARRIER_FL_NUM", "FlightNum",
        "FL_NUM", "FL_NUMBER", "Flight_Number_Marketing_Airline", "MKT_CARRIER_FL_NUM",
    ]),
    ("origin_airport", &["Origin"]),
    ("destination_airport", &["Dest"]),
    ("scheduled_departure", &["CRSDepTime"]),
    ("scheduled_arrival", &["CRSArrTime"]),
    ("day", &["DayofMonth"]),
    ("flight_date", &["FL_DATE"]),
    ("tail_number", &["TailNum"]),
    ("scheduled_time", &["CRSElapsedTime"]),
    ("departure_delay", &["DepDelay"]),
    ("arrival_delay", &["ArrDelay"]),
    ("departure_time", &["DepTime"]),
    ("arrival_time", &["ArrTime"]),
];
/// Where only the clock is given, an actual time is taken to be at most this early.
const MOST_EARLY: Minutes = 3 * HOUR;

/// A row: the leg as scheduled, and when it really left and arrived.
pub struct Flown {
    pub carrier: String,
    /// With the carrier: `WN1234`.
    pub flight: String,
    /// Empty where the row has none.
    pub tail: String,
    /// The local date of the scheduled departure.
    pub date: Date,
    pub origin: Rc<Airport>,
    pub destination: Rc<Airport>,
    pub departure: Time,
    pub arrival: Time,
    /// Off and on blocks. A cancelled leg has no arrival, nor has a diverted one where the file gives delays.
    pub departed: Option<Time>,
    pub arrived: Option<Time>,
    pub(super) clocks_disagree: bool,
}

/// Shows `read` each row with its carrier and date, if `text` is on-time data.
pub(super) fn each(
    text: &mut Text,
    log: &Log,
    mut read: impl FnMut(&Row, String, Date) -> Result<(), Problems>,
) -> Result<bool, Problems> {
    let pair = |(column, names): (&'static str, &'static [&str])| {
        names.iter().map(move |name| (column.into(), (*name).into()))
    };
    let aliases: Vec<(String, String)> = NAMES.into_iter().flat_map(pair).collect();
    let (name, style) = (text.name, Style::with_dates(DateOrder::MonthFirst));
    let any_columns = [&REQUIRED[..], &OPTIONAL].concat();
    let layout = Layout { file: name, table: "", required: &[], optional: &any_columns, closed: false };
    let found = layout.columns_in(text.start(), &aliases);
    // An airline's own flights.csv has a few of the names too.
    if found.len() < 4 || !found.iter().any(|column| column.starts_with("scheduled_") || *column == "flight_date") {
        return Ok(false);
    }
    let has = |column: &&str| found.contains(column);
    let has_date = ["year", "month", "day"].iter().all(has) || has(&"flight_date");
    for column in REQUIRED.iter().filter(|column| !has(column)).chain((!has_date).then_some(&"flight_date")) {
        let names = NAMES.iter().filter(|(own, _)| own == column).flat_map(|(_, names)| names.iter().take(3).copied());
        let names = names.collect::<Vec<_>>().join(" or ");
        log.problem(name, format_args!("has no column {column}; download it again with {names} chosen"));
    }
    let layout = Layout { required: &REQUIRED, optional: &OPTIONAL, ..layout };
    let is_whole = has_date && REQUIRED.iter().all(has);
    let Some(mut table) = is_whole.then(|| Table::open(&layout, &style, &aliases, text.start(), log)).flatten() else {
        return Ok(true);
    };
    let mut dates = FxHashMap::default();
    text.pieces(|piece| {
        let mut outcome = Ok(());
        table.read(piece, |row| {
            if let (Ok(()), Some(carrier), Some(date)) =
                (&outcome, row.need("airline", code(2..=3, "WN")), flight_date(row, &mut dates))
            {
                outcome = read(row, carrier, date);
            }
        });
        outcome
    })?;
    Ok(true)
}

/// The Bureau writes the month first, and never with dots. Those come from a spreadsheet that puts the day first.
fn written_date(row: &Row, text: &str) -> Result<Date, String> {
    match Written::parse(text).and_then(|written| written.day).filter(|_| !text.contains(['/', '-'])) {
        Some(Day::Showing(DateOrder::DayFirst, date) | Day::Either { day_first: date, dotted: true, .. }) => Ok(date),
        _ => row.date()(text),
    }
}

/// `known` holds the texts read so far, as a file has many rows and few dates.
fn flight_date(row: &Row, known: &mut FxHashMap<String, Date>) -> Option<Date> {
    if !(row.has("day") && row.has("month") && row.has("year")) {
        return known.get(row.text("flight_date")).copied().or_else(|| {
            let date = row.need("flight_date", |text| written_date(row, text))?;
            known.insert(row.text("flight_date").to_owned(), date);
            Some(date)
        });
    }
    let (year, month, day) = (row.need("year", whole(9999)), row.need("month", whole(12)), row.need("day", whole(31)));
    let (year, month, day) = (year?, month?, day?);
    let date = Date::new(year as i16, month as i8, day as i8).ok().filter(|_| (1971..2199).contains(&year));
    date.or_else(|| {
        row.fault("day", format_args!("{year:04}-{month:02}-{day:02} is not a date from 1971 to 2198; correct it"))
    })
}

/// `hhmm`, perhaps without its leading zeros. 2400 is the midnight that ends the day.
fn local_clock(text: &str) -> Result<Clock, String> {
    let clock = match whole(2400)(text) {
        Ok(digits) => (digits % 100 < 60).then_some(Clock(digits / 100 * HOUR + digits % 100)),
        Err(_) if text.starts_with("24:00") => Some(Clock(DAY)),
        Err(_) => time_of_day(text).ok(),
    };
    clock.ok_or_else(|| format!("{} is not a time of day; write it like 0745", quoted(text)))
}

/// The Bureau's older files, and those saved from R, have words for a blank.
fn given<T>(row: &Row, column: &str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
    let is_blank =
        ["NA", "N/A", "NULL", "NaN", "UNKNOW"].iter().any(|word| word.eq_ignore_ascii_case(row.text(column)));
    if is_blank { None } else { row.maybe(column, parse) }
}

/// Without its actual times.
pub(super) fn flown(row: &Row, carrier: String, date: Date, reading: &mut Importer) -> Option<Flown> {
    let [origin, destination] =
        ["origin_airport", "destination_airport"].map(|column| row.need(column, |code| reading.airport(code)));
    let (number, tail) = (row.need("flight_number", whole(99_999)), given(row, "tail_number", code(1..=10, "N407AS")));
    let (leaves, arrives) = (row.need("scheduled_departure", local_clock), row.need("scheduled_arrival", local_clock));
    let block = given(row, "scheduled_time", minutes).filter(|block| (1..=DAY).contains(block));
    let (origin, destination, number, leaves, arrives) = (origin?, destination?, number?, leaves?, arrives?);
    // The row gives no arrival day, and the hour that summer time repeats has two readings.
    let departures: [Time; 2] = origin.zone.readings(date, leaves).into();
    let arrivals = |days| <[Time; 2]>::from(destination.zone.readings(add_days(date, days), arrives));
    let pairs = |days| {
        arrivals(days).into_iter().flat_map(|arrival| departures.map(|departure| (departure, arrival - departure)))
    };
    let (departure, by_clocks) = pairs(0).find(|(_, minutes)| Some(*minutes) == block).or_else(|| {
        let possible = (-2..=2).flat_map(pairs).filter(|(_, minutes)| block.is_some() || *minutes > 0);
        possible.min_by_key(|(_, minutes)| (minutes - block.unwrap_or(0)).abs())
    })?;
    let Some(minutes) = Some(by_clocks).filter(|minutes| (1..=DAY).contains(minutes)).or(block) else {
        return row.fault("scheduled_arrival", "is more than a day after the departure; correct it");
    };
    Some(Flown {
        flight: format!("{carrier}{number}"),
        tail: tail.unwrap_or_default(),
        arrival: departure + minutes,
        clocks_disagree: block.is_some_and(|block| block != by_clocks),
        departed: None,
        arrived: None,
        carrier,
        date,
        origin,
        destination,
        departure,
    })
}

fn minutes(text: &str) -> Result<Minutes, String> {
    match text.strip_prefix('-') {
        Some(early) => whole(7 * DAY)(early).map(|minutes| -minutes),
        None => whole(7 * DAY)(text),
    }
}

/// A delay is preferred to a clock, which does not say on which day it was read.
pub(super) fn with_actual_times(row: &Row, flown: Flown) -> Flown {
    let actual = |delay: &str, clock: &str, scheduled: Time, airport: &Airport| {
        let by_clock =
            |clock: Clock| (clock.0 - airport.zone.clock(scheduled).0 + MOST_EARLY).rem_euclid(DAY) - MOST_EARLY;
        let late =
            if row.has(delay) { given(row, delay, minutes) } else { given(row, clock, local_clock).map(by_clock) };
        late.map(|minutes| scheduled + minutes)
    };
    Flown {
        departed: actual("departure_delay", "departure_time", flown.departure, &flown.origin),
        arrived: actual("arrival_delay", "arrival_time", flown.arrival, &flown.destination),
        ..flown
    }
}
