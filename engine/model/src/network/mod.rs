//! An airline's schedule, fleet, rosters, bookings and freight. Records refer to each other by position.

mod airport;
mod call_signs;
mod coverage;
mod delta;
pub mod document;
mod edits;
pub mod journey;
pub mod message_log;
mod records;
mod transport;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use text::keywords;
use text::problem::{quoted, suggestion};

pub use self::airport::Airport;
pub use self::delta::Delta;
pub use self::document::Audience;
pub use self::journey::Compensation;
pub use self::records::{
    Aircraft, Airline, Alternate, Approach, Booking, CONDITIONS, Cabin, Capacity, CrewMember, CrewRules, Curfew,
    CurfewEvent, Defect, Duty, DutyKind, FERRY, HangarSlot, Kept, Leg, LegKind, MelCategory, Movements, NO_TAIL,
    Notice, Qualification, Recalled, Role, Sector, SeriesClock, Shipment, Slot, Visibility,
};
pub use self::transport::{GroundLink, Mode, OtherFlight, Ride};
use crate::cause::Cause;
use crate::ends::Lengths;
use crate::time::{Time, parse_date};

macro_rules! ids {
    ($($name:ident),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }
        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }
        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    )+};
}
ids!(AirportId, AircraftId, LegId, CrewId, DutyId, BookingId, ShipmentId);

/// Each record with its id.
pub fn numbered<I: From<usize>, T>(records: &[T]) -> impl DoubleEndedIterator<Item = (I, &T)> {
    records.iter().enumerate().map(|(index, record)| (I::from(index), record))
}

/// Every list is in a fixed order, so the order of rows in the files changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub airline: Airline,
    pub airports: Vec<Airport>,
    pub aircraft: Vec<Aircraft>,
    pub legs: Vec<Leg>,
    pub crew: Vec<CrewMember>,
    /// Shared, like `bookings`, so that the copy that a case adds legs to is cheap.
    pub duties: Arc<Vec<Duty>>,
    pub bookings: Arc<Vec<Booking>>,
    pub defects: Vec<Defect>,
    pub hangar_slots: Vec<HangarSlot>,
    pub curfews: Vec<Curfew>,
    pub capacities: Vec<Capacity>,
    pub slots: Vec<Slot>,
    pub visibility: Vec<Visibility>,
    pub shipments: Vec<Shipment>,
    /// The subjects that the airline keeps in this folder.
    pub subjects: Vec<Subject>,
    /// The airline's own `rules.toml` and `prices.toml`, as written.
    pub own_rules: Option<String>,
    pub own_prices: Option<String>,
    /// What approved plans took out of the schedule, and the bookings that they left with no flight.
    #[serde(default)]
    pub cancelled: Vec<Leg>,
    #[serde(default)]
    pub stranded: Vec<Booking>,
    /// Likewise its `handoffs.toml` and `prompts.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_handoffs: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_prompts: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// Every version of the airline's manuals and policies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub documents: Arc<Vec<document::Document>>,
    /// What loading noticed and left alone.
    pub warnings: Vec<String>,
    /// Learned from `history.csv`.
    #[serde(default)]
    pub turns: Option<crate::turns::Turns>,
    /// What MVT, DIV, ASM and METAR messages have said since it was loaded.
    #[serde(default)]
    pub heard: message_log::MessageLog,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternates: Vec<Alternate>,
    /// The published timetable's peaks, kept from the first approval on, after which the legs no longer show them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub busiest: Vec<u16>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ground_links: Vec<GroundLink>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_flights: Vec<OtherFlight>,
    /// Learned from `outages.csv`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub outage_lengths: BTreeMap<Cause, Lengths>,
    /// By the leg's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub recalled: BTreeMap<String, Recalled>,
}

keywords!(
    /// Something that the agents check if the airline keeps data on it.
    pub Subject {
        Crew = "crew", CabinCrew = "cabin_crew", Qualifications = "qualifications", Defects = "defects",
        Maintenance = "maintenance", Etops = "etops", ChecksDue = "checks_due", Range = "range",
        FlightConditions = "flight_conditions", Curfews = "curfews", Capacity = "capacity", Slots = "slots",
        Weather = "weather", HoldCapacity = "hold_capacity", Bookings = "bookings", Cargo = "cargo",
    }
);

impl Network {
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn airline_code(&self) -> &str {
        &self.airline.code
    }

    pub fn leg_count(&self) -> usize {
        self.legs.len()
    }

    pub fn aircraft_count(&self) -> usize {
        self.aircraft.len()
    }

