//! A network written out with names, for a chart. It holds no booking.

use std::collections::BTreeMap;

use model::network::{AircraftId, DutyKind, Leg, LegId, Network, Role, numbered};
use model::time::{Time, Zone};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct Timeline {
    airline: AirlineLine,
    /// The first departure and the last arrival of the whole network.
    first: Time,
    last: Time,
    #[schemars(with = "BTreeMap<String, String>")]
    zones: BTreeMap<String, Zone>,
    aircraft: Vec<AircraftLine>,
    crew: Vec<CrewLine>,
    legs: Vec<LegLine>,
    duties: Vec<DutyLine>,
    maintenance: Vec<SlotLine>,
}

#[derive(Serialize, JsonSchema)]
struct AirlineLine {
    code: String,
    name: Option<String>,
    currency: String,
}

#[derive(Serialize, JsonSchema)]
struct AircraftLine {
    tail: String,
    r#type: String,
    seats: Option<i32>,
    airport: String,
    remarks: String,
}

#[derive(Serialize, JsonSchema)]
struct CrewLine {
    crew_id: String,
    role: Role,
    base: String,
    remarks: String,
}

#[derive(Serialize, JsonSchema)]
struct LegLine {
    leg: String,
    flight: String,
    origin: String,
    destination: String,
    departure: Time,
    arrival: Time,
    /// The departure in the timetable.
    published: Time,
    tail: String,
    cancelled: bool,
    passengers: i32,
    remarks: String,
}

#[derive(Serialize, JsonSchema)]
struct DutyLine {
    crew_id: String,
    kind: DutyKind,
    start: Time,
    end: Option<Time>,
    legs: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct SlotLine {
    tail: String,
    airport: String,
    start: Time,
    end: Time,
}

/// With the legs, duties and maintenance that reach into the window.
pub fn timeline(network: &Network, from: Option<Time>, until: Option<Time>) -> Timeline {
    let shows =
        |start: Time, end: Time| from.is_none_or(|from| end >= from) && until.is_none_or(|until| start <= until);
    let (code, tail) = (|id| network.code(id).to_owned(), |id: AircraftId| network.aircraft[id].tail.clone());
    let mut booked = vec![0; network.legs.len()];
    for booking in network.bookings.iter() {
        booking.legs.iter().for_each(|leg| booked[*leg] += booking.passengers);
    }
    let line = |leg: &Leg, id: Option<LegId>| LegLine {
        leg: network.name_of(leg),
        flight: leg.flight.clone(),
        origin: code(leg.origin),
        destination: code(leg.destination),
        departure: leg.departure,
        arrival: leg.arrival,
        published: leg.published(),
        tail: tail(leg.tail),
        cancelled: id.is_none(),
        passengers: id.map_or(0, |id| booked[id]),
        remarks: leg.remarks.clone(),
    };
    let legs =
        numbered(&network.legs).map(|(id, leg)| (leg, Some(id))).chain(network.cancelled.iter().map(|leg| (leg, None)));
    let duties = network.duties.iter().filter(|duty| shows(duty.start, duty.end.unwrap_or(Time::NEVER)));
    let slots = network.hangar_slots.iter().filter(|slot| shows(slot.span.from, slot.span.until));
    let ((first, last), airline) = (network.period(), &network.airline);
    Timeline {
        airline: AirlineLine {
            code: airline.code.clone(),
            name: airline.name.clone(),
            currency: airline.currency.clone(),
        },
        first,
        last,
        zones: network.airports.iter().map(|airport| (airport.code.clone(), airport.zone.clone())).collect(),
        aircraft: Vec::from_iter(network.aircraft.iter().map(|aircraft| AircraftLine {
            tail: aircraft.tail.clone(),
            r#type: aircraft.model.clone(),
            seats: aircraft.seats,
            airport: code(aircraft.airport),
            remarks: aircraft.remarks.clone(),
        })),
        crew: Vec::from_iter(network.crew.iter().map(|member| CrewLine {
            crew_id: member.id.clone(),
            role: member.role,
            base: code(member.base),
            remarks: member.remarks.clone(),
        })),
        legs: legs.filter(|(leg, _)| shows(leg.departure, leg.arrival)).map(|(leg, id)| line(leg, id)).collect(),
        duties: Vec::from_iter(duties.map(|duty| DutyLine {
            crew_id: network.crew[duty.crew].id.clone(),
            kind: duty.kind,
            start: duty.start,
            end: duty.end,
            legs: duty.sectors.iter().map(|sector| network.name_of(&network.legs[sector.leg])).collect(),
        })),
        maintenance: Vec::from_iter(slots.map(|slot| SlotLine {
            tail: tail(slot.tail),
            airport: code(slot.airport),
            start: slot.span.from,
            end: slot.span.until,
        })),
    }
}
