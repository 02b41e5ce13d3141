//! The benchmark's rules and prices, as the search asks for them. Where the official checker goes by a flight's date
//! column and not by when it flies, a plan must pass both readings.

use fastrand::Rng;
use model::network::{AircraftId, AirportId, LegId};
use model::plan::Flight;
use model::time::{DAY, HOUR, Minutes, Span, Time};
use solver::search::{Board, Change, Errand, Objective, Route, Score, Seats, Service};

use crate::instance::Maintenance;
use crate::problem::{CONNECTION, Problem, cents};

const BREACH: i64 = 100;

/// An aircraft's part in the score.
#[derive(Clone, Copy)]
struct Standing {
    ends_at: AirportId,
    faults: i64,
}

#[derive(Clone)]
pub(crate) struct Challenge<'a> {
    pub problem: &'a Problem<'a>,
    fleet: Vec<Standing>,
    /// Aircraft there less aircraft wanted, by airport and kind.
    surplus: Vec<i32>,
    /// Aircraft missing by configuration, by model and by family.
    missing: [i64; 3],
    faults: i64,
    /// Multi-leg flights on two aircraft, and movements over capacity.
    shared_faults: i64,
    trail: Vec<(AircraftId, Standing, i64)>,
}

fn midnight(time: Time) -> Time {
    time - time.0.rem_euclid(DAY)
}

impl<'a> Challenge<'a> {
    pub fn new(problem: &'a Problem, board: &Board) -> Self {
        let fleet =
            problem.instance.aircraft.iter().map(|aircraft| Standing { ends_at: aircraft.start, faults: 0 }).collect();
        let surplus = vec![0; problem.instance.airports.len() * problem.kind_count];
        let mut terms =
            Self { problem, fleet, surplus, missing: [0; 3], faults: 0, shared_faults: 0, trail: Vec::new() };
        problem.wanted.iter().for_each(|(airport, kinds)| terms.count(*airport, *kinds, -1));
        problem
            .instance
            .aircraft
            .iter()
            .zip(&problem.kinds)
            .for_each(|(aircraft, kinds)| terms.count(aircraft.start, *kinds, 1));
        terms.prepare(
            board,
            &Change { legs: Vec::new(), tails: (0..board.rotations.len()).map(AircraftId::from).collect() },
        );
        terms
    }

    fn count(&mut self, airport: AirportId, kinds: [usize; 3], more: i32) {
        for (missing, kind) in self.missing.iter_mut().zip(kinds) {
            let surplus = &mut self.surplus[airport.index() * self.problem.kind_count + kind];
            *missing += i64::from((-*surplus - more).max(0) - (-*surplus).max(0));
            *surplus += more;
        }
    }

    fn put(&mut self, tail: AircraftId, standing: Standing) -> Standing {
        let before = std::mem::replace(&mut self.fleet[tail], standing);
        self.faults += standing.faults - before.faults;
        if before.ends_at != standing.ends_at {
            self.count(before.ends_at, self.problem.kinds[tail], -1);
            self.count(standing.ends_at, self.problem.kinds[tail], 1);
        }
        before
    }

    /// The date column: a planned flight's own, and for a new one the day that it leaves.
    pub fn day(&self, leg: LegId, departure: Time) -> Time {
        self.problem.instance.flights.get(leg.index()).map_or(midnight(departure), |flight| flight.day)
    }

    fn maintenance_faults(&self, board: &Board, tail: AircraftId, work: Maintenance) -> i64 {
        let rotation = &board.rotations[tail];
        let day = |leg: LegId| self.day(leg, board.flights[leg].departure);
        let dated_before =
            |leg: &LegId| board.flights[*leg].departure < work.span.from || day(*leg) < midnight(work.span.from);
        let first = rotation.first().filter(|_| rotation.len() > 1);
        // Each is a number of legs that the checker may take to come before the maintenance.
        let readings = [
            Some(rotation.iter().take_while(|leg| board.flights[**leg].departure < work.span.from).count()),
            Some(rotation.iter().take_while(|leg| dated_before(leg)).count()),
            rotation.last().filter(|leg| dated_before(leg)).map(|_| rotation.len()),
            first.filter(|leg| !dated_before(leg) && day(**leg) < midnight(work.span.until)).map(|_| 1),
        ];
        let away = readings.iter().flatten().any(|legs| board.place(tail, *legs) != work.airport);
        let most = readings.into_iter().flatten().chain(first.map(|_| 1)).max().unwrap_or(0);
        let over = rotation[..most].iter().map(|leg| board.services[*leg].block).sum::<Minutes>() - work.allowance;
        BREACH * i64::from(away) + if over > 0 { BREACH / 2 + i64::from(over) / 4 } else { 0 }
    }

