//! The operation minute by minute: where each aircraft and person is, and what each airport has handled.

use std::collections::{BTreeMap, BTreeSet};

use super::Audit;
use super::airports::{Runways, Way};
use super::fault::{Faults, Kind};
use super::records::{Leg, Minute, written};

const CREW_CONNECTION: Minute = 30;

/// Of an aircraft or a person.
struct Whereabouts<'a> {
    /// `None` in the air.
    airport: Option<&'a str>,
    last: Option<&'a Leg>,
}

impl<'a> Whereabouts<'a> {
    fn at(airport: &'a str) -> Self {
        Self { airport: Some(airport), last: None }
    }

    fn land(&mut self, leg: &'a Leg) {
        if self.last.is_some_and(|last| last.leg == leg.leg) {
            self.airport = Some(&leg.destination);
        }
    }

    fn leave(&mut self, leg: &'a Leg) -> Self {
        std::mem::replace(self, Self { airport: None, last: Some(leg) })
    }

    fn place(&self) -> &str {
        self.airport.unwrap_or("the air")
    }
}

struct Replay<'a> {
    audit: &'a Audit<'a>,
    aircraft: BTreeMap<&'a str, Whereabouts<'a>>,
    people: BTreeMap<&'a str, Whereabouts<'a>>,
    /// Legs that the timetable gives one aircraft in a row, with the time between them.
    published_turns: BTreeMap<(&'a str, &'a str, &'a str), Minute>,
}

pub(super) fn check(audit: &Audit, faults: &mut Faults) {
    let mut movements: BTreeMap<(Minute, Way), Vec<&Leg>> = BTreeMap::new();
    for leg in audit.after.flying() {
        movements.entry((leg.departure, Way::Departures)).or_default().push(leg);
        movements.entry((leg.arrival, Way::Arrivals)).or_default().push(leg);
    }
    // A real timetable can give one aircraft two legs in one minute; they are taken in the timetable's order.
    movements.values_mut().for_each(|legs| legs.sort_by_key(|leg| leg.arrival));
    let slots = &audit.after.hangar_slots;
    let minutes: BTreeSet<Minute> = movements.keys().map(|it| it.0).chain(slots.iter().map(|it| it.end)).collect();
    let (mut replay, mut runways) = (Replay::new(audit), Runways::new(audit));
    for minute in minutes.first().copied().unwrap_or(0)..=minutes.last().copied().unwrap_or(0) {
        let moving = |way| movements.get(&(minute, way)).into_iter().flatten();
        for leg in moving(Way::Arrivals) {
            replay.land(leg);
            runways.handle(leg, Way::Arrivals, faults);
        }
        for leg in moving(Way::Departures) {
            replay.leave(leg, faults);
            runways.handle(leg, Way::Departures, faults);
        }
        // What is under way may have been missed already, which no plan can help.
        for slot in slots.iter().filter(|slot| slot.start >= audit.now && (slot.start..slot.end).contains(&minute)) {
            let aircraft = &replay.aircraft[slot.tail.as_str()];
            let has_just_left = aircraft.last.is_some_and(|leg| leg.departure == minute);
            if aircraft.airport != Some(slot.airport.as_str()) && (minute == slot.start || has_just_left) {
                let (tail, place, at) = (&slot.tail, aircraft.place(), written(minute));
                faults
                    .add(Kind::Hangar, format!("{tail} is in {place} at {at}, not in the hangar at {}", slot.airport));
            }
        }
    }
}

impl<'a> Replay<'a> {
    fn new(audit: &'a Audit<'a>) -> Self {
        let airline = audit.airline;
        let mut published = Vec::from_iter(airline.timetable.values());
        published.sort_by_key(|leg| (&leg.tail, leg.departure, leg.arrival));
        let pairs = published.windows(2).filter(|pair| pair[0].tail == pair[1].tail);
        Self {
            audit,
            aircraft: airline.aircraft.values().map(|it| (&*it.tail, Whereabouts::at(&it.airport))).collect(),
            people: airline.crew.values().map(|it| (&*it.crew_id, Whereabouts::at(&it.base))).collect(),
            published_turns: pairs
                .map(|pair| ((&*pair[0].tail, &*pair[0].leg, &*pair[1].leg), pair[1].departure - pair[0].arrival))
                .collect(),
        }
    }

    fn land(&mut self, leg: &'a Leg) {
        self.aircraft.get_mut(&*leg.tail).unwrap().land(leg);
        leg.on_board().for_each(|id| self.people.get_mut(&**id).unwrap().land(leg));
    }

    fn leave(&mut self, leg: &'a Leg, faults: &mut Faults) {
        let mut fault = |kind, what: String| {
            if leg.departure >= self.audit.now {
                faults.add(kind, format!("{what} when {} leaves at {}", leg.leg, written(leg.departure)));
            }
        };
        let (tail, was) = (&*leg.tail, self.aircraft.get_mut(&*leg.tail).unwrap().leave(leg));
        // A gap or a short turn in the timetable may stay, but not grow.
        let as_published = was.last.filter(|last| last.kind == "scheduled");
        let allowed = as_published.and_then(|last| self.published_turns.get(&(tail, &*last.leg, &*leg.leg)));
        let turn = self.audit.airline.aircraft[tail].min_turn_minutes.min(allowed.copied().unwrap_or(Minute::MAX));
        if allowed.is_none() && was.airport != Some(leg.origin.as_str()) {
            fault(Kind::AircraftElsewhere, format!("{tail} is in {}", was.place()));
        } else if was.last.is_some_and(|last| leg.departure < last.arrival + turn) {
            fault(Kind::Turn, format!("{tail} has not had {turn} min to turn"));
        }
        for id in leg.on_board() {
            let was = self.people.get_mut(&**id).unwrap().leave(leg);
            if was.airport != Some(leg.origin.as_str()) {
                fault(Kind::CrewElsewhere, format!("{id} is in {}", was.place()));
            } else if was.last.is_some_and(|last| last.tail != tail && leg.departure < last.arrival + CREW_CONNECTION) {
                fault(Kind::CrewConnection, format!("{id} is still changing aircraft"));
            }
        }
    }
}
