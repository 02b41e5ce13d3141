//! Turns the US Department of Transportation's on-time data into a network folder.

mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::rc::Rc;

use jiff::civil::Date;
use model::network::NO_TAIL;
use model::time::{HOUR, Minutes};
use text::problem::Problems;

pub(super) use self::rows::Flown;
use super::legs::{Cases, Leg, Service};
use super::source::{self, Text};
use super::write::{self, Airline, ROTATIONS_ESTIMATED};
use super::{Importer, Input, Selection, rotations};
use crate::folder::Files;
use crate::folder::table::Log;

/// Roughly the usual domestic aircraft of each carrier in 2015.
#[rustfmt::skip]
const SEATS: [(&str, i32); 14] = [
    ("AA", 150), ("AS", 160), ("B6", 150), ("DL", 160), ("EV", 50), ("F9", 150), ("HA", 128),
    ("MQ", 50), ("NK", 178), ("OO", 66), ("UA", 160), ("US", 150), ("VX", 146), ("WN", 143),
];
const OTHER_SEATS: i32 = 150;
const TURN_PERCENTILE: usize = 5;
/// A longer stay on the ground says nothing about how fast an aircraft can be turned.
const LONGEST_TURN: Minutes = 2 * HOUR;
const USUAL_TURN: Minutes = 30;

/// Hands on each row whose carrier and local date are `wanted`, in the order of the files. Gives the number of such
/// rows that were passed over because their airports or scheduled times cannot be read.
pub fn history(
    inputs: &[Input],
    wanted: impl Fn(&str, Date) -> bool,
    mut take: impl FnMut(Flown),
) -> Result<usize, Problems> {
    let (everything, log, mut unusable) = (Selection::default(), Log::default(), 0);
    let mut reading = Importer::new(&everything, Vec::new())?;
    source::each(inputs, &|_| (), &log, |text| {
        rows::each(text, &log, |row, carrier, date| {
            if wanted(&carrier, date) {
                match log.quietly(|| Some(rows::with_actual_times(row, rows::flown(row, carrier, date, &mut reading)?)))
                {
                    Some(flown) => take(flown),
                    None => unusable += 1,
                }
            }
            Ok(())
        })
    })?;
    log.problems().or(unusable)
}

/// Adds the selected rows to `reading`, if `text` is on-time data. Other rows need only a sound carrier and date.
pub(crate) fn read(text: &mut Text, reading: &mut Importer, log: &Log) -> Result<bool, Problems> {
    let (mut disagreeing, mut service) = (Cases::default(), None);
    let is_on_time_data = rows::each(text, log, |row, carrier, date| {
        // A fault in history costs one row of it, and must not stop anything else.
        let mut flown = None;
        if reading.wants(&carrier, date, date) {
            flown = rows::flown(row, carrier, date, reading);
            if reading.history.wants_own() {
                flown = flown.map(|flown| log.quietly(|| rows::with_actual_times(row, flown)));
                flown.iter().for_each(|flown| reading.history.add_own(flown));
            }
        } else if reading.wants_earlier(&carrier, date) {
            let past = log.quietly(|| Some(rows::with_actual_times(row, rows::flown(row, carrier, date, reading)?)));
            past.iter().for_each(|past| reading.history.add_earlier(past));
        }
        if let Some(Flown { carrier, flight, tail, origin, destination, departure, arrival, clocks_disagree, .. }) =
            flown
        {
            let service = Rc::clone(service.get_or_insert_with(|| Rc::new(usual_service(&carrier))));
            let leg = Leg { flight, tail, origin, destination, departure, arrival, service };
            if clocks_disagree {
                disagreeing.add(leg.id());
            }
            reading.legs.push(leg);
        }
        reading.has_room()
    })?;
    let what = "where the scheduled elapsed time disagrees with the clocks, which are kept if they are possible";
    disagreeing.note("row", what).into_iter().for_each(|note| log.warn(note));
    Ok(is_on_time_data)
}

fn usual_service(carrier: &str) -> Service {
    let seats = SEATS.iter().find(|(code, _)| *code == carrier).map_or(OTHER_SEATS, |(_, seats)| *seats);
    Service { model: "UNKNOWN".to_owned(), seats, carries_passengers: true, ..Service::default() }
}

/// A low percentile, not the least: the tails are those that flew, so swaps on the day leave impossible turns.
fn min_turn(rotations: &BTreeMap<&str, Vec<&Leg>>) -> Minutes {
    let pairs = rotations.values().flat_map(|legs| legs.windows(2));
    let mut turns: Vec<Minutes> = pairs
        .filter(|pair| pair[0].destination.code == pair[1].origin.code)
        .map(|pair| pair[1].departure - pair[0].arrival)
        .filter(|turn| (1..=LONGEST_TURN).contains(turn))
        .collect();
    turns.sort_unstable();
    turns.get(turns.len() * TURN_PERCENTILE / 100).copied().unwrap_or(USUAL_TURN)
}

pub(crate) fn write(carrier: &str, legs: &mut [Leg], notes: &mut Vec<String>) -> Result<Files, Problems> {
    let seats = usual_service(carrier).seats;
    let mut estimated = vec![format!("Aircraft types and seats are estimates: one type, with {seats} seats.")];
    let turn = if legs.iter().all(|leg| leg.tail.is_empty()) {
        rotations::build(carrier, legs, |_| USUAL_TURN, notes);
        estimated.push(ROTATIONS_ESTIMATED.to_owned());
        USUAL_TURN
    } else {
        let mut tailless = Cases::default();
        for leg in legs.iter_mut().filter(|leg| leg.tail.is_empty()) {
            leg.tail = format!("{NO_TAIL}{}", tailless.add(leg.id()));
        }
        notes.extend(tailless.note("row", "with no tail, each given a placeholder aircraft named NO-TAIL-n"));
        min_turn(&write::rotations(legs))
    };
    estimated.push(format!("The minimum turn of {turn} minutes is an estimate."));
    write::network(Airline { code: carrier, country: "US", currency: "USD", estimated }, legs, |_| turn)
}
