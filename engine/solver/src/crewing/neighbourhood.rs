//! The crews that are planned anew together: those of some troubled legs, and whoever might help them.

use fastrand::Rng;
use model::network::{CrewId, DutyId, LegId, Role};
use model::time::{HOUR, Minutes};

use super::{Crewing, reports};

const RANKS: [Role; 4] = [Role::Captain, Role::FirstOfficer, Role::Purser, Role::Cabin];
/// Crews whose legs land or leave this near to a troubled leg are asked.
const NEARBY: Minutes = 3 * HOUR;
/// Troubles further apart than this have no crew to share.
const SAME_SHIFT: Minutes = 10 * HOUR;
/// Around one leg, and for each further one.
const TEAMS: usize = 7;
const MORE_TEAMS: usize = 2;

/// Members who work the same legs, and stay together. The first stands for them all when duties are priced.
pub(super) struct Team {
    pub duties: Vec<DutyId>,
    /// It is here for its own sake, and not only to help.
    pub is_troubled: bool,
}

pub(super) struct Neighbourhood<'c, 'a> {
    crewing: &'c Crewing<'a>,
    /// Every team has all of these, and no others. With one rank, a team is one member.
    pub ranks: Vec<Role>,
    pub teams: Vec<Team>,
    members: Vec<CrewId>,
    most: usize,
}

impl<'c, 'a> Neighbourhood<'c, 'a> {
    /// Around the first of `legs`, with the others that are near it in time.
    pub fn around(crewing: &'c Crewing<'a>, legs: &[LegId], rng: &mut Rng) -> Self {
        let (operation, first) = (&crewing.operation, legs[0]);
        let apart = |leg: &LegId| (operation.leg(*leg).departure - operation.leg(first).departure).abs();
        let mut legs: Vec<LegId> = legs.iter().copied().filter(|leg| apart(leg) < SAME_SHIFT).collect();
        let (ranks, most) = (ranks_for(crewing, first, rng), TEAMS + MORE_TEAMS * legs.len());
        let mut found = Self { crewing, ranks, teams: Vec::new(), members: Vec::new(), most };
        legs.iter().for_each(|leg| found.add_crew_of(*leg, true, rng));
        legs.extend(found.teams.iter().flat_map(|team| crewing.ahead(team.duties[0])));
        found.add_partners(0, rng);
        let first_standby = found.teams.len();
        found.add_standbys(&legs, most / 3, rng);
        found.add_partners(first_standby, rng);
        for _ in 0..most {
            let near = rng.choice(&legs).filter(|_| found.teams.len() < most).and_then(|leg| found.leg_near(*leg, rng));
            near.into_iter().for_each(|leg| found.add_crew_of(leg, false, rng));
        }
        found
    }

    fn add_crew_of(&mut self, leg: LegId, is_troubled: bool, rng: &mut Rng) {
        let crewing = self.crewing;
        let mut duties: Vec<DutyId> = crewing.operation.operating(leg).collect();
        duties.retain(|id| self.ranks.contains(&crewing.operation.member(*id).role));
        if self.ranks.len() == 1 {
            rng.shuffle(&mut duties);
        }
        if is_troubled {
            duties.sort_by_cached_key(|id| -crewing.score(crewing.duty(*id).crew).faults);
        }
        if let Some(&first) = duties.first() {
            self.add(first, is_troubled);
        }
    }

    fn add(&mut self, first: DutyId, is_troubled: bool) -> bool {
        let (crewing, situation) = (self.crewing, self.crewing.situation());
        let operation = &crewing.operation;
        let is_taken = |id: &DutyId| {
            let member = crewing.duty(*id).crew;
            self.members.contains(&member) || situation.elsewhere.has_member(member)
        };
        if is_taken(&first) || self.teams.len() == self.most {
            return false;
        }
        let mut duties = vec![first];
        // Many standbys may share a period, and one crew is wanted of them.
        let is_idle = operation.work[first].sectors.is_empty();
        for id in if self.ranks.len() > 1 { crewing.colleagues(first) } else { Vec::new() } {
            let role = operation.member(id).role;
            let held = duties.iter().filter(|id| operation.member(**id).role == role).count();
            if self.ranks.contains(&role) && !is_taken(&id) && (!is_idle || held < crewing.most_needed(role)) {
                duties.push(id);
            }
        }
        let has = |rank: &Role| duties.iter().any(|id| operation.member(*id).role == *rank);
        let is_whole = self.ranks.len() == 1 || self.ranks.iter().all(has);
        if is_whole {
            duties[1..].sort_by_key(|id| operation.member(*id).role);
            self.members.extend(duties.iter().map(|id| crewing.duty(*id).crew));
            self.teams.push(Team { duties, is_troubled });
        }
        is_whole
    }

