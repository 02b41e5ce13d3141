//! What a request has taken so far.

use std::collections::BTreeSet;

use model::model_call::{Fault, ModelCall};
use serde::{Deserialize, Serialize};
use tiers::measures::{Cached, Escalation, Quality, Stage, Trigger, Work};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spent {
    pub cache: Cached,
    /// A fault of ours left it with no answer. Handing a request to a person on purpose is an answer.
    pub failed: bool,
    /// Where it is known at once whether the first tier's answer was good.
    pub right: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    /// A lower tier that gave, or would have given, the same answer.
    pub cheaper_tier: Option<u8>,
    pub(crate) stages: Vec<Stage>,
    pub(crate) escalations: Vec<Escalation>,
    pub(crate) budget: Option<String>,
    #[serde(default)]
    pub(crate) fault: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) fallbacks: BTreeSet<String>,
    pub(crate) work: Vec<Work>,
}

impl Spent {
    pub(crate) fn work_of(&mut self, agent: &str) -> &mut Work {
        let place = self.work.iter().position(|work| work.agent == agent).unwrap_or(self.work.len());
        if place == self.work.len() {
            self.work.push(Work { agent: agent.to_owned(), ..Work::default() });
        }
        &mut self.work[place]
    }

    /// One agent's step, with any wait for its model.
    pub fn stage(&mut self, agent: &str, seconds: f64) {
        self.stages.push(Stage { name: agent.to_owned(), seconds });
        self.work_of(agent).seconds += seconds;
    }

    /// After an escalation, its cost is what that added.
    pub fn call(&mut self, agent: &str, call: &ModelCall) {
        let work = self.work_of(agent);
        work.micro_dollars += call.micro_dollars;
        work.fallbacks += call.fallbacks.len();
        work.throttled += usize::from(call.throttled);
        work.failed |= call.failure.is_some();
        self.escalations.last_mut().into_iter().for_each(|last| last.added_micro_dollars += call.micro_dollars);
        self.fallbacks.extend(call.stand_in());
        match &call.failure {
            Some(why) if why.fault == Fault::OverBudget => self.budget = Some(why.to_string()),
            Some(why) => self.fault = Some(why.to_string()),
            None => {}
        }
    }

    pub fn escalate(&mut self, from: u8, to: u8, cause: Trigger) {
        self.escalations.push(Escalation { from, to, cause, added_micro_dollars: 0 });
    }

    /// Adds what came later.
    pub fn add(&mut self, later: Self) {
        let paid = later.work.iter().map(|work| work.micro_dollars).sum::<u64>();
        let in_its_own = later.escalations.iter().map(|it| it.added_micro_dollars).sum();
        self.escalations
            .last_mut()
            .into_iter()
            .for_each(|last| last.added_micro_dollars += paid.saturating_sub(in_its_own));
        for more in later.work {
            let work = self.work_of(&more.agent);
            work.seconds += more.seconds;
            work.micro_dollars += more.micro_dollars;
            work.fallbacks += more.fallbacks;
            work.throttled += more.throttled;
            work.failed |= more.failed;
        }
        self.fallbacks.extend(later.fallbacks);
        self.stages.extend(later.stages);
        self.escalations.extend(later.escalations);
        self.cache = if later.cache == Cached::Never { self.cache } else { later.cache };
        self.failed |= later.failed;
        self.right = later.right.or(self.right);
        self.quality = later.quality.or(self.quality.take());
        self.cheaper_tier = later.cheaper_tier.or(self.cheaper_tier);
        self.budget = later.budget.or(self.budget.take());
        self.fault = later.fault.or(self.fault.take());
    }
}
