//! Messages as they come: what each changes, and whether that breaks anything that was whole.

mod effect;
mod harm;
mod minima;
mod queued;
mod update;

pub use self::queued::{is_news, with_queued};
pub use self::update::{Update, receive, receive_from};
