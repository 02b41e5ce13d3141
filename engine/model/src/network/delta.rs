//! The difference between two versions of a network, as the log stores it. It is as large as what changed, and gives the
//! later version back exactly, with every record in its place.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::message_log::{Brought, MessageLog, Notam, Observation, Record, Taf};
use super::{
    Aircraft, Airport, Booking, CrewMember, Defect, Duty, HangarSlot, Leg, LegId, Network, OtherFlight, Recalled,
    Shipment, Slot, Subject, Visibility,
};

/// A stretch of the later list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Run<T> {
    /// From one place in the earlier list up to another.
    Kept(usize, usize),
    /// With the place of the record that it stands for, if any.
    Put(T, Option<usize>),
}

/// `None` leaves the list as it is.
type Runs<T> = Option<Vec<Run<T>>>;
/// `None` takes an entry out.
type Entries<T> = BTreeMap<String, Option<T>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Delta {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    heard: Entries<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    airfields: Option<Box<Airfields>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<Box<Schedule>>,
}

/// What messages say of anything but a leg.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Airfields {
    weather: Entries<Observation>,
    forecasts: Entries<Taf>,
    notams: Entries<Notam>,
    renumbered: Option<BTreeSet<(String, String)>>,
    brought: Runs<(Brought, String)>,
    visibility: Runs<Visibility>,
    subjects: Runs<Subject>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Schedule {
    airports: Runs<Airport>,
    aircraft: Runs<Aircraft>,
    crew: Runs<CrewMember>,
    legs: Runs<Leg>,
    duties: Runs<Duty>,
    bookings: Runs<Booking>,
    shipments: Runs<Shipment>,
    slots: Runs<Slot>,
    defects: Runs<Defect>,
    hangar_slots: Runs<HangarSlot>,
    cancelled: Runs<Leg>,
    stranded: Runs<Booking>,
    other_flights: Runs<OtherFlight>,
    busiest: Option<Vec<u16>>,
    recalled: Entries<Recalled>,
}

/// A record that refers to legs by their places.
trait OnLegs: Clone + PartialEq {
    fn legs(&mut self) -> impl Iterator<Item = &mut LegId>;
}

impl OnLegs for Duty {
    fn legs(&mut self) -> impl Iterator<Item = &mut LegId> {
        self.sectors.iter_mut().map(|sector| &mut sector.leg)
    }
}

impl OnLegs for Booking {
    fn legs(&mut self) -> impl Iterator<Item = &mut LegId> {
        self.legs.iter_mut()
    }
}

impl OnLegs for Shipment {
    fn legs(&mut self) -> impl Iterator<Item = &mut LegId> {
        self.legs.iter_mut()
    }
}

impl OnLegs for Slot {
    fn legs(&mut self) -> impl Iterator<Item = &mut LegId> {
        std::iter::once(&mut self.leg)
    }
}

/// Where each earlier leg has gone, or `None` if all are in their places.
struct Places(Option<Vec<LegId>>);

impl Places {
    fn after(legs: &Runs<Leg>, count: usize) -> Self {
        let Some(runs) = legs else { return Self(None) };
        let sources = runs.iter().flat_map(|run| match *run {
            Run::Kept(from, until) => Vec::from_iter((from..until).map(Some)),
            Run::Put(_, source) => vec![source],
        });
        let mut places = vec![LegId(u32::MAX); count];
        for (place, source) in sources.enumerate() {
            source.and_then(|source| places.get_mut(source)).into_iter().for_each(|it| *it = place.into());
        }
        Self(Some(places).filter(|places| places.iter().enumerate().any(|(old, new)| new.index() != old)))
    }

    fn follow<T: OnLegs>(&self, records: &mut [T]) {
        let Some(places) = &self.0 else { return };
        records.iter_mut().flat_map(T::legs).for_each(|leg| *leg = places[*leg]);
    }

    fn runs<T: OnLegs, K: Hash + Eq>(&self, old: &[T], new: &[T], key: fn(&T) -> K) -> Runs<T> {
        if self.0.is_none() {
            return runs(old, new, key);
        }
        let mut old = old.to_vec();
        self.follow(&mut old);
        runs(&old, new, key)
    }
}

