//! What a model may answer. No field can pass a plan, lift a constraint or change a price.
//!
//! The comments on fields go to the model in each tool's schema.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::agents::Stance;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Restriction {
    pub note: String,
    /// One of the note's may_restrict
    pub subject: String,
    /// The note's own words
    pub quote: String,
    /// Like 2026-01-31T09:00Z, only if the note gives it
    #[serde(default)]
    pub from: Option<String>,
    /// Likewise, or "rested" for fatigue
    #[serde(default)]
    pub until: Option<String>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Protection {
    pub leg: String,
    /// 1 to 3
    pub weight: i64,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Confirms,
    Revises,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SafetyOnWaiting {
    pub restrictions: Vec<Restriction>,
    /// One sentence
    pub comment: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SafetyOnPlans {
    pub restrictions: Vec<Restriction>,
    /// On your earlier advice
    pub stance: Standing,
    /// One sentence
    pub reason: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct BusinessOnWaiting {
    /// The legs most worth keeping on time, if any
    pub protect: Vec<Protection>,
    /// One sentence
    pub comment: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct BusinessOnPlans {
    /// A plan, like P2
    pub prefers: String,
    /// On your earlier advice
    pub stance: Standing,
    /// One sentence
    pub reason: String,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct Ranking {
    /// Every option's plan, best first
    pub order: Vec<String>,
    /// Three sentences at most
    pub brief: String,
}

/// Any agent's answer.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub(super) restrictions: Vec<Restriction>,
    pub(super) protect: Vec<Protection>,
    pub(super) prefers: Option<String>,
    pub(super) stance: Option<Stance>,
    pub(super) words: String,
}

impl From<Standing> for Stance {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Confirms => Self::Confirms,
            Standing::Revises => Self::Revises,
        }
    }
}

impl From<SafetyOnWaiting> for Answer {
    fn from(SafetyOnWaiting { restrictions, comment }: SafetyOnWaiting) -> Self {
        Self { restrictions, words: comment, ..Self::default() }
    }
}

impl From<SafetyOnPlans> for Answer {
    fn from(SafetyOnPlans { restrictions, stance, reason }: SafetyOnPlans) -> Self {
        Self { restrictions, stance: Some(stance.into()), words: reason, ..Self::default() }
    }
}

impl From<BusinessOnWaiting> for Answer {
    fn from(BusinessOnWaiting { protect, comment }: BusinessOnWaiting) -> Self {
        Self { protect, words: comment, ..Self::default() }
    }
}

impl From<BusinessOnPlans> for Answer {
    fn from(BusinessOnPlans { prefers, stance, reason }: BusinessOnPlans) -> Self {
        Self { prefers: Some(prefers), stance: Some(stance.into()), words: reason, ..Self::default() }
    }
}
