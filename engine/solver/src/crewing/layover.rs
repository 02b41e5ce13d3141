//! A crew that runs out of hours away from base rests there, and flies on in a new duty.

use model::network::{DutyId, LegId, Sector};
use model::plan::Work;
use model::situation;
use model::time::{HOUR, Minutes, Time};
use rules::crew;

use super::Crewing;

/// No scheme allows a shorter rest, so the rules need not be asked.
const SHORTEST_LAYOVER: Minutes = 8 * HOUR;

impl Crewing<'_> {
    /// The duty that may follow this one after a layover.
    fn after_layover(&self, id: DutyId) -> Option<DutyId> {
        let next = self.situation().network.duties.get(id.index() + 1)?;
        next.after_layover.then(|| DutyId::from(id.index() + 1))
    }

    /// The earliest report for a duty that follows a layover.
    pub(super) fn rested(&self, id: DutyId) -> Time {
        let notice = situation::call_out(self.situation(), self.duty(id)).0;
        crew::rested_at(&self.operation, id).map_or(notice, |rested| rested.max(notice))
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
        let (before, after) = (Work { report: work.report, sectors: before.to_vec() }, after.to_vec());
        self.set(id, before);
        self.set(next, Work { report: Time::NEVER, sectors: after });
        self.follow_first_leg(id);
        self.follow_first_leg(next);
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

    /// With nothing left to fly after the rest, the legs go back to the duty that they came from.
    pub(super) fn end_layover(&mut self, id: DutyId) {
        let (before, held) = (DutyId::from(id.index() - 1), self.operation.work[id].sectors.clone());
        let mut work = self.operation.work[before].clone();
        let returns = |sector: &Sector| self.duty(before).sectors.contains(sector) && !work.sectors.contains(sector);
        let returned: Vec<Sector> = held.into_iter().filter(returns).collect();
        work.sectors.extend(returned);
        self.set(id, Work { report: self.duty(id).report, sectors: Vec::new() });
        self.set(before, work);
    }
}
