//! The duties that a plan may add: a crew that is delayed away from base rests there, and then flies what is left.
//! Each stays empty, and counts for nothing, until a plan gives it legs.

use super::Situation;
use crate::network::{Duty, DutyKind};
use crate::time::Time;

/// Every duty, each followed by its duty after a layover if it may need one. `None` if none does.
pub(super) fn duties(situation: &Situation) -> Option<Vec<Duty>> {
    let rostered = &situation.network.duties;
    let with_layover = |duty: &Duty| [Some(duty.clone()), after_layover(situation, duty)].into_iter().flatten();
    let needed = rostered.iter().any(|duty| after_layover(situation, duty).is_some());
    needed.then(|| rostered.iter().flat_map(with_layover).collect())
}

fn after_layover(situation: &Situation, duty: &Duty) -> Option<Duty> {
    let (network, last) = (&situation.network, duty.sectors.last()?.leg);
    let base = network.crew[duty.crew].base;
    let mut legs = duty.sectors.iter().map(|sector| sector.leg);
    let delayed_away = legs.any(|id| {
        let leg = &network.legs[id];
        let in_window = !situation.has_left(id) && leg.departure <= situation.horizon;
        in_window && leg.origin != base && situation.is_disturbed(id)
    });
    delayed_away.then(|| Duty {
        crew: duty.crew,
        kind: DutyKind::Flight,
        after_layover: true,
        // The plan sets the report, so there is no rostered one for it to be a delay of.
        start: Time::NEVER,
        report: Time::NEVER,
        end: None,
        airport: network.legs[last].destination,
        sectors: Vec::new(),
        called: None,
        original_report: None,
        flight_minutes: None,
        split_break: None,
        suitable_accommodation: false,
        planned_extension: false,
        reduced_rest: false,
        inflight_rest: None,
    })
}
