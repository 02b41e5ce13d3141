//! How soon each leg can leave once some of a plan has gone back, so that the schedule can still be flown as it reads.

use std::collections::{BTreeMap, BTreeSet};

use model::network::{AircraftId, CrewId, Duty, Leg, LegId};
use model::time::{HOUR, Minutes, Time};

use super::Reversal;
use crate::amendment::draft::{Presence, Records};

/// Between two duties, more than this is no longer needed for rest.
const LONGEST_REST: Minutes = 16 * HOUR;

/// Each leg that follows another for an aircraft or a member, with the time that the two would like between them.
type Links = BTreeMap<(LegId, LegId), Minutes>;

impl Reversal<'_> {
    /// The departure of each changed leg that may still move, or `None` if an aircraft or a member would not be there.
    pub(super) fn departures(&self, restored: &BTreeSet<LegId>) -> Option<BTreeMap<LegId, Time>> {
        let (own, legs) = (&self.draft.own, self.legs_with(restored, &BTreeMap::new()));
        let mut order =
            Vec::from_iter(legs.iter().filter(|(_, it)| it.0 == Presence::Flies).map(|(id, it)| (*id, &it.1)));
        order.sort_by_key(|(id, leg)| (leg.departure, *id));
        let rosters = self.rosters_with(restored);
        let mut before: BTreeMap<LegId, Vec<(LegId, Minutes)>> = BTreeMap::new();
        let (turns, known) = (self.turns(&order), [&self.was, own].map(|it| self.turns(&in_order(it))));
        for &(one, next) in turns.keys() {
            let is_known = known.iter().any(|known| known.contains_key(&(one, next)));
            if !is_known && legs[&one].1.destination != legs[&next].1.origin {
                return None;
            }
        }
        let mut firsts: BTreeMap<AircraftId, (LegId, &Leg)> = BTreeMap::new();
        order.iter().for_each(|(id, leg)| _ = firsts.entry(leg.tail).or_insert((*id, leg)));
        let is_away = |(tail, (id, leg)): (&AircraftId, &(LegId, &Leg))| {
            let was_first = |it: &Records| {
                in_order(it).into_iter().find(|(_, leg)| leg.tail == *tail).is_some_and(|it| it.0 == *id)
            };
            self.draft.network.aircraft[*tail].airport != leg.origin && !was_first(own) && !was_first(&self.was)
        };
        if firsts.iter().any(is_away) {
            return None;
        }
        let worked = [&self.was.rosters, &own.rosters].map(|rosters| self.connections(rosters));
        for (links, known) in [(turns, known), (self.connections(&rosters), worked)] {
            for ((one, next), wanted) in links {
                // What a version has already allowed between the two is still enough.
                let versions = [&self.was, own].into_iter().zip(&known).filter(|(_, it)| it.contains_key(&(one, next)));
                let allowed = versions.filter_map(|(it, _)| Some(it.flying(next)?.departure - it.flying(one)?.arrival));
                before.entry(next).or_default().push((one, allowed.fold(wanted, Minutes::min)));
            }
        }
        let mut briefed: BTreeMap<LegId, Time> = BTreeMap::new();
        for duty in rosters.values().flatten().filter(|duty| own.roster(duty.crew).contains(duty)) {
            let Some((first, leg)) = duty.sectors.first().and_then(|it| Some((it.leg, own.flying(it.leg)?))) else {
                continue;
            };
            let ready = briefed.entry(first).or_default();
            *ready = leg.departure.min(duty.report + self.rules.briefing.0).max(*ready);
        }
        let (mut arrivals, mut departures) = (BTreeMap::<LegId, Time>::new(), BTreeMap::new());
        for (id, leg) in order {
            let landed = |one: &LegId| arrivals.get(one).copied().or(legs.get(one).map(|it| it.1.arrival));
            let ready = before.get(&id).into_iter().flatten().filter_map(|(one, gap)| Some(landed(one)? + *gap)).max();
            let soonest = self.was.flying(id).filter(|_| self.changed.contains(&id) && !self.fixed.contains(&id));
            let latest = own.flying(id).map_or(Time::NEVER, |own| own.departure).max(leg.departure);
            let departure = soonest.map_or(leg.departure, |was| was.departure.min(leg.departure));
            let departure = ready.max(briefed.get(&id).copied()).map_or(departure, |ready| ready.max(departure));
            if departure > latest {
                return None;
            }
            departures.extend(soonest.map(|_| (id, departure)));
            arrivals.insert(id, departure + leg.block());
        }
        Some(departures)
    }

    fn turns(&self, order: &[(LegId, &Leg)]) -> Links {
        let mut last = vec![None; self.draft.network.aircraft.len()];
        let turn = |(id, leg): &(LegId, &Leg)| {
            let before: LegId = last[leg.tail].replace(*id)?;
            Some(((before, *id), self.draft.network.aircraft[leg.tail].min_turn.unwrap_or(0)))
        };
        order.iter().filter_map(turn).collect()
    }

    /// Of the members who have a leg that the plan changed.
    fn connections(&self, rosters: &BTreeMap<CrewId, Vec<Duty>>) -> Links {
        let mut links = Links::new();
        let is_concerned =
            |roster: &&Vec<Duty>| roster.iter().flat_map(|it| &it.sectors).any(|it| self.changed.contains(&it.leg));
        for roster in rosters.values().filter(is_concerned) {
            let seats = Vec::from_iter(
                roster.iter().flat_map(|duty| duty.sectors.iter().map(|sector| (duty.start, sector.leg))),
            );
            for pair in seats.windows(2) {
                let wanted = if pair[0].0 == pair[1].0 { self.rules.crew_connection.0 } else { LONGEST_REST };
                let link = links.entry((pair[0].1, pair[1].1)).or_default();
                *link = wanted.max(*link);
            }
        }
        links
    }
}

fn in_order(records: &Records) -> Vec<(LegId, &Leg)> {
    let mut legs = Vec::from_iter(records.legs.keys().filter_map(|id| Some((*id, records.flying(*id)?))));
    legs.sort_by_key(|(id, leg)| (leg.departure, *id));
    legs
}
