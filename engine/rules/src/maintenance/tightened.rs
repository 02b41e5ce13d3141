//! No aircraft flies while a remark grounds it.

use model::finding::{Agent, Verdicts};
use model::operation::Operation;
use model::situation::Target;

use crate::rule::{Flown, Rule, Scope};
use crate::tightening::forbidden;

pub(super) const RULE: Rule = Rule { agent: Agent::Maintenance, cites: &[], scope: Scope::Flight(judge) };

fn judge(operation: &Operation, Flown { id: leg, .. }: Flown, out: &mut Verdicts) {
    let flight = operation.flights[leg];
    for tightening in
        operation.situation.heeded.on(Target::Aircraft(flight.tail)).filter(|it| it.span().overlap(flight.span()) > 0)
    {
        out.require(false, || forbidden(tightening, operation, leg));
    }
}
