//! The account of one question put to a language model. The engine calls none; its results only carry these.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use text::keywords;

use crate::finding::Agent;

keywords!(
    /// Decides the model and its settings.
    pub Role { Coordinator = "coordinator", Safety = "safety", Business = "business", Arbitrator = "arbitrator", Embedding = "embedding" }
);

impl Role {
    pub fn of(agent: Agent) -> Self {
        if agent.is_safety() { Self::Safety } else { Self::Business }
    }
}

keywords!(pub Fault {
    /// No provider, no credentials, or settings that cannot be used.
    NotSetUp = "not_set_up",
    Unreachable = "unreachable",
    /// Throttled, or a passing failure of the service.
    Busy = "busy",
    /// The account lacks the model, or the right to call it.
    Missing = "missing",
    ModelError = "model_error",
    BadRequest = "bad_request",
    Timeout = "timeout",
    CutShort = "cut_short",
    Refused = "refused",
    /// An answer came, and did not pass our checks.
    Rejected = "rejected",
    /// A budget had no room for the request, so it was not sent.
    OverBudget = "over_budget",
});

/// Why a model gave no answer that can be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Why {
    pub fault: Fault,
    /// Ends with the remedy, where there is one.
    pub detail: String,
}

impl Why {
    pub fn new(fault: Fault, detail: impl fmt::Display) -> Self {
        Self { fault, detail: detail.to_string() }
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

/// `input` leaves out what was read from or written to the provider's cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input + self.output + self.cache_read + self.cache_write
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        self.input += more.input;
        self.output += more.output;
        self.cache_read += more.cache_read;
        self.cache_write += more.cache_write;
    }
}

/// A model that was passed over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Fallback {
    pub model: String,
    pub why: Fault,
}

/// Tokens and cost cover every request, those whose answers were rejected too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct ModelCall {
    pub role: Role,
    /// The last model that answered, well or badly.
    pub model: Option<String>,
    pub requests: u8,
    /// Those of the requests that the provider was too busy for.
    #[serde(default)]
    pub throttled: u8,
    pub fallbacks: Vec<Fallback>,
    /// Whether the model was asked to put a rejected answer right.
    pub repaired: bool,
    pub tokens: Tokens,
    /// Millionths of a US dollar, at the configured prices.
    pub micro_dollars: u64,
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Why>,
}

impl ModelCall {
    /// Before any request.
    pub fn new(role: Role) -> Self {
        let (model, requests, fallbacks, repaired, tokens, micro_dollars, seconds, failure) = Default::default();
        Self { role, model, requests, throttled: 0, fallbacks, repaired, tokens, micro_dollars, seconds, failure }
    }

    /// Says so if another model than the role's own answered.
    pub fn stand_in(&self) -> Option<String> {
        let (own, model) = (self.fallbacks.first()?, self.model.as_ref()?);
        let why = match own.why {
            Fault::Missing => "which this account cannot call; skymarshal models gives the remedy",
            Fault::Busy => "which was busy",
            Fault::Timeout => "which was too slow",
            _ => "which failed",
        };
        Some(format!("{model} answered in place of {}, {why}", own.model)).filter(|_| *model != own.model)
    }
}
