//! The flights that must wait for the weather to lift.

use model::cause::Cause;
use model::disruption::{Delay, Disruption};
use model::finding::{Agent, Verdicts};
use model::operation::Operation;
use model::plan::Plan;
use model::situation::Situation;
use rules::regulatory::minima;

/// A leg that cannot be shown to land within its minima.
pub(super) struct BelowMinima {
    pub leg: String,
    /// Until the report runs out. `None` for a leg in the air.
    pub hold: Option<Disruption>,
    pub text: String,
}

pub(super) fn below_minima(situation: &Situation) -> Vec<BelowMinima> {
    let (network, operation) = (&situation.network, Operation::new(situation, &Plan::waiting(situation)));
    let below = |id| {
        let (leg, flight) = (operation.leg(id), operation.flights[id]);
        let span = network.heard.weather.get(network.code(leg.destination))?.span();
        let mut verdicts = Verdicts::written(Agent::Regulatory, 0, false, false);
        if !flight.cancelled && span.contains(flight.arrival) && flight.arrival >= situation.now {
            minima(&operation, id, &mut verdicts);
        }
        let (why, name, is_airborne) = (&verdicts.findings.first()?.text, situation.name(id), situation.has_left(id));
        let minutes = span.until - leg.block() - leg.published();
        let delay = Disruption::Delay(Delay { leg: name.clone(), minutes, cause: Cause::Weather, doors_closed: None });
        let so = if is_airborne { "is in the air, and may have to divert" } else { "cannot be sent to land yet" };
        let hold = (!is_airborne && delay.fault().is_none()).then_some(delay);
        Some(BelowMinima { text: format!("{name} {so}: {why}"), leg: name, hold })
    };
    operation.legs().filter_map(below).collect()
}
