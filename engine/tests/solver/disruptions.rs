//! Seeded disruptions of a sample airline: one to four at once, of all six kinds, on its first two days.

use std::collections::BTreeMap;

use fastrand::Rng;
use formats::folder::Files;
use model::cause::Cause;
use model::disruption::{AircraftOut, AirportLimit, Cancellation, CrewOut, Delay, Disruption, Diversion};
use model::event::Event;
use model::time::Time;

pub type Row = BTreeMap<String, String>;

pub fn rows(files: &Files, name: &str) -> Vec<Row> {
    csv::Reader::from_reader(files[name].as_slice()).deserialize().map(Result::unwrap).collect()
}

pub fn time(row: &Row, column: &str) -> Time {
    row[column].parse().unwrap()
}

/// No leg of the sample leaves near midnight, so its local date is its date in UTC.
pub fn leg_name(leg: &Row) -> String {
    format!("{}/{}/{}", leg["flight"], &leg["departure"][..10], leg["origin"])
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> &'a T {
    &items[rng.u32(..items.len() as u32) as usize]
}

pub fn event(files: &Files, seed: u64) -> Event {
    let (rng, legs, duties) = (&mut Rng::with_seed(seed), rows(files, "flights.csv"), rows(files, "duties.csv"));
    let first = legs.iter().map(|leg| time(leg, "departure")).min().unwrap();
    let now = first + 24 * 60 * rng.i32(0..2) + 5 * rng.i32(-6..12 * 12);
    let mut ahead: Vec<&Row> = legs.iter().filter(|leg| time(leg, "departure") >= now).collect();
    ahead.sort_by_key(|leg| time(leg, "departure"));
    ahead.truncate(legs.len() / 6);
    let mut airborne: Vec<&Row> =
        legs.iter().filter(|leg| time(leg, "departure") < now && now < time(leg, "arrival")).collect();
    let mut disruptions = Vec::new();
    for _ in 0..*pick(&[1, 1, 2, 2, 3, 4], rng) {
        let (leg, from) = (*pick(&ahead, rng), now + 30 * rng.i32(0..4));
        let until = from + *pick(&[60, 120, 180, 300, 480, 900], rng);
        let outside = *pick(&[Cause::Weather, Cause::Atc], rng);
        disruptions.push(match rng.u8(..6) {
            0 => Disruption::Cancellation(Cancellation {
                leg: leg_name(leg),
                cause: *pick(&[outside, Cause::Technical], rng),
            }),
            1 => Disruption::AircraftOut(AircraftOut {
                tail: leg["tail"].clone(),
                from,
                until,
                cause: Cause::Technical,
                airport: None,
                next_update: None,
            }),
            2 => {
                let named = format!("{}/{}", leg["flight"], &leg["departure"][..10]);
                let crew: Vec<&Row> = duties.iter().filter(|duty| duty["legs"].contains(&named)).collect();
                let crew_id = pick(&crew, rng)["crew_id"].clone();
                Disruption::CrewOut(CrewOut {
                    crew_id,
                    from,
                    until: until + 6 * 60,
                    cause: Cause::Crew,
                    airport: None,
                    next_update: None,
                })
            }
            3 => {
                let rate = *pick(&[None, None, Some(1), Some(3)], rng);
                let (airport, until) = (leg["origin"].clone(), until.min(from + 300));
                Disruption::Airport(AirportLimit {
                    airport,
                    from,
                    until,
                    departures_per_hour: rate,
                    arrivals_per_hour: rate,
                    cause: outside,
                    next_update: None,
                })
            }
            4 if !airborne.is_empty() => {
                let leg = airborne.swap_remove(rng.u32(..airborne.len() as u32) as usize);
                let alternates: Vec<&str> =
                    ["STR", "CGN", "MUC"].into_iter().filter(|code| *code != leg["destination"]).collect();
                let (airport, arrival) =
                    ((*pick(&alternates, rng)).to_owned(), time(leg, "arrival") + 5 * rng.i32(1..8));
                Disruption::Diversion(Diversion { leg: leg_name(leg), airport, arrival, cause: outside })
            }
            _ => {
                let cause = *pick(&[outside, Cause::Technical], rng);
                Disruption::Delay(Delay {
                    leg: leg_name(leg),
                    minutes: 15 * rng.i32(2..=24),
                    cause,
                    doors_closed: None,
                })
            }
        });
    }
    Event { id: format!("generated-{seed}"), at: Some(now), disruptions, ..Event::default() }
}
