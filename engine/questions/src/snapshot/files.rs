//! A table for each of the network's files.

use std::collections::BTreeMap;

use model::money::Money;
use model::network::{AircraftId, Booking, Duty, LegId, Movements, Network, OtherFlight};
use model::time::Time;
use text::personal::mask;

use super::{Row, row, units};

const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

fn masked(text: &str) -> String {
    if text.is_empty() { String::new() } else { mask(text) }
}

fn names(network: &Network, legs: impl IntoIterator<Item = LegId>) -> String {
    Vec::from_iter(legs.into_iter().map(|leg| network.name_of(&network.legs[leg]))).join(" ")
}

pub fn file_rows(table: &str, network: &Network) -> Vec<Row> {
    let (code, tail) = (|id| network.code(id), |id: AircraftId| &network.aircraft[id].tail);
    fn each<T>(records: &[T], row: impl Fn(&T) -> Row) -> Vec<Row> {
        records.iter().map(row).collect()
    }
    match table {
        "airline" => each(std::slice::from_ref(&network.airline), |it| {
            row![it.code, it.name, it.country, it.currency, it.crew_rules, it.duties_from]
        }),
        "flights" => each(&network.legs, |it| {
            let (origin, destination, remarks) = (code(it.origin), code(it.destination), masked(&it.remarks));
            row![it.flight, origin, destination, it.departure, it.arrival, tail(it.tail), it.etops.value(), remarks]
        }),
        "aircraft" => each(&network.aircraft, |it| {
            let mut row = row![it.tail, it.model, it.seats, it.min_turn, code(it.airport), it.etops.value()];
            row.extend(row![masked(&it.remarks), it.premium_seats, it.range_km.value(), it.hold_kg.value()]);
            [row, row![it.approach.value(), it.check_due.value()]].concat()
        }),
        "crew" => {
            each(&network.crew, |it| row![it.id, it.role, code(it.base), it.types.join(" "), masked(&it.remarks)])
        }
        "qualifications" => Vec::from_iter(
            network
                .crew
                .iter()
                .flat_map(|member| each(&member.qualifications, |it| row![member.id, it.name, it.expires])),
        ),
        "duties" => each(&network.duties, |it| duty(network, it)),
        "bookings" => bookings(network),
        "defects" => {
            each(&network.defects, |it| row![tail(it.tail), it.item, it.category, it.found, it.restrictions.join(" ")])
        }
        "maintenance" => each(&network.hangar_slots, |it| {
            row![tail(it.tail), code(it.airport), it.span.from, it.span.until, it.clears.join(" ")]
        }),
        "curfews" => each(&network.curfews, |it| {
            let days = Vec::from_iter(it.days.iter().filter_map(|day| WEEKDAYS.get(*day as usize - 1).copied()));
            let (from, to) = it.hours.unzip();
            row![code(it.airport), from, to, it.movements, it.permit_until, days.join(" ")]
        }),
        "cargo" => each(&network.shipments, |it| {
            let (legs, value) = (names(network, it.legs.iter().copied()), it.value.map(units));
            let endurance = it.endurance.map(|minutes| f64::from(minutes) / 60.0);
            row![it.awb, it.weight_kg, it.codes.join(" "), legs, it.deliver_by, value, endurance, it.is_dangerous()]
        }),
        "capacity" => {
            each(&network.capacities, |it| row![code(it.airport), it.from, it.to, it.departures, it.arrivals])
        }
        "alternates" => each(&network.alternates, |it| row![code(it.airport), code(it.alternate), it.types.join(" ")]),
        "ground" => each(&network.ground_links, |it| {
            row![code(it.ends[0]), code(it.ends[1]), it.mode, it.minutes, units(it.fare)]
        }),
        "other_flights" => each(&network.other_flights, |OtherFlight { ride, seats }| {
            row![
                ride.number,
                code(ride.origin),
                code(ride.destination),
                ride.departure,
                ride.arrival,
                seats,
                units(ride.fare),
                ride.mode
            ]
        }),
        "slots" => each(&network.slots, |it| {
            let movement = if it.movement == Movements::Arrivals { "arrival" } else { "departure" };
            row![names(network, [it.leg]), movement, it.earliest, it.latest]
        }),
        "weather" => each(&network.visibility, |it| row![code(it.airport), it.span.from, it.span.until, it.rvr_metres]),
        "notices" => each(&network.notices, |it| {
            let until = Some(it.span.until).filter(|until| *until < Time::NEVER);
            row![code(it.airport), it.span.from, until, masked(&it.text), it.id]
        }),
        "airports" => each(&network.airports, |it| {
            row![it.code, it.city, it.country, it.zone, it.latitude, it.longitude, it.min_connection]
        }),
        _ => Vec::new(),
    }
}

fn duty(network: &Network, duty: &Duty) -> Row {
    let legs = |positioning: bool| {
        names(network, duty.sectors.iter().filter(|it| it.positioning == positioning).map(|it| it.leg))
    };
    let (member, airport) = (&network.crew[duty.crew].id, network.code(duty.airport));
    row![member, duty.kind, duty.start, duty.end, airport, legs(false), legs(true), duty.flight_minutes]
}

/// The network holds each direction of a booking apart, with its share of the fare. Here they are one row again.
fn bookings(network: &Network) -> Vec<Row> {
    let mut whole: BTreeMap<&str, (&Booking, Money, Vec<LegId>)> = BTreeMap::new();
    let flying = network.bookings.iter().map(|booking| (booking, &booking.legs[..]));
    for (journey, legs) in flying.chain(network.stranded.iter().map(|booking| (booking, &[][..]))) {
        let (_, fare, all) = whole.entry(&journey.id).or_insert((journey, Money::ZERO, Vec::new()));
        *fare += journey.fare;
        all.extend(legs);
    }
    let booking = |(it, fare, mut legs): (&Booking, Money, Vec<LegId>)| {
        legs.sort_by_key(|leg| network.legs[*leg].departure);
        let (legs, revenue) = (names(network, legs), units(fare * it.passengers));
        row![it.id, it.passengers, it.cabin, units(fare), legs, it.assistance, it.frequent_flyer, revenue]
    };
    whole.into_values().map(booking).collect()
}
