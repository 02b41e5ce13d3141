//! An approved plan taken back, as far as it has not happened and nothing since has built on it.

mod timing;

use std::collections::{BTreeMap, BTreeSet};

use model::cause::Cause;
use model::config::rules::Operations;
use model::network::{AircraftId, CrewId, Duty, Leg, LegId, Network, Recalled, Sector};
use model::situation::Situation;
use model::time::Time;

use super::draft::{Draft, Presence, Records, carry_bookings_elsewhere, is_same_duty};

/// The network just before an approval, and just after it.
#[derive(Clone, Copy)]
pub struct Approved<'a> {
    pub before: &'a Network,
    pub after: &'a Network,
}

/// On whose behalf, and from when people can be told.
#[derive(Clone, Copy)]
pub struct Recall<'a> {
    pub case: &'a str,
    pub cause: Cause,
    pub now: Time,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Leg(LegId),
    Aircraft(AircraftId),
    Member(CrewId),
}

/// A member whose roster the plan changed.
struct Roster {
    member: CrewId,
    /// Those that they gained or lost.
    legs: BTreeSet<LegId>,
    /// Nothing has changed it since.
    is_intact: bool,
}

struct Reversal<'a> {
    draft: Draft,
    was: Records,
    is: Records,
    rules: &'a Operations,
    now: Time,
    /// The legs that the plan changed or recrewed.
    changed: BTreeSet<LegId>,
    /// Those of them that can no longer be changed back, and every leg that has left.
    fixed: BTreeSet<LegId>,
    rosters: Vec<Roster>,
}

/// `live` is the operation as it stands on `current`, and says what has left. The latest approval comes first.
pub fn reverse(current: &Network, approvals: &[Approved], live: &Situation, recall: Recall) -> Network {
    let gone = live.index.sequence.iter().filter(|id| live.has_left(**id)).map(|id| live.name(*id));
    let (gone, rules) = (BTreeSet::from_iter(gone), &live.rules().operations);
    let mut network = current.clone();
    for approved in approvals {
        let mut draft = Draft::of(&network);
        let (was, is) = (draft.see(approved.before), draft.see(approved.after));
        let fixed = gone.iter().filter_map(|name| draft.find(name)).collect();
        let (changed, rosters) = Default::default();
        network = Reversal { draft, was, is, rules, now: recall.now, changed, fixed, rosters }.carry_out(*approved);
    }
    give_notice(&mut network, current, rules, recall);
    network
}

