//! The best way for a party to get there with the seats that are left.

use model::network::{AirportId, LegId};
use model::time::Time;

use super::Objective;
use super::anneal::Search;
use super::board::Departure;
use super::seating::{Displaced, Party, Route};

/// Between two airports, for one party.
const MOST_RIDES: usize = 6;

/// A route as far as it has got.
#[derive(Clone, Copy)]
struct Partial {
    route: Route,
    last: Option<LegId>,
    arrival: Time,
}

/// One party's search, with the best route so far.
struct Quest<'a, T: Objective> {
    search: &'a Search<T>,
    number: u32,
    party: &'a Party,
    lowest_cabin: u8,
    best: Option<Route>,
    cost: i64,
    /// Nothing that arrives this late can be better.
    too_late: Time,
}

impl<T: Objective> Quest<'_, T> {
    /// The cabin that they booked on this leg or else their own, then the next higher, then the next lower.
    fn cabin(&self, leg: LegId) -> Option<u8> {
        let (free, own) = (&self.search.seating.free[leg], self.party.cabin_on(leg));
        (own..3).chain((self.lowest_cabin..own).rev()).find(|cabin| free[*cabin as usize] >= self.party.size)
    }

    fn start(&self) -> Partial {
        Partial { route: Route::NONE, last: None, arrival: self.party.ready }
    }

    fn board(&self, from: &Partial, departure: &Departure) -> Option<Partial> {
        let cabin = self.cabin(departure.leg)?;
        (self.search.ready_for(self.number, from.last, departure.leg) <= departure.time).then(|| Partial {
            route: from.route.then(departure.leg, cabin),
            last: Some(departure.leg),
            arrival: departure.arrival,
        })
    }

    /// On the first flight with seats.
    fn fly(&self, from: &Partial, origin: AirportId, destination: AirportId) -> Option<Partial> {
        let departures = self.search.board.pair(origin, destination).departures.as_slice();
        departures[departures.partition_point(|departure| departure.time < from.arrival)..]
            .iter()
            .take_while(|departure| departure.arrival < self.too_late)
            .find_map(|departure| self.board(from, departure))
    }

    fn consider(&mut self, whole: Option<Partial>) {
        let Some(Partial { route, arrival, .. }) = whole else { return };
        let Some(cost) = self.search.objective.trip_cost(&self.search.board, self.number as usize, &route) else {
            return;
        };
        if route.seats().all(|(leg, cabin)| cabin >= self.party.cabin_on(leg).into()) {
            self.too_late = self.too_late.min(arrival);
        }
        if cost < self.cost {
            (self.best, self.cost) = (Some(route), cost);
        }
    }

    fn as_booked(&mut self) {
        let (flights, booked) = (&self.search.board.flights, &self.party.booked);
        let whole = booked.legs().iter().try_fold(self.start(), |from, &leg| {
            let flight = Some(flights[leg]).filter(|flight| !flight.cancelled)?;
            self.board(&from, &Departure { time: flight.departure, arrival: flight.arrival, leg })
        });
        self.consider(whole);
    }

    /// With one trip on another carrier, first or last. Its fares differ, so a later one may be the better.
    fn explore_outside(&mut self) {
        let (board, Party { origin, destination, .. }, start) = (&self.search.board, *self.party, self.start());
        let too_late = self.too_late;
        let rides = |from: Partial, origin, destination| {
            let departures = board.pair(origin, destination).outside.iter();
            departures.filter(move |it| it.time >= from.arrival && it.arrival < too_late).take(MOST_RIDES)
        };
        let consider = |quest: &mut Self, whole| {
            quest.consider(whole);
            quest.too_late = too_late;
        };
        for ride in rides(start, origin, destination) {
            consider(self, self.board(&start, ride));
        }
        for stop in board.stops(origin, Some(destination)) {
            for ride in rides(start, origin, stop) {
                consider(self, self.board(&start, ride).and_then(|there| self.fly(&there, stop, destination)));
            }
            let Some(there) = self.fly(&start, origin, stop) else { continue };
            for ride in rides(there, stop, destination) {
                consider(self, self.board(&there, ride));
            }
        }
    }

    fn explore(&mut self, deep: bool) {
        let (board, Party { origin, destination, booked, .. }, start) = (&self.search.board, *self.party, self.start());
        self.as_booked();
        if self.cost == 0 {
            return;
        }
        self.consider(self.fly(&start, origin, destination));
        for stop in board.stops(origin, Some(destination)) {
            self.consider(self.fly(&start, origin, stop).and_then(|there| self.fly(&there, stop, destination)));
        }
        if booked.legs().len() > 2 {
            let services = booked.legs().iter().map(|leg| &board.services[*leg]);
            self.consider(
                services
                    .into_iter()
                    .try_fold(start, |from, service| self.fly(&from, service.origin, service.destination)),
            );
        }
        for first in board.stops(origin, None).filter(|stop| deep && *stop != destination) {
            let Some(there) = self.fly(&start, origin, first) else { continue };
            for second in board.stops(first, Some(destination)).filter(|stop| *stop != origin) {
                self.consider(self.fly(&there, first, second).and_then(|there| self.fly(&there, second, destination)));
            }
        }
    }
}

