//! A booking's journey as it now stands, and as a plan leaves it.

mod advance;
mod entitlement;

use std::collections::{BTreeMap, BTreeSet};

use model::network::journey::{BookedFlight, BookedJourney, Claim, Fate, FlightState, Mishap, Moment, Recovery, Sum};
use model::network::{AirportId, Booking, BookingId, LegId, LegKind, Ride};
use model::operation::Operation;
use model::plan;
use model::situation::Situation;

pub use self::advance::Advance;
use self::entitlement::{rights_of, slips_a_day};
use crate::cost::passengers::{self, Break, first_break};
use crate::rights::ApplicableLaw;

/// `moved` is the route that an approved plan gives the booking in place of its own, and `ride` goes with either.
pub fn describe(
    situation: &Situation,
    flights: &[plan::Flight],
    booking: &Booking,
    (moved, ride): (Option<&[LegId]>, Option<&Ride>),
    claim: Option<&Claim>,
) -> Option<BookedJourney> {
    let (network, broken) = (&situation.network, first_break(situation, flights, booking, &booking.legs));
    let city = |airport: AirportId| {
        Some(&network.airports[airport].city)
            .filter(|city| !city.is_empty())
            .unwrap_or(&network.airports[airport].code)
            .clone()
    };
    let (culprit, breaks_at) = match broken {
        Some(Break::Cancelled(leg)) => (leg, Some(leg)),
        Some(Break::Missed { inbound, onward, .. }) => (inbound, Some(onward)),
        None => (*booking.legs.last()?, None),
    };
    let reachable = booking.legs.iter().position(|leg| Some(*leg) == breaks_at).unwrap_or(booking.legs.len());
    let flight = |(place, &id): (usize, &LegId)| {
        let (leg, flight) = (&network.legs[id], flights[id.index()]);
        let is_announced = moved.is_some() || situation.news.cancelled.contains_key(&id);
        let state = match leg.kind {
            _ if flight.cancelled && is_announced => FlightState::Cancelled,
            _ if flight.cancelled => FlightState::WithoutAircraft,
            _ if !booking.legs.contains(&id) => FlightState::New,
            _ if moved.is_some_and(|route| !route.contains(&id)) => FlightState::Replaced,
            _ if moved.is_none() && place == reachable => FlightState::Missed,
            _ if moved.is_none() && place > reachable => FlightState::Unreachable,
            LegKind::Diverted => FlightState::Diverted,
            LegKind::Continuation => FlightState::Onward,
            _ if flight.departure > leg.published() || flight.arrival > leg.arrival - leg.retimed => {
                FlightState::Delayed
            }
            _ if Advance::of_leg(situation, flights, id).is_some() => FlightState::BroughtForward,
            _ => FlightState::OnTime,
        };
        let (origin, destination) = (situation.airport(leg.origin), situation.airport(leg.destination));
        BookedFlight {
            flight: leg.flight.clone(),
            from: city(leg.origin),
            to: city(leg.destination),
            state,
            scheduled: Moment::new(leg.published(), origin),
            departure: Moment::new(flight.departure, origin),
            arrival: Moment::new(flight.arrival, destination),
        }
    };
    let dropped = booking.legs.iter().filter(|leg| moved.is_some_and(|route| !route.contains(leg)));
    let causes = [&culprit].into_iter().chain(&booking.legs).filter_map(|leg| situation.waiting[*leg].cause);
    let advance = Advance::of(situation, flights, booking).filter(|_| claim.is_some_and(|it| it.early.is_some()));
    let cause = advance.map_or(causes.into_iter().next(), |advance| advance.cause);
    let mut flights = Vec::from_iter(dropped.chain(moved.unwrap_or(&booking.legs)).enumerate().map(flight));
    if let Some(ride) = ride {
        let departure = Moment::new(ride.departure, situation.airport(ride.origin));
        let onward = flights.iter().position(|flight| flight.is_taken() && flight.departure.at > ride.departure);
        let taken = BookedFlight {
            flight: ride.name().to_owned(),
            from: city(ride.origin),
            to: city(ride.destination),
            state: FlightState::New,
            scheduled: departure.clone(),
            departure,
            arrival: Moment::new(ride.arrival, situation.airport(ride.destination)),
        };
        flights.insert(onward.unwrap_or(flights.len()), taken);
    }
    let rights = rights_of(situation, (booking, &flights), claim, cause);
    let is_near_edge = rights.payment().is_some() && ApplicableLaw::of(situation, booking).is_near_band_edge();
    Some(BookedJourney {
        from: city(network.legs[*booking.legs.first()?].origin),
        to: city(network.legs[*booking.legs.last()?].destination),
        fate: claim.map_or(Fate::OnTime, |claim| match claim.mishap {
            Mishap::Delayed => Fate::Delayed,
            Mishap::MissedConnection => Fate::MissedConnection,
            Mishap::Cancelled(_) if claim.early.is_some() => Fate::BroughtForward,
            Mishap::Cancelled(_) => Fate::Cancelled,
            Mishap::Bumped => Fate::Moved,
        }),
        cause,
        flights,
        due: booking.due,
        late_minutes: claim.map_or(Some(0), |claim| claim.late),
        recovered: false,
        fare: Sum::new(&network.airline.currency, booking.fare),
        rights,
        doubt: is_near_edge.then(|| "the distance is within 10 km of a band's edge".to_owned()),
    })
}

