//! The control room without its store: cases on one network, the reports that stand, and approvals.

use std::sync::Arc;

use formats::event::parse_event;
use formats::folder::Files;
use model::cause::Cause;
use model::network::Network;
use model::plan::Plan;
use model::reported::{Reported, outstanding, revise};
use model::situation::{Scope, Situation};
use model::time::Time;
use recovery::amendment::{Approved, Proposal, Recall, live, reverse};
use recovery::arbitration::Decision;
use recovery::loading::load_network;
use serde_json::{Value, json};
use text::problem::Problems;

use crate::case::Case;

const ITERATIONS: u64 = 1500;

pub struct Room {
    pub network: Arc<Network>,
    /// By case.
    standing: Vec<Vec<Reported>>,
}

pub struct Solved {
    pub result: Value,
    made_on: Arc<Network>,
    case: Case,
    reports: Vec<Reported>,
    plans: Vec<Plan>,
    decision: Decision,
}

impl Solved {
    pub fn now(&self) -> Time {
        self.case.situation.now
    }

    pub fn options(&self) -> &[Value] {
        self.result["options"].as_array().unwrap()
    }
}

impl Room {
    pub fn new(files: &Files) -> Self {
        Self { network: Arc::new(load_network(files.clone()).unwrap()), standing: Vec::new() }
    }

    /// Opens a case, or revises the last one.
    pub fn report(&mut self, now: Time, news: &Value, revises: bool) -> Result<(), Problems> {
        let event = parse_event(json!({ "id": "generated", "disruptions": news }).to_string().as_bytes())?;
        let told = Reported::all(&self.network, now, &Situation::named(self.network.clone(), now, &event.disruptions)?);
        let told = Reported::following(told, &self.network, &self.standing.concat(), Default::default());
        let mut own = self.standing.pop_if(|_| revises).unwrap_or_default();
        revise(&mut own, told, true, false);
        self.standing.push(own);
        Ok(())
    }

    /// The network with an approval taken back at once.
    pub fn undone(&self, before: &Network, now: Time) -> Network {
        let live = live(&self.network, now, &self.standing.concat()).unwrap();
        let recall = Recall { case: "generated", cause: Cause::Other, now };
        reverse(&self.network, &[Approved { before, after: &self.network }], &live, recall)
    }

    /// Makes one case of the last two.
    pub fn merge(&mut self) {
        let last = self.standing.pop().unwrap();
        self.standing.last_mut().unwrap().extend(last);
    }

    /// Solves the last case.
    pub fn solve(&self, now: Time) -> Result<Solved, Problems> {
        let reports = self.standing.concat();
        let mut others = outstanding(&self.network, now, &reports);
        let own = others.split_off(reports.len() - self.standing.last().unwrap().len());
        let [others, own] = [others, own].map(|left| Vec::from_iter(left.into_iter().flatten()));
        let mut case = Case::of(Scope::find(&self.network, now, &others, &own, &[])?.situation);
        case.settings.iterations = Some(ITERATIONS);
        let decided = [1, 2].into_iter().find_map(|round| {
            let plans = case.solve().plans;
            case.review(&plans, round);
            Some((case.rule(&plans, round)?, plans))
        });
        let (decision, plans) = decided.unwrap();
        Ok(Solved { result: json!(decision), made_on: self.network.clone(), case, reports, plans, decision })
    }

    /// The network that approving the option would give, or why it would be refused.
    pub fn carried_out(&self, solved: &Solved, option: usize) -> Result<Arc<Network>, String> {
        let (situation, option) = (&solved.case.situation, &solved.decision.options[option]);
        let plan = &solved.plans[option.plan.unwrap()];
        let proposal = Proposal {
            situation,
            made_on: &solved.made_on,
            reports: &solved.reports,
            plan,
            option,
            part: None,
            decided: None,
        };
        Ok(Arc::new(proposal.carry_out(&self.network, situation.now, &self.standing.concat())?.network))
    }
}
