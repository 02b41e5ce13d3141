//! The same whole recovery under two configurations.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::event::{Event, SearchSettings};
use model::network::Network;
use recovery::arbitration::{AgentView, Decision};
use serde::Serialize;
use serde_json::{Value, json};
use skymarshal_shared::models::Models;
use skymarshal_shared::run::Settings;
use skymarshal_shared::{Outcome, Store, Usage};

use super::set::Case;
use crate::driver::{self, Watch};
use crate::embedded;
use crate::exit::Failure;

/// Both sides search alike, so that only the configurations differ.
const SEARCH: SearchSettings = SearchSettings { seed: Some(1), iterations: Some(500), searches: Some(1) };
const CONFIDENCE_WITHIN: f64 = 0.1 + 1e-9;

pub struct Side {
    pub models: Models,
    /// With this side's prompts and handoffs.
    pub network: Arc<Network>,
}

#[derive(Serialize)]
pub struct Compared {
    pub id: String,
    pub same_first_option: bool,
    pub same_constraints: bool,
    pub confidence_within: bool,
    /// Of the first configuration, and of the one that it is held against.
    pub usage: [Usage; 2],
}

impl Compared {
    pub const TESTS: [&str; 3] = ["Same first option", "Same constraints", "Confidence within 0.1"];

    pub fn passes(&self) -> [bool; 3] {
        [self.same_first_option, self.same_constraints, self.confidence_within]
    }
}

pub async fn compare(case: &Case, sides: &[Side; 2], tier: u8) -> Result<Compared, Failure> {
    let (one, other) = (recover(case, &sides[0], tier).await?, recover(case, &sides[1], tier).await?);
    let (first, second) = (&one.decision, &other.decision);
    let is_near =
        |(one, other): (&AgentView, &AgentView)| (one.confidence - other.confidence).abs() <= CONFIDENCE_WITHIN;
    Ok(Compared {
        id: case.id().to_owned(),
        same_first_option: first_option(first) == first_option(second),
        same_constraints: constraints(first) == constraints(second),
        confidence_within: first.agents.len() == second.agents.len()
            && first.agents.iter().zip(&second.agents).all(is_near),
        usage: [one.usage, other.usage],
    })
}

async fn recover(case: &Case, side: &Side, tier: u8) -> Result<Outcome, Failure> {
    let store = Store::new(embedded::table().await?);
    store.networks.load(case.network(&side.network)?).await?;
    let (event, settings) =
        (Event { search: SEARCH, ..case.event() }, Settings { tier: Some(tier), ..Settings::DEFAULT });
    side.models.forget_silences();
    let watch = Watch::default().with_models(side.models.clone());
    Ok(driver::recover_watched(&store, &driver::call_agent, event, settings, &watch).await?)
}

fn first_option(decision: &Decision) -> Value {
    json!([decision.status, decision.options.first().map(|option| (&option.legs, option.legality))])
}

/// Without the quotations in them, since two models may quote different words for one restriction.
fn constraints(decision: &Decision) -> BTreeSet<String> {
    let unquoted = |text: &String| text.split(['“', '”']).step_by(2).collect::<String>();
    let tightened = decision.tightenings.iter().map(|it| json!([it.kind, it.subject, it.from, it.until]).to_string());
    decision.agents.iter().flat_map(|agent| &agent.constraints).map(unquoted).chain(tightened).collect()
}
