//! How much of a plan stands when an outage or a closure lasts five minutes longer.

use std::sync::Arc;

use model::disruption::Disruption;
use model::event::Event;
use model::network::Network;
use model::situation::Situation;
use model::what_if::OwnLeg;
use recovery::arbitration::{LegView, PlanView};

use crate::case::Case;

const LONGER: i32 = 5;

/// `None` if the event has no outage or closure.
fn longer(event: &Event) -> Option<Event> {
    let mut event = event.clone();
    let until = event.disruptions.iter_mut().find_map(|disruption| match disruption {
        Disruption::AircraftOut(out) => Some(&mut out.until),
        Disruption::Airport(limit) => Some(&mut limit.until),
        _ => None,
    })?;
    *until = *until + LONGER;
    Some(event)
}

fn best(network: &Arc<Network>, event: &Event, previous: &[LegView]) -> Option<PlanView> {
    let situation = Situation::new(network.clone(), event.at?, &event.disruptions).unwrap();
    let previous = Vec::from_iter(previous.iter().cloned().map(OwnLeg::from));
    Case::of(solver::starting_from(situation, &previous)).decide().0.options.into_iter().next()
}

/// A change stands if the leg keeps its aircraft and its crew, and moves by no more than the outage did.
pub fn standing(first: &PlanView, revised: &PlanView) -> usize {
    let stands = |old: &LegView, new: &LegView| {
        (&old.leg, old.cancelled, &old.tail, &old.crew) == (&new.leg, new.cancelled, &new.tail, &new.crew)
            && (new.departure - old.departure).abs() <= LONGER
    };
    first.legs.iter().filter(|old| revised.legs.iter().any(|new| stands(old, new))).count()
}

/// The first plan, and the revision of it. With `afresh`, that is not told of the first.
pub fn revised(network: &Arc<Network>, event: &Event, afresh: bool) -> Option<[PlanView; 2]> {
    let later = longer(event)?;
    let first = best(network, event, &[])?;
    let second = best(network, &later, if afresh { &[] } else { &first.legs })?;
    Some([first, second])
}
