//! A network written out with names, for a chart. It holds no booking.

use std::collections::BTreeMap;

use model::cause::Cause;
use model::network::{AircraftId, DutyKind, Leg, LegId, Network, Role, numbered};
use model::plan::Flight;
use model::situation::Situation;
use model::time::{Time, Zone};
use schemars::JsonSchema;
use serde::Serialize;
use text::keywords;

#[derive(Clone, Serialize, JsonSchema)]
pub struct Timeline {
    airline: AirlineLine,
    /// The operation's time, for which the legs' states and expected times hold.
    now: Time,
    /// The first departure and the last arrival of the whole network.
    first: Time,
    last: Time,
    #[schemars(with = "BTreeMap<String, String>")]
    zones: BTreeMap<String, Zone>,
    pub(super) aircraft: Vec<AircraftLine>,
    pub(super) crew: Vec<CrewLine>,
    pub(super) legs: Vec<LegLine>,
    pub(super) duties: Vec<DutyLine>,
    pub(super) maintenance: Vec<SlotLine>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct AirlineLine {
    code: String,
    name: Option<String>,
    currency: String,
}

#[derive(Clone, Hash, Serialize, JsonSchema)]
pub(super) struct AircraftLine {
    tail: String,
    r#type: String,
    seats: Option<i32>,
    airport: String,
    remarks: String,
}

#[derive(Clone, Hash, Serialize, JsonSchema)]
pub(super) struct CrewLine {
    crew_id: String,
    role: Role,
    base: String,
    remarks: String,
}

keywords!(State {
    Scheduled = "scheduled", Delayed = "delayed", Departed = "departed", Arrived = "arrived", Diverted = "diverted",
    Cancelled = "cancelled",
    /// Nobody has cancelled it, but its aircraft will not come.
    WithoutAircraft = "without_aircraft",
});

/// And whether that is only assumed.
fn state(live: &Situation, id: LegId) -> (State, bool) {
    let (news, leg, flight) = (&live.news, &live.network.legs[id], live.waiting[id].flight);
    match () {
        () if flight.cancelled && news.cancelled.contains_key(&id) => (State::Cancelled, false),
        () if flight.cancelled => (State::WithoutAircraft, false),
        () if leg.is_diverted() => (State::Diverted, leg.bound_for.is_none() && news.advice.contains_key(&id)),
        () if news.landed.contains(&id) => (State::Arrived, false),
        () if news.flown.contains_key(&id) => (State::Departed, false),
        () if live.has_left(id) => (if flight.arrival <= live.now { State::Arrived } else { State::Departed }, true),
        () if flight.departure > leg.published() => (State::Delayed, false),
        () => (State::Scheduled, false),
    }
}

#[derive(Clone, Hash, Serialize, JsonSchema)]
pub(super) struct LegLine {
    leg: String,
    flight: String,
    origin: String,
    destination: String,
    pub(super) departure: Time,
    arrival: Time,
    /// The departure in the timetable.
    published: Time,
    tail: String,
    /// The aircraft in the timetable, if a decision or a message has given it another.
    #[serde(skip_serializing_if = "Option::is_none")]
    published_tail: Option<String>,
    cancelled: bool,
    /// The actual times where they are known, and otherwise the best estimate, with the knock-on of all that stands.
    expected_departure: Time,
    expected_arrival: Time,
    state: State,
    /// No message has said so: only the clock has passed its time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    assumed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    diverted_to: Option<String>,
    /// Where it was going, if a diversion has been approved and `destination` is its alternate.
    #[serde(skip_serializing_if = "Option::is_none")]
    bound_for: Option<Box<str>>,
    /// The first cause of its delay, diversion or cancellation.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cause>,
    passengers: i32,
    remarks: String,
}

#[derive(Clone, Hash, Serialize, JsonSchema)]
pub(super) struct DutyLine {
    crew_id: String,
    kind: DutyKind,
    pub(super) start: Time,
    end: Option<Time>,
    legs: Vec<String>,
    /// Those of the legs on which the member travels as a passenger.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    positioning: Vec<String>,
}

#[derive(Clone, Hash, Serialize, JsonSchema)]
pub(super) struct SlotLine {
    tail: String,
    airport: String,
    start: Time,
    end: Time,
}

fn published_tail<'a>(network: &'a Network, leg: &'a Leg) -> Option<&'a str> {
    let before_messages = || network.heard.legs.get(&network.name_of(leg))?.first_tail.as_deref();
    leg.published_tail.as_deref().or_else(before_messages).filter(|tail| *tail != network.aircraft[leg.tail].tail)
}

/// With the legs, duties and maintenance that reach into the window. `live` is the operation on that network.
pub fn timeline(network: &Network, live: &Situation, from: Option<Time>, until: Option<Time>) -> Timeline {
    let shows =
        |start: Time, end: Time| from.is_none_or(|from| end >= from) && until.is_none_or(|until| start <= until);
    let (code, tail) = (|id| network.code(id).to_owned(), |id: AircraftId| network.aircraft[id].tail.clone());
    let mut booked = vec![0; network.legs.len()];
    for booking in network.bookings.iter() {
        booking.legs.iter().for_each(|leg| booked[*leg] += booking.passengers);
    }
    let expected = |leg: &Leg, id: Option<LegId>| id.map_or(Flight::scheduled(leg), |id| live.waiting[id].flight);
    let state = |id: Option<LegId>| id.map_or((State::Cancelled, false), |id| state(live, id));
    let alternate = |id: LegId| Some(&live.network.legs[id]).filter(|leg| leg.is_diverted());
    let line = |leg: &Leg, id: Option<LegId>| LegLine {
        expected_departure: expected(leg, id).departure,
        expected_arrival: expected(leg, id).arrival,
        state: state(id).0,
        assumed: state(id).1,
        diverted_to: id.and_then(alternate).map(|leg| live.network.code(leg.destination).to_owned()),
        bound_for: leg.bound_for.clone(),
        cause: id.and_then(|id| live.waiting[id].cause),
        leg: network.name_of(leg),
        flight: leg.flight.clone(),
        origin: code(leg.origin),
        destination: code(leg.destination),
        departure: leg.departure,
        arrival: leg.arrival,
        published: leg.published(),
        tail: tail(leg.tail),
        published_tail: published_tail(network, leg).map(str::to_owned),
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
        now: live.now,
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
        legs: legs
            .filter(|(leg, id)| shows(leg.departure, leg.arrival.max(expected(leg, *id).arrival)))
            .map(|(leg, id)| line(leg, id))
            .collect(),
        duties: Vec::from_iter(duties.map(|duty| DutyLine {
            crew_id: network.crew[duty.crew].id.clone(),
            kind: duty.kind,
            start: duty.start,
            end: duty.end,
            legs: duty.sectors.iter().map(|sector| network.name_of(&network.legs[sector.leg])).collect(),
            positioning: Vec::from_iter(
                duty.sectors.iter().filter(|it| it.positioning).map(|it| network.name_of(&network.legs[it.leg])),
            ),
        })),
        maintenance: Vec::from_iter(slots.map(|slot| SlotLine {
            tail: tail(slot.tail),
            airport: code(slot.airport),
            start: slot.span.from,
            end: slot.span.until,
        })),
    }
}
