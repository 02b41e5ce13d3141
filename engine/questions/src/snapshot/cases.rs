//! A case, its costs and its findings.

use model::disruption::Disruption;
use model::time::Time;
use recovery::arbitration::{Decision, Status};
use serde_json::{Value, json};
use text::personal::mask;

use super::{Row, row, units};

#[derive(Clone)]
pub struct CaseRows {
    case: Row,
    costs: Vec<Row>,
    findings: Vec<Row>,
}

/// What all the disruptions have in this field, or else `several`.
fn common(disruptions: &[Disruption], field: &str) -> Value {
    let mut values = disruptions.iter().map(|disruption| json!(disruption)[field].take());
    let first = values.next().unwrap_or_default();
    if values.all(|value| value == first) { first } else { "several".into() }
}

impl CaseRows {
    /// `decision` has the case's status, and only its own disruptions. `approved` names an option.
    pub fn new(id: &str, received: Time, tier: Option<u8>, decision: &Decision, approved: Option<&str>) -> Self {
        let Decision { status, disruptions, baseline, options, .. } = decision;
        let basis = match status {
            Status::Withdrawn | Status::Superseded => None,
            Status::Applied => decision.plan(approved).ok().map(|plan| ("approved", plan)),
            Status::AwaitingApproval if !options.is_empty() => options.first().map(|plan| ("best", plan)),
            _ => baseline.as_ref().map(|plan| ("waiting", plan)),
        };
        let ((basis, plan), time) = (basis.unzip(), decision.now.unwrap_or(received));
        let (cost, impact) = (plan.map(|plan| &plan.cost), plan.map(|plan| plan.impact));
        let headline = Vec::from_iter(disruptions.iter().take(3).map(|it| it.describe(time).to_string())).join("; ");
        let case = [
            row![id, status, time, time.utc_date(), common(disruptions, "kind"), common(disruptions, "cause")],
            row![headline, tier, options.len(), basis, cost.map(|it| units(it.total))],
            row![cost.map(|it| units(it.compensation)), plan.and(baseline.as_ref()).map(|it| units(it.cost.total))],
            row![impact.map(|it| it.delayed_legs), impact.map(|it| it.delay_minutes)],
            row![impact.map(|it| it.cancelled_legs), impact.map(|it| it.disturbed_passengers)],
            row![impact.map(|it| it.missed_connections)],
        ];
        let items = cost.into_iter().flat_map(|cost| &cost.items);
        let findings = plan.into_iter().flat_map(|plan| &plan.findings);
        Self {
            case: case.concat(),
            costs: items.map(|(item, amount)| row![id, item, units(*amount)]).collect(),
            findings: findings
                .map(|it| {
                    row![id, it.agent, it.rule, it.subject, it.leg, it.legality, it.margin_minutes, mask(&it.text)]
                })
                .collect(),
        }
    }

    /// Its disruptions differ in kind or in cause.
    pub fn is_mixed(&self) -> bool {
        self.case.iter().any(|cell| cell == "several")
    }

    pub fn rows(&self, table: &str) -> &[Row] {
        match table {
            "cases" => std::slice::from_ref(&self.case),
            "costs" => &self.costs,
            "findings" => &self.findings,
            _ => &[],
        }
    }
}
