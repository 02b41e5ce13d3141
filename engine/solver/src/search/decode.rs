//! From wishes to flights: each leg leaves as early as it can, a gap is bridged or flown around, and what does not
//! fit is cancelled.

use model::network::{AircraftId, AirportId, LegId, Movements};
use model::plan::Flight;
use model::time::{HOUR, Minutes, Time};

use super::Objective;
use super::anneal::{Search, Undo};
use super::board::Service;
use super::capacity::Movement;

/// A bridge that makes the next leg this much later is not worth flying.
const LONGEST_BRIDGING_DELAY: Minutes = 4 * HOUR;

/// The most legs that are given up so that an aircraft stays where it is needed.
const LONGEST_STAY: usize = 2;

/// The legs that an aircraft is to fly after the first `keep` of its rotation, in front of the last `then`.
pub(super) struct ProposedRotation {
    pub tail: AircraftId,
    pub keep: usize,
    pub legs: Vec<LegId>,
    pub then: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    /// A leg may leave before passengers who are now on it can board.
    pub hurry: bool,
    /// A leg does not wait for its crew, in the hope that others can be found.
    pub new_crew: bool,
    pub bridge: bool,
    /// An aircraft that cannot come back for its next leg does not go out either.
    pub stay: bool,
    /// How many slots may be taken from lighter flights of other aircraft.
    pub barge: usize,
    /// A leg that would leave this much later than before is cancelled instead.
    pub patience: Option<Minutes>,
    /// That goes only for the legs after the ones that are wished for.
    pub insist: bool,
    pub hold: Option<(LegId, Time)>,
}

impl<T: Objective> Search<T> {
    /// False if a leg that must fly cannot. The caller then undoes the move.
    pub(super) fn decode(&mut self, wishes: &[ProposedRotation], manner: Manner, knock_ons: usize) -> bool {
        for wish in wishes {
            for place in wish.keep..self.board.rotations[wish.tail].len() - wish.then {
                self.lift(self.board.rotations[wish.tail][place]);
            }
        }
        self.change.tails.extend(wishes.iter().map(|wish| wish.tail));
        wishes.iter().for_each(|wish| self.fly(wish, manner));
        let manner = Manner { barge: 0, ..manner };
        let mut ousted = std::mem::take(&mut self.ousted);
        ousted.sort_unstable();
        for (_, tail, leg) in ousted {
            let rotation = &self.board.rotations[tail];
            if let Some(keep) =
                rotation.iter().position(|other| *other == leg).filter(|_| self.board.flights[leg].cancelled)
            {
                let wishes = ProposedRotation { tail, keep, legs: vec![leg], then: rotation.len() - keep - 1 };
                self.fly(&wishes, Manner { patience: manner.patience.map(|_| HOUR), ..manner });
            }
        }
        let (mut next, mut budget) = (0, knock_ons);
        while let Some(&leg) = self.retimed.get(next).filter(|_| budget > 0) {
            next += 1;
            for follower in self.objective.followers(&self.board, leg) {
                let Some((tail, place)) =
                    self.board.find(follower).filter(|(tail, place)| self.is_mistimed(*tail, *place, manner))
                else {
                    continue;
                };
                budget = budget.saturating_sub(1);
                self.lift(follower);
                let then = self.board.rotations[tail].len() - place - 1;
                self.fly(
                    &ProposedRotation { tail, keep: place, legs: vec![follower], then },
                    Manner { bridge: false, ..manner },
                );
            }
        }
        self.retimed.clear();
        self.lifted.iter().all(|&(leg, before)| {
            before.cancelled || self.board.services[leg].may_cancel || !self.board.flights[leg].cancelled
        })
    }

    /// Whether a leg leaves before its crew are there, or may be waiting for them needlessly.
    pub(super) fn is_mistimed(&self, tail: AircraftId, place: usize, manner: Manner) -> bool {
        let rotation = &self.board.rotations[tail];
        let (leg, departure) = (rotation[place], self.board.flights[rotation[place]].departure);
        let turned = self.turned(tail, rotation[..place].last().copied(), leg).unwrap_or(departure);
        let ready =
            self.objective.earliest(&self.board, tail, leg, turned.max(self.board.services[leg].earliest), true);
        ready < departure || (ready > departure && !manner.new_crew)
    }

    fn lift(&mut self, leg: LegId) {
        self.note(leg);
        self.board.put(leg, self.board.services[leg].cancelled());
    }

    /// Remembers a leg as it was before the move, and gives that.
    fn note(&mut self, leg: LegId) -> Flight {
        if let Some(&(_, before)) = self.lifted.get(self.lifted_at[leg] as usize).filter(|(other, _)| *other == leg) {
            return before;
        }
        self.lifted_at[leg] = self.lifted.len() as u32;
        self.lifted.push((leg, self.board.flights[leg]));
        self.board.flights[leg]
    }

