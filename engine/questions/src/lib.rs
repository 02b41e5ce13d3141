//! Questions about the operation. Words become a typed plan, a plan becomes SQL, and rows become an answer.
//!
//! It opens no database and calls no model: the functions bring those.

mod answer;
mod compile;
mod front_door;
mod lists;
mod plan;
mod reader;
pub mod schema;
pub mod snapshot;
mod steering;
mod validation;
mod wording;

pub use self::answer::{Chart, Rows, Worded};
pub use self::compile::Query;
pub use self::front_door::{Destination, Door};
pub use self::plan::{Aggregate, Filter, Join, JoinKind, Order, Output, QueryPlan, Test};
pub use self::reader::{Doubt, LONGEST_QUESTION_BYTES, Liberties, Reader, Understanding};
pub use self::steering::{Finding, MOST_ROUNDS, MOST_STEPS, Next, Step, choices};
