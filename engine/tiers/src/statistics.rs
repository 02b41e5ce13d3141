//! Percentiles, confidence intervals and a significance test.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SHUFFLES: usize = 1999;
const Z_95: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

impl Percentiles {
    /// By nearest rank, so each is a value that occurred.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        let rank = |percent: usize| values.get((values.len() * percent).div_ceil(100).saturating_sub(1)).copied();
        let [p50, p95, p99] = [50, 95, 99].map(|percent| rank(percent).unwrap_or_default());
        Self { p50, p95, p99 }
    }
}

/// With its 95% confidence interval, by the normal approximation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Interval {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The mean, and its variance.
fn mean(values: &[f64]) -> Option<(f64, f64)> {
    let count = Some(values.len() as f64).filter(|count| *count > 1.0)?;
    let mean = values.iter().sum::<f64>() / count;
    Some((mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count))
}

impl Interval {
    fn around((value, variance): (f64, f64)) -> Self {
        Self { value, low: value - Z_95 * variance.sqrt(), high: value + Z_95 * variance.sqrt() }
    }

    pub(crate) fn of_mean(values: &[f64]) -> Option<Self> {
        mean(values).map(Self::around)
    }

    pub(crate) fn of_difference(more: &[f64], less: &[f64]) -> Option<Self> {
        mean(more).zip(mean(less)).map(|(more, less)| Self::around((more.0 - less.0, more.1 + less.1)))
    }
}

/// The two-sided p-value of the difference between two samples of one size. Costs and times are far from normal, and
/// shuffling keeps the test's level whatever their shape.
pub(crate) fn permutation_test(one: &[f64], other: &[f64]) -> f64 {
    let mut all = [one, other].concat();
    let (half, scale) = (all.iter().sum::<f64>() / 2.0, all.iter().map(|value| value.abs()).sum::<f64>());
    let gap = |all: &[f64]| (all[..one.len()].iter().sum::<f64>() - half).abs();
    // Sums of the same values in another order differ by rounding, and are ties.
    let (seen, mut rng) = (gap(&all) - scale * 1e-12, fastrand::Rng::with_seed(1));
    let is_as_wide = |_: &usize| {
        rng.shuffle(&mut all);
        gap(&all) >= seen
    };
    (1 + (0..SHUFFLES).filter(is_as_wide).count()) as f64 / (1 + SHUFFLES) as f64
}
