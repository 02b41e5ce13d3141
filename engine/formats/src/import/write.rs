//! Writes imported legs as a network folder, with estimates for what a schedule does not hold.

use std::collections::BTreeMap;

use model::time::Minutes;
use rustc_hash::FxHashMap;
use text::problem::Problems;

use super::legs::Leg;
use crate::folder::limits::MOST_LINES;
use crate::folder::write::Sheet;
use crate::folder::{Files, LARGEST_FILE_BYTES, LARGEST_INPUT_BYTES};

const LOAD_PERCENT: i32 = 80;
const LARGEST_GROUP: i32 = 30;
pub(crate) const ROTATIONS_ESTIMATED: &str =
    "Tails and rotations are estimates: built from onward flights, or else first in, first out.";

pub(crate) struct Airline<'a> {
    pub code: &'a str,
    pub country: &'a str,
    pub currency: &'a str,
    /// Sentences, besides those on loads and fares.
    pub estimated: Vec<String>,
}

/// Each tail's legs.
pub(crate) fn rotations(legs: &[Leg]) -> BTreeMap<&str, Vec<&Leg>> {
    let mut rotations: FxHashMap<&str, Vec<&Leg>> = FxHashMap::default();
    legs.iter().for_each(|leg| rotations.entry(&leg.tail).or_default().push(leg));
    rotations.into_iter().collect()
}

/// How many passengers, in how many groups.
fn load(leg: &Leg) -> (i32, i32) {
    let passengers = if leg.service.carries_passengers { leg.service.seats * LOAD_PERCENT / 100 } else { 0 };
    (passengers, (passengers + LARGEST_GROUP - 1) / LARGEST_GROUP)
}

fn too_large(file: &str) -> Problems {
    Problems::one(file, "would be too large to load; choose fewer days with --from and --to")
}

/// `turn` gives the minimum for the aircraft that starts with a leg.
pub(crate) fn network(airline: Airline, legs: &[Leg], turn: impl Fn(&Leg) -> Minutes) -> Result<Files, Problems> {
    if legs.iter().map(|leg| load(leg).1 as u64).sum::<u64>() >= MOST_LINES {
        return Err(too_large("bookings.csv"));
    }
    let has_remarks = legs.iter().any(|leg| !leg.service.remarks.is_empty());
    let columns = ["flight", "origin", "destination", "departure", "arrival", "tail", "remarks"];
    let width = columns.len() - usize::from(!has_remarks);
    let mut flights = Sheet::new("flights.csv", &columns[..width].join(","));
    let mut bookings = Sheet::new("bookings.csv", "booking_id,passengers,cabin,fare,legs");
    for (number, leg) in (1..).zip(legs) {
        let (from, to) = (&leg.origin.code, &leg.destination.code);
        let cells: [&dyn std::fmt::Display; _] =
            [&leg.flight, from, to, &leg.departure, &leg.arrival, &leg.tail, &leg.service.remarks];
        flights.row(&cells[..width]);
        let fare = (70.0 + 0.07 * leg.origin.distance_km(&leg.destination)).round() as i32;
        let ((passengers, groups), rest) = (load(leg), format!("economy,{fare},{}", leg.id()));
        for group in 0..groups {
            bookings.plain_row(format_args!("EST{number}-{},{},{rest}", group + 1, (passengers + group) / groups));
        }
    }
    let mut aircraft = Sheet::new("aircraft.csv", "tail,type,seats,min_turn_minutes,airport");
    for rotation in rotations(legs).values() {
        let (first, seats) = (rotation[0], rotation.iter().map(|leg| leg.service.seats).max().unwrap_or(0));
        aircraft.row(&[&first.tail, &first.service.model, &seats, &turn(first), &first.origin.code]);
    }
    let mut files = Files::from([("airline.toml".to_owned(), settings(airline).into_bytes())]);
    [flights, aircraft, bookings].into_iter().for_each(|sheet| sheet.add_to(&mut files));
    let mut total = 0;
    for (file, bytes) in &files {
        total += bytes.len() as u64;
        if bytes.len() as u64 > LARGEST_FILE_BYTES || total > LARGEST_INPUT_BYTES {
            return Err(too_large(file));
        }
    }
    Ok(files)
}

fn settings(Airline { code, country, currency, mut estimated }: Airline) -> String {
    estimated.push(format!("Loads are estimates: {LOAD_PERCENT}% on every leg, with no connections."));
    estimated.push("Fares are estimates, from distance.".to_owned());
    let sentences: String =
        estimated.into_iter().map(|sentence| format!("    {},\n", toml::Value::from(sentence))).collect();
    let country = toml::Value::from(country);
    format!(
        "code = \"{code}\"\ncountry = {country}\ncurrency = \"{currency}\"\ncrew_rules = \"none\"\nestimated = [\n{sentences}]\n"
    )
}
