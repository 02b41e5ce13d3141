//! What a duty manager reads in a terminal.

mod audit;
mod cases;
mod effort;
mod findings;
mod forecast;
mod models;
pub(crate) mod page;
mod recovery;
mod stats;

pub use self::audit::{audit, working};
pub use self::cases::{cases, replay, standing, trail, warnings};
pub use self::effort::effort;
pub use self::recovery::recovery;
pub use self::stats::{cache, stats};
