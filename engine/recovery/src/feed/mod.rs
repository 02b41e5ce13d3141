//! Messages as they come: what each changes, and whether that breaks anything that was whole.

mod effect;
mod harm;
mod hearing;
mod minima;
mod update;

pub(crate) use self::harm::gaps;
pub use self::hearing::{Directory, Hearing, hear, hear_again};
pub use self::update::{Update, receive, receive_from};
