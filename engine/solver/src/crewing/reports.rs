//! When members report. It follows from their legs, in the search and in a person's own plan alike, so a report is
//! put off only while something needs it, and a leg waits for its crew's rest as it waits for its aircraft.

use model::network::{AircraftId, CrewId, Duty, DutyId, DutyKind, LegId, Ride};
use model::operation::Operation;
use model::plan::Flight;
use model::situation;
use model::time::{Minutes, Span, Time};
use rules::roster::travel;
use rules::{crew, roster};

use super::Crewing;
use super::memory::Reports;
use crate::search::Score;

/// The roster gives it no legs, so its report follows whatever the plan gives it.
pub(super) fn is_called_out(duty: &Duty) -> bool {
    duty.after_layover || (duty.kind.is_standby() && duty.sectors.is_empty())
}

/// A duty's earliest report, but for rest and absence.
fn on_paper(operation: &Operation, id: DutyId) -> Time {
    let duty = &operation.situation.network.duties[id];
    if is_called_out(duty) { situation::call_out(operation.situation, duty).0 } else { duty.report }
}

/// The same, with the rest of those who are called out. A standby at home is not rung until theirs is over.
pub(super) fn before_any_change(operation: &Operation, id: DutyId) -> Time {
    let (situation, earliest) = (operation.situation, on_paper(operation, id));
    let duty = &situation.network.duties[id];
    let is_asleep = duty.kind == DutyKind::HomeStandby && (situation.now + 1..=situation.horizon).contains(&duty.start);
    let notice = situation.rules().operations.home_standby_notice.0;
    match () {
        () if duty.after_layover && operation.sectors(id).next().is_some() => crew::rested_at(operation, id),
        () if is_asleep && duty.sectors.is_empty() => {
            crew::rested_at(operation, id).map(|it| it.min(duty.start) + notice)
        }
        () => None,
    }
    .map_or(earliest, |rested| rested.max(earliest))
}

