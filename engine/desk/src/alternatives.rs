//! Other flights for a booking, from the seats that recoveries use too, and the booking once it is moved to one.

use std::sync::Arc;

use model::network::journey::{BookedFlight, BookedJourney, Claim, FlightState, Mishap, Recovery};
use model::network::{AirportId, Booking, Leg, LegId, LegKind, Network, numbered};
use model::time::{DAY, Minutes, Time};
use rules::cost::{Break, first_break};
use rules::journeys::{after_recovery, describe};
use rustc_hash::FxHashMap;

use crate::action::Action;
use crate::facts::Alternative;
use crate::kinds::Remedy;
use crate::records::Records;

const MOST_OFFERED: usize = 3;
const FURTHEST: Minutes = 2 * DAY;
/// Nobody is moved onto a flight that is this late with nothing decided, since it may yet be cancelled.
const IN_TROUBLE: Minutes = 15;

/// Where a booking's passengers are, and where they are going.
struct Start {
    flown: Vec<LegId>,
    origin: AirportId,
    destination: AirportId,
    ready: Time,
}

impl Records {
    /// The earliest arrivals with seats for the whole booking, direct or with one stop, that beat its present journey.
    pub(crate) fn alternatives(&self, booking: &Booking, now: Time) -> Vec<(Alternative, Booking)> {
        let Some((journey, Some(claim))) = self.journey(booking, now) else { return Vec::new() };
        let Some(start) = self.start(booking, &journey, now) else { return Vec::new() };
        let latest = journey.late_minutes.map_or(start.ready + FURTHEST, |late| booking.due + late);
        let payment = |journey: &BookedJourney| journey.rights.payment().map(|each| each.amount);
        let mut offered: Vec<(Alternative, Booking)> = Vec::new();
        for route in self.routes(booking, &start, latest) {
            let new = Vec::from_iter(route.iter().copied().filter(|leg| !booking.legs.contains(leg)));
            let seats = new.iter().map(|leg| self.free_seats(*leg, booking)).min().unwrap_or(0);
            if seats < booking.passengers || offered.iter().any(|(_, other)| other.legs.last() == route.last()) {
                continue;
            }
            let legs = [&start.flown[..], &route].concat();
            let Some(recovery) = self.recovery(booking, (&journey, claim), &legs) else { continue };
            let taken = recovery.journey.flights.iter().filter(|flight| flight.is_taken());
            let alternative = Alternative {
                id: Vec::from_iter(route.iter().map(|leg| self.situation.name(*leg))).join(" "),
                flights: taken.skip(start.flown.len()).cloned().collect(),
                due: booking.due,
                late_minutes: recovery.claim.late.unwrap_or_default(),
                seats,
                lessens_compensation: payment(&recovery.journey) < payment(&journey),
            };
            offered.push((alternative, Booking { legs, recovery: Some(Box::new(recovery)), ..booking.clone() }));
            if offered.len() == MOST_OFFERED {
                break;
            }
        }
        offered
    }

    /// `None` for a journey that a diversion or a bus is part of, which a person must untangle.
    fn start(&self, booking: &Booking, journey: &BookedJourney, now: Time) -> Option<Start> {
        let (situation, network) = (&self.situation, &self.situation.network);
        if booking.ride.is_some() || booking.legs.iter().any(|leg| network.legs[*leg].kind != LegKind::Scheduled) {
            return None;
        }
        let breaks_at = first_break(situation, &self.flights, booking, &booking.legs)
            .map(|(Break::Cancelled(leg) | Break::Missed { onward: leg, .. })| leg);
        let is_flown = |leg: &LegId| Some(*leg) != breaks_at && self.flights[leg.index()].departure < now;
        let flown = Vec::from_iter(booking.legs.iter().copied().take_while(is_flown));
        // A plan that found no seat has taken the legs off the booking, and only its journey names them.
        let as_booked = |flight: &BookedFlight| {
            let is_it = |leg: &&Leg| leg.flight == flight.flight && leg.published() == flight.scheduled.at;
            network.legs.iter().chain(&network.cancelled).find(is_it)
        };
        let is_unseated = journey.recovered && journey.late_minutes.is_none();
        let (first, last) = match (booking.legs.first(), booking.legs.last()) {
            (Some(first), Some(last)) if !is_unseated => (&network.legs[*first], &network.legs[*last]),
            _ => (as_booked(journey.flights.first()?)?, as_booked(journey.flights.last()?)?),
        };
        let (origin, there) = match flown.last() {
            Some(leg) => {
                let airport = network.legs[*leg].destination;
                (airport, self.flights[leg.index()].arrival + situation.usual_connection(airport))
            }
            None => (first.origin, first.published()),
        };
        let ready = there.max(now + situation.rules().operations.rebooking_notice.0);
        (origin != last.destination).then_some(Start { flown, origin, destination: last.destination, ready })
    }

