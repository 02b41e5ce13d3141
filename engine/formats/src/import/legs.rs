//! The dated legs that an import has read, before they are written.

use std::fmt;
use std::rc::Rc;

use jiff::civil::Date;
use model::network::Airport;
use model::time::{Minutes, Time};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use text::problem::Problems;
use text::words::{count, list};

pub(super) const MOST_LEGS: usize = 1_000_000;

pub(super) fn too_many_legs() -> Problems {
    Problems::one("input", "gives more than 1,000,000 legs; choose fewer days with --from and --to")
}

/// What is the same on every date on which a leg is flown.
#[derive(Default)]
pub(crate) struct Service {
    /// The aircraft type.
    pub model: String,
    pub seats: i32,
    pub carries_passengers: bool,
    /// The flight that the aircraft makes next, and the least time until then.
    pub onward: Option<(String, Minutes)>,
    pub remarks: String,
}

pub(crate) struct Leg {
    pub flight: String,
    /// Empty where the input has none.
    pub tail: String,
    pub origin: Rc<Airport>,
    pub destination: Rc<Airport>,
    pub departure: Time,
    pub arrival: Time,
    pub service: Rc<Service>,
}

impl Leg {
    fn id_parts(&self) -> (&str, Date, &str) {
        (&self.flight, self.origin.zone.date(self.departure), &self.origin.code)
    }

    pub fn id(&self) -> impl fmt::Display {
        let (flight, date, origin) = self.id_parts();
        fmt::from_fn(move |f| write!(f, "{flight}/{date}/{origin}"))
    }

    /// The flight without its suffix.
    fn number(&self) -> &str {
        self.flight.trim_end_matches(char::is_alphabetic)
    }

    fn key(&self) -> (Time, Time, &str, &str, &str) {
        (self.departure, self.arrival, &self.flight, &self.origin.code, &self.destination.code)
    }
}

/// Things of one kind that an import met, for a note.
#[derive(Default)]
pub(crate) struct Cases {
    examples: Vec<String>,
    count: usize,
}

impl Cases {
    const SHOWN: usize = 3;

    /// Gives its number.
    pub fn add(&mut self, example: impl fmt::Display) -> usize {
        if self.count < Self::SHOWN {
            self.examples.push(example.to_string());
        }
        self.count += 1;
        self.count
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn note(&self, noun: &str, what: &str) -> Option<String> {
        let examples = self.examples.iter().map(String::as_str).chain(std::iter::repeat("")).take(self.count);
        (self.count > 0).then(|| format!("{} {what}: {}", count(self.count, noun), list(examples, Self::SHOWN)))
    }
}

/// Puts the legs in order of departure, each once and with an id of its own. Returns what it changed.
pub(super) fn tidy(legs: &mut Vec<Leg>) -> impl Iterator<Item = String> + use<> {
    // Of two copies of a row, one with a tail comes first and is kept.
    legs.sort_by(|a, b| a.key().cmp(&b.key()).then_with(|| b.tail.cmp(&a.tail)));
    let (mut repeated, mut renamed) = (Cases::default(), Cases::default());
    legs.dedup_by(|later, kept| (later.key() == kept.key()).then(|| repeated.add(kept.id())).is_some());
    let mut ids = FxHashSet::with_capacity_and_hasher(legs.len(), FxBuildHasher);
    let clashes: Vec<usize> = (0..legs.len()).filter(|&index| !ids.insert(legs[index].id_parts())).collect();
    // For each id that a new one could clash with, how many letters have been tried after its flight.
    let clashing: FxHashSet<&str> = clashes.iter().map(|&index| legs[index].number()).collect();
    let at_risk = legs.iter().filter(|leg| clashing.contains(leg.number()));
    let mut tried: FxHashMap<String, usize> = at_risk.map(|leg| (leg.id().to_string(), 0)).collect();
    for index in clashes {
        let leg = &mut legs[index];
        let (id, length) = (leg.id().to_string(), leg.flight.len());
        while tried.contains_key(&leg.id().to_string()) {
            let letter = *tried.entry(id.clone()).and_modify(|tried| *tried += 1).or_default();
            leg.flight.truncate(length);
            leg.flight += &if letter <= 26 { char::from(b'@' + letter as u8).into() } else { format!("Z{letter}") };
        }
        tried.insert(leg.id().to_string(), 0);
        renamed.add(leg.id());
    }
    let notes = [
        repeated.note("leg", "repeating another, counted once"),
        renamed.note("leg", "with the flight, date and origin of another, told apart by a letter"),
    ];
    notes.into_iter().flatten()
}
