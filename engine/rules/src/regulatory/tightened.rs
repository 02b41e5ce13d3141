//! No leg moves where a remark or notice forbids it.

use model::finding::{Agent, Verdicts};
use model::network::LegId;
use model::operation::Operation;
use model::situation::Target;

use crate::rule::{Rule, Scope};
use crate::tightening::forbidden;

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Departure(judge) };

fn judge(operation: &Operation, leg: LegId, out: &mut Verdicts) {
    let flight = operation.flights[leg];
    for (target, tightening) in operation.situation.heeded.each() {
        let applies = match *target {
            Target::Leg(held) => held == leg && tightening.span().contains(flight.departure),
            Target::Airport(closed, movements) => {
                flight.movements(operation.leg(leg)).into_iter().any(|(movement, airport, time)| {
                    airport == closed && movements.covers(movement) && tightening.span().contains(time)
                })
            }
            Target::Crew(_) | Target::Aircraft(_) => false,
        };
        if applies {
            out.require(false, || forbidden(tightening, operation, leg));
        }
    }
}
