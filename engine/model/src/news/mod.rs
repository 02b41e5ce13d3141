//! What has gone wrong, filed under the leg, aircraft, crew or airport that it concerns.

pub(crate) mod diversions;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::cause::Cause;
use crate::network::{AircraftId, AirportId, CrewId, LegId, Movements, Network};
use crate::time::{HOUR, Minutes, Span, Time};

#[derive(Clone, Default)]
pub struct News {
    /// The earliest departures of legs that are themselves held.
    pub holds: FxHashMap<LegId, Vec<(Time, Cause)>>,
    pub cancelled: FxHashMap<LegId, Cause>,
    pub diverted: FxHashMap<LegId, Cause>,
    /// By continuation: how much later it can bring a diverted leg's load than the schedule would have.
    pub detours: FxHashMap<LegId, Minutes>,
    /// For flights in the air that cannot land as planned.
    pub advice: FxHashMap<LegId, Advice>,
    pub doors_closed: FxHashMap<LegId, Time>,
    pub outages: Vec<Vec<Outage>>,
    /// By crew member.
    pub absences: Vec<Vec<(Span, Cause)>>,
    pub(crate) sightings: Vec<Sighting>,
    pub limits: Vec<(HourlyLimit, Cause)>,
    pub last_moment: Time,
    /// Off and on blocks, for legs that a message says have left.
    pub flown: FxHashMap<LegId, (Span, Option<Cause>)>,
    /// Those of them that a message says are down.
    pub landed: FxHashSet<LegId>,
    /// Legs that a message gave another aircraft, time or place in the rotation.
    pub replanned: FxHashSet<LegId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    pub span: Span,
    pub cause: Cause,
    /// A technical delay holds the aircraft for this leg; its own earlier legs still fly.
    pub delaying: Option<LegId>,
}

impl Outage {
    #[inline]
    pub fn stops(&self, network: &Network, tail: AircraftId, leg: LegId, flying: Span) -> bool {
        let Some(delayed) = self.delaying else { return self.span.overlap(flying) > 0 };
        let (delayed, own) = (&network.legs[delayed], &network.legs[leg]);
        flying.from < self.span.until && !(own.tail == tail && own.departure < delayed.departure)
    }
}

/// The most movements of one kind in an hour of a period. None at all is a closure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HourlyLimit {
    pub airport: AirportId,
    pub movement: Movements,
    pub span: Span,
    pub per_hour: i32,
}

impl HourlyLimit {
    /// The next moment worth trying when the clock hour of `time` is full.
    #[inline]
    pub fn after(&self, time: Time) -> Time {
        if self.per_hour == 0 { self.span.until } else { self.span.until.min(time.hour_start() + HOUR) }
    }
}

impl News {
    /// A turn that a message made is not one that the schedule already held, so it gets no allowance.
    #[inline]
    pub(crate) fn is_replanned(&self, before: LegId, next: LegId) -> bool {
        !self.replanned.is_empty() && (self.replanned.contains(&before) || self.replanned.contains(&next))
    }

    /// The earliest that a leg's own news lets it leave.
    #[inline]
    pub fn earliest(&self, network: &Network, leg: LegId) -> Time {
        let held = self.holds.get(&leg).into_iter().flatten().map(|(until, _)| *until);
        let repaired = self.outages[network.legs[leg].tail].iter().filter(|outage| outage.delaying == Some(leg));
        held.chain(repaired.map(|outage| outage.span.until)).fold(network.legs[leg].departure, Time::max)
    }
}

/// What the captain is advised to do.
#[derive(Clone, Copy)]
pub enum Advice {
    Hold(Minutes, Cause),
    /// Turn away from `from` no later than `by`.
    Divert {
        from: AirportId,
        by: Time,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    Aircraft(AircraftId),
    Member(CrewId),
}

/// The start of an outage or an absence.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub who: Who,
    pub span: Span,
    pub airport: Option<AirportId>,
}