    /// Whatever their seats, the earliest arrival first.
    fn routes(&self, booking: &Booking, start: &Start, latest: Time) -> Vec<Vec<LegId>> {
        let (situation, flight) = (&self.situation, |leg: LegId| self.flights[leg.index()]);
        let is_open = |(id, leg): &(LegId, &Leg)| {
            (leg.origin == start.origin || leg.destination == start.destination)
                && leg.kind == LegKind::Scheduled
                && !flight(*id).cancelled
                && flight(*id).departure >= start.ready
                && flight(*id).arrival < latest
                && !situation.news.flown.contains_key(id)
                && (booking.legs.contains(id) || flight(*id).departure - leg.departure < IN_TROUBLE)
        };
        let open = Vec::from_iter(numbered(&situation.network.legs).filter(is_open));
        let mut arriving = FxHashMap::<AirportId, Vec<LegId>>::default();
        for (id, leg) in open.iter().filter(|(_, leg)| leg.destination == start.destination) {
            arriving.entry(leg.origin).or_default().push(*id);
        }
        let mut routes = Vec::new();
        for &(first, leg) in open.iter().filter(|(_, leg)| leg.origin == start.origin) {
            let connects = |next: &&LegId| {
                flight(first).arrival + situation.passenger_connection(first, **next, false) <= flight(**next).departure
            };
            routes.extend((leg.destination == start.destination).then(|| vec![first]));
            let onward = arriving.get(&leg.destination).into_iter().flatten().filter(connects);
            routes.extend(onward.map(|next| vec![first, *next]));
        }
        let keeps = |route: &[LegId]| route.iter().any(|leg| booking.legs.contains(leg));
        routes.sort_by_key(|route| (flight(route[route.len() - 1]).arrival, route.len(), !keeps(route)));
        routes
    }

    /// In the booking's cabin. A leg whose seats are not known has none.
    fn free_seats(&self, leg: LegId, booking: &Booking) -> i32 {
        let (situation, flight) = (&self.situation, self.flights[leg.index()]);
        let free = rules::regulatory::seats(situation, leg, flight).unwrap_or(0) - situation.index.booked[leg];
        let premium = situation.network.aircraft[flight.tail].premium_seats.filter(|_| booking.cabin.is_premium());
        let on_board = situation.index.bookings_on[leg].iter().map(|id| &situation.network.bookings[*id]);
        let taken = || on_board.filter(|it| it.cabin.is_premium()).map(|it| it.passengers).sum::<i32>();
        premium.map_or(free, |seats| free.min(seats - taken()))
    }

    /// The journey on these legs. What befell the booked one still decides the rights.
    fn recovery(
        &self,
        booking: &Booking,
        (before, claim): (&BookedJourney, Claim),
        legs: &[LegId],
    ) -> Option<Recovery> {
        let situation = &self.situation;
        let late = (self.flights[legs.last()?.index()].arrival - booking.due).max(0);
        let claim = Claim { late: Some(late), rebooked: true, early: None, ..claim };
        let mut moved = Booking { legs: legs.to_vec(), recovery: None, ..booking.clone() };
        let on_its_way = Claim { mishap: Mishap::Delayed, ..claim };
        let mut fresh = describe(situation, &self.flights, &moved, (None, None), Some(&on_its_way))?;
        for (flight, _) in fresh.flights.iter_mut().zip(legs).filter(|(_, leg)| !booking.legs.contains(leg)) {
            flight.state = FlightState::New;
        }
        let is_kept = |old: &BookedFlight| {
            fresh.flights.iter().any(|new| (&new.flight, &new.scheduled) == (&old.flight, &old.scheduled))
        };
        let left = before.flights.iter().filter(|old| !is_kept(old)).map(|old| BookedFlight {
            state: if old.state == FlightState::Cancelled { old.state } else { FlightState::Replaced },
            ..old.clone()
        });
        let settled = BookedJourney { flights: left.collect(), recovered: true, ..before.clone() };
        moved.recovery = Some(Box::new(Recovery { journey: settled, claim }));
        let journey = BookedJourney { doubt: before.doubt.clone(), ..after_recovery(situation, &moved, fresh) };
        Some(Recovery { journey, claim })
    }

    /// The stored network with the booking on an alternative, if that is still to be had as it was shown.
    pub fn rebooked(
        &self,
        stored: &Network,
        booking_id: &str,
        shown: &Alternative,
        now: Time,
    ) -> Option<(Network, Action)> {
        let (_, mut moved) = self.offered(booking_id, shown.due, now).into_iter().find(|(it, _)| it.is_as(shown))?;
        let legs = Vec::from_iter(moved.legs.iter().map(|leg| self.situation.name(*leg)));
        moved.legs = legs.iter().map(|name| stored.find_leg(name).ok()).collect::<Option<_>>()?;
        let action =
            Action { remedy: Remedy::Rebooking, passengers: moved.passengers, amount: None, due: moved.due, legs };
        let (mut network, is_other) = (stored.clone(), |it: &Booking| (&it.id, it.due) != (&moved.id, moved.due));
        network.stranded.retain(is_other);
        let bookings = Arc::make_mut(&mut network.bookings);
        bookings.retain(is_other);
        bookings.insert(bookings.partition_point(|it| (&it.legs, &it.id) < (&moved.legs, &moved.id)), moved);
        Some((network, action))
    }
}
