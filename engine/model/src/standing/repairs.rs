//! A fault stays with the aircraft that has it, whoever flies the leg that it delayed.

use super::{Standing, standing};
use crate::disruption::{AircraftOut, Disruption};
use crate::network::message_log::AFTERMATH;
use crate::network::{LegId, LegKind, Network};
use crate::time::Time;

pub struct Repair {
    /// The leg that it delayed.
    pub leg: LegId,
    /// The aircraft is still to fly that leg.
    pub is_own: bool,
    pub outage: Disruption,
}

impl Standing<'_> {
    pub fn repairs(&self, network: &Network, now: Time) -> impl Iterator<Item = Repair> {
        let leg = &network.legs[self.id];
        let has_left = self.reading.flown(leg, now).is_some() || self.reading.diversion.is_some();
        self.record.repairs().filter_map(move |(tail, until)| {
            let broken = network.find_tail(tail).ok()?;
            let is_own = broken == leg.tail;
            // Its own earlier legs still fly.
            let earlier = network.legs.iter().filter(|other| other.tail == broken && other.departure < leg.published());
            let from = earlier.map(|other| other.arrival).fold(now.min(leg.published()), Time::max);
            let is_over = until + AFTERMATH < now || is_own && (has_left || leg.kind != LegKind::Scheduled);
            let cause = self.record.fault(tail)?;
            let outage = Disruption::AircraftOut(AircraftOut {
                tail: tail.to_owned(),
                from,
                until,
                cause,
                airport: None,
                next_update: None,
            });
            (!is_over && until > from.max(leg.published())).then_some(Repair { leg: self.id, is_own, outage })
        })
    }
}

/// The repairs of aircraft whose legs have gone to others.
pub fn left_behind(network: &Network, now: Time) -> Vec<Disruption> {
    let legs = standing(network);
    legs.iter().flat_map(|leg| leg.repairs(network, now)).filter(|it| !it.is_own).map(|it| it.outage).collect()
}

/// Whether a newer estimate has taken the place of the one that ended the repair at `until`.
pub(crate) fn is_moved(network: &Network, tail: &str, until: Time) -> bool {
    network.heard.legs.values().any(|record| {
        record.claims.iter().any(|claim| claim.aircraft.as_deref() == Some(tail) && claim.fact.time() == Some(until))
            && record.repair(tail).is_some_and(|ends| ends != until)
    })
}
