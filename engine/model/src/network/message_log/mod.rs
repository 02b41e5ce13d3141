//! What messages have said, and what stands of each leg as a result.

mod claim;
mod notam;
mod weather;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::claim::best;
pub use self::claim::{Claim, Delivery, Fact, Rank, Receipt};
pub use self::notam::Notam;
pub use self::weather::{Hazard, STANDS_FOR, Taf};
use super::Network;
use super::records::Leg;
use crate::cause::Cause;
use crate::time::{DAY, Minutes, Span, Time};

/// How long after its end a disruption can still be the cause of a delay.
pub const AFTERMATH: i32 = 2 * DAY;

/// Sooner than this after it was due at its alternate, a flight that reaches its destination never landed there.
const SHORTEST_STOP: Minutes = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MessageLog {
    /// By the leg's name.
    pub legs: BTreeMap<String, Record>,
    /// The latest METAR, by IATA code.
    pub weather: BTreeMap<String, Observation>,
    /// For a flight that an ASM renumbered: the number that the schedule holds, by the new one.
    pub renumbered: BTreeSet<(String, String)>,
    /// Each with the case that brought it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub brought: Vec<(Brought, String)>,
    /// The latest TAF, by IATA code.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub forecasts: BTreeMap<String, Taf>,
    /// By IATA code and number, as in `LIS A4821/26`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub notams: BTreeMap<String, Notam>,
}

/// What a message adds to the network besides claims.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Brought {
    Leg(String),
    Number(String, String),
    Weather(String, Observation),
}

/// Ordered so that the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Observation {
    pub at: Time,
    pub correction: bool,
    pub metres: std::cmp::Reverse<i32>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_closed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub claims: BTreeSet<Claim>,
    /// The aircraft that the leg had before any message. `None` for a leg that a message added.
    pub first_tail: Option<String>,
    /// Claims that an approved plan has dealt with.
    pub settled: BTreeSet<Claim>,
    /// When the change of schedule that brought it forward came in, from which its passengers' notice runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retimed_at: Option<Time>,
    /// What the schedule or a plan had given the leg when messages changed it, for when those are withdrawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_tail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced_times: Option<Span>,
}

/// What stands of one leg.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LegStatus {
    pub expected: Option<Time>,
    pub left: Option<Time>,
    /// On blocks at its destination.
    pub arrival: Option<Time>,
    pub has_landed: bool,
    /// `arrival` is newer than the estimate that came with the departure.
    pub is_revised: bool,
    pub diversion: Option<(String, Time)>,
    pub cancelled: bool,
    pub cause: Option<Cause>,
    pub knock_on: bool,
}

impl MessageLog {
    /// Whether it holds anything but `earlier` and repeats of that.
    pub fn adds_to(&self, earlier: &Self) -> bool {
        let is_known =
            |(name, record): (&String, &Record)| earlier.legs.get(name).is_some_and(|it| record.says_the_same(it));
        (&self.weather, &self.renumbered) != (&earlier.weather, &earlier.renumbered)
            || (&self.forecasts, &self.notams) != (&earlier.forecasts, &earlier.notams)
            || !self.legs.iter().all(is_known)
    }

    pub fn bring(&mut self, what: Brought, case: &str) {
        if self.brought.iter().all(|(known, _)| *known != what) {
            self.brought.push((what, case.to_owned()));
        }
    }
}

impl Record {
    fn best(&self, wanted: impl Fn(&Claim) -> bool) -> Option<&Claim> {
        best(self.claims.difference(&self.settled).filter(|claim| wanted(claim)))
    }

    pub fn last_receipt(&self) -> Option<&Receipt> {
        self.claims.iter().filter_map(|claim| claim.receipt.as_ref()).max()
    }

    /// Without what has arrived since.
    pub fn up_to(&self, last: &Receipt) -> Self {
        let mut record = self.clone();
        record.claims.retain(|claim| claim.receipt.as_ref() <= Some(last));
        record
    }

    /// A repeat of the last of its kind stays with the case that first brought it, and only counts as having come again.
    pub fn file(&mut self, claim: Claim) {
        let rivals = || self.claims.iter().filter(|other| other.rivals(&claim));
        if rivals().any(|other| other.receipt == claim.receipt && other.fact.time() == claim.fact.time()) {
            return;
        }
        let last = rivals().max_by_key(|other| &other.receipt).and_then(|other| other.receipt.as_ref());
        let is_repeated =
            |other: &&Claim| claim.repeats(other) && (claim.rank.sent.is_some() || other.receipt.as_ref() == last);
        let Some(first) = rivals().rfind(is_repeated).cloned() else {
            self.claims.insert(claim);
            return;
        };
        // One that arrived between the two may still be on its way here.
        let again = claim.receipt.filter(|again| !again.case.is_empty() && claim.rank.sent.is_none());
        if let Some((again, before)) = again.zip(first.receipt.as_ref()).filter(|(again, before)| again.at > before.at)
        {
            let moved = Claim { receipt: Some(Receipt { case: before.case.clone(), ..again }), ..first.clone() };
            if self.settled.remove(&first) {
                self.settled.insert(moved.clone());
            }
            self.claims.remove(&first);
            self.claims.insert(moved);
        }
    }

