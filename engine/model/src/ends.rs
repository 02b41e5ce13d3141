//! How long a trouble lasts when nobody knows: a short, a usual and a long time, each with its chance.

use std::collections::BTreeMap;

use crate::cause::Cause;
use crate::time::{Minutes, Time};

/// In per cent, from the shortest.
pub const CHANCES: [u8; 3] = [45, 35, 20];
/// Fewer past troubles of a cause teach nothing.
pub const FEWEST_LEARNED: usize = 10;
/// With no news the ends move on in steps, so that a plan does not go stale while it is read.
const STEP: Minutes = 30;
/// So that the first end always lies ahead.
pub const SHORTEST: Minutes = STEP + 15;

pub type Lengths = [Minutes; 3];

/// The mean of each share of the airline's own past troubles, by cause.
pub fn learn(past: impl IntoIterator<Item = (Cause, Minutes)>) -> BTreeMap<Cause, Lengths> {
    let mut by_cause: BTreeMap<Cause, Vec<Minutes>> = BTreeMap::new();
    past.into_iter().for_each(|(cause, minutes)| by_cause.entry(cause).or_default().push(minutes));
    by_cause.retain(|_, lengths| lengths.len() >= FEWEST_LEARNED);
    let shares = |(cause, mut lengths): (Cause, Vec<Minutes>)| {
        lengths.sort_unstable();
        let (mut percent, mut least) = (0, SHORTEST);
        let mean = |chance: u8| {
            let share = &lengths[lengths.len() * percent / 100..lengths.len() * (percent + usize::from(chance)) / 100];
            let mean = share.iter().map(|minutes| i64::from(*minutes)).sum::<i64>() / share.len() as i64;
            let length = ((mean as Minutes + 2) / 5 * 5).max(least);
            (percent, least) = (percent + usize::from(chance), length + 5);
            length
        };
        (cause, CHANCES.map(mean))
    };
    by_cause.into_iter().map(shares).collect()
}

/// A trouble that has already lasted is taken to have as long to go as a new one, and to last until its next update.
pub fn ends(lengths: Lengths, from: Time, next_update: Option<Time>, now: Time) -> [Time; 3] {
    let start = from + (now - from).max(0) / STEP * STEP;
    let start = next_update.map_or(start, |update| start.max(update - lengths[0]));
    lengths.map(|length| start + length)
}
