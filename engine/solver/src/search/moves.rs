//! The moves. Each says what one or a few aircraft should fly instead, and leaves the timing to the decoder.

use model::network::{AircraftId, AirportId, LegId};
use model::plan::Flight;
use model::time::{HOUR, Minutes, Time};

use super::anneal::Search;
use super::decode::{Manner, ProposedRotation};
use super::{Errand, Objective};

/// The most legs of one aircraft that a swap looks through for a place to swap back.
const LONGEST_SEGMENT: usize = 10;
const LONGEST_HOLD: Minutes = 5 * HOUR;
const MOST_RESTORED: usize = 5;

pub(super) type Move = (Vec<ProposedRotation>, Manner);

/// An aircraft after the first `legs` of its rotation.
#[derive(Clone, Copy)]
struct Stop {
    tail: AircraftId,
    legs: usize,
}

impl<T: Objective> Search<T> {
    pub(super) fn propose(&mut self) -> Option<Move> {
        let manner = Manner {
            hurry: self.rng.u8(..3) == 0,
            new_crew: self.rng.u8(..4) == 0,
            bridge: self.rng.f32() < self.tuning.bridging,
            patience: self.rng.bool().then(|| [HOUR, 2 * HOUR, 4 * HOUR][self.rng.usize(..3)]),
            barge: if self.rng.f32() < self.tuning.barging { self.rng.usize(1..=3) } else { 0 },
            stay: self.rng.f32() < self.tuning.staying,
            insist: self.rng.f32() < self.tuning.staying / 2.0,
            hold: None,
        };
        match self.rng.f32() {
            draw if draw < 0.12 => return self.hold(manner),
            draw if draw < 0.12 + self.tuning.adding => return self.add_flight(manner),
            draw if draw > if self.objective.score().faults > 0 { 0.9 } else { 1.0 - self.tuning.errands } => {
                return Some((self.run_errand()?, Manner { bridge: true, ..manner }));
            }
            _ => {}
        }
        let leg = self.troubled_leg()?;
        if manner.barge > 0
            && self.rng.f32() < self.tuning.queueing
            && let Some(jump) = self.jump_queue(leg, manner)
        {
            return Some(jump);
        }
        let Some((tail, legs)) = self.board.find(leg) else {
            return Some((self.reinstate(leg, manner.bridge)?, manner));
        };
        let stop = Stop { tail, legs };
        if self.rng.f32() < self.tuning.fetching {
            return Some((
                self.swap(stop, true, true)?,
                Manner { bridge: true, hurry: true, new_crew: self.rng.bool(), ..manner },
            ));
        }
        let elsewhere = manner.bridge && self.rng.u8(..4) == 0;
        let wishes = match self.rng.u8(..100) {
            0..60 => self.swap(stop, manner.bridge, elsewhere)?,
            60..64 if self.board.has_outside => self.short_cut(stop)?,
            60..75 => self.cancel(stop),
            75..79 => self.restore(tail)?,
            79..84 if self.tuning.reordering => self.reorder(stop)?,
            _ => return Some(self.retime(stop, manner)),
        };
        Some((wishes, manner))
    }

    /// Puts `legs` in place of the `count` legs after the stop.
    fn replace(&self, stop: Stop, count: usize, legs: Vec<LegId>) -> ProposedRotation {
        ProposedRotation {
            tail: stop.tail,
            keep: stop.legs,
            legs,
            then: self.board.rotations[stop.tail].len() - stop.legs - count,
        }
    }

    fn ahead(&self, stop: Stop) -> &[LegId] {
        &self.board.rotations[stop.tail][stop.legs..]
    }

    /// When the aircraft lands at the stop, and when it is due to leave.
    fn on_ground(&self, stop: Stop) -> (Time, Time) {
        let (board, rotation) = (&self.board, &self.board.rotations[stop.tail]);
        let landed = rotation[..stop.legs].last().map_or_else(Time::default, |leg| board.flights[*leg].arrival);
        (landed, rotation.get(stop.legs).map_or(Time::NEVER, |leg| board.flights[*leg].departure))
    }

