//! The search's moves that start from a crew and not from an aircraft.

use fastrand::Rng;
use model::network::DutyId;

use super::{Crewing, Replanning};
use crate::search::OwnMove;

/// Pricing this many duties takes about as long as an ordinary move.
const DUTIES_PER_MOVE: u64 = 8;

impl Crewing<'_> {
    /// A leg's crew get their own legs back, rest before it, hand it over, or are planned anew with those around them.
    pub(crate) fn vary(&mut self, replanning: Replanning, is_urgent: bool, rng: &mut Rng) -> OwnMove {
        let (leg, operation, mut made) = (replanning.legs[0], &self.operation, OwnMove::default());
        let rostered =
            operation.situation.index.rostered_on[leg].iter().filter(|id| !operation.crew_on[leg].contains(id));
        let duties: Vec<DutyId> = operation.crew_on[leg].iter().chain(rostered).copied().collect();
        let any = rng.choice(&duties).copied();
        // Sometimes it is done for one rank alone.
        let role = any.filter(|_| rng.u8(..8) == 0).map(|id| operation.member(id).role);
        match rng.u8(..if is_urgent { 9 } else { 7 }) {
            _ if self.unmet(leg).faults > 0 => self.impose(leg, rng.usize(1..=4)),
            draw @ 0..2 => {
                let is_meant = |id: &DutyId| draw == 0 || role.is_some() || any == Some(*id);
                duties.into_iter().filter(is_meant).for_each(|id| self.restore(id, role));
                made.is_tentative = rng.bool();
            }
            2..4 => {
                let senior = operation.operating(leg).min_by_key(|id| operation.member(*id).role);
                if let Some(giver) = if role.is_some() { any } else { senior } {
                    self.relieve_of(giver, leg, role.is_none(), rng.usize(..1 << 16));
                }
            }
            4..6 => made.effort = self.replan(replanning, rng) as u64 / DUTIES_PER_MOVE,
            _ => {
                let stop = any.and_then(|id| self.last_stop(id)).filter(|_| rng.bool()).unwrap_or(leg);
                duties.into_iter().for_each(|id| self.lay_over(id, stop));
            }
        }
        made
    }
}
