//! The records of a network, one type for each file.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use text::keywords;

use super::{AircraftId, AirportId, CrewId, LegId};
use crate::cause::Cause;
use crate::money::Money;
use crate::time::{Clock, Minutes, Span, Time, Zone};

/// A value from an optional column. A missing column switches a check off; a blank cell is a hole in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept<T> {
    No,
    Blank,
    Value(T),
}

impl<T: Copy> Kept<T> {
    pub fn value(self) -> Option<T> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn is_kept(self) -> bool {
        !matches!(self, Self::No)
    }
}

keywords!(pub CrewRules { Easa = "easa", Far117 = "far117", None = "none" });
keywords!(
    /// The clock that a Part 117 carrier designates for a series of flight duties.
    pub SeriesClock { HomeBase = "home_base", SeriesStart = "series_start" }
);
keywords!(pub Role { Captain = "captain", FirstOfficer = "first_officer", Purser = "purser", Cabin = "cabin" });
keywords!(pub DutyKind {
    Flight = "flight", AirportStandby = "airport_standby", HomeStandby = "home_standby", Ground = "ground",
});
keywords!(pub Cabin {
    Economy = "economy", PremiumEconomy = "premium_economy", Business = "business", First = "first",
});
keywords!(pub MelCategory { A = "A", B = "B", C = "C", D = "D" });
keywords!(pub Movements { Departures = "departures", Arrivals = "arrivals", Both = "both" });
keywords!(
    /// The moment that a curfew tests: off and on blocks, or take-off and touchdown.
    pub CurfewEvent { Block = "block", Runway = "runway" }
);
keywords!(pub Approach { Cat1 = "cat1", Cat2 = "cat2", Cat3a = "cat3a", Cat3b = "cat3b" });
keywords!(pub LegKind {
    Scheduled = "scheduled",
    /// Landed somewhere else; its destination and arrival are the diversion's.
    Diverted = "diverted",
    /// Carries a diverted leg's load on to where it was going.
    Continuation = "continuation",
    /// An empty flight that a plan may add. Until one does, it counts as cancelled.
    Ferry = "ferry",
    /// Likewise a diverted aircraft's next flight, started from the alternate with passengers brought by bus.
    Restart = "restart",
});

impl LegKind {
    /// It is in no schedule, and flies only if a plan adds it.
    #[inline]
    pub fn is_added(self) -> bool {
        matches!(self, Self::Ferry | Self::Restart)
    }
}

impl Role {
    pub fn is_pilot(self) -> bool {
        matches!(self, Self::Captain | Self::FirstOfficer)
    }

    /// Whether it may take the seat of the rank below.
    pub fn outranks(self, other: Self) -> bool {
        matches!((self, other), (Self::Captain, Self::FirstOfficer) | (Self::Purser, Self::Cabin))
    }
}

impl DutyKind {
    pub fn is_standby(self) -> bool {
        matches!(self, Self::AirportStandby | Self::HomeStandby)
    }
}

impl Cabin {
    pub fn is_premium(self) -> bool {
        self >= Self::Business
    }
}

impl Movements {
    pub const EACH: [Self; 2] = [Self::Departures, Self::Arrivals];

