//! `bookings.csv` and `cargo.csv`: what the legs carry.

use model::money::Money;
use model::network::{Booking, Cabin, Leg, LegId, Shipment};
use model::time::DAY;
use text::problem::quoted;

use super::airports::Airports;
use super::codes::assistance_codes;
use super::leg_names::When;
use super::numbers::{hours, kilograms, whole};
use super::row::Row;
use super::table::identifier;
use super::{Folder, LegNames, Unique};

/// The most legs in one direction of a booking.
const LONGEST_JOURNEY: usize = 5;
const MOST_SEGMENTS: usize = 100;
/// Allowed in the file and never read: nothing here needs them.
pub(super) const PERSONAL: [&str; 2] = ["name", "email"];
/// The required ones, and the others.
const BOOKING_COLUMNS: (&[&str], &[&str]) = (
    &["booking_id", "passengers", "cabin", "fare", "legs"],
    &[PERSONAL[0], PERSONAL[1], "assistance", "frequent_flyer", "date", "origin", "destination", "ssr"],
);

fn route(row: &Row, airports: &Airports, legs: &LegNames) -> Option<Vec<LegId>> {
    let route = legs.list(row, "legs", airports, When::RowDate)?;
    if route.is_empty() {
        return row.fault("legs", "is blank; list the legs, like ZZ412/2026-12-14");
    }
    check_order(row, &route, legs).map(|()| route)
}

fn check_order(row: &Row, route: &[LegId], legs: &LegNames) -> Option<()> {
    for pair in route.windows(2) {
        let (first, second) = (&legs.legs[pair[0].index()], &legs.legs[pair[1].index()]);
        if second.departure < first.arrival {
            return row.fault(
                "legs",
                format_args!("has {} leaving before {} arrives; check their dates", second.flight, first.flight),
            );
        }
    }
    Some(())
}

/// Rights attach to each direction, so a booking is cut where it turns back, stops over or changes airport.
fn journeys(route: &[LegId], legs: &[Leg]) -> Vec<Vec<LegId>> {
    let mut journeys: Vec<Vec<LegId>> = Vec::new();
    for &id in route {
        let leg = &legs[id.index()];
        let continues = |journey: &&mut Vec<LegId>| {
            let connects = |last: &Leg| last.destination == leg.origin && leg.departure - last.arrival <= DAY;
            journey.last().is_some_and(|last| connects(&legs[last.index()]))
                && journey.iter().all(|earlier| legs[earlier.index()].origin != leg.destination)
        };
        match journeys.last_mut().filter(continues) {
            Some(journey) => journey.push(id),
            None => journeys.push(vec![id]),
        }
    }
    journeys
}

/// A booking as its rows give it, before it is cut into journeys.
struct Record {
    id: String,
    line: u64,
    passengers: i32,
    cabin: Cabin,
    fare: Money,
    route: Vec<LegId>,
    assistance: i32,
    frequent_flyer: bool,
    /// Whether it is given a flight to a row.
    is_by_segment: bool,
}

impl Record {
    fn read(row: &Row, airports: &Airports, legs: &LegNames, unread_requests: &mut bool) -> Option<Self> {
        let (id, passengers) = (row.need("booking_id", identifier), row.need("passengers", whole(1000)));
        let cabin = row.need("cabin", |text| row.table.style.codes.cabin.read(text));
        let (fare, route) = (row.need("fare", row.amount()), route(row, airports, legs));
        // One passenger may have several requests.
        let requests = |text: &str| (assistance_codes(text).count() as i32).min(passengers.unwrap_or(0));
        let stated = row.maybe("assistance", |text| {
            let is_codes =
                || row.list("assistance").all(|code| code.len() == 4 && code.bytes().all(|it| it.is_ascii_uppercase()));
            whole(1000)(text)
                .or_else(|what| if requests(text) > 0 || is_codes() { Ok(requests(text)) } else { Err(what) })
        });
        let requested = match requests(row.text("ssr")) {
            1.. if !row.is_export() && row.text("legs").contains('/') => {
                *unread_requests |= stated.is_none();
                0
            }
            requested => requested,
        };
        let (assistance, frequent_flyer) = (stated.unwrap_or(requested), row.flag("frequent_flyer"));
        let (id, passengers, cabin, fare, route) = (id?, passengers?, cabin?, fare?, route?);
        if assistance > passengers {
            return row.fault("assistance", "is more than passengers; give how many of them need assistance");
        }
        let flight = |leg: &LegId| &legs.legs[leg.index()].flight;
        let is_by_segment = route.windows(2).all(|pair| flight(&pair[0]) == flight(&pair[1]));
        Some(Self { id, line: row.line, passengers, cabin, fare, route, assistance, frequent_flyer, is_by_segment })
    }

