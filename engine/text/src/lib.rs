//! Words and bytes: reading them from people and files, and writing them for people.
//!
//! It knows nothing of airlines' data, and depends on no other crate of this project.

pub mod calendar;
pub mod grounding;
pub mod numbers;
pub mod parsing;
pub mod personal;
pub mod problem;
pub mod scan;
pub mod sections;
pub mod spelling;
mod spelt;
pub mod words;
