//! Fresh files, laid under all that has been decided and heard since the last ones.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use model::disruption::Disrupted;
use model::network::{Booking, Defect, Duty, Leg, LegId, Network, Subject};
use model::operation::Operation;
use model::plan::Plan;
use model::reported::{Reported, outstanding};
use model::situation::Situation;
use model::time::{DAY, Time};
use text::words::{count, list};

use super::draft::{Draft, Presence, Records, carry_bookings_elsewhere, carry_over, is_same_duty};
use crate::agents::audit_of_safety;
use crate::feed::gaps;

const MOST_NAMED: usize = 5;

pub struct Upload {
    pub network: Network,
    /// What no longer fits, in words. Where the files and a decision differ, the files stand.
    pub misfits: Vec<String>,
    /// The legs whose decided aircraft or times have not been kept.
    pub undone: BTreeSet<String>,
}

struct Merge {
    draft: Draft,
    /// The last files, and what has become of them.
    was: Records,
    is: Records,
    /// What ended before this has only dropped out of the files' period.
    since: Time,
    misfits: Vec<String>,
}

/// `current` has come of `base`, the last files. `reports` are those that stand.
pub fn upload(base: &Network, current: &Arc<Network>, fresh: &Arc<Network>, reports: &[Reported], now: Time) -> Upload {
    let mut misfits = lost_subjects(current, fresh, reports, now);
    if *base == **current {
        return Upload { network: Network::clone(fresh), misfits, undone: BTreeSet::new() };
    }
    let mut draft = Draft::of(fresh);
    let (was, is, since) =
        (draft.see(base), draft.see(current), now.min(fresh.period().1).max(fresh.first_departure()));
    let mut merge = Merge { draft, was, is, since, misfits: Vec::new() };
    merge.legs();
    merge.rosters(base, current);
    merge.loads();
    merge.messages(current);
    let Merge { draft, misfits: found, .. } = merge;
    let mut network = draft.finish();
    notes(&mut network, base, current);
    carry_bookings_elsewhere(&mut network, base, current);
    let network = Arc::new(network);
    let known = [breaches(fresh, now), breaches(current, now)];
    let broken = breaches(&network, now).into_iter().filter(|(key, _)| known.iter().all(|it| !it.contains_key(key)));
    misfits.extend(found.into_iter().chain(broken.map(|(_, line)| format!("With the decisions kept, {line}"))));
    let undone = undone(base, current, &network);
    Upload { network: Arc::unwrap_or_clone(network), misfits, undone }
}

fn undone(base: &Network, current: &Network, merged: &Network) -> BTreeSet<String> {
    let flown = |network: &Network, name: &str| {
        let leg = &network.legs[network.find_leg(name).ok()?];
        Some((network.aircraft[leg.tail].tail.clone(), leg.departure))
    };
    let names = current.legs.iter().map(|leg| current.name_of(leg));
    names.filter(|name| ![flown(base, name), flown(merged, name)].contains(&flown(current, name))).collect()
}

