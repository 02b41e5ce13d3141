//! `history.csv`: legs that have flown. Only the turn times learned from them are kept.

use model::time::{Span, Time};
use model::turns::{Past, Turns, put_in_order, turns};

use super::Folder;
use super::airports::span_between;
use super::table::identifier;

pub(crate) const FILE: &str = "history.csv";
pub(crate) const COLUMNS: [&str; 7] =
    ["tail", "origin", "destination", "departure", "arrival", "actual_departure", "actual_arrival"];

pub(super) fn turn_times(folder: &Folder) -> Option<Turns> {
    let mut legs = folder.rows(FILE, &COLUMNS, &["flight", "date"], |row| {
        // A leg that was cancelled or diverted teaches nothing.
        if row.text("actual_departure").is_empty() || row.text("actual_arrival").is_empty() {
            return None;
        }
        let [tail, origin, destination] = ["tail", "origin", "destination"].map(|column| row.need(column, identifier));
        let planned = span_between(row, ("departure", row.zone("origin")), ("arrival", row.zone("destination")));
        // A time of day alone is the first such time from three hours before the planned one.
        let actual = |column, place, planned: Option<Time>| {
            row.need(column, row.time_after(row.zone(place), planned.map(|planned| planned - 180)))
        };
        let left = actual("actual_departure", "origin", planned.map(|span: Span| span.from));
        let landed = actual("actual_arrival", "destination", planned.map(|span| span.until));
        let [tail, origin, destination] = [tail?, origin?, destination?].map(|name| name.to_uppercase());
        Some(Past { tail, origin, destination, planned: planned?, actual: Span::new(left?, landed?) })
    });
    put_in_order(&mut legs);
    let learned = Turns::learn(turns(&legs).iter());
    if learned.is_none() && folder.has(FILE) {
        folder
            .log
            .warn(format!("{FILE} has too few turns after a late arrival to learn from, so there is no forecast"));
    }
    learned
}
