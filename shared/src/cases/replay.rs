//! A stored case run again, on the data and by the rules that it used. It changes nothing and calls no model.

use std::sync::Arc;
use std::time::{Duration, Instant};

use model::finding::{Finding, Legality};
use model::situation::Versions;
use recovery::agents::{guidance, tightenings};
use recovery::amendment::by_the_rules;
use schemars::JsonSchema;
use serde::Serialize;
use solver::{Candidates, Settings, starting_from};

use super::Refusal;
use super::view::Views;
use crate::Error;
use crate::run::{CaseId, Stage};
use crate::runtime::compute;
use crate::store::situation_on;

/// Inside API Gateway's limit.
const LONGEST_SEARCH: Duration = Duration::from_secs(15);

#[derive(Serialize, JsonSchema)]
pub struct Replay {
    /// Every option is judged and priced as it was, and the search did not end differently.
    matches: bool,
    network: String,
    versions: Option<Versions>,
    options: Vec<ReplayedOption>,
    search: Search,
}

#[derive(Serialize, JsonSchema)]
struct ReplayedOption {
    id: String,
    /// By the rules alone. A model may have tightened the stored one.
    legality: Legality,
    total: String,
    matches: bool,
}

#[derive(PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Search {
    Same,
    Different,
    /// The clock ended it, then or now.
    NotRepeated,
}

impl Views<'_> {
    pub async fn replay(self, id: &CaseId, revision: Option<u32>) -> Result<Replay, Refusal> {
        let view = self.view(id, revision).await?;
        let (run, outcome) = (id.run(view.revision), view.outcome);
        let case = self.store.case(&run);
        if outcome.decision.agents.is_empty() {
            return Err(
                Error::Conflict(format!("{id} has no findings to replay: it is {}", outcome.decision.status)).into()
            );
        }
        let mut offered = Vec::new();
        for option in &outcome.decision.options {
            offered.push(self.approvals().option(&run, &option.id).await.map(|(_, option, plan)| (option, plan))?);
        }
        let ((opened, first), config) = (case.solved(1).await?, case.config().await?);
        let (mut network, phase_one) =
            (self.store.networks.basis_of(&opened).await?, case.checkpoints(Some(Stage::FIRST)).await?);
        let (mut situation, tier) = (self.store.networks.situation(&opened).await?, case.tier().await?);
        let replayed = compute(move || {
            // A later build may come with other rules or prices.
            if let Some(config) = config.filter(|config| situation.config_in_force().as_ref() != Ok(config)) {
                Arc::make_mut(&mut network).judge_by(config);
                situation = situation_on(network, &opened)?;
                outcome.decision.versions.iter().for_each(|versions| versions.name(&mut situation));
            }
            let options = Vec::from_iter(offered.iter().map(|(then, plan)| {
                let now = by_the_rules(&situation, plan);
                let was_found = |finding: &Finding| then.findings_omitted > 0 || then.findings.contains(finding);
                let matches =
                    now.cost == then.cost && now.legality <= then.legality && now.findings.iter().all(was_found);
                ReplayedOption {
                    id: then.id.clone(),
                    legality: now.legality,
                    total: now.cost.total.to_string(),
                    matches,
                }
            }));
            let situation = starting_from(situation.heeding(&tightenings(&phase_one)), &opened.previous);
            let search = first.filter(|first| !first.search.cut_short).map_or(Search::NotRepeated, |first| {
                let (tier, start) = (tier.unwrap_or(1), Instant::now());
                let settings = Settings { seed: opened.settings.seed, iterations: opened.settings.iterations, tier };
                let search = |number| {
                    solver::find_plans(&situation, &guidance(&situation, &phase_one), &settings, number, &|| {
                        start.elapsed().div_duration_f64(LONGEST_SEARCH)
                    })
                };
                let found = (0..first.search.searches as u8).map(search).reduce(Candidates::merged);
                let hedged = |found: Candidates| {
                    let mut solution = found.choose(&situation);
                    solution.hedge(&situation, &guidance(&situation, &phase_one), &settings, &|| {
                        start.elapsed().div_duration_f64(LONGEST_SEARCH)
                    });
                    solution
                };
                match found.map(hedged).filter(|again| !again.search.cut_short) {
                    Some(again) if again.plans == first.plans => Search::Same,
                    Some(_) => Search::Different,
                    None => Search::NotRepeated,
                }
            });
            let matches = search != Search::Different && options.iter().all(|option| option.matches);
            Ok(Replay { matches, network: opened.network, versions: outcome.decision.versions, options, search })
        });
        let replayed: Result<_, text::problem::Problems> = replayed.await?;
        Ok(replayed.map_err(|problems| Error::internal("the stored rules no longer read", &problems))?)
    }
}
