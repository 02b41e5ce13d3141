//! The travel and the nights away that a plan gives crew, which its changed legs alone do not show.

use model::network::{AirportId, CrewId, DutyId, Sector, numbered};
use model::operation::Operation;
use model::time::Time;
use rules::roster::{Roster, rostered_places, whereabouts};
use serde::{Deserialize, Serialize};

/// A new seat as a passenger, or a leg to work where the roster had such a seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct SeatView {
    pub crew_id: String,
    pub leg: String,
    /// Such as `ZZ412 FRA-LIS`.
    pub flight: String,
    pub departure: Time,
    pub arrival: Time,
    pub tail: String,
    pub positioning: bool,
}

/// A rest away from base that the roster does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct HotelView {
    pub crew_id: String,
    pub airport: String,
    pub from: Time,
    /// The next report there. `None` if the plan has no way on for the member.
    pub until: Option<Time>,
}

pub(super) fn seats(operation: &Operation) -> Vec<SeatView> {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut seats = Vec::new();
    for (id, duty) in numbered::<DutyId, _>(&network.duties) {
        let had =
            |sector: Sector| situation.index.roster(duty.crew).any(|own| network.duties[own].sectors.contains(&sector));
        let is_new = |sector: &Sector| {
            !duty.sectors.contains(sector)
                && !had(*sector)
                && (sector.positioning || had(Sector { positioning: true, ..*sector }))
        };
        seats.extend(operation.sectors(id).filter(is_new).map(|Sector { leg, positioning }| {
            let (own, flight) = (operation.leg(leg), operation.flights[leg]);
            let number = if own.is_ferry() { "the ferry" } else { &own.flight };
            SeatView {
                crew_id: operation.member(id).id.clone(),
                leg: situation.name(leg),
                flight: format!("{number} {}-{}", network.code(own.origin), network.code(own.destination)),
                departure: flight.departure,
                arrival: flight.arrival,
                tail: operation.aircraft(leg).tail.clone(),
                positioning,
            }
        }));
    }
    seats
}

pub(super) fn hotels(operation: &Operation) -> Vec<HotelView> {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut hotels = Vec::new();
    for (id, member) in numbered::<CrewId, _>(&network.crew) {
        if !situation.index.roster(id).any(|duty| operation.touches_duty(duty)) {
            continue;
        }
        let roster = Roster::new(operation, id);
        let (places, is_left_away) = whereabouts(&roster, id);
        let flies = |duty: DutyId| operation.sectors(duty).next().is_some();
        let mut stays: Vec<(AirportId, Time, Option<Time>)> = Vec::new();
        let (mut released, mut place) = (situation.now, None);
        for (index, (period, before)) in roster.periods.iter().zip(places).enumerate() {
            let is_booked = |at: AirportId, until| stays.last().is_some_and(|stay| (stay.0, stay.2) == (at, until));
            let ends = if flies(period.id) { period.to } else { before };
            let next = roster.periods[index + 1..].iter().find(|next| flies(next.id));
            let until = next.filter(|next| next.from == ends).map(|next| next.report);
            let is_elsewhere = operation.touches_duty(period.id) && ends != rostered_places(situation, period.duty).1;
            let layover = period.duty.after_layover && !is_booked(period.from, Some(period.report));
            let stop = is_elsewhere && !is_booked(ends, until);
            stays.extend(layover.then_some((period.from, released, Some(period.report))));
            (released, place) = (period.release.max(situation.now), Some(ends));
            stays.extend(stop.then_some((ends, released, until)));
        }
        // A duty that has lost all its legs before it began has no period.
        if is_left_away && stays.last().is_none_or(|stay| stay.2.is_some()) {
            let first =
                situation.index.roster(id).map(|duty| rostered_places(situation, &network.duties[duty]).0).next();
            stays.extend(place.or(first).map(|place| (place, released, None)));
        }
        hotels.extend(stays.into_iter().filter(|(place, ..)| *place != member.base).map(|(place, from, until)| {
            HotelView { crew_id: member.id.clone(), airport: network.code(place).to_owned(), from, until }
        }));
    }
    hotels
}
