//! What requests took and cost, and the figures that are made of it. Nothing here holds a person's name or words.

mod quality;
mod summary;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

pub use self::quality::{Flaw, LOW_QUALITY, Quality, QualityFigures};
pub use self::summary::{AgentFigures, Summary, TierFigures};
use crate::classification::Kind;
use crate::experiment::Enrolment;
use crate::router::Route;

keywords!(pub Cached {
    Hit = "hit",
    /// Another instance had paid for it.
    Shared = "shared",
    Miss = "miss",
    /// Verdicts and plans are worked out afresh every time.
    Never = "never",
});

impl Cached {
    pub fn is_hit(self) -> bool {
        matches!(self, Self::Hit | Self::Shared)
    }
}

#[expect(clippy::derivable_impls, reason = "a macro writes the type")]
impl Default for Cached {
    fn default() -> Self {
        Self::Never
    }
}

keywords!(pub Trigger { Failure = "failure", LowConfidence = "low_confidence", Request = "request" });

/// How a request was routed, and what it then took.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Effort {
    /// The one that gave the answer.
    pub tier: u8,
    pub route: Route,
    pub cache: Cached,
    /// Millionths of a US dollar, at the configured prices.
    pub micro_dollars: u64,
    pub seconds: f64,
    pub stages: Vec<Stage>,
    pub escalations: Vec<Escalation>,
    pub target_seconds: f64,
    /// Set if a budget kept a model from being asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<String>,
    /// Set if a model gave no usable answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_fault: Option<String>,
    /// Each model that answered in place of another, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub model_fallbacks: Vec<String>,
    /// A lower tier that would have given the same answer for less.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cheaper_tier: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enrolment: Option<Enrolment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stage {
    pub name: String,
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Escalation {
    pub from: u8,
    pub to: u8,
    pub cause: Trigger,
    pub added_micro_dollars: u64,
}

/// One finished request.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub at: Timestamp,
    pub kind: Kind,
    /// The one that it started in.
    pub tier: u8,
    pub provider: String,
    pub seconds: f64,
    pub micro_dollars: u64,
    pub cache: Cached,
    pub escalated: bool,
    /// It got an answer, which may be that a person must decide.
    pub served: bool,
    pub missed_target: bool,
    pub over_budget: bool,
    pub cheaper_tier: Option<u8>,
    /// Whether people approved a recovery's first option, or a question was answered with confidence in its first tier.
    pub right: Option<bool>,
    /// Of a question's answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    pub enrolment: Option<Enrolment>,
    pub work: Vec<Work>,
}

/// One agent's part in a request.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    pub agent: String,
    pub seconds: f64,
    pub micro_dollars: u64,
    pub fallbacks: usize,
    pub throttled: usize,
    pub failed: bool,
}
