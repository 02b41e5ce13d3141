//! What happens to a journey, and what that costs.

use std::collections::BTreeMap;

use model::cause::Cause;
use model::money::Money;
use model::network::journey::{Claim, Mishap};
use model::network::{AircraftId, Booking, BookingId, Cabin, LegId, LegKind, Ride, numbered};
use model::operation::Operation;
use model::plan::Flight;
use model::situation::Situation;
use model::time::{DAY, HOUR, Minutes, Time};

use super::{Bill, Item};
use crate::rights::ApplicableLaw;

/// A wait this long needs a bed if it runs through the small hours of the local clock.
const SHORTEST_NIGHT: Minutes = 6 * HOUR;
const SMALL_HOURS: Minutes = 2 * HOUR;

/// The time that a booking needs between two legs.
pub fn connection(situation: &Situation, flights: &[Flight], booking: &Booking, before: LegId, next: LegId) -> Minutes {
    let booked = booking.legs.windows(2).any(|pair| pair == [before, next]);
    let needed = situation.passenger_connection(before, next, booked);
    if needed == 0 && flights[before.index()].tail != flights[next.index()].tail {
        // They were to stay on board, and now change aircraft.
        return situation.passenger_connection(before, next, false).min(situation.scheduled_gap(before, next));
    }
    needed
}

#[derive(Clone, Copy)]
pub enum Break {
    Cancelled(LegId),
    Missed { inbound: LegId, onward: LegId, by: Minutes },
}

/// The first point at which `legs` cannot be travelled.
pub fn first_break(situation: &Situation, flights: &[Flight], booking: &Booking, legs: &[LegId]) -> Option<Break> {
    legs.iter().enumerate().find_map(|(place, &onward)| {
        if flights[onward.index()].cancelled {
            return Some(Break::Cancelled(onward));
        }
        let inbound = legs[place.checked_sub(1)?];
        let ready = flights[inbound.index()].arrival + connection(situation, flights, booking, inbound, onward);
        let by = ready - flights[onward.index()].departure;
        (by > 0).then_some(Break::Missed { inbound, onward, by })
    })
}

/// When a route ends, if its ride, which is taken before or after its legs, can be caught.
pub fn arrival(situation: &Situation, flights: &[Flight], legs: &[LegId], ride: Option<&Ride>) -> Option<Time> {
    let (network, landed) = (&situation.network, legs.last().map(|leg| flights[leg.index()].arrival));
    let Some(ride) = ride else { return landed };
    let inbound = legs.iter().rfind(|leg| network.legs[**leg].destination == ride.origin);
    let onward = legs.iter().find(|leg| network.legs[**leg].origin == ride.destination);
    let is_caught = inbound
        .is_none_or(|leg| flights[leg.index()].arrival + situation.usual_connection(ride.origin) <= ride.departure)
        && onward.is_none_or(|leg| {
            ride.arrival + situation.usual_connection(ride.destination) <= flights[leg.index()].departure
        });
    is_caught.then(|| landed.map_or(ride.arrival, |landed| landed.max(ride.arrival)))
}

/// A journey's claim when it ends at `arrival`, or never. `None` if it goes as booked and on time.
pub fn claim(
    situation: &Situation,
    flights: &[Flight],
    booking: &Booking,
    arrival: Option<Time>,
    as_booked: bool,
) -> Option<Claim> {
    let booked_last = *booking.legs.last()?;
    let lateness = |leg: LegId| (flights[leg.index()].arrival - booking.due).max(0);
    let late = arrival.map(|arrival| (arrival - booking.due).max(0));
    if as_booked && (late == Some(0) || booking.ride.as_ref().is_some_and(|ride| Some(ride.arrival) == arrival)) {
        return None;
    }
    let broken = if as_booked { None } else { first_break(situation, flights, booking, &booking.legs) };
    let (mishap, culprit) = match broken {
        Some(Break::Cancelled(leg)) => (Mishap::Cancelled(situation.network.legs[leg].departure - situation.now), leg),
        Some(Break::Missed { inbound, .. }) => (Mishap::MissedConnection, inbound),
        None if self::arrival(situation, flights, &booking.legs, booking.ride.as_deref()).is_none() => {
            (Mishap::MissedConnection, booked_last)
        }
        None if late.is_some_and(|late| late <= lateness(booked_last)) => (Mishap::Delayed, booked_last),
        None => (Mishap::Bumped, booked_last),
    };
    let (waiting, rules) = (situation.waiting[culprit], &situation.rules().passengers);
    let leg = &situation.network.legs[culprit];
    let extraordinary = waiting.cause.is_some_and(|cause| rules.extraordinary.contains(&cause));
    let wholly = extraordinary
        && (waiting.flight.cancelled
            || leg.kind != LegKind::Scheduled
            || (waiting.excused >= rules.excusing_delay.0
                && waiting.excused >= waiting.flight.departure - leg.departure)
            || matches!(broken, Some(Break::Missed { by, .. }) if by <= waiting.excused));
    // A repair is required for safety, and a strike is listed as outside the carrier's control.
    let controllable = mishap == Mishap::Bumped
        || !(extraordinary || matches!(waiting.cause, Some(Cause::Technical | Cause::OwnStrike)));
    let seats = |tail: AircraftId| situation.network.aircraft[tail].seats;
    let smaller = |leg: &LegId| seats(flights[leg.index()].tail) < seats(situation.network.legs[*leg].tail);
    Some(Claim {
        mishap,
        late,
        excused: (!wholly).then_some(waiting.excused),
        controllable,
        rebooked: !as_booked,
        smaller_aircraft: mishap == Mishap::Bumped && booking.legs.iter().any(smaller),
        early: None,
    })
}

