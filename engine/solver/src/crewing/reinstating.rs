//! Taking back the crew changes that a plan does not need, so that nobody is stood down or called out for nothing.

use std::collections::BTreeSet;

use model::finding::Verdicts;
use model::network::{CrewId, DutyId, LegId, Sector};
use model::plan::Work;
use model::time::Time;
use rules::checklist::Checklist;

use super::Crewing;
use crate::search::Score;

/// One change taken back may free another.
const MOST_PASSES: usize = 3;

impl Crewing<'_> {
    /// Changes no flight, takes no passenger's seat, and adds neither a breach nor a cost.
    pub fn reinstate(&mut self) {
        for _ in 0..MOST_PASSES {
            let mark = self.trail.len();
            for id in (0..self.operation.work.len()).map(DutyId::from) {
                if self.is_changed(id) {
                    self.reinstate_duty(id);
                }
            }
            if self.trail.len() == mark {
                return;
            }
        }
    }

    /// The rostered legs of a duty that fly without its member at work.
    pub fn lost_legs(&self, id: DutyId) -> Vec<LegId> {
        let (operation, duty) = (&self.operation, self.duty(id));
        let is_lost =
            |leg: &LegId| operation.flies(*leg) && operation.operating(*leg).all(|on| self.duty(on).crew != duty.crew);
        duty.sectors.iter().filter(|sector| !sector.positioning).map(|sector| sector.leg).filter(is_lost).collect()
    }

    fn reinstate_duty(&mut self, id: DutyId) {
        let (member, role) = (self.duty(id).crew, self.operation.member(id).role);
        self.attempt(member, |crewing| crewing.restore(id, Some(role)));
        self.attempt(member, |crewing| _ = crewing.follow(member));
        let mut kept = self.operation.work[id].sectors.clone();
        kept.retain(|sector| sector.positioning || !self.is_newcomer(id, sector.leg));
        if kept != self.operation.work[id].sectors {
            self.attempt(member, |crewing| crewing.arrange(id, kept));
        }
        let lost = self.lost_legs(id);
        for block in (1..=lost.len()).rev().flat_map(|length| lost.windows(length)) {
            let first_choices = self.stand_ins(id, block[0]).into_iter().map(Some).chain([None]);
            if first_choices
                .into_iter()
                .any(|first| self.attempt(member, |crewing| crewing.give_back(id, block, first)))
            {
                return;
            }
        }
    }

    fn is_newcomer(&self, id: DutyId, leg: LegId) -> bool {
        let is_own = |own: &DutyId| {
            let duty = self.duty(*own);
            duty.crew == self.duty(id).crew && duty.sectors.contains(&Sector { leg, positioning: false })
        };
        !self.situation().index.rostered_on[leg].iter().any(is_own)
    }

    /// Who may be working a leg in place of a duty's member, those of the same rank first.
    fn stand_ins(&self, id: DutyId, leg: LegId) -> Vec<DutyId> {
        let (operation, role) = (&self.operation, self.operation.member(id).role);
        let stands_in = |other: &DutyId| {
            operation.member(*other).role.is_pilot() == role.is_pilot() && self.is_newcomer(*other, leg)
        };
        let mut stand_ins: Vec<DutyId> = operation.operating(leg).filter(stands_in).collect();
        stand_ins.sort_by_key(|other| operation.member(*other).role != role);
        stand_ins
    }

    /// Puts a member back on their legs, and takes one stand-in off each: `first`, where that is one of them.
    fn give_back(&mut self, id: DutyId, block: &[LegId], first: Option<DutyId>) {
        let replaced = |leg: &LegId| {
            let stand_ins = self.stand_ins(id, *leg);
            Some((first.filter(|first| stand_ins.contains(first)).or(stand_ins.first().copied())?, *leg))
        };
        let mut relieved: Vec<(DutyId, LegId)> = block.iter().filter_map(replaced).collect();
        relieved.sort_unstable();
        let mut sectors = self.operation.work[id].sectors.clone();
        sectors.retain(|sector| !block.contains(&sector.leg));
        sectors.extend(block.iter().map(|&leg| Sector { leg, positioning: false }));
        self.arrange(id, sectors);
        for legs in relieved.chunk_by(|one, next| one.0 == next.0) {
            let (stand_in, mut kept) = (legs[0].0, self.operation.work[legs[0].0].sectors.clone());
            kept.retain(|sector| !legs.contains(&(stand_in, sector.leg)));
            self.arrange(stand_in, kept);
        }
        self.follow(self.duty(id).crew);
    }

    /// Makes a change for a member's sake, and says whether it stands.
    fn attempt(&mut self, member: CrewId, change: impl FnOnce(&mut Self)) -> bool {
        let (mark, faults) = (self.trail.len(), self.score(member).faults);
        change(self);
        if self.trail.len() == mark || self.score(member).faults > faults {
            self.undo_to(mark);
            return false;
        }
        let operation = &self.operation;
        let made: Vec<(DutyId, Work, Time)> =
            self.duties_since(mark).map(|id| (id, operation.work[id].clone(), self.free[id])).collect();
        let legs = BTreeSet::from_iter(self.legs_since(mark));
        let held = made.iter().flat_map(|(_, work, _)| &work.sectors).map(|sector| sector.leg);
        let duties = legs.iter().copied().chain(held).flat_map(|leg| &operation.crew_on[leg]);
        let members: BTreeSet<CrewId> =
            duties.chain(made.iter().map(|(id, ..)| id)).map(|id| self.duty(*id).crew).collect();
        let travellers =
            |crewing: &Self| Vec::from_iter(legs.iter().map(|leg| crewing.operation.extra_travellers(*leg)));
        let (after, seats_taken) = (self.account(&members, &legs), travellers(self));
        self.undo_to(mark);
        let stands = after <= self.account(&members, &legs)
            && seats_taken.into_iter().zip(travellers(self)).all(|(after, before)| after <= before);
        let differs = made.iter().any(|(id, work, _)| self.operation.work[*id] != *work);
        for (id, work, free) in made.into_iter().filter(|_| stands && differs) {
            self.set(id, work.sectors);
            self.set_times(id, work.report, free);
        }
        stands && differs
    }

    /// What these members, and the crews of these legs, break and cost.
    pub(super) fn account(&self, members: &BTreeSet<CrewId>, legs: &BTreeSet<LegId>) -> Score {
        let mut out = Verdicts::counting();
        for &leg in legs {
            Checklist::for_search().judge_leg(&self.operation, leg, &mut out);
        }
        let of_legs = legs.iter().fold(self.weigh(out.tally), |sum, leg| sum + self.unmet(*leg));
        members.iter().fold(of_legs, |sum, member| sum + self.score(*member))
    }
}
