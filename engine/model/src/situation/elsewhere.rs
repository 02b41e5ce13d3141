//! What lies in the scope of other troubles. A case's plans leave it as scheduled, for its own case to decide.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use text::problem::Problems;

use super::Situation;
use crate::disruption::Disruption;
use crate::network::{AircraftId, CrewId, Leg, LegId, Network};
use crate::time::{Span, Time};

/// Only meaningful beside the network that it was found on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Elsewhere {
    pub disruptions: Vec<Disruption>,
    /// The legs that those troubles delay, divert or cancel.
    pub(super) legs: BTreeSet<LegId>,
    pub(super) aircraft: BTreeSet<AircraftId>,
    pub(super) crew: BTreeSet<CrewId>,
    /// Closed or rationed, by IATA code.
    pub(super) airports: Vec<(String, Span)>,
    /// The names of the legs whose messages, or whose recall, tell of those troubles.
    pub unheard: BTreeSet<String>,
    /// Cancelled by news from elsewhere that meets this case's own, so that its plans carry them out.
    pub adopted: BTreeSet<LegId>,
}

impl Situation {
    /// As [`Situation::new`], for a case that leaves some troubles to others.
    pub fn beside(
        mut network: Arc<Network>,
        now: Time,
        disruptions: &[Disruption],
        elsewhere: Elsewhere,
    ) -> Result<Self, Problems> {
        if !elsewhere.unheard.is_empty() {
            let network = Arc::make_mut(&mut network);
            network.heard.legs.retain(|name, _| !elsewhere.unheard.contains(name));
            network.recalled.retain(|name, _| !elsewhere.unheard.contains(name));
        }
        let situation = Self::leaving(network, now, disruptions, &elsewhere.disruptions)?;
        Ok(Self { elsewhere, ..situation })
    }
}

impl Elsewhere {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_legs(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Nobody knows yet whether or when it flies, so nobody and nothing is moved onto it.
    pub fn has_leg(&self, id: LegId) -> bool {
        self.legs.contains(&id)
    }

    pub fn has_aircraft(&self, tail: AircraftId) -> bool {
        self.aircraft.contains(&tail)
    }

    pub fn has_member(&self, member: CrewId) -> bool {
        self.crew.contains(&member)
    }

    /// Whether a new route leaves out all such legs, other than those that were booked.
    pub fn allows_route(&self, booked: &[LegId], route: &[LegId]) -> bool {
        route.iter().all(|leg| !self.has_leg(*leg) || booked.contains(leg))
    }

    pub fn keeps_tail(&self, leg: &Leg) -> bool {
        !leg.kind.is_added() && self.has_aircraft(leg.tail)
    }

    pub fn keeps_time(&self, situation: &Situation, id: LegId) -> bool {
        let (network, duties) = (&situation.network, &situation.index.rostered_on[id]);
        self.keeps_tail(&network.legs[id]) || duties.iter().any(|duty| self.has_member(network.duties[*duty].crew))
    }

    pub(super) fn limits(&self, airport: &str, time: Time) -> bool {
        self.airports.iter().any(|(code, span)| code == airport && span.contains(time))
    }

    /// If leaving at `departure` would move the leg into such an airport's period: the departure that clears it.
    pub fn bar(&self, network: &Network, leg: &Leg, departure: Time) -> Option<Time> {
        if departure == leg.departure && !leg.kind.is_added() {
            return None;
        }
        self.airports.iter().find_map(|(code, span)| {
            let mut ends = [(leg.origin, 0), (leg.destination, leg.block())].into_iter();
            let barred = ends.find(|&(at, after)| span.contains(departure + after) && network.code(at) == code);
            barred.map(|(_, after)| span.until - after)
        })
    }
}