/// Each disturbed journey, worked out from its route alone. A route that cannot be travelled strands its passengers.
pub fn claims<'a>(operation: &'a Operation) -> impl Iterator<Item = (BookingId, Claim, ApplicableLaw<'a>)> {
    let situation = operation.situation;
    let mut disturbed: Vec<bool> = operation.journeys.iter().map(Option::is_some).collect();
    let moved = operation.legs().filter(|leg| operation.is_moved(*leg));
    moved.flat_map(|leg| &situation.index.bookings_on[leg]).for_each(|id| disturbed[*id] = true);
    let bookings = numbered::<BookingId, _>(&situation.network.bookings).filter(move |(id, _)| disturbed[*id]);
    bookings
        .filter_map(move |(id, booking)| Some((id, claim_of(operation, id)?, ApplicableLaw::of(situation, booking))))
}

pub fn claim_of(operation: &Operation, id: BookingId) -> Option<Claim> {
    let (situation, flights, booking) =
        (operation.situation, &operation.flights, &operation.situation.network.bookings[id]);
    let (journey, route) = (operation.journeys[id].as_ref(), operation.route(id));
    let arrives = !journey.is_some_and(|it| it.stranded) && first_break(situation, flights, booking, route).is_none();
    let arrival = arrival(situation, flights, route, operation.ride(id)).filter(|_| arrives);
    claim(situation, flights, booking, arrival, arrival.is_some() && journey.is_none())
}

/// One that an earlier plan booked has been paid for.
pub fn charge_ride(booking: &Booking, ride: Option<&Ride>, bill: &mut Bill) {
    let new = ride.filter(|ride| booking.ride.as_deref() != Some(*ride));
    bill[Item::Rebooking] += new.map_or(Money::ZERO, |ride| ride.fare * booking.passengers);
}

/// Stranding counts as this long a delay, and no delay counts as longer.
pub fn minutes_lost(situation: &Situation, claim: &Claim) -> Minutes {
    let stranded = (situation.prices().factors.stranded_hours * 60.0) as Minutes;
    claim.late.map_or(stranded, |late| late.min(stranded))
}

pub fn needs_hotel(situation: &Situation, booking: &Booking, claim: &Claim) -> bool {
    let Some(last) = booking.legs.last().map(|leg| &situation.network.legs[*leg]) else { return false };
    let zone = &situation.airport(last.origin).zone;
    let day = |time| zone.date(time - SMALL_HOURS);
    // By the ticket, since the leg may itself be one that the booking was moved to, or that a plan has retimed.
    let ticketed = booking.due - (last.arrival - last.departure);
    claim.late.is_none_or(|late| late >= SHORTEST_NIGHT && day(ticketed + late) > day(ticketed))
}

pub fn charge(situation: &Situation, booking: &Booking, terms: &ApplicableLaw, claim: &Claim, bill: &mut Bill) {
    let (prices, passengers) = (situation.prices(), booking.passengers);
    let (amounts, factors) = (&prices.amounts, &prices.factors);
    if let Some(award) = terms.award(claim) {
        bill[Item::Compensation] += prices.convert(award.payable, award.currency) * passengers;
    }
    let hotel = needs_hotel(situation, booking, claim);
    let meals = hotel || terms.care(claim).is_some();
    let days = claim.late.map_or(1, |late| ((late + DAY / 2) / DAY).max(1));
    bill[Item::Care] += (amounts.meal * i32::from(meals) + amounts.hotel * i32::from(hotel)) * (passengers * days);
    bill[Item::Care] += amounts.assistance * (booking.assistance * i32::from(meals || claim.rebooked));
    if claim.late.is_none() {
        bill[Item::Rebooking] += amounts.other_airline.max(booking.fare) * passengers;
    } else if terms.refund(claim).is_some() {
        bill[Item::Refunds] += (booking.fare * passengers).scaled(factors.refund_take_up);
    }
    bill[Item::Rebooking] += amounts.rebooking * (passengers * i32::from(claim.rebooked));
    let heads =
        f64::from(passengers - booking.assistance) + f64::from(booking.assistance) * factors.assistance_goodwill;
    let cabin = if booking.cabin.is_premium() { factors.premium_goodwill } else { 1.0 };
    let loyalty = if booking.frequent_flyer { factors.frequent_flyer_goodwill } else { 1.0 };
    bill[Item::Goodwill] += (amounts.passenger_minute * minutes_lost(situation, claim)).scaled(heads * cabin * loyalty);
}

