//! A few aircraft's part of a network, as a network of its own, so that news of one flight costs the same however large
//! the airline is.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::network::message_log::{MessageLog, Record};
use crate::network::{
    AircraftId, Booking, BookingId, CrewId, Defect, Duty, DutyId, HangarSlot, Leg, LegId, Network, Sector, Shipment,
    ShipmentId, Slot, numbered,
};
use crate::situation::{busiest, having};

/// Holds for as long as no leg, duty or booking changes.
pub struct Lookup {
    rotations: Vec<Vec<LegId>>,
    rostered_on: Vec<Vec<DutyId>>,
    /// Only those that connect, since a delay can break nothing else of a booking.
    bookings_on: Vec<Vec<BookingId>>,
    shipments_on: Vec<Vec<ShipmentId>>,
    busiest: Vec<u16>,
}

fn places<I: Copy + Ord + From<usize>>(kept: &BTreeSet<I>) -> BTreeMap<I, I> {
    kept.iter().enumerate().map(|(place, id)| (*id, place.into())).collect()
}

impl Lookup {
    pub fn new(network: &Network) -> Self {
        let mut it = Self {
            rotations: vec![Vec::new(); network.aircraft.len()],
            rostered_on: vec![Vec::new(); network.legs.len()],
            bookings_on: vec![Vec::new(); network.legs.len()],
            shipments_on: vec![Vec::new(); network.legs.len()],
            busiest: busiest(network),
        };
        numbered(&network.legs).for_each(|(id, leg)| it.rotations[leg.tail].push(id));
        for (id, duty) in numbered(&network.duties) {
            duty.sectors.iter().for_each(|sector| it.rostered_on[sector.leg].push(id));
        }
        for (id, booking) in numbered(&network.bookings).filter(|(_, booking)| booking.legs.len() > 1) {
            booking.legs.iter().for_each(|leg| it.bookings_on[*leg].push(id));
        }
        for (id, shipment) in numbered(&network.shipments) {
            shipment.legs.iter().for_each(|leg| it.shipments_on[*leg].push(id));
        }
        it
    }

