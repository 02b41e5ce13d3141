//! Which flights meet at a hub, for passengers and for freight.

use fastrand::Rng;
use model::time::{HOUR, Minutes};

use super::from_anywhere;
use super::schedule::Schedule;
use super::stations::HUBS;

const LONGEST_WAIT: Minutes = 4 * HOUR;
/// Nobody flies much further than this times the direct distance.
const LONGEST_DETOUR: f64 = 1.8;
/// Keeps the work for one journey the same however large the bank is.
const MOST_TRIED: usize = 32;

/// Flights, by their position in the schedule, with the time of their movement.
type Board = Vec<(Minutes, usize)>;

pub(super) struct Connections<'a> {
    schedule: &'a Schedule,
    shortest_wait: Minutes,
    arrivals: [Board; HUBS.len()],
    departures: [Board; HUBS.len()],
}

impl<'a> Connections<'a> {
    pub fn new(schedule: &'a Schedule, shortest_wait: Minutes) -> Self {
        let (mut arrivals, mut departures) = (HUBS.map(|_| Board::new()), HUBS.map(|_| Board::new()));
        for (position, flight) in schedule.flights.iter().enumerate() {
            if let Some(board) = arrivals.get_mut(flight.destination) {
                board.push((flight.arrival, position));
            }
            if let Some(board) = departures.get_mut(flight.origin) {
                board.push((flight.departure, position));
            }
        }
        arrivals.iter_mut().chain(&mut departures).for_each(|board| board.sort_unstable());
        Self { schedule, shortest_wait, arrivals, departures }
    }

    /// Two flights, one of them `flight`, that make a sensible journey and both have room.
    pub fn through(&self, flight: usize, rng: &mut Rng, has_room: impl Fn(usize) -> bool) -> Option<[usize; 2]> {
        let own = &self.schedule.flights[flight];
        let is_fed = HUBS.contains(&own.origin);
        let (board, from, to) = if is_fed {
            (self.arrivals.get(own.origin)?, own.departure - LONGEST_WAIT, own.departure - self.shortest_wait)
        } else {
            (self.departures.get(own.destination)?, own.arrival + self.shortest_wait, own.arrival + LONGEST_WAIT)
        };
        let bank =
            &board[board.partition_point(|(time, _)| *time < from)..board.partition_point(|(time, _)| *time <= to)];
        from_anywhere(bank, rng)
            .take(MOST_TRIED)
            .map(|&(_, other)| if is_fed { [other, flight] } else { [flight, other] })
            .find(|journey| journey.iter().all(|leg| has_room(*leg)) && self.is_direct_enough(*journey))
    }

    fn is_direct_enough(&self, journey: [usize; 2]) -> bool {
        let [inbound, onward] = journey.map(|flight| &self.schedule.flights[flight]);
        let km = |from, to| self.schedule.distance_km(from, to);
        km(inbound.origin, inbound.destination) + km(onward.origin, onward.destination)
            <= LONGEST_DETOUR * km(inbound.origin, onward.destination)
    }
}
