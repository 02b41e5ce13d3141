//! Taking over what another search has done better, so that threads add up their gains.

use model::network::{AircraftId, AirportId, LegId};
use model::time::Time;

use super::Objective;
use super::anneal::Search;
use super::board::Board;
use super::decode::{Manner, ProposedRotation};

/// A graft of more aircraft than this is hardly ever better as a whole.
const MOST_AIRCRAFT: usize = 16;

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
    /// Tries the donor's way for each set of aircraft that have traded legs, or crews, only among themselves.
    pub(crate) fn graft(&mut self, donor: &Self, fault: i64) {
        let ties = self.objective.ties(&donor.objective);
        let mut tied: Vec<Vec<usize>> = vec![Vec::new(); donor.board.rotations.len()];
        let tails_of =
            |leg: LegId| [self.board.flights[leg], donor.board.flights[leg]].into_iter().filter(|it| !it.cancelled);
        let tails_of = |legs: &Vec<LegId>| Vec::from_iter(legs.iter().copied().flat_map(tails_of).map(|it| it.tail));
        let ties: Vec<(Vec<AircraftId>, Vec<LegId>)> = ties.into_iter().map(|legs| (tails_of(&legs), legs)).collect();
        ties.iter().enumerate().for_each(|(tie, (tails, _))| tails.iter().for_each(|tail| tied[*tail].push(tie)));
        let (mut tried, mut taken) = (vec![false; tied.len()], vec![false; ties.len()]);
        for first in (0..tried.len()).map(AircraftId::from) {
            let (mut tails, mut legs, mut next) = (Vec::new(), Vec::new(), vec![first]);
            while let Some(tail) = next.pop() {
                if std::mem::replace(&mut tried[tail], true) {
                    continue;
                }
                tails.push(tail);
                for (one, other) in [(&donor.board, &self.board), (&self.board, &donor.board)] {
                    let planned = one.rotations[tail].iter().filter(|leg| one.services[**leg].planned.is_some());
                    let flights = planned.map(|leg| other.flights[*leg]).filter(|flight| !flight.cancelled);
                    next.extend(flights.map(|flight| flight.tail));
                }
                for &tie in tied[tail].iter().filter(|tie| !std::mem::replace(&mut taken[**tie], true)) {
                    next.extend(&ties[tie].0);
                    legs.extend(&ties[tie].1);
                }
            }
            if (1..=MOST_AIRCRAFT).contains(&tails.len()) {
                self.try_graft(donor, tails, &legs, fault);
            }
        }
        self.survey();
    }

    fn try_graft(&mut self, donor: &Self, tails: Vec<AircraftId>, legs: &[LegId], fault: i64) {
        let (mark, before) = (self.begin(), self.score());
        let wishes: Vec<ProposedRotation> =
            tails.into_iter().filter_map(|tail| self.copy(&donor.board, tail)).collect();
        self.objective.take_over(&donor.objective, legs);
        let spare = |_: &Self, score: super::Score| (before - score).cost + (before - score).faults * fault - 1;
        let manner = Manner { hurry: true, new_crew: true, ..Manner::default() };
        if !(wishes.is_empty() && legs.is_empty()) && self.move_aircraft(&wishes, manner, spare) {
            self.keep();
        } else {
            self.undo_to(mark);
        }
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
