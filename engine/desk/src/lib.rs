//! The passenger desk: what a message asks, what is true of its booking, what may be said, and whether a draft says it.
//!
//! It knows no ticket, queue or model client, and takes every right from the rules.

mod action;
mod alternatives;
mod answers;
mod assignment;
mod classification;
mod draft;
mod evidence;
mod facts;
mod figures;
mod grants;
mod kinds;
mod likeness;
mod reading;
mod records;
mod sentences;
mod statement;
#[cfg(test)]
mod tests;
mod triage;
mod validation;

pub use self::action::Action;
pub use self::answers::{is_an_answer, picked};
pub use self::assignment::assign;
pub use self::classification::classify_message;
pub use self::draft::Draft;
pub use self::evidence::{Authority, Conflict, Evidence};
pub use self::facts::{Alternative, Facts, Itinerary};
pub use self::grants::Grants;
pub use self::kinds::{Occasion, Priority, Reason, Remedy, Risk, Topic, Workflow};
pub use self::likeness::Likeness;
pub use self::reading::{mask, parts};
pub use self::records::Records;
pub use self::statement::Source;
pub use self::triage::{Earlier, SecondReading, Triage};
pub use self::validation::{Check, Review, Verdict};

/// In characters, for a passenger's message and for a person's reply.
pub const LONGEST_MESSAGE: usize = 4000;
