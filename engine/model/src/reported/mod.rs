//! Disruptions that outlast their case, and what is left of them as the network changes.

mod said;
mod updates;

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::said::{Said, is_overtaken};
use crate::cause::Cause;
use crate::disruption::{AircraftOut, Delay, Disruption};
use crate::network::message_log::AFTERMATH;
use crate::network::{AircraftId, LegId, Network};
use crate::situation::Situation;
use crate::time::{DAY, Span, Time};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    /// With every name in full.
    pub disruption: Disruption,
    /// When it was reported, by the operation's clock.
    pub at: Time,
    pub(super) ends: Time,
    /// A technical delay stays with the broken aircraft when a plan gives its leg to another.
    pub(super) repair: Option<Disruption>,
    #[serde(default)]
    pub(super) said: Said,
    /// When it reached the service, which settles the order of reports of the same minute.
    #[serde(default)]
    pub(super) arrived: Timestamp,
    /// What it says is broken, in the reader's own terms.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) equipment: BTreeSet<String>,
    /// The legs that an aircraft was to fly while it is out, by which later news may speak of it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) stops: Vec<String>,
}

impl Reported {
    /// The disruptions of one event, which have been checked against `network`.
    pub fn all(network: &Network, at: Time, disruptions: &[Disruption]) -> Vec<Self> {
        let reports: Vec<Self> = disruptions.iter().map(|it| Self::new(network, at, it.clone())).collect();
        // Two delays of a leg in one event do not correct each other: the longer holds.
        let is_outdone = |(place, report): &(usize, &Self)| {
            reports[..*place].iter().any(|earlier| earlier.ends > report.ends && report.replaces(earlier))
                && matches!(report.disruption, Disruption::Delay(_))
        };
        reports.iter().enumerate().filter(|it| !is_outdone(it)).map(|(_, report)| report.clone()).collect()
    }

    pub(super) fn new(network: &Network, at: Time, disruption: Disruption) -> Self {
        let leg = disruption.leg().and_then(|name| network.find_leg(name).ok());
        let own = leg.map(|id| &network.legs[id]);
        let ends = disruption.kind().ends(own).unwrap_or(own.map_or(at, |leg| leg.arrival));
        let repair = match (&disruption, leg) {
            (Disruption::Delay(Delay { cause, .. }), Some(id)) if cause.holds_aircraft() => {
                grounding(network, id, Span::new(at, ends), *cause)
            }
            _ => None,
        };
        let said = leg.map(|id| Said::of(network, &network.legs[id], &disruption)).unwrap_or_default();
        let (stops, equipment) = (stopped(network, &disruption), BTreeSet::new());
        Self { disruption, at, ends, repair, said, arrived: Timestamp::default(), equipment, stops }
    }

    /// Those of the disruptions that fit the network, each taken by itself.
    pub fn that_fit(network: &Arc<Network>, at: Time, disruptions: &[Disruption]) -> Vec<Self> {
        let named = disruptions.chunks(1).filter_map(|one| Situation::named(network.clone(), at, one).ok());
        Self::all(network, at, &Vec::from_iter(named.flatten()))
    }

    pub fn arrived(self, arrived: Timestamp) -> Self {
        Self { arrived, ..self }
    }

    pub fn is_over(&self, now: Time) -> bool {
        self.ends + AFTERMATH < now
    }

    /// Whether the two are about one thing, so that within a case it corrects the earlier. Only news of an aircraft's
    /// fault corrects that: whatever else becomes of the flight, the aircraft is still broken.
    pub fn is_about_the_same(&self, earlier: &Self) -> bool {
        self.has_the_subject_of(earlier)
            && !self.is_another_fault(earlier)
            && (earlier.repair.is_none() || self.broken() == earlier.broken())
    }

    pub(super) fn has_the_subject_of(&self, other: &Self) -> bool {
        let periods = self.disruption.period().zip(other.disruption.period());
        self.disruption.subject() == other.disruption.subject()
            && periods.is_none_or(|(one, two)| one.from < two.until && two.from < one.until)
    }