    /// The decoder keeps the other rules, but the first plan may hold legs that it could not time.
    fn rotation_faults(&self, board: &Board, tail: AircraftId) -> i64 {
        let (rotation, aircraft) = (&board.rotations[tail], &self.problem.instance.aircraft[tail]);
        let broken = |(place, &leg): (usize, &LegId)| {
            let (before, flight) = (rotation[..place].last().copied(), board.flights[leg]);
            let turned = self.turn(board, tail, before, leg).is_some_and(|ground| {
                before.is_none_or(|before| board.flights[before].arrival + ground <= flight.departure)
            });
            !(turned
                && flight.departure <= board.services[leg].latest
                && self.earliest(board, tail, leg, flight.departure, true) == flight.departure)
        };
        let breaches = rotation
            .iter()
            .enumerate()
            .filter(|(_, leg)| !board.services[**leg].fixed)
            .filter(|entry| broken(*entry))
            .count();
        BREACH * breaches as i64 + aircraft.maintenance.map_or(0, |work| self.maintenance_faults(board, tail, work))
    }

    fn parted(&self, board: &Board) -> impl Iterator<Item = &(LegId, LegId)> {
        self.problem.links.iter().filter(|(first, second)| {
            let (first, second) = (board.flights[*first], board.flights[*second]);
            !first.cancelled && !second.cancelled && first.tail != second.tail
        })
    }

    /// By the benchmark's own formula, whatever price the search puts on a change.
    pub fn official_cost(&self, board: &Board, leg: LegId, flight: Flight) -> i64 {
        let (instance, service) = (self.problem.instance, &board.services[leg]);
        let rate = |tail: AircraftId| instance.aircraft[tail].hourly_cost;
        let more = if flight.cancelled { 0.0 } else { rate(flight.tail) }
            - service.planned.map_or(0.0, |(_, tail)| rate(tail));
        cents(instance.config.weights[0] * more * f64::from((service.block + HOUR - 1) / HOUR))
    }
}

