//! The regulatory agent's rules: what airports allow, what may be on board, and what no plan can change.

mod another_case;
pub mod cargo;
mod curfew;
mod landing;
mod minima;
mod notice;
mod rates;
mod rides;
mod schedule;
mod seats;
mod slot;
pub mod tarmac;
mod tightened;

use model::finding::Finding;
use model::network::{LegId, Movements};
use model::operation::Operation;

pub use self::cargo::to_offload;
pub use self::curfew::curfews;
pub use self::minima::minima;
pub use self::rates::{crowding, traffic};
pub use self::rides::riders;
pub use self::seats::seats;
use crate::rule::Rule;

/// Those of one scope are checked in this order.
pub(crate) const RULES: &[Rule] = &[
    another_case::RULE,
    schedule::FACTS,
    landing::RULE,
    schedule::TIMES,
    notice::RULE,
    tightened::RULE,
    curfew::RULE,
    slot::RULE,
    minima::RULE,
    seats::RULE,
    cargo::RULE,
    tarmac::RULE,
    rates::RULE,
    rides::RULE,
];

fn verb(movement: Movements) -> &'static str {
    if movement == Movements::Arrivals { "arrives at" } else { "leaves" }
}

fn finding(operation: &Operation, rule: &str, leg: LegId, text: String) -> Finding {
    let (name, flight) = (operation.situation.name(leg), operation.flights[leg]);
    Finding::new(rule, &name, text).on(name).input("off_blocks", flight.departure).input("on_blocks", flight.arrival)
}
