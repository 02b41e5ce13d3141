//! `ground.csv` and `other_flights.csv`: how else passengers and crew can travel.

use model::network::{AirportId, GroundLink, Mode, OtherFlight, Ride, flight_code};
use model::time::DAY;
use text::problem::quoted;

use super::airports::{Airports, span_between};
use super::numbers::whole;
use super::row::Row;
use super::table::identifier;
use super::{Folder, Unique};

fn mode(text: &str) -> Result<Mode, String> {
    match text.to_lowercase().as_str() {
        "train" => Ok(Mode::Rail),
        "coach" => Ok(Mode::Bus),
        "car" => Ok(Mode::Taxi),
        word => word.parse(),
    }
}

fn ends(row: &Row, airports: &mut Airports, [from, to]: [&str; 2]) -> Option<[AirportId; 2]> {
    match (airports.cell(row, from), airports.cell(row, to)) {
        (Some(one), Some(other)) if one == other => row.fault(to, format_args!("equals {from}; name the other end")),
        (one, other) => Some([one?, other?]),
    }
}

pub(super) fn ground_links(folder: &Folder, airports: &mut Airports) -> Vec<GroundLink> {
    folder.rows("ground.csv", &["from", "to", "mode", "minutes", "fare"], &[], |row| {
        let mode = row.need("mode", |text| {
            let on_the_ground = mode(text).ok().filter(|mode| *mode != Mode::Flight);
            on_the_ground.ok_or_else(|| format!("{} is not a ground link; write taxi, rail or bus", quoted(text)))
        });
        let (minutes, fare) = (row.need("minutes", whole(DAY)), row.need("fare", row.amount()));
        let ends = ends(row, airports, ["from", "to"]);
        if minutes == Some(0) {
            return row.fault("minutes", "is 0; give the time from door to door");
        }
        Some(GroundLink { ends: ends?, minutes: minutes?, fare: fare?, mode: mode? })
    })
}

pub(super) fn other_flights(folder: &Folder, airports: &mut Airports) -> Vec<OtherFlight> {
    let (columns, mut unique) =
        (["flight", "origin", "destination", "departure", "arrival", "seats", "fare"], Unique::default());
    folder.rows("other_flights.csv", &columns, &["mode"], |row| {
        let (number, ends) =
            (row.need("flight", |text| identifier(&flight_code(text))), ends(row, airports, ["origin", "destination"]));
        let span = span_between(row, ("departure", row.zone("origin")), ("arrival", row.zone("destination")));
        let (seats, fare) = (row.need("seats", whole(10_000)), row.need("fare", row.amount()));
        let mode = row.maybe("mode", mode).unwrap_or(Mode::Flight);
        let (number, [origin, destination], span) = (number?, ends?, span?);
        unique.check(row, "flight", &format!("{number} from {} at {}", row.text("origin"), span.from))?;
        let ride = Ride { origin, destination, departure: span.from, arrival: span.until, mode, number, fare: fare? };
        Some(OtherFlight { ride, seats: seats? })
    })
}
