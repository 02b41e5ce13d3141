use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use model::money::Money;
use roadef::Settings;
use serde::Serialize;
use text::words::count;

use super::seconds;
use crate::exit::{Exit, Failure};
use crate::machine::cores;
use crate::{files, interrupt, output, progress};

const MOST_THREADS: u64 = 256;
/// Far above any flight's cost, and far below what would overflow a sum.
const HIGHEST_CHANGE_PRICE: &str = "1000000000";
/// Kept back for the process's start and exit, beside a share that grows with the instance.
const RESERVE: Duration = Duration::from_millis(60);

#[derive(Args)]
pub struct Arguments {
    /// The folder of one ROADEF 2009 instance
    #[arg(value_name = "ROADEF_DIR")]
    instance: PathBuf,
    /// The folder for sol_rotations.csv and sol_itineraries.csv, which replace any that are there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The longest that the whole command may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: f64,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(1..=MOST_THREADS))]
    threads: Option<usize>,
    /// The search's random seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Charge the search this for each cancelled or new flight, and give it no credit for cancelling
    #[arg(long, value_name = "AMOUNT", value_parser = price)]
    change_price: Option<Money>,
    /// Stop after this many iterations on each thread; the same seed and threads then give the same files
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    iterations: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn price(text: &str) -> Result<Money, String> {
    let price: Money = text.parse()?;
    if price <= HIGHEST_CHANGE_PRICE.parse()? { Ok(price) } else { Err(format!("give {HIGHEST_CHANGE_PRICE} at most")) }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Stop {
    TimeLimit,
    IterationLimit,
    Interrupt,
}

#[derive(Serialize)]
struct Report {
    cost: Money,
    cancelled_flights: usize,
    new_flights: usize,
    seconds: f64,
    stopped_by: Stop,
    seed: u64,
    threads: usize,
    iterations: u64,
    iteration_limit: Option<u64>,
    change_price: Option<Money>,
}

/// The time that the search has, which is known once its first plan stands.
struct Budget {
    started: Instant,
    limit: Duration,
    search: OnceLock<(Instant, Duration)>,
}

impl Budget {
    fn share_used(&self) -> f64 {
        let (from, length) = self.search.get_or_init(|| {
            // Writing the plan out takes less than reading and setting up did, on any machine and at any size.
            let setting_up = self.started.elapsed();
            (Instant::now(), self.limit.saturating_sub(2 * setting_up + RESERVE))
        });
        if length.is_zero() { 1.0 } else { from.elapsed().div_duration_f64(*length) }
    }
}

pub fn run(arguments: Arguments) -> Result<Exit, Failure> {
    let Arguments { out, time_limit, seed, change_price, iterations, .. } = arguments;
    let budget =
        Budget { started: Instant::now(), limit: Duration::from_secs_f64(time_limit), search: OnceLock::new() };
    let threads = arguments.threads.unwrap_or_else(cores);
    let instance = files::read_instance(&[arguments.instance])?;
    files::prepare_to_replace(&out)?;

    let (interrupted, best, cut) = (interrupt::listen()?, Mutex::new(None::<Money>), OnceLock::new());
    if !io::stderr().is_terminal() {
        output::note(format_args!("Searching on {} for up to {time_limit} s.", count(threads, "thread")));
    }
    let clock = |cost: Option<Money>| {
        if let Ok(mut best) = best.try_lock() {
            *best = best.iter().copied().chain(cost).min();
        }
        let (share, stop) = match interrupted.load(Ordering::Relaxed) {
            true => (1.0, Stop::Interrupt),
            false => (budget.share_used(), Stop::TimeLimit),
        };
        if share >= 1.0 {
            cut.get_or_init(|| stop);
        }
        share
    };
    let line = || {
        let best = best.lock().ok().and_then(|best| *best);
        let standing =
            best.map_or_else(|| "no feasible plan yet".to_owned(), |cost| format!("best {}", cost.rounded()));
        format!("{:.1} of {time_limit} s, {standing}. Ctrl-C stops here.", budget.started.elapsed().as_secs_f64())
    };
    let settings = Settings { seed, threads, iterations, change_price };
    let solution = progress::showing(line, || roadef::solve(&instance, &settings, &clock));
    files::replace(&out, &solution.files)?;

    let stopped_by = cut.get().copied().unwrap_or(Stop::IterationLimit);
    if !solution.feasible {
        return Err(Failure::new(format_args!(
            "no feasible plan was found; the files in {} hold the nearest, which breaks the benchmark's rules\n\
             a longer search may find one, unless the instance has none",
            out.display()
        )));
    }
    match stopped_by {
        Stop::Interrupt => output::warn("interrupted; this is the best plan so far"),
        Stop::TimeLimit if iterations.is_some() => {
            output::warn("the time ran out before --iterations did, so this run will not repeat exactly");
        }
        _ => {}
    }
    let report = Report {
        cost: solution.cost,
        cancelled_flights: solution.cancelled_flights,
        new_flights: solution.new_flights,
        seconds: budget.started.elapsed().as_millis() as f64 / 1e3,
        iterations: solution.iterations,
        iteration_limit: iterations,
        stopped_by,
        seed,
        threads,
        change_price,
    };
    if arguments.json {
        output::print_json(&report)?;
    } else {
        output::print(&format!(
            "Feasible, at a cost of {}, with {} cancelled and {} new.\n{} on {} with seed {seed}, in {:.2} s.\n\
             Wrote sol_rotations.csv and sol_itineraries.csv to {}.",
            report.cost,
            count(report.cancelled_flights, "flight"),
            report.new_flights,
            count(report.iterations, "iteration"),
            count(threads, "thread"),
            report.seconds,
            out.display()
        ))?;
    }
    Ok(Exit::Done)
}
