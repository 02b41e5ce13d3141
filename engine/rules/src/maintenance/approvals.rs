//! An aircraft flies only what it is fit for: ETOPS, range and permitted airports.

use model::finding::{Agent, Legality, Verdicts};
use model::network::Kept;
use model::operation::Operation;

use super::finding;
use crate::rule::{Flown, Rule, Scope};

pub(super) const RULE: Rule = Rule {
    agent: Agent::Maintenance,
    cites: &[("ETOPS", "14 CFR 121.161, CAT.OP.MPA.140 and SPA.ETOPS")],
    scope: Scope::Flight(judge),
};

fn judge(operation: &Operation, Flown { tail, id, .. }: Flown, out: &mut Verdicts) {
    let (situation, leg) = (operation.situation, operation.leg(id));
    let (aircraft, flight) = (&situation.network.aircraft[tail], &leg.flight);
    let finding = |rule: &str, text: String| finding(operation, rule, id, text);
    match (leg.etops, aircraft.etops) {
        (Kept::No | Kept::Value(0), _) => {}
        (Kept::Blank, _) => {
            out.unknown(|| finding("ETOPS", format!("The etops_minutes of {flight} is blank; give 0 if it needs none")))
        }
        (Kept::Value(needed), Kept::Value(approved)) => {
            out.headline(if approved >= needed { Legality::Legal } else { Legality::Illegal }, None, || {
                finding(
                    "ETOPS",
                    format!("{flight} needs ETOPS {needed}, and the aircraft is approved for {approved} minutes"),
                )
                .against(needed, approved)
            })
        }
        (Kept::Value(needed), _) => out
            .unknown(|| finding("ETOPS", format!("{flight} needs ETOPS {needed}; give the aircraft's etops_minutes"))),
    }
    if aircraft.range_km.is_kept() {
        let distance = situation.airport(leg.origin).distance_km(situation.airport(leg.destination)).ceil() as i32;
        match aircraft.range_km.value() {
            Some(range) => out.require(distance <= range, || {
                finding("range", format!("{flight} is {distance} km, and the aircraft's range is {range} km"))
            }),
            None => out.unknown(|| finding("range", "Its range_km is blank; fill it in".into())),
        }
    }
    for airport in [leg.origin, leg.destination].into_iter().filter(|_| !aircraft.airports.is_empty()) {
        out.require(aircraft.airports.contains(&airport), || {
            finding("permitted airports", format!("May not use {}", situation.network.code(airport)))
        });
    }
}
