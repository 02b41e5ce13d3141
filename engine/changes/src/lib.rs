//! The kinds of change that a plan can make. Each says what people must do for it, and how it carries over to a later
//! network.
//!
//! It does not choose changes, which is the solver's job, or judge them.

mod actions;
mod change;
mod kinds;
mod transfer;

pub use self::actions::{Action, deadline};
pub use self::kinds::{Carried, actions_for, carry, comply};
