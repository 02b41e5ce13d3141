//! The auditor's own copy of the operation, and a plan written into it.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::duties::{self, Duty};
use super::fault::{Faults, Kind};
use super::records::{Airline, Files, HangarSlot, Leg, Minute, Plan, minute, rows};

#[derive(Clone)]
pub(super) struct Operation {
    pub legs: BTreeMap<String, Leg>,
    pub hangar_slots: Vec<HangarSlot>,
    pub rosters: BTreeMap<String, Vec<Duty>>,
    pub bookings: BTreeMap<String, Booking>,
}

#[derive(Clone)]
pub(super) struct Booking {
    pub passengers: usize,
    pub legs: Vec<String>,
    pub origin: String,
    /// Where the airline is to take it: short of its ticket's end, once it has been stranded.
    pub destination: String,
}

#[derive(Deserialize)]
struct DutyRow {
    crew_id: String,
    kind: String,
    #[serde(deserialize_with = "minute")]
    start: Minute,
    #[serde(deserialize_with = "minute")]
    end: Minute,
    legs: String,
}

#[derive(Deserialize)]
struct BookingRow {
    booking_id: String,
    passengers: usize,
    legs: String,
}

impl Operation {
    pub fn read(files: &Files, airline: &Airline) -> Self {
        let names = |cell: &str| Vec::from_iter(cell.split_whitespace().map(|name| airline.full_name(name)));
        let mut legs = airline.timetable.clone();
        let mut rosters: BTreeMap<String, Vec<Duty>> = airline.crew.keys().map(|id| (id.clone(), Vec::new())).collect();
        for row in rows::<DutyRow>(files, "duties.csv") {
            let worked = names(&row.legs);
            worked.iter().for_each(|name| legs.get_mut(name).unwrap().crew.push(row.crew_id.clone()));
            let landed = worked.last().map(|name| legs[name].arrival);
            rosters.get_mut(&row.crew_id).unwrap().push(Duty::rostered(row.kind, row.start, row.end, worked, landed));
        }
        legs.values_mut().for_each(|leg| leg.crew.sort());
        let booking = |row: BookingRow| {
            let route = names(&row.legs);
            let (origin, destination) =
                (legs[&route[0]].origin.clone(), legs[route.last().unwrap()].destination.clone());
            (row.booking_id, Booking { passengers: row.passengers, legs: route, origin, destination })
        };
        let bookings = rows(files, "bookings.csv").into_iter().map(booking).collect();
        Self { bookings, legs, rosters, hangar_slots: rows(files, "maintenance.csv") }
    }

    pub fn flying(&self) -> impl Iterator<Item = &Leg> {
        self.legs.values().filter(|leg| !leg.cancelled)
    }

    /// `None` if the plan names what does not exist.
    pub fn with(&self, plan: &Plan, airline: &Airline, now: Minute, faults: &mut Faults) -> Option<Self> {
        let unknown = self.unknown_names(plan, airline);
        if !unknown.is_empty() {
            faults.add(Kind::Unreadable, format!("there is no {unknown:?}"));
            return None;
        }
        let mut after = self.clone();
        for leg in &plan.legs {
            let leg = self.as_kept(leg);
            after.legs.insert(leg.leg.clone(), leg);
        }
        for leg in plan.legs.iter().filter(|leg| leg.kind == "diverted") {
            let Some(onward) = plan.legs.iter().find(|onward| onward.continues(leg)) else { continue };
            for route in after.bookings.values_mut().map(|booking| &mut booking.legs) {
                let place = route.iter().position(|name| *name == leg.leg).filter(|_| !route.contains(&onward.leg));
                place.into_iter().for_each(|place| route.insert(place + 1, onward.leg.clone()));
            }
        }
        for journey in &plan.journeys {
            let booking = after.bookings.get_mut(&journey.booking_id)?;
            booking.legs.clone_from(&journey.legs);
            if journey.stranded {
                let reached = journey.legs.last().map_or(&booking.origin, |name| &after.legs[name].destination);
                booking.destination = reached.clone();
            }
        }
        // Only maintenance can move a slot.
        for moved in plan.particulars.hangar_slots.iter().filter(|_| plan.legality == "needs_consent") {
            after.hangar_slots.retain_mut(|slot| {
                let is_other = (&slot.tail, slot.start) != (&moved.tail, moved.booked_from);
                is_other
                    || moved
                        .from
                        .zip(moved.until)
                        .map(|(from, until)| (slot.start, slot.end) = (from.0, until.0))
                        .is_some()
            });
        }
        duties::write_in(&mut after, &plan.particulars.calls, now, faults);
        Some(after)
    }

    fn unknown_names<'a>(&self, plan: &'a Plan, airline: &Airline) -> BTreeSet<&'a String> {
        let is_added = |name: &String| {
            plan.legs.iter().any(|leg| leg.leg == *name && ["ferry", "continuation"].contains(&leg.kind.as_str()))
        };
        let travelled = plan.journeys.iter().flat_map(|journey| &journey.legs);
        let legs = plan.legs.iter().map(|leg| &leg.leg).chain(travelled);
        let called = plan.particulars.calls.iter().map(|call| &call.crew_id);
        let crew = plan.legs.iter().flat_map(Leg::on_board).chain(called);
        legs.filter(|name| !self.legs.contains_key(*name) && !is_added(name))
            .chain(plan.legs.iter().map(|leg| &leg.tail).filter(|tail| !airline.aircraft.contains_key(*tail)))
            .chain(crew.filter(|id| !airline.crew.contains_key(*id)))
            .chain(plan.journeys.iter().map(|it| &it.booking_id).filter(|id| !self.bookings.contains_key(*id)))
            .collect()
    }

    /// Results call whatever has been approved `scheduled`, and number a second ferry on a route when it is approved.
    fn as_kept(&self, listed: &Leg) -> Leg {
        let mut leg = Leg { block: listed.arrival - listed.departure, ..listed.clone() };
        leg.crew.sort();
        leg.positioning.sort();
        while leg.kind == "ferry" && self.legs.get(&leg.leg).is_some_and(|taken| !taken.cancelled) {
            leg.leg = leg.leg.replacen('/', "2/", 1);
        }
        if let Some(old) = self.legs.get(&leg.leg).filter(|_| leg.kind != "ferry") {
            if old.destination == leg.destination {
                leg.block = old.block;
            }
            if leg.kind == "scheduled" {
                leg.kind.clone_from(&old.kind);
            }
        }
        leg
    }
}
