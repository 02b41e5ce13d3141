//! Changes to who works what, judged by the crew rules and undone at will. The solver mends crews with them, and
//! the crew agent tries them to say what would cure a breach.

mod duties;
mod given;
mod layover;
mod lookups;
mod memory;
mod moves;
mod neighbourhood;
mod partition;
mod positioning;
mod reinstating;
mod relief;
mod reports;
mod teams;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::replace;
use std::sync::Arc;

use model::finding::{Tally, Verdicts};
use model::money::Money;
use model::network::{CrewId, Duty, DutyId, LegId, Role, Sector, Subject, numbered};
use model::operation::Operation;
use model::plan::{Aim, Flight, Plan};
use model::situation::{Given, Situation};
use model::time::Time;
use rules::checklist::Checklist;
use rules::cost::{Bill, operating};

pub(crate) use self::given::Seat;
use self::lookups::Lookups;
use self::memory::Memory;
pub(crate) use self::partition::Replanning;
use crate::search::Score;

/// What a search that allows consents adds for each, and for each minute asked for, so that it asks for little.
const CONSENT: Money = Money::whole(400);
const CONSENT_MINUTE: Money = Money::whole(5);
/// A breach counts this many faults, and one more for each six minutes that it is over.
pub(crate) const BREACH: i64 = 100;
const MINUTES_PER_FAULT: i64 = 6;
/// The same for a finished plan, in which no saving on crew is worth a consent.
const LAST_RESORT: Money = Money::whole(1_000_000_000);

/// A tangle of more duties than this is hardly ever better undone as a whole.
const MOST_RESTORED: usize = 32;
const MOST_SETTLINGS: usize = 3;

/// Whose consent a search may rely on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consents {
    Nobody,
    /// An airport, a slot coordinator or maintenance control, but no commander.
    Offices,
    Anybody,
}

/// What a duty had before a change.
#[derive(Clone)]
enum Undo {
    Sectors(DutyId, Vec<Sector>),
    Times { id: DutyId, report: Time, free: Time },
}

#[derive(Clone)]
pub struct Crewing<'a> {
    pub operation: Operation<'a>,
    /// By duty: the earliest report that rest, absence and notice allow.
    free: Vec<Time>,
    trail: Vec<Undo>,
    lookups: Arc<Lookups>,
    memory: Memory,
    pub(crate) consents: Consents,
    /// What one of those counts as. Any other is a breach.
    consent: Money,
    pub(crate) given: Arc<BTreeMap<LegId, Given>>,
}

/// A search's flights and crews, without the crew changes that they do not need, and with the duties and reports
/// that their list of legs would be given. The search's own stay if those would break more.
pub(crate) fn settled(mut operation: Operation) -> Operation {
    let situation = operation.situation;
    for id in operation.legs() {
        if !operation.flies(id) {
            operation.flights[id] = Flight { cancelled: true, ..Flight::scheduled(operation.leg(id)) };
        }
    }
    if !situation.network.keeps(Subject::Crew) {
        return operation;
    }
    let mut searched = Crewing::finishing(operation);
    searched.reinstate();
    let members = (0..situation.network.crew.len()).map(CrewId::from).collect();
    // Other duties and reports may leave a change needless that was not before.
    for round in 1..=MOST_SETTLINGS {
        let flights = Plan { work: Vec::new(), ..searched.operation.plan(Aim::Own) };
        let mut listed = Crewing::finishing(Operation::new(situation, &flights));
        listed.adopt(&searched.seats());
        let legs: BTreeSet<LegId> = listed.operation.legs().filter(|leg| searched.operation.is_changed(*leg)).collect();
        let breaks = |crewing: &Crewing| {
            let score = crewing.account(&members, &legs);
            (score.faults > 0, score.cost >= LAST_RESORT.0)
        };
        if breaks(&listed) > breaks(&searched) {
            break;
        }
        searched = Crewing::finishing(listed.operation);
        if round < MOST_SETTLINGS {
            searched.reinstate();
        }
        if searched.mark() == 0 {
            break;
        }
    }
    searched.operation
}

