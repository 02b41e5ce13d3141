//! How much effort a request gets, who may do what, and what it all took. A tier buys search time and model calls.
//!
//! It never switches a rule off, and knows neither the rules nor the store.

mod classification;
mod controls;
pub mod delegation;
mod experiment;
pub mod measures;
mod router;
mod statistics;
mod wording;

pub use self::classification::{Classification, Kind, Level, place};
pub use self::controls::{Allowance, CacheTier, Controls, Payer};
pub use self::experiment::{Enrolment, Metric, Observation, Trial, Variant};
pub use self::router::{Estimate, Policy, Route, Tally};
pub use self::statistics::{Interval, Percentiles};
pub use self::wording::classify_question;
