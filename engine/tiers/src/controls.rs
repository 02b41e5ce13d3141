//! An airline's one set of controls over routing, spend, caching and targets.

use std::collections::BTreeMap;

use model::event::from_json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::problem::Problems;

use crate::classification::{Kind, place};
use crate::experiment::{Enrolment, Experiment};
use crate::router::Policy;

const MOST_DOLLARS: f64 = 1e9;
const MOST_CACHED: u32 = 100_000;
const LONGEST_CACHING: u32 = 86_400;

/// Whatever is left out takes its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Controls {
    pub routing: Policy,
    pub budgets: Budgets,
    /// For tiers 1, 2 and 3.
    pub cache: [CacheTier; 3],
    pub targets: Targets,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub experiment: Option<Experiment>,
}

/// US dollars for model calls. Days and months are UTC.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budgets {
    user_day: f64,
    user_month: f64,
    overall_day: f64,
    alert_percent: u8,
    /// Those who have budgets of their own, by name.
    users: BTreeMap<String, OwnBudget>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OwnBudget {
    day: f64,
    month: f64,
}

/// One payer's budgets, in millionths of a dollar.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub payer: Payer,
    pub day: u64,
    pub month: u64,
    pub overall_day: u64,
    pub alert_percent: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CacheTier {
    pub seconds: u32,
    /// The most answers kept; 0 keeps none.
    pub size: u32,
    pub least_confidence: f64,
}

/// Seconds, for tiers 1, 2 and 3.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Targets {
    recovery: [f64; 3],
    message: [f64; 3],
    question: [f64; 3],
}

impl Default for Controls {
    fn default() -> Self {
        let cache = [(3600, 1000, 0.4), (1800, 500, 0.5), (600, 200, 0.6)]
            .map(|(seconds, size, least_confidence)| CacheTier { seconds, size, least_confidence });
        let (routing, budgets, targets, experiment) = Default::default();
        Self { routing, budgets, cache, targets, experiment }
    }
}

impl Default for Budgets {
    fn default() -> Self {
        Self { user_day: 10.0, user_month: 100.0, overall_day: 100.0, alert_percent: 80, users: BTreeMap::new() }
    }
}

impl Default for Targets {
    fn default() -> Self {
        Self { recovery: [15.0, 45.0, 60.0], message: [5.0, 30.0, 60.0], question: [0.05, 0.5, 2.0] }
    }
}

/// Stands for a user, whose name is not kept with their spend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Payer(String);

impl Payer {
    pub fn of(user: &str) -> Self {
        Self(text::words::digest(format!("payer {user}").as_bytes()))
    }

    pub fn id(&self) -> &str {
        &self.0
    }
}

/// Whatever came with no user is paid for as the queue's events are.
impl Default for Payer {
    fn default() -> Self {
        Self::of("queue")
    }
}

impl Controls {
    pub fn from_toml(bytes: &[u8]) -> Result<Self, Problems> {
        let table = text::parsing::parse_toml("controls", &text::parsing::decode(bytes))?;
        let json = serde_json::to_value(table).map_err(|error| Problems::one("controls", error))?;
        let controls: Self = from_json(&json, "controls")?;
        controls.check().map(|()| controls)
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).unwrap_or_default()
    }

    pub fn check(&self) -> Result<(), Problems> {
        let mut problems = Problems::default();
        let mut within = |field: &str, value: f64, least: f64, most: f64| {
            if !(least..=most).contains(&value) {
                problems.add(field.escape_debug(), format_args!("must be from {least} to {most}; correct it"));
            }
        };
        let Budgets { user_day, user_month, overall_day, alert_percent, users } = &self.budgets;
        for (field, dollars) in [("user_day", user_day), ("user_month", user_month), ("overall_day", overall_day)] {
            within(&format!("budgets.{field}"), *dollars, 0.0, MOST_DOLLARS);
        }
        for (name, OwnBudget { day, month }) in users {
            within(&format!("budgets.users.{name}.day"), *day, 0.0, MOST_DOLLARS);
            within(&format!("budgets.users.{name}.month"), *month, 0.0, MOST_DOLLARS);
        }
        within("budgets.alert_percent", f64::from(*alert_percent), 1.0, 100.0);
        within("routing.least_confidence", self.routing.least_confidence, 0.0, 1.0);
        for (at, tier) in self.cache.iter().enumerate() {
            within(&format!("cache[{at}].seconds"), tier.seconds.into(), 0.0, LONGEST_CACHING.into());
            within(&format!("cache[{at}].size"), tier.size.into(), 0.0, MOST_CACHED.into());
            within(&format!("cache[{at}].least_confidence"), tier.least_confidence, 0.0, 1.0);
            for kind in [Kind::Recovery, Kind::Message, Kind::Question] {
                within(&format!("targets.{kind}[{at}]"), self.target_seconds(kind, at as u8 + 1), 0.001, 3600.0);
            }
        }
        self.experiment.iter().for_each(|experiment| experiment.check(&mut within));
        problems.or(())
    }

    pub fn allowance(&self, payer: &Payer) -> Allowance {
        let Budgets { user_day, user_month, overall_day, alert_percent, ref users } = self.budgets;
        let own = users.iter().find(|(name, _)| Payer::of(name) == *payer).map(|(_, own)| *own);
        let OwnBudget { day, month } = own.unwrap_or(OwnBudget { day: user_day, month: user_month });
        let [day, month, overall_day] = [day, month, overall_day].map(|dollars| (dollars * 1e6).round() as u64);
        Allowance { payer: payer.clone(), day, month, overall_day, alert_percent }
    }

    pub fn target_seconds(&self, kind: Kind, tier: u8) -> f64 {
        let targets = match kind {
            Kind::Recovery => self.targets.recovery,
            Kind::Message => self.targets.message,
            Kind::Question => self.targets.question,
        };
        targets[place(tier)]
    }

    /// A caller who makes demands takes no part in an experiment, since the policy would not decide for them.
    pub fn policy_for(&self, kind: Kind, unit: &str, has_demands: bool) -> (Policy, Option<Enrolment>) {
        match self.experiment.as_ref().filter(|experiment| experiment.kind == kind && !has_demands) {
            Some(experiment) => {
                let enrolment = experiment.enrol(unit);
                (experiment.policy(enrolment.variant), Some(enrolment))
            }
            None => (self.routing, None),
        }
    }
}
