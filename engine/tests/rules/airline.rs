//! Builds a small network folder, row by row.

use std::collections::{BTreeMap, BTreeSet};

use formats::folder::Files;
use jiff::tz::TimeZone;
use model::time::{Minutes, Time};

pub const H: Minutes = 60;
pub const DAY: Minutes = 24 * H;
/// The block time of each leg in [`Airline::shuttle`].
pub const HOP: Minutes = 20;

const REQUIRED: [(&str, &str); 15] = [
    ("flights", "flight origin destination departure arrival tail"),
    ("aircraft", "tail type seats min_turn_minutes airport"),
    ("crew", "crew_id role base types"),
    ("duties", "crew_id kind start end airport legs"),
    ("qualifications", "crew_id qualification expires"),
    ("bookings", "booking_id passengers cabin fare legs"),
    ("cargo", "awb weight_kg codes legs deliver_by"),
    ("defects", "tail item category found"),
    ("maintenance", "tail airport start end"),
    ("curfews", "airport from to movements"),
    ("capacity", "airport from to"),
    ("slots", "leg movement earliest latest"),
    ("weather", "airport from until rvr_metres"),
    ("airports", "airport"),
    ("alternates", "airport alternate"),
];

pub fn utc(text: &str) -> Time {
    text.parse().unwrap()
}

pub fn zone(airport: &str) -> TimeZone {
    let row = include_str!("../../data/airports.csv").lines().find(|row| row.split(',').next() == Some(airport));
    TimeZone::get(row.unwrap().split(',').nth(4).unwrap()).unwrap()
}

pub fn local(airport: &str, text: &str) -> Time {
    Time::from_timestamp(zone(airport).to_timestamp(text.parse().unwrap()).unwrap())
}

/// A local time on the day that most tests use, Monday 14 December 2026.
pub fn monday(airport: &str, clock: &str) -> Time {
    local(airport, &format!("2026-12-14T{clock}"))
}

pub fn shown(airport: &str, time: Time, format: &str) -> String {
    zone(airport).to_datetime(time.to_string().parse().unwrap()).strftime(format).to_string()
}

type Row = BTreeMap<String, String>;

/// Cells are written `column=value; column=value`.
fn cells(text: &str) -> impl Iterator<Item = (String, String)> {
    let pairs = text.split(';').filter(|cell| !cell.trim().is_empty()).map(|cell| cell.split_once('=').unwrap());
    pairs.map(|(column, value)| (column.trim().to_owned(), value.trim().to_owned()))
}

#[derive(Clone)]
pub struct Airline {
    pub base: &'static str,
    /// Who is given the duties added next. The first letter is the role: C, F, P, or A for other cabin crew.
    pub team: &'static str,
    /// The aircraft that flies the legs added next.
    pub tail: &'static str,
    pub settings: BTreeMap<&'static str, String>,
    pub rules: Option<String>,
    pub prices: Option<String>,
    pub tables: BTreeMap<&'static str, Vec<Row>>,
}

impl Airline {
    pub fn new(crew_rules: &str, base: &'static str) -> Self {
        let country = if crew_rules == "far117" { "US" } else { "DE" };
        let mut airline = Self {
            base,
            team: "C1 F1",
            tail: "T1",
            settings: BTreeMap::from([("duties_from", "2020-01-01".to_owned())]),
            // Every margin counts as thin, so that the legal verdicts are written out too.
            rules: Some("operations.thin_margin = \"9999:00\"\n".into()),
            prices: None,
            tables: BTreeMap::new(),
        };
        for (key, value) in [("code", "ZZ"), ("country", country), ("currency", "EUR"), ("crew_rules", crew_rules)] {
            airline.setting(key, value);
        }
        airline
    }

    pub fn uncrewed() -> Self {
        Self::new("none", "FRA")
    }

    pub fn setting(&mut self, key: &'static str, value: &str) -> &mut Self {
        self.settings.insert(key, if value == "true" { value.into() } else { format!("{value:?}") });
        self
    }

    pub fn row(&mut self, table: &'static str, text: &str) -> &mut Self {
        self.tables.entry(table).or_default().push(cells(text).collect());
        self
    }

    /// Changes every row that has the cells of `which`.
    pub fn set(&mut self, table: &'static str, which: &str, text: &str) -> &mut Self {
        let rows = self.tables.get_mut(table).unwrap().iter_mut();
        let rows: Vec<_> = rows.filter(|row| cells(which).all(|(key, value)| row.get(&key) == Some(&value))).collect();
        assert!(!rows.is_empty(), "{table} has no row with {which}");
        rows.into_iter().for_each(|row| row.extend(cells(text)));
        self
    }

    fn lacks(&self, table: &str, column: &str, value: &str) -> bool {
        self.tables.get(table).is_none_or(|rows| rows.iter().all(|row| row[column] != value))
    }

    pub fn aircraft(&mut self, tail: &str, airport: &str) -> &mut Self {
        self.row("aircraft", &format!("tail={tail}; type=A320; seats=100; min_turn_minutes=10; airport={airport}"))
    }

