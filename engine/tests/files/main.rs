//! Network folders as people save them, and the schedules that are imported.
#![allow(clippy::unwrap_used, clippy::panic, reason = "the helpers of a test fail by panicking")]

mod archives;
mod documents;
mod exports;
mod faults;
mod kept;
mod on_time;
mod outages;
mod saving;
mod ssim;
mod support;
mod times;
