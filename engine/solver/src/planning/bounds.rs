//! What a what-if and other cases leave the search free to do.

use model::finding::{Finding, Verdicts};
use model::network::LegId;
use model::operation::Operation;
use model::situation::{Given, Situation};

use crate::search::Service;

/// Leaves the search no other time for a leg that is locked, or whose aircraft or crew are in trouble elsewhere.
pub(super) fn narrow(situation: &Situation, id: LegId, given: Option<&Given>, mut service: Service) -> Service {
    if situation.elsewhere.keeps_time(situation, id) {
        (service.latest, service.may_cancel) = (situation.network.legs[id].departure, false);
    }
    service.may_cancel &= !situation.constraints.must_fly(situation, id);
    if let Some(departure) = situation.constraints.lock(situation, id) {
        (service.earliest, service.latest) = (service.earliest.max(departure), departure);
    }
    service.may_cancel &= given.is_none_or(|given| given.cancelled);
    // It holds no slot at that time yet, so it is left a minute, or it would pass for a leg that does.
    if let Some(departure) = given.and_then(|given| given.departure) {
        (service.earliest, service.latest) = (service.earliest.max(departure), departure + 1);
    }
    service
}

/// Gives the search a fault to mend where the baseline, which it starts from, has lost a leg that must fly.
pub(super) fn judge(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let situation = operation.situation;
    if !operation.flies(id) && situation.constraints.must_fly(situation, id) {
        out.enter(true);
        out.require(false, || Finding::new("what-if", situation.name(id), "It must fly"));
    }
}
