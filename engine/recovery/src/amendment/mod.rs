//! The live operation: the check before an approval, and the network that follows.

mod apply;
mod own_changes;
mod recheck;
mod timeline;
mod written;

pub use self::own_changes::Changes;
pub use self::recheck::{Amended, Proposal, by_the_rules};
pub use self::timeline::{Timeline, timeline};
