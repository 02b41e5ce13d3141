//! Which rules and prices a situation goes by.

use serde::{Deserialize, Serialize};

use super::Situation;

/// The editions of the rules and prices that judged a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Versions {
    pub rules: String,
    pub prices: String,
}

impl Versions {
    /// For a replay: stored rules and prices are read as the airline's own, but go by the names that they had.
    pub fn name(&self, situation: &mut Situation) {
        situation.config.rules.version.clone_from(&self.rules);
        situation.config.prices.version.clone_from(&self.prices);
    }

    pub fn of(situation: &Situation) -> Self {
        Self { rules: situation.config.rules.version.clone(), prices: situation.config.prices.version.clone() }
    }
}
