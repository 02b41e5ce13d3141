//! One instance, as its files give it. Cabins count up from economy, and trip types from domestic.

use formats::folder::Files;
use model::network::{AircraftId, AirportId, LegId};
use model::time::{DAY, HOUR, Minutes, Span, Time};
use rustc_hash::FxHashMap;
use solver::search::{Route, Seats};
use text::problem::Problems;

use crate::lines::{Fields, Read, lines};

pub const FILE_NAMES: [&str; 11] = [
    "config.csv",
    "airports.csv",
    "dist.csv",
    "flights.csv",
    "aircraft.csv",
    "rotations.csv",
    "itineraries.csv",
    "position.csv",
    "alt_flights.csv",
    "alt_aircraft.csv",
    "alt_airports.csv",
];
pub(crate) const CABINS: [&str; 3] = ["E", "B", "F"];
const TRIP_TYPES: [&str; 3] = ["D", "C", "I"];
const SURFACE: &str = "TranspCom";
const MOST_AIRPORTS: usize = 2000;
const LONGEST_WINDOW: Minutes = 8 * DAY;
/// Stands for the unlimited seats of surface transport.
const UNLIMITED: i32 = 1_000_000;

/// By cabin, then trip type.
type Rates = [[f64; 3]; 3];

#[derive(Default)]
pub(super) struct Config {
    pub delay: Rates,
    pub outbound: Rates,
    pub inbound: Rates,
    /// By booked cabin first.
    pub downgrade: [Rates; 3],
    /// For an aircraft missing in configuration, in model, and in family.
    pub position: [f64; 3],
    /// Of operating costs and compensation, of passengers' discomfort, and of position.
    pub weights: [f64; 3],
}

#[derive(Clone, Copy)]
pub(crate) struct Maintenance {
    pub airport: AirportId,
    pub span: Span,
    pub allowance: Minutes,
}

pub(super) struct Aircraft {
    pub name: String,
    pub model: String,
    pub family: String,
    pub is_surface: bool,
    pub seats: Seats,
    pub range: Minutes,
    pub hourly_cost: f64,
    pub turn_round: Minutes,
    pub transit: Minutes,
    pub start: AirportId,
    pub maintenance: Option<Maintenance>,
    pub outages: Vec<Span>,
}

#[derive(Clone, Copy)]
pub(crate) struct Flight {
    pub number: u32,
    /// Midnight of its date column, which a delay does not change.
    pub day: Time,
    pub origin: AirportId,
    pub destination: AirportId,
    pub departure: Time,
    pub block: Minutes,
    /// The number of the leg before it in a multi-leg flight, or 0.
    pub previous: u32,
    pub tail: AircraftId,
    /// The exact delay that the instance gives it. Negative cancels it.
    pub imposed: Option<Minutes>,
}

pub(crate) struct Itinerary {
    pub id: String,
    pub inbound: bool,
    /// As written, since a solution must repeat it.
    pub price_text: String,
    pub price: f64,
    pub passengers: i32,
    pub legs: Vec<(LegId, u8)>,
}

pub(crate) struct Airport {
    pub code: String,
    /// Departures and arrivals, by hour of the day.
    pub capacity: [[i32; 2]; 24],
    /// Periods with other figures.
    pub altered: Vec<(Span, [i32; 2])>,
    /// The aircraft that are to be here at the end: model, seats and number.
    pub wanted: Vec<(String, Seats, i32)>,
}

pub struct Instance {
    pub(super) window: Span,
    pub(super) config: Config,
    pub(super) airports: Vec<Airport>,
    /// Block time and trip type, by origin and then destination.
    routes: Vec<Option<(Minutes, usize)>>,
    pub(super) aircraft: Vec<Aircraft>,
    pub(super) flights: Vec<Flight>,
    pub(super) highest_number: u32,
    pub(super) itineraries: Vec<Itinerary>,
}

fn index<I: From<usize>>(names: impl Iterator<Item = String>) -> FxHashMap<String, I> {
    names.enumerate().map(|(number, name)| (name, number.into())).collect()
}

fn seats(fields: &mut Fields) -> Read<Seats> {
    let mut cabins = Fields::of(fields.text("seats")?.split('/'));
    let mut next =
        || cabins.number::<i32>("number of seats in F/B/E").map(|seats| if seats < 0 { UNLIMITED } else { seats });
    let (first, business, economy) = (next()?, next()?, next()?);
    Ok([economy, business, first])
}

