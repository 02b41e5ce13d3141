//! The network's tables and a plan's JSON, as the manual describes them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::Time as Clock;
use jiff::{Timestamp, ZonedDateTime};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

/// Since 1970, in UTC.
pub type Minute = i32;
pub(super) const HOUR: Minute = 60;
pub(super) type Files = BTreeMap<String, Vec<u8>>;

static ZONES: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let airports = include_str!("../../../data/airports.csv").lines();
    airports.map(|line| (&line[..3], line.split(',').nth(4).unwrap())).collect()
});

pub fn minute<'de, D: Deserializer<'de>>(text: D) -> Result<Minute, D::Error> {
    let time: Timestamp = String::deserialize(text)?.parse().map_err(Error::custom)?;
    Ok((time.as_second() / 60) as Minute)
}

pub fn written(minute: Minute) -> Timestamp {
    Timestamp::from_second(i64::from(minute) * 60).unwrap()
}

pub(super) fn local(airport: &str, minute: Minute) -> ZonedDateTime {
    written(minute).in_tz(ZONES[airport]).unwrap()
}

/// A table that the network does not keep has no rows.
pub(super) fn rows<T: DeserializeOwned>(files: &Files, name: &str) -> Vec<T> {
    let table = files.get(name).map_or(&[][..], Vec::as_slice);
    csv::Reader::from_reader(table).deserialize().map(Result::unwrap).collect()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Leg {
    pub leg: String,
    pub kind: String,
    pub origin: String,
    pub destination: String,
    pub tail: String,
    pub cancelled: bool,
    #[serde(deserialize_with = "minute")]
    pub departure: Minute,
    #[serde(deserialize_with = "minute")]
    pub arrival: Minute,
    pub crew: Vec<String>,
    pub positioning: Vec<String>,
    /// What it takes to reach its destination with no holding.
    #[serde(skip)]
    pub block: Minute,
}

impl Leg {
    pub(super) fn on_board(&self) -> impl Iterator<Item = &String> {
        self.crew.iter().chain(&self.positioning)
    }

    pub(super) fn flight(&self) -> &str {
        self.leg.split('/').next().unwrap_or_default()
    }

    pub(super) fn continues(&self, diverted: &Self) -> bool {
        self.kind == "continuation"
            && self.origin == diverted.destination
            && self.flight().trim_end_matches('D') == diverted.flight().trim_end_matches('D')
    }
}

#[derive(Deserialize)]
struct Flight {
    flight: String,
    origin: String,
    destination: String,
    #[serde(deserialize_with = "minute")]
    departure: Minute,
    #[serde(deserialize_with = "minute")]
    arrival: Minute,
    tail: String,
}

#[derive(Deserialize)]
pub(super) struct Aircraft {
    pub tail: String,
    #[serde(rename = "type")]
    pub model: String,
    pub seats: usize,
    pub min_turn_minutes: Minute,
    pub airport: String,
}

#[derive(Deserialize)]
pub(super) struct Member {
    pub crew_id: String,
    pub role: String,
    pub base: String,
    pub types: String,
}

#[derive(Clone, Deserialize)]
pub(super) struct HangarSlot {
    pub tail: String,
    pub airport: String,
    #[serde(deserialize_with = "minute")]
    pub start: Minute,
    #[serde(deserialize_with = "minute")]
    pub end: Minute,
}

#[derive(Deserialize)]
pub(super) struct Curfew {
    pub airport: String,
    pub from: Clock,
    pub to: Clock,
    pub movements: String,
    pub permit_until: Option<Clock>,
}

/// What no plan changes.
pub(super) struct Airline {
    pub timetable: BTreeMap<String, Leg>,
    pub aircraft: BTreeMap<String, Aircraft>,
    pub crew: BTreeMap<String, Member>,
    pub curfews: Vec<Curfew>,
}

impl Airline {
    pub fn read(files: &Files) -> Self {
        let named = |Flight { flight, origin, destination, departure, arrival, tail }| {
            let leg = format!("{flight}/{}/{origin}", local(&origin, departure).date());
            let (kind, block, (cancelled, crew, positioning)) =
                ("scheduled".into(), arrival - departure, Default::default());
            let name = leg.clone();
            (
                name,
                Leg { leg, kind, origin, destination, tail, cancelled, departure, arrival, crew, positioning, block },
            )
        };
        Self {
            timetable: rows(files, "flights.csv").into_iter().map(named).collect(),
            aircraft: rows(files, "aircraft.csv").into_iter().map(|it: Aircraft| (it.tail.clone(), it)).collect(),
            crew: rows(files, "crew.csv").into_iter().map(|it: Member| (it.crew_id.clone(), it)).collect(),
            curfews: rows(files, "curfews.csv"),
        }
    }

    /// A leg's name may leave out its origin.
    pub fn full_name(&self, name: &str) -> String {
        let longer = self.timetable.range(format!("{name}/")..).next().map(|(full, _)| full);
        longer.filter(|full| full.starts_with(name)).map_or_else(|| name.to_owned(), String::clone)
    }
}

#[derive(Deserialize)]
pub(super) struct Plan {
    pub legality: String,
    pub legs: Vec<Leg>,
    pub journeys: Vec<Journey>,
    pub actions: Vec<Action>,
    pub particulars: Particulars,
}

#[derive(Deserialize)]
pub(super) struct Journey {
    pub booking_id: String,
    pub passengers: usize,
    pub legs: Vec<String>,
    pub stranded: bool,
}

#[derive(Deserialize)]
pub(super) struct Action {
    pub text: String,
}

#[derive(Deserialize)]
pub(super) struct Particulars {
    pub calls: Vec<Call>,
    #[serde(default)]
    pub hangar_slots: Vec<MovedSlot>,
}

#[derive(Deserialize)]
pub(super) struct MovedSlot {
    pub tail: String,
    #[serde(deserialize_with = "minute")]
    pub booked_from: Minute,
    pub from: Option<At>,
    pub until: Option<At>,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct At(#[serde(deserialize_with = "minute")] pub Minute);

/// A report that is not the roster's.
#[derive(Deserialize)]
pub(super) struct Call {
    pub crew_id: String,
    #[serde(deserialize_with = "minute")]
    pub report: Minute,
    pub kind: String,
}
