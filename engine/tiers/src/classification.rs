//! What kind of request it is, how complex and how risky.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

keywords!(pub Kind { Recovery = "recovery", Message = "message", Question = "question" });
keywords!(pub Level { Low = "low", Medium = "medium", High = "high" });

impl Level {
    pub fn tier(self) -> u8 {
        self as u8 + 1
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Classification {
    pub kind: Kind,
    pub complexity: Level,
    pub risk: Level,
    /// By the higher of the two.
    pub tier: u8,
    /// A stated figure for how plain the signs were, not a measured probability.
    pub confidence: f64,
    pub reasons: Vec<String>,
}

impl Classification {
    /// The least that a request can be, until signs of more are found.
    pub fn new(kind: Kind) -> Self {
        Self { kind, complexity: Level::Low, risk: Level::Low, tier: 1, confidence: 0.9, reasons: Vec::new() }
    }

    pub fn complex(&mut self, level: Level, reason: impl Into<String>) {
        self.complexity = self.complexity.max(level);
        self.note(reason.into());
    }

    pub fn risky(&mut self, level: Level, reason: impl Into<String>) {
        self.risk = self.risk.max(level);
        self.note(reason.into());
    }

    /// Gives it this reason if no sign of more was found.
    pub fn plain_unless_shown(mut self, reason: &str) -> Self {
        if self.reasons.is_empty() {
            self.complex(Level::Low, reason);
        }
        self
    }

    fn note(&mut self, reason: String) {
        self.tier = self.complexity.max(self.risk).tier();
        self.reasons.push(reason);
    }
}

/// A tier's place in a list of three. One out of range takes the nearest.
pub fn place(tier: u8) -> usize {
    usize::from(tier.clamp(1, 3) - 1)
}
