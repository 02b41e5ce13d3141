//! What a caller wants of a request: how fast, how cheap and how sure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;
use text::problem::Problems;

pub const TIERS: [u8; 3] = [1, 2, 3];

keywords!(pub Preference { Speed = "speed", Cost = "cost", Accuracy = "accuracy", Balance = "balance" });

/// What a caller wants. The limits are held against each tier's estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Demands {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefer: Option<Preference>,
    /// This tier and no other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_dollars: Option<f64>,
    /// From 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_accuracy: Option<f64>,
}

impl Demands {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These, and the others' where these are silent.
    pub fn or(self, others: Self) -> Self {
        Self {
            prefer: self.prefer.or(others.prefer),
            tier: self.tier.or(others.tier),
            max_seconds: self.max_seconds.or(others.max_seconds),
            max_dollars: self.max_dollars.or(others.max_dollars),
            min_accuracy: self.min_accuracy.or(others.min_accuracy),
        }
    }

    /// A report is read before its case has a tier, so only what rules out every model call can stop that.
    pub fn allow_models(&self) -> bool {
        self.tier != Some(1) && self.max_dollars != Some(0.0)
    }

    pub fn check(&self) -> Result<(), Problems> {
        let mut problems = Problems::default();
        let outside = |value: Option<f64>, most: f64| value.is_some_and(|value| !(0.0..=most).contains(&value));
        for (is_bad, field, range) in [
            (self.tier.is_some_and(|tier| !TIERS.contains(&tier)), "tier", "1, 2 or 3"),
            (outside(self.max_seconds, 1e6), "max_seconds", "from 0 to 1000000"),
            (outside(self.max_dollars, 1e6), "max_dollars", "from 0 to 1000000"),
            (outside(self.min_accuracy, 1.0), "min_accuracy", "from 0 to 1"),
        ] {
            if is_bad {
                problems.add(format_args!("routing.{field}"), format_args!("must be {range}; correct it"));
            }
        }
        problems.or(())
    }
}
