//! The search's state and its loop, which cools as it goes and remembers the best plan seen.

use fastrand::Rng;
use model::network::{AircraftId, LegId};
use model::plan::Flight;
use model::time::{Minutes, Time};

use super::board::{Board, Seats};
use super::decode::{Manner, ProposedRotation};
use super::seating::{Group, Party, Route, Seating};
use super::trouble::Trouble;
use super::{Change, Objective, Score};

/// How many other aircraft one move may retime for the sake of their crews.
pub(super) const MOST_KNOCK_ONS: usize = 12;
/// How often one move may time legs again that its own changes of crew have left waiting.
pub(super) const MOST_RETIMINGS: usize = 4;
/// The way back to the best plan is kept as a trail until it is this long, and then as a copy.
const LONGEST_TRAIL: usize = 400_000;
/// The last of the time takes only what improves.
const COLD_FROM: f64 = 0.97;
const MOST_INSISTENT: i64 = 10_000;

/// In hundredths of the currency.
#[derive(Clone, Copy)]
pub struct Heat {
    pub start: f64,
    pub end: f64,
    /// The price of one fault while searching.
    pub fault: i64,
}

/// What suits one kind of problem. The shares run from 0 to 1.
#[derive(Clone, Default)]
pub struct Tuning {
    /// The share of moves that start from any leg, in trouble or not.
    pub roaming: f32,
    /// The share that add a flight for passengers, and that may bridge a gap with one.
    pub adding: f32,
    pub bridging: f32,
    /// The share that fetch an idle aircraft from another airport, and that send one to where it is wanted.
    pub fetching: f32,
    pub errands: f32,
    /// The share in which an aircraft that cannot come back does not go out.
    pub staying: f32,
    /// The share that may take slots from other aircraft.
    pub barging: f32,
    /// Of those, the share that do nothing else.
    pub queueing: f32,
    /// The share that are the objective's own, and that move passengers alone.
    pub own: f32,
    pub passengers: f32,
    /// While the plan has faults, the share that start from those.
    pub urgency: f32,
    /// Passengers are cheap to move a few at a time, so their moves run at this share of the heat.
    pub passenger_heat: f64,
    /// A passenger whose trip gets this much dearer looks for another.
    pub worth_a_look: i64,
    /// A trip's cost also depends on the legs that it was booked on, and rises in steps.
    pub entangled: bool,
    /// An aircraft may fly its round trips in another order.
    pub reordering: bool,
    /// A fault gets dearer for as long as the plan has one.
    pub insistent: bool,
    /// About the least that a passenger who loses a flight costs. Zero if moves are not to be dismissed by that.
    pub least_upset: i64,
    /// In the first plan, a leg that would be this late is cancelled instead.
    pub first_patience: Option<Minutes>,
    /// Connections worth holding for, with the time that each needs.
    pub connections: Vec<(LegId, LegId, Minutes)>,
}

/// What the first plan changes on the board that it is given.
#[derive(Default)]
pub struct Wishes {
    /// Each of these aircraft's legs after its fixed ones. They are timed afresh, in this order.
    pub rotations: Vec<(AircraftId, Vec<LegId>)>,
    /// Legs that are not to leave before a time.
    pub held: Vec<(LegId, Time)>,
}

/// A leg as it was before the move.
#[derive(Clone, Copy)]
pub(super) struct Before {
    pub flight: Flight,
    pub seats: Seats,
}

#[derive(Clone)]
pub(super) enum Undo {
    Flight {
        leg: LegId,
        flight: Flight,
        seats: Seats,
        cost: i64,
    },
    Rotation(AircraftId, Vec<LegId>),
    Group(u32, Group),
    /// The last service was added.
    Opened,
}

#[derive(Clone)]
pub struct Search<T: Objective> {
    pub objective: T,
    pub board: Board,
    pub rng: Rng,
    pub tuning: Tuning,
    pub(super) seating: Seating,
    pub(super) trouble: Trouble,
    pub(super) seats: Vec<Seats>,
    pub(super) flight_costs: Vec<i64>,
    flight_cost: i64,
    pub(super) extras: i64,
    insistence: i64,
    best: Score,
    copy_of_best: Option<Box<Self>>,
    /// Leads back to the best plan, unless there is a copy of that.
    pub(super) trail: Vec<Undo>,
    /// Counts from 1, and stamps what each move has looked at.
    pub(super) moves_made: u32,
    /// What the moves have taken, counting a slow one as several.
    pub(super) effort: u64,
    /// While a trial lasts, the legs that its moves start from.
    pub(super) focus: Vec<LegId>,
    // The move in hand: the legs that it has taken up, each as it was, and where each is in that list.
    pub(super) lifted: Vec<(LegId, Flight)>,
    pub(super) lifted_at: Vec<u32>,
    pub(super) retimed: Vec<LegId>,
    pub(super) ousted: Vec<(Time, AircraftId, LegId)>,
    /// Legs that are not to leave before a time.
    pub(super) held: Vec<(LegId, Time)>,
    pub(super) spoken_for: Vec<LegId>,
    pub(super) change: Change,
}

