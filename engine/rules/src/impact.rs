//! How much of the operation a plan disturbs.

use model::network::journey::Mishap;
use model::operation::Operation;
use serde::{Deserialize, Serialize};

use crate::cost::passengers;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Impact {
    pub delayed_legs: u32,
    pub delay_minutes: i64,
    pub cancelled_legs: u32,
    pub swapped_legs: u32,
    pub ferries: u32,
    #[serde(default)]
    pub spares_used: u32,
    pub changed_duties: u32,
    pub disturbed_passengers: i32,
    pub passenger_minutes: i64,
    pub missed_connections: i32,
    pub stranded_passengers: i32,
}

impl Impact {
    pub fn of(operation: &Operation) -> Self {
        let (situation, mut impact) = (operation.situation, Self::default());
        for id in operation.legs().filter(|leg| operation.is_moved(*leg)) {
            let (leg, flight) = (operation.leg(id), operation.flights[id]);
            impact.delayed_legs += u32::from(operation.delay(id) > 0);
            impact.delay_minutes += i64::from(operation.delay(id));
            impact.cancelled_legs += u32::from(flight.cancelled);
            impact.ferries += u32::from(leg.kind.is_added());
            impact.swapped_legs += u32::from(!leg.kind.is_added() && flight.tail != leg.tail);
        }
        impact.spares_used = operation.spares_used() as u32;
        let duties = situation.network.duties.iter().zip(&operation.work);
        impact.changed_duties =
            duties.filter(|(duty, work)| (duty.report, &duty.sectors) != (work.report, &work.sectors)).count() as u32;
        for (id, claim, _) in passengers::claims(operation) {
            let heads = situation.network.bookings[id].passengers;
            impact.disturbed_passengers += heads;
            impact.passenger_minutes += i64::from(heads) * i64::from(passengers::minutes_lost(situation, &claim));
            impact.missed_connections += heads * i32::from(claim.mishap == Mishap::MissedConnection);
            impact.stranded_passengers += heads * i32::from(claim.late.is_none());
        }
        impact
    }
}