    /// Whether it is a new estimate of the same outage, absence or closure. One for another cause, another limit or a
    /// period that starts later may be a trouble of its own, so both stand.
    fn is_new_estimate_of(&self, earlier: &Self) -> bool {
        let (new, old) = (&self.disruption, &earlier.disruption);
        let limited = |disruption: &Disruption| match disruption {
            Disruption::Airport(limit) => {
                [limit.departures_per_hour, limit.arrivals_per_hour].map(|it| it.map(|it| it > 0))
            }
            _ => [None; 2],
        };
        let Some((period, before)) = new.period().zip(old.period()) else { return false };
        let is_reopening = period.until <= self.at;
        let is_lifted_at_once = is_reopening && new.subject() == old.subject() && before.from == period.until;
        (self.is_about_the_same(earlier) || is_lifted_at_once)
            && (self.at, self.arrived) != (earlier.at, earlier.arrived)
            && period.from <= before.from.max(self.at)
            && (new.cause() == old.cause() || [new.cause(), old.cause()].contains(&Cause::Other))
            && (limited(new) == limited(old) || is_reopening)
    }

    /// Whether it came later, and takes the other's place.
    pub fn follows(&self, earlier: &Self) -> bool {
        (self.at, self.arrived) > (earlier.at, earlier.arrived) && self.replaces(earlier)
    }

    /// Whether it has the same subject, at the same time.
    pub fn is_news_of(&self, earlier: &Self) -> bool {
        self.has_the_subject_of(earlier) || self.replaces(earlier)
    }

    /// Its subjects, and the aircraft that is to fly its leg.
    pub fn names(&self, network: &Network) -> Vec<String> {
        let leg = self.disruption.leg().and_then(|name| network.find_leg(name).ok());
        let tail = leg.map(|id| network.aircraft[network.legs[id].tail].tail.as_str());
        self.subjects().chain(tail).map(str::to_owned).collect()
    }

    /// News of an aircraft, where a technical delay of its leg was reported.
    fn ends_the_repair_of(&self, earlier: &Self) -> bool {
        let as_repair = |repair: &Disruption| Self { disruption: repair.clone(), repair: None, ..earlier.clone() };
        earlier.repair.as_ref().is_some_and(|repair| self.is_new_estimate_of(&as_repair(repair)))
    }

    /// The names that it is about: its subject, and any aircraft that is broken.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        [self.disruption.subject().name()].into_iter().chain(self.broken())
    }

    /// Whether it takes the place of an earlier report, whichever case has that.
    fn replaces(&self, earlier: &Self) -> bool {
        use Disruption::{Cancellation, Delay, Diversion};
        match (&self.disruption, &earlier.disruption) {
            _ if self.is_new_estimate_of(earlier) || self.ends_the_repair_of(earlier) => true,
            _ if !self.is_about_the_same(earlier) => false,
            (one, other) if one == other => true,
            (Delay(_), Delay(_)) => true,
            (Cancellation(_) | Diversion(_), Cancellation(_) | Diversion(_)) => true,
            // It cannot have landed before it could leave.
            (Diversion(_), Delay(_)) => self.ends <= earlier.ends,
            (Delay(_), Diversion(_)) => earlier.ends <= self.ends,
            _ => false,
        }
    }

    /// What the schedule does not yet hold of it.
    fn left_on(&self, network: &Network) -> Option<Disruption> {
        let leg = self.disruption.leg().and_then(|name| network.find_leg(name).ok()).map(|id| &network.legs[id]);
        let stands = match (&self.disruption, &self.repair) {
            (Disruption::Delay(_), Some(repair @ Disruption::AircraftOut(AircraftOut { tail, .. }))) => {
                let broken = network.find_tail(tail).ok()?;
                if leg.is_none_or(|leg| leg.tail != broken) {
                    return after_own_legs(network, broken, repair.clone());
                }
                true
            }
            _ => self.disruption.kind().stands(network, leg, self.ends),
        };
        let is_replaced = leg.is_some_and(|leg| self.said.is_replaced(network, leg, &self.disruption));
        (stands && !is_replaced).then(|| self.disruption.clone())
    }
}