impl<T: Objective> Search<T> {
    /// Times the wishes, and then seats the passengers.
    pub fn new(
        objective: T,
        board: Board,
        parties: Vec<Party>,
        tuning: Tuning,
        Wishes { rotations, held }: Wishes,
    ) -> Self {
        let legs = board.services.len();
        let mut search = Self {
            rng: Rng::with_seed(0),
            seating: Seating::new(parties, &vec![[0; 3]; legs]),
            trouble: Trouble::default(),
            seats: vec![[0; 3]; legs],
            flight_costs: vec![0; legs],
            flight_cost: 0,
            extras: 0,
            insistence: 1,
            best: Score::default(),
            copy_of_best: None,
            trail: Vec::new(),
            moves_made: 1,
            effort: 0,
            focus: Vec::new(),
            lifted: Vec::new(),
            lifted_at: vec![0; legs],
            retimed: Vec::new(),
            spoken_for: Vec::new(),
            held: Vec::new(),
            ousted: Vec::new(),
            change: Change::default(),
            objective,
            board,
            tuning,
        };
        (0..legs).map(LegId::from).for_each(|leg| search.publish(leg, search.board.services[leg].cancelled()));
        for (tail, legs) in rotations {
            let mark = search.begin();
            search.held.extend(held.iter().filter(|(leg, _)| legs.contains(leg)));
            let wishes = ProposedRotation { tail, keep: search.board.flown[tail], legs, then: 0 };
            let manner = Manner {
                hurry: true,
                stay: search.tuning.staying > 0.0,
                new_crew: search.tuning.first_patience.is_some(),
                patience: search.tuning.first_patience,
                ..Manner::default()
            };
            if !search.lay_out(vec![wishes], manner) {
                search.undo_to(mark);
            }
        }
        search.seat_everyone();
        search.best = search.score();
        search.forget();
        search.survey();
        search
    }

    /// Times rotations, and then whatever waits for them, before anyone is seated.
    fn lay_out(&mut self, mut wishes: Vec<ProposedRotation>, manner: Manner) -> bool {
        for _ in 0..MOST_RETIMINGS {
            let decoded = self.decode(&wishes, manner, 20 * MOST_KNOCK_ONS);
            self.publish_lifted();
            if !decoded {
                return false;
            }
            self.objective.prepare(&self.board, &self.change);
            let reseated = self.objective.settle(&self.board, &self.change, None);
            reseated.into_iter().for_each(|leg| self.publish(leg, self.board.flights[leg]));
            wishes = self.waiting_rotations();
            if wishes.is_empty() || manner.new_crew {
                break;
            }
            self.begin();
        }
        true
    }

    pub fn effort(&self) -> u64 {
        self.effort
    }

    pub fn score(&self) -> Score {
        self.objective.score() + Score::costing(self.flight_cost + self.seating.cost)
    }

    /// Each party's units and their route, in order of party.
    pub fn routes(&self, party: usize) -> impl Iterator<Item = (i32, Route)> {
        let groups = self.seating.groups_of(party as u32).map(|id| &self.seating.groups[id as usize]);
        groups.filter(|group| group.units > 0).map(|group| (group.units, group.route))
    }

    pub fn best(&self) -> Score {
        self.best
    }

    /// Anneals while `progress`, which is given the moves made and the best score, says how far along the cooling
    /// is, from 0 to 1. Gives the number of moves.
    pub(crate) fn anneal(&mut self, heat: Heat, mut progress: impl FnMut(u64, Score) -> Option<f64>) -> u64 {
        let (mut temperature, mut made, mut accepted, start) = (heat.start, 0, 0, self.effort);
        let mut next_look = start;
        let survey_after = (self.seating.groups.len() + 8 * self.board.services.len()) as u64 / 40 + 8;
        loop {
            if self.effort >= next_look {
                next_look = self.effort + 32;
                let Some(along) = progress(self.effort - start, self.best) else { return self.effort - start };
                temperature = if along > COLD_FROM { 0.0 } else { heat.start * (heat.end / heat.start).powf(along) };
            }
            made += 1;
            if self.tuning.insistent && made % 256 == 0 && self.score().faults > 0 {
                self.insistence = (self.insistence + self.insistence / 4 + 1).min(MOST_INSISTENT);
            }
            let moved = self.step(temperature, heat.fault * self.insistence);
            accepted += u64::from(moved);
            if accepted > 0 && (made % survey_after == 0 || accepted * 4 > self.troubled_legs() as u64) {
                accepted = 0;
                self.survey();
            }
            if moved {
                self.keep();
            }
        }
    }

