//! Where the cost is: the passengers and legs that moves start from. Listed afresh every so often, so an entry may
//! be out of date, and whoever uses one looks at the group or the leg as it is now.

use std::cmp::Reverse;

use model::network::{AirportId, LegId, numbered};
use model::time::Time;
use rustc_hash::FxHashMap;

use super::Objective;
use super::anneal::{Before, Search};

/// How many of the unhappy, dearest first, are offered a changed flight that they would need a connection for.
const MOST_CONNECTING: usize = 40;
/// The share of a trial's moves that start from what it has changed. The rest may use what it has freed.
const FOCUSED: f32 = 0.85;
/// Of a leg's bookings, to find one that is worth a move.
const MOST_DRAWN: usize = 8;

#[derive(Clone, Copy)]
struct Unhappy {
    group: u32,
    origin: AirportId,
    destination: AirportId,
    ready: Time,
    arrival: Time,
    heads: i32,
    /// For each passenger.
    cost: i64,
}

#[derive(Clone, Default)]
pub(super) struct Trouble {
    /// Each unhappy group, with the running total of their costs.
    weights: Vec<(i64, u32)>,
    from: Vec<Vec<Unhappy>>,
    to: Vec<Vec<Unhappy>>,
    between: FxHashMap<(AirportId, AirportId), Vec<Unhappy>>,
    /// Legs that differ from the schedule, legs that the objective complains of, and every leg that may be changed.
    changed: Vec<LegId>,
    pub faulty: Vec<LegId>,
    open: Vec<LegId>,
    count: usize,
    /// Which half of the fleet it keeps to, while another search has the rest.
    half: Option<bool>,
}

impl<T: Objective> Search<T> {
    pub(super) fn survey(&mut self) {
        let (board, seating, trouble) = (&self.board, &self.seating, &mut self.trouble);
        let (mut unhappy, mut total) = (Vec::new(), 0);
        trouble.weights.clear();
        for (id, group) in (0..).zip(&seating.groups).filter(|(_, group)| group.units > 0 && group.cost > 0) {
            let party = seating.party(id);
            let arrival = group.route.legs().last().map_or(Time::NEVER, |leg| board.flights[*leg].arrival);
            let cost = group.cost / i64::from(party.size);
            unhappy.push(Unhappy {
                group: id,
                origin: party.origin,
                destination: party.destination,
                ready: party.ready,
                heads: group.units * party.size,
                arrival,
                cost,
            });
            total += group.cost * i64::from(group.units);
            trouble.weights.push((total, id));
        }
        unhappy.sort_unstable_by_key(|one| (Reverse(one.cost), one.group));
        for lists in [&mut trouble.from, &mut trouble.to] {
            lists.resize(board.airports, Vec::new());
            lists.iter_mut().for_each(Vec::clear);
        }
        trouble.between.values_mut().for_each(Vec::clear);
        for one in unhappy {
            trouble.from[one.origin].push(one);
            trouble.to[one.destination].push(one);
            trouble.between.entry((one.origin, one.destination)).or_default().push(one);
        }
        let in_use = |(leg, service): &(LegId, &super::board::Service)| {
            !service.fixed && (service.planned.is_some() || !board.flights[*leg].cancelled)
        };
        trouble.open = numbered(&board.services).filter(in_use).map(|(leg, _)| leg).collect();
        let differs = |leg: &LegId| {
            board.flights[*leg].cancelled
                || board.services[*leg].planned != Some((board.flights[*leg].departure, board.flights[*leg].tail))
        };
        trouble.changed = trouble.open.iter().copied().filter(differs).collect();
        trouble.faulty = self.objective.troubles(board);
        trouble.count = trouble.changed.len() + trouble.faulty.len();
        for legs in [&mut trouble.changed, &mut trouble.faulty] {
            let is_own =
                |leg: &LegId| trouble.half.is_none_or(|half| half == board.flights[*leg].tail.0.is_multiple_of(2));
            if legs.iter().any(is_own) {
                legs.retain(is_own);
            }
        }
    }

    pub(crate) fn share(&mut self, half: Option<bool>) {
        self.trouble.half = half;
        self.survey();
    }

    pub(crate) fn troubled_legs(&self) -> usize {
        self.trouble.count
    }

    /// A group that is worse off than booked: by turns in proportion to its cost, and any as likely as another.
    pub(super) fn unhappy_group(&mut self) -> Option<u32> {
        if let Some(&leg) = self.rng.choice(&self.focus) {
            let parties = self.seating.booked_on.get(leg.index())?;
            let is_unhappy =
                |id: &u32| self.seating.groups[*id as usize].units > 0 && self.seating.groups[*id as usize].cost > 0;
            let drawn = (0..MOST_DRAWN).filter_map(|_| self.rng.choice(parties).copied()).filter(is_unhappy);
            return drawn.max_by_key(|id| self.seating.groups[*id as usize].cost);
        }
        let weights = &self.trouble.weights;
        let draw = self.rng.i64(0..weights.last()?.0);
        let place = if self.rng.bool() {
            weights.partition_point(|(total, _)| *total <= draw)
        } else {
            self.rng.usize(..weights.len())
        };
        let (_, id) = *weights.get(place)?;
        Some(id).filter(|id| self.seating.groups[*id as usize].units > 0 && self.seating.groups[*id as usize].cost > 0)
    }

