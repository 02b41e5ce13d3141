//! A crew that runs out of hours away from base rests there, and flies on in a new duty.

use model::network::{DutyId, LegId, Sector};
use model::time::{HOUR, Minutes};

use super::Crewing;

/// No scheme allows a shorter rest, so the rules need not be asked.
const SHORTEST_LAYOVER: Minutes = 8 * HOUR;

impl Crewing<'_> {
    /// The duty that may follow this one after a layover.
    fn after_layover(&self, id: DutyId) -> Option<DutyId> {
        let next = self.situation().network.duties.get(id.index() + 1)?;
        next.after_layover.then(|| DutyId::from(id.index() + 1))
    }

    /// Ends a duty before `leg`, and puts that and the legs after it into a new one. The leg must then wait for it.
    pub(crate) fn lay_over(&mut self, id: DutyId, leg: LegId) {
        let (operation, work) = (&self.operation, &self.operation.work[id]);
        let base = operation.member(id).base;
        let next = self.after_layover(id).filter(|next| !self.is_changed(*next));
        let place = work.sectors.iter().position(|sector| sector.leg == leg);
        let (Some(next), Some(place)) = (next, place) else { return };
        if operation.leg(leg).origin == base || !operation.flies(leg) || self.situation().has_left(leg) {
            return;
        }
        let (before, after) = work.sectors.split_at(place);
        let (before, after) = (before.to_vec(), after.to_vec());
        self.set(id, before);
        self.set(next, after);
        self.follow(self.duty(id).crew);
    }

    /// Whether the duty after a layover could hold a leg, going by when the duty before it began.
    pub(super) fn has_time_to_rest(&self, id: DutyId, leg: LegId) -> bool {
        self.operation.flights[leg].departure - self.duty(DutyId::from(id.index() - 1)).report >= SHORTEST_LAYOVER
    }

    /// Lays the member over wherever the duty's legs leave the longest wait.
    pub(super) fn lay_over_at_longest_wait(&mut self, id: DutyId) {
        let (operation, mut landed) = (&self.operation, self.operation.work[id].report);
        let wait = |sector: Sector| {
            let flight = operation.flights[sector.leg];
            (flight.departure - std::mem::replace(&mut landed, flight.arrival), sector.leg)
        };
        if let Some((_, leg)) = operation.sectors(id).map(wait).max().filter(|(wait, _)| *wait >= SHORTEST_LAYOVER) {
            self.lay_over(id, leg);
        }
    }

    /// The last leg of a duty that leaves from somewhere other than the member's base.
    pub(crate) fn last_stop(&self, id: DutyId) -> Option<LegId> {
        self.ahead(id).filter(|leg| self.operation.leg(*leg).origin != self.operation.member(id).base).last()
    }

    /// With nothing left to fly after the rest, the legs go back to the duty that they came from.
    pub(super) fn end_layover(&mut self, id: DutyId) {
        let (before, held) = (DutyId::from(id.index() - 1), self.operation.work[id].sectors.clone());
        let mut sectors = self.operation.work[before].sectors.clone();
        let returns = |sector: &Sector| self.duty(before).sectors.contains(sector) && !sectors.contains(sector);
        let returned: Vec<Sector> = held.into_iter().filter(returns).collect();
        sectors.extend(returned);
        self.set(id, Vec::new());
        self.set(before, sectors);
    }
}