    fn fly(&mut self, wish: &ProposedRotation, manner: Manner) {
        let (tail, old) = (wish.tail, std::mem::take(&mut self.board.rotations[wish.tail]));
        let mut rotation = Vec::with_capacity(wish.keep + wish.legs.len() + wish.then + 2);
        rotation.extend_from_slice(&old[..wish.keep]);
        for &leg in &wish.legs {
            self.append(
                tail,
                &mut rotation,
                leg,
                Manner { patience: manner.patience.filter(|_| !manner.insist), ..manner },
            );
        }
        for place in old.len() - wish.then..old.len() {
            let (leg, flight) = (old[place], self.board.flights[old[place]]);
            self.lift(leg);
            self.append(tail, &mut rotation, leg, manner);
            if self.board.flights[leg] == flight && !flight.cancelled {
                rotation.extend_from_slice(&old[place + 1..]);
                break;
            }
        }
        self.board.rotations[tail] = rotation;
        self.trail.push(Undo::Rotation(tail, old));
        if !self.change.tails.contains(&tail) {
            self.change.tails.push(tail);
        }
    }

    pub(super) fn turned(&self, tail: AircraftId, before: Option<LegId>, leg: LegId) -> Option<Time> {
        let ground = self.objective.turn(&self.board, tail, before, leg)?;
        Some(before.map_or_else(Time::default, |before| self.board.flights[before].arrival + ground))
    }

    /// A leg that must fly puts off as many of the legs before it as it has to.
    fn append(&mut self, tail: AircraftId, rotation: &mut Vec<LegId>, leg: LegId, manner: Manner) {
        self.try_append(tail, rotation, leg, manner);
        while !self.board.services[leg].may_cancel && self.board.flights[leg].cancelled {
            let Some(last) =
                rotation.pop_if(|last| self.board.services[*last].may_cancel && !self.board.services[*last].fixed)
            else {
                return;
            };
            self.lift(last);
            self.try_append(tail, rotation, leg, manner);
        }
    }

    fn try_append(&mut self, tail: AircraftId, rotation: &mut Vec<LegId>, leg: LegId, manner: Manner) {
        let (before, service) = (rotation.last().copied(), self.board.services[leg]);
        if !self.board.flights[leg].cancelled || !self.objective.may_fly(&self.board, tail, leg) {
            return;
        }
        if manner.stay && self.turned(tail, before, leg).is_none() {
            self.stay_for(tail, rotation, leg);
        }
        let before = rotation.last().copied();
        if let Some(turned) = self.turned(tail, before, leg) {
            rotation.extend(self.take_off(tail, leg, turned, service.latest, manner));
        } else if manner.bridge || !service.may_cancel {
            let here = before.map_or(self.board.starts[tail], |before| self.board.services[before].destination);
            let was = self.note(leg);
            let by = service.latest.min(was.departure.max(self.wanted(leg, manner)) + LONGEST_BRIDGING_DELAY);
            let Some(bridge) = self.bridge(tail, before, (here, service.origin), by, manner) else { return };
            match self.turned(tail, Some(bridge), leg).and_then(|turned| self.take_off(tail, leg, turned, by, manner)) {
                Some(leg) => rotation.extend([bridge, leg]),
                None => self.lift(bridge),
            }
        }
    }

    /// Gives up the last legs, if they take the aircraft away from where `leg` starts and were not going to.
    fn stay_for(&mut self, tail: AircraftId, rotation: &mut Vec<LegId>, leg: LegId) {
        let (board, origin) = (&self.board, self.board.services[leg].origin);
        let last = (board.flown[tail]..rotation.len()).rev().take(LONGEST_STAY);
        let mut last = last.take_while(|place| board.services[rotation[*place]].may_cancel);
        if let Some(kept) = last.find(|place| board.services[rotation[*place]].origin == origin) {
            rotation.drain(kept..).for_each(|leg| self.lift(leg));
        }
    }

    /// A cancelled flight between the two airports if one fits, or else an extra one.
    fn bridge(
        &mut self,
        tail: AircraftId,
        before: Option<LegId>,
        (from, to): (AirportId, AirportId),
        by: Time,
        manner: Manner,
    ) -> Option<LegId> {
        let board = &self.board;
        // One that this move lifted may be on the other aircraft's list.
        let free = |leg: &LegId| {
            board.flights[*leg].cancelled
                && self.lifted.get(self.lifted_at[*leg] as usize).is_none_or(|(other, _)| other != leg)
        };
        let fits = |leg: &LegId| {
            board.services[*leg].planned.is_some()
                && board.services[*leg].earliest + board.services[*leg].block + LONGEST_BRIDGING_DELAY / 2 < by
        };
        let cancelled = board
            .pair(from, to)
            .services
            .iter()
            .copied()
            .rfind(|leg| free(leg) && fits(leg) && self.objective.may_fly(board, tail, *leg));
        let attempt = |search: &mut Self, leg: LegId| {
            let (turned, service) = (search.turned(tail, before, leg)?, search.board.services[leg]);
            search.take_off(tail, leg, turned, service.latest.min(by - service.block), manner)
        };
        cancelled.and_then(|leg| attempt(self, leg)).or_else(|| {
            let extra = self.extra(from, to).filter(|leg| self.objective.may_fly(&self.board, tail, *leg))?;
            attempt(self, extra)
        })
    }

