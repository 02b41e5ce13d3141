//! Disruptions that outlast their case, and what is left of them as the network changes.

mod said;
mod updates;

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::Timestamp;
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

    /// Across cases only news of a leg replaces earlier news. Two outages may be two faults, so both stand.
    fn replaces(&self, earlier: &Self) -> bool {
        use Disruption::{Cancellation, Delay, Diversion};
        match (&self.disruption, &earlier.disruption) {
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
    let left = |(place, report): (usize, &Reported)| {
        let is_replaced = reports.iter().enumerate().any(|(other, later)| {
            (later.at, later.arrived, other) > (report.at, report.arrived, place) && later.replaces(report)
        });
        (!is_replaced && !report.is_over(now))
            .then(|| report.left_on(network))
            .flatten()
            .filter(|left| !is_overtaken(network, left))
    };
    reports.iter().enumerate().map(left).collect()
}

/// What is left of other cases' reports, and of a case's own.
pub fn outstanding_apart(network: &Network, now: Time, others: &[Reported], own: &[Reported]) -> [Vec<Disruption>; 2] {
    let mut left = outstanding(network, now, &[others, own].concat());
    let own = left.split_off(others.len());
    [left, own].map(|left| left.into_iter().flatten().collect())
}

/// A case's reports after more news, which takes the place of those that it corrects.
pub fn revise(own: &mut Vec<Reported>, told: Vec<Reported>) {
    own.retain(|old| !told.iter().any(|new| new.is_about_the_same(old)));
    own.extend(told);
}
