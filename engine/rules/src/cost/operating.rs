//! What aircraft and crew cost when they leave the schedule.

use model::network::{AircraftId, AirportId, CrewId, LegId, LegKind, Subject};
use model::news::Advice;
use model::operation::Operation;
use model::plan::Flight;
use model::situation::Situation;

use super::{Bill, Item, passengers};
use crate::roster::Expenses;

pub fn charge_flight(situation: &Situation, id: LegId, flight: Flight, bill: &mut Bill) {
    let (network, prices) = (&situation.network, &situation.prices().amounts);
    let leg = &network.legs[id];
    if leg.kind == LegKind::Diverted {
        bill[Item::Diversions] += prices.diversion;
    }
    if let Some(Advice::Hold(minutes, _)) = situation.news.advice.get(&id) {
        bill[Item::Holding] += prices.holding_minute * *minutes;
    }
    if flight != Flight::scheduled(leg) {
        bill[Item::Changes] += prices.change;
    }
    if leg.kind.is_added() {
        bill[Item::Ferries] += (prices.ferry + prices.ferry_minute * leg.block()) * i32::from(!flight.cancelled);
        return;
    }
    let (planned, flown) = (&network.aircraft[leg.tail], &network.aircraft[flight.tail]);
    if flight.cancelled {
        bill[Item::Cancellations] += prices.cancellation + prices.cancellation_seat * planned.seats.unwrap_or(0);
    } else {
        let each_minute = prices.delay_minute + prices.delay_seat_minute * flown.seats.unwrap_or(0);
        bill[Item::AircraftDelay] += each_minute * (flight.departure - leg.departure).max(0);
        if flight.tail != leg.tail {
            bill[Item::Swaps] += prices.swap + prices.type_change * i32::from(flown.model != planned.model);
        }
    }
    if !network.keeps(Subject::Bookings) && leg.kind != LegKind::Diverted && !leg.is_ferry() {
        let arrival = flight.arrival + situation.news.detours.get(&id).copied().unwrap_or(0);
        bill[Item::PassengersEstimated] += passengers::estimate(situation, id, Flight { arrival, ..flight });
    }
}

pub fn charge_member(operation: &Operation, member: CrewId, expenses: Expenses, bill: &mut Bill) {
    let (situation, prices) = (operation.situation, &operation.situation.prices().amounts);
    for id in situation.index.roster(member) {
        let (duty, work) = (&situation.network.duties[id], &operation.work[id]);
        if work.report == duty.report && work.sectors == duty.sectors {
            continue;
        }
        let travelled =
            operation.sectors(id).filter(|sector| sector.positioning && !duty.sectors.contains(sector)).count();
        bill[Item::Changes] += prices.change;
        bill[Item::Crew] += prices.crew_positioning * travelled as i32;
        bill[Item::Crew] += prices.standby_call * i32::from(duty.kind.is_standby() && duty.sectors.is_empty());
    }
    bill[Item::Crew] +=
        prices.crew_away * i32::from(expenses.is_left_away) + prices.hotel * expenses.nights + expenses.fares;
}

/// Where the aircraft stand when the schedule ends. One of the same type is as good as another.
#[derive(Clone)]
pub struct FleetAtEnd {
    /// By aircraft: the start of its type's row in `surplus`, and where it ends.
    aircraft: Vec<(usize, AirportId)>,
    surplus: Vec<i32>,
    pub missing: i32,
}

impl FleetAtEnd {
    pub fn as_scheduled(situation: &Situation) -> Self {
        let network = &situation.network;
        let mut models: Vec<&str> = network.aircraft.iter().map(|aircraft| aircraft.model.as_str()).collect();
        models.sort_unstable();
        models.dedup();
        let aircraft = network.aircraft.iter().zip(&situation.index.rotations).map(|(aircraft, rotation)| {
            let row = models.partition_point(|model| *model < aircraft.model.as_str()) * network.airports.len();
            (row, rotation.last().map_or(aircraft.airport, |leg| network.legs[*leg].destination))
        });
        Self { aircraft: aircraft.collect(), surplus: vec![0; models.len() * network.airports.len()], missing: 0 }
    }

    pub fn is_surplus(&self, tail: AircraftId) -> bool {
        let (row, airport) = self.aircraft[tail];
        self.surplus[row + airport.index()] > 0
    }

    pub fn place(&mut self, tail: AircraftId, airport: AirportId) {
        let (row, before) = self.aircraft[tail];
        self.surplus[row + before.index()] -= 1;
        self.missing += i32::from(self.surplus[row + before.index()] < 0);
        self.missing -= i32::from(self.surplus[row + airport.index()] < 0);
        self.surplus[row + airport.index()] += 1;
        self.aircraft[tail].1 = airport;
    }
}
