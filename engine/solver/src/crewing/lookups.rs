//! Who and what could help a crew, as far as no plan changes it.

use std::ops::Range;
use std::sync::Arc;

use model::network::{AircraftId, AirportId, CrewId, DutyId, LegId, Role, Subject, numbered};
use model::situation::{self, Situation};
use model::time::{DAY, HOUR, Minutes, Span, Time};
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
    /// Those not yet called, not yet over, and not absent, in order of when they can first leave.
    standbys: Vec<Standby>,
    /// The same, by where and when they stand by.
    periods: FxHashMap<DutyId, Arc<[DutyId]>>,
    /// By airport, in order of scheduled arrival.
    pub arrivals: Vec<Vec<LegId>>,
    /// By airport, in order of scheduled departure.
    pub departures: Vec<Vec<LegId>>,
    /// By airport: the flights to it that a plan may add.
    pub ferries: Vec<Vec<LegId>>,
    /// By member: the duties that a plan can still change.
    live: Vec<Range<u32>>,
    pub routes: FxHashMap<(AirportId, AirportId), Vec<LegId>>,
    /// Besides a purser.
    pub largest_cabin_crew: usize,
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
        let is_cabin = |id: &&DutyId| network.crew[network.duties[**id].crew].role == Role::Cabin;
        let cabin_crew = |duties: &Vec<DutyId>| duties.iter().filter(is_cabin).count();
        let mut lookups = Self {
            standbys: standbys.collect(),
            periods: FxHashMap::default(),
            arrivals: vec![Vec::new(); network.airports.len()],
            departures: vec![Vec::new(); network.airports.len()],
            ferries: vec![Vec::new(); network.airports.len()],
            live: (0..network.crew.len()).map(|member| live(situation, member.into())).collect(),
            routes: FxHashMap::default(),
            largest_cabin_crew: situation.index.rostered_on.iter().map(cabin_crew).fold(1, usize::max),
            models: network.aircraft.iter().map(|aircraft| numbers[&aircraft.model]).collect(),
            ratings: network.crew.iter().map(|member| ratings(&member.types)).collect(),
        };
        for (id, leg) in numbered(&network.legs).filter(|(_, leg)| network.keeps(Subject::Crew) && !leg.kind.is_added())
        {
            lookups.arrivals[leg.destination].push(id);
            lookups.departures[leg.origin].push(id);
            lookups.routes.entry((leg.origin, leg.destination)).or_default().push(id);
        }
        numbered(&network.legs)
            .filter(|(_, leg)| leg.kind.is_added())
            .for_each(|(id, leg)| lookups.ferries[leg.destination].push(id));
        lookups.arrivals.iter_mut().for_each(|legs| legs.sort_by_key(|leg| network.legs[*leg].arrival));
        lookups.departures.iter_mut().for_each(|legs| legs.sort_by_key(|leg| network.legs[*leg].departure));
        let period = |standby: &Standby| (standby.departures.from, standby.departures.until, standby.airport);
        lookups.standbys.sort_by_key(period);
        for alike in lookups.standbys.chunk_by(|one, next| period(one) == period(next)) {
            let duties: Arc<[DutyId]> = alike.iter().map(|standby| standby.duty).collect();
            lookups.periods.extend(duties.iter().map(|duty| (*duty, duties.clone())));
        }
        lookups
    }

    pub fn same_period(&self, standby: DutyId) -> &[DutyId] {
        self.periods.get(&standby).map_or(&[], |duties| duties)
    }

    /// Those who might take a leg at about this time.
    pub fn standbys_near(&self, time: Time) -> &[Standby] {
        let starting_by = |time: Time| self.standbys.partition_point(|standby| standby.departures.from <= time);
        &self.standbys[starting_by(time - DAY)..starting_by(time + DAY / 2)]
    }

    pub fn live(&self, member: CrewId) -> impl DoubleEndedIterator<Item = DutyId> + Clone + use<> {
        self.live[member].clone().map(DutyId)
    }

    pub fn is_rated(&self, member: CrewId, tail: AircraftId) -> bool {
        self.ratings[member].contains(&self.models[tail])
    }
}

fn live(situation: &Situation, member: CrewId) -> Range<u32> {
    let is_over = |id: &DutyId| {
        let duty = &situation.network.duties[*id];
        duty.end.is_some_and(|end| end + DAY < situation.now)
            && duty.sectors.iter().all(|it| situation.has_left(it.leg))
    };
    let mut live = situation.index.roster(member).skip_while(is_over);
    live.next().map_or(0..0, |first| first.0..live.last().unwrap_or(first).0 + 1)
}