fn runs<T: Clone + PartialEq, K: Hash + Eq>(old: &[T], new: &[T], key: fn(&T) -> K) -> Runs<T> {
    if std::ptr::eq(old, new) || old == new {
        return None;
    }
    let mut places: FxHashMap<K, Vec<usize>> = FxHashMap::default();
    old.iter().enumerate().for_each(|(place, record)| places.entry(key(record)).or_default().push(place));
    let mut runs = Vec::new();
    for record in new {
        if let Some(Run::Kept(_, until)) = runs.last_mut()
            && old.get(*until) == Some(record)
        {
            *until += 1;
            continue;
        }
        let alike = places.get(&key(record)).map_or(&[][..], Vec::as_slice);
        runs.push(match alike.iter().find(|place| old[**place] == *record) {
            Some(&place) => Run::Kept(place, place + 1),
            None => Run::Put(record.clone(), alike.first().copied()),
        });
    }
    Some(runs)
}

/// For a short list, whose records need no key.
fn few<T: Clone + PartialEq>(old: &[T], new: &[T]) -> Runs<T> {
    runs(old, new, |_| ())
}

fn splice<T: Clone>(list: &mut Vec<T>, runs: &Runs<T>) -> Option<()> {
    let Some(runs) = runs else { return Some(()) };
    let mut new = Vec::with_capacity(list.len());
    for run in runs {
        match run {
            Run::Kept(from, until) => new.extend_from_slice(list.get(*from..*until)?),
            Run::Put(record, _) => new.push(record.clone()),
        }
    }
    *list = new;
    Some(())
}

fn entries<T: Clone + PartialEq>(old: &BTreeMap<String, T>, new: &BTreeMap<String, T>) -> Entries<T> {
    let gone = old.keys().filter(|name| !new.contains_key(*name)).map(|name| (name.clone(), None));
    let changed = new.iter().filter(|(name, value)| old.get(*name) != Some(value));
    gone.chain(changed.map(|(name, value)| (name.clone(), Some(value.clone())))).collect()
}

fn enter<T: Clone>(map: &mut BTreeMap<String, T>, entries: &Entries<T>) {
    for (name, value) in entries {
        match value {
            Some(value) => map.insert(name.clone(), value.clone()),
            None => map.remove(name),
        };
    }
}

impl Airfields {
    fn between(old: &Network, new: &Network) -> Option<Self> {
        let MessageLog { legs: _, weather, renumbered, brought, forecasts, notams } = &new.heard;
        let it = Self {
            weather: entries(&old.heard.weather, weather),
            forecasts: entries(&old.heard.forecasts, forecasts),
            notams: entries(&old.heard.notams, notams),
            renumbered: (old.heard.renumbered != *renumbered).then(|| renumbered.clone()),
            brought: few(&old.heard.brought, brought),
            visibility: few(&old.visibility, &new.visibility),
            subjects: few(&old.subjects, &new.subjects),
        };
        let lists = [it.renumbered.is_some(), it.brought.is_some(), it.visibility.is_some(), it.subjects.is_some()];
        (lists.contains(&true) || it.weather.len() + it.forecasts.len() + it.notams.len() > 0).then_some(it)
    }

    fn apply(&self, network: &mut Network) -> Option<()> {
        enter(&mut network.heard.weather, &self.weather);
        enter(&mut network.heard.forecasts, &self.forecasts);
        enter(&mut network.heard.notams, &self.notams);
        self.renumbered.iter().for_each(|renumbered| network.heard.renumbered.clone_from(renumbered));
        splice(&mut network.heard.brought, &self.brought)?;
        splice(&mut network.visibility, &self.visibility)?;
        splice(&mut network.subjects, &self.subjects)
    }
}

impl Schedule {
    fn between(old: &Network, new: &Network) -> Option<Self> {
        let name = |leg: &Leg| (leg.flight.clone(), leg.date, leg.origin);
        let legs = runs(&old.legs, &new.legs, name);
        let places = Places::after(&legs, old.legs.len());
        let it = Self {
            airports: few(&old.airports, &new.airports),
            aircraft: few(&old.aircraft, &new.aircraft),
            crew: few(&old.crew, &new.crew),
            duties: places.runs(&old.duties, &new.duties, |duty| (duty.crew, duty.start)),
            bookings: places.runs(&old.bookings, &new.bookings, |booking| booking.id.clone()),
            shipments: places.runs(&old.shipments, &new.shipments, |shipment| shipment.awb.clone()),
            slots: places.runs(&old.slots, &new.slots, |slot| slot.leg),
            defects: few(&old.defects, &new.defects),
            hangar_slots: few(&old.hangar_slots, &new.hangar_slots),
            cancelled: runs(&old.cancelled, &new.cancelled, name),
            stranded: runs(&old.stranded, &new.stranded, |booking| booking.id.clone()),
            other_flights: runs(&old.other_flights, &new.other_flights, |other| other.ride.departure),
            busiest: (old.busiest != new.busiest).then(|| new.busiest.clone()),
            recalled: entries(&old.recalled, &new.recalled),
            legs,
        };
        let changed = [
            it.airports.is_some() || it.aircraft.is_some() || it.crew.is_some() || it.legs.is_some(),
            it.duties.is_some() || it.bookings.is_some() || it.shipments.is_some() || it.slots.is_some(),
            it.defects.is_some() || it.hangar_slots.is_some() || it.cancelled.is_some() || it.stranded.is_some(),
            it.other_flights.is_some() || it.busiest.is_some() || !it.recalled.is_empty(),
        ];
        changed.contains(&true).then_some(it)
    }