    pub fn covers(self, movement: Self) -> bool {
        self == Self::Both || self == movement
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Airline {
    pub code: String,
    /// The three letters that start its call signs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub icao: Option<String>,
    pub name: Option<String>,
    pub country: String,
    pub currency: String,
    pub crew_rules: CrewRules,
    pub duties_from: Option<Date>,
    /// The zone whose midnights end MEL days; UTC if none.
    pub mel_day_zone: Option<Zone>,
    /// The lowest approach that the operator is approved for.
    pub approach_category: Option<Approach>,
    #[serde(default)]
    pub fatigue_risk_management: bool,
    /// A small carrier under Canada's passenger rules.
    #[serde(default)]
    pub small_carrier: bool,
    /// What an import had to estimate, repeated in every result.
    #[serde(default)]
    pub estimated: Vec<String>,
    /// With none, whichever is tighter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub far117_clock: Option<SeriesClock>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    pub flight: String,
    /// The local date of the scheduled departure.
    pub date: Date,
    pub kind: LegKind,
    pub origin: AirportId,
    pub destination: AirportId,
    pub departure: Time,
    pub arrival: Time,
    pub tail: AircraftId,
    pub etops: Kept<Minutes>,
    /// Conditions of the flight that a deferral may rule out, such as `icing`.
    pub requires: Vec<String>,
    pub remarks: String,
    /// How far approved plans have moved `departure` from the published time.
    #[serde(default)]
    pub retimed: Minutes,
    /// How much of its block time is holding that an approved plan added.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub held: Minutes,
    /// Where it was going, once an approved plan has made its diversion part of the schedule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound_for: Option<Box<str>>,
    /// The aircraft that it had before an approved plan first gave it another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub published_tail: Option<Box<str>>,
}

fn is_zero(minutes: &Minutes) -> bool {
    *minutes == 0
}

/// A leg whose delay or cancellation has been taken back. People were told of that, and need time to get there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recalled {
    pub earliest: Time,
    pub cause: Cause,
    /// The case that is to plan it.
    pub case: String,
}

/// How the name of every ferry starts.
pub const FERRY: &str = "FERRY-";

impl Leg {
    /// Carries nobody and nothing, whether a plan may still add it or an approved one has.
    pub fn is_ferry(&self) -> bool {
        self.flight.starts_with(FERRY)
    }

    pub fn is_diverted(&self) -> bool {
        self.kind == LegKind::Diverted || self.bound_for.is_some()
    }

    /// The departure in the timetable, from which a reported delay is counted.
    pub fn published(&self) -> Time {
        self.departure - self.retimed
    }

    pub fn block(&self) -> Minutes {
        self.arrival - self.departure
    }

