//! An aircraft does not fly while it is out of service.

use model::finding::{Agent, Verdicts};
use model::operation::Operation;

use super::finding;
use crate::rule::{Flown, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Flight(judge) };

fn judge(operation: &Operation, Flown { tail, id, .. }: Flown, out: &mut Verdicts) {
    let (situation, flight) = (operation.situation, operation.flights[id]);
    for outage in &situation.news.outages[tail] {
        let stopped = outage.stops(&situation.network, tail, id, flight.span());
        let margin = flight.departure - outage.span.until;
        let text = || {
            format!(
                "Is out of service until {}, and {} leaves at {}",
                situation.when(outage.span.until),
                operation.leg(id).flight,
                situation.when(flight.departure)
            )
        };
        if stopped || margin >= 0 {
            out.margin(margin, || finding(operation, "aircraft out of service", id, text()));
        }
    }
}
