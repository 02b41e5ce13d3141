//! A case's scope: the legs, aircraft and crews that its trouble reaches if nobody acts. Troubles whose scopes meet
//! are solved together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use text::problem::Problems;

use super::Situation;
use super::elsewhere::Elsewhere;
use crate::disruption::{Disrupted, Disruption};
use crate::network::{AircraftId, CrewId, LegId, LegKind, Network, numbered};
use crate::time::{HOUR, Minutes, Span, Time};

/// This long after a late leg has landed, its aircraft has turned and is as free as any other.
const TURNED: Minutes = 3 * HOUR;

/// The least stands for its group, so `Own` always stands for the case's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Own,
    /// By its place among the disruptions.
    Report(usize),
    Aircraft(AircraftId),
    Member(CrewId),
    Leg(LegId),
}

pub struct Scope {
    pub situation: Situation,
    /// The other cases' disruptions that the situation holds: those that meet its own, and those that disturb no leg
    /// and only limit what a plan may borrow.
    pub earlier: Vec<Disruption>,
    /// Those of them that meet its own.
    pub shared: Vec<Disruption>,
}

struct Troubles<'a> {
    network: &'a Network,
    disruptions: &'a [Disruption],
    /// Each thing with a lesser one of its group, or with itself.
    links: BTreeMap<Thing, Thing>,
}

impl Scope {
    /// The situation for a case about `own` and about the legs of these names.
    pub fn find(
        network: &Arc<Network>,
        now: Time,
        others: &[Disruption],
        own: &[Disruption],
        legs: &[String],
    ) -> Result<Self, Problems> {
        let disruptions = [others, own].concat();
        let whole = Situation::new(network.clone(), now, &disruptions)?;
        let mut troubles = Troubles { network, disruptions: &disruptions, links: BTreeMap::new() };
        for (place, disruption) in disruptions.iter().enumerate() {
            let is_own = (place >= others.len()).then_some(Thing::Own);
            troubles.join([Some(Thing::Report(place)), subject(network, disruption), is_own].into_iter().flatten());
        }
        let in_trouble: Vec<LegId> = whole.disturbed().collect();
        in_trouble.iter().for_each(|leg| troubles.join(troubles.reached_by(&whole, *leg)));
        troubles.claim(&whole, legs.iter().filter_map(|name| whole.network.find_leg(name).ok()));

        let mut elsewhere = troubles.elsewhere(&whole, &in_trouble);
        while !elsewhere.is_empty() {
            let earlier = Vec::from_iter(others.iter().filter(|it| !elsewhere.disruptions.contains(it)).cloned());
            let situation = Situation::beside(network.clone(), now, &[&earlier, own].concat(), elsewhere)?;
            // Without the other troubles its own may run another course, and meet one of them after all.
            troubles.claim(&situation, situation.disturbed());
            elsewhere = troubles.elsewhere(&whole, &in_trouble);
            if elsewhere == situation.elsewhere {
                return Ok(Self::new(situation, earlier, troubles.own_among(others), own));
            }
        }
        Ok(Self::new(whole, others.to_vec(), troubles.own_among(others), own))
    }

    fn new(mut situation: Situation, earlier: Vec<Disruption>, shared: Vec<Disruption>, own: &[Disruption]) -> Self {
        let cancellations = own.iter().filter(|it| matches!(it, Disruption::Cancellation(_)));
        let own: Vec<LegId> = cancellations.filter_map(|it| situation.network.find_leg(it.leg()?).ok()).collect();
        situation.elsewhere.adopted = situation.news.cancelled.keys().copied().filter(|id| !own.contains(id)).collect();
        Self { situation, earlier, shared }
    }
}

impl Situation {
    /// The legs that waiting does not fly as scheduled.
    pub fn disturbed(&self) -> impl Iterator<Item = LegId> {
        let scheduled = numbered(&self.network.legs).filter(|(_, leg)| !leg.kind.is_added());
        scheduled.map(|(id, _)| id).filter(|id| self.is_disturbed(*id))
    }

    /// By name: those legs that have yet to land, with their aircraft and crews.
    pub fn reach(&self) -> BTreeSet<String> {
        let (network, mut names) = (&self.network, BTreeSet::new());
        for id in self.disturbed().filter(|id| self.waiting[*id].flight.arrival + TURNED >= self.now) {
            let crew =
                self.index.rostered_on[id].iter().map(|duty| network.crew[network.duties[*duty].crew].id.clone());
            names.extend(crew.chain([self.name(id), network.aircraft[network.legs[id].tail].tail.clone()]));
        }
        names
    }
}

fn subject(network: &Network, disruption: &Disruption) -> Option<Thing> {
    match disruption.subject() {
        Disrupted::Aircraft(tail) => network.find_tail(tail).ok().map(Thing::Aircraft),
        Disrupted::Member(id) => network.find_crew(id).ok().map(Thing::Member),
        Disrupted::Leg(name) => network.find_leg(name).ok().map(Thing::Leg),
        Disrupted::Airport(_) => None,
    }
}

