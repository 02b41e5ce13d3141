//! The duties that a team could work instead, each judged by the crew rules and priced with the waits that it causes.

use model::network::{DutyId, LegId, Sector, Subject};
use model::plan::Flight;
use model::time::{HOUR, Minutes, Time};
use rules::cost::{Bill, operating, passengers};
use rules::roster::travel::starts_at;

use super::Crewing;
use crate::search::Score;

/// No leg is made to wait longer than this for a new crew.
const LONGEST_WAIT: Minutes = 8 * HOUR;
/// Nor longer than this for a crew that only helps out on its way.
const USUAL_WAIT: Minutes = HOUR;
/// No scheme allows a longer duty without a third pilot, so the rules need not be asked.
const LONGEST_DUTY: Minutes = 16 * HOUR;
/// A wait for today's legs can put off tomorrow's, and those the next day's.
const DAYS_AHEAD: usize = 3;

/// The first departure, no sooner than a time, that a leg's aircraft and airports allow.
pub(super) type Room<'r> = &'r dyn Fn(LegId, Time) -> Time;

/// Flights as they were before they were moved for the sake of argument.
#[derive(Default)]
pub(super) struct Moved(Vec<(LegId, Flight)>);

impl Crewing<'_> {
    pub(super) fn shift(&mut self, leg: LegId, departure: Time, moved: &mut Moved) {
        let flight = self.operation.flights[leg];
        moved.0.push((leg, flight));
        self.operation.flights[leg] = Flight { departure, arrival: departure + flight.span().minutes(), ..flight };
    }

    pub(super) fn shift_back(&mut self, moved: Moved) {
        moved.0.into_iter().rev().for_each(|(leg, flight)| self.operation.flights[leg] = flight);
    }

    /// When a leg's aircraft has turned.
    pub(super) fn turned(&self, leg: LegId) -> Time {
        let (operation, tail) = (&self.operation, self.operation.flights[leg].tail);
        let before = operation.rotations[tail].iter().copied().take_while(|other| *other != leg).last();
        let ground = self.situation().turn(tail, before, leg).unwrap_or(0);
        before.map_or_else(Time::default, |before| operation.flights[before].arrival + ground)
    }

    /// The lists of legs for a duty: what it has with a stretch left out, and with one of `runs` fitted in.
    pub(super) fn choices(&self, id: DutyId, runs: &[(&[LegId], bool)]) -> Vec<Vec<LegId>> {
        let (operation, own) = (&self.operation, Vec::from_iter(self.ahead(id)));
        let mut choices = vec![own.clone()];
        for first in 0..own.len() {
            choices.extend((first + 1..=own.len()).map(|end| [&own[..first], &own[end..]].concat()));
        }
        let flown =
            operation.sectors(id).map(|sector| sector.leg).take_while(|leg| self.situation().has_left(*leg)).last();
        let start = flown.map_or_else(|| starts_at(operation, id), |leg| operation.leg(leg).destination);
        let ready = flown.map_or(self.free[id], |leg| operation.flights[leg].arrival);
        let began = if self.duty(id).report <= self.situation().now && !self.duty(id).kind.is_standby() {
            self.duty(id).report
        } else {
            Time::NEVER
        };
        for &(run, is_urgent) in runs.iter().filter(|(run, _)| run.iter().all(|leg| !own.contains(leg))) {
            let (first, last) = (run[0], run[run.len() - 1]);
            let (leaves, lands) = (operation.flights[first].departure, operation.flights[last].arrival);
            let patience = if is_urgent { LONGEST_WAIT } else { USUAL_WAIT };
            let is_rated = |leg: &LegId| self.lookups.is_rated(self.duty(id).crew, operation.flights[*leg].tail);
            if ready > leaves + patience || lands - began > LONGEST_DUTY || !run.iter().all(is_rated) {
                continue;
            }
            let place = |kept: usize| own[..kept].last().map_or(start, |leg| operation.leg(*leg).destination);
            let in_time = own.partition_point(|leg| operation.flights[*leg].arrival <= leaves + USUAL_WAIT / 2);
            let mut kept: Vec<usize> =
                (0..=in_time).filter(|kept| place(*kept) == operation.leg(first).origin).collect();
            if kept.is_empty() && is_urgent {
                kept.push(in_time);
            }
            let goes_on = own.iter().position(|leg| {
                operation.leg(*leg).origin == operation.leg(last).destination
                    && operation.flights[*leg].departure + USUAL_WAIT / 2 >= lands
            });
            for kept in kept.into_iter().rev().take(2) {
                let ends = goes_on.filter(|next| *next >= kept).into_iter().chain([own.len()]);
                choices.extend(ends.map(|next| [&own[..kept], run, &own[next..]].concat()));
            }
        }
        choices.retain(|legs| {
            let span = legs.first().zip(legs.last());
            *legs == own
                || span.is_none_or(|(first, last)| {
                    operation.flights[*last].arrival - operation.flights[*first].departure < LONGEST_DUTY
                        || legs.len() == 1
                })
        });
        choices
    }

    /// Has a duty work these legs in place of those that it has ahead.
    pub(super) fn assign(&mut self, id: DutyId, legs: &[LegId]) {
        let (operation, rostered) = (&self.operation, &self.duty(id).sectors);
        let stays = |sector: &Sector| {
            let is_behind = !operation.flies(sector.leg) || self.situation().has_left(sector.leg);
            is_behind || (sector.positioning && !legs.contains(&sector.leg))
        };
        let mut sectors: Vec<Sector> = operation.work[id].sectors.iter().copied().filter(stays).collect();
        sectors.extend(legs.iter().map(|&leg| Sector { leg, positioning: false }));
        let is_rostered = sectors.len() == rostered.len() && sectors.iter().all(|sector| rostered.contains(sector));
        let joined = self.joined_up(id, sectors, LONGEST_WAIT);
        self.set(id, if is_rostered && joined.len() == rostered.len() { rostered.clone() } else { joined });
    }

    /// Puts off the member's legs until they can be on board, from this duty on.
    pub(super) fn wait_for(&mut self, id: DutyId, room: Room, moved: &mut Moved) -> Score {
        let (member, mut score) = (self.duty(id).crew, None);
        for next in self.lookups.live(member).filter(|next| *next >= id).take(2 * DAYS_AHEAD) {
            let (before, mut is_late) = (moved.0.len(), false);
            for place in 0..self.operation.work[next].sectors.len() {
                let leg = self.operation.work[next].sectors[place].leg;
                let flight = self.operation.flights[leg];
                if flight.cancelled || self.situation().has_left(leg) || !self.is_waited_for(next, leg) {
                    continue;
                }
                let ready = self.on_board(&self.operation.flights, next, leg, flight.tail);
                let ready = if is_late { ready.max(self.turned(leg)) } else { ready };
                if ready > flight.departure {
                    self.shift(leg, room(leg, ready).min(ready + LONGEST_DUTY), moved);
                    is_late = true;
                }
            }
            if is_late && next == id {
                self.set(id, self.joined_up(id, self.operation.work[id].sectors.clone(), LONGEST_WAIT));
            }
            if score.is_none() || moved.0.len() > before {
                score = Some(self.follow(member));
            }
        }
        score.unwrap_or_default()
    }

    /// What one member breaks and costs by working these legs, and an estimate of what the waiting costs.
    pub(super) fn try_out(&mut self, id: DutyId, legs: &[LegId], room: Room) -> (Score, i64) {
        let (mark, mut moved) = (self.mark(), Moved::default());
        self.assign(id, legs);
        let score = self.wait_for(id, room, &mut moved);
        let own: i64 = moved.0.iter().map(|&(leg, before)| self.price_of_wait(leg, before)).sum();
        // Another aircraft may take what follows, so it counts half.
        let (waited, mut knock_on) = (moved.0.len(), 0);
        for place in 0..waited {
            let mut leg = moved.0[place].0;
            while let Some(next) =
                self.next_on_aircraft(leg).filter(|next| self.turned(*next) > self.operation.flights[*next].departure)
            {
                let before = self.operation.flights[next];
                self.shift(next, self.turned(next), &mut moved);
                (leg, knock_on) = (next, knock_on + self.price_of_wait(next, before) / 2);
            }
        }
        self.shift_back(moved);
        self.undo_to(mark);
        (score, own + knock_on)
    }

    fn next_on_aircraft(&self, leg: LegId) -> Option<LegId> {
        let rotation = &self.operation.rotations[self.operation.flights[leg].tail];
        rotation.iter().copied().skip_while(|other| *other != leg).nth(1)
    }

    /// For a usual load, since passengers are only routed once the crews are chosen.
    fn price_of_wait(&self, leg: LegId, before: Flight) -> i64 {
        let situation = self.situation();
        let price = |flight: Flight| {
            let mut bill = Bill::default();
            operating::charge_flight(situation, leg, flight, &mut bill);
            let is_booked = situation.network.keeps(Subject::Bookings) && situation.index.booked[leg] > 0;
            bill.total().0 + if is_booked { passengers::estimate(situation, leg, flight).0 } else { 0 }
        };
        price(self.operation.flights[leg]) - price(before)
    }
}