impl Reversal<'_> {
    fn carry_out(mut self, approved: Approved) -> Network {
        self.find_changes();
        let mut restored = BTreeSet::new();
        for mut legs in self.groups() {
            legs.sort_by_key(|id| self.first_due(*id));
            // What is done by some moment stays, and all that follows it goes back.
            let mut trials = (0..legs.len()).map(|from| &legs[from..]).filter(|rest| self.can_part(rest));
            let rest = trials.find(|rest| self.departures(&restored.iter().chain(*rest).copied().collect()).is_some());
            restored.extend(rest.into_iter().flatten());
        }
        let departures = self.departures(&restored).unwrap_or_default();
        let (legs, rosters) = (self.legs_with(&restored, &departures), self.rosters_with(&restored));
        let rosters = self.reported(rosters, &legs);
        (self.draft.own.legs, self.draft.own.rosters) = (legs, rosters);
        self.restore_loads();
        for id in &restored {
            let name = self.draft.name(*id);
            if let Some(record) = self.draft.network.heard.legs.get_mut(&name) {
                let settled = approved.before.heard.legs.get(&name).map(|record| &record.settled);
                record.settled.retain(|claim| settled.is_some_and(|settled| settled.contains(claim)));
            }
        }
        let is_whole = restored == self.changed;
        let mut network = self.draft.finish();
        if is_whole {
            carry_bookings_elsewhere(&mut network, approved.after, approved.before);
            restore_slots(&mut network, approved);
        }
        network
    }

    fn find_changes(&mut self) {
        let (was, is, own) = (&self.was, &self.is, &self.draft.own);
        self.changed = was.legs.keys().chain(is.legs.keys()).copied().filter(|id| !was.agrees_on(is, *id)).collect();
        let diverted = Vec::from_iter(self.changed.iter().filter_map(|id| {
            is.flying(*id).filter(|leg| was.flying(*id).is_some_and(|was| was.destination != leg.destination))
        }));
        for &id in &self.changed {
            // A diversion has happened, and its passengers still need the flight on.
            let is_diversion = |leg: &Leg| {
                let goes_on = |it: &&Leg| it.destination == leg.origin && leg.flight.starts_with(&it.flight);
                diverted.contains(&leg) || was.presence(id) == Presence::Absent && diverted.iter().any(goes_on)
            };
            if !own.agrees_on(is, id) || is.flying(id).is_some_and(is_diversion) || was.strangers.contains_key(&id) {
                self.fixed.insert(id);
            }
        }
        for member in BTreeSet::from_iter(was.rosters.keys().chain(is.rosters.keys()).copied()) {
            let [old, new] = was.duties_apart(is, member);
            let [old_seats, new_seats] =
                [&old, &new].map(|it| BTreeSet::<Sector>::from_iter(it.iter().flat_map(|duty| duty.sectors.clone())));
            let legs: BTreeSet<LegId> = old_seats.symmetric_difference(&new_seats).map(|sector| sector.leg).collect();
            let stands = |duty: &&Duty| own.roster(member).iter().any(|other| is_same_duty(duty, other));
            let is_intact = new.iter().all(stands) && own.roster(member).len() == is.roster(member).len();
            self.changed.extend(&legs);
            self.rosters.extend((old.len() + new.len() > 0).then_some(Roster { member, legs, is_intact }));
        }
    }

    /// The changed legs that share an aircraft or a member, however remotely.
    fn groups(&self) -> Vec<Vec<LegId>> {
        let mut groups: Vec<BTreeSet<Part>> = Vec::new();
        let tails = |id: LegId| {
            [&self.was, &self.is].into_iter().filter_map(move |it| it.flying(id)).map(|leg| Part::Aircraft(leg.tail))
        };
        let by_aircraft = self.changed.iter().map(|id| BTreeSet::from_iter(tails(*id).chain([Part::Leg(*id)])));
        let by_crew = self
            .rosters
            .iter()
            .map(|it| it.legs.iter().map(|id| Part::Leg(*id)).chain([Part::Member(it.member)]).collect());
        for mut group in by_aircraft.chain(by_crew) {
            let met = Vec::from_iter(groups.extract_if(.., |other| !other.is_disjoint(&group)));
            group.extend(met.into_iter().flatten());
            groups.push(group);
        }
        let leg = |part: Part| if let Part::Leg(id) = part { Some(id) } else { None };
        groups.into_iter().map(|group| group.into_iter().filter_map(leg).collect()).collect()
    }

    fn first_due(&self, id: LegId) -> Option<Time> {
        [&self.was, &self.is].into_iter().filter_map(|it| it.flying(id)).map(|leg| leg.departure).min()
    }

    /// Whether these legs can go back while the rest of their group stays.
    fn can_part(&self, legs: &[LegId]) -> bool {
        let is_whole = |roster: &Roster| {
            let among = roster.legs.iter().filter(|id| legs.contains(id)).count();
            among == 0 || among == roster.legs.len() && roster.is_intact
        };
        !legs.iter().any(|id| self.fixed.contains(id)) && self.rosters.iter().all(is_whole)
    }

    fn legs_with(
        &self,
        restored: &BTreeSet<LegId>,
        departures: &BTreeMap<LegId, Time>,
    ) -> BTreeMap<LegId, (Presence, Leg)> {
        let mut legs = self.draft.own.legs.clone();
        for id in restored {
            let remarks = legs.remove(id).map(|(_, leg)| leg.remarks);
            let was = self.was.legs.get(id).cloned();
            legs.extend(was.map(|(presence, was)| {
                (*id, (presence, Leg { remarks: remarks.unwrap_or(was.remarks.clone()), ..was }))
            }));
        }
        for (id, departure) in departures {
            if let Some((_, leg)) = legs.get_mut(id) {
                let later = *departure - leg.departure;
                (leg.departure, leg.arrival, leg.retimed) = (*departure, leg.arrival + later, leg.retimed + later);
            }
        }
        legs
    }

    fn rosters_with(&self, restored: &BTreeSet<LegId>) -> BTreeMap<CrewId, Vec<Duty>> {
        let mut rosters = self.draft.own.rosters.clone();
        for Roster { member, .. } in self.rosters.iter().filter(|it| it.is_intact && it.legs.is_subset(restored)) {
            let ([old, new], roster) = (self.was.duties_apart(&self.is, *member), rosters.entry(*member).or_default());
            roster.retain(|duty| !new.iter().any(|new| is_same_duty(duty, new)));
            roster.extend(old.into_iter().map(|duty| self.as_told(duty, &new)));
            roster.sort();
        }
        rosters
    }

    /// A member who has reported stays on duty, and one who was told to come later needs notice to come sooner.
    fn as_told(&self, old: &Duty, new: &[&Duty]) -> Duty {
        let is_it = |new: &&&Duty| {
            new.start == old.start
                || new.original_report == Some(old.report)
                || new.sectors.iter().any(|it| old.sectors.contains(it))
        };
        let told = new.iter().find(is_it);
        if let Some(told) =
            told.filter(|told| told.report < self.now && !(told.kind.is_standby() && told.sectors.is_empty()))
        {
            let kind = if told.kind.is_standby() { told.kind } else { old.kind };
            return Duty { kind, sectors: old.sectors.clone(), end: old.end, ..Duty::clone(told) };
        }
        let soonest = (self.now + self.rules.report_change_notice.0).min(told.map_or(Time::NEVER, |told| told.report));
        if old.sectors.is_empty() || old.report >= soonest {
            return old.clone();
        }
        let start = if old.kind.is_standby() { old.start } else { soonest };
        Duty { start, report: soonest, original_report: old.original_report.or(Some(old.report)), ..old.clone() }
    }

    /// Each release follows its last leg.
    fn reported(
        &self,
        mut rosters: BTreeMap<CrewId, Vec<Duty>>,
        legs: &BTreeMap<LegId, (Presence, Leg)>,
    ) -> BTreeMap<CrewId, Vec<Duty>> {
        for duty in rosters.values_mut().flatten() {
            let Some(last) = duty.sectors.last().map(|sector| sector.leg) else { continue };
            let source = if self.draft.own.roster(duty.crew).contains(duty) { &self.draft.own } else { &self.was };
            let later =
                legs.get(&last).zip(source.flying(last)).map_or(0, |((_, leg), then)| leg.arrival - then.arrival);
            duty.end = duty.end.map(|end| end + later);
        }
        rosters
    }

    /// Passengers and cargo go back where their flights are still to be had. Those who cannot keep their new seats.
    fn restore_loads(&mut self) {
        let (mut loads, own) = (self.draft.own.loads(), &self.draft.own);
        let can_take = |old: &[LegId], new: &[LegId]| {
            let differs = |leg: &&LegId| !(old.contains(leg) && new.contains(leg));
            let legs: Option<Vec<&Leg>> = old.iter().map(|leg| own.flying(*leg)).collect();
            !old.iter().chain(new).filter(differs).any(|leg| self.fixed.contains(leg))
                && legs.is_some_and(|legs| legs.windows(2).all(|pair| pair[0].arrival <= pair[1].departure))
        };
        let moved = self.is.bookings.iter().filter_map(|(key, is)| Some((key, self.was.bookings.get(key)?, is)));
        let mut moved = Vec::from_iter(moved.filter(|(key, was, is)| {
            let has_gone = is.ride.as_ref().is_some_and(|ride| ride.departure < self.now);
            let is_as_before = was.legs != is.legs || was.legs.iter().all(|leg| own.agrees_on(&self.was, *leg));
            let is_untouched =
                own.bookings.get(*key).is_some_and(|own| (&own.legs, &own.recovery) == (&is.legs, &is.recovery));
            was != is && is_untouched && is_as_before && !has_gone && can_take(&was.legs, &is.legs)
        }));
        moved.sort_by_key(|(key, ..)| *key);
        for (.., is) in &moved {
            is.legs.iter().for_each(|leg| *loads.entry(*leg).or_default() -= is.passengers);
        }
        let (sold, mut bookings) = (self.was.loads(), Vec::new());
        for (key, was, is) in moved {
            let seats = |id: &LegId| {
                own.flying(*id).and_then(|leg| self.draft.network.aircraft[leg.tail].seats).unwrap_or(i32::MAX)
            };
            let has_room =
                |id: &LegId| loads.get(id).unwrap_or(&0) + was.passengers <= seats(id).max(*sold.get(id).unwrap_or(&0));
            let taken = if was.legs.iter().all(has_room) { was } else { is };
            taken.legs.iter().for_each(|leg| *loads.entry(*leg).or_default() += taken.passengers);
            bookings.push((key, taken));
        }
        let shipments = Vec::from_iter(self.was.shipments.iter().filter(|(awb, was)| {
            let [is, own] = [&self.is, own].map(|it| it.shipments.get(*awb).map_or(&[][..], |it| &it.legs));
            was.legs != is && own == is && can_take(&was.legs, is)
        }));
        for (key, taken) in bookings {
            if let Some(own) = self.draft.own.bookings.get_mut(key) {
                (own.legs, own.recovery, own.ride) = (taken.legs.clone(), taken.recovery.clone(), taken.ride.clone());
            }
        }
        self.draft.own.shipments.extend(shipments.into_iter().map(|(awb, was)| (awb.clone(), was.clone())));
    }
}