    /// Adds a leg, numbered from ZZ1, and gives its id.
    pub fn leg(&mut self, from: &str, to: &str, departure: Time, block: Minutes) -> String {
        let (tail, arrival) = (self.tail, departure + block);
        if self.lacks("aircraft", "tail", tail) {
            self.aircraft(tail, from);
        }
        let flight = format!("ZZ{}", self.tables.get("flights").map_or(0, Vec::len) + 1);
        let route = format!("flight={flight}; origin={from}; destination={to}");
        self.row("flights", &format!("{route}; departure={departure}; arrival={arrival}; tail={tail}"));
        format!("{flight}/{}/{from}", shown(from, departure, "%F"))
    }

    /// Short legs to and fro. All but the last follow the report closely, and the last lands `length` after it.
    pub fn shuttle(&mut self, ends: [&str; 2], report: Time, sectors: i32, length: Minutes) -> Vec<String> {
        let mut leg = |number: i32| {
            let leaves = if number + 1 == sectors { length - HOP } else { 45 + number * (HOP + 10) };
            self.leg(ends[number as usize % 2], ends[(number as usize + 1) % 2], report + leaves, HOP)
        };
        (0..sectors).map(&mut leg).collect()
    }

    /// One row for each of the team. It is at base unless `more` says otherwise.
    pub fn duty(&mut self, kind: &str, start: Time, length: Minutes, more: &str) -> &mut Self {
        let (base, end) = (self.base, start + length);
        for id in self.team.split(' ') {
            let roles = [('C', "captain"), ('F', "first_officer"), ('P', "purser"), ('A', "cabin")];
            let (_, role) = roles.iter().find(|(letter, _)| id.starts_with(*letter)).unwrap();
            if self.lacks("crew", "crew_id", id) {
                self.row("crew", &format!("crew_id={id}; role={role}; base={base}; types=A320"));
            }
            self.row("duties", &format!("crew_id={id}; kind={kind}; start={start}; end={end}; airport={base}; {more}"));
        }
        self
    }

    pub fn works(&mut self, legs: &[String], report: Time, length: Minutes, more: &str) -> &mut Self {
        let airport = legs[0].rsplit('/').next().unwrap();
        self.duty("flight", report, length, &format!("airport={airport}; legs={}; {more}", legs.join(" ")))
    }

    /// A shuttle and the team's duty on it, released on blocks.
    pub fn flies(&mut self, ends: [&str; 2], report: Time, sectors: i32, length: Minutes, more: &str) -> Vec<String> {
        let legs = self.shuttle(ends, report, sectors, length);
        self.works(&legs, report, length, more);
        legs
    }

    /// One long leg that leaves an hour after the report.
    pub fn crosses(&mut self, from: &str, to: &str, report: Time, length: Minutes, more: &str) -> String {
        let legs = [self.leg(from, to, report + H, length - H)];
        self.works(&legs, report, length, more);
        legs[0].clone()
    }

    /// Flying that the schedule no longer holds: eight hours a day, going back from `latest`.
    pub fn has_flown(&mut self, total: Minutes, latest: Time) -> &mut Self {
        for day in 0..(total + 8 * H - 1) / (8 * H) {
            let minutes = (total - day * 8 * H).min(8 * H);
            self.duty("flight", latest - day * DAY, 9 * H, &format!("flight_minutes={minutes}"));
        }
        self
    }

    pub fn books(&mut self, legs: &[&String], more: &str) -> &mut Self {
        let id = self.tables.get("bookings").map_or(0, Vec::len) + 1;
        let legs = legs.iter().map(|leg| leg.as_str()).collect::<Vec<_>>().join(" ");
        self.row("bookings", &format!("booking_id=B{id}; passengers=1; cabin=economy; fare=200; legs={legs}; {more}"))
    }

    pub fn files(&self) -> Files {
        let settings: String = self.settings.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let mut files = Files::from([("airline.toml".to_owned(), settings.into_bytes())]);
        for (name, text) in [("rules.toml", &self.rules), ("prices.toml", &self.prices)] {
            files.extend(text.clone().map(|text| (name.to_owned(), text.into_bytes())));
        }
        for (table, rows) in &self.tables {
            let (_, required) = REQUIRED.iter().find(|(name, _)| name == table).unwrap();
            let columns: BTreeSet<&str> =
                rows.iter().flat_map(|row| row.keys().map(String::as_str)).chain(required.split(' ')).collect();
            let line = |row: &Row| columns.iter().map(|column| row.get(*column).cloned().unwrap_or_default()).collect();
            let header = columns.iter().map(|column| column.to_string()).collect();
            let lines = std::iter::once(header).chain(rows.iter().map(line)).map(|cells: Vec<String>| cells.join(","));
            files.insert(format!("{table}.csv"), lines.collect::<Vec<_>>().join("\n").into_bytes());
        }
        files
    }
}
