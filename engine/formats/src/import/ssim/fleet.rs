//! The airline and the fleet that a timetable implies.

use std::collections::BTreeMap;

use model::time::Minutes;
use text::problem::Problems;

use super::Entry;
use super::record::FlightLeg;
use crate::folder::Files;
use crate::import::legs::{Leg, Service};
use crate::import::rotations;
use crate::import::write::{self, Airline, ROTATIONS_ESTIMATED};

const SURFACE_TYPES: [&str; 8] = ["BUS", "RFS", "TRN", "TRS", "TGV", "ICE", "LCH", "LMO"];
const SURFACE_SERVICES: &str = "UV";
/// Freight and mail.
const CARGO_SERVICES: &str = "FMAH";
/// Positioning, test and training flights, and technical stops.
const EMPTY_SERVICES: &str = "PTKX";
/// Usual figures for a record that gives none, by the start of the IATA type. The first that fits is taken.
#[rustfmt::skip]
const SEATS: [(&str, i32); 30] = [
    ("AT4", 48), ("AT", 70), ("DH4", 78), ("DH", 50), ("SF", 34), ("CR9", 88), ("CR7", 70), ("CR", 50), ("ER", 50),
    ("E7", 78), ("E9", 106), ("29", 120), ("22", 135), ("319", 144), ("321", 215), ("32Q", 220), ("32", 180),
    ("33", 290), ("34", 290), ("35", 325), ("38", 500), ("738", 180), ("739", 190), ("7M", 180), ("73H", 180),
    ("74", 400), ("75", 200), ("76", 240), ("77", 340), ("78", 270),
];
const OTHER_SEATS: i32 = 150;
/// Places whose airlines are licensed by France.
const FRENCH_OVERSEAS: [&str; 6] = ["RE", "YT", "GP", "MQ", "GF", "MF"];

pub(super) fn is_own_flight(leg: &FlightLeg) -> bool {
    !(leg.is_flown_by_another
        || SURFACE_SERVICES.contains(leg.service_type)
        || SURFACE_TYPES.contains(&leg.model.as_str()))
}

pub(super) fn service(Entry { leg, remarks, .. }: &Entry) -> Service {
    let is_cargo = CARGO_SERVICES.contains(leg.service_type);
    let usual =
        || SEATS.iter().find(|(start, _)| leg.model.starts_with(start)).map_or(OTHER_SEATS, |(_, seats)| *seats);
    Service {
        model: leg.model.clone(),
        seats: leg.seats.unwrap_or_else(|| if is_cargo { 0 } else { usual() }),
        carries_passengers: !is_cargo && !EMPTY_SERVICES.contains(leg.service_type),
        onward: leg.onward.clone(),
        remarks: remarks.clone(),
    }
}

fn usual_turn(seats: i32) -> Minutes {
    match seats {
        1..=100 => 25,
        101..=230 => 30,
        _ => 60,
    }
}

/// The country that most legs leave from. Of two that tie, the one where the first leg does.
fn home(legs: &[Leg]) -> &str {
    let mut departures: BTreeMap<&str, (usize, std::cmp::Reverse<usize>)> = BTreeMap::new();
    for (index, leg) in legs.iter().enumerate() {
        let country = leg.origin.country.as_str();
        let country = if FRENCH_OVERSEAS.contains(&country) { "FR" } else { country };
        departures.entry(country).or_insert((0, std::cmp::Reverse(index))).0 += 1;
    }
    departures.into_iter().max_by_key(|(_, rank)| *rank).map_or("", |(country, _)| country)
}

pub(in crate::import) fn write(carrier: &str, legs: &mut [Leg], notes: &mut Vec<String>) -> Result<Files, Problems> {
    let mut turns: BTreeMap<String, Minutes> = BTreeMap::new();
    let mut seats: BTreeMap<&str, i32> = BTreeMap::new();
    for leg in legs.iter() {
        let most = seats.entry(&leg.service.model).or_default();
        *most = leg.service.seats.max(*most);
    }
    turns.extend(seats.into_iter().map(|(model, seats)| (model.to_owned(), usual_turn(seats))));
    let turn = |leg: &Leg| turns[&leg.service.model];
    rotations::build(carrier, legs, turn, notes);
    let country = home(legs);
    let currency = match country {
        "US" => "USD",
        "GB" => "GBP",
        "CA" => "CAD",
        _ => "EUR",
    };
    let estimated = vec![
        ROTATIONS_ESTIMATED.to_owned(),
        "Minimum turns are estimates, from each type's size; so are seats where the schedule gives none.".to_owned(),
        format!("The licensing state {country} and the currency {currency} are estimates, from where most legs leave."),
    ];
    notes.push(format!(
        "the airline is taken to be licensed in {country} and to count in {currency}; if not, correct airline.toml"
    ));
    write::network(Airline { code: carrier, country, currency, estimated }, legs, turn)
}
