//! Changes to who works what, judged by the crew rules and undone at will. The solver mends crews with them, and
//! the crew agent tries them to say what would cure a breach.

mod given;
mod layover;
mod lookups;
mod memory;
mod positioning;
mod reinstating;
mod relief;

use std::collections::BTreeSet;
use std::sync::Arc;

use model::finding::{Tally, Verdicts};
use model::money::Money;
use model::network::{CrewId, Duty, DutyId, DutyKind, LegId, Role, Subject};
use model::operation::Operation;
use model::plan::{Aim, Flight, Plan, Work};
use model::situation::{self, Situation};
use model::time::{Span, Time};
use rules::checklist::Checklist;
use rules::cost::{Bill, operating};
use rules::{crew, roster};

pub(crate) use self::given::Seat;
use self::lookups::Lookups;
use self::memory::Memory;
use crate::search::Score;

/// What a search that allows consents adds for each, so that it asks for no more of them than it must.
const CONSENT: Money = Money::whole(200);
/// The same for a finished plan, in which no saving on crew is worth a consent.
const LAST_RESORT: Money = Money::whole(1_000_000_000);

#[derive(Clone)]
pub struct Crewing<'a> {
    pub operation: Operation<'a>,
    /// Each change, with what the duty held before it.
    pub trail: Vec<(DutyId, Work)>,
    lookups: Arc<Lookups>,
    memory: Memory,
    /// What a consent counts as. With no price it is a breach.
    consent: Option<Money>,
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
    let flights = Plan { work: Vec::new(), ..searched.operation.plan(Aim::Own) };
    let mut listed = Crewing { operation: Operation::new(situation, &flights), trail: Vec::new(), ..searched.clone() };
    listed.adopt(&searched.seats());
    let members = (0..situation.network.crew.len()).map(CrewId::from).collect();
    let legs: BTreeSet<LegId> = searched.operation.legs().filter(|leg| searched.operation.is_changed(*leg)).collect();
    let breaks = |crewing: &Crewing| {
        let score = crewing.account(&members, &legs);
        (score.faults > 0, score.cost >= LAST_RESORT.0)
    };
    if breaks(&listed) <= breaks(&searched) { listed.operation } else { searched.operation }
}

impl<'a> Crewing<'a> {
    pub fn new(operation: Operation<'a>, consents_allowed: bool) -> Self {
        let (lookups, consent) = (Arc::new(Lookups::new(operation.situation)), consents_allowed.then_some(CONSENT));
        Self { operation, trail: Vec::new(), lookups, memory: Memory::default(), consent }
    }

    /// For a plan whose flights are fixed: a consent is better than a breach, and worse than any cost.
    pub fn finishing(operation: Operation<'a>) -> Self {
        Self { consent: Some(LAST_RESORT), ..Self::new(operation, true) }
    }

