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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_end_lies_ahead_and_not_before_the_next_update() {
        let (from, lengths) = (Time(1000), [SHORTEST, 300, 800]);
        for waited in 0..600 {
            assert!(ends(lengths, from, None, from + waited)[0] > from + waited);
        }
        assert_eq!(ends(lengths, from, None, from + 29), [from + 45, from + 300, from + 800]);
        assert_eq!(ends(lengths, from, Some(from + 145), from), [from + 145, from + 400, from + 900]);
    }

    #[test]
    fn each_end_is_the_mean_of_its_share_of_the_past() {
        let past = (1..=20).map(|hours| (Cause::Technical, hours * 60)).chain([(Cause::Crew, 600)]);
        assert_eq!(learn(past), BTreeMap::from([(Cause::Technical, [300, 780, 1110])]));
    }
}
