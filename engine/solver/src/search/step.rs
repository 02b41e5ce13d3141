//! One move: made, priced exactly unless it is plainly hopeless, and kept or undone.

use model::network::{AircraftId, LegId};
use model::time::HOUR;

use super::anneal::{Before, MOST_KNOCK_ONS, MOST_RETIMINGS, Search};
use super::decode::{Manner, ProposedRotation};
use super::{Objective, OwnMove, Score};

const MOST_BUMPED: i32 = 30;

/// What one move is held to.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    /// By how much it may raise the cost, with faults and extra flights at these prices.
    pub allowance: i64,
    pub fault: i64,
    pub extra: i64,
    /// The chance that it moves passengers alone.
    pub passengers: f32,
}

impl<T: Objective> Search<T> {
    /// Whether the move was kept. The rise that it may cost is drawn first, so that a bad move can stop early.
    pub(super) fn step(&mut self, temperature: f64, fault: i64) -> bool {
        let allowance = -temperature * self.rng.f64().max(1e-9).ln();
        let passengers = if self.focus.is_empty() { self.tuning.passengers } else { 0.0 };
        // Unpriced, extra flights multiply while it is hot.
        let terms = Terms { allowance: allowance as i64, fault, extra: (2.0 * temperature) as i64, passengers };
        self.step_within(terms)
    }

    pub(super) fn step_within(&mut self, terms: Terms) -> bool {
        let (mark, draw) = (self.begin(), self.rng.f32());
        self.effort += 1;
        let kept = if draw < terms.passengers {
            self.move_passengers(self.seating.cost + (terms.allowance as f64 * self.tuning.passenger_heat) as i64)
        } else {
            let weigh =
                |search: &Self, score: Score| score.cost + score.faults * terms.fault + search.extras * terms.extra;
            let ceiling = weigh(self, self.score()) + terms.allowance;
            let proposal = if draw > 1.0 - self.tuning.own { self.own_move(terms.fault) } else { self.propose() };
            proposal.is_some_and(|(wishes, manner)| {
                self.move_aircraft(&wishes, manner, |search, score| ceiling - weigh(search, score))
            })
        };
        if !kept {
            self.undo_to(mark);
        }
        kept
    }

    fn own_move(&mut self, fault: i64) -> Option<(Vec<ProposedRotation>, Manner)> {
        let mut legs = vec![self.troubled_leg()?];
        let others = [0, 0, 0, 0, 0, 1, 2, 8][self.rng.usize(..8)].min(self.troubled_legs() / 4);
        (0..others).for_each(|_| legs.extend(self.troubled_leg()));
        let OwnMove { legs, effort, is_tentative } = self.objective.own_move(&self.board, &legs, fault, &mut self.rng);
        self.effort += effort;
        let patience = self.rng.bool().then(|| [2 * HOUR, 4 * HOUR][self.rng.usize(..2)]);
        let manner = Manner {
            hurry: is_tentative || self.rng.bool(),
            new_crew: is_tentative,
            insist: true,
            stay: true,
            patience,
            ..Manner::default()
        };
        (!legs.is_empty()).then(|| (self.retiming(legs), manner))
    }

    /// The rotations as they are, from the first of these legs in each to the last.
    fn retiming(&self, legs: Vec<LegId>) -> Vec<ProposedRotation> {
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
        wishes.collect()
    }

    /// Those with a leg that now leaves too soon for the objective, or waits for nothing.
    pub(super) fn waiting_rotations(&mut self) -> Vec<ProposedRotation> {
        let mut legs = self.objective.take_mistimed();
        legs.retain(|leg| {
            self.board.find(*leg).is_some_and(|(tail, place)| self.is_mistimed(tail, place, Manner::default()))
        });
        self.retiming(legs)
    }

    /// `spare` says how much more a score could cost and still be accepted.
    pub(super) fn move_aircraft(
        &mut self,
        wishes: &[ProposedRotation],
        manner: Manner,
        spare: impl Fn(&Self, Score) -> i64,
    ) -> bool {
        let decoded = self.decode(wishes, manner, MOST_KNOCK_ONS);
        let mut moved = self.publish_lifted();
        let gain = self.objective.prepare(&self.board, &self.change);
        if !decoded || (moved.is_empty() && gain == Score::default()) {
            return false;
        }
        // With a fault at stake, little would be dismissed for its passengers, so the objective has the first word.
        if gain.faults == 0 || self.tuning.own == 0.0 {
            if !self.look_after(&moved, manner, |search| spare(search, search.score() - gain)) {
                return false;
            }
            moved.clear();
        }
        self.settle(&mut moved, manner, &spare)
            && (moved.is_empty() || self.look_after(&moved, manner, |search| spare(search, search.score())))
            && spare(self, self.score()) >= 0
    }

    /// Has the objective catch up, and times whatever that leaves waiting. Adds the legs that change to `moved`.
    fn settle(
        &mut self,
        moved: &mut Vec<(LegId, Before)>,
        manner: Manner,
        spare: impl Fn(&Self, Score) -> i64,
    ) -> bool {
        let knock_on = Manner { hold: manner.hold, patience: manner.patience, stay: manner.stay, ..Manner::default() };
        let note = |moved: &mut Vec<(LegId, Before)>, more: (LegId, Before)| {
            moved.extend(moved.iter().all(|(leg, _)| *leg != more.0).then_some(more));
        };
        for round in 0..=MOST_RETIMINGS {
            let choice = self.rng.usize(..1 << 16) * usize::from(self.rng.bool());
            for leg in self.objective.settle(&self.board, &self.change, Some(choice)) {
                let before = Before { flight: self.board.flights[leg], seats: self.seats[leg] };
                self.publish(leg, before.flight);
                if self.seats[leg] != before.seats {
                    note(moved, (leg, before));
                }
            }
            let wishes = self.waiting_rotations();
            if wishes.is_empty() || round == MOST_RETIMINGS {
                break;
            }
            self.begin();
            let decoded = self.decode(&wishes, knock_on, MOST_KNOCK_ONS);
            self.publish_lifted().into_iter().for_each(|more| note(moved, more));
            let gain = self.objective.prepare(&self.board, &self.change);
            if !decoded || (manner.hold.is_none() && self.at_a_glance(moved) > spare(self, self.score() - gain)) {
                return false;
            }
            if self.change.legs.is_empty() {
                break;
            }
        }
        self.moves_made = self.moves_made.wrapping_add(1);
        true
    }

    /// Moves passengers to suit changed legs. False as soon as it is plain that they cost more than is `spare`.
    fn look_after(&mut self, moved: &[(LegId, Before)], manner: Manner, spare: impl Fn(&Self) -> i64) -> bool {
        let prizes: Vec<i64> = moved.iter().map(|&(leg, before)| self.prize(leg, before)).collect();
        let prize = prizes.iter().sum::<i64>();
        if manner.hold.is_none() && self.at_a_glance(moved) > spare(self) + prize {
            return false;
        }
        let Some(review) = self.review_seats(moved, spare(self) + prize) else { return false };
        let limit = self.seating.cost + spare(self) + prize + review.hope;
        if limit < self.seating.cost || !self.reseat(review.displaced, limit, false) {
            return false;
        }
        review.hopeful.into_iter().for_each(|id| self.improve(id, false));
        if spare(self) + prize < 0 {
            return false;
        }
        moved.iter().zip(prizes).filter(|(_, prize)| *prize > 0).for_each(|((leg, _), _)| self.fill(*leg));
        spare(self) >= 0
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
