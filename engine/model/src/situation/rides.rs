//! The rides that a case can offer passengers and crew.

use super::{Situation, having};
use crate::network::{AirportId, LegId, LegKind, Mode, Movements, OtherFlight, Ride};
use crate::time::{DAY, Minutes, Span};

impl Situation {
    /// Nobody is sent to another airline's flight at an airport that is closed or rationed at the time.
    pub fn is_running(&self, ride: &Ride) -> bool {
        let ends = [
            (ride.origin, Movements::Departures, ride.departure),
            (ride.destination, Movements::Arrivals, ride.arrival),
        ];
        let is_limited = |(airport, movement, time)| {
            let mut limits = self.news.limits.iter().map(|(limit, _)| limit);
            limits.any(|limit| (limit.airport, limit.movement) == (airport, movement) && limit.span.contains(time))
                || self.elsewhere.limits(self.network.code(airport), time)
        };
        ride.mode != Mode::Flight || !ends.into_iter().any(is_limited)
    }

    /// In order of departure.
    pub fn other_flights(&self, origin: AirportId, destination: AirportId) -> impl Iterator<Item = &OtherFlight> {
        let route = |other: &OtherFlight| (other.ride.origin, other.ride.destination);
        let flights = having(&self.network.other_flights, route, (origin, destination)).iter();
        flights.filter(|other| other.ride.departure >= self.now && self.is_running(&other.ride))
    }

    /// The time that passengers need at an airport between a flight and a ride.
    pub fn usual_connection(&self, airport: AirportId) -> Minutes {
        self.airport(airport).min_connection.unwrap_or(self.rules().operations.passenger_connection.0)
    }

    /// A bus from where a leg's passengers wait for it, once they are there and can have been told.
    pub(super) fn bus(&self, id: LegId, to: AirportId) -> Option<Ride> {
        let leg = &self.network.legs[id];
        let buses = self.network.links(leg.origin, to).filter(|link| link.mode == Mode::Bus);
        let there = match self.index.previous[id].filter(|_| leg.kind == LegKind::Continuation) {
            Some(diverted) => self.waiting[diverted].flight.arrival + self.usual_connection(leg.origin),
            None => leg.departure,
        };
        let departure = there.max(self.now + self.rules().operations.rebooking_notice.0);
        Some(buses.min_by_key(|link| (link.minutes, link.fare))?.ride(leg.origin, departure))
    }

    /// Other carriers' trips in the recovery window, a bus for each troubled leg, and one to each restart.
    pub fn rides_for_passengers(&self) -> Vec<Ride> {
        let (network, window) = (&self.network, Span::new(self.now, self.horizon));
        if !network.has_rides() {
            return Vec::new();
        }
        let others = network.other_flights.iter().filter(|other| other.seats > 0).map(|other| other.ride.clone());
        let troubled = self.index.sequence.iter().copied().filter(|id| {
            let leg = &network.legs[*id];
            !leg.kind.is_added() && self.is_disturbed(*id) && !self.has_left(*id) && leg.departure < self.now + 2 * DAY
        });
        let mut rides: Vec<Ride> = others
            .filter(|ride| window.contains(ride.departure) && self.is_running(ride))
            .chain(troubled.filter_map(|id| self.bus(id, network.legs[id].destination)))
            .chain(self.returns_after_diversions().map(|(_, bus)| bus))
            .collect();
        rides.sort();
        rides.dedup();
        rides
    }

    /// The legs that diverted aircraft were to fly next, each with a bus that takes its passengers to the aircraft.
    pub(super) fn returns_after_diversions(&self) -> impl Iterator<Item = (LegId, Ride)> {
        let legs = &self.network.legs;
        self.index.sequence.iter().filter(|_| self.network.has_rides()).filter_map(move |&id| {
            let onward = self.index.previous[id].filter(|it| legs[*it].kind == LegKind::Continuation)?;
            let is_open = !self.has_left(onward) && !self.news.cancelled.contains_key(&id) && self.index.booked[id] > 0;
            let alternate = Some(legs[onward].origin).filter(|at| is_open && *at != legs[id].destination)?;
            Some((id, self.bus(id, alternate)?))
        })
    }
}
