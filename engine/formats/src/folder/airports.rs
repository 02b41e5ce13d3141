//! `airports.csv`, and the files of restrictions at airports.

use model::network::{
    Airport, AirportId, Alternate, Capacity, Curfew, CurfewEvent, Movements, Network, Slot, Visibility, numbered,
};
use model::time::{DAY, Span, Time, Zone};
use rustc_hash::FxHashMap;
use text::problem::quoted;

use super::moments::{time_of_day, weekday};
use super::numbers::{minutes, whole};
use super::row::{ALREADY_SAID, Row};
use super::table::parsed;
use super::{Folder, LegNames, Refused, Unique};

/// The airports that the folder has named so far.
#[derive(Default)]
pub(super) struct Airports {
    pub known: Vec<Airport>,
    ids: FxHashMap<String, AirportId>,
    refused: Refused,
}

impl Airports {
    pub fn read(folder: &Folder) -> Self {
        let optional = [
            "city",
            "country",
            "latitude",
            "longitude",
            "time_zone",
            "approach_category",
            "min_connection_minutes",
            "taxi_out_minutes",
            "taxi_in_minutes",
        ];
        let mut unique = Unique::default();
        let known = folder.rows("airports.csv", &["airport"], &optional, |row| {
            unique.check(row, "airport", row.text("airport"))?;
            own_airport(row)
        });
        let zones = known.iter().map(|airport| (airport.code.clone(), Some(airport.zone.clone())));
        folder.style.zones.borrow_mut().extend(zones);
        let ids = numbered(&known).map(|(id, airport)| (airport.code.clone(), id)).collect();
        Self { ids, known, refused: folder.refused("airports.csv") }
    }

    pub fn find(&mut self, code: &str) -> Result<AirportId, String> {
        let code = code.to_uppercase();
        if let Some(id) = self.ids.get(&code) {
            return Ok(*id);
        }
        let airport = Airport::built_in(&code).ok_or_else(|| {
            if self.refused.may_hold(&code) {
                return ALREADY_SAID.to_owned();
            }
            format!("{} is not a known airport; use its IATA code, or describe it in airports.csv", quoted(&code))
        })?;
        let id = AirportId::from(self.known.len());
        self.known.push(airport);
        self.ids.insert(code, id);
        Ok(id)
    }

    pub fn cell(&mut self, row: &Row, column: &str) -> Option<AirportId> {
        row.need(column, |code| self.find(code))
    }
}

fn own_airport(row: &Row) -> Option<Airport> {
    let code = row.need("airport", super::table::identifier)?.to_uppercase();
    let built_in = Airport::built_in(&code);
    let degrees = |column: &str, most: f64| {
        row.maybe(column, |text| {
            let number = text.replace(',', ".").parse::<f64>().ok().filter(|degrees| degrees.abs() <= most);
            number.ok_or_else(|| format!("{} is not a position; write decimal degrees up to {most}", quoted(text)))
        })
    };
    let known = built_in.as_ref();
    let described = (
        row.maybe("country", super::table::identifier).or(known.map(|airport| airport.country.clone())),
        degrees("latitude", 90.0).or(known.map(|airport| airport.latitude)),
        degrees("longitude", 180.0).or(known.map(|airport| airport.longitude)),
        row.maybe("time_zone", parsed).or(known.map(|airport| airport.zone.clone())),
    );
    let (Some(country), Some(latitude), Some(longitude), Some(zone)) = described else {
        return row.fault("airport", "is not a built-in airport; give its country, latitude, longitude and time_zone");
    };
    if country.len() != 2 {
        // Passenger rights go by the country, so a name in its place would switch them off.
        return row.fault("country", "is not a country code; use its ISO 3166 code, such as DE, GB or US");
    }
    Some(Airport {
        city: row
            .maybe("city", super::table::identifier)
            .or(known.map(|airport| airport.city.clone()))
            .unwrap_or_default(),
        country: country.to_uppercase(),
        approach: row.maybe("approach_category", parsed),
        min_connection: row.maybe("min_connection_minutes", minutes(DAY)),
        taxi_out: row.maybe("taxi_out_minutes", minutes(180)),
        taxi_in: row.maybe("taxi_in_minutes", minutes(180)),
        code,
        latitude,
        longitude,
        zone,
    })
}

/// Airports are numbered as rows name them. This numbers them by code instead, then sorts the lists that the
/// numbers order.
pub(super) fn put_in_order(network: &mut Network) {
    let codes: Vec<String> = network.airports.iter().map(|airport| airport.code.clone()).collect();
    network.airports.sort_by(|a, b| a.code.cmp(&b.code));
    let moved: Vec<AirportId> =
        codes.iter().map(|code| network.airports.partition_point(|airport| airport.code < *code).into()).collect();
    let legs = network.legs.iter_mut().flat_map(|leg| [&mut leg.origin, &mut leg.destination]);
    let fleet =
        network.aircraft.iter_mut().flat_map(|aircraft| aircraft.airports.iter_mut().chain([&mut aircraft.airport]));
    legs.chain(fleet)
        .chain(network.crew.iter_mut().map(|member| &mut member.base))
        .chain(std::sync::Arc::make_mut(&mut network.duties).iter_mut().map(|duty| &mut duty.airport))
        .chain(network.hangar_slots.iter_mut().map(|slot| &mut slot.airport))
        .chain(network.curfews.iter_mut().map(|curfew| &mut curfew.airport))
        .chain(network.capacities.iter_mut().map(|capacity| &mut capacity.airport))
        .chain(network.alternates.iter_mut().flat_map(|row| [&mut row.airport, &mut row.alternate]))
        .chain(network.visibility.iter_mut().map(|report| &mut report.airport))
        .chain(network.notices.iter_mut().map(|notice| &mut notice.airport))
        .chain(network.ground_links.iter_mut().flat_map(|link| &mut link.ends))
        .chain(network.other_flights.iter_mut().flat_map(|it| [&mut it.ride.origin, &mut it.ride.destination]))
        .for_each(|id| *id = moved[*id]);
    std::sync::Arc::make_mut(&mut network.duties).sort();
    network.hangar_slots.sort();
    network.curfews.sort();
    network.capacities.sort();
    network.alternates.sort();
    network.visibility.sort();
    network.notices.sort();
    network.ground_links.sort();
    network.other_flights.sort();
}

