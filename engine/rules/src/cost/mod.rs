//! What a plan costs, from the bottom up. The finance agent and the solver charge by the same functions.

mod bound;
pub mod freight;
pub mod operating;
pub mod passengers;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use model::money::Money;
use model::network::{AircraftId, CrewId, ShipmentId};
use model::operation::Operation;
use model::time::Time;
use serde::{Deserialize, Serialize};
use text::keywords;

pub use self::bound::least_cost;
pub use self::freight::Delivery;
pub use self::operating::FleetAtEnd;
pub use self::passengers::{Break, Downgrade, connection, first_break};
use crate::roster::{Expenses, Roster};

keywords!(pub Item {
    AircraftDelay = "aircraft_delay", Changes = "changes", Swaps = "swaps", Cancellations = "cancellations",
    Holding = "holding", Diversions = "diversions", Ferries = "ferries", OutOfPosition = "out_of_position", Crew = "crew",
    Compensation = "compensation", Care = "care", Refunds = "refunds", Rebooking = "rebooking", Goodwill = "goodwill",
    /// Stands for the five before it where the airline keeps no bookings.
    PassengersEstimated = "passengers_estimated",
    Cargo = "cargo",
});

impl Item {
    const ALL: [Self; 16] = [
        Self::AircraftDelay,
        Self::Changes,
        Self::Swaps,
        Self::Cancellations,
        Self::Holding,
        Self::Diversions,
        Self::Ferries,
        Self::OutOfPosition,
        Self::Crew,
        Self::Compensation,
        Self::Care,
        Self::Refunds,
        Self::Rebooking,
        Self::Goodwill,
        Self::PassengersEstimated,
        Self::Cargo,
    ];
}

#[derive(Clone, Copy, Default)]
pub struct Bill([Money; Item::ALL.len()]);

impl Bill {
    pub fn total(&self) -> Money {
        self.0.iter().copied().sum()
    }
}

impl Index<Item> for Bill {
    type Output = Money;
    fn index(&self, item: Item) -> &Money {
        &self.0[item as usize]
    }
}

impl IndexMut<Item> for Bill {
    fn index_mut(&mut self, item: Item) -> &mut Money {
        &mut self.0[item as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Cost {
    pub currency: String,
    pub total: Money,
    /// The statutory payment to passengers, which is also one of the items.
    pub compensation: Money,
    /// Those that are not zero.
    pub items: BTreeMap<Item, Money>,
}

pub fn price(operation: &Operation) -> Cost {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let mut bill = Bill::default();
    for leg in operation.legs().filter(|leg| operation.is_moved(*leg)) {
        operating::charge_flight(situation, leg, operation.flights[leg], &mut bill);
    }
    let mut fleet = operating::FleetAtEnd::as_scheduled(situation);
    (0..network.aircraft.len())
        .map(AircraftId::from)
        .for_each(|tail| fleet.place(tail, operation.position(tail, Time::NEVER)));
    bill[Item::OutOfPosition] = situation.prices().amounts.out_of_position * fleet.missing;
    for member in (0..network.crew.len()).map(CrewId::from).filter(|member| operation.touches_member(*member)) {
        operating::charge_member(operation, member, Expenses::of(&Roster::new(operation, member), member), &mut bill);
    }
    for (booking, claim, terms) in passengers::claims(operation) {
        passengers::charge(situation, &network.bookings[booking], &terms, &claim, &mut bill);
        passengers::charge_ride(&network.bookings[booking], operation.ride(booking), &mut bill);
    }
    bill[Item::Refunds] += passengers::downgrades(operation).iter().map(|downgrade| downgrade.refund).sum();
    for shipment in (0..network.shipments.len()).map(ShipmentId::from) {
        bill[Item::Cargo] += freight::Delivery::of(operation, shipment).map_or(Money::ZERO, |delivery| delivery.cost);
    }
    Cost {
        currency: network.airline.currency.clone(),
        total: bill.total(),
        compensation: bill[Item::Compensation],
        items: Item::ALL
            .into_iter()
            .map(|item| (item, bill[item]))
            .filter(|(_, amount)| *amount != Money::ZERO)
            .collect(),
    }
}