/// The aircraft's own earlier legs still fly, so its repair starts when the last of them lands.
fn grounding(network: &Network, delayed: LegId, Span { from: at, until }: Span, cause: Cause) -> Option<Disruption> {
    let leg = &network.legs[delayed];
    let landed = network.legs[..delayed.index()].iter().rfind(|earlier| earlier.tail == leg.tail);
    let from = at.min(leg.departure).max(landed.map_or_else(Time::default, |earlier| earlier.arrival));
    let tail = network.aircraft[leg.tail].tail.clone();
    (from < until).then_some(Disruption::AircraftOut(AircraftOut {
        tail,
        from,
        until,
        cause,
        airport: None,
        next_update: None,
    }))
}

/// A plan may since have delayed those legs, and the repair starts the later for it.
fn after_own_legs(network: &Network, broken: AircraftId, mut repair: Disruption) -> Option<Disruption> {
    if let Disruption::AircraftOut(AircraftOut { from, until, .. }) = &mut repair {
        let own = network.legs.iter().filter(|leg| leg.tail == broken && leg.published() < *from);
        *from = own.filter(|leg| leg.departure < *until).map(|leg| leg.arrival).fold(*from, Time::max);
    }
    repair.fault().is_none().then_some(repair)
}

fn stopped(network: &Network, disruption: &Disruption) -> Vec<String> {
    let Disruption::AircraftOut(AircraftOut { tail, from, until, .. }) = disruption else { return Vec::new() };
    let (tail, until) = (network.find_tail(tail).ok(), (*from + DAY).min(*until));
    let own = network.legs.iter().filter(|leg| Some(leg.tail) == tail);
    own.filter(|leg| *from < leg.arrival && leg.departure < until).map(|leg| network.name_of(leg)).collect()
}

/// For each report, what a plan on `network` must still deal with. Reports are taken by their own times, so the
/// order in which they arrived decides only between those of the same minute.
pub fn outstanding(network: &Network, now: Time, reports: &[Reported]) -> Vec<Option<Disruption>> {
    let mut about: FxHashMap<&str, Vec<(usize, &Reported)>> = FxHashMap::default();
    for (place, report) in reports.iter().enumerate() {
        about.entry(report.disruption.subject().name()).or_default().push((place, report));
    }
    let left = |(place, report): (usize, &Reported)| {
        let is_replaced = report.subjects().filter_map(|name| about.get(name)).flatten().any(|&(other, later)| {
            (later.at, later.arrived, other) > (report.at, report.arrived, place) && later.replaces(report)
        });
        (!is_replaced && !report.is_over(now))
            .then(|| report.left_on(network))
            .flatten()
            .filter(|left| !is_overtaken(network, left))
    };
    reports.iter().enumerate().map(left).collect()
}

/// Whether a report says that a trouble ends sooner than the last one before it did.
pub fn latest_eased(report: &Reported, all: &[&Reported]) -> bool {
    let last = all.iter().filter(|earlier| report.follows(earlier)).max_by_key(|earlier| (earlier.at, earlier.arrived));
    last.is_some_and(|last| report.ends < last.ends) && !all.iter().any(|later| later.follows(report))
}

/// A case's reports after more news, which takes the place of those that it corrects. News that a person `gave` to this
/// very case corrects whatever it says of the same thing. A case that has `decided` something keeps the estimates that it
/// went by, which the new ones replace wherever they are read.
pub fn revise(own: &mut Vec<Reported>, told: Vec<Reported>, gave: bool, decided: bool) {
    let corrects = |new: &Reported, old: &Reported| match new.replaces(old) {
        true => !(decided && new.follows(old)),
        false => gave && new.is_about_the_same(old),
    };
    own.retain(|old| !told.iter().any(|new| corrects(new, old)));
    own.extend(told);
}