impl Objective for Challenge<'_> {
    type Mark = usize;

    fn may_fly(&self, board: &Board, tail: AircraftId, leg: LegId) -> bool {
        let (aircraft, service, kinds) =
            (&self.problem.instance.aircraft[tail], &board.services[leg], &self.problem.kinds);
        let allowed = match service.planned {
            Some((_, own)) if service.may_cancel => kinds[own][2] == kinds[tail][2],
            Some((_, own)) => own == tail,
            None => !aircraft.is_surface,
        };
        allowed && service.block <= aircraft.range
    }

    fn turn(&self, board: &Board, tail: AircraftId, before: Option<LegId>, next: LegId) -> Option<Minutes> {
        let (instance, origin) = (self.problem.instance, board.services[next].origin);
        let (aircraft, previous) =
            (&instance.aircraft[tail], instance.flights.get(next.index()).map_or(0, |flight| flight.previous));
        let Some(before) = before else { return (aircraft.start == origin && previous == 0).then_some(0) };
        (board.services[before].destination == origin).then(|| match previous {
            0 => aircraft.turn_round,
            _ if instance.flights.get(before.index()).is_some_and(|flight| flight.number == previous) => {
                aircraft.transit
            }
            _ => aircraft.transit.max(aircraft.turn_round),
        })
    }

    fn earliest(&self, board: &Board, tail: AircraftId, leg: LegId, from: Time, _: bool) -> Time {
        let (aircraft, service, mut time) = (&self.problem.instance.aircraft[tail], &board.services[leg], from);
        let stopped_until = |time: Time| {
            let (flying, day) = (Span::new(time, time + service.block), self.day(leg, time));
            let dated_in =
                |out: &&Span| day == midnight(out.from) && (day == midnight(out.until) || flying.until > out.from);
            let redated = aircraft
                .outages
                .iter()
                .find(dated_in)
                .map(|_| if service.planned.is_some() { Time::NEVER } else { day + DAY });
            let mut grounded = aircraft.outages.iter().copied().chain(aircraft.maintenance.map(|work| work.span));
            redated.or_else(|| grounded.find(|span| span.overlap(flying) > 0).map(|span| span.until))
        };
        while let Some(until) = stopped_until(time).filter(|_| time < Time::NEVER) {
            time = until;
        }
        time
    }

    fn extra(&self, origin: AirportId, destination: AirportId) -> Option<Service> {
        let ((block, _), window) = (
            self.problem.instance.route(origin, destination).filter(|_| origin != destination)?,
            self.problem.instance.window,
        );
        Some(Service {
            origin,
            destination,
            block,
            planned: None,
            earliest: window.from,
            latest: window.until - block,
            fixed: false,
            may_cancel: true,
            takes_slots: true,
            timetabled: false,
        })
    }

    fn seats(&self, _: &Board, _: LegId, flight: Flight) -> Seats {
        if flight.departure < self.problem.instance.window.from {
            [0; 3]
        } else {
            self.problem.instance.aircraft[flight.tail].seats
        }
    }

    fn flight_cost(&self, board: &Board, leg: LegId, flight: Flight) -> i64 {
        match (self.problem.change_price, board.services[leg].planned, flight.cancelled) {
            (Some(price), Some(_), true) => price,
            (Some(price), None, false) => price + self.official_cost(board, leg, flight),
            _ => self.official_cost(board, leg, flight),
        }
    }

    fn connection(&self, _: &Board, _: usize, _: LegId, _: LegId) -> Minutes {
        CONNECTION
    }

    fn trip_cost(&self, board: &Board, party: usize, route: &Route) -> Option<i64> {
        let (instance, fare, party) = (self.problem.instance, &self.problem.fares[party], &self.problem.parties[party]);
        let Some(arrival) = route.legs().last().map(|leg| board.flights[*leg].arrival) else {
            return Some(fare.stranded);
        };
        let downgraded = route
            .seats()
            .filter(|seat| seat.1 < party.cabin.into() && party.booked.seats().all(|booked| booked != *seat));
        let downgrades = downgraded.map(|(leg, cabin)| {
            let kind =
                instance.route(board.services[leg].origin, board.services[leg].destination).map_or(0, |(_, kind)| kind);
            cents(instance.config.weights[1] * instance.config.downgrade[usize::from(party.cabin)][cabin][kind])
        });
        (arrival <= fare.latest_arrival).then(|| fare.arriving(arrival) + downgrades.sum::<i64>())
    }

    fn prepare(&mut self, board: &Board, change: &Change) -> Score {
        for &tail in &change.tails {
            let standing = Standing {
                ends_at: board.place(tail, board.rotations[tail].len()),
                faults: self.rotation_faults(board, tail),
            };
            let before = self.put(tail, standing);
            self.trail.push((tail, before, self.shared_faults));
        }
        self.shared_faults = self.parted(board).count() as i64 + i64::from(board.excess());
        Score::default()
    }

    fn score(&self) -> Score {
        let (config, [seats, model, family]) = (&self.problem.instance.config, self.missing);
        let penalty: f64 = config
            .position
            .iter()
            .zip([seats - model, model - family, family])
            .map(|(penalty, count)| penalty * count as f64)
            .sum();
        Score {
            faults: self.faults + BREACH * self.shared_faults,
            cost: self.problem.sunk + cents(config.weights[2] * penalty),
        }
    }

    fn troubles(&self, board: &Board) -> Vec<LegId> {
        let short = |airport: AirportId| {
            self.problem.wanted.iter().any(|(place, kinds)| {
                *place == airport && self.surplus[airport.index() * self.problem.kind_count + kinds[0]] < 0
            })
        };
        let spare = |tail: usize| {
            self.surplus[self.fleet[tail].ends_at.index() * self.problem.kind_count + self.problem.kinds[tail][0]] > 0
        };
        let urgent = self.score().faults > 0;
        let troubled = |tail: &usize| {
            self.fleet[*tail].faults > 0
                || (!urgent && self.missing[0] > 0 && spare(*tail) && short(self.fleet[*tail].ends_at))
        };
        let legs = (0..self.fleet.len()).filter(troubled).flat_map(|tail| board.rotations[tail].iter().copied());
        legs.chain(self.parted(board).flat_map(|(first, second)| [*first, *second]))
            .chain(board.in_excess())
            .filter(|leg| !board.services[*leg].fixed)
            .collect()
    }

    fn errand(&self, _: &Board, rng: &mut Rng) -> Option<Errand> {
        let (problem, count) = (self.problem, self.fleet.len());
        let first = rng.usize(..count.max(1));
        let mut tails = (first..count).chain(0..first).map(AircraftId::from);
        if self.faults > 0 {
            let tail = tails.find(|tail| self.fleet[*tail].faults > 0)?;
            return problem.instance.aircraft[tail].maintenance.map(|work| Errand {
                tail,
                airport: work.airport,
                by: work.span.from,
            });
        }
        let surplus = |airport: AirportId, kind: usize| self.surplus[airport.index() * problem.kind_count + kind];
        let level = (0..3).rev().find(|level| self.missing[*level] > 0)?;
        let &(airport, kinds) = rng.choice(
            problem.wanted.iter().filter(|(airport, kinds)| surplus(*airport, kinds[level]) < 0).collect::<Vec<_>>(),
        )?;
        let tail = tails.find(|tail| {
            problem.kinds[*tail][level] == kinds[level] && surplus(self.fleet[*tail].ends_at, kinds[level]) > 0
        })?;
        Some(Errand { tail, airport, by: Time::NEVER })
    }

    fn mark(&self) -> usize {
        self.trail.len()
    }

    fn undo_to(&mut self, mark: usize) {
        while let Some((tail, standing, shared_faults)) = (self.trail.len() > mark).then(|| self.trail.pop()).flatten()
        {
            self.put(tail, standing);
            self.shared_faults = shared_faults;
        }
    }

    fn forget(&mut self) {
        self.trail.clear();
    }
}