    /// Takes rules and prices, as TOML, in place of the airline's own.
    pub fn judge_by(&mut self, (rules, prices): (String, String)) {
        (self.own_rules, self.own_prices) = (Some(rules), Some(prices));
    }

    /// `None` where an import estimated them.
    pub fn known_seats(&self, aircraft: &Aircraft) -> Option<i32> {
        aircraft.seats.filter(|_| !self.airline.estimated.iter().any(|note| note.contains("seats are estimates")))
    }

    pub fn keeps(&self, subject: Subject) -> bool {
        self.subjects.contains(&subject)
    }

    pub fn first_departure(&self) -> Time {
        self.legs.first().map_or_else(Time::default, |leg| leg.departure)
    }

    pub fn code(&self, airport: AirportId) -> &str {
        &self.airports[airport].code
    }

    pub fn name_of(&self, leg: &Leg) -> String {
        format!("{}/{}/{}", leg.flight, leg.date, self.code(leg.origin))
    }

    pub fn find_airport(&self, code: &str) -> Option<AirportId> {
        self.airports.iter().position(|airport| airport.code.eq_ignore_ascii_case(code.trim())).map(AirportId::from)
    }

    pub fn find_tail(&self, tail: &str) -> Result<AircraftId, String> {
        find_named(tail, self.aircraft.iter().map(|aircraft| aircraft.tail.as_str()), "aircraft.csv")
    }

    pub fn find_crew(&self, id: &str) -> Result<CrewId, String> {
        find_named(id, self.crew.iter().map(|member| member.id.as_str()), "crew.csv")
    }

    pub fn find_leg(&self, id: &str) -> Result<LegId, String> {
        let reference = LegReference::parse(id)?;
        let same_flight = numbered(&self.legs).filter(|(_, leg)| leg.flight == reference.flight).map(|(id, _)| id);
        reference.pick(same_flight, &self.legs, &self.airports).map_err(|what| {
            let is_meant = |leg: &Leg| (&leg.flight, leg.date) == (&reference.flight, reference.date);
            match self.cancelled.iter().any(is_meant) && !self.legs.iter().any(is_meant) {
                true => format!("{} has already been cancelled; leave it out", quoted(id)),
                false => what,
            }
        })
    }

    /// From the first departure to the last arrival.
    pub fn period(&self) -> (Time, Time) {
        (self.first_departure(), self.legs.iter().map(|leg| leg.arrival).max().unwrap_or_default())
    }
}

fn find_named<'a, I: From<usize>>(
    given: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    file: &str,
) -> Result<I, String> {
    names.clone().position(|name| name.eq_ignore_ascii_case(given.trim())).map(I::from).ok_or_else(|| {
        format!("{} is not in {file}{}; correct it or add it there", quoted(given), suggestion(given, names))
    })
}

/// `FLIGHT/DATE` or `FLIGHT/DATE/ORIGIN`.
pub struct LegReference<'a> {
    text: &'a str,
    pub flight: String,
    pub date: jiff::civil::Date,
    origin: Option<&'a str>,
}

impl<'a> LegReference<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let mut parts = text.trim().split('/');
        match (parts.next(), parts.next().map(parse_date), parts.next(), parts.next()) {
            (Some(flight), Some(Ok(date)), origin, None) => {
                Ok(Self { text, flight: flight_code(flight), date, origin })
            }
            _ => Err(format!("{} is not a leg; write it like ZZ412/2026-12-14 or ZZ412/2026-12-14/FRA", quoted(text))),
        }
    }

    /// Chooses among the legs that have this flight number.
    pub fn pick(
        &self,
        same_flight: impl Iterator<Item = LegId>,
        legs: &[Leg],
        airports: &[Airport],
    ) -> Result<LegId, String> {
        let origin = |id: LegId| airports[legs[id.index()].origin.index()].code.as_str();
        let mut fitting = same_flight.filter(|&id| {
            legs[id.index()].date == self.date && self.origin.is_none_or(|code| code.eq_ignore_ascii_case(origin(id)))
        });
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only),
            (Some(one), Some(other)) => Err(format!(
                "{} fits several legs; add the origin, such as /{} or /{}",
                quoted(self.text),
                origin(one),
                origin(other)
            )),
            (None, _) => Err(format!(
                "{} is not in flights.csv; check the flight, the local date of its departure and the origin",
                quoted(self.text)
            )),
        }
    }
}

/// A flight number as legs hold it: upper case, with no spaces.
pub fn flight_code(text: &str) -> String {
    text.chars().filter(|letter| !letter.is_whitespace()).map(|letter| letter.to_ascii_uppercase()).collect()
}
