//! What changed flights do to the passengers, from a glance to the exact figure. Most moves end at an estimate.

use model::network::LegId;

use super::Objective;
use super::anneal::{Before, Search};
use super::seating::{Displaced, Group};

const SAMPLE: usize = 6;
/// Being this many minutes later is at least as bad as losing the flight, and being earlier by this many at most as good.
const AS_BAD_AS_LOST: i64 = 150;
const AS_GOOD_AS_FOUND: i64 = 30;

#[derive(Default)]
pub(super) struct Review {
    pub displaced: Vec<Displaced>,
    /// Groups that might now do better elsewhere, and what that might gain.
    pub hopeful: Vec<u32>,
    pub hope: i64,
}

impl<T: Objective> Search<T> {
    /// A low guess at the rise in the passengers' cost, from the loads alone.
    pub(super) fn at_a_glance(&self, moved: &[(LegId, Before)]) -> i64 {
        let upset = self.tuning.least_upset;
        let each = moved.iter().map(|&(leg, before)| {
            let flight = self.board.flights[leg];
            let (load, later) = (i64::from(self.load(leg)), i64::from(flight.departure - before.flight.departure));
            match () {
                () if flight.cancelled => load * upset,
                () if self.tuning.entangled
                    && (later < 0 || before.flight.cancelled || before.seats < self.seats[leg]) =>
                {
                    -self.at_stake(leg)
                }
                () if later >= 0 => load * (upset * later.min(AS_BAD_AS_LOST) / AS_BAD_AS_LOST),
                () => load * (upset * later / AS_GOOD_AS_FOUND),
            }
        });
        if upset == 0 { i64::MIN } else { each.sum() }
    }

    /// What those who are on a leg, or booked on it, cost now.
    fn at_stake(&self, leg: LegId) -> i64 {
        let seating = &self.seating;
        let booked =
            seating.booked_on.get(leg.index()).into_iter().flatten().flat_map(|party| seating.groups_of(*party));
        let elsewhere = booked.filter(|id| !seating.groups[*id as usize].route.legs().contains(&leg));
        let groups = seating.aboard[leg].iter().copied().chain(elsewhere).map(|id| &seating.groups[id as usize]);
        groups.map(|group| group.cost * i64::from(group.units)).sum()
    }

    /// Prices everyone on or booked on the moved legs again, and takes off those who lose their seats. Changes
    /// nothing, and gives `None`, if a sample of those shows that the move will cost more than `budget`.
    pub(super) fn review_seats(&mut self, moved: &[(LegId, Before)], budget: i64) -> Option<Review> {
        let (mut review, mut repriced, mut broken, mut rise) = (Review::default(), Vec::new(), Vec::new(), 0);
        let mut seen = std::mem::take(&mut self.seating.seen);
        let seating = &self.seating;
        for &(leg, before) in moved {
            let flight = self.board.flights[leg];
            let retimed = flight.cancelled || before.flight.cancelled || flight.departure != before.flight.departure;
            if !retimed && !self.objective.minds_swap(leg, before.flight.tail, flight.tail) {
                continue;
            }
            let booked = seating.booked_on.get(leg.index()).filter(|_| self.tuning.entangled || !flight.cancelled);
            let booked = booked.into_iter().flatten().flat_map(|party| seating.groups_of(*party));
            for (place, id) in seating.aboard[leg].iter().copied().chain(booked).enumerate() {
                let (group, on_board) = (&seating.groups[id as usize], place < seating.aboard[leg].len());
                let units = i64::from(group.units);
                if !on_board
                    && units > 0
                    && group.cost > 0
                    && !flight.cancelled
                    && seen[id as usize] != self.moves_made
                    && let Some(as_booked) =
                        self.price(group.party, &seating.party(id).booked).filter(|cost| *cost < group.cost)
                {
                    review.hopeful.push(id);
                    review.hope += (group.cost - as_booked) * units;
                }
                if units == 0
                    || !(on_board || self.tuning.entangled)
                    || std::mem::replace(&mut seen[id as usize], self.moves_made) == self.moves_made
                {
                    continue;
                }
                match self.price(group.party, &group.route) {
                    None => broken.push(id),
                    Some(cost) if cost == group.cost => {}
                    Some(cost) => {
                        repriced.push((id, cost));
                        rise += (cost - group.cost) * units;
                        if cost - group.cost > self.tuning.worth_a_look * i64::from(seating.party(id).size) {
                            review.hopeful.push(id);
                            review.hope += (cost - group.cost) * units / 2;
                        }
                    }
                }
            }
        }
        self.seating.seen = seen;
        let evicted: i32 = moved
            .iter()
            .filter(|(leg, _)| !self.board.flights[*leg].cancelled)
            .flat_map(|(leg, _)| self.seating.free[*leg])
            .map(|free| (-free).max(0))
            .sum();
        let budget = budget + review.hope - rise - i64::from(evicted) * self.tuning.least_upset;
        if self.least_loss(&broken) > budget {
            return None;
        }
        repriced.into_iter().for_each(|(id, cost)| self.set(id, Group { cost, ..self.seating.groups[id as usize] }));
        review.displaced =
            broken.into_iter().map(|id| self.displace(id, self.seating.groups[id as usize].units)).collect();
        for &(leg, _) in moved {
            (0..3).for_each(|cabin| self.make_room(leg, cabin, 0, &mut review.displaced));
        }
        Some(review)
    }

    /// An estimate on the low side: a few of the groups are routed as if each had the free seats to itself.
    fn least_loss(&mut self, broken: &[u32]) -> i64 {
        let heads = |search: &Self, id: u32| {
            i64::from(search.seating.groups[id as usize].units * search.seating.party(id).size)
        };
        let (all, stride) =
            (broken.iter().map(|id| heads(self, *id)).sum::<i64>(), broken.len().div_ceil(SAMPLE).max(1));
        let (mut sampled, mut loss) = (0, 0);
        for &id in broken.iter().step_by(stride) {
            let group = self.seating.groups[id as usize];
            let cost = self
                .better_route(id, self.stranding(group.party), false)
                .map_or_else(|| self.stranding(group.party), |(_, cost, _)| cost);
            (sampled, loss) = (sampled + heads(self, id), loss + (cost - group.cost) * i64::from(group.units));
        }
        loss + loss * 4 / 5 * (all - sampled) / sampled.max(1)
    }
}
