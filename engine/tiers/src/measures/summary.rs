//! Samples added up by tier, by agent and by day.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{QualityFigures, Sample, Work};
use crate::classification::Kind;
use crate::statistics::Percentiles;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Figures")]
pub struct Summary {
    pub requests: usize,
    pub tiers: Vec<TierFigures>,
    pub agents: Vec<AgentFigures>,
    pub days: Vec<DayFigures>,
    /// Of the answers to questions, if any was asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<QualityFigures>,
}

/// Counts, unless the name says otherwise.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TierFigures {
    pub kind: Kind,
    /// The one that the requests started in.
    pub tier: u8,
    pub requests: usize,
    pub served: usize,
    pub seconds: Percentiles,
    pub micro_dollars: u64,
    pub cache_hits: usize,
    pub escalations: usize,
    pub fallbacks: usize,
    pub throttled: usize,
    pub missed_targets: usize,
    pub over_budget: usize,
    /// Recoveries that a person decided, or questions that were searched afresh.
    pub judged: usize,
    /// Of those: the first option was approved, or the first tier answered with confidence.
    pub right: usize,
    /// Requests that a cheaper tier would have answered the same, and what they cost.
    pub cheaper_would_do: usize,
    pub cheaper_micro_dollars: u64,
    /// The mean score of its answers to questions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AgentFigures {
    pub agent: String,
    pub requests: usize,
    /// For all its work on one request.
    pub seconds: Percentiles,
    pub micro_dollars: u64,
    pub fallbacks: usize,
    pub throttled: usize,
    /// It timed out, failed or was degraded.
    pub failures: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DayFigures {
    /// In UTC.
    pub date: String,
    /// For tiers 1, 2 and 3.
    pub requests: [usize; 3],
    pub micro_dollars: u64,
}

fn grouped<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

fn quality_of<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> QualityFigures {
    QualityFigures::of(samples.into_iter().filter_map(|sample| sample.quality.as_ref()))
}

impl Summary {
    pub fn of(samples: &[Sample]) -> Self {
        let tiers = grouped(samples, |sample| (sample.kind, sample.tier));
        let agents = grouped(samples.iter().flat_map(|sample| &sample.work), |work| work.agent.clone());
        let days = grouped(samples, |sample| sample.at.strftime("%F").to_string());
        let day = |(date, samples): (String, Vec<&Sample>)| DayFigures {
            date,
            requests: [1, 2, 3].map(|tier| samples.iter().filter(|sample| sample.tier == tier).count()),
            micro_dollars: samples.iter().map(|sample| sample.micro_dollars).sum(),
        };
        Self {
            requests: samples.len(),
            tiers: tiers.into_iter().map(|((kind, tier), samples)| TierFigures::of(kind, tier, &samples)).collect(),
            agents: agents.into_iter().map(|(agent, work)| AgentFigures::of(agent, &work)).collect(),
            days: days.into_iter().map(day).collect(),
            quality: Some(quality_of(samples)).filter(|it| it.answers + it.asked_back > 0),
        }
    }
}

impl TierFigures {
    fn of(kind: Kind, tier: u8, samples: &[&Sample]) -> Self {
        let count = |holds: fn(&Sample) -> bool| samples.iter().filter(|sample| holds(sample)).count();
        let work = || samples.iter().flat_map(|sample| &sample.work);
        let needless = samples.iter().filter(|sample| sample.cheaper_tier.is_some());
        Self {
            kind,
            tier,
            requests: samples.len(),
            served: count(|sample| sample.served),
            seconds: Percentiles::of(samples.iter().map(|sample| sample.seconds)),
            micro_dollars: samples.iter().map(|sample| sample.micro_dollars).sum(),
            cache_hits: count(|sample| sample.cache.is_hit()),
            escalations: count(|sample| sample.escalated),
            fallbacks: work().map(|work| work.fallbacks).sum(),
            throttled: work().map(|work| work.throttled).sum(),
            missed_targets: count(|sample| sample.missed_target),
            over_budget: count(|sample| sample.over_budget),
            judged: count(|sample| sample.right.is_some()),
            right: count(|sample| sample.right == Some(true)),
            cheaper_would_do: needless.clone().count(),
            cheaper_micro_dollars: needless.map(|sample| sample.micro_dollars).sum(),
            quality: quality_of(samples.iter().copied()).mean,
        }
    }
}

impl AgentFigures {
    fn of(agent: String, work: &[&Work]) -> Self {
        Self {
            agent,
            requests: work.len(),
            seconds: Percentiles::of(work.iter().map(|work| work.seconds)),
            micro_dollars: work.iter().map(|work| work.micro_dollars).sum(),
            fallbacks: work.iter().map(|work| work.fallbacks).sum(),
            throttled: work.iter().map(|work| work.throttled).sum(),
            failures: work.iter().filter(|work| work.failed).count(),
        }
    }
}
