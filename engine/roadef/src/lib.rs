//! The ROADEF 2009 recovery benchmark, solved by the search that plans for airlines, under the benchmark's terms.
//!
//! It gives the solver's search another objective, and shares no rule or price with the airline's.

mod convert;
mod instance;
mod lines;
mod objective;
mod output;
mod problem;

use fastrand::Rng;
use formats::folder::Files;
use model::money::Money;
use model::network::{LegId, numbered};
use model::time::HOUR;
use solver::search::{self, Heat, Score, Search, Tuning, Wishes};

pub use self::instance::{FILE_NAMES, Instance};
use self::objective::Challenge;
use self::problem::Problem;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub seed: u64,
    pub threads: usize,
    /// Moves on each thread. With the seed and the threads, it repeats a run exactly.
    pub iterations: Option<u64>,
    /// For each cancelled or new flight. With one, the search gets no credit for cancelling.
    pub change_price: Option<Money>,
}

pub struct Solution {
    /// `sol_rotations.csv` and `sol_itineraries.csv`.
    pub files: Files,
    pub feasible: bool,
    /// By the benchmark's formula, without any change price.
    pub cost: Money,
    pub iterations: u64,
    pub cancelled_flights: usize,
    pub new_flights: usize,
}

/// In cents: the least heat to start from, and the price of a fault.
const LEAST_HEAT: f64 = 130_000.0;
const FAULT: i64 = 100_000;

/// The more that the first plan costs for each flight, the more a good move may lose on the way.
fn heat(first: Score, flights: usize) -> Heat {
    let start = (first.cost as f64 / flights.max(1) as f64 / 4.0).max(LEAST_HEAT);
    Heat { start, end: start / 37.0 * (start / LEAST_HEAT).powf(0.3), fault: FAULT }
}

fn tuning(heat: Heat, change_price: Option<Money>) -> Tuning {
    // At such a price a new flight seldom pays.
    let is_restrained = change_price.is_some_and(|price| price.0 as f64 > 3.0 * heat.start);
    Tuning {
        roaming: 0.1,
        adding: if is_restrained { 0.04 } else { 0.15 },
        bridging: if is_restrained { 0.15 } else { 0.45 },
        errands: 0.02,
        staying: 0.5,
        barging: 0.4,
        queueing: 0.3,
        passengers: 0.35,
        urgency: 0.7,
        passenger_heat: 0.03 * (LEAST_HEAT / heat.start).sqrt(),
        worth_a_look: 500,
        least_upset: if heat.start > LEAST_HEAT { 3000 } else { 1500 },
        first_patience: Some(4 * HOUR),
        reordering: true,
        insistent: true,
        ..Tuning::default()
    }
}

/// `clock` says what share of the time is used, and ends the search by reaching 1. It is told the best cost so far,
/// once there is a feasible plan.
pub fn solve(instance: &Instance, settings: &Settings, clock: &(dyn Fn(Option<Money>) -> f64 + Sync)) -> Solution {
    let problem = Problem::new(instance, settings.change_price.map(|price| price.0));
    let (board, rotations) = problem.board();
    let (flights, wishes) = (board.services.len(), Wishes { rotations, held: Vec::new() });
    let (objective, mild) = (Challenge::new(&problem, &board), tuning(heat(Score::default(), flights), None));
    let mut first = Search::new(objective, board, problem.parties.clone(), mild, wishes);
    let heat = heat(first.score(), flights);
    first.tuning = tuning(heat, settings.change_price);
    first.rng = Rng::with_seed(settings.seed);
    let (best, iterations) = search::together(first, heat, settings.threads, &|moves, best: Score| {
        let time = clock((best.faults == 0).then_some(Money(best.cost)));
        settings.iterations.filter(|_| time < 1.0).map_or(time, |limit| moves as f64 / limit.max(1) as f64)
    });
    let (board, objective) = (&best.board, &best.objective);
    let surcharge = |(leg, flight): (LegId, _)| {
        objective.official_cost(board, leg, flight) - search::Objective::flight_cost(objective, board, leg, flight)
    };
    let differing = |planned: bool| {
        board
            .services
            .iter()
            .zip(&board.flights)
            .filter(|(service, flight)| service.planned.is_some() == planned && flight.cancelled == planned)
            .count()
    };
    let files = [("sol_rotations.csv", output::rotations(&best)), ("sol_itineraries.csv", output::itineraries(&best))];
    Solution {
        files: files.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect(),
        feasible: best.score().faults == 0,
        cost: Money(
            best.score().cost + numbered(&board.flights).map(|(leg, flight)| surcharge((leg, *flight))).sum::<i64>(),
        ),
        cancelled_flights: differing(true),
        new_flights: differing(false),
        iterations,
    }
}
