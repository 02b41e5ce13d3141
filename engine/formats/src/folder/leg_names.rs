//! Finds the legs that a row names: in full, or by flight number and the row's date.

use std::cell::OnceCell;

use jiff::civil::Date;
use model::network::{Leg, LegId, LegReference, flight_code, numbered};
use model::time::{DAY, HOUR, Minutes, Time, Zone, add_days};
use rustc_hash::FxHashMap;
use text::problem::quoted;

use super::Refused;
use super::airports::Airports;
use super::row::{ALREADY_SAID, Row};

/// A flight that leaves this long before a duty starts is a fault in the duty, and not the next day's flight.
const BEFORE_DUTY: Minutes = 2 * HOUR;

/// What tells one day's flight from the next.
#[derive(Clone, Copy)]
pub(super) enum When {
    /// The row's `date`, `origin` and `destination`.
    RowDate,
    /// The start of a duty, if it could be read.
    DutyFrom(Option<Time>),
}

pub(super) struct LegNames<'a> {
    pub legs: &'a [Leg],
    carrier: &'a str,
    /// Each is built when a row first needs it.
    by_flight: OnceCell<FxHashMap<(&'a str, Date), Vec<LegId>>>,
    by_number: OnceCell<FxHashMap<(String, Date), Vec<LegId>>>,
    refused: Refused,
}

/// The airline's own flight with its code and no leading zero, such as `ZZ12` for `012` or `ZZ 0012`.
pub(super) fn full_number(carrier: &str, text: &str) -> String {
    let code = flight_code(text);
    let number = code.strip_prefix(carrier).unwrap_or(&code);
    let digits = number.strip_suffix(|letter: char| letter.is_ascii_alphabetic()).unwrap_or(number);
    let is_number = digits.bytes().all(|byte| byte.is_ascii_digit()) && digits.bytes().any(|byte| byte != b'0');
    if is_number { [carrier, number.trim_start_matches('0')].concat() } else { code }
}

impl<'a> LegNames<'a> {
    pub fn new(legs: &'a [Leg], carrier: &'a str, refused: Refused) -> Self {
        Self { legs, carrier, by_flight: OnceCell::new(), by_number: OnceCell::new(), refused }
    }

