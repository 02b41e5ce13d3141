//! How often an experiment between two like policies declares a winner, beside a test that is read after every outcome.

use jiff::Timestamp;
use text::problem::Problems;
use tiers::{Controls, Observation, Variant};

const EXPERIMENTS: usize = 10_000;
const SAMPLE: usize = 50;

type Outcome = fn(&mut fastrand::Rng) -> f64;

fn main() -> Result<(), Problems> {
    let text = format!(
        "experiment = {{ name = 'like', kind = 'question', metric = 'cost', sample_size = {SAMPLE}, control = {{}}, challenger = {{}} }}"
    );
    let experiment =
        Controls::from_toml(text.as_bytes())?.experiment.ok_or_else(|| Problems::one("experiment", "is missing"))?;
    let shapes: [(&str, Outcome); 3] = [
        ("skewed, like times", |rng| (4.0 * rng.f64()).exp()),
        ("mostly nothing, like costs", |rng| if rng.f64() < 0.8 { 0.0 } else { 0.05 * rng.f64() }),
        ("right or wrong", |rng| f64::from(rng.f64() < 0.85)),
    ];
    println!(
        "| Outcomes, {EXPERIMENTS} experiments at level 5% | A winner is declared | Stopping when the interval leaves out 0 |"
    );
    println!("| --- | --- | --- |");
    for (name, outcome) in shapes {
        let (mut rng, mut declared, mut stopped) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..EXPERIMENTS {
            let sides = [Variant::Control, Variant::Challenger].into_iter().cycle().take(2 * SAMPLE);
            let all = Vec::from_iter(sides.map(|variant| Observation {
                at: Timestamp::UNIX_EPOCH,
                variant,
                value: outcome(&mut rng),
            }));
            let shows = |pairs: usize| {
                experiment.judge(all[..2 * pairs].to_vec()).difference.is_some_and(|it| it.low > 0.0 || it.high < 0.0)
            };
            stopped += usize::from((10..SAMPLE).any(shows));
            declared += usize::from(experiment.judge(all).winner.is_some());
        }
        let [declared, stopped] = [declared, stopped].map(|count| 100.0 * count as f64 / EXPERIMENTS as f64);
        println!("| {name} | {declared:.2}% | {stopped:.2}% |");
    }
    Ok(())
}