    /// Whether it holds only repeats of `earlier`, and the same ones stand.
    fn says_the_same(&self, earlier: &Self) -> bool {
        self.claims.difference(&earlier.claims).all(|claim| {
            let [is, was] = [self, earlier].map(|record| best(record.claims.iter().filter(|it| it.rivals(claim))));
            earlier.claims.iter().any(|known| claim.repeats(known))
                && is.zip(was).is_some_and(|(is, was)| is.repeats(was))
        })
    }

    /// Until when the estimates for this leg keep `tail` under repair, whoever flies the leg now. An estimate that names
    /// no cause moves the repair, and one with another cause can only show that it ends sooner.
    pub(crate) fn repair(&self, tail: &str) -> Option<Time> {
        let about = || self.claims.iter().filter(|claim| claim.aircraft.as_deref() == Some(tail));
        let fault = best(about().filter(|claim| claim.is_fault()))?.fact.time()?;
        let latest = best(about())?.fact.time()?;
        Some(if best(about().filter(|claim| claim.has_cause()))?.is_fault() { latest } else { latest.min(fault) })
    }

    /// What is wrong with an aircraft that is under repair.
    pub fn fault(&self, tail: &str) -> Option<Cause> {
        best(self.claims.iter().filter(|claim| claim.aircraft.as_deref() == Some(tail) && claim.is_fault()))?.cause
    }

    /// Each aircraft that is under repair, and until when.
    pub fn repairs(&self) -> impl Iterator<Item = (&str, Time)> {
        let broken = self.claims.iter().filter(|claim| claim.is_fault());
        let tails: BTreeSet<&str> = broken.filter_map(|claim| claim.aircraft.as_deref()).collect();
        tails.into_iter().filter_map(|tail| Some((tail, self.repair(tail)?)))
    }

    /// The aircraft that leaves `origin`.
    pub fn tail(&self, origin: &str) -> Option<&str> {
        match &self.best(|claim| claim.station == origin && matches!(claim.fact, Fact::FlownBy { .. }))?.fact {
            Fact::FlownBy { tail, .. } => Some(tail),
            _ => None,
        }
    }

    /// The later of its slot and a ground stop. Each stands apart from the other, and from any estimate.
    fn holding(&self, origin: &str) -> Option<&Claim> {
        let slot = self.best(|claim| claim.station == origin && matches!(claim.fact, Fact::Slot { .. }));
        let stop = self.best(|claim| claim.station == origin && matches!(claim.fact, Fact::Stopped { .. }));
        slot.into_iter().chain(stop).filter(|claim| claim.fact.time().is_some()).max_by_key(|claim| claim.fact.time())
    }

    /// Until when air traffic control keeps the leg on its stand, whichever aircraft flies it.
    pub fn hold(&self, origin: &str) -> Option<(Time, Cause)> {
        self.holding(origin).and_then(|claim| claim.fact.time().zip(claim.cause))
    }

    /// The departure and the block time that a change of schedule gave.
    pub fn timetable(&self, origin: &str) -> Option<(Time, Minutes)> {
        match self
            .best(|claim| claim.station == origin && matches!(claim.fact, Fact::Expected { block: Some(_), .. }))?
            .fact
        {
            Fact::Expected { at, block } => Some((at, block?)),
            _ => None,
        }
    }

    pub fn read(&self, network: &Network, leg: &Leg) -> LegStatus {
        let (origin, destination) = (network.code(leg.origin), network.code(leg.destination));
        let tail = Some(network.aircraft[leg.tail].tail.as_str());
        let diversion = self.diversion(destination);
        let lands =
            diversion.as_ref().map(|(_, at)| *at).or_else(|| self.landing(origin).and_then(|claim| claim.fact.time()));
        let reading = self.read_between(origin, destination, tail, |time| lands.is_none_or(|lands| time < lands));
        LegStatus { diversion, ..reading }
    }

