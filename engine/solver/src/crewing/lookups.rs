//! Who and what could help a crew, as far as no plan changes it.

use model::network::{AircraftId, AirportId, CrewId, DutyId, LegId, LegKind, Role, Subject, numbered};
use model::situation::{self, Situation};
use model::time::{HOUR, Minutes, Span};
use rules::roster;
use rustc_hash::FxHashMap;

/// A leg can wait a little for a standby who is on the way.
const WAIT_FOR_STANDBY: Minutes = 2 * HOUR;

pub(super) struct Standby {
    pub duty: DutyId,
    pub role: Role,
    pub airport: AirportId,
    /// When a leg that they take could leave.
    pub departures: Span,
}

pub(super) struct Lookups {
    /// Those not yet called, not yet over, and not absent.
    pub standbys: Vec<Standby>,
    /// By airport, in order of scheduled arrival.
    pub arrivals: Vec<Vec<LegId>>,
    pub routes: FxHashMap<(AirportId, AirportId), Vec<LegId>>,
    /// Types by number, which compare faster than by name.
    models: Vec<usize>,
    ratings: Vec<Vec<usize>>,
}

impl Lookups {
    pub fn new(situation: &Situation) -> Self {
        let network = &situation.network;
        let free = numbered(&network.duties).filter(|(_, duty)| {
            let until_call = || Span::new(duty.start, situation::call_out(situation, duty).0 + 1);
            duty.kind.is_standby()
                && duty.sectors.is_empty()
                && duty.end.is_some_and(|end| end > situation.now)
                && roster::back_at(situation, duty.crew, until_call()).is_none()
        });
        let standbys = free.map(|(id, duty)| Standby {
            duty: id,
            role: network.crew[duty.crew].role,
            airport: duty.airport,
            departures: Span::new(
                situation::call_out(situation, duty).0,
                roster::latest_report(situation, duty) + WAIT_FOR_STANDBY + 1,
            ),
        });
        let numbers: FxHashMap<&String, usize> =
            network.aircraft.iter().map(|aircraft| &aircraft.model).zip(0..).collect();
        let ratings = |types: &[String]| types.iter().filter_map(|name| numbers.get(name).copied()).collect();
        let mut lookups = Self {
            standbys: standbys.collect(),
            arrivals: vec![Vec::new(); network.airports.len()],
            routes: FxHashMap::default(),
            models: network.aircraft.iter().map(|aircraft| numbers[&aircraft.model]).collect(),
            ratings: network.crew.iter().map(|member| ratings(&member.types)).collect(),
        };
        for (id, leg) in
            numbered(&network.legs).filter(|(_, leg)| network.keeps(Subject::Crew) && leg.kind != LegKind::Ferry)
        {
            lookups.arrivals[leg.destination].push(id);
            lookups.routes.entry((leg.origin, leg.destination)).or_default().push(id);
        }
        lookups.arrivals.iter_mut().for_each(|legs| legs.sort_by_key(|leg| network.legs[*leg].arrival));
        lookups
    }

    pub fn is_rated(&self, member: CrewId, tail: AircraftId) -> bool {
        self.ratings[member].contains(&self.models[tail])
    }
}
