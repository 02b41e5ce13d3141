//! A diversion, written into a case's network as two ordinary legs, so that no rule needs a case for it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::News;
use crate::network::{AirportId, Leg, LegId, LegKind, Network, Sector};
use crate::time::Time;

#[derive(Clone, Copy)]
pub(crate) struct AlternateLanding {
    pub leg: LegId,
    pub airport: AirportId,
    pub arrival: Time,
}

impl News {
    /// Ends each leg where it lands, and adds a leg that carries its crew and load on. Gives those legs.
    pub(crate) fn divert(
        &mut self,
        network: &mut Arc<Network>,
        sequence: &mut Vec<LegId>,
        diversions: &[AlternateLanding],
    ) -> Vec<LegId> {
        if diversions.is_empty() {
            return Vec::new();
        }
        let (network, mut onward) = (Arc::make_mut(network), FxHashMap::default());
        for &AlternateLanding { leg: id, airport, arrival } in diversions {
            let (next, next_id) = (continuation(network, id, airport, arrival), LegId::from(network.legs.len()));
            self.detours.insert(next_id, next.arrival - network.legs[id].arrival);
            let leg = &mut network.legs[id];
            (leg.kind, leg.destination, leg.arrival, leg.held) = (LegKind::Diverted, airport, arrival, 0);
            network.legs.push(next);
            onward.insert(id, next_id);
        }
        let routes = Arc::make_mut(&mut network.bookings).iter_mut().map(|booking| &mut booking.legs);
        let routes = routes.chain(network.shipments.iter_mut().map(|shipment| &mut shipment.legs));
        for legs in routes.chain([sequence]).filter(|legs| legs.iter().any(|leg| onward.contains_key(leg))) {
            *legs = legs.iter().flat_map(|leg| [Some(leg), onward.get(leg)]).flatten().copied().collect();
        }
        for duty in Arc::make_mut(&mut network.duties) {
            if let Some(last) = duty.sectors.last().and_then(|sector| onward.get(&sector.leg)) {
                duty.end = duty.end.map(|end| end + self.detours[last]);
            }
            if duty.sectors.iter().any(|sector| onward.contains_key(&sector.leg)) {
                let next = |sector: &Sector| onward.get(&sector.leg).map(|&leg| Sector { leg, ..*sector });
                duty.sectors = duty.sectors.iter().flat_map(|sector| [Some(*sector), next(sector)]).flatten().collect();
            }
        }
        diversions.iter().map(|diversion| onward[&diversion.leg]).collect()
    }
}

fn continuation(network: &Network, id: LegId, airport: AirportId, landed: Time) -> Leg {
    let planned = &network.legs[id];
    let same_route = |leg: &&Leg| {
        (leg.origin, leg.destination, leg.kind, leg.held) == (airport, planned.destination, LegKind::Scheduled, 0)
    };
    let estimate = || network.airports[airport].estimated_block(&network.airports[planned.destination]);
    let block = network.legs.iter().find(same_route).map_or_else(estimate, Leg::block);
    let departure = landed + network.aircraft[planned.tail].min_turn.unwrap_or(0);
    let mut onward = Leg {
        kind: LegKind::Continuation,
        date: network.airports[airport].zone.date(departure),
        origin: airport,
        arrival: departure + block,
        departure,
        held: 0,
        bound_for: None,
        published_tail: None,
        ..planned.clone()
    };
    while network.legs.iter().any(|leg| (leg.origin, leg.date, &leg.flight) == (airport, onward.date, &onward.flight)) {
        onward.flight.push('D');
    }
    onward
}
