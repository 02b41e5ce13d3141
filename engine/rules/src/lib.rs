//! What is allowed and what it costs. The agents write each rule's verdicts out; the solver only counts them.
//!
//! It looks at one operation at a time, and knows nothing of how that was found or what is done with the verdicts.

pub mod checklist;
pub mod cost;
pub mod crew;
pub mod impact;
pub mod instruments;
pub mod journeys;
pub mod maintenance;
pub mod regulatory;
pub mod rights;
pub mod roster;
mod rule;
mod tightening;
