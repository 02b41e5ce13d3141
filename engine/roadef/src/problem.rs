//! An instance set out for the search: what is fixed, who still has to travel, and every price in cents.

use model::network::{AircraftId, AirportId, LegId, Movements, numbered};
use model::news::HourlyLimit;
use model::plan;
use model::time::{DAY, HOUR, Minutes, Span, Time};
use solver::search::{AirportCapacity, Board, Party, Route, Service};

use crate::instance::{Flight, Instance, Itinerary};

pub(crate) const CONNECTION: Minutes = 30;
/// By the scheduled length of a trip: under 2 h, under 4 h 30, and longer.
const CANCELLATION_PAYMENT: [f64; 3] = [250.0, 400.0, 600.0];
const MEAL_AFTER: [Minutes; 3] = [2 * HOUR, 3 * HOUR, 4 * HOUR];
const HOTEL_AFTER: Minutes = 5 * HOUR;
const MEAL: f64 = 15.0;
const HOTEL: f64 = 60.0;
/// By trip type, for an outbound trip that has not begun.
const LONGEST_DELAY: [Minutes; 3] = [18 * HOUR, 18 * HOUR, 36 * HOUR];

pub(crate) fn cents(amount: f64) -> i64 {
    (amount * 100.0).round() as i64
}

/// What one passenger of an itinerary costs.
#[derive(Clone, Copy)]
pub(super) struct Fare {
    pub itinerary: usize,
    /// How many of its legs were flown before the window.
    pub flown: usize,
    due: Time,
    each_minute: i64,
    meal_after: Minutes,
    meal: i64,
    hotel: i64,
    pub latest_arrival: Time,
    pub stranded: i64,
}

impl Fare {
    pub fn arriving(&self, arrival: Time) -> i64 {
        let late = (arrival - self.due).max(0);
        i64::from(late) * self.each_minute
            + self.meal * i64::from(late > self.meal_after)
            + self.hotel * i64::from(late > HOTEL_AFTER)
    }
}

pub(crate) struct Problem<'a> {
    pub instance: &'a Instance,
    /// For each cancelled or new flight, in place of the credit for cancelling.
    pub change_price: Option<i64>,
    pub parties: Vec<Party>,
    pub fares: Vec<Fare>,
    /// The cost of the trips that ended before the window.
    pub sunk: i64,
    /// By aircraft: its configuration, model and family, each as a number that is unique across the three.
    pub kinds: Vec<[usize; 3]>,
    pub kind_count: usize,
    /// Each aircraft that is to be at an airport at the end. One of an unknown model can never be there.
    pub wanted: Vec<(AirportId, [usize; 3])>,
    /// The legs of multi-leg flights that must share an aircraft.
    pub links: Vec<(LegId, LegId)>,
}

impl<'a> Problem<'a> {
    pub fn new(instance: &'a Instance, change_price: Option<i64>) -> Self {
        let mut names: Vec<String> = Vec::new();
        let mut number = |name: String| {
            names.iter().position(|known| *known == name).unwrap_or_else(|| (names.len(), names.push(name)).0)
        };
        let mut kind = |model: &str, seats| {
            let family = instance
                .aircraft
                .iter()
                .rfind(|aircraft| aircraft.model == model)
                .map_or("", |aircraft| &aircraft.family);
            [number(format!("{model} {seats:?}")), number(format!("model {model}")), number(format!("family {family}"))]
        };
        let kinds = instance.aircraft.iter().map(|aircraft| kind(&aircraft.model, aircraft.seats)).collect();
        let mut wanted = Vec::new();
        for (id, airport) in numbered(&instance.airports) {
            airport.wanted.iter().for_each(|(model, seats, count)| {
                wanted.extend(std::iter::repeat_n((id, kind(model, *seats)), *count as usize))
            });
        }
        let second_legs = numbered(&instance.flights).filter(|(_, flight): &(LegId, _)| flight.previous != 0);
        let links = second_legs.filter_map(|(second, flight)| {
            let (first, before) = numbered(&instance.flights)
                .find(|(_, other)| (other.number, other.day) == (flight.previous, flight.day))?;
            (!(is_pinned(instance, before) && is_pinned(instance, flight))).then_some((first, second))
        });
        let mut problem = Self {
            instance,
            change_price,
            parties: Vec::new(),
            fares: Vec::new(),
            sunk: 0,
            kinds,
            kind_count: names.len(),
            wanted,
            links: links.collect(),
        };
        instance.itineraries.iter().enumerate().for_each(|(number, itinerary)| problem.add(number, itinerary));
        problem
    }