    /// After a move that stands: sees to it that the way back to the best plan is not lost.
    pub(super) fn keep(&mut self) {
        if self.score() < self.best {
            (self.best, self.copy_of_best) = (self.score(), None);
            self.forget();
        } else if self.copy_of_best.is_some() || self.trail.len() > LONGEST_TRAIL {
            if self.copy_of_best.is_none() {
                let mut copy = Box::new(self.clone());
                copy.undo_to(Default::default());
                copy.trail.shrink_to_fit();
                self.copy_of_best = Some(copy);
            }
            self.forget();
        }
    }

    /// Counts the best plan afresh from the present one.
    pub(crate) fn start_over(&mut self) {
        (self.best, self.copy_of_best) = (self.score(), None);
        self.forget();
    }

    /// Leaves its own plan for the other's.
    pub(crate) fn copy_plan(&mut self, other: &Self) {
        *self = Self { rng: self.rng.clone(), effort: self.effort, ..other.clone() };
    }

    pub(crate) fn return_to_best(&mut self) {
        match self.copy_of_best.take() {
            Some(copy) => *self = Self { rng: self.rng.clone(), effort: self.effort, ..*copy },
            None => self.undo_to(Default::default()),
        }
        self.survey();
    }

    pub(super) fn begin(&mut self) -> (usize, T::Mark) {
        self.moves_made = self.moves_made.wrapping_add(1);
        self.spoken_for.clear();
        self.held.clear();
        self.change.legs.clear();
        self.change.tails.clear();
        (self.trail.len(), self.objective.mark())
    }

    /// Prices the legs that the decoder changed, and shows them to passengers. Gives each as it was.
    pub(super) fn publish_lifted(&mut self) -> Vec<(LegId, Before)> {
        let mut moved = Vec::with_capacity(self.lifted.len());
        for place in 0..self.lifted.len() {
            let (leg, flight) = self.lifted[place];
            if self.board.flights[leg] != flight {
                moved.push((leg, Before { flight, seats: self.seats[leg] }));
                self.publish(leg, flight);
                self.change.legs.push(leg);
            }
        }
        self.lifted.clear();
        moved
    }

    pub(super) fn load(&self, leg: LegId) -> i32 {
        (0..3).map(|cabin| self.seats[leg][cabin] - self.seating.free[leg][cabin]).sum()
    }

    pub(super) fn publish(&mut self, leg: LegId, before: Flight) {
        let flight = self.board.flights[leg];
        let seats = if flight.cancelled { [0; 3] } else { self.objective.seats(&self.board, leg, flight) };
        self.trail.push(Undo::Flight { leg, flight: before, seats: self.seats[leg], cost: self.flight_costs[leg] });
        self.account(leg, before, seats, self.objective.flight_cost(&self.board, leg, flight));
    }

    fn account(&mut self, leg: LegId, before: Flight, seats: Seats, cost: i64) {
        let had = std::mem::replace(&mut self.seats[leg], seats);
        (0..3).for_each(|cabin| self.seating.free[leg][cabin] += seats[cabin] - had[cabin]);
        self.flight_cost += cost - std::mem::replace(&mut self.flight_costs[leg], cost);
        if self.board.services[leg].planned.is_none() {
            self.extras += i64::from(before.cancelled) - i64::from(self.board.flights[leg].cancelled);
        }
        self.board.list(leg, before, seats);
    }

    pub(super) fn undo_to(&mut self, (length, mark): (usize, T::Mark)) {
        while let Some(undo) = (self.trail.len() > length).then(|| self.trail.pop()).flatten() {
            match undo {
                Undo::Flight { leg, flight, seats, cost } => {
                    let undone = self.board.flights[leg];
                    self.board.put(leg, flight);
                    self.account(leg, undone, seats, cost);
                }
                Undo::Opened => self.close_last(),
                Undo::Rotation(tail, rotation) => self.board.rotations[tail] = rotation,
                Undo::Group(id, group) => drop(self.seating.put(id, group)),
            }
        }
        self.objective.undo_to(mark);
    }

    fn forget(&mut self) {
        self.trail.clear();
        self.objective.forget();
    }
}
