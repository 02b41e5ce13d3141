//! A whole search: one cooling, or several if there is time, each on several threads. They meet now and then, and all go on from whichever stands best, once it
//! has taken over the others' gains.

use super::anneal::{Heat, Search};
use super::{Objective, Score};

const MEETINGS: u32 = 50;
/// The share of a search after which its speed is known.
const TRIAL: f64 = 0.01;
/// For each flight. A longer cooling gains less than another one does.
const MOVES_TO_COOL: f64 = 700.0;
const MOVES_TO_REHEAT: u64 = 30;
const MOST_COOLINGS: f64 = 12.0;

/// Runs each job on a thread of its own, and gives the results in order.
pub fn in_parallel<J: Send, R: Send>(jobs: Vec<J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let mut jobs = jobs.into_iter();
        let first = jobs.next();
        let others: Vec<_> = jobs.map(|job| scope.spawn(|| work(job))).collect();
        let first = first.map(&work);
        first
            .into_iter()
            .chain(
                others.into_iter().map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            )
            .collect()
    })
}

type Progress<'a> = &'a (dyn Fn(u64, Score) -> f64 + Sync);

/// `progress` is given one thread's moves and the best score, and says how far along the search is, from 0 to 1.
/// Gives the best plan seen and each thread's moves. Threads share nothing between meetings, so if `progress` goes by
/// the moves alone, a run repeats exactly.
pub fn together<T: Objective + Send>(
    mut first: Search<T>,
    heat: Heat,
    threads: usize,
    progress: Progress,
) -> (Search<T>, u64) {
    let (flights, start) = (first.board.services.len() as u64, progress(0, first.best()));
    let mut moves = first.anneal(heat, |made, best| (progress(made, best) < (start + TRIAL).min(1.0)).then_some(0.0));
    let coolings = (moves as f64 / TRIAL / MOVES_TO_COOL / flights.max(1) as f64).clamp(1.0, MOST_COOLINGS).floor();
    let cooled = |search: Search<T>, done: f64, moves: u64, record: Score| {
        cool(search, heat, threads, &|made, best| progress(moves + made, best.min(record)) * coolings - done)
    };
    let record = first.best();
    let (mut best, made) = cooled(first, 0.0, moves, record);
    moves += made;
    for done in 1..coolings as u32 {
        if progress(moves, best.score()) >= 1.0 {
            break;
        }
        let mut next = best.clone();
        next.rng.seed(best.rng.u64(..));
        let reheating = |made| made < flights * MOVES_TO_REHEAT && progress(moves + made, best.score()) < 1.0;
        let made = next.anneal(heat, |made, _| reheating(made).then_some(0.0));
        moves += made;
        next.start_over();
        let (mut next, made) = cooled(next, done.into(), moves, best.score());
        moves += made;
        if next.score() < best.score() {
            std::mem::swap(&mut best, &mut next);
        }
        best.graft(&next, heat.fault);
        best.return_to_best();
    }
    (best, moves)
}

fn cool<T: Objective + Send>(
    mut leader: Search<T>,
    heat: Heat,
    threads: usize,
    progress: Progress,
) -> (Search<T>, u64) {
    let (mut moves, mut outrun) = (0, None::<Search<T>>);
    for meeting in 1..=MEETINGS {
        let until = f64::from(meeting) / f64::from(MEETINGS);
        if progress(moves, leader.best()) >= until {
            continue;
        }
        let mut others: Vec<Search<T>> = (1..threads).map(|_| leader.clone()).collect();
        others.iter_mut().for_each(|other| other.rng.seed(leader.rng.u64(..)));
        let work = |search: &mut Search<T>| {
            search.anneal(heat, |made, best| Some(progress(moves + made, best).max(0.0)).filter(|along| *along < until))
        };
        moves += in_parallel(others.iter_mut().chain([&mut leader]).collect(), work).into_iter().max().unwrap_or(0);
        for other in &mut others {
            if other.score() < leader.score() {
                std::mem::swap(other, &mut leader);
            }
        }
        others.iter().for_each(|other| leader.graft(other, heat.fault));
        let record = outrun.as_ref().map_or(leader.best(), |outrun| outrun.best().min(leader.best()));
        outrun = others.into_iter().filter(|other| other.best() < record).min_by_key(Search::best).or(outrun);
    }
    let mut best = outrun.filter(|outrun| outrun.best() < leader.best()).unwrap_or(leader);
    best.return_to_best();
    (best, moves)
}