impl Merge {
    fn legs(&mut self) {
        for id in BTreeSet::from_iter(self.was.legs.keys().chain(self.is.legs.keys()).copied()) {
            let (Some((presence, is)), was) = (self.is.legs.get(&id), self.was.legs.get(&id)) else { continue };
            let has_its_aircraft = self.was.strangers.get(&id) == self.is.strangers.get(&id);
            if has_its_aircraft && was.is_some_and(|was| (was.0, &was.1) == (*presence, is)) {
                continue;
            }
            let (name, stranger) =
                (self.draft.name(id), self.is.strangers.get(&id).filter(|_| *presence == Presence::Flies));
            let mut misfit =
                |what: String| self.misfits.extend((is.arrival > self.since).then(|| format!("{name} {what}")));
            let tails = &self.draft.network.aircraft;
            let Some((kept, fresh)) = self.draft.own.legs.get_mut(&id) else {
                match (was, stranger) {
                    _ if is.arrival + DAY < self.since => {}
                    (Some(_), _) if *presence == Presence::Flies => {
                        misfit("was changed by a decision, and the files no longer have it".into())
                    }
                    (None, Some(tail)) => misfit(format!("was added on {tail}, which the files no longer have")),
                    _ => drop(self.draft.own.legs.insert(id, (*presence, is.clone()))),
                }
                continue;
            };
            let Some((_, was)) = was else { continue };
            let times = |leg: &Leg| (leg.departure, leg.arrival, leg.destination);
            if times(is) == times(was) {
            } else if times(fresh) == times(was) || times(fresh) == times(is) {
                (fresh.departure, fresh.arrival, fresh.destination) = times(is);
                (fresh.retimed, fresh.held, fresh.bound_for) = (is.retimed, is.held, is.bound_for.clone());
            } else {
                misfit(format!("was decided for {}, and the files now have it at {}", is.departure, fresh.departure));
            }
            match stranger {
                Some(tail) if self.was.strangers.get(&id) != Some(tail) => {
                    misfit(format!("was given to {tail}, which the files no longer have"))
                }
                Some(_) => {}
                None if is.tail == was.tail && !self.was.strangers.contains_key(&id) || fresh.tail == is.tail => {}
                None if fresh.tail == was.tail || self.was.strangers.contains_key(&id) => fresh.tail = is.tail,
                None => misfit(format!(
                    "was given to {}, and the files now give it to {}",
                    tails[is.tail].tail, tails[fresh.tail].tail
                )),
            }
            fresh.published_tail = is.published_tail.clone().filter(|_| fresh.tail == is.tail);
            if is.remarks != was.remarks && fresh.remarks == was.remarks {
                fresh.remarks.clone_from(&is.remarks);
            }
            *kept = *presence;
        }
    }

    fn rosters(&mut self, base: &Network, current: &Network) {
        let is_live = |duty: &&Duty| duty.end.is_none_or(|end| end > self.since);
        for member in BTreeSet::from_iter(self.was.rosters.keys().chain(self.is.rosters.keys()).copied()) {
            let [mut old, mut new] = self.was.duties_apart(&self.is, member);
            let roster = self.draft.own.rosters.entry(member).or_default();
            let has = |duty: &&Duty| roster.iter().any(|other| is_same_duty(duty, other));
            // Of a past duty the files know best, unless they still have it as it was planned.
            if !old.iter().filter(|duty| !is_live(duty)).all(|duty| roster.contains(duty)) {
                old.retain(is_live);
                new.retain(is_live);
            }
            if old.iter().all(has) && (old.iter().all(|duty| roster.contains(duty)) || !new.iter().all(has)) {
                roster.retain(|duty| !old.iter().chain(&new).any(|other| is_same_duty(duty, other)));
                roster.extend(new.into_iter().cloned());
            } else if !new.iter().all(has) {
                let member = &self.draft.network.crew[member].id;
                self.misfits.push(format!(
                    "The roster of {member} was changed by a decision, and the files change it otherwise"
                ));
            }
        }
        let rosters = |network: &Network| {
            let mut rosters: BTreeMap<String, Vec<_>> = BTreeMap::new();
            let gone = network
                .duties
                .iter()
                .filter(is_live)
                .filter(|it| self.draft.network.find_crew(&network.crew[it.crew].id).is_err());
            for duty in gone {
                let legs = duty.sectors.iter().map(|sector| network.name_of(&network.legs[sector.leg]));
                rosters.entry(network.crew[duty.crew].id.clone()).or_default().extend(legs);
            }
            rosters
        };
        if current.crew.iter().ne(self.draft.network.crew.iter()) {
            let before = rosters(base);
            let moved = rosters(current).into_iter().filter(|(member, legs)| before.get(member) != Some(legs));
            self.misfits.extend(moved.map(|(member, _)| {
                format!("{member} was given other legs by a decision, and the files no longer have them")
            }));
        }
    }

