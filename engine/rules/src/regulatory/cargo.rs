//! What a hold may carry: its capacity, and the loading bans.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{Kept, LegId, Shipment, ShipmentId};
use model::operation::Operation;

use crate::instruments::{IATA, ICAO, MEL};
use crate::maintenance::deferrals;
use crate::rule::{Load, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[ICAO, IATA, MEL], scope: Scope::Load(judge) };

/// The rule and the reason that keep a shipment off a leg.
pub(crate) fn ban(operation: &Operation, leg: LegId, shipment: &Shipment) -> Option<(&'static str, &'static str)> {
    let (situation, flight) = (operation.situation, operation.flights[leg]);
    let restricted = |name: &str| {
        deferrals::restrictions(situation, flight.tail, flight.departure).any(|(_, restriction)| restriction == name)
    };
    let freighter_only = &situation.config.rules.on(operation.leg(leg).date).cargo.cargo_aircraft_only;
    Some(match () {
        () if operation.aircraft(leg).seats != Some(0) && freighter_only.iter().any(|code| shipment.has(code)) => {
            ("ICAO Doc 9284", "may only travel on a cargo aircraft")
        }
        () if restricted("no_cargo") => ("MEL restriction", "cannot go in a hold that a deferral has put out of use"),
        () if shipment.has("AVI") && restricted("no_live_animals") => {
            ("IATA Live Animals Regulations", "is live animals, and a deferral makes the hold unfit for them")
        }
        () if shipment.has("ICE") && restricted("no_dry_ice") => {
            ("MEL restriction", "holds dry ice, which a deferral rules out")
        }
        () if restricted("no_dangerous_goods") && shipment.is_dangerous() => {
            ("MEL restriction", "is dangerous goods, which a deferral rules out")
        }
        () => return None,
    })
}

/// The shipments that must come off a leg: the banned ones, then the least urgent until the rest fit.
pub fn to_offload(operation: &Operation, leg: LegId) -> Vec<ShipmentId> {
    let situation = operation.situation;
    let (booked, shipments) = (&situation.index.shipments_on[leg], &situation.network.shipments);
    if booked.is_empty() || !operation.flies(leg) || situation.has_left(leg) || !operation.touches_leg(leg) {
        return Vec::new();
    }
    let (mut off, mut kept): (Vec<ShipmentId>, Vec<ShipmentId>) =
        booked.iter().partition(|id| ban(operation, leg, &shipments[**id]).is_some());
    if let Some(mut room) = operation.aircraft(leg).hold_kg.value() {
        kept.sort_by_key(|id| {
            (!shipments[*id].has("AVI"), shipments[*id].endurance.is_none(), shipments[*id].deliver_by)
        });
        for id in kept {
            if shipments[id].weight_kg <= room { room -= shipments[id].weight_kg } else { off.push(id) }
        }
    }
    off
}

fn judge(operation: &Operation, leg: LegId, load: Load, out: &mut Verdicts) {
    if !out.enter(load.is_touched || load.is_reloaded) {
        return;
    }
    let situation = operation.situation;
    let on_board = operation.freight(leg).map(|id| &situation.network.shipments[id]);
    for shipment in on_board.clone() {
        let ban = ban(operation, leg, shipment);
        out.require(ban.is_none(), || {
            let (rule, reason) = ban.unwrap_or_default();
            Finding::new(rule, &shipment.awb, format!("On {}, it {reason}", operation.leg(leg).flight))
                .on(situation.name(leg))
                .input("codes", shipment.codes.join(" "))
        });
    }
    let weight: i64 = on_board.map(|shipment| i64::from(shipment.weight_kg)).sum();
    let finding = |text: String| {
        Finding::new("hold capacity", situation.name(leg), text).on(situation.name(leg)).input("cargo_kg", weight)
    };
    match operation.aircraft(leg).hold_kg {
        Kept::Value(room) => out
            .require(weight <= room.into(), || finding(format!("{weight} kg of cargo in a hold that takes {room} kg"))),
        Kept::Blank if weight > 0 => out.unknown(|| finding("The aircraft's hold_kg is blank; fill it in".into())),
        _ => {}
    }
}
