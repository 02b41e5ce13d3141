//! No leg carries more passengers than it has usable seats.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{LegId, Sector};
use model::operation::Operation;
use model::plan::Flight;
use model::situation::Situation;

use crate::maintenance::deferrals;
use crate::rule::{Load, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Load(judge) };

/// The most passengers that a leg may take beside the crew rostered to travel on it. An overbooking that the schedule
/// already holds is left alone, but a seat that a deferral blocks is not sold on a leg that the plan moves.
pub fn seats(situation: &Situation, id: LegId, flight: Flight) -> Option<i32> {
    let (leg, fleet) = (&situation.network.legs[id], &situation.network.aircraft);
    if leg.is_ferry() {
        return Some(0);
    }
    let restrictions = deferrals::restrictions(situation, flight.tail, flight.departure);
    let blocked: i32 = restrictions.filter_map(|(_, name)| deferrals::blocked_seats(name)).sum();
    let usable = (fleet[flight.tail].seats? - blocked).max(0);
    let no_worse = flight == Flight::scheduled(leg) || fleet[leg.tail].seats.is_some_and(|sold| usable >= sold);
    if situation.is_audit() {
        return Some(usable);
    }
    let (duties, travelling) = (&situation.network.duties, Sector { leg: id, positioning: true });
    let crew = situation.index.rostered_on[id].iter().filter(|duty| duties[**duty].sectors.contains(&travelling));
    Some((usable - crew.count() as i32).max(if no_worse { situation.index.booked[id] } else { 0 }))
}

fn judge(operation: &Operation, leg: LegId, Load { is_touched, passengers, .. }: Load, out: &mut Verdicts) {
    if !out.enter(is_touched || passengers > operation.situation.index.booked[leg]) {
        return;
    }
    let finding = |text: String| {
        Finding::new("seats", operation.situation.name(leg), text)
            .on(operation.situation.name(leg))
            .input("passengers", passengers)
    };
    match seats(operation.situation, leg, operation.flights[leg]) {
        Some(seats) => {
            out.require(passengers <= seats, || finding(format!("{passengers} passengers for {seats} usable seats")))
        }
        None if passengers > 0 => out.unknown(|| finding("The aircraft's seats are blank; fill them in".into())),
        None => {}
    }
}
