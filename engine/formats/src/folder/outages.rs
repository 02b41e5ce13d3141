//! `outages.csv`: past outages, absences and closures. Only the lengths learned from them are kept.

use std::collections::BTreeMap;

use model::cause::Cause;
use model::ends::{FEWEST_LEARNED, Lengths, learn};
use model::time::{DAY, Zone};
use text::words::{count, list};

use super::Folder;
use super::airports::span_between;

pub(super) const FILE: &str = "outages.csv";

pub(super) fn lengths(folder: &Folder) -> BTreeMap<Cause, Lengths> {
    let mut open = 0_usize;
    let past = folder.rows(FILE, &["cause", "start", "end"], &["airport", "date"], |row| {
        if row.text("end").is_empty() {
            open += 1;
            return None;
        }
        // Only the length matters, so local times need no airport.
        let zone = row.zone("airport").or(Some(Zone::UTC));
        let cause = row.need("cause", |text| folder.style.codes.cause.read(text));
        let span = span_between(row, ("start", zone.clone()), ("end", zone))?;
        if span.minutes() > 366 * DAY {
            return row.fault("end", "is more than 366 days after start; check the date");
        }
        Some((cause?, span.minutes()))
    });
    let learned = learn(past.iter().copied());
    let mut few = Vec::from_iter(past.iter().map(|(cause, _)| cause).filter(|cause| !learned.contains_key(cause)));
    few.sort();
    few.dedup();
    if !few.is_empty() {
        let causes = list(few, 20);
        folder
            .log
            .warn(format!("{FILE} has fewer than {FEWEST_LEARNED} rows for {causes}, so the default lengths stay"));
    }
    if open > 0 {
        folder.log.warn(format!("{FILE}: nothing is learned from {} with no end", count(open, "row")));
    }
    learned
}
