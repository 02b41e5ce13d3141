//! Times one handoff, from an agent's stored assessment to what passes and its audit record.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use formats::sample;
use model::finding::Agent;
use model::situation::Situation;
use recovery::agents::{self, AgentStatus, Attempt, Checkpoint};
use recovery::handoff;
use recovery::loading::load_network;

const RUNS: usize = 1000;

/// The median and the 99th percentile, in microseconds.
fn timed<T>(work: impl Fn() -> T) -> (f64, f64) {
    let once = |_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64() * 1e6
    };
    let mut times: Vec<f64> = (0..RUNS).map(once).collect();
    times.sort_by(f64::total_cmp);
    (times[RUNS / 2], times[RUNS * 99 / 100])
}

fn main() {
    println!("| Aircraft | Slowest sender | Median | 99th percentile | Target | Its whole assessment as JSON |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for aircraft in [sample::DEFAULT_AIRCRAFT, 250] {
        let sample = sample::generate(aircraft, sample::DEFAULT_SEED);
        let (network, now) = (Arc::new(load_network(sample.files).unwrap()), sample.event.at.unwrap());
        let closure = reports::read("FRA closed 0900-1200Z", &network, now).unwrap();
        let situation = Situation::new(network, now, &closure).unwrap();
        let each = Agent::ALL.map(|agent| {
            let (status, (seconds, started_at, ended_at, error)) = (AgentStatus::Ok, Default::default());
            let attempt = Attempt { agent, phase: 2, round: 1, status, seconds, started_at, ended_at, error };
            let said = [Checkpoint { attempt, assessment: Some(agents::assess(agent, &situation)) }];
            // With the coordinator's handoff, which always comes too.
            let handed = timed(|| handoff::to_arbitrator(&situation, &said, 1));
            (agent, handed, timed(|| serde_json::to_vec(&said)).0)
        });
        let (agent, (median, slow), json) = each.into_iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap();
        let verdict = if slow < 1000.0 { "met" } else { "MISSED" };
        println!("| {aircraft} | {agent} | {median:.0} µs | {slow:.0} µs | under 1 ms: {verdict} | {json:.0} µs |");
    }
}
