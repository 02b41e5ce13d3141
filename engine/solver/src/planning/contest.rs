//! How two threads improve a plan. In a large case they share out the fleet. A small one has many plans that no few
//! moves can better, so they start afresh again and again, until their results agree.

use super::aim_search::{AimSearch, Pace};
use crate::search::{Score, in_parallel};

/// A gain of less than one part in this many is no reason to go on, and a plan that near to the best agrees with it.
const STALLED: i64 = 200;
const AGREED: i64 = 100;

/// The moves without a gain after which a search has stalled. In a small case they grow with what is at stake.
const LEAST_PATIENCE: u64 = 200;
const MOST_PATIENCE: u64 = 2500;
const LARGE_PATIENCE: u64 = 20_000;
const PATIENCE_EACH_LEG: u64 = 60;
/// A plan that costs this many changes is worth one more opinion.
const DEAR: u64 = 1000;
const MOST_AGREEING: usize = 4;

fn beats(score: Score, record: Score, parts: i64) -> bool {
    (score.faults, 0) < (record.faults, (record.cost - score.cost) * parts - score.cost)
}

/// A search's record, and the moves that it has made since.
struct Progress {
    record: Score,
    since: u64,
}

impl Progress {
    fn of(search: &AimSearch) -> Self {
        Self { record: search.score(), since: search.moves() }
    }

    fn has_stalled(&mut self, search: &AimSearch, patience: u64) -> bool {
        if beats(search.score(), self.record, STALLED) {
            *self = Self::of(search);
        }
        search.moves() - self.since >= patience + PATIENCE_EACH_LEG * search.troubled_legs()
    }
}

/// Each works on half of the fleet, and both go on from what they have gained between them.
pub(super) fn halve(pair: &mut [AimSearch; 2], fault: Option<i64>, work: impl Fn(&mut AimSearch) + Sync) {
    in_parallel(pair.iter_mut().zip([false, true]).collect(), |(search, half)| {
        search.share(Some(half));
        work(search);
        search.share(None);
    });
    pair.sort_by_key(AimSearch::score);
    let [leader, other] = pair;
    leader.learn_from(other, fault);
    other.become_like(leader);
}

fn may_gain(pair: &[AimSearch; 2]) -> bool {
    pair.iter().all(|search| search.score() != Score::default() && search.may_go_on())
}

/// Leaves the best plan with the first.
pub(super) fn share(pair: &mut [AimSearch; 2], pace: Pace) {
    let mut progress = Progress::of(&pair[0]);
    while may_gain(pair) && (pace.settings.iterations.is_some() || !progress.has_stalled(&pair[0], LARGE_PATIENCE)) {
        halve(pair, None, |search| search.improve(search.round_length()));
    }
}

/// Leaves the best plan with the first. It ends when enough searches have each come to it by themselves, or when several
/// in a row have found nothing better. `fresh` is where each starts.
pub(super) fn restart<'a>(pair: &mut [AimSearch<'a>; 2], fresh: &AimSearch<'a>, troubles: usize, pace: Pace) {
    let mut best = pair[usize::from(pair[1].score() < pair[0].score())].twin();
    let (mut progress, mut has_learned) = (pair.each_ref().map(Progress::of), [false; 2]);
    let (mut agreed, mut fruitless) = (0, 0);
    // Each further trouble is one more way to go astray. The lowest tier does not pay for that.
    let troubles = if pace.settings.tier > 1 { troubles } else { 1 };
    let wanted = |best: &AimSearch| (1 + troubles.max(1) + usize::from(best.stakes() > DEAR)).min(MOST_AGREEING);
    while may_gain(pair)
        && (pace.settings.iterations.is_some() || (agreed < wanted(&best) && fruitless < 3 * (wanted(&best) - 1)))
    {
        let patience = ((LEAST_PATIENCE + best.stakes()) * troubles.max(1) as u64).min(MOST_PATIENCE);
        let length = pair[0].round_length().max(pair[1].round_length());
        in_parallel(pair.iter_mut().collect(), |search| search.advance(length));
        for ((search, progress), has_learned) in pair.iter_mut().zip(&mut progress).zip(&mut has_learned) {
            if !progress.has_stalled(search, patience) {
                continue;
            }
            let (own, record) = (search.score(), best.score());
            best.learn_from(search, None);
            if own < best.score() {
                let mut other = search.twin();
                other.learn_from(&best, None);
                best = other;
            }
            if beats(best.score(), record, AGREED) {
                (agreed, fruitless) = (0, 0);
            }
            agreed += usize::from(!*has_learned && !beats(best.score(), own, AGREED));
            fruitless += 1;
            // A plan that is put together from two has not been searched around yet.
            *has_learned = beats(best.score(), own.min(record), AGREED);
            search.become_like(if *has_learned { &best } else { fresh });
            *progress = Progress { record: Score { faults: i64::MAX, cost: 0 }, since: search.moves() };
        }
    }
    for search in pair.iter_mut() {
        best.learn_from(search, None);
    }
    pair.sort_by_key(AimSearch::score);
    if best.score() < pair[0].score() {
        pair[0].become_like(&best);
    }
}