    /// One team for each period and place, those on the spot first. Some may be out already, and of more use here.
    fn add_standbys(&mut self, legs: &[LegId], most: usize, rng: &mut Rng) {
        let (crewing, ranks) = (self.crewing, self.ranks.clone());
        let (operation, mut found) = (&crewing.operation, Vec::new());
        let standbys = crewing.lookups.standbys_near(operation.leg(legs[0]).departure);
        let fills = |role: Role| role == ranks[0] || (ranks.len() == 1 && role.outranks(ranks[0]));
        for (place, standby) in standbys.iter().enumerate().filter(|(_, it)| fills(it.role)) {
            let (from, until) = (standby.departures.from - NEARBY, standby.departures.until + NEARBY);
            let mut in_time =
                legs.iter().map(|leg| operation.leg(*leg)).filter(|leg| (from..until).contains(&leg.departure));
            if in_time.clone().next().is_some() {
                let is_far = !in_time.any(|leg| leg.origin == standby.airport || leg.destination == standby.airport);
                found.push((u32::from(is_far) * 80 + u32::from(standby.role != ranks[0]) * 60 + rng.u32(..100), place));
            }
        }
        found.sort_unstable();
        let (mut idle, mut added) = (Vec::new(), 0);
        for (_, place) in found {
            let id = standbys[place].duty;
            let (duty, is_idle) = (crewing.duty(id), operation.work[id].sectors.is_empty());
            let period = (duty.kind, duty.airport, duty.start, standbys[place].role);
            if added == most || (is_idle && idle.iter().filter(|other| **other == period).count() > most / 5) {
                continue;
            }
            if self.add(id, !is_idle) {
                added += 1;
                idle.extend(is_idle.then_some(period));
            }
        }
    }

    /// One that lands where a leg starts, or leaves from either of its ends, at about that time.
    fn leg_near(&self, id: LegId, rng: &mut Rng) -> Option<LegId> {
        let (operation, lookups) = (&self.crewing.operation, &self.crewing.lookups);
        let (leg, flight) = (operation.leg(id), operation.flights[id]);
        let (start, end) = if rng.bool() { (leg.departure, leg.arrival) } else { (flight.departure, flight.arrival) };
        let (legs, time, arriving) = match rng.u8(..5) {
            0..2 => (&lookups.arrivals[leg.origin], start - NEARBY / 2, true),
            2..4 => (&lookups.departures[leg.origin], start, false),
            _ => (&lookups.departures[leg.destination], end + NEARBY / 2, false),
        };
        let due = |id: &LegId| if arriving { operation.leg(*id).arrival } else { operation.leg(*id).departure };
        let near = &legs
            [legs.partition_point(|id| due(id) < time - NEARBY)..legs.partition_point(|id| due(id) < time + NEARBY)];
        let on_duty = |id: &DutyId| self.crewing.duty(*id).end.is_some_and(|end| end >= self.crewing.situation().now);
        rng.choice(near).copied().filter(|leg| operation.flies(*leg) && operation.crew_on[*leg].iter().all(on_duty))
    }

    /// Those who have traded legs with a team, so that the trade can be taken back.
    fn add_partners(&mut self, from: usize, rng: &mut Rng) {
        let crewing = self.crewing;
        for id in Vec::from_iter(self.teams[from..].iter().map(|team| team.duties[0])) {
            let role = crewing.operation.member(id).role;
            for leg in crewing.ahead(id).filter(|leg| crewing.duty(id).sectors.iter().all(|own| own.leg != *leg)) {
                let rostered = &crewing.situation().index.rostered_on[leg];
                let is_relieved = |own: &&DutyId| {
                    let own_role = crewing.operation.member(**own).role;
                    (own_role == role || (self.ranks.len() == 1 && role.outranks(own_role)))
                        && crewing.operation.operating(leg).all(|on| on != **own)
                };
                if let Some(&own) = rostered.iter().find(is_relieved) {
                    self.add(own, true);
                }
            }
            if !reports::is_called_out(crewing.duty(id)) {
                crewing.lost_legs(id).into_iter().for_each(|leg| self.add_crew_of(leg, true, rng));
            }
        }
    }
}

/// Mostly the ranks that are in trouble on the leg, or else all of them, and sometimes one.
fn ranks_for(crewing: &Crewing, leg: LegId, rng: &mut Rng) -> Vec<Role> {
    let operation = &crewing.operation;
    let on_board: Vec<DutyId> = operation.operating(leg).collect();
    let among = |wanted: &dyn Fn(DutyId) -> bool| -> Vec<Role> {
        let has = |rank: &Role| on_board.iter().any(|id| operation.member(*id).role == *rank && wanted(*id));
        RANKS.into_iter().filter(has).collect()
    };
    let is_absent = |id: DutyId| !crewing.situation().news.absences[crewing.duty(id).crew].is_empty();
    let Some(&any) = rng.choice(&on_board) else { return RANKS[..2].to_vec() };
    let (own, role) = (&operation.work[any].sectors, operation.member(any).role);
    let ranks = match rng.u8(..10) {
        0..6 => among(&|id| is_absent(id) || crewing.score(crewing.duty(id).crew).faults > 0),
        6 if !crewing.situation().news.absences.iter().all(Vec::is_empty) || rng.u8(..4) == 0 => vec![role],
        _ => Vec::new(),
    };
    if ranks.is_empty() { among(&|id| operation.work[id].sectors == *own) } else { ranks }
}
