//! Finding someone else for legs that a member cannot work, or that lack a member.

use model::network::{CrewId, DutyId, LegId, Role, Sector};
use model::time::{DAY, HOUR, Minutes};
use rules::roster::travel;

use super::Crewing;
use super::lookups::Standby;
use super::teams::Relief;
use crate::search::Score;

const MOST_STANDBYS: usize = 3;
const MOST_COLLEAGUES: usize = 2;
const MOST_BLOCKS: usize = 3;
/// Nobody is called out to save this long a wait.
const SHORT_WAIT: Minutes = 10;
/// Crew who landed longer ago than this have gone home, or are waiting for legs of their own.
const STILL_AROUND: Minutes = 3 * HOUR;
/// Crew on a leg that is later than this have no hours left to give.
const TOO_LATE: Minutes = 8 * HOUR;

impl Crewing<'_> {
    /// Tries what a crew controller would, simplest first, until the member breaks no rule. Whoever is in the same
    /// trouble on the same legs is dealt with too. `choice` varies what is tried. False if a breach is left that no wait
    /// will mend.
    pub(crate) fn mend(&mut self, member: CrewId, choice: usize) -> bool {
        let (situation, mut score) = (self.situation(), self.score(member));
        let mut follows_change = false;
        for id in self.lookups.live(member) {
            let touched = self.operation.touches_duty(id);
            if score.faults == 0 || (self.duty(id).after_layover && !touched) {
                continue;
            }
            let at_stake = std::mem::replace(&mut follows_change, touched)
                || touched
                || !situation.news.absences[member].is_empty();
            if !at_stake || self.operation.work[id].sectors.iter().all(|sector| situation.has_left(sector.leg)) {
                continue;
            }
            // A leg that has been brought forward leaves no time for the rest before it.
            if self.duty(id).after_layover && self.shortfall(id) > HOUR && choice.is_multiple_of(2) {
                let mark = self.mark();
                self.end_layover(id);
                match self.follow(member) {
                    better if better.faults < score.faults => score = better,
                    _ => self.undo_to(mark),
                }
            }
            let rearrange =
                |crewing: &mut Self, id: DutyId| crewing.arrange(id, crewing.operation.work[id].sectors.clone());
            for remedy in [rearrange, Self::lay_over_at_longest_wait] {
                let mark = self.mark();
                if score.faults > 0 {
                    remedy(self, id);
                }
                match (self.mark() > mark).then(|| self.score(member)) {
                    Some(better) if better.faults < score.faults => score = better,
                    _ => self.undo_to(mark),
                }
            }
            // Waiting is priced exactly once the leg has been put off, so it need not be guessed at here.
            let waits = (1..=[SHORT_WAIT, HOUR, DAY][choice % 3]).contains(&self.shortfall(id));
            if score.faults > 0 && !waits {
                let is_in_breach = |id: &DutyId| self.score(self.duty(*id).crew).faults > 0;
                let team: Vec<DutyId> = self.colleagues(id).into_iter().filter(is_in_breach).collect();
                let mark = self.mark();
                let relief = self.find_relief(id, score, choice / 3);
                if !relief.is_some_and(|(_, relief)| self.relieve_likewise(&team, relief, choice / 3)) {
                    self.undo_to(mark);
                    if let Some(leg) =
                        self.last_stop(id).filter(|_| choice % 5 == 1 && touched && self.shortfall(id) == 0)
                    {
                        team.into_iter().chain([id]).for_each(|id| self.lay_over(id, leg));
                        return self.mark() > mark;
                    }
                }
                score = self.score(member);
            }
        }
        score.faults == 0 || self.lookups.live(member).any(|id| self.shortfall(id) > 0)
    }

    /// Runs of a duty's legs that someone else could take: out and back again, or all that is left.
    fn blocks(&self, id: DutyId) -> Vec<Vec<LegId>> {
        let operation = &self.operation;
        let legs: Vec<LegId> = self.ahead(id).collect();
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
        self.find_relief(giver, before, choice).map(|(taker, relief)| (taker, relief.legs))
    }

    fn find_relief(&mut self, giver: DutyId, before: Score, choice: usize) -> Option<(DutyId, Relief)> {
        let (member, mut blocks, mut tried) = (self.duty(giver).crew, self.blocks(giver), 0);
        let turn = choice % blocks.len().max(1);
        blocks.rotate_left(turn);
        for block in blocks {
            let (mark, mut kept) = (self.trail.len(), self.operation.work[giver].sectors.clone());
            kept.retain(|sector| !block.contains(&sector.leg));
            self.arrange(giver, kept.clone());
            let relieved = self.score(member).faults;
            if relieved < before.faults || before.faults == 0 {
                for taker in
                    self.takers(&block, self.operation.member(giver).role, choice).into_iter().filter(|it| *it != giver)
                {
                    let colleagues = self.colleagues(taker);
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
                        return Some((taker, Relief { legs: block, colleagues }));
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

    /// Gives the next round trip from `leg` to others, so that it need not wait for this member and their team.
    pub(crate) fn relieve_of(&mut self, giver: DutyId, leg: LegId, with_team: bool, choice: usize) {
        let (mark, team, mut blocks) = (self.mark(), self.colleagues(giver), self.blocks(giver));
        blocks.retain(|block| block[0] == leg);
        let Some(legs) = blocks.get(choice % blocks.len().max(1)).cloned() else { return };
        let Some(colleagues) = self.find_member(&legs, self.operation.member(giver).role, choice) else { return };
        let kept = self.operation.work[giver].sectors.iter().copied().filter(|sector| !legs.contains(&sector.leg));
        self.arrange(giver, kept.collect());
        if with_team && !self.relieve_likewise(&team, Relief { legs, colleagues }, choice) {
            self.undo_to(mark);
        }
    }

    /// Adds a member to legs that are short of one.
    pub(super) fn add_member(&mut self, legs: &[LegId], role: Role, choice: usize) -> bool {
        self.find_member(legs, role, choice).is_some()
    }

    /// The same, and gives those whom they worked with until then.
    pub(super) fn find_member(&mut self, legs: &[LegId], role: Role, choice: usize) -> Option<Vec<DutyId>> {
        self.takers(legs, role, choice).into_iter().find_map(|taker| {
            let colleagues = self.colleagues(taker);
            self.take_if_fit(taker, legs, false).map(|_| colleagues)
        })
    }

    /// Puts legs on a duty. If it may trade and has legs of its own at the same time, it gives those up in return.
    pub(super) fn take(&mut self, taker: DutyId, block: &[LegId], may_trade: bool) -> Vec<Sector> {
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

    /// Who might work these legs: their own crew, standbys on the spot, crew who have just landed there, then standbys elsewhere.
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
            (standby.role == role || standby.role.outranks(role)) && standby.departures.contains(departure)
        };
        let free = |id: &DutyId| {
            let flying = operation.flights[block[0]].span();
            let clashes = |own: Sector| !own.positioning && operation.flights[own.leg].span().overlap(flying) > 0;
            !operation.sectors(*id).any(clashes) && fit(id)
        };
        let mut standbys: Vec<&Standby> = self.lookups.standbys_near(departure).iter().filter(suits).collect();
        let is_idle = |standby: &Standby| operation.work[standby.duty].sectors.is_empty();
        standbys.dedup_by(|next, one| {
            (one.role, one.airport, one.departures) == (next.role, next.airport, next.departures)
                && is_idle(one)
                && is_idle(next)
                && free(&one.duty)
        });
        let turn = choice / 8 % standbys.len().max(1);
        standbys.rotate_left(turn);
        // Whoever is out already costs no second call.
        standbys.sort_by_key(|standby| (standby.role != role, is_idle(standby)));
        let near = standbys.iter().filter(|standby| standby.airport == origin).map(|standby| standby.duty);
        let far = standbys.iter().filter(|standby| {
            let can_ride =
                || travel::rides(situation, (standby.airport, origin), situation.now, block[0]).next().is_some();
            standby.airport != origin && (self.lookups.routes.contains_key(&(standby.airport, origin)) || can_ride())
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

        // Pilots who have brought an aircraft in empty have nothing else to do.
        let ferries = self.lookups.ferries[origin]
            .iter()
            .filter(|leg| operation.flies(**leg) && operation.flights[**leg].arrival < departure);
        let brought =
            ferries.flat_map(|leg| operation.operating(*leg)).find(|id| operation.member(*id).role == role && free(id));

        let own = situation.index.rostered_on[block[0]].iter().copied();
        own.filter(|id| operation.member(*id).role == role && free(id))
            .take(1)
            .chain(brought)
            .chain(near.filter(free).take(MOST_STANDBYS))
            .chain(colleagues.take(MOST_COLLEAGUES))
            .chain(far.map(|standby| standby.duty).find(free))
            .collect()
    }
}
