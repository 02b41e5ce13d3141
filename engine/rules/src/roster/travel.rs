//! The taxis, trains and other airlines that take a member to their legs and home again. They follow from the legs
//! that a plan gives the member, so a plan lists none.

use model::network::{AirportId, DutyId, LegId, Mode, Ride};
use model::operation::Operation;
use model::situation::{Situation, briefing};
use model::time::{HOUR, Minutes, Time};

use super::reporting::{rostered_places, rostered_together};

/// After a longer wait, a hotel is kinder than the way home.
pub const LONGEST_WAIT_TO_GO_HOME: Minutes = 6 * HOUR;

/// From when a member is on duty for a ride.
pub fn sets_out(situation: &Situation, ride: &Ride) -> Time {
    ride.departure - if ride.mode == Mode::Flight { situation.rules().operations.crew_connection.0 } else { 0 }
}

/// The ways between two airports for the crew of `leg`, who can set out at `from`.
pub fn rides(
    situation: &Situation,
    (origin, destination): (AirportId, AirportId),
    from: Time,
    leg: LegId,
) -> impl Iterator<Item = Ride> {
    let (crew, from) = (situation.index.rostered_on[leg].len().max(2) as i32, from.max(situation.now));
    let flights = situation.other_flights(origin, destination);
    let flights = flights.filter(move |other| other.seats >= crew && sets_out(situation, &other.ride) >= from);
    let links = situation.network.links(origin, destination).map(move |link| link.ride(origin, from));
    links.chain(flights.map(|other| other.ride.clone()))
}

/// Where the plan has the member when a duty begins.
pub fn starts_at(operation: &Operation, id: DutyId) -> AirportId {
    let (situation, duties) = (operation.situation, &operation.situation.network.duties);
    let mut rostered = rostered_places(situation, &duties[id]).0;
    for earlier in situation.index.roster(duties[id].crew).rev().skip_while(|other| *other >= id) {
        let (from, to) = rostered_places(situation, &duties[earlier]);
        if to != rostered {
            break;
        }
        if let Some(last) = operation.sectors(earlier).next_back() {
            return ride_home(operation, earlier).map_or(operation.leg(last.leg).destination, |ride| ride.destination);
        }
        rostered = from;
    }
    rostered
}

/// The two airports, if a duty's member is not where its first leg starts and might ride there.
pub fn way_out(operation: &Operation, id: DutyId, first: LegId) -> Option<(AirportId, AirportId)> {
    let situation = operation.situation;
    let here = (situation.network.has_rides() && !situation.has_left(first)).then(|| starts_at(operation, id))?;
    Some((here, operation.leg(first).origin)).filter(|(here, there)| here != there)
}

/// The cheapest that is in time for a duty's first leg, or else the first to arrive.
pub(super) fn ride_out(operation: &Operation, id: DutyId) -> Option<Ride> {
    let (situation, first) = (operation.situation, operation.sectors(id).next()?.leg);
    let way = way_out(operation, id, first)?;
    let by = operation.flights[first].departure - briefing(situation, &situation.network.duties[id]);
    rides(situation, way, operation.work[id].report, first).min_by_key(|it| (it.arrival.max(by), it.fare, it.arrival))
}

/// By road or rail, where one of a duty's legs starts somewhere else than the one before ends.
pub(super) fn rides_between(operation: &Operation, id: DutyId) -> impl Iterator<Item = Ride> {
    let (situation, legs) = (operation.situation, operation.sectors(id).map(|sector| sector.leg));
    legs.clone().zip(legs.skip(1)).filter_map(move |(before, next)| {
        let (here, duty) = (operation.leg(before).destination, &situation.network.duties[id]);
        let link = situation.network.quickest_link(here, operation.leg(next).origin)?;
        let leaves = operation.flights[before].arrival.max(situation.now);
        (!rostered_together(duty, before, next) && !situation.has_left(next)).then(|| link.ride(here, leaves))
    })
}

/// To where the roster has a duty end, unless the member's next leg starts from where they are.
pub(super) fn ride_home(operation: &Operation, id: DutyId) -> Option<Ride> {
    let (situation, duty) = (operation.situation, &operation.situation.network.duties[id]);
    let last = operation.sectors(id).next_back().filter(|_| situation.network.has_rides())?.leg;
    let (here, home) = (operation.leg(last).destination, rostered_places(situation, duty).1);
    let next = situation.index.roster(duty.crew).filter(|next| *next > id).find_map(|it| operation.sectors(it).next());
    if here == home || next.is_some_and(|next| operation.leg(next.leg).origin == here) {
        return None;
    }
    let free = (operation.flights[last].arrival + situation.rules().operations.debriefing.0).max(situation.now);
    let soon = rides(situation, (here, home), free, last).filter(|it| it.departure <= free + LONGEST_WAIT_TO_GO_HOME);
    soon.min_by_key(|ride| (ride.arrival, ride.fare))
}
