//! The search: simulated annealing over aircraft and passengers together. It knows no rule and no price; [`Objective`]
//! brings those. A move only edits the lists of legs that one or two aircraft wish to fly. One decoder times the
//! lists, passengers are moved to suit, and a trail undoes it all if the result is not accepted.

mod anneal;
mod board;
mod capacity;
mod decode;
mod graft;
mod moves;
mod review;
mod routing;
mod seating;
mod settling;
mod step;
mod threads;
mod trial;
mod trouble;

use std::ops::{Add, AddAssign, Sub};

use fastrand::Rng;
use model::network::{AircraftId, AirportId, LegId};
use model::plan::Flight;
use model::time::{Minutes, Time};

pub use self::anneal::{Heat, Search, Tuning, Wishes};
pub use self::board::{Board, Seats, Service};
pub use self::capacity::AirportCapacity;
pub use self::seating::{Party, Route};
pub use self::threads::{in_parallel, together};
pub use self::trial::Trials;

/// Fewer faults always beat a lower cost. The cost is in hundredths of the currency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub faults: i64,
    pub cost: i64,
}

impl Score {
    pub(crate) fn costing(cost: i64) -> Self {
        Self { faults: 0, cost }
    }
}

impl Add for Score {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { faults: self.faults + other.faults, cost: self.cost + other.cost }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Score {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { faults: self.faults - other.faults, cost: self.cost - other.cost }
    }
}

/// What a move has changed.
#[derive(Clone, Default)]
pub struct Change {
    pub legs: Vec<LegId>,
    pub tails: Vec<AircraftId>,
}

#[derive(Default)]
pub struct OwnMove {
    /// To be timed again. Empty if it did nothing.
    pub legs: Vec<LegId>,
    /// What it took, as a number of ordinary moves.
    pub effort: u64,
    /// They are not to wait for what the objective has now given them, in the hope that it finds something else.
    pub is_tentative: bool,
}

/// An aircraft that ought to be somewhere else.
pub struct Errand {
    pub tail: AircraftId,
    pub airport: AirportId,
    pub by: Time,
}

/// The rules and prices of a problem. Whatever they keep beyond flights and passengers, such as crew, they keep up
/// to date in `prepare` and `settle`, and undo on request.
pub trait Objective: Clone {
    type Mark: Copy + Default;

    fn may_fly(&self, board: &Board, tail: AircraftId, leg: LegId) -> bool;
    /// The ground time before `next`, or `None` if the aircraft is somewhere else.
    fn turn(&self, board: &Board, tail: AircraftId, before: Option<LegId>, next: LegId) -> Option<Minutes>;
    /// A departure no sooner than `from` that the aircraft allows, and its present crew if it is to keep them.
    fn earliest(&self, board: &Board, tail: AircraftId, leg: LegId, from: Time, keep_crew: bool) -> Time;
    /// A flight that may be added between two airports, beyond those that the board began with.
    fn extra(&self, origin: AirportId, destination: AirportId) -> Option<Service>;
    fn seats(&self, board: &Board, leg: LegId, flight: Flight) -> Seats;
    fn flight_cost(&self, board: &Board, leg: LegId, flight: Flight) -> i64;
    fn connection(&self, board: &Board, party: usize, before: LegId, next: LegId) -> Minutes;
    /// For each unit of the party. An empty route strands them, and `None` forbids the route.
    fn trip_cost(&self, board: &Board, party: usize, route: &Route) -> Option<i64>;

    /// Whether a change of a leg's aircraft can change what its passengers' trips cost.
    fn minds_swap(&self, _leg: LegId, _from: AircraftId, _to: AircraftId) -> bool {
        false
    }
    /// Legs that wait for something other than an aircraft that `leg` brings.
    fn followers(&self, _board: &Board, _leg: LegId) -> Vec<LegId> {
        Vec::new()
    }
    /// Catches up with the board as far as that is quick, and gives the most by which `settle` could lower the score.
    fn prepare(&mut self, board: &Board, change: &Change) -> Score;
    /// Does the slow rest for a move that may be kept, and gives the legs whose seats that alters. With a random
    /// `choice`, it also tries to mend what the move has broken.
    fn settle(&mut self, _board: &Board, _change: &Change, _choice: Option<usize>) -> Vec<LegId> {
        Vec::new()
    }
    /// The legs that what it has settled may have made too early, or needlessly late.
    fn take_mistimed(&mut self) -> Vec<LegId> {
        Vec::new()
    }
    /// Of all that is not a flight's or a trip's cost.
    fn score(&self) -> Score;
    /// The legs at which that score arises.
    fn troubles(&self, board: &Board) -> Vec<LegId>;
    fn errand(&self, board: &Board, rng: &mut Rng) -> Option<Errand>;
    /// Changes something of its own near the first of `legs`, at this price for a fault.
    fn own_move(&mut self, _board: &Board, _legs: &[LegId], _fault: i64, _rng: &mut Rng) -> OwnMove {
        OwnMove::default()
    }
    /// Takes back its own changes to these legs.
    fn restore(&mut self, _legs: &[LegId]) {}
    /// Sets of legs at which it differs from another plan, of which it can only take over all or none.
    fn ties(&self, _other: &Self) -> Vec<Vec<LegId>> {
        Vec::new()
    }
    fn take_over(&mut self, _other: &Self, _legs: &[LegId]) {}

    fn mark(&self) -> Self::Mark;
    fn undo_to(&mut self, mark: Self::Mark);
    /// Nothing so far will be undone, so marks start again from the default.
    fn forget(&mut self);
}