    fn loads(&mut self) {
        let (before, own) = (self.draft.own.loads(), &mut self.draft.own);
        let all_fly =
            |route: &[LegId]| route.iter().all(|leg| own.legs.get(leg).is_some_and(|it| it.0 == Presence::Flies));
        for (key, fresh) in &mut own.bookings {
            let Some((was, is)) = self.was.bookings.get(key).zip(self.is.bookings.get(key)) else { continue };
            if was != is && (fresh.legs == was.legs || fresh.legs == is.legs) && all_fly(&is.legs) {
                (fresh.legs, fresh.recovery, fresh.ride) = (is.legs.clone(), is.recovery.clone(), is.ride.clone());
            }
        }
        // Files that have caught up with a recovery show its arrival, and no longer the ticket's, which the rights go by.
        let is_lost = |(key, is): &(_, &Booking)| is.recovery.is_some() && !own.bookings.contains_key(*key);
        let mut lost = BTreeMap::<&str, Vec<_>>::new();
        self.is.bookings.iter().filter(is_lost).for_each(|it| lost.entry(&it.1.id).or_default().push(it));
        let as_recovered = |(key, fresh): (&(String, Time), &Booking)| {
            let was_booked = |key| self.was.bookings.get(key).is_some_and(|was| was.legs == fresh.legs);
            let mut alike = lost.get(fresh.id.as_str()).filter(|_| !self.is.bookings.contains_key(key))?.iter();
            let (_, is) = alike.find(|(key, is)| (is.legs == fresh.legs || was_booked(*key)) && all_fly(&is.legs))?;
            let Booking { legs, due, recovery, ride, .. } = (*is).clone();
            Some((key.clone(), Booking { legs, due, recovery, ride, ..fresh.clone() }))
        };
        for (key, booking) in Vec::from_iter(own.bookings.iter().filter_map(as_recovered)) {
            own.bookings.remove(&key);
            own.bookings.insert((booking.id.clone(), booking.due), booking);
        }
        for (awb, fresh) in &mut own.shipments {
            let route = self.is.shipments.get(awb).map_or(&[][..], |is| &is.legs);
            if self.was.shipments.get(awb).is_some_and(|was| was.legs == fresh.legs) && all_fly(route) {
                fresh.legs = route.to_vec();
            }
        }
        let (own, mut left) = (&self.draft.own, BTreeMap::<LegId, BTreeSet<&str>>::new());
        let routes = own
            .bookings
            .values()
            .map(|it| (&it.id, &it.legs))
            .chain(own.shipments.values().map(|it| (&it.awb, &it.legs)));
        for (name, route) in routes {
            route
                .iter()
                .find(|leg| own.flying(**leg).is_none())
                .into_iter()
                .for_each(|leg| _ = left.entry(*leg).or_default().insert(name));
        }
        for (leg, names) in left {
            let (many, leg) = (count(names.len(), "booking"), self.draft.name(leg));
            self.misfits.push(format!(
                "{leg} is cancelled, and the files put {many} on it with no other flight: {}",
                list(names, MOST_NAMED)
            ));
        }
        let decided = self.is.loads();
        for (id, load) in own.loads() {
            let Some(leg) = own.flying(id).filter(|leg| leg.departure >= self.since) else { continue };
            let seats = self.draft.network.aircraft[leg.tail].seats.unwrap_or(i32::MAX);
            let is_ours = load > before.get(&id).copied().unwrap_or(0)
                || self.was.flying(id).is_some_and(|was| was.tail != leg.tail);
            if load > seats && is_ours && load > decided.get(&id).copied().unwrap_or(0) {
                self.misfits.push(format!("{} now has {load} passengers for {seats} seats", self.draft.name(id)));
            }
        }
    }