/// Two columns that hold a period's start and end at the row's `airport`.
pub(super) fn span(row: &Row, from: &str, until: &str) -> Option<Span> {
    span_between(row, (from, row.zone("airport")), (until, row.zone("airport")))
}

/// Each end is a column, and the zone of its local times.
pub(super) fn span_between(
    row: &Row,
    (from, here): (&str, Option<Zone>),
    (until, there): (&str, Option<Zone>),
) -> Option<Span> {
    let start = row.need(from, row.time(here));
    let end = row.need(until, row.time_after(there, start));
    let span = Span::new(start?, end?);
    if span.minutes() <= 0 {
        return row.fault(
            until,
            format_args!("{} is not after {from} {}; check the date and the offset", span.until, span.from),
        );
    }
    Some(span)
}

pub(super) fn curfews(folder: &Folder, airports: &mut Airports) -> Vec<Curfew> {
    folder.rows("curfews.csv", &["airport", "from", "to", "movements"], &["event", "permit_until", "days"], |row| {
        let hours = row.maybe("from", time_of_day).zip(row.maybe("to", time_of_day));
        let permit_until = row.maybe("permit_until", time_of_day);
        if let Some((from, to)) = hours {
            let after_start = |minutes: i32| (minutes - from.0).rem_euclid(DAY);
            if from == to {
                return row.fault("to", "equals from; give the time at which the curfew ends");
            }
            if permit_until.is_some_and(|permit| after_start(permit.0) > after_start(to.0)) {
                return row.fault("permit_until", "lies outside the curfew; give a time between from and to");
            }
        }
        let airport = airports.cell(row, "airport");
        Some(Curfew {
            movements: row.maybe("movements", parsed),
            event: row.maybe("event", parsed).unwrap_or(CurfewEvent::Block),
            days: row.each("days", weekday)?,
            airport: airport?,
            hours,
            permit_until,
        })
    })
}

pub(super) fn capacities(folder: &Folder, airports: &mut Airports) -> Vec<Capacity> {
    folder.rows("capacity.csv", &["airport", "from", "to"], &["departures_per_hour", "arrivals_per_hour"], |row| {
        let departures = row.maybe("departures_per_hour", whole(1000));
        let arrivals = row.maybe("arrivals_per_hour", whole(1000));
        if row.text("departures_per_hour").is_empty() && row.text("arrivals_per_hour").is_empty() {
            return row.fault("departures_per_hour", "is blank, and so is arrivals_per_hour; give at least one");
        }
        let (from, to) = (row.need("from", time_of_day), row.need("to", time_of_day));
        Some(Capacity { airport: airports.cell(row, "airport")?, from: from?, to: to?, departures, arrivals })
    })
}

pub(super) fn alternates(folder: &Folder, airports: &mut Airports) -> Vec<Alternate> {
    folder.rows("alternates.csv", &["airport", "alternate"], &["types"], |row| {
        let (airport, alternate) = (airports.cell(row, "airport"), airports.cell(row, "alternate"));
        if airport.is_some() && airport == alternate {
            return row.fault("alternate", "is the airport itself; name where its flights divert to");
        }
        Some(Alternate {
            types: row.each("types", super::table::identifier)?,
            airport: airport?,
            alternate: alternate?,
        })
    })
}

pub(super) fn slots(folder: &Folder, airports: &Airports, legs: &LegNames) -> Vec<Slot> {
    let mut slots = folder.rows("slots.csv", &["leg", "movement", "earliest", "latest"], &[], |row| {
        let movement = row.need("movement", |text| match text.to_lowercase().trim_end_matches('s') {
            "departure" => Ok(Movements::Departures),
            "arrival" => Ok(Movements::Arrivals),
            _ => Err(format!("{} is not a movement; write departure or arrival", quoted(text))),
        });
        let leg = row.need("leg", |text| legs.find(text, airports));
        let zone = leg.zip(movement).map(|(leg, movement)| {
            let leg = &legs.legs[leg.index()];
            airports.known[if movement == Movements::Departures { leg.origin } else { leg.destination }].zone.clone()
        });
        let (earliest, latest) = (row.maybe("earliest", row.time(zone.clone())), row.maybe("latest", row.time(zone)));
        if earliest.zip(latest).is_some_and(|(earliest, latest): (Time, Time)| latest < earliest) {
            return row.fault("latest", "is before earliest; check the date and the offset");
        }
        Some(Slot { leg: leg?, movement: movement?, earliest, latest })
    });
    slots.sort();
    slots
}

pub(super) fn visibility(folder: &Folder, airports: &mut Airports) -> Vec<Visibility> {
    folder.rows("weather.csv", &["airport", "from", "until", "rvr_metres"], &[], |row| {
        let (span, rvr_metres) = (span(row, "from", "until"), row.maybe("rvr_metres", whole(100_000)));
        Some(Visibility { airport: airports.cell(row, "airport")?, span: span?, rvr_metres })
    })
}