/// With no bookings, a leg is taken to carry a usual load, none of whom can be moved to another flight.
pub fn estimate(situation: &Situation, id: LegId, flight: Flight) -> Money {
    let (leg, prices) = (&situation.network.legs[id], situation.prices());
    let load = |tail: AircraftId| {
        (f64::from(situation.network.aircraft[tail].seats.unwrap_or(0)) * prices.factors.unknown_load) as i32
    };
    let seats = if flight.cancelled { 0 } else { situation.network.aircraft[flight.tail].seats.unwrap_or(0) };
    let (waiting, mut bill) = (situation.waiting[id], Bill::default());
    let extraordinary = waiting.cause.is_some_and(|cause| situation.rules().passengers.extraordinary.contains(&cause));
    let left_behind = if flight.cancelled { Mishap::Cancelled(leg.departure - situation.now) } else { Mishap::Bumped };
    let carried = load(leg.tail).min(seats);
    for (passengers, mishap, late) in
        [(carried, Mishap::Delayed, Some(flight.arrival - leg.arrival)), (load(leg.tail) - carried, left_behind, None)]
    {
        if passengers > 0 && late.is_none_or(|late| late > 0) {
            let (fare, legs) = (prices.amounts.unknown_fare, vec![id]);
            let booking = Booking {
                id: String::new(),
                passengers,
                cabin: Cabin::Economy,
                fare,
                legs,
                due: leg.arrival,
                assistance: 0,
                frequent_flyer: false,
                recovery: None,
                ride: None,
            };
            let claim = Claim {
                mishap,
                late,
                excused: (!extraordinary).then_some(waiting.excused),
                controllable: false,
                rebooked: late.is_none(),
                smaller_aircraft: mishap == Mishap::Bumped,
                early: None,
            };
            charge(situation, &booking, &ApplicableLaw::of(situation, &booking), &claim, &mut bill);
        }
    }
    bill.total()
}

pub struct Downgrade {
    pub leg: LegId,
    pub passengers: i32,
    pub refund: Money,
    /// The first to be downgraded.
    pub booking: BookingId,
}

/// The premium passengers whom an aircraft cannot seat as such, lowest fares first. An oversale that the schedule
/// already holds is not the plan's doing.
pub fn downgrade(
    situation: &Situation,
    leg: LegId,
    tail: AircraftId,
    on_board: impl Iterator<Item = BookingId>,
) -> Option<Downgrade> {
    let network = &situation.network;
    let seats = network.aircraft[tail].premium_seats?;
    let premium = |id: &BookingId| network.bookings[*id].cabin.is_premium();
    let heads = |id: BookingId| network.bookings[id].passengers;
    let booked: i32 = situation.index.bookings_on[leg].iter().copied().filter(premium).map(heads).sum();
    let oversold = (booked - network.aircraft[network.legs[leg].tail].premium_seats.unwrap_or(booked)).max(0);
    let mut bookings: Vec<BookingId> = on_board.filter(premium).collect();
    let passengers = bookings.iter().copied().map(heads).sum::<i32>() - seats - oversold;
    bookings.sort_by_key(|id| (network.bookings[*id].fare, *id));
    let each = bookings.iter().map(|id| &network.bookings[*id]).flat_map(|booking| {
        let share = ApplicableLaw::of(situation, booking).downgrade_share() / booking.legs.len() as f64;
        (0..booking.passengers).map(move |_| booking.fare.scaled(share))
    });
    (passengers > 0).then(|| Downgrade {
        leg,
        passengers,
        refund: each.take(passengers as usize).sum(),
        booking: bookings[0],
    })
}

pub fn downgrades(operation: &Operation) -> Vec<Downgrade> {
    let situation = operation.situation;
    let swapped = operation.legs().filter(|leg| operation.flights[*leg].tail != operation.leg(*leg).tail);
    let mut joining: BTreeMap<LegId, Vec<BookingId>> = swapped.map(|leg| (leg, Vec::new())).collect();
    for (id, journey) in numbered(&operation.journeys) {
        journey.iter().flat_map(|journey| &journey.legs).for_each(|leg| joining.entry(*leg).or_default().push(id));
    }
    let on_leg = |(leg, joining): (LegId, Vec<BookingId>)| {
        let staying = situation.index.bookings_on[leg].iter().copied().filter(|id| operation.journeys[*id].is_none());
        downgrade(situation, leg, operation.flights[leg].tail, staying.chain(joining))
    };
    joining.into_iter().filter(|(leg, _)| operation.flies(*leg)).filter_map(on_leg).collect()
}
