//! Changes to one leg that keep the records which refer to it true.

use std::sync::Arc;

use super::records::Leg;
use super::{LegId, Network};
use crate::time::Time;

impl Network {
    /// The release of a duty that ends with the leg moves with its arrival.
    pub fn retime(&mut self, id: LegId, departure: Time, arrival: Time) {
        self.retime_each(&[(id, departure, arrival)]);
    }

    pub fn retime_each(&mut self, times: &[(LegId, Time, Time)]) {
        let mut later = vec![0; self.legs.len()];
        for &(id, departure, arrival) in times {
            let leg = &mut self.legs[id];
            later[id] = arrival - leg.arrival;
            (leg.retimed, leg.departure, leg.arrival) = (departure - leg.published(), departure, arrival);
        }
        if times.iter().any(|(id, ..)| later[*id] != 0) {
            for duty in Arc::make_mut(&mut self.duties) {
                duty.end = duty.end.map(|end| end + duty.sectors.last().map_or(0, |sector| later[sector.leg]));
            }
        }
    }

    /// In its place by time. The legs after it get new ids.
    pub fn insert_leg(&mut self, leg: Leg) {
        let place =
            self.legs.iter().position(|other| (other.published(), &other.flight) > (leg.departure, &leg.flight));
        let place = place.unwrap_or(self.legs.len());
        self.legs.insert(place, leg);
        self.leg_references().filter(|id| id.index() >= place).for_each(|id| id.0 += 1);
    }

    /// Unless a duty, a booking, a shipment or a slot has it. The legs after it get new ids.
    pub fn remove_unused_leg(&mut self, leg: LegId) -> bool {
        let is_unused = self.leg_references().all(|id| *id != leg);
        if is_unused {
            self.legs.remove(leg.index());
            self.leg_references().filter(|id| **id > leg).for_each(|id| id.0 -= 1);
        }
        is_unused
    }

    fn leg_references(&mut self) -> impl Iterator<Item = &mut LegId> {
        let worked =
            Arc::make_mut(&mut self.duties).iter_mut().flat_map(|duty| &mut duty.sectors).map(|sector| &mut sector.leg);
        worked
            .chain(Arc::make_mut(&mut self.bookings).iter_mut().flat_map(|booking| &mut booking.legs))
            .chain(self.shipments.iter_mut().flat_map(|shipment| &mut shipment.legs))
            .chain(self.slots.iter_mut().map(|slot| &mut slot.leg))
    }
}