    fn index<K: Eq + std::hash::Hash>(&self, key: impl Fn(&'a Leg) -> K) -> FxHashMap<(K, Date), Vec<LegId>> {
        let mut index: FxHashMap<_, Vec<LegId>> = FxHashMap::default();
        numbered(self.legs).for_each(|(id, leg)| index.entry((key(leg), leg.date)).or_default().push(id));
        index
    }

    pub fn find(&self, text: &str, airports: &Airports) -> Result<LegId, String> {
        let reference = LegReference::parse(text)?;
        let by_flight = self.by_flight.get_or_init(|| self.index(|leg| leg.flight.as_str()));
        let same_flight = by_flight.get(&(reference.flight.as_str(), reference.date));
        let same_flight = same_flight.map_or_else(|| self.on(&reference.flight, reference.date), Vec::as_slice);
        let picked = reference.pick(same_flight.iter().copied(), self.legs, &airports.known);
        picked.map_err(|what| self.unless_refused(&reference.flight, what))
    }

    fn on(&self, flight: &str, date: Date) -> &[LegId] {
        let by_number = self.by_number.get_or_init(|| self.index(|leg| full_number(self.carrier, &leg.flight)));
        by_number.get(&(full_number(self.carrier, flight), date)).map_or(&[], Vec::as_slice)
    }

    fn unless_refused(&self, flight: &str, what: String) -> String {
        let number = full_number(self.carrier, flight);
        let spellings = [flight, &number, number.strip_prefix(self.carrier).unwrap_or(flight)];
        if spellings.iter().any(|flight| self.refused.may_hold(flight)) { ALREADY_SAID.to_owned() } else { what }
    }

    /// A row's list of legs, in the order flown.
    pub fn list(&self, row: &Row, column: &str, airports: &Airports, when: When) -> Option<Vec<LegId>> {
        let is_in_full = |item: &str| item.split_once('/').is_some_and(|(_, date)| date.contains('-'));
        let mut legs = if row.list(column).all(is_in_full) {
            row.each(column, |text| self.find(text, airports))?
        } else {
            let items = self.items(row.list(column));
            let found = items.iter().map(|item| match when {
                _ if item.contains('/') => self.find(item, airports).map(|leg| vec![leg]),
                When::RowDate => self.booked(row, item, airports),
                When::DutyFrom(start) => self.worked(item, start, &items),
            });
            let found: Vec<_> =
                found.map(|legs| legs.map_or_else(|what| row.parse_fault(column, what), Some)).collect();
            let mut legs = found.into_iter().collect::<Option<Vec<_>>>()?.concat();
            // A flight of several legs is listed once for each, and each time finds them all.
            if matches!(when, When::DutyFrom(_)) {
                legs.sort();
                legs.dedup();
            }
            legs
        };
        legs.sort();
        if legs.windows(2).any(|pair| pair[0] == pair[1]) {
            return row.fault(column, "names a leg twice; remove the repeat");
        }
        Some(legs)
    }

    /// Joins `ZZ 412`, and parts `ZZ412/ZZ413` and `412-413`.
    fn items<'b>(&self, words: impl Iterator<Item = &'b str>) -> Vec<String> {
        let (mut items, mut words) = (Vec::new(), words.peekable());
        while let Some(word) = words.next() {
            let is_carrier = word.eq_ignore_ascii_case(self.carrier)
                || (word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_alphabetic()));
            let number = words.next_if(|next| is_carrier && next.starts_with(|first: char| first.is_ascii_digit()));
            let item = [word, number.unwrap_or_default()].concat();
            let mark = if item.contains('/') { '/' } else { '-' };
            let is_own = |part: &str| full_number(self.carrier, part).starts_with(self.carrier);
            if item.contains(mark) && item.split(mark).all(is_own) {
                items.extend(item.split(mark).map(str::to_owned));
            } else {
                items.push(item);
            }
        }
        items
    }

    fn booked(&self, row: &Row, flight: &str, airports: &Airports) -> Result<Vec<LegId>, String> {
        if row.text("date").is_empty() {
            let remedy = "write it like ZZ412/2026-12-14 or ZZ412/2026-12-14/FRA, or give the row a date";
            return Err(format!("{} is not a leg; {remedy}", quoted(flight)));
        }
        let date = row.maybe("date", row.date()).ok_or(ALREADY_SAID)?;
        let (from, to) = (row.text("origin"), row.text("destination"));
        let legs = match self.on(flight, date) {
            [] => {
                let what =
                    format!("is not in flights.csv on {date}; check the flight and the local date of its departure");
                return Err(self.unless_refused(flight, format!("{} {what}", quoted(flight))));
            }
            [only] => return Ok(vec![*only]),
            several => several,
        };
        let ends = |id: &LegId| {
            let leg = &self.legs[id.index()];
            [leg.origin, leg.destination].map(|airport| airports.known[airport].code.as_str())
        };
        let onward = legs.iter().position(|leg| ends(leg)[0].eq_ignore_ascii_case(from)).map(|first| &legs[first..]);
        let flown =
            onward.and_then(|legs| legs.get(..=legs.iter().position(|leg| ends(leg)[1].eq_ignore_ascii_case(to))?));
        flown.map(<[LegId]>::to_vec).ok_or_else(|| {
            let remedy = "give the row's origin and destination, or write the leg like ZZ412/2026-12-14/FRA";
            format!("{} fits several legs; {remedy}", quoted(flight))
        })
    }

    fn worked(&self, flight: &str, start: Option<Time>, listed: &[String]) -> Result<Vec<LegId>, String> {
        let from = start.ok_or(ALREADY_SAID)? - BEFORE_DUTY;
        let dates = (-1..=2).map(|days| add_days(Zone::UTC.date(from), days));
        let is_within = |id: &LegId| (from..from + DAY).contains(&self.legs[id.index()].departure);
        let legs: Vec<LegId> = dates.flat_map(|date| self.on(flight, date)).copied().filter(is_within).collect();
        let what = match (legs.len(), listed.iter().filter(|other| other.eq_ignore_ascii_case(flight)).count()) {
            (found, listed) if found == listed => return Ok(legs),
            (0, _) => "is not in flights.csv in the day from this duty's start; check the flight and the date",
            (found, listed) if found < listed => "is listed more often than it flies; remove the repeat",
            _ => "fits several legs; list it once for each, or write those worked like ZZ412/2026-12-14/FRA",
        };
        Err(self.unless_refused(flight, format!("{} {what}", quoted(flight))))
    }
}
