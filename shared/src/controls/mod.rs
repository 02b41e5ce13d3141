//! The one set of controls that every flow runs under: routing, budgets, the cache, experiments and measurement.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `effort#controls` | `controls`, `clearings` | The airline's settings; the patterns that the cache was lately cleared by |
//! | `effort#tallies` | month, kind and provider | Sums for the estimates |
//! | `effort#samples#DATE` | newest first | One for each request |
//! | `effort#trial#ID` | one for each unit | An experiment's observations |
//! | `budget#MONTH` | one for each payer, and `all` | Spend and reservations |
//! | `cache#TIER` | slot | Answers that cost a model call |

mod cache;
mod routed;
mod samples;
mod settings;
mod spend;
mod spent;
mod stats;

pub(crate) use self::cache::AnswerCache;
pub use self::cache::{CacheFigures, CacheKey};
pub use self::routed::Routed;
pub use self::spend::{Spend, Spending};
pub use self::spent::Spent;
pub use self::stats::{MOST_DAYS, Stats};
use crate::table::Table;

#[derive(Clone)]
pub struct ControlStore {
    pub(crate) table: Table,
    pub(crate) cache: AnswerCache,
}
