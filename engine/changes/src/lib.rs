//! The kinds of change that a plan can make. Each says what people must do for it, and how it carries over to a later
//! network.
//!
//! It does not choose changes, which is the solver's job, or say whether a plan is legal.

mod actions;
mod change;
mod kinds;
mod transfer;
mod why;

pub use self::actions::{Action, CREW_CONTROL, OPERATIONS, PASSENGER_SERVICES, deadline};
pub use self::kinds::{Carried, actions_for, carry, comply, explained_actions_for};
