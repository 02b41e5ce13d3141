//! Two routing policies side by side, judged once, on a sample whose size is fixed beforehand.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;
use text::words::digest;

use crate::classification::Kind;
use crate::router::Policy;
use crate::statistics::{Interval, permutation_test};

keywords!(pub Metric { Cost = "cost", Seconds = "seconds", Accuracy = "accuracy" });
keywords!(pub Variant { Control = "control", Challenger = "challenger" });

/// Changing any field starts it afresh, so that a sample size or level cannot be fitted to the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Experiment {
    name: String,
    pub(super) kind: Kind,
    metric: Metric,
    /// For each variant.
    sample_size: u32,
    /// How often two like policies may be called different.
    #[serde(default = "five_percent")]
    level: f64,
    control: Policy,
    challenger: Policy,
}

fn five_percent() -> f64 {
    0.05
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Enrolment {
    pub experiment: String,
    /// What was assigned. Only its first outcome counts.
    pub unit: String,
    pub variant: Variant,
    pub metric: Metric,
}

/// Dollars, seconds, or 1 for right and 0 for wrong.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub at: Timestamp,
    pub variant: Variant,
    pub value: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    pub experiment: Experiment,
    pub control: Arm,
    pub challenger: Arm,
    /// The challenger's mean less the control's.
    pub difference: Option<Interval>,
    /// Null until both samples are full, because a test that is repeated finds differences that are not there.
    pub p_value: Option<f64>,
    pub winner: Option<Variant>,
    pub verdict: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Arm {
    pub observations: usize,
    pub mean: Option<Interval>,
}

impl Experiment {
    pub(super) fn check(&self, within: &mut impl FnMut(&str, f64, f64, f64)) {
        within("the length of experiment.name", self.name.trim().len() as f64, 1.0, 80.0);
        within("experiment.sample_size", self.sample_size.into(), 30.0, 5000.0);
        within("experiment.level", self.level, 0.001, 0.2);
        within("experiment.control.least_confidence", self.control.least_confidence, 0.0, 1.0);
        within("experiment.challenger.least_confidence", self.challenger.least_confidence, 0.0, 1.0);
    }

    pub fn id(&self) -> String {
        digest(&serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn policy(&self, variant: Variant) -> Policy {
        if variant == Variant::Control { self.control } else { self.challenger }
    }

    /// The same unit gets the same variant, on any machine.
    pub fn enrol(&self, unit: &str) -> Enrolment {
        let (experiment, metric) = (self.id(), self.metric);
        let unit = digest(format!("{experiment} {unit}").as_bytes());
        let variant = if unit.as_str() < "8" { Variant::Control } else { Variant::Challenger };
        Enrolment { experiment, unit, variant, metric }
    }

    pub fn judge(&self, mut observations: Vec<Observation>) -> Trial {
        observations.sort_by_key(|observation| observation.at);
        let size = self.sample_size as usize;
        let [control, challenger] = [Variant::Control, Variant::Challenger].map(|variant| {
            Vec::from_iter(observations.iter().filter(|it| it.variant == variant).take(size).map(|it| it.value))
        });
        let is_full = control.len() == size && challenger.len() == size;
        let difference = Interval::of_difference(&challenger, &control);
        let p_value = is_full.then(|| permutation_test(&control, &challenger));
        let winner = difference.filter(|_| p_value.is_some_and(|p| p <= self.level)).map(|difference| {
            let is_better = (difference.value > 0.0) == (self.metric == Metric::Accuracy);
            if is_better { Variant::Challenger } else { Variant::Control }
        });
        let verdict = match (p_value, winner) {
            (Some(p), Some(winner)) => format!("The {winner} is better on {} (p = {p:.3}).", self.metric),
            (Some(p), None) => format!("No difference in {} is shown (p = {p:.3}).", self.metric),
            _ => format!("Each variant needs {size} outcomes; they have {} and {}.", control.len(), challenger.len()),
        };
        let arm = |values: &[f64]| Arm { observations: values.len(), mean: Interval::of_mean(values) };
        let (control, challenger) = (arm(&control), arm(&challenger));
        Trial { experiment: self.clone(), control, challenger, difference, p_value, winner, verdict }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of experiments with a winner, where a challenger's outcomes are `factor` times the control's.
    fn declared(experiments: usize, factor: f64, outcome: fn(&mut fastrand::Rng) -> f64) -> f64 {
        let (control, challenger) = Default::default();
        let (kind, metric) = (Kind::Question, Metric::Cost);
        let experiment =
            Experiment { name: "like".into(), kind, metric, sample_size: 30, level: 0.05, control, challenger };
        let mut rng = fastrand::Rng::with_seed(7);
        let has_winner = |_: &usize| {
            let sides = [(Variant::Control, 1.0), (Variant::Challenger, factor)].into_iter().cycle().take(60);
            let observe = |(variant, factor)| Observation {
                at: Timestamp::UNIX_EPOCH,
                variant,
                value: factor * outcome(&mut rng),
            };
            experiment.judge(sides.map(observe).collect()).winner.is_some()
        };
        (0..experiments).filter(has_winner).count() as f64 / experiments as f64
    }

    #[test]
    fn like_policies_are_called_different_no_more_often_than_the_level() {
        let skewed: fn(&mut fastrand::Rng) -> f64 = |rng| (4.0 * rng.f64()).exp();
        let mostly_free: fn(&mut fastrand::Rng) -> f64 = |rng| if rng.f64() < 0.8 { 0.0 } else { 0.03 };
        for outcome in [skewed, mostly_free] {
            // Three standard errors above the level.
            assert!(declared(2000, 1.0, outcome) < 0.065);
        }
        assert!(declared(100, 4.0, skewed) > 0.9, "a real difference is found");
    }
}
