//! What a person sets for one case: legs that no plan may touch in some way, changes that every plan must make,
//! questions, and a plan of their own.

mod constraints;
mod given;

use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::operation::Operation;
use crate::plan::Plan;
use crate::situation::Situation;
use crate::time::{Minutes, Time};

/// Each list names legs. Those of `no_swap` and `no_cancel` may hold `all` instead.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WhatIf {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lock: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_swap: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub no_cancel: Vec<String>,
    /// The legs that differ from the schedule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Vec<OwnLeg>>,
    /// Changes that every option makes, with the rest completed around them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub finish: Vec<OwnLeg>,
    /// Tails and crew ids, of which the result says why its best option does not use them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub why_not: Vec<String>,
}

impl WhatIf {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes on another case's constraints and plans. Where both give a leg its changes, its own stand.
    pub fn add(&mut self, other: Self) {
        fn merge<T>(own: &mut Vec<T>, mut others: Vec<T>, name: fn(&T) -> &str) {
            others.retain(|other| own.iter().all(|it| name(it) != name(other)));
            own.append(&mut others);
        }
        merge(&mut self.lock, other.lock, String::as_str);
        merge(&mut self.no_swap, other.no_swap, String::as_str);
        merge(&mut self.no_cancel, other.no_cancel, String::as_str);
        merge(&mut self.finish, other.finish, |own| &own.leg);
        if let Some(plan) = other.plan {
            merge(self.plan.get_or_insert_default(), plan, |own| &own.leg);
        }
    }
}

impl Situation {
    pub fn breaks_what_if(&self, plan: &Plan) -> bool {
        !self.constraints.broken_by(&Operation::new(self, plan)).is_empty()
    }
}

/// A leg in the shape that a result gives it. What is left out stays as scheduled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OwnLeg {
    pub leg: String,
    pub kind: Option<String>,
    pub origin: Option<String>,
    pub destination: Option<String>,
    pub tail: Option<String>,
    #[serde(default)]
    pub cancelled: bool,
    pub departure: Option<Time>,
    pub arrival: Option<Time>,
    /// Counts only where there is no `departure`.
    pub delay_minutes: Option<Minutes>,
    pub crew: Option<Vec<String>>,
    pub positioning: Option<Vec<String>>,
}

impl OwnLeg {
    /// Whether it is the leg of this name, or one that only a diversion of that leg would add.
    pub fn is_part_of(&self, network: &Network, name: &str) -> bool {
        match network.find_leg(&self.leg) {
            Ok(id) => network.find_leg(name) == Ok(id),
            Err(_) => name.split('/').next().is_some_and(|flight| self.leg.trim().to_uppercase().starts_with(flight)),
        }
    }
}