    /// How much of that holding it has done if it lands at `arrival`.
    pub fn held_until(&self, arrival: Time) -> Minutes {
        (self.held - (self.arrival - arrival).max(0)).max(0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aircraft {
    pub tail: String,
    pub model: String,
    pub seats: Option<i32>,
    /// How many of `seats` are business or first.
    pub premium_seats: Option<i32>,
    pub min_turn: Option<Minutes>,
    pub airport: AirportId,
    pub etops: Kept<Minutes>,
    pub range_km: Kept<i32>,
    /// The only airports that it may use; empty for any.
    pub airports: Vec<AirportId>,
    pub hold_kg: Kept<i32>,
    pub approach: Kept<Approach>,
    /// In-flight rest facility, 1 to 3.
    pub rest_class: Option<u8>,
    pub min_cabin_crew: Option<i32>,
    pub check_due: Kept<Time>,
    /// Flying left before the next check, counted from the first leg in the schedule.
    pub check_due_minutes: Kept<Minutes>,
    pub check_due_cycles: Kept<i32>,
    pub remarks: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrewMember {
    pub id: String,
    pub role: Role,
    pub base: AirportId,
    pub types: Vec<String>,
    pub qualifications: Vec<Qualification>,
    pub remarks: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Qualification {
    /// Lower case.
    pub name: String,
    /// The last valid day.
    pub expires: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sector {
    pub leg: LegId,
    /// Flown as a passenger.
    pub positioning: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Duty {
    pub crew: CrewId,
    pub start: Time,
    /// Blank while the duty is open.
    pub end: Option<Time>,
    pub kind: DutyKind,
    pub airport: AirportId,
    /// When the flying part starts: `start`, or the report of a standby that has been called.
    pub report: Time,
    pub sectors: Vec<Sector>,
    /// When a standby was told to report.
    pub called: Option<Time>,
    /// The rostered report, where `report` is already a delayed one.
    pub original_report: Option<Time>,
    /// Flying on legs that the schedule does not hold.
    pub flight_minutes: Option<Minutes>,
    pub split_break: Option<Span>,
    pub suitable_accommodation: bool,
    pub planned_extension: bool,
    pub reduced_rest: bool,
    pub inflight_rest: Option<Minutes>,
    /// In no roster: a plan may give it the legs that the duty before leaves unflown, after a rest away from base.
    #[serde(skip)]
    pub after_layover: bool,
}

/// One direction of a booking. A return trip is two journeys with the same id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Booking {
    pub id: String,
    pub passengers: i32,
    pub cabin: Cabin,
    pub fare: Money,
    pub legs: Vec<LegId>,
    /// The arrival on the ticket.
    pub due: Time,
    /// How many of the passengers need assistance.
    pub assistance: i32,
    pub frequent_flyer: bool,
    /// What an approved plan did to it, which the schedule alone no longer shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recovery: Option<Box<super::journey::Recovery>>,
    /// The part of the way that an approved plan gave to a bus or another carrier.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ride: Option<Box<super::transport::Ride>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Defect {
    pub tail: AircraftId,
    pub item: String,
    pub category: Option<MelCategory>,
    pub found: Option<Time>,
    pub restrictions: Vec<String>,
    pub days: Option<i32>,
    pub flight_days: Option<i32>,
    pub flight_minutes: Option<Minutes>,
    pub cycles: Option<i32>,
    /// Flying since `found` that came before the schedule's first leg.
    pub minutes_used: Option<Minutes>,
    pub cycles_used: Option<i32>,
    pub flight_days_used: Option<i32>,
    pub extended: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct HangarSlot {
    pub tail: AircraftId,
    pub span: Span,
    pub airport: AirportId,
    /// Deferred items that it repairs, and `check` if it is the check that is due.
    pub clears: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Curfew {
    pub airport: AirportId,
    /// `None` if either end is blank.
    pub hours: Option<(Clock, Clock)>,
    pub movements: Option<Movements>,
    pub event: CurfewEvent,
    /// From the curfew's start until this time, a permit allows a movement.
    pub permit_until: Option<Clock>,
    /// The weekdays on which it starts, Monday being 1; empty for all.
    pub days: Vec<i8>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Capacity {
    pub airport: AirportId,
    pub from: Clock,
    pub to: Clock,
    pub departures: Option<i32>,
    pub arrivals: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Alternate {
    pub airport: AirportId,
    pub alternate: AirportId,
    /// The only aircraft types that it takes; empty for any.
    pub types: Vec<String>,
}

impl Alternate {
    pub fn takes(&self, model: &str) -> bool {
        self.types.is_empty() || self.types.iter().any(|own| own.eq_ignore_ascii_case(model))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub leg: LegId,
    pub movement: Movements,
    pub earliest: Option<Time>,
    pub latest: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Visibility {
    pub airport: AirportId,
    pub span: Span,
    pub rvr_metres: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Notice {
    pub airport: AirportId,
    pub span: Span,
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shipment {
    pub awb: String,
    pub weight_kg: i32,
    /// IATA special handling codes, upper case.
    pub codes: Vec<String>,
    pub legs: Vec<LegId>,
    pub deliver_by: Option<Time>,
    pub value: Option<Money>,
    pub declared_value: bool,
    /// How long its packing or its animals last, from the first scheduled departure.
    pub endurance: Option<Minutes>,
}

impl Shipment {
    /// IATA's codes for dangerous goods start with R, but for three.
    pub fn is_dangerous(&self) -> bool {
        self.codes.iter().any(|code| {
            code.starts_with('R') || code.starts_with("UN") || ["DGR", "ICE", "MAG"].contains(&code.as_str())
        })
    }

    pub fn has(&self, code: &str) -> bool {
        self.codes.iter().any(|own| own == code)
    }
}

/// Starts the name of a placeholder aircraft.
pub const NO_TAIL: &str = "NO-TAIL-";

/// Conditions of a flight that `flights.csv` can name under `requires`, and a deferral can rule out with `no_`.
pub const CONDITIONS: [&str; 5] = ["icing", "apu", "rvsm", "overwater", "high_altitude"];
