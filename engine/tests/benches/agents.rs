//! Times all seven agents, one after another on one thread, beside reading the same folder.
//!
//! `cargo bench --workspace --bench agents`

use std::error::Error;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use formats::sample;
use model::cause::Cause;
use model::disruption::{AirportLimit, Disruption};
use model::finding::Agent;
use model::situation::Situation;
use recovery::agents;
use recovery::loading::load_network;

const LEGS: [usize; 2] = [3_500, 35_000];
const LATER_DAYS: [&str; 2] = ["2026-12-15", "2026-12-16"];
const RUNS: usize = 7;
const CLOSED_MINUTES: i32 = 180;
const STEPS: [&str; 3] = ["Read the folder (baseline)", "Audit", "Phase 1, hub closed for 3 h"];

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The median of several runs, in milliseconds.
fn timed<T>(mut work: impl FnMut() -> Outcome<T>) -> Outcome<f64> {
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        black_box(work()?);
        runs.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    runs.sort_by(f64::total_cmp);
    Ok(runs[RUNS / 2])
}

/// The sample airline without its second and third days.
fn first_day(aircraft: usize) -> Outcome<sample::Sample> {
    let mut sample = sample::generate(aircraft, sample::DEFAULT_SEED);
    for (file, before_date) in [("flights.csv", ','), ("duties.csv", ','), ("bookings.csv", '/'), ("cargo.csv", '/')] {
        let later = LATER_DAYS.map(|date| format!("{before_date}{date}"));
        let bytes = sample.files.get_mut(file).ok_or(file)?;
        let rows = std::str::from_utf8(bytes)?.lines().filter(|row| !later.iter().any(|date| row.contains(date)));
        *bytes = rows.collect::<Vec<_>>().join("\n").into_bytes();
    }
    Ok(sample)
}

fn sample_of(legs: usize) -> Outcome<sample::Sample> {
    let per_thousand = load_network(first_day(1000)?.files)?.leg_count();
    first_day((legs * 1000).div_ceil(per_thousand))
}

fn measure(legs: usize) -> Outcome<(usize, [f64; 3])> {
    let sample = sample_of(legs)?;
    let network = Arc::new(load_network(sample.files.clone())?);
    let now = sample.event.at.ok_or("the sample has no clock")?;
    let closure = [Disruption::Airport(AirportLimit {
        airport: "FRA".into(),
        from: now,
        until: now + CLOSED_MINUTES,
        departures_per_hour: None,
        arrivals_per_hour: None,
        cause: Cause::Weather,
        next_update: None,
    })];
    let read = timed(|| Ok(load_network(sample.files.clone())?))?;
    let audit = timed(|| Ok(agents::audit(&Situation::undisturbed(network.clone(), None)?)))?;
    let phase_one = timed(|| {
        let situation = Situation::new(network.clone(), now, &closure)?;
        Ok(Agent::ALL.map(|agent| agents::assess(agent, &situation)))
    })?;
    Ok((network.leg_count(), [read, audit, phase_one]))
}

fn main() -> Outcome<()> {
    let ((few, small), (many, large)) = (measure(LEGS[0])?, measure(LEGS[1])?);
    println!(
        "| Median of {RUNS} runs | {few} legs in a day | {many} legs in a day | Ratio |\n| --- | --- | --- | --- |"
    );
    for ((step, small), large) in STEPS.iter().zip(small).zip(large) {
        println!("| {step} | {small:.0} ms | {large:.0} ms | {:.1} |", large / small);
    }
    Ok(())
}
