//! Finds plans: an annealing search that knows no airline, and the airline's rules and prices as its objective.
//!
//! It hears from the agents only through [`Guidance`], and has no say in whether a plan is offered.

mod crewing;
mod planning;
pub mod search;

pub use self::crewing::{Consents, Crewing};
pub use self::planning::{
    Bind, Candidates, Clock, Guidance, Search, Settings, Solution, Wish, baseline, baseline_for_each_end, find_plans,
    own_plan, solve, starting_from, supposing,
};
