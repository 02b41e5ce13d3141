//! The passengers of a finished plan, moved until no better seats turn up.

use std::cmp::Reverse;

use super::Objective;
use super::anneal::Search;

const MOST_ROUNDS: usize = 6;
/// In each round, for each group that is late or stranded, and in all.
const TRADES_EACH: usize = 4;
const MOST_TRADES: usize = 3000;
/// A round that gains less than one part in this many is the last.
const STALLED: i64 = 1000;

impl<T: Objective> Search<T> {
    /// Changes no flight. On a new search, what it gives depends on the flights and their seats alone.
    pub(crate) fn settle_passengers(&mut self) {
        self.tuning.passengers = 1.0;
        for _ in 0..MOST_ROUNDS {
            let (before, seating) = (self.seating.cost, &self.seating);
            let unhappy = (0..).zip(&seating.groups).filter(|(_, group)| group.units > 0 && group.cost > 0);
            let mut unhappy: Vec<(Reverse<i64>, u32)> =
                unhappy.map(|(id, group)| (Reverse(group.cost / i64::from(seating.party(id).size)), id)).collect();
            unhappy.sort_unstable();
            unhappy.iter().for_each(|(_, id)| self.improve(*id, true));
            self.survey();
            for _ in 0..(unhappy.len() * TRADES_EACH).min(MOST_TRADES) {
                self.step(0.0, 0);
            }
            self.start_over();
            if (before - self.seating.cost) * STALLED <= self.seating.cost {
                break;
            }
        }
    }
}
