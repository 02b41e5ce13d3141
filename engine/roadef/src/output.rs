//! The benchmark's two solution files.

use std::fmt::Write;

use model::network::{LegId, numbered};
use model::time::{Clock, DAY, Time};
use solver::search::Search;

use crate::instance::CABINS;
use crate::objective::Challenge;

fn date(day: Time) -> String {
    day.utc_date().strftime("%d/%m/%y").to_string()
}

fn clock(time: Time, day: Time) -> String {
    match (time - day) / DAY {
        0 => Clock(time - day).to_string(),
        days => format!("{}+{days}", Clock((time - day) % DAY)),
    }
}

/// A leg's flight number and date column. New flights are numbered on from the highest in the timetable.
fn key(search: &Search<Challenge>, leg: LegId) -> (u32, Time) {
    let instance = search.objective.problem.instance;
    let fresh = || instance.highest_number + 1 + (leg.index() - instance.flights.len()) as u32;
    (
        instance.flights.get(leg.index()).map_or_else(fresh, |flight| flight.number),
        search.objective.day(leg, search.board.flights[leg].departure),
    )
}

pub(crate) fn rotations(search: &Search<Challenge>) -> String {
    let (instance, board, mut text) = (search.objective.problem.instance, &search.board, String::new());
    for (leg, service) in numbered::<LegId, _>(&board.services)
        .filter(|(leg, service)| service.planned.is_some() || !board.flights[*leg].cancelled)
    {
        let (flight, (number, day)) = (board.flights[leg], key(search, leg));
        let (origin, destination) =
            (&instance.airports[service.origin].code, &instance.airports[service.destination].code);
        let previous = instance.flights.get(leg.index()).map_or(0, |flight| flight.previous);
        let aircraft = if flight.cancelled { "cancelled" } else { &instance.aircraft[flight.tail].name };
        let _ = writeln!(
            text,
            "{number} {origin} {destination} {} {} {previous} {} {aircraft}",
            clock(flight.departure, day),
            clock(flight.arrival, day),
            date(day)
        );
    }
    text + "#\n"
}

/// Lines with no legs come first: the official checker prices one by the line before it.
pub(crate) fn itineraries(search: &Search<Challenge>) -> String {
    let (problem, mut legless, mut others) = (search.objective.problem, String::new(), String::new());
    let name = |leg: usize| Some(key(search, leg.into())).map(|(number, day)| format!(" {number} {} ", date(day)));
    let names: Vec<String> = (0..search.board.services.len()).filter_map(name).collect();
    let mut parties = problem.fares.iter().enumerate().peekable();
    for (number, itinerary) in problem.instance.itineraries.iter().enumerate() {
        let mut line =
            |passengers: i32, flown: usize, onward: &mut dyn Iterator<Item = (LegId, usize)>, ending: &str| {
                let text = if flown == 0 && !ending.is_empty() { &mut legless } else { &mut others };
                let _ = write!(
                    text,
                    "{} {} {} {passengers}",
                    itinerary.id,
                    if itinerary.inbound { 'R' } else { 'A' },
                    itinerary.price_text
                );
                let flown = itinerary.legs[..flown].iter().map(|(leg, cabin)| (*leg, usize::from(*cabin)));
                flown.chain(onward).for_each(|(leg, cabin)| text.extend([names[leg].as_str(), CABINS[cabin]]));
                text.extend([ending, "\n"]);
            };
        match parties.next_if(|(_, fare)| fare.itinerary == number) {
            None => line(itinerary.passengers, itinerary.legs.len(), &mut std::iter::empty(), ""),
            Some((party, fare)) => {
                for (passengers, route) in search.routes(party) {
                    line(
                        passengers,
                        fare.flown,
                        &mut route.seats(),
                        if route.legs().is_empty() { " cancelled" } else { "" },
                    );
                }
            }
        }
    }
    legless + &others + "#\n"
}
