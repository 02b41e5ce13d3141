//! `flights.csv`, and the faults that real rotations already hold.

use model::network::{AircraftId, CONDITIONS, Leg, LegKind, Network, flight_code};
use model::time::{DAY, Length};
use text::problem::{quoted, suggestion};
use text::words::{count, list};

use super::airports::{Airports, span_between};
use super::leg_names::full_number;
use super::numbers::whole;
use super::table::{Log, identifier};
use super::{Folder, Names, Unique};

/// The legs in order of departure, and whether the file says what conditions they meet.
pub(super) fn legs(
    folder: &Folder,
    airports: &mut Airports,
    tails: &Names<AircraftId>,
    carrier: &str,
) -> (Vec<Leg>, bool) {
    let required = ["flight", "origin", "destination", "departure", "arrival", "tail"];
    let (mut unique, mut conditions_kept) = (Unique::default(), false);
    let mut unknown_conditions = rustc_hash::FxHashSet::default();
    let mut legs = folder.rows("flights.csv", &required, &["etops_minutes", "remarks", "requires", "date"], |row| {
        conditions_kept = row.has("requires");
        let flight = row.need("flight", |text| match flight_code(&identifier(text)?) {
            code if code.contains(['/', ',', ';']) => {
                Err(format!("{} is not a flight; write it like ZZ412", quoted(text)))
            }
            code if row.is_export() => Ok(full_number(carrier, &code)),
            code => Ok(code),
        });
        let (origin, destination) = (airports.cell(row, "origin"), airports.cell(row, "destination"));
        let times = span_between(row, ("departure", row.zone("origin")), ("arrival", row.zone("destination")));
        let (etops, tail) = (row.kept("etops_minutes", whole(1000)), row.need("tail", |tail| tails.find(tail)));
        let (flight, origin, destination, times) = (flight?, origin?, destination?, times?);
        if times.minutes() > DAY {
            return row.fault(
                "arrival",
                format_args!("is {} after departure, more than a day; check the date", Length(times.minutes())),
            );
        }
        let from = &airports.known[origin];
        let date = from.zone.date(times.from);
        unique.check(row, "flight", &format!("{flight}/{date}/{}", from.code))?;
        let requires = row.lower_list("requires");
        for condition in requires.iter().filter(|condition| !CONDITIONS.contains(&condition.as_str())) {
            if let Some(ours) = super::slips::meant(condition, CONDITIONS) {
                return row.fault(
                    "requires",
                    format_args!("{} is unknown (did you mean {ours}?); correct it", quoted(condition)),
                );
            } else if unknown_conditions.insert(condition.clone()) {
                let (condition, hint) = (quoted(condition), suggestion(condition, CONDITIONS));
                folder.log.warn(format!("flights.csv, line {}, requires: {condition} is ignored{hint}", row.line));
            }
        }
        Some(Leg {
            kind: LegKind::Scheduled,
            departure: times.from,
            arrival: times.until,
            requires,
            remarks: row.remarks(),
            retimed: 0,
            held: 0,
            bound_for: None,
            published_tail: None,
            flight,
            date,
            origin,
            destination,
            tail: tail?,
            etops,
        })
    });
    if legs.is_empty() && folder.log.is_sound() {
        folder.log.problem("flights.csv", "has no legs; add a row for each");
    }
    let key = |leg: &Leg| (leg.departure, leg.arrival, leg.tail);
    let code = |leg: &Leg| &airports.known[leg.origin].code;
    legs.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| (&a.flight, code(a)).cmp(&(&b.flight, code(b)))));
    (legs, conditions_kept)
}

pub(super) fn warn_of_rotation_faults(network: &Network, log: &Log) {
    let mut last: Vec<Option<&Leg>> = vec![None; network.aircraft.len()];
    let (mut gaps, mut short_turns) = (Vec::new(), Vec::new());
    for leg in &network.legs {
        let aircraft = &network.aircraft[leg.tail];
        let before = last[leg.tail].replace(leg);
        let name = || format!("{} before {}", aircraft.tail, network.name_of(leg));
        if before.map_or(aircraft.airport, |before| before.destination) != leg.origin {
            gaps.push(name());
        } else if before.is_some_and(|before| leg.departure - before.arrival < aircraft.min_turn.unwrap_or(0)) {
            short_turns.push(name());
        }
    }
    for (faults, noun, what) in [(gaps, "gap", "in rotations"), (short_turns, "turn", "under the minimum")] {
        if !faults.is_empty() {
            log.warn(format!(
                "flights.csv: {} {what}, left as scheduled: {}",
                count(faults.len(), noun),
                list(&faults, 3)
            ));
        }
    }
}