    fn situation(&self) -> &'a Situation {
        self.operation.situation
    }

    pub fn duty(&self, id: DutyId) -> &'a Duty {
        &self.situation().network.duties[id]
    }

    /// A breach counts 100, and up to as much again by how far over it is, which gives the search a slope.
    pub fn weigh(&self, tally: Tally) -> Score {
        let faults = tally.breaches + if self.consent.is_some() { 0 } else { tally.consents };
        let slope = if faults > 0 { tally.minutes_over / 6 } else { 0 };
        Score {
            faults: i64::from(faults * 100 + slope),
            cost: self.consent.map_or(0, |price| (price * tally.consents).0),
        }
    }

    pub fn score(&self, member: CrewId) -> Score {
        self.memory.recall(&self.operation, member, || self.judge(member))
    }

    fn judge(&self, member: CrewId) -> Score {
        let (mut verdicts, mut bill) = (Verdicts::counting(), Bill::default());
        let left_away = Checklist::for_search().judge_member(&self.operation, member, &mut verdicts);
        operating::charge_member(&self.operation, member, left_away, &mut bill);
        self.weigh(verdicts.tally) + Score::costing(bill.total().0)
    }

    fn put(&mut self, id: DutyId, work: Work) -> Work {
        let operation = &mut self.operation;
        operation.work[id].sectors.iter().for_each(|sector| operation.crew_on[sector.leg].retain(|other| *other != id));
        for sector in &work.sectors {
            let on_board = &mut operation.crew_on[sector.leg];
            on_board.insert(on_board.partition_point(|other| *other < id), id);
        }
        std::mem::replace(&mut operation.work[id], work)
    }

    fn set(&mut self, id: DutyId, work: Work) {
        if work != self.operation.work[id] {
            let before = self.put(id, work);
            self.trail.push((id, before));
        }
    }

    fn set_report(&mut self, id: DutyId, report: Time) {
        if report != self.operation.work[id].report {
            self.set(id, Work { report, sectors: self.operation.work[id].sectors.clone() });
        }
    }

    pub fn undo_to(&mut self, length: usize) {
        while let Some((id, work)) = (self.trail.len() > length).then(|| self.trail.pop()).flatten() {
            self.put(id, work);
        }
    }

    pub fn is_changed(&self, id: DutyId) -> bool {
        let (duty, work) = (self.duty(id), &self.operation.work[id]);
        work.report != duty.report || work.sectors != duty.sectors
    }

    /// The roster gives it no legs, so its report follows whatever the plan gives it.
    fn is_called_out(&self, id: DutyId) -> bool {
        let duty = self.duty(id);
        duty.after_layover || (duty.kind.is_standby() && duty.sectors.is_empty())
    }

    /// The report of a duty that is called out, if it has a leg to report for.
    fn call_time(&self, id: DutyId) -> Option<Time> {
        let first = self.operation.sectors(id).next().filter(|_| self.is_called_out(id))?;
        let (situation, duty) = (self.situation(), self.duty(id));
        let (earliest, briefing) = situation::call_out(situation, duty);
        let briefed = self.operation.flights[first.leg].departure - briefing;
        Some(briefed.min(roster::latest_report(situation, duty)).max(earliest))
    }

    /// Keeps a standby's report just ahead of their first leg, or stands them down if none is left. Any other duty that
    /// is left with no legs has no report to move.
    pub(crate) fn follow_first_leg(&mut self, id: DutyId) {
        let duty = self.duty(id);
        if !self.is_called_out(id) {
            if self.operation.sectors(id).next().is_none() {
                self.set_report(id, duty.report);
            }
            return;
        }
        match self.call_time(id).filter(|_| self.operation.sectors(id).any(|sector| !sector.positioning)) {
            Some(report) => self.set_report(id, report),
            None if duty.after_layover => self.end_layover(id),
            None => self.set(id, Work { report: duty.report, sectors: Vec::new() }),
        }
    }

    /// The earliest report of a standby. One at home is not rung until their rest is over.
    fn first_call(&self, id: DutyId) -> Time {
        let (situation, duty) = (self.situation(), self.duty(id));
        let earliest = situation::call_out(situation, duty).0;
        if duty.kind != DutyKind::HomeStandby || duty.start <= situation.now {
            return earliest;
        }
        let notice = situation.rules().operations.home_standby_notice.0;
        crew::rested_at(&self.operation, id).map_or(earliest, |rested| earliest.max(rested.min(duty.start) + notice))
    }

    /// The earliest that a leg's crew can be on board, if it flies with `tail` and the others as in `flights`.
    pub(crate) fn ready(&self, flights: &[Flight], leg: LegId, tail: model::network::AircraftId) -> Time {
        let situation = self.situation();
        let each = self.operation.crew_on[leg].iter().map(|&id| {
            let (duty, work) = (self.duty(id), &self.operation.work[id]);
            let earlier = work.sectors.iter().map(|sector| sector.leg).take_while(|other| *other != leg);
            let before = earlier.filter(|other| !flights[other.index()].cancelled).last();
            let briefing = if before.is_none() { situation::briefing(situation, duty) } else { 0 };
            let ready = match before {
                Some(before) if flights[before.index()].tail == tail => flights[before.index()].arrival,
                Some(before) => {
                    flights[before.index()].arrival
                        + situation.crew_connection(before, leg, roster::rostered_together(duty, before, leg))
                }
                None if duty.after_layover => self.rested(id) + briefing,
                None if self.is_called_out(id) => self.first_call(id) + briefing,
                None => work.report + briefing,
            };
            let departure = ready.max(situation.network.legs[leg].departure);
            let needed = Span::new(departure - briefing, departure + situation.network.legs[leg].block());
            roster::back_at(situation, duty.crew, needed).map_or(ready, |back| ready.max(back + briefing))
        });
        each.max().unwrap_or_default()
    }

    /// Gives a duty, and every duty that has traded legs with it, what the roster gave them. With a `role`, the
    /// rest of their crews stay as they are.
    pub(crate) fn restore(&mut self, id: DutyId, role: Option<Role>) {
        if !self.is_changed(id) || role.is_some_and(|role| role != self.operation.member(id).role) {
            return;
        }
        let (duty, held) = (self.duty(id), self.operation.work[id].sectors.clone());
        self.set(id, Work { report: duty.report, sectors: duty.sectors.clone() });
        for sector in
            held.iter().chain(&duty.sectors).filter(|sector| held.contains(sector) != duty.sectors.contains(sector))
        {
            let partners =
                [self.operation.crew_on[sector.leg].as_slice(), &self.situation().index.rostered_on[sector.leg]]
                    .concat();
            partners.into_iter().for_each(|partner| self.restore(partner, role));
        }
    }

    /// Puts off a report until the member has had their rest and is back from any absence. The duty's first leg must
    /// then wait for it.
    pub(crate) fn wait_for_rest(&mut self, id: DutyId) {
        let (situation, duty, report) = (self.situation(), self.duty(id), self.operation.work[id].report);
        let first = self.operation.sectors(id).next().filter(|_| roster::may_move_report(situation, duty));
        let Some(first) = first else { return };
        let back =
            roster::back_at(situation, duty.crew, Span::new(report, self.operation.flights[first.leg].departure));
        let free = crew::rested_at(&self.operation, id).into_iter().chain(back).fold(report, Time::max);
        self.set_report(id, free);
    }

    /// As [`Self::wait_for_rest`], if the duty's first leg need not wait.
    fn report_when_rested(&mut self, id: DutyId) {
        let (mark, briefing) = (self.trail.len(), situation::briefing(self.situation(), self.duty(id)));
        self.wait_for_rest(id);
        let (operation, report) = (&self.operation, self.operation.work[id].report);
        if operation.sectors(id).next().is_none_or(|first| operation.flights[first.leg].departure < report + briefing) {
            self.undo_to(mark);
        }
    }

    /// Has a member who is still resting report for when their first leg now leaves.
    fn delay_report(&mut self, id: DutyId) {
        let (operation, rostered) = (&self.operation, self.duty(id).sectors.first());
        let legs = operation.sectors(id).next().zip(rostered);
        if legs.is_some_and(|(first, own)| operation.flights[first.leg].departure > operation.leg(own.leg).departure) {
            self.report_for_briefing(id);
        }
    }

    /// Puts off a report as far as the duty's first leg allows.
    fn report_for_briefing(&mut self, id: DutyId) {
        let (situation, duty) = (self.situation(), self.duty(id));
        let first = self.operation.sectors(id).next();
        if let Some(first) = first.filter(|_| roster::may_move_report(situation, duty)) {
            let briefed = self.operation.flights[first.leg].departure - situation::briefing(situation, duty);
            self.set_report(id, briefed.max(self.operation.work[id].report));
        }
    }
}
