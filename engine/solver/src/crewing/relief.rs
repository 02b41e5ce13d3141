//! Finding someone else for legs that a member cannot work, or that lack a member.

use model::network::{CrewId, DutyId, LegId, Role, Sector};
use model::plan::Flight;
use model::situation;
use model::time::{HOUR, Minutes};
use rules::roster;

use super::Crewing;
use super::lookups::Standby;
use crate::search::Score;

const MOST_STANDBYS: usize = 3;
const MOST_COLLEAGUES: usize = 2;
const MOST_BLOCKS: usize = 3;
/// Crew who landed longer ago than this have gone home, or are waiting for legs of their own.
const STILL_AROUND: Minutes = 3 * HOUR;
/// Crew on a leg that is later than this have no hours left to give.
const TOO_LATE: Minutes = 8 * HOUR;

impl Crewing<'_> {
    /// Tries what a crew controller would, simplest first, until the member breaks no rule. `choice` varies what is
    /// tried; members of one crew who are given the same choice are relieved of the same legs. False if a breach is left.
    pub(crate) fn mend(&mut self, member: CrewId, choice: usize) -> bool {
        let (situation, mut score) = (self.situation(), self.score(member));
        let mut follows_change = false;
        for id in situation.index.roster(member) {
            let touched = self.operation.touches_duty(id);
            if self.duty(id).after_layover && !touched {
                continue;
            }
            let at_stake = std::mem::replace(&mut follows_change, touched)
                || touched
                || !situation.news.absences[member].is_empty();
            let ahead = self.operation.work[id].sectors.iter().any(|sector| !situation.has_left(sector.leg));
            if score.faults == 0 || !at_stake || !ahead {
                continue;
            }
            let rearrange =
                |crewing: &mut Self, id: DutyId| crewing.arrange(id, crewing.operation.work[id].sectors.clone());
            for remedy in [Self::delay_report, Self::report_when_rested, rearrange, Self::lay_over_at_longest_wait] {
                let mark = self.trail.len();
                if score.faults > 0 {
                    remedy(self, id);
                }
                match (self.trail.len() > mark).then(|| self.score(member)) {
                    Some(better) if better.faults < score.faults => score = better,
                    _ => self.undo_to(mark),
                }
            }
            if score.faults > 0 && self.relieve(id, score, choice).is_some() {
                score = self.score(member);
            }
        }
        score.faults == 0
    }

    /// Runs of a duty's legs that someone else could take: out and back again, or all that is left.
    fn blocks(&self, id: DutyId) -> Vec<Vec<LegId>> {
        let operation = &self.operation;
        let worked = operation.sectors(id).filter(|sector| !sector.positioning).map(|sector| sector.leg);
        let legs: Vec<LegId> = worked.filter(|leg| !self.situation().has_left(*leg)).collect();
        let mut blocks = Vec::new();
        for first in (0..legs.len()).rev() {
            let comes_back = |last: usize| operation.leg(legs[last]).destination == operation.leg(legs[first]).origin;
            blocks.extend(
                (first..legs.len())
                    .filter(|&last| comes_back(last) || last + 1 == legs.len())
                    .map(|last| (!comes_back(last), legs[first..=last].to_vec())),
            );
        }
        blocks.sort_by_key(|(one_way, _)| *one_way);
        blocks.into_iter().map(|(_, legs)| legs).collect()
    }

    /// Hands some of a duty's legs to someone who can work them, if that leaves fewer faults than `before`.
    pub fn relieve(&mut self, giver: DutyId, before: Score, choice: usize) -> Option<(DutyId, Vec<LegId>)> {
        let (member, mut blocks, mut tried) = (self.duty(giver).crew, self.blocks(giver), 0);
        let turn = choice % blocks.len().max(1);
        blocks.rotate_left(turn);
        for block in blocks {
            let takers = self.takers(&block, self.operation.member(giver).role, choice);
            if takers.is_empty() {
                continue;
            }
            let (mark, mut kept) = (self.trail.len(), self.operation.work[giver].sectors.clone());
            kept.retain(|sector| !block.contains(&sector.leg));
            self.arrange(giver, kept.clone());
            let relieved = self.score(member).faults;
            if relieved < before.faults || before.faults == 0 {
                for taker in takers {
                    let (midway, taker_before) = (self.trail.len(), self.score(self.duty(taker).crew).faults);
                    let traded = self.take(
                        taker,
                        &block,
                        self.operation.member(taker).role == self.operation.member(giver).role,
                    );
                    let mut after = self.score(self.duty(taker).crew).faults - taker_before;
                    if !traded.is_empty() && after < before.faults.max(1) {
                        self.arrange(giver, [kept.as_slice(), &traded].concat());
                        after += self.score(member).faults;
                    } else {
                        after += relieved;
                    }
                    if after < before.faults.max(1) {
                        return Some((taker, block));
                    }
                    self.undo_to(midway);
                }
                tried += 1;
            }
            self.undo_to(mark);
            if tried == MOST_BLOCKS {
                break;
            }
        }
        None
    }

    /// Gives a duty's next round trip from `leg` to someone else, so that it need not wait for this member.
    pub(crate) fn call_standby(&mut self, giver: DutyId, leg: LegId, choice: usize) {
        let mut blocks = self.blocks(giver);
        blocks.retain(|block| block[0] == leg);
        let Some(block) = blocks.get(choice % blocks.len().max(1)) else { return };
        if self.add_member(block, self.operation.member(giver).role, choice) {
            let kept = self.operation.work[giver].sectors.iter().copied().filter(|sector| !block.contains(&sector.leg));
            self.arrange(giver, kept.collect());
        }
    }

    /// The duties of those for whom a leg waits, because they are away at its scheduled time.
    pub(crate) fn absent(&self, leg: LegId) -> Vec<DutyId> {
        let (situation, flying) = (self.situation(), Flight::scheduled(self.operation.leg(leg)).span());
        let is_away = |id: &DutyId| {
            let duty = self.duty(*id);
            roster::back_at(situation, duty.crew, situation::with_briefing(situation, duty, leg, flying)).is_some()
        };
        self.operation.operating(leg).filter(is_away).collect()
    }

    /// As [`Self::call_standby`], for the legs as they would fly without waiting for the member. At the times that
    /// they have now, every standby may have gone home.
    pub(crate) fn replace_absent(&mut self, giver: DutyId, leg: LegId, choice: usize) {
        let (situation, scheduled) = (self.situation(), self.operation.leg(leg).departure);
        let ahead = self.operation.sectors(giver).map(|sector| sector.leg).filter(|leg| !situation.has_left(*leg));
        let waiting: Vec<(LegId, Flight)> = ahead.map(|leg| (leg, self.operation.flights[leg])).collect();
        let standbys = self.lookups.standbys.iter().filter(|it| it.role == self.operation.member(giver).role);
        let soonest = standbys.filter(|it| it.departures.until > scheduled).map(|it| it.departures.from).min();
        let call_out =
            soonest.map_or(0, |soonest| soonest + situation.rules().operations.briefing.0 - scheduled).max(0);
        for &(id, flight) in &waiting {
            let sooner = (flight.departure - self.operation.leg(id).departure - call_out).max(0);
            self.operation.flights[id] =
                Flight { departure: flight.departure - sooner, arrival: flight.arrival - sooner, ..flight };
        }
        self.call_standby(giver, leg, choice);
        waiting.into_iter().for_each(|(id, flight)| self.operation.flights[id] = flight);
    }

    /// Adds a member to legs that are short of one.
    pub(crate) fn add_member(&mut self, legs: &[LegId], role: Role, choice: usize) -> bool {
        self.takers(legs, role, choice).into_iter().any(|taker| {
            let (mark, member) = (self.trail.len(), self.duty(taker).crew);
            let before = self.score(member).faults;
            self.take(taker, legs, false);
            let fits = self.score(member).faults <= before;
            if !fits {
                self.undo_to(mark);
            }
            fits
        })
    }

    /// Puts legs on a duty. If it may trade and has legs of its own at the same time, it gives those up in return.
    fn take(&mut self, taker: DutyId, block: &[LegId], may_trade: bool) -> Vec<Sector> {
        let operation = &self.operation;
        let (first, last) = (block[0], block[block.len() - 1]);
        let (from, until) = (operation.flights[first].departure, operation.flights[last].arrival);
        let mut sectors = operation.work[taker].sectors.clone();
        let clashes = |sector: &Sector| {
            let flight = operation.flights[sector.leg];
            !sector.positioning && !flight.cancelled && flight.arrival > from && flight.departure < until
        };
        let clash = sectors
            .iter()
            .position(clashes)
            .filter(|place| may_trade && !self.situation().has_left(sectors[*place].leg));
        let traded: Vec<Sector> = clash.map_or_else(Vec::new, |place| {
            let meets = |sector: &Sector| operation.leg(sector.leg).destination == operation.leg(last).destination;
            let end = sectors[place..].iter().position(meets).map_or(sectors.len(), |length| place + length + 1);
            sectors.drain(place..end).filter(|sector| !sector.positioning).collect()
        });
        sectors.retain(|sector| !block.contains(&sector.leg));
        sectors.extend(block.iter().map(|&leg| Sector { leg, positioning: false }));
        self.arrange(taker, sectors);
        traded
    }

    /// Who might work these legs: standbys on the spot, crew who have just landed there, then standbys elsewhere.
    fn takers(&self, block: &[LegId], role: Role, choice: usize) -> Vec<DutyId> {
        let (situation, operation) = (self.situation(), &self.operation);
        let (origin, departure) = (operation.leg(block[0]).origin, operation.flights[block[0]].departure);
        let fit = |id: &DutyId| {
            let member = self.duty(*id).crew;
            let on_board = |leg: &LegId| {
                operation.crew_on[*leg].iter().any(|other| {
                    self.duty(*other).crew == member
                        && operation.work[*other].sectors.contains(&Sector { leg: *leg, positioning: false })
                })
            };
            !situation.elsewhere.has_member(member)
                && block.iter().all(|leg| self.lookups.is_rated(member, operation.flights[*leg].tail) && !on_board(leg))
        };
        let suits = |standby: &&Standby| {
            let outranks =
                matches!((standby.role, role), (Role::Captain, Role::FirstOfficer) | (Role::Purser, Role::Cabin));
            (standby.role == role || outranks) && standby.departures.contains(departure)
        };
        let free = |id: &DutyId| {
            let flying = operation.flights[block[0]].span();
            let clashes = |own: Sector| !own.positioning && operation.flights[own.leg].span().overlap(flying) > 0;
            !operation.sectors(*id).any(clashes) && fit(id)
        };
        let mut standbys: Vec<&Standby> = self.lookups.standbys.iter().filter(suits).collect();
        let turn = choice / 8 % standbys.len().max(1);
        standbys.rotate_left(turn);
        // Whoever is out already costs no second call.
        standbys.sort_by_key(|standby| (standby.role != role, operation.work[standby.duty].sectors.is_empty()));
        let near = standbys.iter().filter(|standby| standby.airport == origin).map(|standby| standby.duty);
        let far = standbys.iter().filter(|standby| {
            standby.airport != origin && self.lookups.routes.contains_key(&(standby.airport, origin))
        });

        let arrivals = &self.lookups.arrivals[origin];
        let due_by = |time| arrivals.partition_point(|leg| operation.leg(*leg).arrival <= time);
        let landed = |leg: &LegId| {
            operation.flies(*leg) && (0..=STILL_AROUND).contains(&(departure - operation.flights[*leg].arrival))
        };
        let rotation = &operation.rotations[operation.flights[block[0]].tail];
        let next_on_aircraft = rotation.iter().skip_while(|leg| **leg != block[block.len() - 1]).nth(1);
        let mut legs = arrivals[due_by(departure - STILL_AROUND - TOO_LATE)..due_by(departure)].to_vec();
        legs.retain(landed);
        legs.extend(next_on_aircraft);
        let turn = choice / 8 % legs.len().max(1);
        legs.rotate_left(turn);
        let on_duty = |id: &DutyId| self.duty(*id).end.is_some_and(|end| end >= situation.now);
        let colleagues = legs
            .iter()
            .flat_map(|leg| operation.crew_on[*leg].iter().copied())
            .filter(|id| operation.member(*id).role == role && on_duty(id) && fit(id));

        near.filter(free)
            .take(MOST_STANDBYS)
            .chain(colleagues.take(MOST_COLLEAGUES))
            .chain(far.map(|standby| standby.duty).find(free))
            .collect()
    }
}
