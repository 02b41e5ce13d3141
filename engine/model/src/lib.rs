//! The airline: its network, what has gone wrong with it, and what a plan would make of it.
//!
//! It judges nothing, prices nothing and reads no file format. Like every crate under `engine`, it has no async code, SDK,
//! clock or language model, so the same input always gives the same answer.

pub mod cause;
pub mod config;
pub mod demands;
pub mod disruption;
pub mod ends;
pub mod event;
pub mod excerpt;
pub mod finding;
pub mod model_call;
pub mod money;
pub mod network;
pub mod news;
pub mod operation;
pub mod plan;
pub mod reported;
pub mod situation;
pub mod standing;
pub mod time;
pub mod turns;
pub mod what_if;
