//! The travel, the rides and the nights away that a plan gives crew, which its changed legs alone do not show.

use model::money::Money;
use model::network::{CrewId, DutyId, Mode, Network, Ride, Sector, numbered};
use model::operation::Operation;
use model::time::Time;
use rules::roster::{Roster, Stay, stays};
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

/// A trip by road, by rail or on another airline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct RideView {
    pub mode: Mode,
    /// From `other_flights.csv`.
    pub number: Option<String>,
    pub origin: String,
    pub destination: String,
    pub departure: Time,
    pub arrival: Time,
    /// For each person.
    pub fare: Money,
}

impl RideView {
    pub fn of(network: &Network, ride: &Ride) -> Self {
        let (&Ride { mode, departure, arrival, fare, .. }, code) = (ride, |airport| network.code(airport).to_owned());
        let number = Some(ride.number.clone()).filter(|number| !number.is_empty());
        Self { mode, number, origin: code(ride.origin), destination: code(ride.destination), departure, arrival, fare }
    }

    /// With its dates in full, for those who are not in the room.
    pub fn describe(&self) -> String {
        let [leaves, arrives] = [self.departure, self.arrival].map(|time| time.brief(Time::default()));
        let name = self.number.as_deref().unwrap_or(self.mode.word());
        format!("{name} {}-{}, {leaves} to {arrives}", self.origin, self.destination)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CrewRide {
    pub crew_id: String,
    #[serde(flatten)]
    pub ride: RideView,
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

/// Those whose duties the plan touches.
fn rosters<'a>(operation: &'a Operation) -> impl Iterator<Item = (CrewId, Roster<'a>)> {
    let members = (0..operation.situation.network.crew.len()).map(CrewId::from);
    let touched = members.filter(|id| operation.situation.index.roster(*id).any(|duty| operation.touches_duty(duty)));
    touched.map(|id| (id, Roster::new(operation, id)))
}

pub(super) fn hotels(operation: &Operation) -> Vec<HotelView> {
    let network = &operation.situation.network;
    let each = rosters(operation).flat_map(|(id, roster)| stays(&roster, id).into_iter().map(move |stay| (id, stay)));
    let view = |(id, Stay { airport, from, until }): (CrewId, Stay)| HotelView {
        crew_id: network.crew[id].id.clone(),
        airport: network.code(airport).to_owned(),
        from,
        until,
    };
    each.map(view).collect()
}

pub(super) fn rides(operation: &Operation) -> Vec<CrewRide> {
    let network = &operation.situation.network;
    let each = rosters(operation)
        .flat_map(|(id, roster)| roster.periods.into_iter().flat_map(|it| it.rides).map(move |it| (id, it)));
    each.map(|(id, ride)| CrewRide { crew_id: network.crew[id].id.clone(), ride: RideView::of(network, &ride) })
        .collect()
}
