//! The likely knock-on of a plan, from how fast the airline has really turned its aircraft. It informs a choice, and
//! never changes a plan's legality or cost.

mod benchmark;
mod outlook;

pub use self::benchmark::benchmark;
pub(crate) use self::outlook::{Forecast, likely};
