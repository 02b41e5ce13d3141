//! A network that is being amended record by record. Other versions are seen through its ids, so that their records can
//! be compared with its own and copied into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::network::{
    AircraftId, AirportId, Booking, CrewId, Duty, Leg, LegId, Network, Ride, Sector, Shipment, numbered,
};
use model::time::Time;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Flies,
    Cancelled,
    /// Only another version has it.
    Absent,
}

/// The records that a plan can change.
#[derive(Clone, Default)]
pub(super) struct Records {
    /// Without those that the version lacks.
    pub legs: BTreeMap<LegId, (Presence, Leg)>,
    pub rosters: BTreeMap<CrewId, Vec<Duty>>,
    /// A journey goes by its booking and the arrival on its ticket. A stranded one has no legs.
    pub bookings: FxHashMap<(String, Time), Booking>,
    pub shipments: BTreeMap<String, Shipment>,
    /// Legs on an aircraft that the draft's fleet lacks, each with that aircraft. They stand with the fleet's first.
    pub strangers: BTreeMap<LegId, String>,
}

pub(super) struct Draft {
    /// Its legs are those of every version seen, and its duties, bookings and shipments are not kept up.
    pub network: Network,
    pub own: Records,
    ids: FxHashMap<String, LegId>,
    /// Cancelled legs whose names a flight has since taken.
    namesakes: Vec<Leg>,
}

impl Records {
    pub fn presence(&self, id: LegId) -> Presence {
        self.legs.get(&id).map_or(Presence::Absent, |(presence, _)| *presence)
    }

    pub fn flying(&self, id: LegId) -> Option<&Leg> {
        self.legs.get(&id).filter(|(presence, _)| *presence == Presence::Flies).map(|(_, leg)| leg)
    }

    pub fn roster(&self, member: CrewId) -> &[Duty] {
        self.rosters.get(&member).map_or(&[], Vec::as_slice)
    }

    /// Whether the leg is flown alike in both, or in neither.
    pub fn agrees_on(&self, other: &Self, id: LegId) -> bool {
        let flown = |leg: &Leg| (leg.departure, leg.arrival, leg.tail, leg.destination);
        self.flying(id).map(flown) == other.flying(id).map(flown)
    }

    /// The duties of a member that only this version has, and those that only the other has.
    pub fn duties_apart<'a>(&'a self, other: &'a Self, member: CrewId) -> [Vec<&'a Duty>; 2] {
        let only = |one: &'a [Duty], other: &[Duty]| one.iter().filter(|duty| !other.contains(duty)).collect();
        [only(self.roster(member), other.roster(member)), only(other.roster(member), self.roster(member))]
    }

    pub fn loads(&self) -> BTreeMap<LegId, i32> {
        let mut loads = BTreeMap::new();
        for booking in self.bookings.values() {
            booking.legs.iter().for_each(|leg| *loads.entry(*leg).or_default() += booking.passengers);
        }
        loads
    }
}

/// A release moves with every estimate of the last arrival, and makes it no other duty.
pub(super) fn is_same_duty(one: &Duty, other: &Duty) -> bool {
    (one.kind, one.start, one.report, &one.sectors) == (other.kind, other.start, other.report, &other.sectors)
}

impl Draft {
    pub fn of(network: &Network) -> Self {
        let ids = numbered(&network.legs).map(|(id, leg)| (network.name_of(leg), id)).collect();
        let mut draft = Self { network: network.clone(), own: Records::default(), ids, namesakes: Vec::new() };
        let has_namesake = |leg: &&Leg| draft.ids.contains_key(&network.name_of(leg));
        draft.namesakes = network.cancelled.iter().filter(has_namesake).cloned().collect();
        draft.own = draft.see(network);
        draft
    }

    pub fn name(&self, id: LegId) -> String {
        self.network.name_of(&self.network.legs[id])
    }

    pub fn find(&self, name: &str) -> Option<LegId> {
        self.ids.get(name).copied()
    }

