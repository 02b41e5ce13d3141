//! One move: made, priced exactly unless it is plainly hopeless, and kept or undone.

use model::network::AircraftId;

use super::anneal::{MOST_KNOCK_ONS, Search};
use super::decode::{Manner, ProposedRotation};
use super::{Objective, Score};

/// Passengers are cheap to move a few at a time, so their moves run colder.
const PASSENGER_HEAT: f64 = 0.03;
const MOST_BUMPED: i32 = 30;

impl<T: Objective> Search<T> {
    /// Whether the move was kept. The rise that it may cost is drawn first, so that a bad move can stop early.
    pub(super) fn step(&mut self, temperature: f64, fault: i64) -> bool {
        let (mark, draw) = (self.begin(), self.rng.f32());
        let allowance = -temperature * self.rng.f64().max(1e-9).ln();
        let kept = if draw < self.tuning.passengers {
            self.move_passengers(self.seating.cost + (allowance * PASSENGER_HEAT) as i64)
        } else {
            // Unpriced, extra flights multiply while it is hot.
            let weigh = |search: &Self, score: Score| {
                score.cost + score.faults * fault + search.extras * (2.0 * temperature) as i64
            };
            let ceiling = weigh(self, self.score()) + allowance as i64;
            let proposal = if draw > 1.0 - self.tuning.own { self.own_move() } else { self.propose() };
            proposal.is_some_and(|(wishes, manner)| {
                self.move_aircraft(&wishes, manner, |search, score| ceiling - weigh(search, score))
            })
        };
        if !kept {
            self.undo_to(mark);
        }
        kept
    }

    fn own_move(&mut self) -> Option<(Vec<ProposedRotation>, Manner)> {
        let leg = self.troubled_leg()?;
        let legs = self.objective.own_move(leg, &mut self.rng);
        let mut places: Vec<(AircraftId, usize)> = legs.iter().filter_map(|leg| self.board.find(*leg)).collect();
        places.sort_unstable();
        let wishes = places.chunk_by(|one, next| one.0 == next.0).map(|places| {
            let ((tail, keep), (_, last)) = (places[0], places[places.len() - 1]);
            ProposedRotation {
                tail,
                keep,
                legs: self.board.rotations[tail][keep..=last].to_vec(),
                then: self.board.rotations[tail].len() - last - 1,
            }
        });
        (!legs.is_empty()).then(|| (wishes.collect(), Manner::default()))
    }

    /// `spare` says how much more a score could cost and still be accepted.
    pub(super) fn move_aircraft(
        &mut self,
        wishes: &[ProposedRotation],
        manner: Manner,
        spare: impl Fn(&Self, Score) -> i64,
    ) -> bool {
        let decoded = self.decode(wishes, manner, MOST_KNOCK_ONS);
        let moved = self.publish_lifted();
        let gain = self.objective.prepare(&self.board, &self.change);
        if !decoded || (moved.is_empty() && gain == Score::default()) {
            return false;
        }
        let prizes: Vec<i64> = moved.iter().map(|&(leg, before)| self.prize(leg, before)).collect();
        let prize = prizes.iter().sum::<i64>();
        if manner.hold.is_none() && self.at_a_glance(&moved) > spare(self, self.score() - gain) + prize {
            return false;
        }
        let Some(review) = self.review_seats(&moved, spare(self, self.score() - gain) + prize) else { return false };
        let limit = self.seating.cost + spare(self, self.score() - gain) + prize + review.hope;
        if limit < self.seating.cost || !self.reseat(review.displaced, limit, false) {
            return false;
        }
        review.hopeful.into_iter().for_each(|id| self.improve(id, false));
        if spare(self, self.score() - gain) + prize < 0 {
            return false;
        }
        moved.iter().zip(prizes).filter(|(_, prize)| *prize > 0).for_each(|((leg, _), _)| self.fill(*leg));
        if spare(self, self.score() - gain) < 0 {
            return false;
        }
        let reseated =
            self.objective.settle(&self.board, &self.change, self.rng.usize(..1 << 16) * usize::from(self.rng.bool()));
        let mut displaced = Vec::new();
        for leg in reseated {
            self.publish(leg, self.board.flights[leg]);
            (0..3).for_each(|cabin| self.make_room(leg, cabin, 0, &mut displaced));
        }
        self.reseat(displaced, i64::MAX, false) && spare(self, self.score()) >= 0
    }

    /// An unhappy group looks further afield, or takes other passengers' seats and lets them look instead.
    fn move_passengers(&mut self, ceiling: i64) -> bool {
        let (Some(id), before) = (self.unhappy_group(), self.seating.cost) else { return false };
        if self.rng.u8(..3) == 0 {
            self.improve(id, true);
            return self.seating.cost < before;
        }
        let (group, size) = (self.seating.groups[id as usize], self.seating.party(id).size);
        let share = self.rng.i64(40..=110);
        let Some((route, cost)) =
            self.dream_route(group.party, group.cost, share).filter(|(route, _)| *route != group.route)
        else {
            return false;
        };
        let wanted = if self.rng.u8(..4) > 0 { group.units.min(MOST_BUMPED) } else { self.rng.i32(1..=group.units) };
        self.unseat(id, wanted);
        let (mut displaced, mut full) = (Vec::new(), Vec::new());
        for (leg, cabin) in route.seats() {
            full.extend((self.seating.free[leg][cabin] < wanted * size).then_some((leg, cabin)));
            self.make_room(leg, cabin, wanted * size, &mut displaced);
        }
        if self.seating.room(&route, size) < wanted {
            return false;
        }
        self.seat(group.party, wanted, route, cost);
        self.reseat(displaced, i64::MAX, false);
        let loss = (self.seating.cost - before + (group.cost - cost) * i64::from(wanted))
            / i64::from(wanted * size)
            / full.len().max(1) as i64;
        for (leg, cabin) in full {
            let toll = &mut self.seating.tolls[leg][cabin];
            *toll = toll.midpoint(loss.max(0));
        }
        // A trade that gains nothing only splits groups, which slows every later move.
        self.seating.cost + self.tuning.worth_a_look / 3 <= ceiling && self.seating.cost != before
    }
}
