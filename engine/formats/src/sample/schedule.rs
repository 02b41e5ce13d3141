//! One day's rotations, flown on each of three days. Times are minutes from midnight on the hubs' clock.

use fastrand::Rng;
use jiff::civil::{Date, date};
use model::network::Airport;
use model::time::{Clock, DAY, HOUR, Minutes, Time, add_days};

use super::fleet::{self, Aircraft, ETOPS, Model, Work};
use super::stations::{self, FRA, HAM, HUBS, LIS, PDL, Station, ZRH};
use super::{from_anywhere, rosters};
use crate::folder::write::Sheet;

const FIRST_DAY: Date = date(2026, 12, 14);
pub(super) const DAYS: i32 = 3;

const FIRST_BANK: Minutes = 6 * HOUR + 15;
const BETWEEN_BANKS: Minutes = 2 * HOUR;
const BANK_LENGTH: Minutes = 30;
/// Clear of every curfew, with the crew released before a finish counts as late.
const LAST_ARRIVAL: Minutes = 22 * HOUR + 25;
const SHORTEST_BLOCK: Minutes = 55;
const MOST_FLIGHTS_A_DAY: usize = 6;

pub(super) const DISRUPTED_FLIGHT: u32 = 412;
/// The aircraft is in from Hamburg, and the Lisbon crew have just reported.
pub(super) const NEWS_ARRIVES: Minutes = 9 * HOUR + 20;
/// The first aircraft's day, whatever the seed. One crew flies the last four legs with 45 minutes to spare, so
/// waiting four hours in the morning passes their limit and Frankfurt's curfew at night.
const DISRUPTED_ROTATION: [(u32, Station, Station, Minutes); 6] = [
    (410, FRA, HAM, 6 * HOUR + 15),
    (411, HAM, FRA, 8 * HOUR + 5),
    (DISRUPTED_FLIGHT, FRA, LIS, 10 * HOUR + 15),
    (413, LIS, FRA, 14 * HOUR),
    (414, FRA, ZRH, 17 * HOUR + 50),
    (415, ZRH, FRA, 19 * HOUR + 30),
];

#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub number: u32,
    pub aircraft: usize,
    pub origin: Station,
    pub destination: Station,
    pub departure: Minutes,
    pub arrival: Minutes,
}

pub(super) struct Schedule {
    pub stations: Vec<Airport>,
    pub fleet: Vec<Aircraft>,
    /// By aircraft, then in the order flown.
    pub flights: Vec<Flight>,
    midnight: Time,
}

impl Schedule {
    pub fn draw(size: usize, rng: &mut Rng) -> Self {
        let stations = stations::served_by(size);
        let midnight = stations[FRA].zone.at(FIRST_DAY, Clock(0));
        let mut schedule = Self { stations, fleet: fleet::of_size(size), flights: Vec::new(), midnight };
        let mut flights = Vec::from(DISRUPTED_ROTATION.map(|(number, origin, destination, departure)| Flight {
            number,
            ..schedule.flight(0, origin, destination, departure)
        }));
        let free_numbers = (100..).filter(|number| DISRUPTED_ROTATION.iter().all(|(taken, ..)| taken != number));
        let drawn = (1..size).flat_map(|aircraft| schedule.rotation(aircraft, rng));
        flights.extend(drawn.zip(free_numbers).map(|(flight, number)| Flight { number, ..flight }));
        schedule.flights = flights;
        schedule
    }

    pub fn time(&self, day: i32, clock: Minutes) -> Time {
        self.midnight + day * DAY + clock
    }

    pub fn code(&self, station: Station) -> &str {
        &self.stations[station].code
    }