    /// Some aircraft that could fly `leg` from `airport`, landing by `by` and not gone before `from`.
    fn aircraft_at(
        &mut self,
        airport: AirportId,
        (from, by): (Time, Time),
        leg: LegId,
        not: Option<AircraftId>,
    ) -> Option<Stop> {
        let (parked, inbound) = (self.board.parked[airport].len(), self.board.inbound[airport].len());
        let (first, wanted) = (self.rng.usize(..(parked + inbound).max(1)), self.rng.usize(..3));
        let owner = self.board.services[leg]
            .planned
            .map(|(_, tail)| tail)
            .filter(|tail| Some(*tail) != not && self.rng.u8(..4) == 0);
        let board = &self.board;
        let suits = |tail: AircraftId| {
            Some(tail) != not && owner.is_none_or(|owner| owner == tail) && self.objective.may_fly(board, tail, leg)
        };
        let stop = |number: usize| match number.checked_sub(parked).map(|number| board.inbound[airport][number]) {
            None => Some(board.parked[airport][number])
                .filter(|tail| suits(*tail))
                .map(|tail| Stop { tail, legs: board.flown[tail] }),
            Some(arrival)
                if board.flights[arrival].arrival > by
                    || board.flights[arrival].cancelled
                    || !suits(board.flights[arrival].tail) =>
            {
                None
            }
            Some(arrival) => board.find(arrival).map(|(tail, place)| Stop { tail, legs: place + 1 }),
        };
        // Taking the first after a random start would favour whichever follows a long run of misfits.
        let there = |stop: &Stop| matches!(self.on_ground(*stop), (landed, leaves) if landed <= by && leaves >= from);
        (first..parked + inbound)
            .chain(0..first.min(parked + inbound))
            .filter_map(stop)
            .filter(there)
            .take(wanted + 1)
            .last()
    }

    /// Some aircraft, anywhere else, that is on the ground in time to be flown in for `leg`.
    fn aircraft_elsewhere(&mut self, leg: LegId, by: Time) -> Option<Stop> {
        let board = &self.board;
        let mut drawn = (0..12).map(|_| AircraftId::from(self.rng.usize(..board.rotations.len())));
        let mut stop = |tail: AircraftId| {
            let legs = board.rotations[tail]
                .partition_point(|leg| board.flights[*leg].arrival + 2 * HOUR <= by)
                .max(board.flown[tail]);
            let leaves = board.rotations[tail].get(legs).map_or(Time::NEVER, |leg| board.flights[*leg].departure);
            (leaves >= by && self.objective.may_fly(board, tail, leg)).then_some((leaves, Stop { tail, legs }))
        };
        // Of several, the one that is idle for longest has least to give up.
        let found = match self.tuning.fetching > 0.0 {
            true => drawn.filter_map(stop).max_by_key(|(leaves, _)| *leaves),
            false => drawn.find_map(&mut stop),
        };
        found.map(|(_, stop)| stop)
    }

    /// Two aircraft trade legs until they meet again, or to the end. Sometimes what one gives up is cancelled.
    fn swap(&mut self, mut own: Stop, may_bridge: bool, elsewhere: bool) -> Option<Vec<ProposedRotation>> {
        while own.legs > self.board.flown[own.tail] && self.rng.u8(..4) == 0 {
            own.legs -= 1;
        }
        let leg = self.ahead(own)[0];
        let (service, departure) = (self.board.services[leg], self.board.flights[leg].departure);
        let due = if service.planned.is_some() { service.earliest } else { departure };
        let slack = [0, 30, 90, 240][self.rng.usize(..4)];
        let by = if self.rng.bool() { due } else { departure } + slack / 2;
        let other = if elsewhere {
            self.aircraft_elsewhere(leg, by)
        } else {
            self.aircraft_at(service.origin, (due - slack, by), leg, Some(own.tail))
        };
        let other = other.filter(|other| other.tail != own.tail)?;
        let (all_own, all_other) = (self.ahead(own).len(), self.ahead(other).len());
        let mut endings = vec![(all_own, all_other)];
        for given in 1..=all_own.min(LONGEST_SEGMENT) {
            let own_end = Stop { legs: own.legs + given, ..own };
            for taken in 0..=all_other.min(LONGEST_SEGMENT) {
                let other_end = Stop { legs: other.legs + taken, ..other };
                if self.board.place(own.tail, own_end.legs) == self.board.place(other.tail, other_end.legs)
                    && self.on_ground(other_end).0 <= self.on_ground(own_end).1 + 2 * HOUR
                {
                    endings.push((given, taken));
                }
            }
        }
        endings[1..].sort_unstable_by_key(|(given, taken)| given + taken);
        let pick = match self.rng.u8(..10) {
            0..2 => 0,
            2..6 if elsewhere && self.tuning.fetching > 0.0 => 0,
            _ => (1 + self.rng.usize(..endings.len()).min(self.rng.usize(..endings.len()))) % endings.len(),
        };
        let (given, taken) = if may_bridge && self.rng.u8(..4) == 0 {
            (1 + self.rng.usize(..all_own.min(3)), self.rng.usize(..=all_other.min(2)))
        } else {
            endings[pick]
        };
        let (mut to_own, to_other) = (self.ahead(other)[..taken].to_vec(), self.ahead(own)[..given].to_vec());
        if self.rng.u8(..6) == 0 {
            let dropped = self.round_trips(service.origin, &to_own).next().unwrap_or(0);
            to_own.drain(..dropped);
        }
        // A rescued aircraft with nothing left to fly goes to where its rescuer was.
        if elsewhere && self.tuning.fetching > 0.0 && given == all_own && to_own.is_empty() && self.rng.u8(..4) > 0 {
            to_own.extend(self.extra(service.origin, self.board.place(other.tail, other.legs)));
        }
        Some(vec![self.replace(other, taken, to_other), self.replace(own, given, to_own)])
    }

