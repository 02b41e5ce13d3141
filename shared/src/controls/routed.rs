//! A request that has its tier, with the controls as they stood then.

use jiff::Timestamp;
use model::demands::{Demands, TIERS};
use serde::{Deserialize, Serialize};
use tiers::measures::{Effort, Trigger};
use tiers::{Allowance, CacheTier, Classification, Controls, Enrolment, Estimate, Payer, Route, place};

use super::cache::{Clearing, clearings_key};
use super::samples::{tallies_in, tally_keys};
use super::settings::controls_key;
use super::{ControlStore, Spent};
use crate::Error;
use crate::budget::Budget;
use crate::clock::seconds_between;
use crate::models::Models;
use crate::table::Document;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Routed {
    pub route: Route,
    pub(crate) at: Timestamp,
    pub(crate) provider: String,
    pub(super) enrolment: Option<Enrolment>,
    pub(super) cache: [CacheTier; 3],
    pub(super) clearings: Vec<Clearing>,
    pub(crate) allowance: Allowance,
    least_confidence: f64,
    targets: [f64; 3],
}

impl ControlStore {
    /// In an experiment, each request is a unit of its own.
    pub async fn route(
        &self,
        class: Classification,
        demands: &Demands,
        payer: &Payer,
        models: &Models,
    ) -> Result<Routed, Error> {
        let now = Timestamp::now();
        self.route_unit(&format!("{} {now}", payer.id()), now, class, (demands, payer), models).await
    }

    /// For a request that arrived `at`. In an experiment, the same `unit` always gets the same policy.
    pub async fn route_unit(
        &self,
        unit: &str,
        at: Timestamp,
        class: Classification,
        (demands, payer): (&Demands, &Payer),
        models: &Models,
    ) -> Result<Routed, Error> {
        demands.check().map_err(|problems| Error::BadRequest(problems.to_string()))?;
        let (kind, provider) = (class.kind, models.provider().word());
        let keys = [[controls_key(), clearings_key()], tally_keys(at, kind, provider)].concat();
        let items = self.table.get_each(&keys).await?;
        let controls: Controls = Document::among(&self.table, &items, &keys[0]).await?.unwrap_or_default();
        let clearings = Document::among(&self.table, &items, &keys[1]).await?.unwrap_or_default();
        let (policy, enrolment) = controls.policy_for(kind, unit, !demands.is_empty());
        let estimates = Estimate::of_each_tier(kind, !models.is_none(), tallies_in(&items));
        Ok(Routed {
            route: Route::choose(class, demands, &policy, estimates),
            at,
            provider: provider.to_owned(),
            enrolment,
            cache: controls.cache,
            clearings,
            allowance: controls.allowance(payer),
            least_confidence: policy.least_confidence,
            targets: TIERS.map(|tier| controls.target_seconds(kind, tier)),
        })
    }
}

impl Routed {
    /// For a look ahead within a request, which must not find its own answer in the cache afterwards.
    pub fn without_cache(&self) -> Self {
        Self { cache: self.cache.map(|limits| CacheTier { size: 0, ..limits }), ..self.clone() }
    }

    /// What the request may ask in this tier: nothing in tier 1, and otherwise what its budgets have room for.
    pub fn models(&self, tier: u8, controls: &ControlStore, models: &Models) -> Models {
        if tier > 1 {
            models.paid_from(Budget::new(&controls.table, self.allowance.clone()))
        } else {
            Models::default()
        }
    }

    /// Where to go after an answer of this `confidence`, or after none at all.
    pub fn next_tier(&self, tier: u8, confidence: Option<f64>) -> Option<(u8, Trigger)> {
        let trigger = match confidence {
            Some(confidence) if confidence >= self.least_confidence => return None,
            Some(_) => Trigger::LowConfidence,
            None => Trigger::Failure,
        };
        (tier < self.route.highest).then_some((tier + 1, trigger))
    }

    /// What the result shows, for a request that ends now.
    pub fn effort(&self, spent: &Spent) -> Effort {
        let tier = spent.escalations.last().map_or(self.route.tier, |last| last.to);
        let micro_dollars = spent.work.iter().map(|work| work.micro_dollars).sum();
        Effort {
            tier,
            route: self.route.clone(),
            cache: spent.cache,
            micro_dollars,
            seconds: seconds_between(self.at, Timestamp::now()),
            stages: spent.stages.clone(),
            escalations: spent.escalations.clone(),
            target_seconds: self.targets[place(tier)],
            budget: spent.budget.clone(),
            model_fault: spent.fault.clone(),
            model_fallbacks: spent.fallbacks.iter().cloned().collect(),
            cheaper_tier: spent.cheaper_tier.filter(|cheaper| *cheaper < tier),
            enrolment: self.enrolment.clone(),
        }
    }
}
