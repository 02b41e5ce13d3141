//! The live operation: the check before an approval, the network that follows, and how a decision is taken back or
//! carried over to fresh files.

mod apply;
mod difference;
mod draft;
mod own_changes;
mod part;
mod pieces;
mod recall;
mod recheck;
mod reversal;
mod timeline;
mod upload;
mod written;

pub use self::own_changes::Changes;
pub use self::part::{Incomplete, legs_of};
pub use self::pieces::Piece;
pub use self::recall::{standing_plan, undoing};
pub use self::recheck::{Amended, Obstacle, Proposal, by_the_rules, live, time_for_approval};
pub use self::reversal::{Approved, Recall, reverse};
pub use self::timeline::{Timeline, timeline};
pub use self::upload::{Upload, upload};
