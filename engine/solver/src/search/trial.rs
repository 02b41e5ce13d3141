//! Compound moves. A trial forces one move that would not pay by itself, follows it up nearby for as long as that
//! helps, and is kept or undone as a whole. So a spare comes with its standby, and a flight is reinstated with a new
//! crew, although each step alone makes things worse.

use model::network::LegId;

use super::anneal::{Search, Undo};
use super::step::Terms;
use super::{Objective, Score};

const MOST_OPENINGS: usize = 12;
const FAULT_RISE: i64 = 6;
/// As so many legs in trouble: the most that an opening may cost, and what a whole trial may, on average.
const BOLDEST: f64 = 50.0;
const SLACK: f64 = 0.05;
/// A move counts as progress if it wins back one part in this many of what the trial has lost.
const WORTH_GOING_ON: i64 = 20;

/// In hundredths of the currency.
#[derive(Clone, Copy)]
pub struct Trials {
    /// A fault starts each trial at the least price, which rises only while no cheaper remedy turns up.
    pub least_fault: i64,
    pub most_fault: i64,
    /// What a leg in trouble costs, on average.
    pub each_leg: i64,
}

impl<T: Objective> Search<T> {
    /// Makes trials while `goes_on`, which is given the search's effort so far. Ends on the best plan seen.
    pub(crate) fn try_out(&mut self, trials: Trials, goes_on: impl Fn(u64) -> bool) {
        while goes_on(self.effort) && self.score() != Score::default() {
            let (mark, before, faulty) = (self.begin(), self.score(), self.trouble.faulty.clone());
            if self.open_trial(trials, before) {
                self.follow_up(trials, (mark.0, before, &faulty), &goes_on);
            }
            self.focus.clear();
            let slack = (trials.each_leg as f64 * SLACK * -self.rng.f64().max(1e-9).ln()) as i64;
            let rise = self.score() - before;
            if rise != Score::default() && rise.faults <= 0 && rise.cost + rise.faults * trials.most_fault < slack {
                self.keep();
                self.survey();
            } else {
                self.undo_to(mark);
                self.trouble.faulty = faulty;
            }
        }
        self.return_to_best();
    }

    fn open_trial(&mut self, trials: Trials, before: Score) -> bool {
        let allowance = (trials.each_leg as f64 * BOLDEST.powf(self.rng.f64())) as i64;
        let terms = Terms { allowance, fault: 0, extra: 0, passengers: 0.0 };
        (0..MOST_OPENINGS).any(|_| self.step_within(terms) && self.score() != before)
    }

    /// It is given the length of the trail, the score and the legs at fault, as they were before the trial.
    fn follow_up(
        &mut self,
        trials: Trials,
        (start, before, faulty): (usize, Score, &[LegId]),
        goes_on: impl Fn(u64) -> bool,
    ) {
        let (mut fault, mut failures) = (trials.least_fault, 0);
        self.narrow_focus(start, faulty);
        while goes_on(self.effort) {
            let (mark, score) = (self.begin(), self.score());
            let is_faulty = score.faults > before.faults;
            let price = if is_faulty { fault } else { trials.most_fault };
            // Taking the first move back would end the trial where it began.
            if self.step_within(Terms { allowance: -1, fault: price, extra: 0, passengers: 0.0 })
                && self.score() != before
            {
                self.narrow_focus(start, faulty);
                let gain = (score - self.score()).cost;
                failures = if self.score().faults < score.faults || gain * WORTH_GOING_ON > (score - before).cost {
                    0
                } else {
                    failures + 1
                };
                continue;
            }
            self.undo_to(mark);
            failures += 1;
            let patience = if is_faulty { 10 } else { 16 } + self.focus.len().min(24);
            if failures >= patience {
                // At this price the faults already outweigh all that the trial could gain.
                let is_hopeless = (score - before).faults * fault > 4 * (trials.each_leg.max((before - score).cost));
                if !is_faulty || is_hopeless || fault >= trials.most_fault {
                    return;
                }
                (fault, failures) = ((fault * FAULT_RISE).min(trials.most_fault), 0);
            }
        }
    }

    /// To the legs that the trial has changed and that still cost something, and to those at fault.
    fn narrow_focus(&mut self, start: usize, faulty: &[LegId]) {
        let changed = self.trail[start..].iter().filter_map(|undo| match undo {
            Undo::Flight { leg, .. } => Some(*leg),
            _ => None,
        });
        self.focus = changed.filter(|leg| !self.board.services[*leg].fixed).collect();
        self.focus.sort_unstable();
        self.focus.dedup();
        if self.objective.score().faults > 0 {
            self.trouble.faulty = self.objective.troubles(&self.board);
            self.trouble.faulty.retain(|leg| self.focus.contains(leg) || !faulty.contains(leg));
        }
    }
}
