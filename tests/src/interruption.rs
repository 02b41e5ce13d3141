//! A recovery that a person interrupts.

use std::sync::Arc;

use model::finding::Agent;
use recovery::agents::AgentStatus;
use skymarshal::driver::{Watch, call_agent, recover_watched};
use skymarshal_shared::run::Settings;

use crate::support::loaded;

#[tokio::test]
async fn no_search_goes_on_and_the_agents_still_check_the_best_so_far() {
    let (store, event) = loaded("eu261-three-hours").await;
    let settings = Settings { searches: Some(3), time_limit: 600.0, ..Settings::DEFAULT };
    let outcome = recover_watched(&store, &call_agent, event, settings, &Watch::new(Arc::new(true.into()))).await;
    let (search, decision) = outcome.map(|outcome| (outcome.search.unwrap(), outcome.decision)).unwrap();
    assert_eq!((search.cut_short, search.iterations), (true, 0));
    assert!(!decision.options.is_empty());
    let checked =
        decision.agents.iter().filter(|view| (view.attempt.phase, view.attempt.status) == (2, AgentStatus::Ok));
    assert_eq!(checked.count(), Agent::ALL.len());
}