/// What an earlier plan settled still stands. If later news changes what is owed, a person works it out.
pub fn after_recovery(situation: &Situation, booking: &Booking, mut fresh: BookedJourney) -> BookedJourney {
    const TWICE: &str = "it was disrupted again after its recovery";
    let Some(Recovery { journey: settled, claim }) = booking.recovery.as_deref() else { return fresh };
    let is_intact = claim.late.is_some() && matches!(fresh.fate, Fate::OnTime | Fate::Delayed);
    let Some(late) = fresh.late_minutes.filter(|_| is_intact) else {
        return BookedJourney { doubt: Some(TWICE.to_owned()), ..fresh };
    };
    let claim_now = Claim { late: Some(late), ..*claim };
    let mut rights = rights_of(situation, (booking, &fresh.flights), Some(&claim_now), settled.cause);
    for flight in &mut fresh.flights {
        let same = settled.flights.iter().find(|it| (&it.flight, &it.scheduled) == (&flight.flight, &flight.scheduled));
        flight.state = same
            .map(|it| it.state)
            .filter(|it| !matches!(it, FlightState::OnTime | FlightState::Delayed))
            .unwrap_or(flight.state);
    }
    let has_new_cause = fresh.cause.is_some() && fresh.cause != settled.cause && Some(late) != claim.late;
    let is_changed =
        rights.compensation != settled.rights.compensation || (has_new_cause && rights.payment().is_none());
    let flights = Vec::from_iter(settled.flights.iter().filter(|it| !it.is_taken()).cloned().chain(fresh.flights));
    rights.overnight |= rights.care.is_some() && slips_a_day(&flights);
    BookedJourney {
        flights,
        late_minutes: Some(late),
        doubt: settled.doubt.clone().or(is_changed.then(|| TWICE.to_owned())),
        rights,
        ..settled.clone()
    }
}

/// The journeys that a plan disturbs, as the guest experience agent found them.
pub fn recoveries(operation: &Operation) -> BTreeMap<BookingId, Box<Recovery>> {
    let situation = operation.situation;
    let recovery = |(id, claim, _): (BookingId, Claim, ApplicableLaw)| {
        let booking = &situation.network.bookings[id];
        let fresh = describe(
            situation,
            &operation.flights,
            booking,
            (Some(operation.route(id)), operation.ride(id)),
            Some(&claim),
        )?;
        let journey = BookedJourney { recovered: true, ..after_recovery(situation, booking, fresh) };
        let first = booking.recovery.as_ref().map_or(claim, |earlier| earlier.claim);
        Some((id, Box::new(Recovery { journey, claim: Claim { late: claim.late, ..first } })))
    };
    passengers::claims(operation).filter_map(recovery).collect()
}

/// The bookings that are to be told of a plan: it moves them, or one of their flights.
pub fn affected(operation: &Operation) -> Vec<String> {
    let (network, index) = (&operation.situation.network, &operation.situation.index);
    let is_retimed = |leg: &LegId| operation.delay(*leg) != 0 && !operation.situation.has_left(*leg);
    let retimed = operation.legs().filter(is_retimed).flat_map(|leg| index.bookings_on[leg].iter().copied());
    let ids = passengers::claims(operation).map(|(id, ..)| id).chain(retimed);
    ids.map(|id| network.bookings[id].id.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}
