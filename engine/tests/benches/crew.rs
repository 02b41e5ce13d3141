//! The solver with crew: `cargo bench --workspace --bench crew -- [PART...] [COUNT]`, of the parts in `main`.
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    dead_code,
    reason = "it shares the tests' helpers, and stops if it cannot run"
)]

#[path = "../solver/airline.rs"]
mod airline;
#[path = "../solver/case.rs"]
mod case;
#[path = "../solver/crewed_optimum.rs"]
mod crewed_optimum;
#[path = "../solver/disruptions.rs"]
mod disruptions;
#[path = "../solver/rhine.rs"]
mod rhine;
#[path = "../solver/steadiness.rs"]
mod steadiness;

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use formats::sample;
use model::event::Event;
use model::finding::Legality;
use model::network::Network;
use recovery::agents::guidance;
use recovery::amendment::by_the_rules;
use recovery::loading::load_network;
use solver::Settings;

/// The search was tuned on the first hundred of each kind.
const HELD_OUT_EVENTS: u64 = 2000;
const HELD_OUT_PUZZLES: u64 = 1000;
/// As the product has it by default.
const TIME_LIMIT: f64 = 8.0;
const LONGER: u64 = 30;

type Part = (&'static str, fn(u64));

fn generated(seeds: Range<u64>) -> (Arc<Network>, Vec<Event>) {
    let files = sample::generate(sample::DEFAULT_AIRCRAFT, sample::DEFAULT_SEED).files;
    let events = seeds.map(|seed| disruptions::event(&files, HELD_OUT_EVENTS + seed)).collect();
    (Arc::new(load_network(files).unwrap()), events)
}

#[derive(Clone, Copy)]
struct Run {
    legality: Legality,
    cost: i64,
    iterations: u64,
    seconds: f64,
}

impl Run {
    /// The best plan of one solve.
    fn of(case: &case::Case, seed: u64, iterations: Option<u64>) -> Self {
        let (situation, started) = (&case.situation, Instant::now());
        let clock = || if iterations.is_some() { 0.0 } else { started.elapsed().as_secs_f64() / TIME_LIMIT };
        let settings = Settings { seed, iterations, ..case.settings };
        let solution = solver::solve(situation, &guidance(situation, &case.checkpoints), &settings, &clock);
        let (seconds, views) =
            (started.elapsed().as_secs_f64(), solution.plans.iter().map(|plan| by_the_rules(situation, plan)));
        let (legality, cost) = views.map(|view| (view.legality, view.cost.total.0)).min().unwrap();
        Self { legality, cost, iterations: solution.search.iterations, seconds }
    }

    fn is_within_5_percent_of(self, other: Self) -> bool {
        (self.legality, self.cost * 100) <= (other.legality, other.cost * 105)
    }
}

fn known_plans() {
    for known @ (report, clock, _) in rhine::KNOWN {
        let theirs = rhine::known_plan(known);
        let ours = [1, 2, 3]
            .map(|seed| rhine::best(report, clock, seed))
            .map(|it| format!("{} ({})", it.cost.total.rounded(), it.legality));
        println!(
            "{report}: {}; by hand {} ({}), target within 2%",
            ours.join(", "),
            theirs.cost.total.rounded(),
            theirs.legality
        );
    }
}

fn seeds(count: u64) {
    let ((network, events), mut ratios, mut seconds, mut alike) = (generated(0..count), Vec::new(), Vec::new(), 0);
    for event in &events {
        let case = case::Case::on(network.clone(), event).unwrap();
        let mut runs = [1, 2, 3].map(|seed| Run::of(&case, seed, None));
        runs.sort_by_key(|run| (run.legality, run.cost));
        alike += u64::from(runs[2].is_within_5_percent_of(runs[0]));
        ratios.push(runs[2].cost.max(1) as f64 / runs[0].cost.max(1) as f64);
        seconds.extend(runs.map(|run| run.seconds));
    }
    let [ratios, seconds] = [ratios, seconds].map(|mut all| {
        all.sort_by(f64::total_cmp);
        [all[all.len() / 2], all[all.len() * 95 / 100]]
    });
    println!("the dearest of three seeds is within 5% of the cheapest in {alike} of {count}, target 95%");
    println!("  median and 95th percentile: {ratios:.2?} times the cheapest, and {seconds:.2?} s for a solve");
}

fn longer(count: u64) {
    let (network, events) = generated(0..count);
    let is_near = |event: &&Event| {
        let case = case::Case::on(network.clone(), event).unwrap();
        let usual = Run::of(&case, 1, None);
        // The limit is for each of the two threads.
        usual.is_within_5_percent_of(Run::of(&case, 1, Some(usual.iterations * LONGER / 2)))
    };
    println!(
        "the default is within 5% of {LONGER} times the moves in {} of {count}, target 95%",
        events.iter().filter(is_near).count()
    );
}

fn optimum(count: u64) {
    let (equal, better, missed) = crewed_optimum::compare(HELD_OUT_PUZZLES..HELD_OUT_PUZZLES + count);
    println!(
        "of {count} small networks with crew, {equal} get the exhaustive optimum and {better} less, target 99% in all"
    );
    missed.iter().for_each(|miss| println!("  {miss}"));
}

fn steady(count: u64) {
    let (network, events) = generated(0..count);
    for (afresh, how) in [(false, "revised, target 90%"), (true, "solved afresh")] {
        let pairs = Vec::from_iter(events.iter().filter_map(|event| steadiness::revised(&network, event, afresh)));
        let stand: usize = pairs.iter().map(|[first, second]| steadiness::standing(first, second)).sum();
        let all: usize = pairs.iter().map(|[first, _]| first.legs.len()).sum();
        let cost: i64 = pairs.iter().map(|[_, second]| second.cost.total.0).sum();
        println!(
            "after five more minutes of {} outages and closures, {stand} of {all} changed legs stand ({how}), at {} in all",
            pairs.len(),
            cost / 100
        );
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let count = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(100).max(1);
    let parts: [Part; 5] =
        [("known", |_| known_plans()), ("optimum", optimum), ("steady", steady), ("seeds", seeds), ("longer", longer)];
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    let is_any_named = parts.iter().any(|(name, _)| is_named(name));
    parts.into_iter().filter(|(name, _)| is_named(name) || !is_any_named).for_each(|(_, run)| run(count));
}
