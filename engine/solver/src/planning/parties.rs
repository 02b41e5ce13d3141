//! Bookings and rides as the search has them. A ride is a service that follows the legs, with seats for every cabin.

use std::sync::OnceLock;

use model::network::{Booking, BookingId, LegId, Ride, numbered};
use model::operation::Operation;
use model::plan::{Flight, Journey};
use model::situation::Situation;
use model::time::{Minutes, Span, Time};
use rules::cost::{Bill, passengers};
use rules::rights::ApplicableLaw;

use crate::search::{Party, Route, Service};

/// As many buses come as are wanted.
const ENDLESS_SEATS: i32 = 100_000;

pub(super) struct Parties<'a> {
    situation: &'a Situation,
    /// The bookings with legs still to fly, each with the number already flown.
    pub bookings: Vec<(BookingId, usize)>,
    rights: Vec<OnceLock<ApplicableLaw<'a>>>,
    rides: Vec<Ride>,
    /// By leg: some of its passengers are booked to stay on board before it or after it.
    pub is_through: Vec<bool>,
    pub has_cabins: bool,
    pub premium_booked: Vec<i32>,
    /// Passengers whose journeys have too many legs for the search. They keep their seats.
    pub unmanaged: Vec<i32>,
}

impl<'a> Parties<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        let (network, legs) = (&situation.network, situation.network.legs.len());
        let mut parties = Self {
            situation,
            bookings: Vec::new(),
            rights: Vec::new(),
            rides: if network.bookings.is_empty() { Vec::new() } else { situation.rides_for_passengers() },
            has_cabins: network.aircraft.iter().all(|aircraft| aircraft.premium_seats.is_some()),
            is_through: vec![false; legs],
            premium_booked: vec![0; legs],
            unmanaged: vec![0; legs],
        };
        for (id, booking) in numbered(&network.bookings) {
            let flown = booking.legs.iter().take_while(|leg| situation.has_left(**leg)).count();
            let ahead = &booking.legs[flown..];
            let managed = ahead.len() <= Route::LONGEST && booking.passengers > 0;
            for &leg in ahead {
                parties.unmanaged[leg] += booking.passengers * i32::from(!managed);
                parties.premium_booked[leg] += booking.passengers * i32::from(booking.cabin.is_premium());
            }
            for pair in
                booking.legs.windows(2).filter(|pair| situation.passenger_connection(pair[0], pair[1], true) == 0)
            {
                pair.iter().for_each(|leg| parties.is_through[*leg] = true);
            }
            parties.bookings.extend((managed && !ahead.is_empty()).then_some((id, flown)));
        }
        parties.rights.resize_with(parties.bookings.len(), OnceLock::new);
        parties
    }

    fn booking(&self, party: usize) -> &'a Booking {
        &self.situation.network.bookings[self.bookings[party].0]
    }

    #[inline]
    pub fn ride(&self, service: LegId) -> Option<&Ride> {
        self.rides.get(service.index().checked_sub(self.situation.network.legs.len())?)
    }

    pub fn services(&self) -> impl Iterator<Item = (Service, Flight)> {
        self.rides
            .iter()
            .map(|ride| Service::outside(ride.origin, ride.destination, Span::new(ride.departure, ride.arrival)))
    }

    /// By ride, what the plan's crew leave for passengers.
    pub fn seats_left(&self, operation: &Operation) -> Vec<i32> {
        let crew = if self.rides.is_empty() { Default::default() } else { rules::regulatory::riders(operation) };
        let left =
            |ride: &Ride| self.situation.network.seats_on(ride).unwrap_or(ENDLESS_SEATS) - crew.get(ride).unwrap_or(&0);
        self.rides.iter().map(|ride| left(ride).max(0)).collect()
    }

    pub fn list(&self) -> Vec<Party> {
        let (situation, legs) = (self.situation, &self.situation.network.legs);
        let party = |(number, &(_, flown)): (usize, &(BookingId, usize))| {
            let booking = self.booking(number);
            let (ahead, cabin) = (&booking.legs[flown..], u8::from(self.has_cabins && booking.cabin.is_premium()));
            // A ride that an earlier plan booked may be bringing them to their next leg.
            let ridden = booking.ride.as_ref().filter(|ride| ride.destination == legs[ahead[0]].origin);
            let after = booking.legs[..flown].last().copied().filter(|_| ridden.is_none());
            let there = match (ridden, after) {
                (Some(ride), _) => ride.arrival + situation.usual_connection(ride.destination),
                (_, Some(leg)) => situation.waiting[leg].flight.arrival,
                _ => legs[ahead[0]].departure,
            };
            Party {
                origin: after.map_or(legs[ahead[0]].origin, |leg| legs[leg].destination),
                destination: legs[ahead[ahead.len() - 1]].destination,
                ready: there.max(situation.now + situation.rules().operations.rebooking_notice.0),
                units: 1,
                size: booking.passengers,
                booked: ahead.iter().fold(Route::NONE, |route, leg| route.then(*leg, cabin)),
                after,
                cabin,
            }
        };
        self.bookings.iter().enumerate().map(party).collect()
    }

    pub fn connection(&self, flights: &[Flight], party: usize, before: LegId, next: LegId) -> Minutes {
        match self.ride(before).map(|ride| ride.destination).or_else(|| Some(self.ride(next)?.origin)) {
            Some(airport) => self.situation.usual_connection(airport),
            None => passengers::connection(self.situation, flights, self.booking(party), before, next),
        }
    }

    /// A route's own legs, and its ride. `None` if it has more than the one ride that a journey may have.
    fn split<'r>(&'r self, party: usize, route: &'r Route) -> Option<(&'r [LegId], Option<&'r Ride>)> {
        let (legs, booked) = (route.legs(), self.booking(party).ride.as_deref());
        let ride = |leg: Option<&LegId>| self.ride(*leg?);
        let (own, ride) = match (ride(legs.first()), ride(legs.last())) {
            (None, None) => return Some((legs, booked)),
            (Some(ride), _) => (&legs[1..], ride),
            (_, Some(ride)) => (&legs[..legs.len() - 1], ride),
        };
        (booked.is_none() && own.iter().all(|leg| self.ride(*leg).is_none())).then_some((own, Some(ride)))
    }

    /// `None` if the party travels as booked.
    pub fn journey(&self, party: usize, route: &Route) -> Option<Journey> {
        let (flown, ahead) = self.booking(party).legs.split_at(self.bookings[party].1);
        let (stranded, (own, ride)) =
            (route.legs().is_empty() && self.brought_there(party).is_none(), self.split(party, route)?);
        let ride = ride.filter(|_| !route.legs().is_empty()).cloned().map(Box::new);
        (route.legs() != ahead).then(|| Journey { legs: [flown, own].concat(), stranded, ride })
    }

    /// The leg that was diverted to where the party is bound, so that they simply get off.
    fn brought_there(&self, party: usize) -> Option<LegId> {
        let (booking, legs) = (self.booking(party), &self.situation.network.legs);
        let flown = *booking.legs[..self.bookings[party].1].last().filter(|_| booking.ride.is_none())?;
        (legs[flown].destination == legs[*booking.legs.last()?].destination).then_some(flown)
    }

    /// What a route costs, which is nothing if it is the one booked and on time. `None` if it is not to be offered.
    #[inline]
    pub fn price(&self, flights: &[Flight], party: usize, route: &Route, weigh: impl Fn(&Bill) -> i64) -> Option<i64> {
        let (situation, booking, (own, ride)) = (self.situation, self.booking(party), self.split(party, route)?);
        let (as_booked, there) = (route.legs() == &booking.legs[self.bookings[party].1..], self.brought_there(party));
        if route.legs().last().and(there).is_some() || !situation.elsewhere.allows_route(&booking.legs, own) {
            return None;
        }
        // No rule of the airline's prices a seat in a lower cabin on another flight, so none is offered.
        if self.has_cabins && booking.cabin.is_premium() && route.seats().any(|(_, cabin)| cabin == 0) {
            return None;
        }
        let arrival: Option<Time> = match route.legs() {
            [] => there.map(|leg| flights[leg.index()].arrival),
            _ => Some(passengers::arrival(situation, flights, own, ride)?),
        };
        let Some(claim) = passengers::claim(situation, flights, booking, arrival, as_booked) else { return Some(0) };
        let (rights, mut bill) =
            (self.rights[party].get_or_init(|| ApplicableLaw::of(situation, booking)), Bill::default());
        passengers::charge(situation, booking, rights, &claim, &mut bill);
        passengers::charge_ride(booking, ride, &mut bill);
        Some(weigh(&bill))
    }
}
