//! The maintenance agent's rules: whether an aircraft can fly its rotation.

mod approvals;
mod check_due;
pub mod deferrals;
pub mod hangar_slot;
mod outage;
mod tightened;
mod turn;

use model::finding::Finding;
use model::network::LegId;
use model::operation::Operation;

use crate::rule::Rule;

/// Those of one scope are checked in this order.
pub(crate) const RULES: &[Rule] =
    &[turn::RULE, outage::RULE, tightened::RULE, approvals::RULE, deferrals::RULE, check_due::RULE, hangar_slot::RULE];

fn finding(operation: &Operation, rule: &str, leg: LegId, text: String) -> Finding {
    let flight = operation.flights[leg];
    Finding::new(rule, &operation.aircraft(leg).tail, text)
        .on(operation.situation.name(leg))
        .input("off_blocks", flight.departure)
        .input("on_blocks", flight.arrival)
}
