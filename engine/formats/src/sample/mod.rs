//! An invented two-hub airline of any size, legal as it stands, and a disruption that tells on it.

mod bookings;
mod cargo;
mod connections;
mod fleet;
mod rosters;
mod schedule;
mod stations;
#[cfg(test)]
mod tests;

use fastrand::Rng;
use model::event::Event;

use self::schedule::Schedule;
use crate::folder::Files;

pub const DEFAULT_AIRCRAFT: usize = 25;
pub const DEFAULT_SEED: u64 = 1;
/// A spare and a flying aircraft at each hub.
pub const FEWEST_AIRCRAFT: usize = 4;
pub const MOST_AIRCRAFT: usize = 10_000;

const AIRLINE: &str = r#"code = "ZZ"
name = "Sample Air"
country = "DE"
currency = "EUR"
crew_rules = "easa"
duties_from = 2025-01-01
"#;

macro_rules! documents {
    ($($name:literal),+) => {
        [$((concat!("documents/", $name), include_str!(concat!("../../../data/sample-documents/", $name)))),+]
    };
}

/// One policy has been superseded, and the handbook still gives that version's limit for a hotel.
#[rustfmt::skip]
const DOCUMENTS: [(&str, &str); 6] = documents![
    "care-and-refund-policy.md", "care-and-refund-policy-2.md", "conditions-of-carriage.md", "operations-manual.md",
    "station-handbook.txt", "winter-notice.md"
];

pub struct Sample {
    pub files: Files,
    /// Its `at` is the sample's own clock.
    pub event: Event,
}

/// The same size and seed always give the same files. A size out of range is taken as the nearest one in it.
pub fn generate(aircraft: usize, seed: u64) -> Sample {
    let mut rng = Rng::with_seed(seed);
    let schedule = Schedule::draw(aircraft.clamp(FEWEST_AIRCRAFT, MOST_AIRCRAFT), &mut rng);
    let mut files = Files::from([("airline.toml".to_owned(), AIRLINE.into())]);
    files.extend(DOCUMENTS.map(|(name, text)| (name.to_owned(), text.into())));
    let sheets = [schedule.flights(), stations::curfews()]
        .into_iter()
        .chain([fleet::aircraft(&schedule), fleet::defects(&schedule), fleet::hangar_slots(&schedule)])
        .chain(rosters::crew_and_duties(&schedule))
        .chain([bookings::sell(&schedule, &mut rng), cargo::accept(&schedule, &mut rng)]);
    sheets.for_each(|sheet| sheet.add_to(&mut files));
    let event = Event {
        id: "sample".to_owned(),
        at: Some(schedule.time(0, schedule::NEWS_ARRIVES)),
        report: Some(format!("ZZ{} delayed 150 minutes, ATC", schedule::DISRUPTED_FLIGHT)),
        ..Event::default()
    };
    Sample { files, event }
}

/// A draw that is the same on 32-bit and 64-bit machines, which `Rng::usize` is not.
fn below(rng: &mut Rng, bound: usize) -> usize {
    rng.u32(..bound.max(1) as u32) as usize
}

/// Each item once, from a random one onwards.
fn from_anywhere<'a, T>(items: &'a [T], rng: &mut Rng) -> impl Iterator<Item = &'a T> + use<'a, T> {
    let (before, after) = items.split_at(below(rng, items.len()));
    after.iter().chain(before)
}