fn period(disruption: &Disruption) -> Option<(&str, Span)> {
    let Disrupted::Airport(code) = disruption.subject() else { return None };
    Some((code, disruption.period()?))
}

impl Troubles<'_> {
    fn group(&self, mut thing: Thing) -> Thing {
        while let Some(lesser) = self.links.get(&thing).filter(|lesser| **lesser != thing) {
            thing = *lesser;
        }
        thing
    }

    /// `others` are the first of the disruptions.
    fn own_among(&self, others: &[Disruption]) -> Vec<Disruption> {
        let own = others.iter().enumerate().filter(|(place, _)| self.group(Thing::Report(*place)) == Thing::Own);
        own.map(|(_, disruption)| disruption.clone()).collect()
    }

    fn join(&mut self, things: impl IntoIterator<Item = Thing>) {
        let things: Vec<Thing> = things.into_iter().flat_map(|thing| [thing, self.group(thing)]).collect();
        if let Some(&least) = things.iter().min() {
            self.links.extend(things.into_iter().map(|thing| (thing, least)));
        }
    }

    fn claim(&mut self, situation: &Situation, legs: impl Iterator<Item = LegId>) {
        legs.for_each(|leg| self.join(self.reached_by(situation, leg).into_iter().chain([Thing::Own])));
    }

    /// The leg, its aircraft and crew, and each closure that lies between its times as scheduled and as waited for.
    fn reached_by(&self, situation: &Situation, id: LegId) -> Vec<Thing> {
        let (network, flight) = (&situation.network, situation.waiting[id].flight);
        let (leg, stored) = (&network.legs[id], self.network.legs.get(id.index()));
        let is_over = leg.kind == LegKind::Scheduled
            && !flight.cancelled
            && flight.arrival + TURNED < situation.now
            && situation.news.outages[leg.tail].is_empty();
        let planned = stored.unwrap_or(leg);
        let movements = [
            (leg.origin, planned.departure, flight.departure),
            (planned.destination, planned.arrival, flight.arrival),
            (leg.destination, flight.arrival, flight.arrival),
        ];
        let meets = |(code, span): (&str, Span)| {
            let mut there = movements.iter().filter(|(airport, ..)| network.code(*airport) == code);
            there.any(|&(_, due, waited)| due.min(waited) < span.until && span.from <= due.max(waited))
        };
        let closures = self.disruptions.iter().enumerate().filter(|(_, it)| period(it).is_some_and(meets));
        let crew = situation.index.rostered_on[id].iter().map(|duty| Thing::Member(network.duties[*duty].crew));
        let aircraft = (!is_over && !leg.kind.is_added()).then_some(Thing::Aircraft(leg.tail));
        let itself = stored.map(|_| Thing::Leg(id));
        closures.map(|(place, _)| Thing::Report(place)).chain(crew).chain(aircraft).chain(itself).collect()
    }

    /// Every group but the case's own that disturbs a leg.
    fn elsewhere(&self, whole: &Situation, in_trouble: &[LegId]) -> Elsewhere {
        let mut elsewhere = Elsewhere::default();
        let stored = in_trouble.iter().copied().filter(|id| id.index() < self.network.legs.len());
        elsewhere.legs = stored.filter(|id| self.group(Thing::Leg(*id)) != Thing::Own).collect();
        let groups: Vec<Thing> = elsewhere.legs.iter().map(|id| self.group(Thing::Leg(*id))).collect();
        for thing in self.links.keys().filter(|thing| groups.contains(&self.group(**thing))) {
            match *thing {
                Thing::Report(place) => elsewhere.disruptions.push(self.disruptions[place].clone()),
                Thing::Aircraft(tail) => drop(elsewhere.aircraft.insert(tail)),
                Thing::Member(member) => drop(elsewhere.crew.insert(member)),
                Thing::Own | Thing::Leg(_) => {}
            }
        }
        let taken = whole.as_taken();
        let away = self.disruptions.iter().zip(&taken).filter(|(it, _)| elsewhere.disruptions.contains(it));
        let periods = away.filter_map(|(_, taken)| period(taken));
        elsewhere.airports = periods.map(|(code, span)| (code.to_owned(), span)).collect();
        // The actual times of an undisturbed leg still count towards its crew's hours.
        let told = numbered(&self.network.legs).filter(|(id, leg)| {
            elsewhere.has_leg(*id) || elsewhere.keeps_tail(leg) && !whole.news.flown.contains_key(id)
        });
        let names = told.map(|(_, leg)| self.network.name_of(leg));
        let is_told =
            |name: &String| self.network.heard.legs.contains_key(name) || self.network.recalled.contains_key(name);
        let unheard = names.filter(is_told).collect();
        Elsewhere { unheard, ..elsewhere }
    }
}
