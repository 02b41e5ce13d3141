//! What an option comes to for each end of a trouble whose end nobody knows.

use model::ends::CHANCES;
use model::money::Money;
use model::plan::Plan;
use model::situation::Situation;
use model::time::Time;
use serde::{Deserialize, Serialize};

use super::option::PlanView;

/// Empty where every end is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
pub struct Prospect {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<EndOutcome>,
    /// The outcomes by their chances. Options are ranked by it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_total: Option<Money>,
    /// The end that its legs count on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumes_until: Option<Time>,
    /// When the end is taken to become known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_update: Option<Time>,
    /// The ids of the actions that cannot wait for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub do_now: Option<Vec<usize>>,
    /// Until when the other actions can wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest_by: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct EndOutcome {
    pub until: Time,
    pub probability: f64,
    /// With the best way on that was found from the next update.
    pub total: Money,
    /// No legal way on was found, and the total is of the nearest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stuck: bool,
}

impl Prospect {
    pub(super) fn of(situation: &Situation, plan: &Plan) -> Self {
        let Some((hedge, open)) = plan.hedge.zip(situation.weighed().next_back()) else { return Self::default() };
        let outcome = |which: usize| EndOutcome {
            until: open.ends[which],
            probability: f64::from(CHANCES[which]) / 100.0,
            total: hedge.totals[which],
            stuck: !hedge.can_go_on[which],
        };
        let outcomes = Vec::from_iter((0..CHANCES.len()).map(outcome));
        Self {
            expected_total: Some(outcomes.iter().map(|it| it.total.scaled(it.probability)).sum()),
            assumes_until: open.ends.get(hedge.made_for).copied(),
            next_update: situation.next_update(),
            outcomes,
            ..Self::default()
        }
    }
}

impl PlanView {
    /// What options are compared by.
    pub fn price(&self) -> Money {
        self.prospect.expected_total.unwrap_or(self.cost.total)
    }

    /// In per cent: the chance of an end for which it has no legal way on.
    pub(super) fn chance_of_being_stuck(&self) -> i64 {
        self.prospect.outcomes.iter().filter(|it| it.stuck).map(|it| (it.probability * 100.0) as i64).sum()
    }

    pub(crate) fn with_urgency(mut self) -> Self {
        if let Some(update) = self.prospect.next_update {
            let (now, later): (Vec<_>, Vec<_>) = self.actions.iter().partition(|action| action.by < update);
            self.prospect.do_now = Some(now.iter().map(|action| action.id).collect());
            self.prospect.rest_by = later.iter().map(|action| action.by).min();
        }
        self
    }
}
