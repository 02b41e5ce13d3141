//! No more people are put on another carrier than it has seats for.

use std::collections::BTreeMap;

use model::finding::{Agent, Finding, Verdicts};
use model::network::{DutyId, Ride, numbered};
use model::operation::Operation;

use crate::roster::period;
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Plan(judge) };

/// How many passengers and crew a plan newly puts on each ride.
pub fn riders(operation: &Operation) -> BTreeMap<Ride, i32> {
    let (network, mut riders) = (&operation.situation.network, BTreeMap::new());
    if !network.has_rides() {
        return riders;
    }
    for (booking, journey) in network.bookings.iter().zip(&operation.journeys) {
        if let Some(ride) =
            journey.as_ref().filter(|journey| journey.ride != booking.ride).and_then(|it| it.ride.clone())
        {
            *riders.entry(*ride).or_default() += booking.passengers;
        }
    }
    let periods = numbered::<DutyId, _>(&network.duties).filter_map(|(id, _)| period(operation, id));
    periods.flat_map(|period| period.rides).for_each(|ride| *riders.entry(ride).or_default() += 1);
    riders
}

fn judge(operation: &Operation, out: &mut Verdicts) {
    let (situation, network) = (operation.situation, &operation.situation.network);
    for (ride, people) in riders(operation) {
        let finding =
            |text: String| Finding::new("other carrier", ride.label(network), text).input("departure", ride.departure);
        out.require(ride.departure >= situation.now && situation.is_running(&ride), || {
            finding("It has left, or one of its airports is closed or rationed then".into())
        });
        if let Some(seats) = network.seats_on(&ride) {
            out.require(people <= seats, || finding(format!("{people} people for {seats} seats")));
        }
    }
}