impl Crewing<'_> {
    /// Stands down whoever was called out and has no leg left to work, and then does as [`Self::report`].
    pub(crate) fn follow(&mut self, member: CrewId) -> Score {
        for id in self.lookups.live(member) {
            let (duty, operation) = (self.duty(id), &self.operation);
            if !operation.work[id].sectors.is_empty()
                && is_called_out(duty)
                && operation.sectors(id).all(|sector| sector.positioning)
            {
                if duty.after_layover { self.end_layover(id) } else { self.set(id, Vec::new()) }
            }
        }
        self.report(member)
    }

    /// Pilots come first, since the cabin crew's limit depends on when they report.
    pub(crate) fn in_order(&self, duties: impl Iterator<Item = DutyId>) -> Vec<CrewId> {
        let is_cabin = |member: CrewId| !self.situation().network.crew[member].role.is_pilot();
        let mut members: Vec<CrewId> = duties.map(|id| self.duty(id).crew).collect();
        members.sort_unstable_by_key(|member| (is_cabin(*member), *member));
        members.dedup();
        members
    }

    pub(super) fn members_since(&self, mark: usize) -> Vec<CrewId> {
        self.in_order(self.duties_since(mark))
    }

    pub(super) fn follow_changes(&mut self, mark: usize) {
        self.members_since(mark).into_iter().for_each(|member| _ = self.follow(member));
    }

    /// Gives the member the reports that their legs call for, and says what they then break and cost.
    pub(super) fn report(&mut self, member: CrewId) -> Score {
        let live = self.lookups.live(member);
        let key = match self.memory.reports(&self.operation, member) {
            Err(key) => key,
            Ok(Reports { moved, score }) => {
                for (id, place) in live.zip(0..) {
                    let usual = || (place, self.duty(id).report, on_paper(&self.operation, id));
                    let (_, report, free) = moved.into_iter().flatten().find(|it| it.0 == place).unwrap_or_else(usual);
                    self.set_times(id, report, free);
                }
                // Someone who is left alone answers for their colleagues, which the key does not cover.
                return if self.operation.touches_member(member) { score } else { self.judge(member) };
            }
        };
        let held: Vec<Time> = live.clone().map(|id| self.operation.work[id].report).collect();
        let (free, score) = self.work_out_reports(member);
        let mut moved = Vec::new();
        for (((id, place), held), free) in live.zip(0..).zip(held).zip(free) {
            let report = std::mem::replace(&mut self.operation.work[id].report, held);
            self.set_times(id, report, free);
            let is_usual = (report, free) == (self.duty(id).report, on_paper(&self.operation, id));
            moved.extend((!is_usual).then_some((place, report, free)));
        }
        let reports = Reports { moved: std::array::from_fn(|place| moved.get(place).copied()), score };
        if moved.len() <= reports.moved.len() {
            self.memory.store(&self.operation, key, reports);
        }
        score
    }

    /// Leaves the reports in the operation, off the trail, and gives the earliest that each could be.
    fn work_out_reports(&mut self, member: CrewId) -> (Vec<Time>, Score) {
        let (situation, live) = (self.situation(), self.lookups.live(member));
        live.clone().for_each(|id| self.operation.work[id].report = self.duty(id).report);
        let (mut follows_change, mut free, mut movable) = (!situation.news.absences[member].is_empty(), vec![], vec![]);
        let is_absent = follows_change;
        // A later report shortens a duty, and with it the rest that is due, so the earliest are found from the latest.
        for id in live {
            let (duty, touched) = (self.duty(id), self.operation.touches_duty(id));
            let has_legs = self.operation.sectors(id).next().is_some();
            let at_stake = follows_change || touched || is_absent;
            follows_change = touched || (follows_change && !has_legs);
            let may_move = at_stake && has_legs && roster::may_move_report(situation, duty);
            let earliest = if may_move { self.rested(id) } else { before_any_change(&self.operation, id) };
            if let Some(briefed) = self.briefed(id).filter(|_| is_called_out(duty)) {
                self.operation.work[id].report = briefed.min(roster::latest_report(situation, duty)).max(earliest);
            } else if let Some(briefed) = self.briefed(id).filter(|briefed| may_move && *briefed > duty.report) {
                self.operation.work[id].report = briefed;
                movable.push((id, briefed));
            }
            free.push(earliest);
        }
        self.report_early(&movable);
        let mut score = self.score(member);
        for (place, &(id, briefed)) in movable.iter().enumerate() {
            if self.is_clean(score) || self.operation.work[id].report == briefed {
                continue;
            }
            self.operation.work[id].report = briefed;
            self.report_early(&movable[place + 1..]);
            match self.score(member) {
                better if better < score => score = better,
                _ => self.report_early(&movable[place..]),
            }
        }
        (free, score)
    }

    /// As rostered, or once rested if the first leg leaves time for that.
    fn report_early(&mut self, duties: &[(DutyId, Time)]) {
        for &(id, briefed) in duties {
            self.operation.work[id].report = self.duty(id).report;
            self.operation.work[id].report =
                Some(self.rested(id)).filter(|it| *it <= briefed).unwrap_or(self.duty(id).report);
        }
    }

    /// The earliest for a rostered report that may be put off: after the member's rest, and any absence.
    fn rested(&self, id: DutyId) -> Time {
        let duty = self.duty(id);
        let leaves =
            self.operation.sectors(id).next().map_or(duty.report, |it| self.operation.flights[it.leg].departure);
        let back = roster::back_at(self.situation(), duty.crew, Span::new(duty.report, leaves));
        crew::rested_at(&self.operation, id).into_iter().chain(back).fold(duty.report, Time::max)
    }

    /// The latest report that is in time for a duty's first leg.
    fn briefed(&self, id: DutyId) -> Option<Time> {
        let (situation, first) = (self.situation(), self.operation.sectors(id).next()?.leg);
        let by = self.operation.flights[first].departure - situation::briefing(situation, self.duty(id));
        let Some(way) = travel::way_out(&self.operation, id, first) else { return Some(by) };
        let rides = || travel::rides(situation, way, situation.now, first);
        let latest = |ride: Ride| match ride.number.is_empty() {
            true => Some(by - (ride.arrival - ride.departure)),
            false => (ride.arrival <= by).then(|| travel::sets_out(situation, &ride)),
        };
        // With none in time, the leg will have to wait for the first.
        let first = || rides().min_by_key(|ride| ride.arrival).map(|ride| travel::sets_out(situation, &ride));
        rides().filter_map(latest).max().or_else(first).or(Some(by))
    }

    /// The earliest that a duty's member can be on board, if the leg flies with `tail` and the others as in `flights`.
    pub(super) fn on_board(&self, flights: &[Flight], id: DutyId, leg: LegId, tail: AircraftId) -> Time {
        let (situation, duty) = (self.situation(), self.duty(id));
        let earlier = self.operation.work[id].sectors.iter().map(|sector| sector.leg).take_while(|other| *other != leg);
        let before = earlier.filter(|other| !flights[other.index()].cancelled).last();
        let briefing = if before.is_none() { situation::briefing(situation, duty) } else { 0 };
        let ready = match before {
            Some(before) if flights[before.index()].tail == tail => flights[before.index()].arrival,
            Some(before) => {
                flights[before.index()].arrival
                    + situation.crew_connection(before, leg, roster::rostered_together(duty, before, leg))
            }
            None => self.free[id] + briefing,
        };
        let here = match before.filter(|_| situation.network.has_rides()) {
            Some(before) => {
                Some(self.operation.leg(before).destination).filter(|_| !roster::rostered_together(duty, before, leg))
            }
            None => travel::way_out(&self.operation, id, leg).map(|(here, _)| here),
        };
        let ready = here.and_then(|here| self.after_a_ride(id, before, here, leg)).map_or(ready, |rode| match before {
            // The flight before may have been retimed since the ride was worked out.
            Some(before) => {
                ready.max(situation.now + (rode - self.operation.flights[before].arrival.max(situation.now)))
            }
            None => rode,
        });
        if situation.news.absences[duty.crew].is_empty() {
            return ready;
        }
        let departure = ready.max(situation.network.legs[leg].departure);
        let needed = Span::new(departure - briefing, departure + situation.network.legs[leg].block());
        roster::back_at(situation, duty.crew, needed).map_or(ready, |back| ready.max(back + briefing))
    }

    /// No flight waits for a member whom the plan only sends home on it.
    pub(super) fn is_waited_for(&self, id: DutyId, leg: LegId) -> bool {
        let last = self.operation.work[id].sectors.last();
        !last.is_some_and(|last| {
            last.leg == leg && last.positioning && self.duty(id).sectors.iter().all(|it| it.leg != leg)
        })
    }

    /// The same as [`Self::on_board`], for a leg's whole crew.
    pub(crate) fn ready(&self, flights: &[Flight], leg: LegId, tail: AircraftId) -> Time {
        let awaited = self.operation.crew_on[leg].iter().filter(|id| self.is_waited_for(**id, leg));
        awaited.map(|id| self.on_board(flights, *id, leg, tail)).max().unwrap_or_default()
    }

    /// The member's legs that leave before they can be on board, and the first of each duty if it may be waiting for them.
    pub(crate) fn mistimed(&self, member: CrewId) -> impl Iterator<Item = LegId> {
        let flights = &self.operation.flights;
        self.lookups.live(member).flat_map(move |id| {
            let legs = self.operation.sectors(id).map(|sector| sector.leg).enumerate();
            legs.filter(move |&(place, leg)| {
                (place == 0 && self.operation.delay(leg) > 0)
                    || self.on_board(flights, id, leg, flights[leg].tail) > flights[leg].departure
            })
            .map(|(_, leg)| leg)
        })
    }

    /// The longest that one of a duty's legs would have to wait for its member.
    pub(super) fn shortfall(&self, id: DutyId) -> Minutes {
        let flights = &self.operation.flights;
        let short = |leg: LegId| self.on_board(flights, id, leg, flights[leg].tail) - flights[leg].departure;
        let legs = self.operation.sectors(id).map(|sector| sector.leg);
        legs.filter(|leg| !self.situation().has_left(*leg) && self.is_waited_for(id, *leg))
            .map(short)
            .fold(0, Minutes::max)
    }
}
