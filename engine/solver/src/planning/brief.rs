//! A situation and the agents' constraints and wishes, set out for the search.

use std::collections::BTreeMap;
use std::sync::Arc;

use model::money::Money;
use model::network::{AircraftId, LegId, LegKind, numbered};
use model::news::Outage;
use model::operation::Operation;
use model::plan::Flight;
use model::situation::{Given, Situation, Traffic};
use model::time::{DAY, HOUR, Minutes, Span, Time};
use rustc_hash::FxHashSet;

use super::bounds::narrow;
use super::guidance::{Bind, Guidance, Wish};
use super::parties::Parties;
use super::steadiness::Steadiness;
use crate::crewing::Consents;
use crate::search::{AirportCapacity, Board, Service};

/// Cancelling a protected leg counts as this long a delay.
const PROTECTED_CANCELLATION: Minutes = 3 * HOUR;

#[derive(Clone, Copy)]
struct Grounding {
    outage: Outage,
    standing: bool,
    /// Maintenance control may move it.
    is_slot: bool,
}

pub(super) struct Brief<'a> {
    pub situation: &'a Situation,
    binds: Vec<Bind>,
    /// By aircraft.
    grounded: Vec<Vec<Grounding>>,
    pub given: Arc<BTreeMap<LegId, Given>>,
    pub steadiness: Option<Arc<Steadiness>>,
    pub barred: FxHashSet<(AircraftId, LegId)>,
    /// An import's placeholder for an unknown tail is not an aircraft that could fly other legs.
    pub is_real: Vec<bool>,
    pub is_spare: Vec<bool>,
    pub tail_locked: Vec<bool>,
    /// By leg: the wish to keep it on time, for each minute.
    protected: Vec<Money>,
    pub connections: Vec<(LegId, LegId, Minutes)>,
    pub parties: Parties<'a>,
}

impl<'a> Brief<'a> {
    pub fn new(situation: &'a Situation, guidance: &Guidance) -> Self {
        Self::giving(situation, guidance, situation.constraints.given.clone())
    }

    /// With these changes in place of the what-if's.
    pub fn giving(situation: &'a Situation, guidance: &Guidance, given: BTreeMap<LegId, Given>) -> Self {
        let (network, legs) = (&situation.network, situation.network.legs.len());
        let mut brief = Self {
            situation,
            binds: Vec::new(),
            grounded: vec![Vec::new(); network.aircraft.len()],
            barred: FxHashSet::default(),
            is_real: network
                .aircraft
                .iter()
                .map(|aircraft| !aircraft.tail.starts_with(model::network::NO_TAIL))
                .collect(),
            tail_locked: numbered(&network.legs)
                .map(|(id, leg)| situation.constraints.keeps_tail(situation, id) || situation.elsewhere.keeps_tail(leg))
                .collect(),
            is_spare: (0..network.aircraft.len()).map(|tail| situation.is_spare(tail.into())).collect(),
            protected: vec![Money::ZERO; legs],
            connections: Vec::new(),
            parties: Parties::new(situation),
            given: given.into(),
            steadiness: situation.previous.as_ref().map(|previous| Steadiness::new(situation, previous).into()),
        };
        for &bind in &guidance.binds {
            match bind {
                Bind::Barred { tail, leg } => drop(brief.barred.insert((tail, leg))),
                Bind::Grounded { tail, outage, standing } => {
                    brief.grounded[tail].push(Grounding { outage, standing, is_slot: false })
                }
                Bind::Hangar { tail, outage } => {
                    brief.grounded[tail].push(Grounding { outage, standing: true, is_slot: true })
                }
                _ => brief.binds.push(bind),
            }
        }
        for &wish in &guidance.wishes {
            match wish {
                Wish::Protect { leg, per_minute } => brief.protected[leg] += per_minute,
                Wish::Connect { inbound, onward } => {
                    brief.connections.push((inbound, onward, situation.passenger_connection(inbound, onward, true)))
                }
            }
        }
        brief
    }

    /// The price of a change, which is the unit of the search's heat.
    pub fn change(&self) -> i64 {
        self.situation.prices().amounts.change.0.max(100)
    }