    pub fn model(&self, flight: &Flight) -> &'static Model {
        self.fleet[flight.aircraft].model
    }

    pub fn distance_km(&self, from: Station, to: Station) -> f64 {
        self.stations[from].distance_km(&self.stations[to])
    }

    /// A `legs` cell. No departure is near midnight, so its date is the same at every station.
    pub fn leg_list<'a>(day: i32, flights: impl IntoIterator<Item = &'a Flight>) -> String {
        let date = add_days(FIRST_DAY, day);
        flights.into_iter().map(|flight| format!("ZZ{}/{date}", flight.number)).collect::<Vec<_>>().join(" ")
    }

    pub fn flights(&self) -> Sheet {
        let mut sheet =
            Sheet::new("flights.csv", "flight,origin,destination,departure,arrival,tail,etops_minutes,remarks");
        for day in 0..DAYS {
            for flight in &self.flights {
                let etops = if flight.origin == PDL || flight.destination == PDL { ETOPS } else { 0 };
                let remarks = if (day, flight.number) == (1, 100) { "Youth orchestra on board" } else { "" };
                sheet.row(&[
                    &format_args!("ZZ{}", flight.number),
                    &self.code(flight.origin),
                    &self.code(flight.destination),
                    &self.time(day, flight.departure),
                    &self.time(day, flight.arrival),
                    &fleet::tail(flight.aircraft),
                    &etops,
                    &remarks,
                ]);
            }
        }
        sheet
    }

    fn block(&self, from: Station, to: Station) -> Minutes {
        self.stations[from].estimated_block(&self.stations[to])
    }

    fn flight(&self, aircraft: usize, origin: Station, destination: Station, departure: Minutes) -> Flight {
        let arrival = departure + self.block(origin, destination);
        Flight { number: 0, aircraft, origin, destination, departure, arrival }
    }

    /// Trips that each leave home and come back to it, so that the day repeats and crews can change between them.
    fn rotation(&self, number: usize, rng: &mut Rng) -> Vec<Flight> {
        let Aircraft { model, hub, work, .. } = self.fleet[number];
        let in_range = |station: &Station| (SHORTEST_BLOCK..=model.longest_block).contains(&self.block(hub, *station));
        let outstations: Vec<Station> = (0..self.stations.len()).filter(in_range).collect();
        let starts_late = work == Work::Hub && rng.u8(..3) == 0;
        let mut ready = if starts_late { FIRST_BANK + BETWEEN_BANKS } else { FIRST_BANK };
        let mut flights: Vec<Flight> = Vec::new();
        while flights.len() < MOST_FLIGHTS_A_DAY {
            let trip = from_anywhere(&outstations, rng).find_map(|&out| match work {
                Work::Spare => None,
                Work::Azores if flights.is_empty() => self.trip(number, &[hub, PDL, hub], ready, rng),
                Work::Hub | Work::Azores => self.trip(number, &[hub, out, hub], ready, rng),
                Work::NightStop(home) if !flights.is_empty() => self.trip(number, &[home, hub, home], ready, rng),
                Work::NightStop(home) => self.trip(number, &[home, hub, out, hub, home], ready, rng),
            });
            let Some(trip) = trip else { break };
            ready = trip.last().map_or(ready, |last| last.arrival + model.min_turn + 10);
            flights.extend(trip);
        }
        flights
    }

    /// `None` if it would end too late, or be too long for one crew.
    fn trip(&self, number: usize, stops: &[Station], mut ready: Minutes, rng: &mut Rng) -> Option<Vec<Flight>> {
        let aircraft = &self.fleet[number];
        let mut trip = Vec::new();
        for pair in stops.windows(2) {
            let banked = trip.is_empty() || HUBS.contains(&pair[0]);
            let flight = self.flight(number, pair[0], pair[1], if banked { in_next_bank(ready, rng) } else { ready });
            ready = flight.arrival + aircraft.model.min_turn + 5 * rng.i32(1..=3);
            trip.push(flight);
        }
        (trip.last()?.arrival <= LAST_ARRIVAL && rosters::fits_one_duty(&trip)).then_some(trip)
    }
}

fn in_next_bank(ready: Minutes, rng: &mut Rng) -> Minutes {
    let banks_missed = (ready - FIRST_BANK - BANK_LENGTH + BETWEEN_BANKS - 1) / BETWEEN_BANKS;
    ready.max(FIRST_BANK + banks_missed * BETWEEN_BANKS + 5 * rng.i32(0..=BANK_LENGTH / 5))
}