    /// Members whom the draft lacks are left out.
    pub fn see(&mut self, other: &Network) -> Records {
        let airports: Vec<AirportId> = Vec::from_iter(other.airports.iter().map(|airport| {
            self.network.find_airport(&airport.code).unwrap_or_else(|| {
                self.network.airports.push(airport.clone());
                AirportId::from(self.network.airports.len() - 1)
            })
        }));
        let fleet: FxHashMap<String, AircraftId> =
            numbered(&self.network.aircraft).map(|(id, aircraft)| (aircraft.tail.clone(), id)).collect();
        let (mut records, mut ids) = (Records::default(), Vec::new());
        let flying = other.legs.iter().map(|leg| (Presence::Flies, leg));
        for (presence, theirs) in flying.chain(other.cancelled.iter().map(|leg| (Presence::Cancelled, leg))) {
            let (origin, destination) = (airports[theirs.origin], airports[theirs.destination]);
            let tail = &other.aircraft[theirs.tail].tail;
            let leg =
                Leg { origin, destination, tail: fleet.get(tail).copied().unwrap_or(AircraftId(0)), ..theirs.clone() };
            let id = *self.ids.entry(other.name_of(theirs)).or_insert_with(|| {
                self.network.legs.push(leg.clone());
                LegId::from(self.network.legs.len() - 1)
            });
            records.strangers.extend((!fleet.contains_key(tail)).then(|| (id, tail.clone())));
            records.legs.entry(id).or_insert((presence, leg));
            ids.push(id);
        }
        let members: FxHashMap<&str, CrewId> =
            numbered(&self.network.crew).map(|(id, it)| (it.id.as_str(), id)).collect();
        for duty in other.duties.iter() {
            let Some(&crew) = members.get(other.crew[duty.crew].id.as_str()) else { continue };
            let sectors = duty.sectors.iter().map(|sector| Sector { leg: ids[sector.leg], ..*sector }).collect();
            records.rosters.entry(crew).or_default().push(Duty {
                crew,
                airport: airports[duty.airport],
                sectors,
                ..duty.clone()
            });
        }
        let route = |legs: &[LegId]| Vec::from_iter(legs.iter().map(|leg| ids[*leg]));
        let ride = |ride: &Ride| Ride {
            origin: airports[ride.origin],
            destination: airports[ride.destination],
            ..ride.clone()
        };
        for booking in other.bookings.iter().chain(&other.stranded) {
            let seen = Booking {
                legs: route(&booking.legs),
                ride: booking.ride.as_deref().map(ride).map(Box::new),
                ..booking.clone()
            };
            records.bookings.insert((booking.id.clone(), booking.due), seen);
        }
        let shipments =
            other.shipments.iter().map(|it| (it.awb.clone(), Shipment { legs: route(&it.legs), ..it.clone() }));
        records.shipments.extend(shipments);
        records
    }

    /// Nobody travels beyond a leg that does not fly.
    pub fn finish(self) -> Network {
        let Self { mut network, own, namesakes, .. } = self;
        let mut moved: Vec<Option<LegId>> = vec![None; network.legs.len()];
        let having = |wanted: Presence| own.legs.iter().filter(move |(_, (presence, _))| *presence == wanted);
        let mut legs = Vec::from_iter(having(Presence::Flies).map(|(id, (_, leg))| (*id, leg)));
        legs.sort_by_key(|(id, leg)| (leg.departure, leg.arrival, leg.tail, *id));
        numbered(&legs).for_each(|(new, (old, _))| moved[*old] = Some(new));
        network.legs = legs.into_iter().map(|(_, leg)| leg.clone()).collect();
        network.cancelled = having(Presence::Cancelled).map(|(_, (_, leg))| leg.clone()).chain(namesakes).collect();

        let mut duties = Vec::from_iter(own.rosters.into_values().flatten());
        for duty in &mut duties {
            duty.sectors.retain_mut(|sector| moved[sector.leg].map(|leg| sector.leg = leg).is_some());
        }
        duties.sort();
        network.duties = Arc::new(duties);

        let route = |legs: &[LegId]| Vec::from_iter(legs.iter().map_while(|leg| moved[*leg]));
        let mut bookings = Vec::from_iter(own.bookings.into_values().map(|it| Booking { legs: route(&it.legs), ..it }));
        bookings.sort_by(|a, b| (&a.legs, &a.id, a.due).cmp(&(&b.legs, &b.id, b.due)));
        let (travelling, stranded) = bookings.into_iter().partition(|booking| !booking.legs.is_empty());
        (network.bookings, network.stranded) = (Arc::new(travelling), stranded);
        let shipments = own.shipments.into_values().map(|it| Shipment { legs: route(&it.legs), ..it });
        network.shipments = shipments.filter(|shipment| !shipment.legs.is_empty()).collect();
        network.slots.retain_mut(|slot| moved[slot.leg].map(|leg| slot.leg = leg).is_some());
        network.slots.sort();
        network
    }
}

/// Does to `onto` what turned `was` into `is`.
pub(super) fn carry_over<T: Clone + Ord>(onto: &mut Vec<T>, was: &[T], is: &[T]) {
    onto.retain(|record| is.contains(record) || !was.contains(record));
    let added = Vec::from_iter(is.iter().filter(|record| !was.contains(record) && !onto.contains(record)).cloned());
    onto.extend(added);
    onto.sort();
}

/// The hangar slots, and the seats with other carriers, that changed between two versions.
pub(super) fn carry_bookings_elsewhere(onto: &mut Network, was: &Network, is: &Network) {
    let slots = |other: &Network| {
        Vec::from_iter(other.hangar_slots.iter().filter_map(|slot| {
            let tail = onto.find_tail(&other.aircraft[slot.tail].tail).ok()?;
            Some(model::network::HangarSlot {
                tail,
                airport: onto.find_airport(other.code(slot.airport))?,
                ..slot.clone()
            })
        }))
    };
    let (before, after) = (slots(was), slots(is));
    carry_over(&mut onto.hangar_slots, &before, &after);
    let seats = |other: &Network| -> BTreeMap<(String, Time), i32> {
        other.other_flights.iter().map(|it| ((it.ride.number.clone(), it.ride.departure), it.seats)).collect()
    };
    let (before, after) = (seats(was), seats(is));
    for other in &mut onto.other_flights {
        let key = (other.ride.number.clone(), other.ride.departure);
        let taken = before.get(&key).zip(after.get(&key)).map_or(0, |(before, after)| before - after);
        other.seats = (other.seats - taken).max(0);
    }
}
