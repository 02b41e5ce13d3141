//! Sums on the wall clock.

use jiff::{SignedDuration, Timestamp};

/// To the microsecond, and never negative although the two may come from different machines' clocks.
pub(crate) fn seconds_between(start: Timestamp, end: Timestamp) -> f64 {
    end.duration_since(start).as_micros().max(0) as f64 / 1e6
}

pub(crate) fn days_after(at: Timestamp, days: i64) -> Timestamp {
    at.checked_add(SignedDuration::from_hours(24 * days)).unwrap_or(at)
}