    /// The numbers of legs after which an aircraft is back at `airport`.
    fn round_trips<'a>(&'a self, airport: AirportId, legs: &'a [LegId]) -> impl Iterator<Item = usize> {
        (1..=legs.len()).filter(move |count| self.board.services[legs[count - 1]].destination == airport)
    }

    fn cancel(&mut self, mut stop: Stop) -> Vec<ProposedRotation> {
        while stop.legs > self.board.flown[stop.tail] && self.rng.u8(..3) == 0 {
            stop.legs -= 1;
        }
        let (all, trips) = (self.ahead(stop).len(), usize::from(self.rng.u8(..5) == 0));
        let round_trip = self.round_trips(self.board.place(stop.tail, stop.legs), self.ahead(stop)).nth(trips);
        let count = match round_trip {
            Some(count) if self.rng.u8(..4) > 0 => count,
            _ if self.rng.u8(..4) == 0 => all,
            _ => 1 + self.rng.usize(..all.min(2)),
        };
        vec![self.replace(stop, count, Vec::new())]
    }

    /// An aircraft flies straight to where its next two legs would take it.
    fn short_cut(&mut self, mut stop: Stop) -> Option<Vec<ProposedRotation>> {
        stop.legs -= usize::from(stop.legs > self.board.flown[stop.tail] && self.rng.bool());
        let end = self.board.services[*self.ahead(stop).get(1)?].destination;
        let direct = self.extra(self.board.place(stop.tail, stop.legs), end)?;
        Some(vec![self.replace(stop, 2, vec![direct])])
    }

    /// An aircraft flies its next round trip or two ahead of one that has to wait.
    fn reorder(&mut self, stop: Stop) -> Option<Vec<ProposedRotation>> {
        let trips = [usize::from(self.rng.u8(..4) == 0), 1 + usize::from(self.rng.u8(..4) == 0)];
        let (ahead, here) = (self.ahead(stop), self.board.place(stop.tail, stop.legs));
        let put_off = self.round_trips(here, ahead).nth(trips[0])?;
        let mut legs = ahead[..self.round_trips(here, ahead).nth(trips[0] + trips[1])?].to_vec();
        legs.rotate_left(put_off);
        Some(vec![self.replace(stop, legs.len(), legs)])
    }

    /// A cancelled leg, with the cancelled ones around it in its schedule, goes to an aircraft that is there.
    fn reinstate(&mut self, leg: LegId, may_bridge: bool) -> Option<Vec<ProposedRotation>> {
        let board = &self.board;
        let planned = &board.planned[board.services[leg].planned?.1];
        let (mut first, cancelled) =
            (planned.iter().position(|other| *other == leg)?, |leg: &LegId| board.flights[*leg].cancelled);
        while first > 0 && cancelled(&planned[first - 1]) && self.rng.bool() {
            first -= 1;
        }
        let mut legs: Vec<LegId> = planned[first..].iter().copied().take_while(cancelled).collect();
        let (service, trips) = (board.services[legs[0]], usize::from(self.rng.u8(..4) == 0));
        let round_trip = self.round_trips(service.origin, &legs).nth(trips);
        legs.truncate(if may_bridge && self.rng.bool() { 1 } else { round_trip.unwrap_or(legs.len()) });
        let by = service.earliest + [0, HOUR, 3 * HOUR, 12 * HOUR][self.rng.usize(..4)];
        let stop = self.aircraft_at(service.origin, (service.earliest - HOUR, by), legs[0], None);
        let stop = stop.or_else(|| self.aircraft_elsewhere(legs[0], by).filter(|_| may_bridge))?;
        // It may take the place of what the aircraft would have flown to get to where these legs end.
        let instead = self.round_trips(self.board.services[legs[legs.len() - 1]].destination, self.ahead(stop)).next();
        let count = instead.filter(|count| *count <= 3 && self.rng.bool()).unwrap_or(0);
        Some(vec![self.replace(stop, count, legs)])
    }

    /// Gives an aircraft, and those that it has traded with, their own schedules again.
    fn restore(&mut self, tail: AircraftId) -> Option<Vec<ProposedRotation>> {
        let (board, mut tails, mut next) = (&self.board, vec![tail], 0);
        while let Some(&tail) = tails.get(next) {
            let owners = board.rotations[tail][board.flown[tail]..]
                .iter()
                .filter_map(|leg| Some(board.services[*leg].planned?.1));
            for partner in owners.chain(board.planned[tail].iter().map(|leg| board.flights[*leg].tail)) {
                if !tails.contains(&partner) {
                    tails.push(partner);
                }
            }
            next += 1;
            if tails.len() > MOST_RESTORED {
                return None;
            }
        }
        if self.tuning.own > 0.0 && self.rng.bool() {
            self.objective.restore(&Vec::from_iter(tails.iter().flat_map(|tail| board.planned[*tail].iter().copied())));
        }
        Some(
            tails
                .into_iter()
                .map(|tail| ProposedRotation {
                    tail,
                    keep: board.flown[tail],
                    legs: board.planned[tail].clone(),
                    then: 0,
                })
                .collect(),
        )
    }

    fn retime(&mut self, stop: Stop, manner: Manner) -> Move {
        let leg = self.ahead(stop)[0];
        let later = self.board.flights[leg].departure + 5 * self.rng.i32(1..=18);
        let hold = (self.rng.u8(..10) == 0).then_some((leg, later));
        let count = if self.rng.bool() { 1 } else { self.ahead(stop).len().min(LONGEST_SEGMENT) };
        (
            vec![self.replace(stop, count, self.ahead(stop)[..count].to_vec())],
            Manner { hurry: self.rng.u8(..3) > 0, hold, ..manner },
        )
    }

    /// A flight that waits for a slot takes an earlier one, and its holder gets the next that is free.
    fn jump_queue(&mut self, leg: LegId, manner: Manner) -> Option<Move> {
        let (tail, first) = self.board.find(leg)?;
        let rotation = &self.board.rotations[tail];
        let waits = |legs: usize| {
            let (leg, before) = (rotation[legs], rotation[..legs].last().copied());
            let from = self.turned(tail, before, leg)?.max(self.board.services[leg].earliest);
            let ready = self.objective.earliest(&self.board, tail, leg, from, true);
            Some((legs, self.board.flights[leg].departure - ready)).filter(|(_, wait)| *wait > 0)
        };
        let (legs, wait) = (first..rotation.len().min(first + 3))
            .chain((self.board.flown[tail]..first).rev().take(2))
            .find_map(waits)?;
        let (leg, sooner) = (rotation[legs], self.rng.i32(1..=wait).min(self.rng.i32(1..=2 * HOUR + 30)).max(5));
        let hold = Some((leg, self.board.flights[leg].departure - sooner));
        Some((
            vec![self.replace(Stop { tail, legs }, 1, vec![leg])],
            Manner { hold, hurry: true, patience: None, ..manner },
        ))
    }

    /// A flight waits for passengers who would just miss it.
    fn hold(&mut self, manner: Manner) -> Option<Move> {
        let wished = self.rng.choice(&self.tuning.connections).copied().filter(|_| self.rng.u8(..4) == 0);
        let (leg, until) = match wished {
            Some((inbound, onward, minutes)) => (onward, self.board.flights[inbound].arrival + minutes),
            None => self.near_miss()?,
        };
        let (tail, legs) = self
            .board
            .find(leg)
            .filter(|_| (1..=LONGEST_HOLD).contains(&(until - self.board.flights[leg].departure)))?;
        Some((
            vec![self.replace(Stop { tail, legs }, 1, vec![leg])],
            Manner { hold: Some((leg, until)), hurry: false, ..manner },
        ))
    }

    /// For some unhappy group, the last flight towards their destination that leaves before they can board it.
    fn near_miss(&mut self) -> Option<(LegId, Time)> {
        let id = self.unhappy_group()?;
        let (group, party) = (self.seating.groups[id as usize], *self.seating.party(id));
        let route = if group.route.legs().is_empty() || self.rng.bool() { party.booked } else { group.route };
        let place = self.rng.usize(..route.legs().len());
        let (before, service) = (route.legs()[..place].last().copied(), self.board.services[route.legs()[place]]);
        let destination = if self.rng.bool() { party.destination } else { service.destination };
        let missed = self
            .board
            .pair(service.origin, destination)
            .departures
            .iter()
            .rev()
            .map(|departure| (departure, self.ready_for(group.party, before, departure.leg)));
        missed
            .into_iter()
            .find(|(departure, ready)| departure.time < *ready)
            .map(|(departure, ready)| (departure.leg, ready))
    }

    /// An extra flight for an unhappy group: all the way, or over one leg of their ticket.
    fn add_flight(&mut self, manner: Manner) -> Option<Move> {
        let id = self.unhappy_group()?;
        let party = *self.seating.party(id);
        let place = self.rng.usize(..party.booked.legs().len());
        let service = self.board.services[party.booked.legs()[place]];
        let (origin, ready) = match party.booked.legs()[..place].last().map(|leg| self.board.flights[*leg]) {
            Some(inbound) if !inbound.cancelled && self.rng.bool() => (service.origin, inbound.arrival + HOUR / 2),
            _ => (party.origin, party.ready),
        };
        let destination = if self.rng.bool() { party.destination } else { service.destination };
        let leg = Some(destination)
            .filter(|destination| *destination != origin)
            .and_then(|destination| self.extra(origin, destination))?;
        let by = ready + [0, HOUR, 3 * HOUR, 10 * HOUR][self.rng.usize(..4)];
        // The larger of two aircraft makes more of the slots.
        let found: [Option<Stop>; 2] = std::array::from_fn(|_| self.aircraft_at(origin, (ready, by), leg, None));
        let size = |stop: &Stop| {
            self.objective
                .seats(&self.board, leg, Flight { tail: stop.tail, ..self.board.flights[leg] })
                .iter()
                .sum::<i32>()
        };
        let stop = found.into_iter().flatten().max_by_key(size).or_else(|| self.aircraft_elsewhere(leg, by))?;
        let instead = self.round_trips(destination, self.ahead(stop)).next().filter(|count| *count <= 3);
        let count = instead.unwrap_or_else(|| self.rng.usize(..=self.ahead(stop).len().min(1)));
        let wait = if self.rng.bool() { 0 } else { 10 * self.rng.i32(1..=18) };
        Some((
            vec![self.replace(stop, count, vec![leg])],
            Manner { bridge: self.rng.u8(..5) > 0, hold: Some((leg, ready + wait)), ..manner },
        ))
    }

    /// Sends an aircraft to where it is wanted, directly or by way of another airport.
    fn run_errand(&mut self) -> Option<Vec<ProposedRotation>> {
        let Errand { tail, airport, by } = self.objective.errand(&self.board, &mut self.rng)?;
        let (board, rotation) = (&self.board, &self.board.rotations[tail]);
        let in_time = rotation.partition_point(|leg| board.flights[*leg].departure < by).max(board.flown[tail]);
        let last_there = (board.flown[tail]..in_time).rfind(|legs| board.place(tail, *legs) == airport);
        let any = self.rng.usize(board.flown[tail]..=in_time);
        let legs = match self.rng.u8(..4) {
            0 => last_there.unwrap_or(any),
            1 => any,
            _ => any.max(in_time.saturating_sub(self.rng.usize(..3))),
        };
        let stop = Stop { tail, legs };
        let (here, via) = (board.place(tail, stop.legs), AirportId::from(self.rng.usize(..board.airports)));
        let path = if self.rng.u8(..3) == 0 && via != here && via != airport {
            vec![here, via, airport]
        } else {
            vec![here, airport]
        };
        let legs: Option<Vec<LegId>> =
            path.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| self.extra(pair[0], pair[1])).collect();
        // What it was to fly next may have been delayed from before, and may have to go too.
        let count = in_time - stop.legs + self.rng.usize(..8).saturating_sub(3);
        Some(vec![self.replace(stop, count.min(self.ahead(stop).len()), legs?)])
    }
}
