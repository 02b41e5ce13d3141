//! A situation and the agents' constraints and wishes, set out for the search.

use std::sync::OnceLock;

use model::money::Money;
use model::network::{AircraftId, Booking, BookingId, LegId, LegKind, numbered};
use model::news::Outage;
use model::operation::Operation;
use model::plan::{Flight, Journey};
use model::situation::{Situation, Traffic};
use model::time::{DAY, HOUR, Minutes, Span};
use rules::rights;
use rustc_hash::FxHashSet;

use super::bounds::narrow;
use super::guidance::{Bind, Guidance, Wish};
use crate::search::{AirportCapacity, Board, Party, Route, Service};

/// Cancelling a protected leg counts as this long a delay.
const PROTECTED_CANCELLATION: Minutes = 3 * HOUR;

pub(super) struct Brief<'a> {
    pub situation: &'a Situation,
    binds: Vec<Bind>,
    /// By aircraft, each with whether it is standing.
    pub grounded: Vec<Vec<(Outage, bool)>>,
    pub barred: FxHashSet<(AircraftId, LegId)>,
    /// An import's placeholder for an unknown tail is not an aircraft that could fly other legs.
    pub is_real: Vec<bool>,
    pub is_spare: Vec<bool>,
    pub tail_locked: Vec<bool>,
    /// By leg: the wish to keep it on time, for each minute.
    protected: Vec<Money>,
    pub connections: Vec<(LegId, LegId, Minutes)>,
    /// The bookings with legs still to fly, each with the number already flown.
    pub parties: Vec<(BookingId, usize)>,
    pub rights: Vec<OnceLock<rights::ApplicableLaw<'a>>>,
    pub has_cabins: bool,
    pub premium_booked: Vec<i32>,
    /// Passengers whose journeys have too many legs for the search. They keep their seats.
    pub unmanaged: Vec<i32>,
}

impl<'a> Brief<'a> {
    pub fn new(situation: &'a Situation, guidance: &Guidance) -> Self {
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
            parties: Vec::new(),
            rights: Vec::new(),
            has_cabins: network.aircraft.iter().all(|aircraft| aircraft.premium_seats.is_some()),
            premium_booked: vec![0; legs],
            unmanaged: vec![0; legs],
        };
        for &bind in &guidance.binds {
            match bind {
                Bind::Barred { tail, leg } => drop(brief.barred.insert((tail, leg))),
                Bind::Grounded { tail, outage, standing } => brief.grounded[tail].push((outage, standing)),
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
        for (id, booking) in numbered(&network.bookings) {
            let flown = booking.legs.iter().take_while(|leg| situation.has_left(**leg)).count();
            let ahead = &booking.legs[flown..];
            let managed = ahead.len() <= Route::LONGEST && booking.passengers > 0;
            for &leg in ahead {
                brief.unmanaged[leg] += booking.passengers * i32::from(!managed);
                brief.premium_booked[leg] += booking.passengers * i32::from(booking.cabin.is_premium());
            }
            brief.parties.extend((managed && !ahead.is_empty()).then_some((id, flown)));
        }
        brief.rights.resize_with(brief.parties.len(), OnceLock::new);
        brief
    }

    pub fn booking(&self, party: usize) -> &'a Booking {
        &self.situation.network.bookings[self.parties[party].0]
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

    pub fn party_list(&self) -> Vec<Party> {
        let (situation, legs) = (self.situation, &self.situation.network.legs);
        let party = |(number, &(_, flown)): (usize, &(BookingId, usize))| {
            let booking = self.booking(number);
            let (ahead, cabin) = (&booking.legs[flown..], u8::from(self.has_cabins && booking.cabin.is_premium()));
            let after = booking.legs[..flown].last().copied();
            let there = after.map_or(legs[ahead[0]].departure, |leg| situation.waiting[leg].flight.arrival);
            Party {
                origin: after.map_or(legs[ahead[0]].origin, |leg| legs[leg].destination),
                destination: legs[ahead[ahead.len() - 1]].destination,
                ready: there.max(situation.now + situation.rules().operations.rebooking_notice.0),
                units: 1,
                size: booking.passengers,
                booked: ahead.iter().fold(Route::NONE, |route, leg| route.then(*leg, cabin)),
                after,
                cabin,
            }
        };
        self.parties.iter().enumerate().map(party).collect()
    }

    /// `None` if the party travels as booked.
    pub fn journey(&self, party: usize, route: &Route) -> Option<Journey> {
        let (flown, ahead) = self.booking(party).legs.split_at(self.parties[party].1);
        let stranded = route.legs().is_empty() && self.brought_there(party).is_none();
        (route.legs() != ahead).then(|| Journey { legs: [flown, route.legs()].concat(), stranded })
    }

    /// The leg that was diverted to where the party is bound, so that they simply get off.
    pub fn brought_there(&self, party: usize) -> Option<LegId> {
        let (route, legs) = (&self.booking(party).legs, &self.situation.network.legs);
        let flown = *route[..self.parties[party].1].last()?;
        (legs[flown].destination == legs[*route.last()?].destination).then_some(flown)
    }

    pub fn board(&self, operation: &Operation, permits: bool) -> Board {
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
                Bind::Permit { limit } if !permits => capacity.add(limit, true),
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
            let ferry = leg.kind == LegKind::Ferry;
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
            (narrow(situation, id, service), operation.flights[id])
        };
        let starts = network.aircraft.iter().map(|aircraft| aircraft.airport).collect();
        Board::new(
            network.airports.len(),
            starts,
            capacity,
            numbered(&network.legs).map(service).collect(),
            &situation.index.sequence,
        )
    }
}