fn period(fields: &mut Fields) -> Read<Span> {
    let span = Span::new(fields.time()?, fields.time()?);
    if span.minutes() > 0 { Ok(span) } else { Err("has a period that ends before it starts; check the dates".into()) }
}

fn config(files: &Files) -> Result<(Span, Config), Problems> {
    let (mut config, mut window, mut line) = (Config::default(), None, 0);
    lines(files, "config.csv", |fields| {
        line += 1;
        let mut three = || Ok::<_, String>([fields.number("cost")?, fields.number("cost")?, fields.number("cost")?]);
        match line {
            6 => config.position = three().map(|[family, model, seats]| [seats, model, family])?,
            7 => config.weights = three()?,
            1 => window = Some(period(fields)?),
            _ => {
                for _ in 0..9 {
                    let rates = match line {
                        2 => &mut config.delay,
                        3 => &mut config.outbound,
                        4 => &mut config.inbound,
                        _ => &mut config.downgrade[fields.one_of("cabin", &CABINS)?],
                    };
                    let (cabin, kind) = (fields.one_of("cabin", &CABINS)?, fields.one_of("trip type", &TRIP_TYPES)?);
                    rates[cabin][kind] = fields.number("cost")?;
                }
            }
        }
        Ok(())
    })?;
    match window {
        Some(window) if line == 7 && window.minutes() <= LONGEST_WINDOW => Ok((window, config)),
        _ => Err(Problems::one(
            "config.csv",
            "must have seven lines, the first a recovery window of eight days at most; correct it",
        )),
    }
}

fn airport(fields: &mut Fields) -> Read<Airport> {
    let mut airport = Airport {
        code: fields.text("code")?.to_owned(),
        capacity: [[0; 2]; 24],
        altered: Vec::new(),
        wanted: Vec::new(),
    };
    while fields.has_more() {
        let (rates, from, until) =
            ([fields.count("capacity")?, fields.count("capacity")?], fields.clock()?, fields.clock()?);
        (from / HOUR..if until == 0 { 24 } else { (until / HOUR).min(24) })
            .for_each(|hour| airport.capacity[hour as usize] = rates);
    }
    Ok(airport)
}

fn aircraft(fields: &mut Fields, airports: &FxHashMap<String, AirportId>) -> Read<Aircraft> {
    let (name, model, family) =
        (fields.text("name")?.to_owned(), fields.text("model")?.to_owned(), fields.text("family")?.to_owned());
    Ok(Aircraft {
        is_surface: family == SURFACE,
        seats: seats(fields)?,
        range: fields.count("range")?,
        hourly_cost: fields.number("hourly cost")?,
        turn_round: fields.count("turn-round time")?,
        transit: fields.count("transit time")?,
        start: fields.known("airport", airports, "airports.csv")?,
        maintenance: match fields.text("maintenance")? {
            "NULL" => None,
            text => {
                let parts = &mut Fields::of(text.split('-'));
                Some(Maintenance {
                    airport: parts.known("airport", airports, "airports.csv")?,
                    span: period(parts)?,
                    allowance: parts.count("allowance")?,
                })
            }
        },
        outages: Vec::new(),
        name,
        model,
        family,
    })
}