    fn add(&mut self, number: usize, itinerary: &Itinerary) {
        let (instance, config) = (self.instance, &self.instance.config);
        let flights: Vec<&Flight> = itinerary.legs.iter().map(|(leg, _)| &instance.flights[*leg]).collect();
        let (first, last, mut landed) = (flights[0], flights[flights.len() - 1], None::<Time>);
        let boarded = |flight: &&&Flight| {
            let left = flight.disrupted().filter(|left| {
                *left < instance.window.from && landed.is_none_or(|landed| landed + CONNECTION <= *left)
            });
            left.inspect(|left| landed = Some(*left + flight.block)).is_some()
        };
        let flown = flights.iter().take_while(boarded).count();
        let cabin = itinerary.legs.iter().map(|(_, cabin)| *cabin).max().unwrap_or(0);
        let kind = flights
            .iter()
            .filter_map(|flight| Some(instance.route(flight.origin, flight.destination)?.1))
            .max()
            .unwrap_or(0);
        let length: Minutes = flights.iter().map(|flight| flight.block).sum();
        let (band, [money, discomfort, _]) = (usize::from(length >= 120) + usize::from(length >= 270), config.weights);
        let (due, outbound) = (last.departure + last.block, !itinerary.inbound && flown == 0);
        let lost = if outbound { config.outbound } else { config.inbound }[usize::from(cabin)][kind];
        let mut fare = Fare {
            itinerary: number,
            each_minute: cents(discomfort * config.delay[usize::from(cabin)][kind]),
            meal_after: MEAL_AFTER[band],
            meal: cents(money * MEAL),
            hotel: cents(money * HOTEL),
            latest_arrival: if outbound { due + LONGEST_DELAY[kind] } else { Time::NEVER },
            stranded: cents(money * (itinerary.price + CANCELLATION_PAYMENT[band]) + discomfort * lost),
            flown,
            due,
        };
        let origin = flights[..flown].last().map_or(first.origin, |flight| flight.destination);
        if let Some(landed) = landed.filter(|_| origin == last.destination) {
            // A trip is judged by where its last leg ends.
            fare.stranded = fare.arriving(landed);
        }
        if flown == flights.len() {
            self.sunk += fare.stranded * i64::from(itinerary.passengers);
            return;
        }
        self.fares.push(fare);
        self.parties.push(Party {
            destination: last.destination,
            after: itinerary.legs[..flown].last().map(|(leg, _)| *leg),
            ready: landed.unwrap_or(first.departure).max(instance.window.from),
            units: itinerary.passengers,
            size: 1,
            booked: itinerary.legs[flown..].iter().fold(Route::NONE, |route, (leg, cabin)| route.then(*leg, *cabin)),
            origin,
            cabin,
        });
    }

    /// Every flight as the disruption leaves it, whether or not that can be flown, and each aircraft's legs to time.
    pub fn board(&self) -> (Board, Vec<(AircraftId, Vec<LegId>)>) {
        let (instance, window) = (self.instance, self.instance.window);
        let mut capacity = AirportCapacity::new(instance.airports.len(), window, None);
        for (id, airport) in numbered(&instance.airports) {
            for hour in (window.from.hour_start().0..=window.until.0).step_by(HOUR as usize).map(Time) {
                let altered = airport
                    .altered
                    .iter()
                    .rfind(|(span, _)| Span::new(span.from.hour_start(), span.until.hour_start()).contains(hour));
                let rates = altered.map_or(airport.capacity[(hour.0 % DAY / HOUR) as usize], |(_, rates)| *rates);
                for (movement, per_hour) in Movements::EACH.into_iter().zip(rates) {
                    capacity.add(
                        HourlyLimit { airport: id, movement, span: Span::new(hour, hour + HOUR), per_hour },
                        false,
                    );
                }
            }
        }
        let services = instance.flights.iter().map(|flight| {
            let (surface, pinned) = (instance.aircraft[flight.tail].is_surface, is_pinned(instance, flight));
            let departure = flight.disrupted().unwrap_or(flight.departure);
            let service = Service {
                origin: flight.origin,
                destination: flight.destination,
                block: flight.block,
                planned: Some((flight.departure, flight.tail)),
                earliest: departure,
                latest: if pinned { departure } else { window.until - flight.block },
                fixed: surface || departure < window.from || flight.disrupted().is_none(),
                may_cancel: !pinned,
                takes_slots: !surface,
                timetabled: true,
            };
            (
                service,
                plan::Flight {
                    departure,
                    arrival: departure + flight.block,
                    tail: flight.tail,
                    cancelled: flight.disrupted().is_none(),
                },
            )
        });
        let services: Vec<_> = services.collect();
        let mut order: Vec<LegId> = (0..services.len()).map(LegId::from).collect();
        // A leg stays in front of one that its own delay has overtaken, unless that one is fixed too.
        order.sort_by_key(|leg| (!services[*leg].0.fixed, instance.flights[*leg].departure));
        let starts = instance.aircraft.iter().map(|aircraft| aircraft.start).collect();
        let board = Board::new(instance.airports.len(), starts, capacity, services, &order);
        let open = |(tail, rotation): (AircraftId, &Vec<LegId>)| {
            (tail, rotation.iter().copied().filter(|leg| !board.services[*leg].fixed).collect())
        };
        let mut replanned: Vec<(AircraftId, Vec<LegId>)> = numbered(&board.rotations).map(open).collect();
        // Where slots are short, those timed first give way, so they should be the ones that carry least.
        let mut carried = vec![0; instance.flights.len()];
        self.parties.iter().for_each(|party| {
            party.booked.legs().iter().for_each(|leg| carried[*leg] += party.units * (1 + i32::from(party.cabin)))
        });
        replanned.sort_by_cached_key(|(_, legs)| {
            legs.iter().map(|leg| carried[*leg]).sum::<i32>() / legs.len().max(1) as i32
        });
        (board, replanned)
    }
}

/// Neither its time nor its aircraft may be changed.
fn is_pinned(instance: &Instance, flight: &Flight) -> bool {
    flight.imposed.is_some() || flight.departure < instance.window.from || instance.aircraft[flight.tail].is_surface
}