    fn apply(&self, network: &mut Network) -> Option<()> {
        let places = Places::after(&self.legs, network.legs.len());
        if places.0.is_some() || self.duties.is_some() {
            places.follow(Arc::make_mut(&mut network.duties).as_mut_slice());
            splice(Arc::make_mut(&mut network.duties), &self.duties)?;
        }
        if places.0.is_some() || self.bookings.is_some() {
            places.follow(Arc::make_mut(&mut network.bookings).as_mut_slice());
            splice(Arc::make_mut(&mut network.bookings), &self.bookings)?;
        }
        places.follow(&mut network.shipments);
        places.follow(&mut network.slots);
        self.busiest.iter().for_each(|busiest| network.busiest.clone_from(busiest));
        enter(&mut network.recalled, &self.recalled);
        splice(&mut network.shipments, &self.shipments)?;
        splice(&mut network.slots, &self.slots)?;
        splice(&mut network.airports, &self.airports)?;
        splice(&mut network.aircraft, &self.aircraft)?;
        splice(&mut network.crew, &self.crew)?;
        splice(&mut network.legs, &self.legs)?;
        splice(&mut network.defects, &self.defects)?;
        splice(&mut network.hangar_slots, &self.hangar_slots)?;
        splice(&mut network.cancelled, &self.cancelled)?;
        splice(&mut network.stranded, &self.stranded)?;
        splice(&mut network.other_flights, &self.other_flights)
    }
}

fn put<T>(runs: &Runs<T>) -> impl Iterator<Item = &T> {
    runs.iter().flatten().filter_map(|run| if let Run::Put(record, _) = run { Some(record) } else { None })
}

impl Delta {
    /// `new` has come of `old` by messages and decisions, which leave the airline's settings and documents alone.
    pub fn between(old: &Network, new: &Network) -> Self {
        Self {
            heard: entries(&old.heard.legs, &new.heard.legs),
            airfields: Airfields::between(old, new).map(Box::new),
            schedule: Schedule::between(old, new).map(Box::new),
        }
    }

    /// `None`, with the network half changed, if that is not the one that it was made from.
    pub fn apply(&self, network: &mut Network) -> Option<()> {
        enter(&mut network.heard.legs, &self.heard);
        self.airfields.iter().try_for_each(|airfields| airfields.apply(network))?;
        self.schedule.iter().try_for_each(|schedule| schedule.apply(network))
    }

    pub fn is_empty(&self) -> bool {
        self.heard.is_empty() && self.airfields.is_none() && self.schedule.is_none()
    }

    /// If not, it holds only what messages have said, and every leg, duty and booking stays as and where it is.
    pub fn changes_the_schedule(&self) -> bool {
        self.schedule.is_some()
    }

    /// The legs, aircraft, crew and airports that it says something new of, by name. `network` is the one that it gives.
    pub fn subjects(&self, network: &Network) -> BTreeSet<String> {
        let mut names = BTreeSet::from_iter(self.heard.keys().cloned());
        names.extend(self.airfields.iter().flat_map(|it| it.weather.keys().cloned()));
        let notams = self.airfields.iter().flat_map(|it| it.notams.keys());
        names.extend(notams.filter_map(|name| name.split(' ').next()).map(str::to_owned));
        let Some(it) = &self.schedule else { return names };
        let legs = || put(&it.legs).chain(put(&it.cancelled));
        let booked = put(&it.bookings).flat_map(|booking| &booking.legs).map(|leg| &network.legs[*leg]);
        names.extend(legs().chain(booked).map(|leg| network.name_of(leg)));
        let tails = legs().map(|leg| leg.tail).chain(put(&it.defects).map(|defect| defect.tail));
        let tails = tails.chain(put(&it.hangar_slots).map(|slot| slot.tail)).map(|tail| &network.aircraft[tail]);
        names.extend(tails.chain(put(&it.aircraft)).map(|aircraft| aircraft.tail.clone()));
        let members = put(&it.duties).map(|duty| &network.crew[duty.crew]).chain(put(&it.crew));
        names.extend(members.map(|member| member.id.clone()));
        names
    }
}