    /// An extra flight between two airports that no aircraft has.
    pub(super) fn extra(&mut self, from: AirportId, to: AirportId) -> Option<LegId> {
        let board = &self.board;
        let idle = |leg: &LegId| {
            board.services[*leg].planned.is_none()
                && board.flights[*leg].cancelled
                && self.seats[*leg] == [0; 3]
                && !self.spoken_for.contains(leg)
        };
        let mut idle = board.pair(from, to).services.iter().copied().filter(idle);
        // An empty flight and one for passengers may share a route.
        let leg = idle
            .next()
            .map(|first| if board.has_outside && self.rng.bool() { idle.next().unwrap_or(first) } else { first })
            .or_else(|| Some(self.open(self.objective.extra(from, to)?)))?;
        self.spoken_for.push(leg);
        Some(leg)
    }

    fn open(&mut self, service: Service) -> LegId {
        self.seats.push([0; 3]);
        self.flight_costs.push(0);
        self.lifted_at.push(0);
        self.seating.count_legs(self.seats.len());
        self.trail.push(Undo::Opened);
        self.board.add(service)
    }

    pub(super) fn close_last(&mut self) {
        self.seats.pop();
        self.flight_costs.pop();
        self.lifted_at.pop();
        self.seating.count_legs(self.seats.len());
        self.board.remove_last();
    }

    fn wanted(&self, leg: LegId, manner: Manner) -> Time {
        let held = manner.hold.iter().chain(&self.held).copied().find(|(held, _)| *held == leg);
        held.map_or_else(Time::default, |(_, until)| until).max(self.board.services[leg].earliest)
    }

    /// Takes up a flight that holds a slot that the movement needs, if it carries less than `tail` could or a
    /// fault is at stake.
    fn oust(&mut self, movement: Movement, tail: AircraftId) -> bool {
        let (board, arriving) = (&self.board, movement.kind == Movements::Arrivals);
        let rivals = board.capacity.rivals(movement.time);
        let holds_slot = |leg: &&LegId| {
            let flight = &board.flights[**leg];
            let time = if arriving { flight.arrival } else { flight.departure };
            rivals.contains(time)
                && !flight.cancelled
                && board.services[**leg].may_cancel
                && !self.change.tails.contains(&flight.tail)
        };
        let legs = if arriving { &board.inbound } else { &board.outbound }[movement.airport].iter().filter(holds_slot);
        // Blurred, so that the same flight is not the one every time.
        let blur = |leg: LegId| 10 + ((leg.0 ^ self.moves_made).wrapping_mul(2_654_435_761) >> 16).cast_signed() % 10;
        let Some(&leg) = legs.min_by_key(|leg| self.load(**leg) * blur(**leg)) else { return false };
        let seats: i32 = self.objective.seats(board, leg, Flight { tail, ..board.flights[leg] }).iter().sum();
        if self.load(leg) >= seats && self.objective.score().faults == 0 {
            return false;
        }
        self.ousted.push((board.flights[leg].departure, board.flights[leg].tail, leg));
        self.lift(leg);
        true
    }

    fn take_off(&mut self, tail: AircraftId, leg: LegId, turned: Time, latest: Time, manner: Manner) -> Option<LegId> {
        let (service, before) = (self.board.services[leg], self.note(leg));
        let mut departure = turned.max(self.wanted(leg, manner));
        if !manner.hurry && !before.cancelled && departure < before.departure {
            departure = departure.max(self.boarded(leg).min(before.departure));
        }
        let expected = self.wanted(leg, manner).max(before.departure);
        let latest = manner
            .patience
            .filter(|_| service.planned.is_some() && !before.cancelled)
            .map_or(latest, |patience| latest.min(expected + patience));
        loop {
            let allowed = self.objective.earliest(&self.board, tail, leg, departure, !manner.new_crew);
            if allowed > latest {
                return None;
            }
            let [out, on] = service.movements(allowed, allowed + service.block);
            let refused =
                [out, on].into_iter().find_map(|movement| Some((movement, self.board.capacity.refusal(movement)?)));
            match refused.filter(|_| !service.is_pinned()) {
                Some((movement, _)) if self.ousted.len() < manner.barge && self.oust(movement, tail) => {}
                Some((movement, retry)) => departure = retry - (movement.time - allowed),
                None => break departure = allowed,
            }
        }
        let flight = Flight { departure, arrival: departure + service.block, tail, cancelled: false };
        self.board.put(leg, flight);
        if flight != before {
            self.retimed.push(leg);
        }
        Some(leg)
    }
}