    /// Every leg of these aircraft. For those of them that are `watched` it has the crews with their whole rosters, the
    /// passengers and cargo that connect, and the legs that these go on to. Airports keep their ids.
    pub fn excerpt(&self, network: &Network, tails: &BTreeSet<AircraftId>, watched: impl Fn(&Leg) -> bool) -> Network {
        let mut legs: BTreeSet<LegId> = tails.iter().flat_map(|tail| &self.rotations[*tail]).copied().collect();
        let own = Vec::from_iter(legs.iter().copied().filter(|leg| watched(&network.legs[*leg])));
        let on_board = own.iter().flat_map(|leg| &self.rostered_on[*leg]);
        let members: BTreeSet<CrewId> = on_board.map(|duty| network.duties[*duty].crew).collect();
        let duties = || members.iter().flat_map(|member| having(&network.duties, |duty| duty.crew, *member));
        let bookings = BTreeSet::from_iter(own.iter().flat_map(|leg| &self.bookings_on[*leg]));
        let shipments = BTreeSet::from_iter(own.iter().flat_map(|leg| &self.shipments_on[*leg]));
        legs.extend(duties().flat_map(|duty| &duty.sectors).map(|sector| sector.leg));
        legs.extend(bookings.iter().flat_map(|id| &network.bookings[**id].legs));
        legs.extend(shipments.iter().flat_map(|id| &network.shipments[**id].legs));
        let fleet = legs.iter().map(|leg| network.legs[*leg].tail).chain(tails.iter().copied()).collect();
        let (leg_at, tail_at, member_at) = (places(&legs), places(&fleet), places(&members));
        let route = |legs: &[LegId]| Vec::from_iter(legs.iter().map(|leg| leg_at[leg]));
        let duty = |duty: &Duty| {
            let sectors = duty.sectors.iter().map(|sector| Sector { leg: leg_at[&sector.leg], ..*sector }).collect();
            Duty { crew: member_at[&duty.crew], sectors, ..duty.clone() }
        };
        let names = Vec::from_iter(legs.iter().map(|leg| network.name_of(&network.legs[*leg])));
        let defects = tails.iter().flat_map(|tail| having(&network.defects, |defect| defect.tail, *tail));
        let hangar_slots = network.hangar_slots.iter().filter(|slot| tails.contains(&slot.tail));
        let slots = own.iter().flat_map(|leg| having(&network.slots, |slot| slot.leg, *leg));
        Network {
            aircraft: fleet.iter().map(|tail| network.aircraft[*tail].clone()).collect(),
            legs: Vec::from_iter(
                legs.iter().map(|id| &network.legs[*id]).map(|leg| Leg { tail: tail_at[&leg.tail], ..leg.clone() }),
            ),
            crew: members.iter().map(|member| network.crew[*member].clone()).collect(),
            duties: Arc::new(duties().map(duty).collect()),
            bookings: Arc::new(Vec::from_iter(
                bookings
                    .iter()
                    .map(|id| &network.bookings[**id])
                    .map(|booking| Booking { legs: route(&booking.legs), ..booking.clone() }),
            )),
            shipments: Vec::from_iter(
                shipments
                    .iter()
                    .map(|id| &network.shipments[**id])
                    .map(|shipment| Shipment { legs: route(&shipment.legs), ..shipment.clone() }),
            ),
            defects: defects.map(|it| Defect { tail: tail_at[&it.tail], ..it.clone() }).collect(),
            hangar_slots: hangar_slots.map(|it| HangarSlot { tail: tail_at[&it.tail], ..it.clone() }).collect(),
            slots: slots.map(|it| Slot { leg: leg_at[&it.leg], ..it.clone() }).collect(),
            heard: network.heard.of_legs(named(&network.heard.legs, &names)),
            recalled: named(&network.recalled, &names),
            busiest: self.busiest.clone(),
            ..network.without_flying()
        }
    }
}

fn named<T: Clone>(all: &BTreeMap<String, T>, names: &[String]) -> BTreeMap<String, T> {
    names.iter().filter_map(|name| Some((name.clone(), all.get(name)?.clone()))).collect()
}

impl MessageLog {
    fn of_legs(&self, legs: BTreeMap<String, Record>) -> Self {
        let Self { legs: _, weather, renumbered, brought, forecasts, notams } = self;
        let (weather, renumbered, brought) = (weather.clone(), renumbered.clone(), brought.clone());
        Self { legs, weather, renumbered, brought, forecasts: forecasts.clone(), notams: notams.clone() }
    }
}

impl Network {
    /// The airline and its airports, with no fleet, crew or flights.
    pub fn without_flying(&self) -> Self {
        let (aircraft, legs, crew, duties, bookings, shipments, defects, hangar_slots, slots) = Default::default();
        let (cancelled, stranded, notices, documents, warnings, other_flights, heard, recalled) = Default::default();
        Self {
            airline: self.airline.clone(),
            airports: self.airports.clone(),
            curfews: self.curfews.clone(),
            capacities: self.capacities.clone(),
            visibility: self.visibility.clone(),
            subjects: self.subjects.clone(),
            own_rules: self.own_rules.clone(),
            own_prices: self.own_prices.clone(),
            alternates: self.alternates.clone(),
            ground_links: self.ground_links.clone(),
            outage_lengths: self.outage_lengths.clone(),
            own_handoffs: None,
            own_prompts: None,
            turns: None,
            busiest: Vec::new(),
            aircraft,
            legs,
            crew,
            duties,
            bookings,
            shipments,
            defects,
            hangar_slots,
            slots,
            cancelled,
            stranded,
            notices,
            documents,
            warnings,
            other_flights,
            heard,
            recalled,
        }
    }
}
