//! When a shipment arrives, what that costs, and the later flights for one that is left behind.

use model::money::Money;
use model::network::{AirportId, Kept, LegId, LegKind, Shipment, ShipmentId};
use model::operation::Operation;
use model::situation::Situation;
use model::time::{Minutes, Time};
use rustc_hash::FxHashMap;

use crate::regulatory::cargo;

pub struct Delivery {
    /// An assumption when it is `stranded`.
    pub arrival: Time,
    /// No flight of the airline's takes it there.
    pub stranded: bool,
    pub rehandled: bool,
    /// When its packing or its animals give out.
    pub lasts_until: Option<Time>,
    pub late: bool,
    pub spoilt: bool,
    /// The Montreal Convention's cap, where it applies.
    pub cap: Option<Money>,
    pub cost: Money,
}

/// Whether the booked legs all fly and connect.
fn connects(operation: &Operation, shipment: &Shipment) -> bool {
    let situation = operation.situation;
    let transfer = |pair: &[LegId]| {
        let (before, next) = (operation.flights[pair[0]], operation.flights[pair[1]]);
        let usual = situation.rules().operations.cargo_connection.0;
        next.departure - before.arrival
            >= if before.tail == next.tail { 0 } else { usual.min(situation.scheduled_gap(pair[0], pair[1])) }
    };
    shipment.legs.iter().all(|leg| operation.flies(*leg)) && shipment.legs.windows(2).all(transfer)
}

fn endurance(situation: &Situation, shipment: &Shipment) -> Option<Minutes> {
    shipment.endurance.or(shipment.has("AVI").then(|| situation.rules().cargo.animal_endurance.0))
}

impl Delivery {
    /// `None` for a shipment that nothing touches.
    pub fn of(operation: &Operation, id: ShipmentId) -> Option<Self> {
        let (situation, shipment) = (operation.situation, &operation.situation.network.shipments[id]);
        if !operation.offloaded[id] && !shipment.legs.iter().any(|leg| operation.is_moved(*leg)) {
            return None;
        }
        let (first, last) = (operation.leg(*shipment.legs.first()?), operation.leg(*shipment.legs.last()?));
        let (prices, rules) = (situation.prices(), &situation.config.rules.on(first.date).cargo);
        let rehandled = operation.offloaded[id] || !connects(operation, shipment);
        let reloaded = operation.reloaded.iter().find(|(other, _)| *other == id).map(|(_, legs)| legs);
        let landed = if rehandled { reloaded } else { Some(&shipment.legs) }
            .and_then(|legs| legs.last())
            .map(|leg| operation.flights[*leg].arrival);
        let arrival =
            landed.unwrap_or(last.arrival.max(situation.now) + (prices.factors.stranded_cargo_hours * 60.0) as Minutes);
        // A limit that the schedule itself misses is not the disruption's doing.
        let passes = |limit: Time| arrival > limit && (last.arrival <= limit || last.kind == LegKind::Continuation);
        let lasts_until = endurance(situation, shipment).map(|lasts| first.departure + lasts);
        let (late, spoilt) = (shipment.deliver_by.is_some_and(passes), lasts_until.is_some_and(passes));
        let international = situation.airport(first.origin).country != situation.airport(last.destination).country;
        let cap = (international && !shipment.declared_value)
            .then(|| prices.convert(Money::whole(rules.montreal_sdr_per_kg.into()) * shipment.weight_kg, "XDR"));
        let value = shipment.value.unwrap_or(prices.amounts.cargo_value_kg * shipment.weight_kg);
        let loss = match () {
            () if spoilt && !shipment.has("AVI") => value,
            () if late => value.scaled(prices.factors.late_cargo_claim),
            () => Money::ZERO,
        };
        let cost = cap.map_or(loss, |cap| loss.min(cap))
            + prices.amounts.animal_care * i32::from(spoilt && shipment.has("AVI"))
            + prices.amounts.cargo_handling_kg * (shipment.weight_kg * i32::from(rehandled));
        Some(Self { arrival, stranded: landed.is_none(), rehandled, lasts_until, late, spoilt, cap, cost })
    }
}

/// Takes off what has missed its flights, and gives everything that is off the earliest flights with room for it:
/// direct, or by way of the airports that it was booked through. The most urgent go first.
pub fn reload(operation: &mut Operation) {
    let (situation, shipments) = (operation.situation, &operation.situation.network.shipments);
    let disturbed = |shipment: &Shipment| {
        shipment.legs.iter().any(|leg| operation.is_moved(*leg)) && !connects(operation, shipment)
    };
    let mut off: Vec<ShipmentId> = (0..shipments.len())
        .map(ShipmentId::from)
        .filter(|id| operation.offloaded[*id] || disturbed(&shipments[*id]))
        .collect();
    off.iter().for_each(|id| operation.offloaded[*id] = true);
    off.sort_by_key(|id| (endurance(situation, &shipments[*id]).is_none(), shipments[*id].deliver_by));
    let mut routes: FxHashMap<(AirportId, AirportId), Vec<LegId>> = FxHashMap::default();
    for leg in
        operation.legs().filter(|leg| !off.is_empty() && operation.flies(*leg) && !operation.leg(*leg).is_ferry())
    {
        routes.entry((operation.leg(leg).origin, operation.leg(leg).destination)).or_default().push(leg);
    }
    routes.values_mut().for_each(|legs| legs.sort_by_key(|leg| operation.flights[*leg].arrival));
    for id in off {
        let shipment = &shipments[id];
        let (flown, ahead) =
            shipment.legs.split_at(shipment.legs.iter().take_while(|leg| situation.has_left(**leg)).count());
        let Some(next) = ahead.first().map(|leg| operation.leg(*leg)) else { continue };
        let transfer = situation.rules().operations.cargo_connection.0;
        let ready = flown
            .last()
            .map_or(next.departure, |leg| operation.flights[*leg].arrival + transfer)
            .max(situation.now + transfer);
        let stops: Vec<AirportId> = ahead.iter().map(|leg| operation.leg(*leg).destination).collect();
        let by_way_of = |stops: &[AirportId]| {
            let (mut here, mut ready, mut legs) = (next.origin, ready, Vec::new());
            for &stop in stops {
                let fits = |leg: &&LegId| {
                    operation.flights[**leg].departure >= ready
                        && situation.elsewhere.allows_route(&shipment.legs, &[**leg])
                        && has_room(operation, **leg, shipment)
                };
                let leg = *routes.get(&(here, stop))?.iter().find(fits)?;
                (here, ready) = (stop, operation.flights[leg].arrival + transfer);
                legs.push(leg);
            }
            Some((ready, legs))
        };
        if let Some((_, legs)) = [&stops[stops.len() - 1..], &stops].into_iter().filter_map(by_way_of).min() {
            operation.reloaded.push((id, legs));
        }
    }
    operation.reloaded.sort();
}

fn has_room(operation: &Operation, leg: LegId, shipment: &Shipment) -> bool {
    let on_board = operation.freight(leg).map(|id| &operation.situation.network.shipments[id]);
    let room = match operation.aircraft(leg).hold_kg {
        Kept::No => true,
        Kept::Blank => false,
        Kept::Value(room) => {
            on_board.clone().map(|other| i64::from(other.weight_kg)).sum::<i64>() + i64::from(shipment.weight_kg)
                <= room.into()
        }
    };
    room && on_board.chain([shipment]).all(|shipment| cargo::ban(operation, leg, shipment).is_none())
}