/// A cancellation gave up the leg's airport slots.
fn restore_slots(network: &mut Network, Approved { before, after }: Approved) {
    let lost = before.slots.iter().map(|slot| (before.name_of(&before.legs[slot.leg]), slot));
    let lost = lost.filter(|(name, _)| before.slots.len() != after.slots.len() && after.find_leg(name).is_err());
    let lost =
        Vec::from_iter(lost.filter_map(|(name, slot)| {
            Some(model::network::Slot { leg: network.find_leg(&name).ok()?, ..slot.clone() })
        }));
    network.slots.extend(lost);
    network.slots.sort();
    network.slots.dedup();
}

/// Holds each leg that is now sooner, or flies after all, until its passengers, crew and aircraft can be there.
fn give_notice(network: &mut Network, told: &Network, rules: &Operations, Recall { case, cause, now }: Recall) {
    let told_of: BTreeMap<String, &Leg> = told.legs.iter().map(|leg| (told.name_of(leg), leg)).collect();
    let as_told = Vec::from_iter(network.legs.iter().map(|leg| told_of.get(&network.name_of(leg)).copied()));
    let mut earliest = Vec::from_iter(network.legs.iter().zip(&as_told).map(|(leg, was)| match was {
        None => now + rules.reinstatement_notice.0,
        Some(was) if leg.departure < was.departure => was.departure.min(now + rules.advance_notice.0),
        Some(was) if network.aircraft[leg.tail].tail != told.aircraft[was.tail].tail => {
            was.departure.min(now + rules.swap_notice.0)
        }
        Some(_) => leg.departure,
    }));
    let mut hold = |id: LegId, until: Time| {
        if as_told[id].is_none_or(|was| network.legs[id].departure < was.departure) {
            earliest[id] = earliest[id].max(until.min(as_told[id].map_or(Time::NEVER, |was| was.departure)));
        }
    };
    for duty in network.duties.iter().filter(|duty| duty.original_report.is_some()) {
        duty.sectors.first().into_iter().for_each(|first| hold(first.leg, duty.report + rules.briefing.0));
    }
    for pair in network.bookings.iter().filter(|it| it.recovery.is_some()).flat_map(|booking| booking.legs.windows(2)) {
        hold(pair[1], network.legs[pair[0]].arrival + rules.passenger_connection.0);
    }
    let held = network.legs.iter().zip(earliest).filter(|(leg, earliest)| *earliest > leg.departure);
    let held = Vec::from_iter(
        held.map(|(leg, earliest)| (network.name_of(leg), Recalled { earliest, cause, case: case.to_owned() })),
    );
    network.recalled.extend(held);
}
