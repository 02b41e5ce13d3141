//! The network as it stands, with no disruption.

use model::finding::{Agent, Finding, Legality};
use model::network::Subject;
use model::operation::Operation;
use model::plan::Plan;
use model::situation::{Situation, Versions};
use model::time::Time;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Audit {
    pub legality: Legality,
    pub from: Time,
    pub checks: u32,
    /// Breaches and holes, then thin margins.
    pub findings: Vec<Finding>,
    pub not_checked: Vec<Subject>,
    /// What loading noticed and left alone.
    pub warnings: Vec<String>,
    pub versions: Versions,
}

/// The safety agents' findings on everything, whether or not the plan touches it.
pub(crate) fn audit_of_safety(operation: &Operation) -> Vec<Finding> {
    let examined = Agent::ALL
        .into_iter()
        .filter(|agent| agent.is_safety())
        .map(|agent| super::examine(agent, operation, false, true).0);
    examined.flat_map(|verdicts| verdicts.findings.into_iter().chain(verdicts.warnings)).collect()
}

pub fn audit(situation: &Situation) -> Audit {
    let operation = Operation::new(situation, &Plan::waiting(situation));
    let (mut findings, mut checks) = (Vec::new(), 0);
    for agent in Agent::ALL {
        let (verdicts, _) = super::examine(agent, &operation, false, true);
        checks += verdicts.checks;
        findings.extend(verdicts.findings.into_iter().chain(verdicts.warnings));
    }
    findings.sort_by_cached_key(|finding| (std::cmp::Reverse(finding.legality), finding.margin_minutes));
    Audit {
        legality: Legality::worst(&findings),
        from: situation.now,
        not_checked: super::unchecked_subjects(situation),
        warnings: situation.network.warnings.clone(),
        versions: Versions::of(situation),
        checks,
        findings,
    }
}
