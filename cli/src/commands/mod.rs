//! One file for each command, and the little that they share.

pub mod ask;
pub mod case;
pub mod check;
pub mod completions;
pub mod controls;
pub mod desk;
pub mod encoder;
pub mod eval;
pub mod export;
pub mod forecast;
pub mod import;
pub mod init;
pub mod load;
pub mod models;
pub mod play;
pub mod recover;
pub mod routing;
pub mod rules;
pub mod sample;
pub mod search;
pub mod serve;
pub mod solve;
pub mod stats;
mod what_if;

const LONGEST_SEARCH_SECONDS: f64 = 86_400.0;

pub fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_SEARCH_SECONDS);
    seconds.ok_or_else(|| format!("give a number above 0, up to {LONGEST_SEARCH_SECONDS}"))
}
