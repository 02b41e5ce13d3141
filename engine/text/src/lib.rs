//! Words and bytes: reading them from people and files, and writing them for people.
//!
//! It knows nothing of airlines' data, and depends on no other crate of this project.

pub mod calendar;
pub mod cells;
pub mod grounding;
mod macros;
pub mod numbers;
pub mod parsing;
pub mod personal;
pub mod problem;
pub mod scan;
pub mod sections;
pub mod spelling;
pub mod words;
