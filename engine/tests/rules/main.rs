//! The rules, tested as a user meets them: files in, findings and costs out.
#![allow(clippy::unwrap_used, clippy::panic, reason = "the helpers of a test fail by panicking")]

mod airborne;
mod airline;
mod airports;
mod books;
mod cargo;
mod cases;
mod crew;
mod easa;
mod ends;
mod far117;
mod far117_series;
mod field_faults;
mod folder;
mod limits;
mod maintenance;
mod network;
mod outcome;
mod passengers;
mod properties;
mod rates;
mod updates;
mod whereabouts;
