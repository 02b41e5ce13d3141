//! The crew compliance agent's rules: duty, rest and qualification, under EASA's scheme or the FAA's.

mod assignment;
pub mod complement;
mod easa;
mod easa_rest;
mod far117;
mod far117_rest;
mod inflight;
mod limit;
mod record;
mod rest;
mod totals;

pub use self::rest::rested_at;
use crate::rule::Rule;

/// Those of one scope are checked in this order.
pub(crate) const RULES: &[Rule] =
    &[assignment::IDLE_REPORTS, assignment::RULE, rest::RULE, easa::RULE, far117::RULE, record::RULE, complement::RULE];