    fn join(&mut self, row: &Row, segment: Self, legs: &LegNames) -> Option<()> {
        if !(self.is_by_segment && segment.is_by_segment) || segment.route.iter().any(|leg| self.route.contains(leg)) {
            return Unique::refuse(row, "booking_id", &segment.id, self.line);
        }
        let same = [
            ("passengers", self.passengers == segment.passengers),
            ("cabin", self.cabin == segment.cabin),
            ("fare", self.fare == segment.fare),
        ];
        if let Some((column, _)) = same.into_iter().find(|(_, is_same)| !is_same) {
            let remedy =
                format!("give each of a booking's rows the same {column}, or give this one its own booking_id");
            return row.fault(column, format_args!("differs from line {}, of the same booking; {remedy}", self.line));
        }
        if self.route.len() >= MOST_SEGMENTS {
            return row.fault("legs", format_args!("gives the booking more than {MOST_SEGMENTS} legs; split it"));
        }
        let mut route = [&self.route[..], &segment.route].concat();
        route.sort();
        check_order(row, &route, legs).and_then(|()| check_length(row, &route, legs))?;
        self.route = route;
        self.assistance = self.assistance.max(segment.assistance);
        self.frequent_flyer |= segment.frequent_flyer;
        Some(())
    }

    fn into_journeys(self, legs: &[Leg]) -> impl Iterator<Item = Booking> {
        let Self { id, passengers, cabin, fare, route, assistance, frequent_flyer, .. } = self;
        let journeys = journeys(&route, legs);
        let fare = fare.scaled(1.0 / journeys.len() as f64);
        journeys.into_iter().filter_map(move |route| {
            let due = legs[route.last()?.index()].arrival;
            let (id, recovery, ride) = (id.clone(), None, None);
            Some(Booking { id, passengers, cabin, fare, legs: route, due, assistance, frequent_flyer, recovery, ride })
        })
    }
}

fn check_length(row: &Row, route: &[LegId], legs: &LegNames) -> Option<()> {
    if route.len() > LONGEST_JOURNEY && journeys(route, legs.legs).iter().any(|journey| journey.len() > LONGEST_JOURNEY)
    {
        return row
            .fault("legs", format_args!("has more than {LONGEST_JOURNEY} legs in one direction; split the booking"));
    }
    Some(())
}

pub(super) fn bookings(folder: &Folder, airports: &Airports, legs: &LegNames) -> Vec<Booking> {
    let (mut unique, mut records, mut unread_requests) = (Unique::default(), Vec::<Record>::new(), false);
    folder.rows("bookings.csv", BOOKING_COLUMNS.0, BOOKING_COLUMNS.1, |row| {
        let record = Record::read(row, airports, legs, &mut unread_requests)?;
        check_length(row, &record.route, legs)?;
        if let Some(earlier) = unique.earlier(&record.id, records.len() as u64) {
            return records.get_mut(earlier as usize)?.join(row, record, legs);
        }
        records.push(record);
        Some(())
    });
    if unread_requests {
        let remedy = r#"to read it, put assistance = "SSR" under [columns.bookings] in airline.toml"#;
        folder.log.warn(format!("bookings.csv: column ssr is ignored; {remedy}"));
    }
    let mut bookings = Vec::with_capacity(records.len());
    let travelling = records.into_iter().filter(|record| record.passengers > 0);
    bookings.extend(travelling.flat_map(|record| record.into_journeys(legs.legs)));
    bookings.sort_by(|a, b| (&a.legs, &a.id).cmp(&(&b.legs, &b.id)));
    // The copy lays their legs out in memory in this order, which is how the agents read them.
    bookings.clone()
}

/// A code that is not recognised for the marks around it would switch its rule off.
fn handling_codes(text: &str) -> Result<Vec<String>, String> {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/+-".contains(&byte)) {
        return Err(format!("{} is not a handling code; write them like AVI COL", quoted(text)));
    }
    Ok(text.split(['/', '+', '-']).filter(|code| !code.is_empty()).map(str::to_uppercase).collect())
}

pub(super) fn shipments(folder: &Folder, airports: &Airports, legs: &LegNames) -> Vec<Shipment> {
    let required = ["awb", "weight_kg", "codes", "legs", "deliver_by"];
    let mut unique = Unique::default();
    let mut shipments =
        folder.rows("cargo.csv", &required, &["value", "declared_value", "endurance_hours", "date"], |row| {
            let (awb, weight_kg) = (row.need("awb", identifier), row.need("weight_kg", kilograms));
            let route = route(row, airports, legs);
            let last = route.as_ref().and_then(|route| route.last());
            let zone = last.map(|last| airports.known[legs.legs[last.index()].destination].zone.clone());
            let shipment = Shipment {
                codes: row.each("codes", handling_codes).unwrap_or_default().concat(),
                deliver_by: row.maybe("deliver_by", row.time(zone)),
                value: row.maybe("value", row.amount()),
                declared_value: row.flag("declared_value"),
                endurance: row.maybe("endurance_hours", hours),
                legs: route?,
                awb: awb?,
                weight_kg: weight_kg?,
            };
            unique.check(row, "awb", &shipment.awb).map(|()| shipment)
        });
    shipments.sort_by(|a, b| a.awb.cmp(&b.awb));
    shipments
}
