//! One case, from phase 1 to the decision, with no store.

use std::sync::Arc;

use formats::folder::Files;
use model::event::Event;
use model::finding::Agent;
use model::network::Network;
use model::plan::Plan;
use model::situation::Situation;
use recovery::agents::{self, AgentStatus, Assessment, Attempt, Checkpoint, guidance};
use recovery::arbitration::{Decision, Ranking, arbitrate};
use recovery::classification::classify_recovery;
use recovery::loading::load_network;
use solver::{Settings, Solution, solve};
use text::problem::Problems;

pub struct Case {
    pub situation: Situation,
    pub checkpoints: Vec<Checkpoint>,
    pub settings: Settings,
}

fn checkpoint(agent: Agent, phase: u8, round: u8, assessment: Assessment) -> Checkpoint {
    let (started_at, ended_at, error) = Default::default();
    let attempt = Attempt { agent, phase, round, status: AgentStatus::Ok, seconds: 0.0, started_at, ended_at, error };
    Checkpoint { attempt, assessment: Some(assessment) }
}

impl Case {
    /// Runs phase 1.
    pub fn open(files: &Files, event: &Event) -> Result<Self, Problems> {
        Self::on(Arc::new(load_network(files.clone())?), event)
    }

    pub fn on(network: Arc<Network>, event: &Event) -> Result<Self, Problems> {
        Situation::new(network, event.at.unwrap(), &event.disruptions).map(Self::of)
    }

    pub fn of(situation: Situation) -> Self {
        Self {
            checkpoints: Agent::ALL.map(|agent| checkpoint(agent, 1, 1, agents::assess(agent, &situation))).into(),
            settings: Settings { seed: 1, iterations: None, tier: classify_recovery(&situation, true).tier },
            situation,
        }
    }

    pub fn solve(&self) -> Solution {
        solve(&self.situation, &guidance(&self.situation, &self.checkpoints), &self.settings, &|| 0.0)
    }

    /// Runs phase 2, and says of each plan whether a safety agent vetoed it.
    pub fn review(&mut self, plans: &[Plan], round: u8) -> Vec<bool> {
        let review =
            |agent| checkpoint(agent, 2, round, agents::review(agent, &self.situation, plans, &self.checkpoints));
        let second = Agent::ALL.map(review);
        let mut vetoed = vec![false; plans.len()];
        for done in second.iter().filter(|done| done.attempt.agent.is_safety()) {
            let assessment = serde_json::to_value(&done.assessment).unwrap();
            for (vetoed, review) in vetoed.iter_mut().zip(assessment["reviews"].as_array().unwrap()) {
                *vetoed |= review["legality"] == "illegal" || review["legality"] == "unknown";
            }
        }
        self.checkpoints.extend(second);
        vetoed
    }

    /// `None` asks for a second solve.
    pub fn rule(&self, plans: &[Plan], round: u8) -> Option<Decision> {
        match arbitrate(&self.situation, &self.checkpoints, plans, round) {
            Ranking::SolveAgain => None,
            Ranking::Decided(decision) => Some(*decision),
        }
    }

    /// Also counts the plans that the solver took to be legal and phase 2 vetoed.
    pub fn decide(&mut self) -> (Decision, usize) {
        let mut mistaken = 0;
        let decision = [1, 2].into_iter().find_map(|round| {
            let Solution { plans, search } = self.solve();
            // The first is waiting, of which the solver claims nothing.
            let vetoed = self.review(&plans, round).into_iter().skip(1).filter(|vetoed| *vetoed).count();
            mistaken += if search.feasible { vetoed } else { 0 };
            self.rule(&plans, round)
        });
        (decision.unwrap(), mistaken)
    }
}
