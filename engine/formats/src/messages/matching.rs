//! Finds the legs that a message means.

use jiff::civil::Date;
use model::network::{Leg, LegId, Network, numbered};
use model::time::{DAY, Time};
use rustc_hash::FxHashMap;

use super::fields::FlightDay;

/// Legs that share a number are one flight while each starts where the last ended, within this time.
const LONGEST_STOP: i32 = DAY / 2;

/// `ZZ0412` and `ZZ412` are one flight, and so is a schedule's plain `412`, or its call sign.
pub(super) fn designator(network: &Network, flight: &str) -> String {
    if let Some(own) = network.airline.own_flight(flight) {
        return own;
    }
    let Some(start) = flight.bytes().skip(2).position(|byte| byte.is_ascii_digit()).map(|place| place + 2) else {
        return with_airline(network, flight);
    };
    match flight.split_at_checked(start) {
        Some((airline, number)) if airline.bytes().any(|byte| byte.is_ascii_alphabetic()) => {
            format!("{airline}{}", without_zeros(number))
        }
        _ => with_airline(network, flight),
    }
}

fn with_airline(network: &Network, flight: &str) -> String {
    match flight.bytes().all(|byte| byte.is_ascii_digit()) {
        true => format!("{}{}", network.airline.code, without_zeros(flight)),
        false => flight.to_owned(),
    }
}

fn without_zeros(number: &str) -> &str {
    let rest = number.trim_start_matches('0');
    if rest.starts_with(|letter: char| letter.is_ascii_digit()) { rest } else { number }
}

/// Each flight's legs, in the order flown.
pub struct Flights {
    /// By designator, a route for each day.
    routes: FxHashMap<String, Vec<Vec<LegId>>>,
    designators: FxHashMap<LegId, String>,
}

impl Flights {
    pub fn new(network: &Network) -> Self {
        Self::of(network, numbered(&network.legs).map(|(id, _)| id))
    }

    pub fn of(network: &Network, legs: impl Iterator<Item = LegId>) -> Self {
        let (mut ferries, mut legs): (Vec<LegId>, Vec<LegId>) = legs.partition(|id| network.legs[*id].is_ferry());
        legs.sort_by_key(|id| network.legs[*id].published());
        ferries.sort_by_key(|id| (network.legs[*id].date, network.name_of(&network.legs[*id])));
        let mut flights = Self { routes: FxHashMap::default(), designators: FxHashMap::default() };
        for id in legs.into_iter().chain(ferries) {
            let leg = &network.legs[id];
            let name =
                if leg.is_ferry() { flights.ferry_number(network, leg) } else { designator(network, &leg.flight) };
            let days = flights.routes.entry(name.clone()).or_default();
            let continues = |route: &&mut Vec<LegId>| {
                let last = &network.legs[route[route.len() - 1]];
                last.destination == leg.origin
                    && leg.published() - (last.published() + last.block()) <= LONGEST_STOP
                    && route.iter().all(|earlier| network.legs[*earlier].origin != leg.origin)
            };
            match days.iter_mut().rev().take(3).find(continues) {
                Some(route) => route.push(id),
                None => days.push(vec![id]),
            }
            flights.designators.insert(id, name);
        }
        flights
    }

    /// A free number that depends on the route, so that a ferry has the same one before and after its plan is approved.
    fn ferry_number(&self, network: &Network, leg: &Leg) -> String {
        let route = [leg.origin, leg.destination].map(|airport| network.code(airport)).concat();
        let first = route.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 997);
        let mut numbers = (0..1000).map(|step| format!("{}9{:03}", network.airline.code, (first + step) % 1000));
        numbers.find(|number| !self.routes.contains_key(number)).unwrap_or_else(|| leg.flight.clone())
    }

    /// The designator of a leg's flight, and all its legs.
    pub fn route_of(&self, id: LegId) -> Option<(&str, &[LegId])> {
        let name = self.designators.get(&id)?;
        Some((name, self.routes.get(name)?.iter().find(|route| route.contains(&id))?))
    }

    /// Every leg that a movement of the flight on the day could be about.
    pub fn legs_of(&self, network: &Network, flight: &FlightDay, now: Time) -> Vec<LegId> {
        let (date, given) = (flight.day.near(now.utc_date()), designator(network, &flight.flight));
        let earlier = network.heard.renumbered.iter().filter(|(new, _)| *new == format!("{given}/{date}"));
        let routes =
            [&given].into_iter().chain(earlier.map(|(_, old)| old)).filter_map(|number| self.routes.get(number));
        let is_then = |id: &LegId| [network.legs[*id].date, network.legs[*id].published().utc_date()].contains(&date);
        routes.flatten().filter(|route| route.iter().any(is_then)).flatten().copied().collect()
    }

    /// The legs that fit, among those of the flight that leaves its first airport on the day. Stations often give the
    /// day of their own leg or of their own clock, so with `lenient` those are tried next.
    pub(super) fn find(
        &self,
        network: &Network,
        FlightDay { flight, day }: &FlightDay,
        (now, local, lenient): (Time, bool, bool),
        fits: impl Fn(&Leg) -> bool,
    ) -> Vec<LegId> {
        let (date, given) = (day.near(now.utc_date()), designator(network, flight));
        let earlier = network.heard.renumbered.iter().filter(|(new, _)| *new == format!("{given}/{date}"));
        let numbers = [given.as_str()].into_iter().chain(earlier.map(|(_, old)| old.as_str()));
        let routes: Vec<&Vec<LegId>> = numbers.filter_map(|number| self.routes.get(number)).flatten().collect();
        let date_of = |id: LegId, local: bool| -> Date {
            if local { network.legs[id].date } else { network.legs[id].published().utc_date() }
        };
        let ways = [(true, local), (false, local), (true, !local), (false, !local)];
        let found = ways.into_iter().take(if lenient { 4 } else { 2 }).map(|(by_first, local)| {
            let legs =
                routes.iter().flat_map(|route| route.iter().map(|id| (*id, if by_first { route[0] } else { *id })));
            legs.filter(|(id, dated)| date_of(*dated, local) == date && fits(&network.legs[*id]))
                .map(|(id, _)| id)
                .collect()
        });
        found.into_iter().find(|legs: &Vec<LegId>| !legs.is_empty()).unwrap_or_default()
    }
}
