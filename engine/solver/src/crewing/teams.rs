//! Members who work the same legs are relieved together, and by a crew that belongs together too.

use model::network::{DutyId, LegId, Role, Sector};
use rules::crew::complement;

use super::Crewing;

/// Someone who has taken over legs from the first member of a team.
pub(super) struct Relief {
    pub legs: Vec<LegId>,
    /// Those who worked with them until then.
    pub colleagues: Vec<DutyId>,
}

impl Crewing<'_> {
    /// Those with the same duty as this one, in the roster and in the plan. Of the standbys who share a period, the
    /// ones that follow in the roster come first, since a crew's members are mostly listed together.
    pub(super) fn colleagues(&self, id: DutyId) -> Vec<DutyId> {
        let (operation, own) = (&self.operation, self.duty(id));
        let is_alike = |other: &DutyId| {
            let duty = self.duty(*other);
            *other != id
                && (duty.kind, duty.airport, &duty.sectors) == (own.kind, own.airport, &own.sectors)
                && (!own.kind.is_standby() || (duty.start, duty.end) == (own.start, own.end))
                && operation.work[*other].sectors == operation.work[id].sectors
        };
        let mut alike: Vec<DutyId> = match (operation.work[id].sectors.first(), own.sectors.first()) {
            (Some(first), _) => operation.crew_on[first.leg].iter().copied().filter(is_alike).collect(),
            (_, Some(first)) => {
                self.situation().index.rostered_on[first.leg].iter().copied().filter(is_alike).collect()
            }
            _ => self.lookups.same_period(id).iter().copied().filter(is_alike).collect(),
        };
        let earlier = alike.partition_point(|other| *other < id);
        alike.rotate_left(earlier);
        alike
    }

    /// Relieves the rest of a team as its first member has been. False if one of them cannot be.
    pub(super) fn relieve_likewise(&mut self, team: &[DutyId], mut relief: Relief, choice: usize) -> bool {
        team.iter().all(|&giver| {
            let (role, mut kept) = (self.operation.member(giver).role, self.operation.work[giver].sectors.clone());
            kept.retain(|sector| !relief.legs.contains(&sector.leg));
            let place = relief.colleagues.iter().position(|id| self.operation.member(*id).role == role);
            let taker = place.map(|place| relief.colleagues.remove(place));
            self.arrange(giver, kept.clone());
            let is_idle = taker.is_none_or(|taker| self.operation.work[taker].sectors.is_empty());
            if role == Role::Cabin && is_idle && !relief.legs.iter().any(|leg| self.lacks_cabin_crew(*leg)) {
                return true;
            }
            let traded = taker.and_then(|taker| self.take_if_fit(taker, &relief.legs, true));
            if let Some(traded) = traded.as_ref().filter(|traded| !traded.is_empty()) {
                self.arrange(giver, [kept.as_slice(), traded].concat());
            }
            traded.is_some() || self.add_member(&relief.legs, role, choice)
        })
    }

    fn lacks_cabin_crew(&self, leg: LegId) -> bool {
        let operation = &self.operation;
        let on_board = operation.operating(leg).filter(|id| !operation.member(*id).role.is_pilot()).count();
        complement::minimum_cabin_crew(operation, leg).is_none_or(|least| (on_board as i32) < least)
    }

    /// Gives the legs that the taker gives up in return, unless taking these would break a rule.
    pub(super) fn take_if_fit(&mut self, taker: DutyId, legs: &[LegId], may_trade: bool) -> Option<Vec<Sector>> {
        let (mark, member) = (self.mark(), self.duty(taker).crew);
        let before = self.score(member).faults;
        let traded = self.take(taker, legs, may_trade);
        let fits = self.score(member).faults <= before && !self.situation().elsewhere.has_member(member);
        if !fits {
            self.undo_to(mark);
        }
        fits.then_some(traded)
    }

    /// Finds whoever these legs lack, from as few crews as it can.
    pub(crate) fn complete(&mut self, legs: &[LegId], choice: usize) {
        let mut colleagues: Vec<DutyId> = Vec::new();
        while let Some(role) = complement::missing(&self.operation, legs[0]) {
            let lacks = |leg: &&LegId| complement::missing(&self.operation, **leg) == Some(role);
            let legs: Vec<LegId> = legs.iter().take_while(lacks).copied().collect();
            let place = colleagues.iter().position(|id| self.operation.member(*id).role == role);
            if place.is_some_and(|place| self.take_if_fit(colleagues.remove(place), &legs, false).is_some()) {
                continue;
            }
            let Some(found) = self.find_member(&legs, role, choice) else { return };
            colleagues = found;
        }
    }
}
