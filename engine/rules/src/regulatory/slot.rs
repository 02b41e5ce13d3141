//! A movement outside its slot needs the coordinator's consent.

use model::finding::{Agent, Legality, Verdicts};
use model::network::{AirportId, LegId, Movements};
use model::operation::Operation;
use model::situation::having;
use model::time::Time;

use super::{finding, verb};
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Movement(judge) };

fn judge(
    operation: &Operation,
    id: LegId,
    (movement, airport, time): (Movements, AirportId, Time),
    out: &mut Verdicts,
) {
    let situation = operation.situation;
    for slot in having(&situation.network.slots, |slot| slot.leg, id).iter().filter(|slot| slot.movement == movement) {
        let code = situation.network.code(airport);
        let (Some(earliest), Some(latest)) = (slot.earliest, slot.latest) else {
            out.unknown(|| {
                finding(operation, "slot", id, format!("An end of its slot at {code} is blank; fill it in"))
            });
            continue;
        };
        let margin = if time < earliest { time - earliest } else { latest - time };
        out.headline(if margin >= 0 { Legality::Legal } else { Legality::NeedsConsent }, Some(margin), || {
            let (at, from, to) = (situation.when(time), situation.when(earliest), situation.when(latest));
            finding(
                operation,
                "slot",
                id,
                format!("It {} {code} at {at}, and its slot runs from {from} to {to}", verb(movement)),
            )
            .consent(&format!("the slot coordinator at {code}"))
        });
    }
}
