//! How the time is shared out. Two searches for the cheapest plan learn from each other for as long as they gain,
//! and one for each other aim then starts from their best. Each search has a thread, and they meet after a number of
//! moves, so the number of cores changes nothing.

use std::sync::Arc;

use model::plan::Aim;

use super::aim_search::{AimSearch, Found, Pace};
use super::brief::Brief;
use super::contest::{self, halve};
use super::guidance::Guidance;
use super::outset::Outset;
use crate::search::in_parallel;

/// The share of the time that is kept for the other aims.
const FOR_OTHER_AIMS: f64 = 0.07;
/// And in a large case, for settling the crews and passengers of the plans that are found.
const FOR_FINISHING: f64 = 0.08;
/// With more legs than this in trouble, there is no time to start afresh.
const MOST_TO_RESTART: u64 = 80;
/// With more disturbed legs than this, the two searches share out the fleet from the start.
const LARGE: usize = 40;

pub(super) struct Sought {
    /// The cheapest comes first.
    pub found: Vec<Found>,
    /// The most that ran at once.
    pub threads: usize,
    pub cut_short: bool,
}

pub(super) fn seek<'a>(brief: &Arc<Brief<'a>>, guidance: &Guidance, pace: Pace<'a>) -> Sought {
    let is_large = brief.situation.disturbed().count() > LARGE;
    let pace = Pace { until: pace.until * if is_large { 1.0 - FOR_FINISHING } else { 1.0 }, ..pace };
    let first = Pace { until: pace.until * (1.0 - FOR_OTHER_AIMS), ..pace };
    let (best, plain, cut_short) = contend(brief, is_large, first);
    if (pace.clock)() >= pace.until {
        return Sought { found: [best].into_iter().chain(plain).collect(), threads: 2, cut_short };
    }
    let unswapped = || seek_one(AimSearch::new(brief, Aim::SameAircraft, Outset::Waiting, pace)).found();
    let plain = plain.or_else(|| (!is_large).then(unswapped));
    // Changes are quicker made than taken back, so the aims that shun them start from the plan that has fewest.
    let restrained = plain.as_ref().filter(|plain| plain.faults <= best.faults).unwrap_or(&best);
    let mut jobs = vec![(Aim::Passengers, &best), (Aim::FewestChanges, restrained)];
    // In a large case, a spare decides too little to be worth a search.
    jobs.extend(plain.as_ref().filter(|_| best.uses_spare).map(|plain| (Aim::NoSpare, plain)));
    let is_first_round = !guidance.is_second_round;
    jobs.extend((is_first_round && guidance.waiting_is_not_legal).then_some((Aim::WithConsent, &best)));
    jobs.extend((guidance.an_office_may_help && best.cost > 0).then_some((Aim::WithPermit, &best)));
    let threads = jobs.len();
    let mut others = in_parallel(jobs, |(aim, from)| {
        let mut search = seek_one(AimSearch::after(brief, aim, from, pace));
        // What an office could allow may be nearer to waiting than to the plan that does without.
        if aim == Aim::WithPermit && !is_large {
            let other = seek_one(AimSearch::new(brief, aim, Outset::Waiting, pace));
            search = if other.score() < search.score() { other } else { search };
        }
        search.found()
    });
    // Finishing and checking a large plan takes long, and one so like the best would not be offered.
    others.retain(|other| !is_large || other.stands_out_from(&best));
    let cut_short = cut_short || (pace.clock)() >= pace.until;
    Sought { found: [best].into_iter().chain(plain).chain(others).collect(), threads, cut_short }
}

/// With no search for any other aim.
pub(super) fn cheapest<'a>(brief: &Arc<Brief<'a>>, pace: Pace<'a>) -> Found {
    contend(brief, brief.situation.disturbed().count() > LARGE, pace).0
}

/// The cheapest plan, any that keeps every leg's aircraft, and whether the clock cut the search short.
fn contend<'a>(brief: &Arc<Brief<'a>>, is_large: bool, first: Pace<'a>) -> (Found, Option<Found>, bool) {
    let previous = brief.situation.previous.as_ref();
    let fresh = AimSearch::new(brief, Aim::Cheapest, previous.map_or(Outset::Waiting, Outset::Earlier), first);
    let ((mut pair, is_hurried), plain) = match is_large || previous.is_some() {
        true => (begin_together(&fresh, first), None),
        false => {
            let (pair, plain) = begin_apart(&fresh);
            ((pair, false), plain)
        }
    };
    if pair[0].troubled_legs().min(pair[1].troubled_legs()) > MOST_TO_RESTART {
        contest::share(&mut pair, first);
    } else {
        contest::restart(&mut pair, &fresh, brief.situation.disruptions.len(), first);
    }
    let (cut_short, moves) =
        (is_hurried || (first.clock)() >= first.until, pair.iter().map(AimSearch::moves).sum::<u64>());
    let moves = moves - plain.as_ref().map_or(0, |plain| plain.moves);
    let best = Found { moves, ..pair[usize::from(pair[1].score() < pair[0].score())].found() };
    (best, plain, cut_short)
}

fn seek_one(mut search: AimSearch) -> AimSearch {
    search.remove_faults();
    search.improve(search.round_length());
    search
}

/// One of the two keeps every leg's aircraft at first, and that plan is given too.
fn begin_apart<'a>(fresh: &AimSearch<'a>) -> ([AimSearch<'a>; 2], Option<Found>) {
    let mut pair = fresh.twins();
    let plain = in_parallel(pair.iter_mut().zip([Aim::Cheapest, Aim::SameAircraft]).collect(), |(search, aim)| {
        search.turn_to(aim);
        search.remove_faults();
        search.improve(search.round_length());
        let plain = (aim == Aim::SameAircraft).then(|| search.found());
        search.turn_to(Aim::Cheapest);
        plain
    });
    (pair, plain.into_iter().flatten().next())
}

/// Also says whether the clock made it hurry.
fn begin_together<'a>(fresh: &AimSearch<'a>, pace: Pace) -> ([AimSearch<'a>; 2], bool) {
    let (mut ladder, mut pair, mut is_hurried) = (fresh.ladder(), fresh.twins(), false);
    while pair[0].score().faults > 0 && ladder.has_hope() && pair.iter().all(AimSearch::may_go_on) {
        let before = pair[0].score().faults;
        halve(&mut pair, Some(ladder.price), |search| search.mend(ladder.price));
        ladder.follow(before, pair[0].score().faults);
        pace.settings
            .iterations
            .into_iter()
            .for_each(|limit| _ = ladder.keep_up(pair[0].moves() as f64 / limit as f64));
        is_hurried |= ladder.keep_up((pace.clock)() / pace.until);
    }
    (pair, is_hurried)
}