    /// What the agents' wishes add to the price of flying a leg so.
    pub fn wished(&self, id: LegId, flight: Flight) -> Money {
        let late = flight.departure - self.situation.network.legs[id].departure;
        self.protected[id] * if flight.cancelled { PROTECTED_CANCELLATION } else { late }
    }

    /// A breach that the schedule holds beyond the recovery window is not this plan's to mend.
    pub fn spares(&self, leg: LegId) -> bool {
        self.situation.network.legs[leg].departure > self.situation.horizon
    }

    /// A departure no sooner than `from` that the aircraft allows.
    pub fn earliest(&self, tail: AircraftId, id: LegId, from: Time, consents: Consents) -> Time {
        let (situation, mut time) = (self.situation, from);
        let leg = &situation.network.legs[id];
        if leg.tail != tail || leg.kind.is_added() {
            time = time.max(situation.now + situation.rules().operations.swap_notice.0);
        }
        let stops = |time: Time| {
            let as_scheduled = leg.tail == tail && leg.departure == time && leg.kind == LegKind::Scheduled;
            let is_lifted = |it: &Grounding| {
                (it.standing && as_scheduled && self.spares(id)) || (it.is_slot && consents > Consents::Nobody)
            };
            let mut outages = self.grounded[tail].iter().filter(|it| !is_lifted(it)).map(|it| it.outage);
            outages.find(|outage| outage.stops(&situation.network, tail, id, Span::new(time, time + leg.block())))
        };
        let barred = |time: Time| situation.elsewhere.bar(&situation.network, leg, time);
        while let Some(until) = stops(time).map(|outage| outage.span.until).or_else(|| barred(time)) {
            time = until;
        }
        time
    }

    pub fn board(&self, operation: &Operation, consents: Consents) -> Board {
        let (situation, network) = (self.situation, &self.situation.network);
        let longest_delay = situation.rules().operations.longest_delay.0;
        let last = network.legs.iter().map(|leg| leg.arrival).max().unwrap_or(situation.now).min(situation.horizon);
        let mut capacity = AirportCapacity::new(
            network.airports.len(),
            Span::new(situation.now.max(network.first_departure()), last + longest_delay + DAY),
            Some(Traffic::new(&situation.rates, [])),
        );
        for &bind in &self.binds {
            match bind {
                Bind::Limited { limit, standing } => capacity.add(limit, standing),
                Bind::Permit { limit } if consents == Consents::Nobody => capacity.add(limit, true),
                _ => {}
            }
        }
        let mut fixed: Vec<bool> =
            (0..network.legs.len()).map(|leg| situation.news.cancelled.contains_key(&leg.into())).collect();
        // A diversion may be announced before its leg leaves, and then it fixes what its aircraft flies until then.
        for rotation in &situation.index.rotations {
            let flown = rotation.iter().rposition(|leg| situation.has_left(*leg)).map_or(0, |last| last + 1);
            rotation[..flown].iter().for_each(|leg| fixed[*leg] = true);
        }
        let service = |(id, leg): (LegId, &model::network::Leg)| {
            let held = situation.news.holds.get(&id).into_iter().flatten().map(|(until, _)| *until);
            let held = held.chain(situation.heeded.release(id, situation.waiting[id].flight.departure));
            let ferry = leg.kind.is_added();
            let service = Service {
                origin: leg.origin,
                destination: leg.destination,
                block: leg.block(),
                planned: (!ferry).then_some((leg.departure, leg.tail)),
                earliest: held.fold(leg.departure.max(situation.now), std::cmp::max),
                latest: if ferry {
                    last
                } else {
                    (leg.departure + longest_delay).max(situation.waiting[id].flight.departure)
                },
                fixed: fixed[id],
                may_cancel: true,
                takes_slots: true,
                timetabled: leg.kind == LegKind::Scheduled,
            };
            (narrow(situation, id, self.given.get(&id), service), operation.flights[id])
        };
        let starts = network.aircraft.iter().map(|aircraft| aircraft.airport).collect();
        Board::new(
            network.airports.len(),
            starts,
            capacity,
            numbered(&network.legs).map(service).chain(self.parties.services()).collect(),
            &situation.index.sequence,
        )
    }
}
