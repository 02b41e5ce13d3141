//! `bookings.csv` and `cargo.csv`: what the legs carry.

use model::network::{Booking, Cabin, Leg, LegId, Shipment};
use model::time::DAY;
use text::problem::quoted;

use super::airports::Airports;
use super::numbers::{hours, kilograms, whole};
use super::row::Row;
use super::table::identifier;
use super::{Folder, LegNames, Unique};

/// The most legs in one direction of a booking.
const LONGEST_JOURNEY: usize = 5;

fn route(row: &Row, airports: &Airports, legs: &LegNames) -> Option<Vec<LegId>> {
    let route = legs.list(row, "legs", airports)?;
    if route.is_empty() {
        return row.fault("legs", "is blank; list the legs, like ZZ412/2026-12-14");
    }
    for pair in route.windows(2) {
        let (first, second) = (&legs.legs[pair[0].index()], &legs.legs[pair[1].index()]);
        if second.departure < first.arrival {
            return row.fault(
                "legs",
                format_args!("has {} leaving before {} arrives; check their dates", second.flight, first.flight),
            );
        }
    }
    Some(route)
}

/// Rights attach to each direction, so a booking is cut where it turns back, stops over or changes airport.
fn journeys(route: Vec<LegId>, legs: &[Leg]) -> Vec<Vec<LegId>> {
    let mut journeys: Vec<Vec<LegId>> = Vec::new();
    for id in route {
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

fn cabin(text: &str) -> Result<Cabin, String> {
    match text.to_uppercase().as_str() {
        "Y" => Ok(Cabin::Economy),
        "W" | "PREMIUM" => Ok(Cabin::PremiumEconomy),
        "C" | "J" => Ok(Cabin::Business),
        "F" => Ok(Cabin::First),
        _ => text.parse(),
    }
}

pub(super) fn bookings(folder: &Folder, airports: &Airports, legs: &LegNames) -> Vec<Booking> {
    // Names and addresses are allowed in the file and never read: nothing here needs them.
    let optional = ["name", "email", "assistance", "frequent_flyer"];
    let (mut unique, mut bookings) = (Unique::default(), Vec::new());
    folder.rows("bookings.csv", &["booking_id", "passengers", "cabin", "fare", "legs"], &optional, |row| {
        let (id, passengers) = (row.need("booking_id", identifier), row.need("passengers", whole(1000)));
        let (cabin, fare, route) =
            (row.need("cabin", cabin), row.need("fare", row.amount()), route(row, airports, legs));
        let (assistance, frequent_flyer) =
            (row.maybe("assistance", whole(1000)).unwrap_or(0), row.flag("frequent_flyer"));
        let (id, passengers, cabin, fare) = (id?, passengers?, cabin?, fare?);
        unique.check(row, "booking_id", &id)?;
        if assistance > passengers {
            return row.fault("assistance", "is more than passengers; give how many of them need assistance");
        }
        let journeys = journeys(route?, legs.legs);
        if journeys.iter().any(|journey| journey.len() > LONGEST_JOURNEY) {
            return row.fault(
                "legs",
                format_args!("has more than {LONGEST_JOURNEY} legs in one direction; split the booking"),
            );
        }
        let fare = fare.scaled(1.0 / journeys.len() as f64);
        let booking = |route: Vec<LegId>| {
            let due = legs.legs[route.last()?.index()].arrival;
            let (id, recovery) = (id.clone(), None);
            Some(Booking {
                id,
                passengers,
                cabin,
                fare,
                legs: route,
                due,
                assistance,
                frequent_flyer,
                recovery,
                ride: None,
            })
        };
        bookings.extend(journeys.into_iter().filter_map(booking).filter(|_| passengers > 0));
        Some(())
    });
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
    let mut shipments = folder.rows("cargo.csv", &required, &["value", "declared_value", "endurance_hours"], |row| {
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
