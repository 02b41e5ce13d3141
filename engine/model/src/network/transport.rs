//! Ways to travel other than the airline's own flights: road and rail links, and other carriers' timetables.

use serde::{Deserialize, Serialize};
use text::keywords;

use super::{AirportId, Network};
use crate::money::Money;
use crate::time::{Minutes, Time};

keywords!(pub Mode { Flight = "flight", Rail = "rail", Bus = "bus", Taxi = "taxi" });

/// Runs both ways, whenever it is wanted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GroundLink {
    pub ends: [AirportId; 2],
    pub minutes: Minutes,
    /// For each person.
    pub fare: Money,
    pub mode: Mode,
}

/// One trip, in another carrier's timetable or on a ground link.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ride {
    pub origin: AirportId,
    pub destination: AirportId,
    pub departure: Time,
    pub arrival: Time,
    pub mode: Mode,
    /// Empty on a ground link.
    pub number: String,
    /// For each person.
    pub fare: Money,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct OtherFlight {
    pub ride: Ride,
    /// That the airline can still have.
    pub seats: i32,
}

impl GroundLink {
    pub fn joins(&self, one: AirportId, other: AirportId) -> bool {
        self.ends == [one, other] || self.ends == [other, one]
    }

    pub fn ride(&self, origin: AirportId, departure: Time) -> Ride {
        let (destination, arrival) = (self.ends[usize::from(self.ends[0] == origin)], departure + self.minutes);
        Ride { origin, destination, departure, arrival, mode: self.mode, number: String::new(), fare: self.fare }
    }
}

impl Ride {
    /// `LH1234`, or `bus`.
    pub fn name(&self) -> &str {
        if self.number.is_empty() { self.mode.word() } else { &self.number }
    }

    /// `LH1234 FRA-VIE`, or `a bus CGN-FRA`.
    pub fn label(&self, network: &Network) -> String {
        let name = match self.mode {
            _ if !self.number.is_empty() => self.number.clone(),
            Mode::Rail => "a train".to_owned(),
            mode => format!("a {mode}"),
        };
        format!("{name} {}-{}", network.code(self.origin), network.code(self.destination))
    }
}

impl Network {
    #[inline]
    pub fn has_rides(&self) -> bool {
        !(self.ground_links.is_empty() && self.other_flights.is_empty())
    }

    pub fn links(&self, one: AirportId, other: AirportId) -> impl Iterator<Item = &GroundLink> {
        self.ground_links.iter().filter(move |link| link.joins(one, other))
    }

    pub fn quickest_link(&self, one: AirportId, other: AirportId) -> Option<&GroundLink> {
        self.links(one, other).min_by_key(|link| (link.minutes, link.fare))
    }

    /// The seats left on a ride. A ground link has as many as are wanted.
    pub fn seats_on(&self, ride: &Ride) -> Option<i32> {
        let place = self.other_flights.binary_search_by(|other| other.ride.cmp(ride));
        (!ride.number.is_empty()).then(|| place.map_or(0, |place| self.other_flights[place].seats))
    }
}
