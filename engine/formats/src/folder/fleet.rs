//! `aircraft.csv`, `defects.csv` and `maintenance.csv`.

use model::network::{Aircraft, AircraftId, Airline, Defect, HangarSlot, MelCategory};
use model::time::{DAY, Zone};

use super::airports::{Airports, span};
use super::codes::configuration;
use super::numbers::{hours, kilograms, minutes, whole};
use super::table::{identifier, parsed};
use super::{Folder, Names, Unique};

pub(super) fn aircraft(folder: &Folder, airports: &mut Airports) -> Vec<Aircraft> {
    let optional = [
        "etops_minutes",
        "remarks",
        "premium_seats",
        "range_km",
        "permitted_airports",
        "hold_kg",
        "approach_category",
        "rest_class",
        "min_cabin_crew",
        "check_due",
        "check_due_hours",
        "check_due_cycles",
    ];
    let (mut unique, mut all_economy) = (Unique::default(), Vec::new());
    let mut fleet =
        folder.rows("aircraft.csv", &["tail", "type", "seats", "min_turn_minutes", "airport"], &optional, |row| {
            let (tail, model) = (row.need("tail", identifier), row.need("type", identifier));
            let cabins = configuration(row.text("seats"));
            let seats = cabins.map(|(seats, _)| seats).or_else(|| row.maybe("seats", whole(1000)));
            let premium_seats =
                row.maybe("premium_seats", whole(1000)).or(cabins.map(|(_, premium)| premium).filter(|it| *it > 0));
            if seats.zip(premium_seats).is_some_and(|(seats, premium)| premium > seats) {
                return row.fault("premium_seats", "is more than seats; seats counts every cabin");
            }
            let airport = airports.cell(row, "airport");
            let aircraft = Aircraft {
                min_turn: row.maybe("min_turn_minutes", minutes(DAY)),
                etops: row.kept("etops_minutes", whole(1000)),
                range_km: row.kept("range_km", whole(40_000)),
                hold_kg: row.kept("hold_kg", kilograms),
                approach: row.kept("approach_category", parsed),
                rest_class: row.maybe("rest_class", whole(3)).filter(|class| *class > 0).map(|class| class as u8),
                min_cabin_crew: row.maybe("min_cabin_crew", whole(50)),
                check_due: row.kept("check_due", row.time(row.zone("airport"))),
                check_due_minutes: row.kept("check_due_hours", hours),
                check_due_cycles: row.kept("check_due_cycles", whole(1_000_000)),
                remarks: row.remarks(),
                airports: row.each("permitted_airports", |code| airports.find(code))?,
                airport: airport?,
                tail: tail?,
                model: folder.style.codes.model(&model?),
                seats,
                premium_seats,
            };
            unique.check(row, "tail", &aircraft.tail)?;
            all_economy.push(cabins.is_some() && premium_seats.is_none());
            Some(aircraft)
        });
    // A fleet of one cabin is read as one that gives its seats as numbers.
    if fleet.iter().any(|aircraft| aircraft.premium_seats.is_some()) {
        fleet
            .iter_mut()
            .zip(all_economy)
            .filter(|(_, is)| *is)
            .for_each(|(aircraft, _)| aircraft.premium_seats = Some(0));
    }
    fleet.sort_by(|a, b| a.tail.cmp(&b.tail));
    fleet
}

/// `home` gives the zone where an aircraft stands before its first leg.
pub(super) fn defects<'a>(
    folder: &Folder,
    tails: &Names<AircraftId>,
    airline: &Airline,
    home: impl Fn(AircraftId) -> &'a Zone,
) -> Vec<Defect> {
    let optional = [
        "restrictions",
        "days",
        "flight_days",
        "hours",
        "cycles",
        "flight_days_used",
        "hours_used",
        "cycles_used",
        "extended",
    ];
    let mut defects = folder.rows("defects.csv", &["tail", "item", "category", "found"], &optional, |row| {
        let (tail, item) = (row.need("tail", |tail| tails.find(tail)), row.need("item", identifier));
        let zone = airline.mel_day_zone.as_ref().or(tail.map(&home)).cloned();
        let defect = Defect {
            category: row.maybe("category", parsed),
            found: row.maybe("found", row.time_or_date(zone, airline.mel_day_zone.as_ref().unwrap_or(&Zone::UTC))),
            restrictions: row.lower_list("restrictions"),
            days: row.maybe("days", whole(1000)),
            flight_days: row.maybe("flight_days", whole(1000)),
            flight_minutes: row.maybe("hours", hours),
            cycles: row.maybe("cycles", whole(100_000)),
            flight_days_used: row.maybe("flight_days_used", whole(1000)),
            minutes_used: row.maybe("hours_used", hours),
            cycles_used: row.maybe("cycles_used", whole(100_000)),
            extended: row.flag("extended"),
            tail: tail?,
            item: item?,
        };
        if defect.extended && defect.category == Some(MelCategory::A) {
            return row.fault("extended", "is set, but a category A item can never be extended; clear it");
        }
        if defect.extended && defect.category == Some(MelCategory::D) && airline.country == "US" {
            return row.fault("extended", "is set, but a US operator may only extend categories B and C; clear it");
        }
        Some(defect)
    });
    defects.sort();
    defects
}

pub(super) fn hangar_slots(folder: &Folder, airports: &mut Airports, tails: &Names<AircraftId>) -> Vec<HangarSlot> {
    folder.rows("maintenance.csv", &["tail", "airport", "start", "end"], &["clears", "date"], |row| {
        let (tail, span) = (row.need("tail", |tail| tails.find(tail)), span(row, "start", "end"));
        Some(HangarSlot {
            airport: airports.cell(row, "airport")?,
            tail: tail?,
            span: span?,
            clears: row.lower_list("clears"),
        })
    })
}