    fn messages(&mut self, current: &Network) {
        let (mut heard, mut recalled) = (current.heard.clone(), current.recalled.clone());
        let is_kept =
            |name: &String| self.draft.find(name).is_some_and(|id| self.draft.own.presence(id) != Presence::Absent);
        for (name, _) in heard.legs.extract_if(.., |name, _| !is_kept(name)) {
            let id = self.draft.find(&name).filter(|id| self.was.agrees_on(&self.is, *id));
            if id.and_then(|id| self.is.flying(id)).is_some_and(|leg| leg.arrival > self.since) {
                self.misfits.push(format!("{name} has had messages, and the files no longer have it"));
            }
        }
        recalled.retain(|name, _| is_kept(name));
        let (network, reported) = (&mut self.draft.network, std::mem::take(&mut heard.weather));
        (network.heard, network.recalled) = (heard, recalled);
        for (code, observed) in reported {
            network.heard.weather.insert(code.clone(), observed);
            network.show_weather(&code);
        }
    }
}

/// Defects and remarks that were changed by hand.
fn notes(network: &mut Network, base: &Network, current: &Network) {
    let defects = |other: &Network| {
        let own =
            |it: &Defect| Some(Defect { tail: network.find_tail(&other.aircraft[it.tail].tail).ok()?, ..it.clone() });
        Vec::from_iter(other.defects.iter().filter_map(own))
    };
    let (was, is) = (defects(base), defects(current));
    carry_over(&mut network.defects, &was, &is);
    for subject in [Subject::Defects, Subject::Maintenance] {
        if current.keeps(subject) && !base.keeps(subject) && !network.keeps(subject) {
            network.subjects.push(subject);
        }
    }
    for (was, is) in base.aircraft.iter().zip(&current.aircraft).filter(|(was, is)| was.remarks != is.remarks) {
        let fresh =
            network.aircraft.iter_mut().find(|fresh| (&fresh.tail, &fresh.remarks) == (&was.tail, &was.remarks));
        fresh.into_iter().for_each(|fresh| fresh.remarks.clone_from(&is.remarks));
    }
    for (was, is) in base.crew.iter().zip(&current.crew).filter(|(was, is)| was.remarks != is.remarks) {
        let fresh = network.crew.iter_mut().find(|fresh| (&fresh.id, &fresh.remarks) == (&was.id, &was.remarks));
        fresh.into_iter().for_each(|fresh| fresh.remarks.clone_from(&is.remarks));
    }
}

fn lost_subjects(current: &Network, fresh: &Network, reports: &[Reported], now: Time) -> Vec<String> {
    let left = outstanding(current, now, reports).into_iter().flatten();
    let lost = left.filter(|disruption| match disruption.subject() {
        Disrupted::Leg(name) => {
            let is_ahead =
                current.find_leg(name).is_ok_and(|id| current.legs[id].arrival > now.max(fresh.first_departure()));
            is_ahead
                && fresh.find_leg(name).is_err()
                && !matches!(disruption, model::disruption::Disruption::Cancellation(_))
        }
        _ if disruption.period().is_some_and(|period| period.until <= now) => false,
        Disrupted::Aircraft(tail) => fresh.find_tail(tail).is_err(),
        Disrupted::Member(member) => fresh.find_crew(member).is_err(),
        Disrupted::Airport(_) => false,
    });
    lost.map(|it| format!("{}, and the files no longer have {}", it.describe(now), it.subject().name())).collect()
}

/// What the safety rules refuse in the schedule as it stands, and its gaps.
fn breaches(network: &Arc<Network>, now: Time) -> BTreeMap<(String, String, Option<String>), String> {
    let Ok(situation) = Situation::new(network.clone(), now, &[]).map(Situation::judging_everything) else {
        return BTreeMap::new();
    };
    let findings = audit_of_safety(&Operation::new(&situation, &Plan::waiting(&situation))).into_iter();
    let vetoes = findings.filter(|finding| !finding.legality.may_be_offered());
    let vetoes = vetoes.map(|it| ((it.rule.clone(), it.subject.clone(), it.leg.clone()), it.line()));
    vetoes.chain(gaps(&situation).into_iter().map(|gap| ((gap.clone(), String::new(), None), gap))).collect()
}
