//! Recovers the sample airline from generated disruptions: `cargo bench --workspace --bench solver -- COUNT`.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

#[path = "../solver/case.rs"]
mod case;
#[path = "../solver/disruptions.rs"]
mod disruptions;

use std::process::ExitCode;
use std::time::Instant;

use formats::sample;
use recovery::arbitration::PlanView;

fn cost(plan: &PlanView) -> f64 {
    plan.cost.total.to_string().parse().unwrap()
}

fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(((values.len() as f64 - 1.0) * share).round() as usize).copied().unwrap_or(f64::NAN)
}

fn main() -> ExitCode {
    let count: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(1000);
    let files = sample::generate(sample::DEFAULT_AIRCRAFT, sample::DEFAULT_SEED).files;
    let (mut vetoed, mut escalated, mut options, mut seconds) = (0, 0, 0, Vec::new());
    // The best option's cost beside waiting's, where waiting is not allowed and where it is.
    let mut costs: [Vec<(f64, f64)>; 2] = Default::default();
    for seed in 0..count {
        let (event, started) = (disruptions::event(&files, seed), Instant::now());
        let (decision, mistaken) = case::Case::open(&files, &event).unwrap().decide();
        seconds.push(started.elapsed().as_secs_f64());
        if mistaken > 0 || decision.options.is_empty() {
            let what = decision.reason.as_deref().unwrap_or("Phase 2 vetoed a plan.");
            eprintln!("{what}\n  {}", serde_json::to_string(&event).unwrap());
        }
        (vetoed, options) = (vetoed + mistaken, options + decision.options.len());
        match decision.options.iter().map(cost).min_by(f64::total_cmp).zip(decision.baseline) {
            Some((best, waiting)) => costs[usize::from(waiting.legality.may_be_offered())].push((best, cost(&waiting))),
            None => escalated += 1,
        }
    }
    println!("{count} disruptions of the {}-aircraft sample", sample::DEFAULT_AIRCRAFT);
    println!("plans that the solver took to be legal and phase 2 vetoed: {vetoed}");
    println!("escalated: {escalated}; options offered: {options}");
    for (costs, waiting) in costs.iter().zip(["not allowed", "allowed"]) {
        let (best, waited) = costs.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        let ratios = costs.iter().filter(|(_, waited)| *waited > 0.0).map(|(best, waited)| best / waited);
        let (cases, median) = (costs.len(), quantile(ratios.collect(), 0.5));
        println!(
            "waiting {waiting} in {cases}: the cheapest option costs {:.2} of it in all, median {median:.2}",
            best / waited
        );
    }
    let [median, slow, slowest] = [0.5, 0.95, 1.0].map(|share| quantile(seconds.clone(), share));
    println!("seconds for a case: median {median:.2}, 95th percentile {slow:.2}, most {slowest:.2}");
    ExitCode::from(u8::from(vetoed > 0))
}