impl<'a> Crewing<'a> {
    pub fn new(operation: Operation<'a>, consents: Consents) -> Self {
        let (lookups, given) = (Lookups::new(operation.situation), operation.situation.constraints.given.clone());
        let free = numbered(&operation.work).map(|(id, _)| reports::before_any_change(&operation, id)).collect();
        let (lookups, given, memory) = (lookups.into(), given.into(), Memory::default());
        Self { operation, free, trail: Vec::new(), lookups, memory, consents, consent: CONSENT, given }
    }

    /// For a plan whose flights are fixed: a consent is better than a breach, and worse than any cost.
    pub fn finishing(operation: Operation<'a>) -> Self {
        Self { consent: LAST_RESORT, ..Self::new(operation, Consents::Anybody) }
    }

    fn situation(&self) -> &'a Situation {
        self.operation.situation
    }

    pub fn duty(&self, id: DutyId) -> &'a Duty {
        &self.situation().network.duties[id]
    }

    /// Of aircraft and legs. The minutes give the search a slope.
    pub(crate) fn weigh(&self, tally: Tally) -> Score {
        self.weigh_if(self.consents >= Consents::Offices, tally)
    }

    fn weigh_if(&self, may_ask: bool, Tally { breaches, consents, minutes_over }: Tally) -> Score {
        let (breaches, consents) = if may_ask { (breaches, consents) } else { (breaches + consents, 0) };
        match breaches {
            0 => Score::costing((self.consent * consents + CONSENT_MINUTE * minutes_over).0),
            _ => Score {
                faults: i64::from(breaches) * BREACH + i64::from(minutes_over) / MINUTES_PER_FAULT,
                cost: (self.consent * consents).0,
            },
        }
    }

    /// What a leg lacks of what a person has given for it.
    pub(crate) fn unmet(&self, leg: LegId) -> Score {
        Score {
            faults: self.given.get(&leg).map_or(0, |given| given.unmet(&self.operation, leg) as i64 * BREACH),
            cost: 0,
        }
    }

    pub fn score(&self, member: CrewId) -> Score {
        self.memory.verdict(&self.operation, member, || self.judge(member))
    }

    /// With neither a breach nor a consent.
    fn is_clean(&self, score: Score) -> bool {
        score.faults == 0 && (self.consents < Consents::Anybody || score.cost < self.consent.0)
    }

    fn judge(&self, member: CrewId) -> Score {
        let (mut verdicts, mut bill) = (Verdicts::counting(), Bill::default());
        let expenses = Checklist::for_search().judge_member(&self.operation, member, &mut verdicts);
        operating::charge_member(&self.operation, member, expenses, &mut bill);
        self.weigh_if(self.consents == Consents::Anybody, verdicts.tally) + Score::costing(bill.total().0)
    }

    fn set(&mut self, id: DutyId, sectors: Vec<Sector>) {
        if sectors != self.operation.work[id].sectors {
            let before = self.operation.set_sectors(id, sectors);
            self.trail.push(Undo::Sectors(id, before));
        }
    }

    fn set_times(&mut self, id: DutyId, report: Time, free: Time) {
        let before = (replace(&mut self.operation.work[id].report, report), replace(&mut self.free[id], free));
        if before != (report, free) {
            self.trail.push(Undo::Times { id, report: before.0, free: before.1 });
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo_to(&mut self, mark: usize) {
        while let Some(undo) = (self.trail.len() > mark).then(|| self.trail.pop()).flatten() {
            match undo {
                Undo::Sectors(id, sectors) => drop(self.operation.set_sectors(id, sectors)),
                Undo::Times { id, report, free } => (self.operation.work[id].report, self.free[id]) = (report, free),
            }
        }
    }

    pub(crate) fn forget(&mut self) {
        self.trail.clear();
    }

    /// The duties changed since a mark.
    pub(crate) fn duties_since(&self, mark: usize) -> impl Iterator<Item = DutyId> {
        self.trail[mark..].iter().map(|(Undo::Sectors(id, _) | Undo::Times { id, .. })| *id)
    }

    /// The legs that have gained or lost a member since a mark, with repeats.
    pub(crate) fn legs_since(&self, mark: usize) -> Vec<LegId> {
        let mut legs = Vec::new();
        for undo in &self.trail[mark..] {
            if let Undo::Sectors(id, before) = undo {
                legs.extend(before.iter().chain(&self.operation.work[*id].sectors).map(|sector| sector.leg));
            }
        }
        legs
    }

    pub fn is_changed(&self, id: DutyId) -> bool {
        let (duty, work) = (self.duty(id), &self.operation.work[id]);
        work.report != duty.report || work.sectors != duty.sectors
    }

    /// The legs still to leave that a duty works.
    fn ahead(&self, id: DutyId) -> impl Iterator<Item = LegId> {
        let worked = self.operation.sectors(id).filter(|sector| !sector.positioning).map(|sector| sector.leg);
        worked.filter(|leg| !self.situation().has_left(*leg))
    }

    /// Gives a duty, and every duty that has traded legs with it, what the roster gave them. With a `role`, the
    /// rest of their crews stay as they are.
    pub(crate) fn restore(&mut self, id: DutyId, role: Option<Role>) {
        let mark = self.mark();
        self.give_rostered_legs(id, role, mark + MOST_RESTORED);
        if self.mark() < mark + MOST_RESTORED { self.follow_changes(mark) } else { self.undo_to(mark) }
    }

    /// Stops when the trail is `longest`.
    fn give_rostered_legs(&mut self, id: DutyId, role: Option<Role>, longest: usize) {
        let (duty, held) = (self.duty(id), &self.operation.work[id].sectors);
        if *held == duty.sectors
            || self.mark() >= longest
            || role.is_some_and(|role| role != self.operation.member(id).role)
        {
            return;
        }
        let held = held.clone();
        self.set(id, duty.sectors.clone());
        for sector in
            held.iter().chain(&duty.sectors).filter(|sector| held.contains(sector) != duty.sectors.contains(sector))
        {
            let partners =
                [self.operation.crew_on[sector.leg].as_slice(), &self.situation().index.rostered_on[sector.leg]]
                    .concat();
            partners.into_iter().for_each(|partner| self.give_rostered_legs(partner, role, longest));
        }
    }

    /// The legs at which two plans differ for each member, in their times or in who is on board.
    pub(crate) fn ties(&self, other: &Self) -> Vec<Vec<LegId>> {
        let (own, theirs) = (&self.operation, &other.operation);
        let differing = |id: DutyId| {
            let held = [&own.work[id].sectors, &theirs.work[id].sectors];
            let sectors = held.into_iter().flatten().filter(move |sector| {
                own.flights[sector.leg] != theirs.flights[sector.leg] || held.iter().any(|held| !held.contains(sector))
            });
            sectors.map(|sector| sector.leg)
        };
        let members = (0..self.situation().network.crew.len()).map(CrewId::from);
        let ties = members.map(|member| Vec::from_iter(self.lookups.live(member).flat_map(differing)));
        ties.filter(|legs| !legs.is_empty()).collect()
    }

    /// Crews these legs as the other plan does.
    pub(crate) fn take_over(&mut self, other: &Self, legs: &[LegId]) {
        let mark = self.mark();
        for &leg in legs {
            for id in [self.operation.crew_on[leg].as_slice(), &other.operation.crew_on[leg]].concat() {
                self.set(id, other.operation.work[id].sectors.clone());
            }
        }
        for member in self.members_since(mark) {
            self.lookups
                .live(member)
                .for_each(|id| self.set_times(id, other.operation.work[id].report, other.free[id]));
        }
    }
}
