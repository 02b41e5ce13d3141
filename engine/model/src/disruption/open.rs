//! How an end that nobody knows is written in JSON: not at all, or as null.

use serde::{Deserialize, Deserializer};

use crate::time::Time;

pub(super) fn end() -> Time {
    Time::NEVER
}

pub(super) fn is_end(until: &Time) -> bool {
    *until == Time::NEVER
}

pub(super) fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or(Time::NEVER))
}
