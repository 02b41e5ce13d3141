//! The actual times that an import keeps, for the forecast.

use std::collections::BTreeMap;

use jiff::civil::Date;
use model::time::Span;
use model::turns::{Past, put_in_order, turns};

use super::bts::Flown;
use crate::folder::write::Sheet;
use crate::folder::{COLUMNS, FILE, Files};

/// About a week of the largest airlines. It keeps an import, and every later load, quick.
const MOST_IMPORTED: usize = 25_000;

/// What an import keeps of the actual times: the latest days before those imported, or else the first of those.
#[derive(Default)]
pub(crate) struct Gathered {
    earlier: BTreeMap<Date, Vec<Past>>,
    earlier_count: usize,
    own: Vec<Past>,
}

impl Gathered {
    pub fn wants_own(&self) -> bool {
        self.earlier.is_empty() && self.own.len() < MOST_IMPORTED
    }

    pub fn add_own(&mut self, flown: &Flown) {
        self.own.extend(past(flown));
    }

    pub fn wants_earlier(&self, date: Date) -> bool {
        self.earlier_count < MOST_IMPORTED || self.earlier.first_key_value().is_some_and(|(first, _)| date > *first)
    }

    pub fn add_earlier(&mut self, flown: &Flown) {
        let Some(past) = past(flown) else { return };
        self.earlier.entry(flown.date).or_default().push(past);
        self.earlier_count += 1;
        if let Some(mut oldest) = self.earlier.first_entry().filter(|_| self.earlier_count > MOST_IMPORTED) {
            oldest.get_mut().pop();
            self.earlier_count -= 1;
            if oldest.get().is_empty() {
                oldest.remove();
            }
        }
    }

    /// Writes nothing where the rows teach nothing.
    pub fn write(self, files: &mut Files, notes: &mut Vec<String>) {
        let is_earlier = !self.earlier.is_empty();
        let mut legs = if is_earlier { self.earlier.into_values().flatten().collect() } else { self.own };
        put_in_order(&mut legs);
        if model::turns::Turns::learn(turns(&legs).iter()).is_none() {
            return;
        }
        let mut sheet = Sheet::new(FILE, &COLUMNS.join(","));
        for Past { tail, origin, destination, planned, actual } in &legs {
            sheet.row(&[tail, origin, destination, &planned.from, &planned.until, &actual.from, &actual.until]);
        }
        sheet.add_to(files);
        let days = if is_earlier { "earlier days" } else { "the imported days themselves" };
        notes.push(format!("{FILE} has the actual times of {} legs from {days}, for the forecast", legs.len()));
    }
}

/// `None` for a leg with no tail, or one that was cancelled or diverted.
pub fn past(flown: &Flown) -> Option<Past> {
    let actual = Span::new(flown.departed?, flown.arrived?);
    (!flown.tail.is_empty()).then(|| Past {
        tail: flown.tail.clone(),
        origin: flown.origin.code.clone(),
        destination: flown.destination.code.clone(),
        planned: Span::new(flown.departure, flown.arrival),
        actual,
    })
}
