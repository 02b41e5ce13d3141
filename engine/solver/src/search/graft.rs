//! Taking over what another search has done better, so that threads add up their gains.

use model::network::{AircraftId, AirportId, LegId};
use model::time::Time;

use super::Objective;
use super::anneal::Search;
use super::board::Board;
use super::decode::{Manner, ProposedRotation};

/// A graft of more aircraft than this is hardly ever better as a whole.
const MOST_AIRCRAFT: usize = 8;

/// A flight in terms that two searches share. Each numbers its extra flights in its own way.
fn identity(board: &Board, leg: LegId) -> (Option<LegId>, AirportId, AirportId, Time) {
    let service = &board.services[leg];
    (service.planned.map(|_| leg), service.origin, service.destination, board.flights[leg].departure)
}

/// How many legs two rotations have in common, from one end.
fn in_common<'a>(
    own: (&Board, impl Iterator<Item = &'a LegId>),
    other: (&Board, impl Iterator<Item = &'a LegId>),
) -> usize {
    own.1.zip(other.1).take_while(|(mine, theirs)| identity(own.0, **mine) == identity(other.0, **theirs)).count()
}

impl<T: Objective> Search<T> {
    /// Tries the donor's rotations for each set of aircraft that have traded legs only among themselves.
    pub(super) fn graft(&mut self, donor: &Board, fault: i64) {
        let mut tried = vec![false; donor.rotations.len()];
        for first in (0..tried.len()).map(AircraftId::from) {
            let (mut tails, mut next) = (Vec::new(), vec![first]);
            while let Some(tail) = next.pop() {
                if !std::mem::replace(&mut tried[tail], true) {
                    tails.push(tail);
                    for (one, other) in [(donor, &self.board), (&self.board, donor)] {
                        let planned = one.rotations[tail].iter().filter(|leg| one.services[**leg].planned.is_some());
                        next.extend(
                            planned
                                .map(|leg| other.flights[*leg])
                                .filter(|flight| !flight.cancelled)
                                .map(|flight| flight.tail),
                        );
                    }
                }
            }
            if tails.len() > MOST_AIRCRAFT {
                continue;
            }
            let (mark, before) = (self.begin(), self.score());
            let wishes: Vec<ProposedRotation> = tails.into_iter().filter_map(|tail| self.copy(donor, tail)).collect();
            let spare = |_: &Self, score: super::Score| (before - score).cost + (before - score).faults * fault - 1;
            if !wishes.is_empty() && self.move_aircraft(&wishes, Manner { hurry: true, ..Manner::default() }, spare) {
                self.keep();
            } else {
                self.undo_to(mark);
            }
        }
        self.survey();
    }

    fn copy(&mut self, donor: &Board, tail: AircraftId) -> Option<ProposedRotation> {
        let (board, own, other) = (&self.board, &self.board.rotations[tail], &donor.rotations[tail]);
        let keep = in_common((board, own.iter()), (donor, other.iter()));
        let then = in_common((board, own[keep..].iter().rev()), (donor, other[keep..].iter().rev()));
        if own.len() == keep && other.len() == keep {
            return None;
        }
        let mut legs = Vec::new();
        for &leg in &other[keep..other.len() - then] {
            let (planned, origin, destination, departure) = identity(donor, leg);
            let leg = planned.or_else(|| self.extra(origin, destination))?;
            self.held.push((leg, departure));
            legs.push(leg);
        }
        Some(ProposedRotation { tail, keep, legs, then })
    }
}
