//! An aircraft is at the hangar in time for its slot.

use model::finding::{Agent, Finding, Verdicts};
use model::network::AircraftId;
use model::operation::Operation;
use model::situation::having;

use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Aircraft(judge) };

fn judge(operation: &Operation, tail: AircraftId, out: &mut Verdicts) {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let (rotation, touched) = (&operation.rotations[tail], out.in_scope);
    for slot in
        having(&network.hangar_slots, |slot| slot.tail, tail).iter().filter(|slot| slot.span.until > situation.now)
    {
        let last = rotation.iter().copied().rfind(|leg| operation.flights[*leg].departure < slot.span.until);
        let scheduled =
            situation.index.rotations[tail].iter().copied().rfind(|leg| network.legs[*leg].departure < slot.span.until);
        if !out.enter(
            touched
                && (slot.span.from <= situation.horizon
                    || last != scheduled
                    || last.is_some_and(|leg| operation.is_moved(leg))),
        ) {
            continue;
        }
        let (airport, opens) = (network.code(slot.airport), situation.when(slot.span.from));
        let finding = |text: String| Finding {
            leg: last.map(|leg| situation.name(leg)),
            ..Finding::new("hangar slot", &network.aircraft[tail].tail, text)
                .input("slot_start", slot.span.from)
                .input("slot_end", slot.span.until)
        };
        let place = operation.position(tail, slot.span.until);
        if place != slot.airport {
            out.require(false, || {
                finding(format!("Is at {} when its maintenance at {airport} is due at {opens}", network.code(place)))
            });
        } else if let Some(last) = last {
            let landing = operation.flights[last].arrival;
            out.margin(slot.span.from - landing, || {
                finding(format!(
                    "Lands at {} on {} for its maintenance at {airport} from {opens}",
                    situation.when(landing),
                    operation.leg(last).flight
                ))
            });
        }
    }
}
