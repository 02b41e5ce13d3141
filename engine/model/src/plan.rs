//! A plan, as the differences from the schedule that are stored.

use serde::{Deserialize, Serialize};
use text::keywords;

use crate::money::Money;
use crate::network::{AircraftId, AirportId, BookingId, DutyId, Leg, LegId, Movements, Ride, Sector, ShipmentId};
use crate::time::{Span, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flight {
    pub departure: Time,
    pub arrival: Time,
    pub tail: AircraftId,
    pub cancelled: bool,
}

impl Flight {
    pub fn scheduled(leg: &Leg) -> Self {
        Self { departure: leg.departure, arrival: leg.arrival, tail: leg.tail, cancelled: leg.kind.is_added() }
    }

    #[inline]
    pub fn span(self) -> Span {
        Span::new(self.departure, self.arrival)
    }

    #[inline]
    pub fn movements(self, leg: &Leg) -> [(Movements, AirportId, Time); 2] {
        [(Movements::Departures, leg.origin, self.departure), (Movements::Arrivals, leg.destination, self.arrival)]
    }
}

/// What a duty holds. Cancelled legs stay listed and are passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    pub report: Time,
    pub sectors: Vec<Sector>,
}

/// A booking's new route. A stranded one holds only the legs already flown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Journey {
    pub legs: Vec<LegId>,
    pub stranded: bool,
    /// It comes before the legs that are still to fly, or after them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ride: Option<Box<Ride>>,
}

keywords!(
    /// What a plan was sought for.
    pub Aim {
        Waiting = "waiting", Cheapest = "cheapest", FewestChanges = "fewest_changes",
        Passengers = "best_for_passengers", SameAircraft = "same_aircraft", WithConsent = "with_consent",
        NoSpare = "no_spare",
        /// With offices' consents, and no commander's discretion.
        WithPermit = "with_permit",
        /// Made to use an aircraft or a member that a person asked about.
        WhyNot = "why_not",
        /// Sought for one of the above, in which another plan turned out better.
        Alternative = "alternative",
        /// For a later end of a trouble whose end nobody knows.
        LaterEnd = "later_end",
        /// Takes an approved plan back.
        Undo = "undo",
        /// Entered by a person.
        Own = "own",
    }
);

/// Only meaningful beside the situation that it was made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub aim: Aim,
    pub flights: Vec<(LegId, Flight)>,
    pub work: Vec<(DutyId, Work)>,
    pub journeys: Vec<(BookingId, Journey)>,
    /// Taken off the legs that they were booked on.
    pub offloaded: Vec<ShipmentId>,
    /// The later flights that offloaded shipments take.
    pub reloaded: Vec<(ShipmentId, Vec<LegId>)>,
    #[serde(flatten)]
    pub ground: GroundOrders,
    /// Set where nobody knows when the trouble ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hedge: Option<Hedge>,
}

/// What comes of starting on a plan, for each of the trouble's possible ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hedge {
    /// The end that the plan was made for.
    pub made_for: usize,
    /// With the best way on from the next update.
    pub totals: [Money; 3],
    /// Whether a legal way on was found.
    pub can_go_on: [bool; 3],
}

/// What stations are told to do. It moves no flight, crew or load, so an operation holds it as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroundOrders {
    /// Legs whose passengers are let off before the tarmac limit.
    pub deplaned: Vec<LegId>,
}

impl Plan {
    /// The schedule as it stands.
    pub fn empty(aim: Aim) -> Self {
        Self {
            aim,
            flights: Vec::new(),
            work: Vec::new(),
            journeys: Vec::new(),
            offloaded: Vec::new(),
            reloaded: Vec::new(),
            ground: GroundOrders::default(),
            hedge: None,
        }
    }

    /// Whether the two do the same to aircraft, crew and cargo. Rebooking alone makes no other plan.
    pub fn same_operation(&self, other: &Self) -> bool {
        (&self.flights, &self.work, &self.offloaded, &self.ground)
            == (&other.flights, &other.work, &other.offloaded, &other.ground)
    }
}