impl Instance {
    pub fn read(files: &Files) -> Result<Self, Problems> {
        let ((window, config), mut airports) = (config(files)?, lines(files, "airports.csv", airport)?);
        if airports.len() > MOST_AIRPORTS {
            return Err(Problems::one(
                "airports.csv",
                format_args!("has more than {MOST_AIRPORTS} airports; remove those that are not used"),
            ));
        }
        let codes: FxHashMap<String, AirportId> = index(airports.iter().map(|airport| airport.code.clone()));
        let (count, place) = (airports.len(), |fields: &mut Fields| fields.known("airport", &codes, "airports.csv"));
        let mut routes = vec![None; count * count];
        lines(files, "dist.csv", |fields| {
            let pair = place(fields)?.index() * count + place(fields)?.index();
            routes[pair] = Some((fields.count("block time")?, fields.one_of("trip type", &TRIP_TYPES)?));
            Ok(())
        })?;
        let mut fleet = lines(files, "aircraft.csv", |fields| aircraft(fields, &codes))?;
        let tails: FxHashMap<String, AircraftId> = index(fleet.iter().map(|aircraft| aircraft.name.clone()));
        let timetable = lines(files, "flights.csv", |fields| {
            let (number, origin, destination, leaves, lands) = (
                fields.number::<u32>("flight number")?,
                place(fields)?,
                place(fields)?,
                fields.clock()?,
                fields.clock()?,
            );
            let (day, previous) = (Time::default(), fields.number("previous leg")?);
            match routes[origin.index() * count + destination.index()] {
                _ if lands <= leaves => Err("arrives before it leaves; add +1 to an arrival on the next day".into()),
                None => Err("is on a route that dist.csv lacks; add it there".into()),
                Some(_) => Ok((
                    number.to_string(),
                    Flight {
                        number,
                        day,
                        origin,
                        destination,
                        departure: day + leaves,
                        block: lands - leaves,
                        previous,
                        tail: AircraftId(0),
                        imposed: None,
                    },
                )),
            }
        })?;
        let (highest_number, timetable) =
            (timetable.iter().map(|(_, flight)| flight.number).max().unwrap_or(0), FxHashMap::from_iter(timetable));
        let mut dated: FxHashMap<(u32, Time), LegId> = FxHashMap::default();
        let mut flights = lines(files, "rotations.csv", |fields| {
            let (flight, day) = (fields.known("flight", &timetable, "flights.csv")?, fields.day()?);
            let tail = fields.known("aircraft", &tails, "aircraft.csv")?;
            match dated.insert((flight.number, day), dated.len().into()) {
                Some(_) => Err("repeats a flight and date; keep one".into()),
                None => Ok(Flight { day, departure: day + (flight.departure - flight.day), tail, ..flight }),
            }
        })?;
        let leg = |fields: &mut Fields| {
            let key = (fields.number("flight number")?, fields.day()?);
            dated.get(&key).copied().ok_or_else(|| {
                format!("flight {} is not in rotations.csv on that date; correct it or add it there", key.0)
            })
        };
        let itineraries = lines(files, "itineraries.csv", |fields| {
            let (id, inbound, price_text) =
                (fields.text("id")?.to_owned(), fields.one_of("direction", &["A", "R"])? == 1, fields.text("price")?);
            let (price, passengers, mut legs) = (
                Fields::of([price_text].into_iter()).number("price")?,
                fields.count("number of passengers")?,
                Vec::new(),
            );
            while fields.has_more() || legs.is_empty() {
                legs.push((leg(fields)?, fields.one_of("cabin", &CABINS)? as u8));
            }
            let itinerary = Itinerary { price_text: price_text.to_owned(), id, inbound, price, passengers, legs };
            if itinerary.legs.len() <= Route::LONGEST {
                Ok(itinerary)
            } else {
                Err(format!("has more than {} legs; split it", Route::LONGEST))
            }
        })?;
        lines(files, "position.csv", |fields| {
            let airport = &mut airports[place(fields)?];
            while fields.has_more() {
                airport.wanted.push((
                    fields.text("model")?.to_owned(),
                    seats(fields)?,
                    fields.count("number of aircraft")?,
                ));
            }
            Ok(())
        })?;
        lines(files, "alt_flights.csv", |fields| Ok((leg(fields)?, fields.number("delay")?)))?
            .into_iter()
            .for_each(|(leg, delay)| flights[leg].imposed = Some(delay));
        let outages = lines(files, "alt_aircraft.csv", |fields| {
            Ok((fields.known("aircraft", &tails, "aircraft.csv")?, period(fields)?))
        })?;
        outages.into_iter().for_each(|(tail, span)| fleet[tail].outages.push(span));
        let altered = lines(files, "alt_airports.csv", |fields| {
            Ok((place(fields)?, (period(fields)?, [fields.count("capacity")?, fields.count("capacity")?])))
        })?;
        altered.into_iter().for_each(|(airport, change)| airports[airport].altered.push(change));
        Ok(Self { window, config, airports, routes, aircraft: fleet, flights, highest_number, itineraries })
    }

    pub(super) fn route(&self, origin: AirportId, destination: AirportId) -> Option<(Minutes, usize)> {
        self.routes[origin.index() * self.airports.len() + destination.index()]
    }
}

impl Flight {
    /// When it leaves if nobody acts, or `None` if the instance cancels it.
    pub fn disrupted(&self) -> Option<Time> {
        Some(self.imposed.unwrap_or(0)).filter(|delay| *delay >= 0).map(|delay| self.departure + delay)
    }
}
