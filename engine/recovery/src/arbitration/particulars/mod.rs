//! What a result must hold, beyond its legs and journeys, to be exported without the network.

mod lodging;

use formats::messages::Flights;
use jiff::civil::Date;
use model::cause::Cause;
use model::network::{BookingId, DutyId, HangarSlot, Leg, LegId, LegKind, numbered};
use model::operation::Operation;
use model::plan::{Journey, Plan};
use model::time::{Span, Time};
use rules::cost::passengers::arrival;
use rules::maintenance::hangar_slot;
use rules::roster::period;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use self::lodging::{CrewRide, RideView};
use self::lodging::{HotelView, SeatView};

/// `legs` and `journeys` are in the order of the plan's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Particulars {
    pub legs: Vec<Timetable>,
    pub journeys: Vec<Ticket>,
    pub calls: Vec<CallView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<SeatView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hotels: Vec<HotelView>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rides: Vec<CrewRide>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hangar_slots: Vec<MovedSlot>,
}

/// A hangar slot that maintenance control is asked to change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct MovedSlot {
    pub tail: String,
    pub airport: String,
    pub booked_from: Time,
    /// Both null if the schedule leaves no time for it, so that it must be booked anew.
    pub from: Option<Time>,
    pub until: Option<Time>,
}

impl Particulars {
    pub fn of(operation: &Operation, plan: &Plan) -> Option<Self> {
        let (situation, timetables) = (operation.situation, Timetables::new(operation));
        let ticket = |(id, journey): &(BookingId, Journey)| Ticket {
            booked: situation.network.bookings[*id].legs.iter().map(|leg| situation.name(*leg)).collect(),
            due: situation.network.bookings[*id].due,
            arrival: arrival(situation, &operation.flights, &journey.legs, journey.ride.as_deref())
                .filter(|_| !journey.stranded),
        };
        let moved = |(slot, span): (&HangarSlot, Option<Span>)| MovedSlot {
            tail: situation.network.aircraft[slot.tail].tail.clone(),
            airport: situation.network.code(slot.airport).to_owned(),
            booked_from: slot.span.from,
            from: span.map(|span| span.from),
            until: span.map(|span| span.until),
        };
        Some(Self {
            legs: operation
                .legs()
                .filter(|id| operation.is_changed(*id))
                .map(|id| timetables.of(id))
                .collect::<Option<_>>()?,
            journeys: plan.journeys.iter().map(ticket).collect(),
            calls: calls(operation),
            seats: lodging::seats(operation),
            hotels: lodging::hotels(operation),
            rides: lodging::rides(operation),
            hangar_slots: hangar_slot::moved(operation).map(moved).collect(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Ticket {
    /// The legs that the booking had before.
    pub booked: Vec<String>,
    /// The arrival on the ticket, and the new one.
    pub due: Time,
    pub arrival: Option<Time>,
}

/// A changed leg as other systems know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Timetable {
    /// A ferry has a number from 9000 that no other flight uses.
    pub flight: String,
    /// The UTC day on which the flight was to leave its first airport.
    #[schemars(with = "String")]
    pub day: Date,
    /// The flight has other legs too.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_part: bool,
    /// Before the plan, as are `arrival` and `tail`.
    pub departure: Time,
    pub arrival: Time,
    pub tail: String,
    /// Of the aircraft that the plan gives it.
    pub aircraft_type: String,
    /// Left out where an import estimated them.
    pub seats: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub premium_seats: Option<i32>,
    pub cause: Option<Cause>,
    /// An earlier plan had cancelled it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reinstated: bool,
    /// Crew whom the plan puts on it, and takes off it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joining: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leaving: Vec<String>,
}

/// A report time that is not the roster's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct CallView {
    pub crew_id: String,
    pub airport: String,
    pub report: Time,
    /// `standby`, `layover` or `retimed`.
    pub kind: String,
}

struct Timetables<'a> {
    operation: &'a Operation<'a>,
    flights: Flights,
}

impl<'a> Timetables<'a> {
    fn new(operation: &'a Operation<'a>) -> Self {
        let changed = || operation.legs().filter(|id| operation.is_changed(*id));
        let numbers: FxHashSet<&str> = changed().map(|id| operation.leg(id).flight.as_str()).collect();
        let has_ferry = changed().any(|id| operation.leg(id).is_ferry());
        let legs = operation.legs().filter(|id| match operation.leg(*id).kind {
            LegKind::Continuation => false,
            LegKind::Ferry | LegKind::Restart => operation.flies(*id),
            _ => has_ferry || numbers.contains(operation.leg(*id).flight.as_str()),
        });
        Self { operation, flights: Flights::of(&operation.situation.network, legs) }
    }

    fn of(&self, id: LegId) -> Option<Timetable> {
        let (operation, situation) = (self.operation, self.operation.situation);
        let (network, leg, aircraft) = (&situation.network, operation.leg(id), operation.aircraft(id));
        let is_onward = leg.kind == LegKind::Continuation;
        let diverted = || {
            let began = |other: &Leg| {
                (other.kind, other.destination) == (LegKind::Diverted, leg.origin)
                    && leg.flight.starts_with(&other.flight)
            };
            operation.legs().take_while(|other| *other != id).filter(|other| began(operation.leg(*other))).last()
        };
        let (flight, route) = self.flights.route_of(if is_onward { diverted()? } else { id })?;
        let leaves =
            if leg.kind.is_added() { operation.flights[id].departure } else { network.legs[route[0]].published() };
        let members = |duties: &[DutyId]| Vec::from_iter(duties.iter().map(|duty| operation.member(*duty).id.clone()));
        let (before, mut after) = (members(&situation.index.rostered_on[id]), members(&operation.crew_on[id]));
        after.retain(|_| operation.flies(id));
        let missing = |members: &[String], from: &[String]| {
            members.iter().filter(|member| !from.contains(member)).cloned().collect()
        };
        Some(Timetable {
            flight: flight.to_owned(),
            day: leaves.utc_date(),
            is_part: is_onward || route.len() > 1,
            departure: leg.departure,
            arrival: leg.arrival,
            tail: if leg.kind.is_added() { aircraft } else { &network.aircraft[leg.tail] }.tail.clone(),
            aircraft_type: aircraft.model.clone(),
            seats: network.known_seats(aircraft),
            reinstated: false,
            premium_seats: aircraft.premium_seats,
            cause: situation.waiting[id].cause,
            joining: missing(&after, &before),
            leaving: missing(&before, &after),
        })
    }
}

fn calls(operation: &Operation) -> Vec<CallView> {
    let network = &operation.situation.network;
    let call = |(id, duty): (DutyId, &model::network::Duty)| {
        let (report, _) = (operation.work[id].report, operation.sectors(id).next()?);
        let kind = match () {
            () if duty.after_layover => "layover",
            () if duty.kind.is_standby() && duty.sectors.is_empty() => "standby",
            () if report != duty.report => "retimed",
            () => return None,
        };
        let (crew_id, airport) =
            (operation.member(id).id.clone(), network.code(period(operation, id)?.from).to_owned());
        Some(CallView { crew_id, airport, report, kind: kind.to_owned() })
    };
    numbered(&network.duties).filter_map(call).collect()
}