    /// Of the flight on from where the leg was diverted to.
    pub(crate) fn read_onward(&self, alternate: &str, landed: Time, destination: &str) -> LegStatus {
        let reading = self.read_between(alternate, destination, None, |time| time > landed);
        // An estimate from before the diversion is no news of the flight on.
        let arrival =
            reading.arrival.filter(|arrival| *arrival > landed && (reading.has_landed || reading.left.is_some()));
        LegStatus { arrival, ..reading }
    }

    fn landing(&self, station: &str) -> Option<&Claim> {
        self.best(|claim| claim.station == station && matches!(claim.fact, Fact::Arrived { .. }))
    }

    fn diversion(&self, destination: &str) -> Option<(String, Time)> {
        let announced = self.best(|claim| matches!(claim.fact, Fact::Diverting { .. }));
        let landed = self.best(|claim| claim.station != destination && matches!(claim.fact, Fact::Arrived { .. }));
        // Once a plan has ended the leg at its alternate, any later landing is that of the flight on.
        let ends = self.landing(destination).or(announced.filter(|claim| claim.station == destination));
        if let Some(landed) = landed.filter(|landed| ends.is_none_or(|ends| landed.fact.time() < ends.fact.time())) {
            return Some((landed.station.clone(), landed.fact.time()?));
        }
        let announced = announced.filter(|claim| claim.station != destination)?;
        let at_alternate = |claim: &Claim| claim.station == announced.station;
        let revised = self.best(|claim| at_alternate(claim) && matches!(claim.fact, Fact::Due { .. }));
        let due = revised.unwrap_or(announced).fact.time()?;
        let went_straight_on =
            self.landing(destination).and_then(|claim| claim.fact.time()).is_some_and(|at| at < due + SHORTEST_STOP);
        (!went_straight_on).then(|| (announced.station.clone(), due))
    }

    /// `is_ours` tells this flight's departures from those of the flight before or after a diversion.
    fn read_between(
        &self,
        origin: &str,
        destination: &str,
        tail: Option<&str>,
        is_ours: impl Fn(Time) -> bool,
    ) -> LegStatus {
        // A fault stays with its aircraft. Only a change of schedule outlasts the swap.
        let is_of_another = |claim: &Claim| {
            let other = claim.aircraft.as_deref().filter(|about| tail.is_some_and(|tail| tail != *about));
            (claim.is_fault() || !claim.has_cause()) && other.is_some_and(|other| self.repair(other).is_some())
        };
        let holds = |claim: &Claim| matches!(claim.fact, Fact::Expected { block, .. } if block.is_some() || !is_of_another(claim));
        let time = |claim: Option<&Claim>| claim.and_then(|claim| claim.fact.time());
        let outbound = |claim: &Claim| claim.station == origin && claim.fact.time().is_none_or(&is_ours);
        let returned = time(self.best(|claim| outbound(claim) && matches!(claim.fact, Fact::BackOnRamp { .. })));
        let since_return = |claim: &Claim| outbound(claim) && claim.fact.time() > returned;
        let left = self.best(|claim| since_return(claim) && matches!(claim.fact, Fact::Left { .. }));
        let expected = self.best(|claim| since_return(claim) && holds(claim));
        let expected = self.holding(origin).filter(|hold| hold.fact.time() > time(expected)).or(expected);
        let status = self.best(|claim| outbound(claim) && matches!(claim.fact, Fact::Cancelled | Fact::Reinstated));
        let inbound = |claim: &Claim| claim.station == destination && claim.fact.time() > time(left);
        let landed = self.landing(destination).filter(|claim| inbound(claim));
        let revised = landed.or_else(|| self.best(|claim| inbound(claim) && matches!(claim.fact, Fact::Due { .. })));
        let first_due = left.and_then(|claim| if let Fact::Left { due, .. } = claim.fact { due } else { None });
        let cancelled = status.filter(|claim| claim.fact == Fact::Cancelled && left.or(landed).is_none());

        let has_cause = |claim: &&Claim| claim.has_cause() && !is_of_another(claim);
        let diverting = self.best(|claim| matches!(claim.fact, Fact::Diverting { .. }));
        let telling = [cancelled, diverting, left, expected, revised].into_iter().flatten().find(has_cause);
        let telling = telling
            .or_else(|| self.best(|claim| has_cause(&claim) && claim.fact.time().is_some() && !claim.fact.is_hold()));
        LegStatus {
            expected: time(expected),
            left: time(left),
            arrival: time(revised.or(diverting.filter(|claim| claim.station == destination))).or(first_due),
            has_landed: landed.is_some(),
            is_revised: revised.is_some(),
            diversion: None,
            cancelled: cancelled.is_some(),
            cause: telling.and_then(|claim| claim.cause),
            knock_on: telling.is_some_and(|claim| claim.knock_on),
        }
    }
}
