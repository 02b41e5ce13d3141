//! Crews as a list of legs gives them, written into duties. The list holds no report times and no layovers, so each
//! member gets those that break the fewest rules, and then cost least.

use model::network::{CrewId, DutyId, DutyKind, LegId, Sector};
use model::time::{DAY, Minutes};

use super::Crewing;

/// How many duties along the roster a leg may go, counting those after layovers.
const REACH: usize = 3;
/// No duty takes a leg that leaves longer than this after its rostered end.
const LATEST_AFTER_END: Minutes = 2 * DAY;
const MOST_HANDOVERS: usize = 6;

/// All who work a leg, or all who travel on it.
pub struct Seat {
    pub leg: LegId,
    pub positioning: bool,
    pub members: Vec<CrewId>,
}

/// Sectors that go from one of a member's duties to another.
struct Handover {
    from: DutyId,
    to: DutyId,
    sectors: Vec<Sector>,
}

impl Crewing<'_> {
    /// Nobody is added or relieved beyond what is given.
    pub(crate) fn adopt(&mut self, seats: &[Seat]) {
        for Seat { leg, positioning, members } in seats {
            let sector = Sector { leg: *leg, positioning: *positioning };
            for id in self.operation.crew_on[*leg].clone() {
                if !members.contains(&self.duty(id).crew) {
                    self.edit(id, |sectors| sectors.retain(|other| *other != sector));
                }
            }
            for id in members.iter().filter_map(|member| self.duty_for(*member, *leg)).collect::<Vec<_>>() {
                if !self.operation.work[id].sectors.contains(&sector) {
                    self.edit(id, |sectors| {
                        sectors.retain(|other| other.leg != *leg);
                        sectors.push(sector);
                    });
                }
            }
        }
        let situation = self.situation();
        let mut members: Vec<CrewId> = (0..situation.network.crew.len()).map(CrewId::from).collect();
        members.retain(|member| self.operation.touches_member(*member));
        // The cabin crew's limit depends on when their pilots report.
        members.sort_by_key(|member| !situation.network.crew[*member].role.is_pilot());
        for member in members {
            situation.index.roster(member).for_each(|id| self.put_in_order(id));
            self.report(member);
            self.regroup(member);
        }
    }

    /// Puts the members whom a person has named on a leg. Those who work it stay for `length` legs of its crew's day, each
    /// in place of one of their rank.
    pub(crate) fn impose(&mut self, leg: LegId, length: usize) {
        let given = self.given.clone();
        let Some(given) = given.get(&leg).filter(|_| self.operation.flies(leg)) else { return };
        for (member, positioning) in Vec::from_iter(given.lacking(&self.operation, leg)) {
            let (Some(id), role) = (self.duty_for(member, leg), self.situation().network.crew[member].role) else {
                continue;
            };
            if positioning {
                let others = self.operation.work[id].sectors.iter().copied().filter(|sector| sector.leg != leg);
                self.arrange(id, others.chain([Sector { leg, positioning }]).collect());
                continue;
            }
            let is_replaced = |other: &DutyId| {
                self.operation.member(*other).role == role && !given.crew.contains(&(self.duty(*other).crew, false))
            };
            let replaced = self.operation.operating(leg).find(is_replaced);
            let rest = replaced.into_iter().flat_map(|other| self.ahead(other).skip_while(|it| *it != leg).skip(1));
            let block = Vec::from_iter([leg].into_iter().chain(rest).take(length));
            let traded = self.take(id, &block, true);
            if let Some(other) = replaced {
                let kept = self.operation.work[other].sectors.iter().copied().filter(|it| !block.contains(&it.leg));
                self.arrange(other, kept.chain(traded).collect());
            }
        }
    }

    /// The seats of every leg that a result lists.
    pub(super) fn seats(&self) -> Vec<Seat> {
        let operation = &self.operation;
        let seat = |leg: LegId, positioning: bool| {
            let holds = |id: &&DutyId| operation.work[**id].sectors.contains(&Sector { leg, positioning });
            let members = operation.crew_on[leg].iter().filter(holds).map(|id| self.duty(*id).crew);
            Seat { leg, positioning, members: members.collect() }
        };
        let listed = operation.legs().filter(|leg| operation.flies(*leg) && operation.is_changed(*leg));
        listed.flat_map(|leg| [seat(leg, false), seat(leg, true)]).collect()
    }

    fn edit(&mut self, id: DutyId, change: impl FnOnce(&mut Vec<Sector>)) {
        let mut sectors = self.operation.work[id].sectors.clone();
        change(&mut sectors);
        self.set(id, sectors);
    }

    /// The duty that the roster gives the leg, or else the nearest in time, ground duties last.
    fn duty_for(&self, member: CrewId, leg: LegId) -> Option<DutyId> {
        let (situation, departure) = (self.situation(), self.operation.flights[leg].departure);
        situation.index.roster(member).min_by_key(|id| {
            let duty = self.duty(*id);
            let apart = (duty.start - departure).max(duty.end.map_or(0, |end| departure - end)).max(0);
            (!situation.index.rostered_on[leg].contains(id), duty.kind == DutyKind::Ground, apart)
        })
    }

    /// A duty that holds just its rostered legs keeps the roster's order for those that are cancelled.
    fn put_in_order(&mut self, id: DutyId) {
        let (operation, rostered) = (&self.operation, &self.duty(id).sectors);
        if !operation.touches_duty(id) {
            return;
        }
        let (held, departure) = (&operation.work[id], |sector: &Sector| operation.flights[sector.leg].departure);
        let is_rostered = held.sectors.len() == rostered.len() && held.sectors.iter().all(|it| rostered.contains(it));
        let mut sectors = if is_rostered { rostered } else { &held.sectors }.clone();
        if !sectors.iter().filter(|sector| operation.flies(sector.leg)).is_sorted_by_key(departure) {
            sectors.sort_by_key(departure);
        }
        self.set(id, sectors);
    }

    /// Moves legs between the member's own duties for as long as that helps.
    fn regroup(&mut self, member: CrewId) {
        for _ in 0..MOST_HANDOVERS {
            let (mut least, mut best) = (self.score(member), None);
            let changed = self.situation().index.roster(member).filter(|id| self.is_changed(*id)).count();
            if self.is_clean(least) && changed < 2 {
                return;
            }
            for handover in self.handovers(member) {
                let mark = self.trail.len();
                self.hand_over(&handover);
                let score = self.score(member);
                self.undo_to(mark);
                if score < least {
                    (least, best) = (score, Some(handover));
                }
            }
            let Some(best) = best else { return };
            self.hand_over(&best);
        }
    }

    /// The end of a duty to a later one, or its beginning to an earlier one.
    fn handovers(&self, member: CrewId) -> Vec<Handover> {
        let (situation, operation, mut handovers) = (self.situation(), &self.operation, Vec::new());
        for from in situation.index.roster(member).filter(|id| operation.touches_duty(*id)) {
            let flown: Vec<Sector> = operation.sectors(from).collect();
            let near = |to: &DutyId| *to != from && to.index().abs_diff(from.index()) <= REACH;
            for to in situation.index.roster(member).filter(near) {
                for place in 0..flown.len() {
                    let sectors = if to > from { &flown[place..] } else { &flown[..=place] };
                    if self.might_take(to, sectors[0].leg) {
                        handovers.push(Handover { from, to, sectors: sectors.to_vec() });
                    }
                }
            }
        }
        handovers
    }

    /// Spares the rules what is plainly out of the question.
    fn might_take(&self, id: DutyId, leg: LegId) -> bool {
        let (duty, departure) = (self.duty(id), self.operation.flights[leg].departure);
        let rostered = self.duty(DutyId::from(id.index() - usize::from(duty.after_layover)));
        let is_near = departure >= rostered.start && rostered.end.is_none_or(|end| departure - end <= LATEST_AFTER_END);
        let is_due = !duty.after_layover || self.has_time_to_rest(id, leg);
        is_near && is_due && duty.kind != DutyKind::Ground && !self.situation().has_left(leg)
    }

    fn hand_over(&mut self, Handover { from, to, sectors }: &Handover) {
        self.edit(*from, |held| held.retain(|sector| !sectors.contains(sector)));
        self.edit(*to, |held| held.extend(sectors));
        self.put_in_order(*to);
        self.report(self.duty(*to).crew);
    }
}