impl<T: Objective> Search<T> {
    /// The earliest that `leg` can leave with this party on it, if they fly `before` first.
    pub(super) fn ready_for(&self, number: u32, before: Option<LegId>, leg: LegId) -> Time {
        let party = &self.seating.parties[number as usize];
        let connects = |before: LegId| {
            self.board.flights[before].arrival + self.objective.connection(&self.board, number as usize, before, leg)
        };
        match before {
            Some(before) => connects(before),
            None if party.booked.legs().first() == Some(&leg) => party.after.map_or_else(Time::default, connects),
            None => party.after.map_or(party.ready, connects).max(party.ready),
        }
    }

    /// The cost of a route for each unit, if it can be travelled. Seats are not looked at.
    pub(super) fn price(&self, party: u32, route: &Route) -> Option<i64> {
        let mut before = None;
        for &leg in route.legs() {
            let flight = &self.board.flights[leg];
            if flight.cancelled || flight.departure < self.ready_for(party, before.replace(leg), leg) {
                return None;
            }
        }
        self.objective.trip_cost(&self.board, party as usize, route)
    }

    fn quest(&self, number: u32, below: i64) -> Quest<'_, T> {
        let party = &self.seating.parties[number as usize];
        Quest { search: self, number, party, lowest_cabin: party.cabin, best: None, cost: below, too_late: Time::NEVER }
    }

    /// The cheapest route that costs less than `below`. `deep` also tries two stops.
    fn best_route(&self, number: u32, below: i64, deep: bool) -> Option<(Route, i64)> {
        let mut quest = self.quest(number, below);
        quest.explore(deep);
        if self.board.has_outside && quest.cost > 0 {
            quest.explore_outside();
        }
        if quest.party.cabin > 0 && quest.cost > 0 {
            quest.lowest_cabin = 0;
            quest.explore(false);
        }
        Some((quest.best?, quest.cost))
    }

    /// The cheapest route if a seat in a full cabin could be had for its toll. Tolls count at `share` percent, so
    /// that one which has grown stale is tried again.
    pub(super) fn dream_route(&self, number: u32, below: i64, share: i64) -> Option<(Route, i64)> {
        let (board, seating, party) = (&self.board, &self.seating, &self.seating.parties[number as usize]);
        let seat = |leg: LegId| {
            let own = usize::from(party.cabin_on(leg));
            let cabins = (own..3).chain((0..own).rev());
            let toll = |cabin: usize| {
                if seating.free[leg][cabin] >= party.size {
                    0
                } else {
                    1 + seating.tolls[leg][cabin] * share / 100 * i64::from(party.size)
                }
            };
            let mut cabins = cabins.filter(|cabin| self.seats[leg][*cabin] >= party.size);
            let own = cabins.next()?;
            let upgrade = cabins.find(|cabin| *cabin > own && toll(own) > 0 && toll(*cabin) == 0);
            Some((upgrade.unwrap_or(own) as u8, toll(upgrade.unwrap_or(own))))
        };
        // The departures that are cheaper in tolls than every one before them.
        let choices = |origin, destination, before: Option<LegId>, mut dearest: i64| {
            let boardable = board
                .pair(origin, destination)
                .departures
                .iter()
                .filter(move |departure| self.ready_for(number, before, departure.leg) <= departure.time);
            boardable
                .map_while(move |departure| {
                    let seat = (dearest > 0).then(|| seat(departure.leg))?.filter(|(_, toll)| *toll < dearest);
                    Some(seat.map(|(cabin, toll)| (departure.leg, cabin, toll)).inspect(|(_, _, toll)| dearest = *toll))
                })
                .flatten()
        };
        let (mut best, mut least) = (None, below);
        let mut consider = |route: Route, toll: i64| {
            if let Some(cost) =
                self.objective.trip_cost(board, number as usize, &route).filter(|cost| cost + toll < least)
            {
                (best, least) = (Some((route, cost)), cost + toll);
            }
        };
        choices(party.origin, party.destination, None, below)
            .for_each(|(leg, cabin, toll)| consider(Route::NONE.then(leg, cabin), toll));
        for stop in board.stops(party.origin, Some(party.destination)) {
            for (first, cabin, toll) in choices(party.origin, stop, None, below) {
                let route = Route::NONE.then(first, cabin);
                choices(stop, party.destination, Some(first), below - toll)
                    .for_each(|(leg, cabin, more)| consider(route.then(leg, cabin), toll + more));
            }
        }
        best
    }

    pub(super) fn reroute(&mut self, Displaced { party, mut units, stranded }: Displaced, deep: bool) {
        let size = self.seating.parties[party as usize].size;
        while units > 0 {
            let (route, cost) = self.best_route(party, stranded, deep).unwrap_or((Route::NONE, stranded));
            let seated = units.min(self.seating.room(&route, size));
            self.seat(party, seated, route, cost);
            units -= seated;
        }
    }

    /// Moves as much of a group as it can to free seats that serve it better.
    pub(super) fn improve(&mut self, id: u32, deep: bool) {
        while let Some(group) = Some(self.seating.groups[id as usize]).filter(|group| group.units > 0 && group.cost > 0)
        {
            let Some((route, cost, room)) = self.better_route(id, group.cost, deep) else { return };
            self.unseat(id, group.units.min(room));
            self.seat(group.party, group.units.min(room), route, cost);
        }
    }

    /// With its cost and the units that it has room for. It may share a full leg with the group's present route, so
    /// their own seats count as free.
    pub(super) fn better_route(&mut self, id: u32, below: i64, deep: bool) -> Option<(Route, i64, i32)> {
        let (group, size) = (self.seating.groups[id as usize], self.seating.party(id).size);
        self.lend_seats(&group.route, group.units * size);
        let better = self.best_route(group.party, below, deep).filter(|(route, _)| *route != group.route);
        let better = better.map(|(route, cost)| (route, cost, self.seating.room(&route, size)));
        self.lend_seats(&group.route, -group.units * size);
        better
    }

    fn lend_seats(&mut self, route: &Route, seats: i32) {
        route.seats().for_each(|(leg, cabin)| self.seating.free[leg][cabin] += seats);
    }

    /// Moves as much of a group as it can onto `leg`, with one more flight before or after it at most.
    pub(super) fn pull(&mut self, id: u32, leg: LegId) {
        let (group, service, flight) =
            (self.seating.groups[id as usize], &self.board.services[leg], self.board.flights[leg]);
        let mut quest = Quest { lowest_cabin: 0, ..self.quest(group.party, group.cost) };
        let (party, start) = (*quest.party, quest.start());
        let there =
            if party.origin == service.origin { Some(start) } else { quest.fly(&start, party.origin, service.origin) };
        let flown = there
            .and_then(|there| quest.board(&there, &Departure { time: flight.departure, arrival: flight.arrival, leg }));
        quest.consider(flown.and_then(|flown| {
            if party.destination == service.destination {
                Some(flown)
            } else {
                quest.fly(&flown, service.destination, party.destination)
            }
        }));
        if let (Some(route), cost) = (quest.best.filter(|route| *route != group.route), quest.cost) {
            let units = group.units.min(self.seating.room(&route, party.size));
            self.unseat(id, units);
            self.seat(group.party, units, route, cost);
        }
    }
}