    /// A leg to start a move from.
    pub(super) fn troubled_leg(&mut self) -> Option<LegId> {
        let (draw, urgent) = (self.rng.f32(), self.objective.score().faults > 0);
        let list = match () {
            () if draw < if urgent { self.tuning.urgency } else { 0.1 }
                && (urgent || self.focus.is_empty())
                && !self.trouble.faulty.is_empty() =>
            {
                &self.trouble.faulty
            }
            () if !self.focus.is_empty() && draw < FOCUSED => {
                let drawn = (0..self.rng.u8(1..=2)).filter_map(|_| self.rng.choice(&self.focus).copied());
                return drawn.max_by_key(|leg| self.flight_costs[*leg]);
            }
            () if draw > 1.0 - self.tuning.roaming => &self.trouble.open,
            () if self.rng.bool() || self.trouble.weights.is_empty() => &self.trouble.changed,
            () => {
                let id = self.unhappy_group()?;
                let (now, booked) = (self.seating.groups[id as usize].route, self.seating.party(id).booked);
                let route = if now.legs().is_empty() || self.rng.u8(..3) > 0 { booked } else { now };
                return self.rng.choice(route.legs()).copied().filter(|leg| !self.board.services[*leg].fixed);
            }
        };
        self.rng.choice(list).copied().filter(|leg| !self.board.services[*leg].fixed)
    }

    /// Those who might want a leg, the direct ones first, each with whether it would take them all the way.
    fn suitors(&self, leg: LegId) -> impl Iterator<Item = (&Unhappy, bool)> {
        let (trouble, service, flight) = (&self.trouble, &self.board.services[leg], self.board.flights[leg]);
        let in_time = move |one: &&Unhappy| one.ready <= flight.departure && flight.arrival < one.arrival;
        let first = |from, to| self.board.pair(from, to).departures.first();
        let last = |from, to| self.board.pair(from, to).departures.last();
        let direct = trouble.between.get(&(service.origin, service.destination)).into_iter().flatten().filter(in_time);
        let onward = trouble.from[service.origin].iter().take(4 * MOST_CONNECTING).filter(in_time);
        let inbound = trouble.to[service.destination].iter().take(4 * MOST_CONNECTING).filter(in_time);
        let onward = onward.filter(move |one| {
            last(service.destination, one.destination).is_some_and(|next| next.time > flight.arrival)
        });
        let inbound = inbound.filter(move |one| {
            first(one.origin, service.origin).is_some_and(|before| before.arrival < flight.departure)
        });
        direct
            .map(|one| (one, true))
            .chain(onward.take(MOST_CONNECTING).chain(inbound.take(MOST_CONNECTING)).map(|one| (one, false)))
    }

    /// A guess at what `fill` would gain from a leg that was otherwise `before`.
    pub(super) fn prize(&self, leg: LegId, before: Before) -> i64 {
        let (flight, free) = (self.board.flights[leg], self.seating.free[leg]);
        let larger = (0..3).any(|cabin| self.seats[leg][cabin] > before.seats[cabin] && free[cabin] > 0);
        let (mut seats, mut prize) = (free.iter().map(|free| (*free).max(0)).sum::<i32>(), 0);
        if seats == 0 || (!larger && flight.departure == before.flight.departure) {
            return 0;
        }
        for (one, direct) in self.suitors(leg) {
            // Whoever could have had the leg as it was has had that chance.
            if !larger && direct && one.ready <= before.flight.departure && before.flight.arrival < one.arrival {
                continue;
            }
            let share = if direct {
                1
            } else if larger {
                3
            } else {
                12
            };
            prize += one.cost * i64::from(one.heads.min(seats)) / share;
            seats -= one.heads.min(seats);
            if seats == 0 {
                break;
            }
        }
        prize * 7 / 10
    }

    /// Offers a changed flight's free seats to those who might want them. Without this, a flight that is added or
    /// reinstated would never show a gain.
    pub(super) fn fill(&mut self, leg: LegId) {
        let mut suitors: Vec<(i64, u32)> =
            self.suitors(leg).map(|(one, direct)| (-one.cost * if direct { 2 } else { 1 }, one.group)).collect();
        suitors.sort_unstable();
        for (_, id) in suitors {
            if self.seating.free[leg].iter().all(|free| *free <= 0) {
                break;
            }
            if self.seating.groups[id as usize].units > 0 && self.seating.groups[id as usize].cost > 0 {
                self.pull(id, leg);
            }
        }
    }
}
