//! The flights that a plan may add: ferries, and restarts from an alternate. They join the case's legs as cancelled
//! ones, so every rule judges them as it judges any other leg.

use std::cmp::Reverse;

use super::Situation;
use crate::network::{AircraftId, AirportId, FERRY, Kept, Leg, LegId, LegKind, Network, Ride, Subject, numbered};
use crate::time::{DAY, HOUR, Minutes, Time};

/// A leg that would wait this long may be better cancelled, which leaves an aircraft in the wrong place.
const LONG_WAIT: Minutes = 4 * HOUR;
const MOST_AIRPORTS_IN_NEED: usize = 10;
const MOST_HUBS: usize = 5;
const MOST_SPARES: usize = 8;
/// A route this short is within an hour of its own two airports on one engine.
const NO_ETOPS_KM: f64 = 1200.0;

pub(super) fn candidates(situation: &Situation) -> Vec<Leg> {
    let (network, now) = (&situation.network, situation.now);
    let needy = first_distinct(airports_in_need(situation), MOST_AIRPORTS_IN_NEED);
    let mut pairs = ways_to_hangars(situation);
    for there in needy.iter().copied().chain(sources(network, now)) {
        pairs.extend(needy.iter().flat_map(|&here| [(here, there), (there, here)]));
    }
    pairs.retain(|(origin, destination)| origin != destination);
    pairs.sort();
    pairs.dedup();
    let ferries = pairs.into_iter().map(|(origin, destination)| ferry(network, origin, destination, now));
    ferries.chain(situation.returns_after_diversions().map(|(id, bus)| restart(situation, id, &bus))).collect()
}

/// A leg flown from where the bus takes its passengers.
fn restart(situation: &Situation, id: LegId, bus: &Ride) -> Leg {
    let (network, planned) = (&situation.network, &situation.network.legs[id]);
    let route =
        ferry(network, bus.destination, planned.destination, bus.arrival + situation.usual_connection(bus.destination));
    let mut leg = Leg { flight: format!("{}D", planned.flight), kind: LegKind::Restart, tail: planned.tail, ..route };
    leg.requires.extend(planned.requires.iter().filter(|it| !leg.requires.contains(it)).cloned().collect::<Vec<_>>());
    while network.legs.iter().any(|other| (other.date, &other.flight) == (leg.date, &leg.flight)) {
        leg.flight.push('D');
    }
    leg
}

/// From wherever a disturbed aircraft could be left, to the hangar that expects it.
fn ways_to_hangars(situation: &Situation) -> Vec<(AirportId, AirportId)> {
    let (network, mut pairs) = (&situation.network, Vec::new());
    for slot in network.hangar_slots.iter().filter(|slot| slot.span.from > situation.now) {
        let rotation = situation.index.rotations[slot.tail].iter().copied();
        for id in rotation.filter(|id| situation.is_disturbed(*id) && network.legs[*id].departure < slot.span.until) {
            let leg = &network.legs[id];
            pairs.extend([(leg.origin, slot.airport), (leg.destination, slot.airport)]);
        }
    }
    pairs
}

fn first_distinct(airports: impl IntoIterator<Item = AirportId>, most: usize) -> Vec<AirportId> {
    let mut distinct = Vec::new();
    for airport in airports {
        if distinct.len() < most && !distinct.contains(&airport) {
            distinct.push(airport);
        }
    }
    distinct
}

/// Where a broken aircraft was to fly, and both ends of what is cancelled or diverted; then of what waits long.
fn airports_in_need(situation: &Situation) -> impl Iterator<Item = AirportId> {
    let (legs, news, tomorrow) = (&situation.network.legs, &situation.news, situation.now + DAY);
    let struck = move |&(id, leg): &(LegId, &Leg)| {
        let grounded = news.outages[leg.tail]
            .iter()
            .any(|outage| leg.arrival > outage.span.from && leg.departure < outage.span.until);
        (grounded && leg.departure < tomorrow) || news.cancelled.contains_key(&id) || leg.kind == LegKind::Continuation
    };
    let waits = move |&(id, leg): &(LegId, &Leg)| {
        leg.departure < tomorrow && situation.waiting[id].flight.departure - leg.departure >= LONG_WAIT
    };
    let in_need = numbered(legs).filter(struck).chain(numbered(legs).filter(waits));
    in_need.flat_map(|(_, leg)| [leg.origin, leg.destination])
}

/// The busiest airports, and those where an aircraft stands idle for the next day.
fn sources(network: &Network, now: Time) -> Vec<AirportId> {
    let mut departures = vec![0; network.airports.len()];
    let mut idle: Vec<Option<AirportId>> = network.aircraft.iter().map(|aircraft| Some(aircraft.airport)).collect();
    for leg in network.legs.iter().filter(|leg| leg.departure < now + DAY) {
        departures[leg.origin] += 1;
        idle[leg.tail] = idle[leg.tail].and((leg.departure < now).then_some(leg.destination));
    }
    let mut hubs: Vec<AirportId> =
        (0..departures.len()).map(AirportId::from).filter(|id| departures[*id] > 0).collect();
    hubs.sort_by_key(|id| Reverse(departures[*id]));
    hubs.truncate(MOST_HUBS);
    hubs.extend(first_distinct(idle.into_iter().flatten(), MOST_SPARES));
    hubs
}

pub fn ferry(network: &Network, origin: AirportId, destination: AirportId, now: Time) -> Leg {
    let (from, to) = (&network.airports[origin], &network.airports[destination]);
    let flown = network
        .legs
        .iter()
        .find(|leg| leg.kind == LegKind::Scheduled && (leg.origin, leg.destination) == (origin, destination));
    let unflown_etops = match () {
        () if !network.keeps(Subject::Etops) => Kept::No,
        () if from.distance_km(to) <= NO_ETOPS_KM => Kept::Value(0),
        () => Kept::Blank,
    };
    Leg {
        flight: format!("{FERRY}{}", to.code),
        date: from.zone.date(now),
        kind: LegKind::Ferry,
        origin,
        destination,
        departure: now,
        arrival: now + flown.map_or_else(|| from.estimated_block(to), Leg::block),
        tail: AircraftId(0),
        etops: flown.map_or(unflown_etops, |leg| leg.etops),
        requires: flown.map_or_else(Vec::new, |leg| leg.requires.clone()),
        remarks: String::new(),
        retimed: 0,
        held: 0,
        bound_for: None,
        published_tail: None,
    }
}
