//! The sample's passengers.

use fastrand::Rng;
use model::network::Cabin;
use model::time::Minutes;

use super::connections::Connections;
use super::schedule::{DAYS, Schedule};
use crate::folder::write::Sheet;

const SHORTEST_CONNECTION: Minutes = 50;
/// Tried for each flight; about a quarter of all bookings then connect.
const CONNECTING_GROUPS: usize = 4;
const LARGEST_CONNECTING_GROUP: i32 = 8;
const LARGEST_BUSINESS_GROUP: i32 = 4;
const LARGEST_GROUP: i32 = 20;

/// What is still to be sold on a flight.
struct Unsold {
    seats: i32,
    premium_seats: i32,
}

struct Sales<'a> {
    schedule: &'a Schedule,
    sheet: Sheet,
    sold: usize,
    unsold: Vec<Unsold>,
}

pub(super) fn sell(schedule: &Schedule, rng: &mut Rng) -> Sheet {
    let connections = Connections::new(schedule, SHORTEST_CONNECTION);
    let sheet = Sheet::new("bookings.csv", "booking_id,passengers,cabin,fare,legs,assistance,frequent_flyer");
    let mut sales = Sales { schedule, sheet, sold: 0, unsold: Vec::new() };
    for day in 0..DAYS {
        let models = schedule.flights.iter().map(|flight| schedule.model(flight));
        sales.unsold = models
            .map(|model| Unsold { seats: model.seats * rng.i32(66..=90) / 100, premium_seats: model.premium_seats })
            .collect();
        for flight in 0..schedule.flights.len() {
            for _ in 0..CONNECTING_GROUPS {
                // Keeps a third of the aircraft for passengers who fly only this leg.
                let has_room = |leg: usize| sales.unsold[leg].seats > schedule.model(&schedule.flights[leg]).seats / 3;
                if let Some(journey) = connections.through(flight, rng, has_room) {
                    sales.book(day, &journey, LARGEST_CONNECTING_GROUP, rng);
                }
            }
        }
        for flight in 0..schedule.flights.len() {
            while sales.unsold[flight].seats > 0 {
                sales.book(day, &[flight], LARGEST_GROUP, rng);
            }
        }
    }
    sales.sheet
}

impl Sales<'_> {
    fn book(&mut self, day: i32, journey: &[usize], largest_group: i32, rng: &mut Rng) {
        let least = |left: fn(&Unsold) -> i32| journey.iter().map(|leg| left(&self.unsold[*leg])).min().unwrap_or(0);
        let (seats, premium_seats) = (least(|unsold| unsold.seats), least(|unsold| unsold.premium_seats));
        let (cabin, passengers) = if premium_seats > 0 && rng.u8(..6) == 0 {
            (Cabin::Business, rng.i32(1..=LARGEST_BUSINESS_GROUP).min(premium_seats).min(seats))
        } else {
            (Cabin::Economy, rng.i32(1..=largest_group).min(seats))
        };
        for leg in journey {
            self.unsold[*leg].seats -= passengers;
            self.unsold[*leg].premium_seats -= if cabin.is_premium() { passengers } else { 0 };
        }
        let flights = journey.iter().map(|leg| &self.schedule.flights[*leg]);
        let flying: Minutes = flights.clone().map(|flight| flight.arrival - flight.departure).sum();
        let fare = (40 + flying * 3 / 4) * rng.i32(70..=140) / 100 * if cabin.is_premium() { 3 } else { 1 };
        let assistance = i32::from(rng.u8(..25) == 0);
        let frequent_flyer = passengers <= LARGEST_BUSINESS_GROUP && rng.u8(..3) == 0;
        self.sold += 1;
        self.sheet.row(&[
            &format_args!("B{:05}", self.sold),
            &passengers,
            &cabin,
            &fare,
            &Schedule::leg_list(day, flights),
            &assistance,
            &if frequent_flyer { "yes" } else { "no" },
        ]);
    }
}
