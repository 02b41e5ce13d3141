//! The flights as the search has them now, indexed for aircraft and for passengers.

use model::network::{AircraftId, AirportId, LegId, Movements};
use model::plan::Flight;
use model::time::{Minutes, Span, Time};

use super::capacity::{AirportCapacity, Movement};

/// By cabin, from the cheapest up.
pub type Seats = [i32; 3];

/// A flight that could be flown.
#[derive(Clone, Copy)]
pub struct Service {
    pub origin: AirportId,
    pub destination: AirportId,
    pub block: Minutes,
    /// Its departure and aircraft in the schedule; `None` for an extra flight.
    pub planned: Option<(Time, AircraftId)>,
    pub earliest: Time,
    pub latest: Time,
    /// No move changes it. Such legs come first in a rotation, or are in none.
    pub fixed: bool,
    pub may_cancel: bool,
    /// Surface transport does not.
    pub takes_slots: bool,
    /// The airports expect it at its planned time, as they do not a diversion.
    pub timetabled: bool,
}

impl Service {
    #[inline]
    pub fn cancelled(&self) -> Flight {
        let (departure, tail) = self.planned.unwrap_or((self.earliest, AircraftId(0)));
        Flight { departure, arrival: departure + self.block, tail, cancelled: true }
    }

    /// Another carrier's trip, which no aircraft flies and no move changes.
    pub fn outside(origin: AirportId, destination: AirportId, Span { from, until }: Span) -> (Self, Flight) {
        let (block, earliest, latest) = (until - from, from, from);
        let (fixed, may_cancel, takes_slots, timetabled) = (true, false, false, false);
        let service = Self {
            origin,
            destination,
            block,
            planned: None,
            earliest,
            latest,
            fixed,
            may_cancel,
            takes_slots,
            timetabled,
        };
        (service, Flight { cancelled: false, ..service.cancelled() })
    }

    fn is_outside(&self) -> bool {
        self.fixed && self.planned.is_none()
    }

    /// It must fly, at one time only, so it holds its slots throughout.
    pub(super) fn is_pinned(&self) -> bool {
        !self.may_cancel && self.earliest == self.latest
    }

    #[inline]
    pub(super) fn movements(&self, departure: Time, arrival: Time) -> [Movement; 2] {
        let scheduled = self.planned.filter(|_| self.timetabled).map_or(Time::NEVER, |(departure, _)| departure);
        [
            Movement { airport: self.origin, kind: Movements::Departures, time: departure, scheduled },
            Movement {
                airport: self.destination,
                kind: Movements::Arrivals,
                time: arrival,
                scheduled: scheduled + self.block,
            },
        ]
    }
}

/// A flight that takes passengers.
#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub time: Time,
    pub arrival: Time,
    pub leg: LegId,
}

#[derive(Clone, Default)]
pub(super) struct CityPair {
    pub services: Vec<LegId>,
    /// In order of time.
    pub departures: Vec<Departure>,
    /// Likewise, those of other carriers.
    pub outside: Vec<Departure>,
}

#[derive(Clone)]
pub struct Board {
    pub services: Vec<Service>,
    pub flights: Vec<Flight>,
    pub rotations: Vec<Vec<LegId>>,
    /// Where each aircraft stands before its first leg.
    pub starts: Vec<AirportId>,
    /// How many legs of each rotation are fixed.
    pub(super) flown: Vec<usize>,
    /// The legs that the schedule gives each aircraft, without the fixed ones.
    pub(super) planned: Vec<Vec<LegId>>,
    pub(super) capacity: AirportCapacity,
    /// By airport: the aircraft that stand there after their fixed legs, and the other legs that could bring or take one.
    pub(super) parked: Vec<Vec<AircraftId>>,
    pub(super) inbound: Vec<Vec<LegId>>,
    pub(super) outbound: Vec<Vec<LegId>>,
    pub(super) airports: usize,
    pair_numbers: Vec<u32>,
    /// The first is empty, and stands for every pair with no service.
    pairs: Vec<CityPair>,
    /// One bit for each airport with a departure from, or to, each airport.
    outward: Vec<u64>,
    inward: Vec<u64>,
    pub(super) has_outside: bool,
}

impl Board {
    /// `order` lists the legs that aircraft fly, each aircraft's in the order of its schedule.
    pub fn new(
        airports: usize,
        starts: Vec<AirportId>,
        capacity: AirportCapacity,
        services: Vec<(Service, Flight)>,
        order: &[LegId],
    ) -> Self {
        let masks = vec![0; airports * airports.div_ceil(64)];
        let mut board = Self {
            services: Vec::with_capacity(services.len()),
            flights: Vec::with_capacity(services.len()),
            rotations: vec![Vec::new(); starts.len()],
            flown: vec![0; starts.len()],
            planned: vec![Vec::new(); starts.len()],
            parked: vec![Vec::new(); airports],
            inbound: vec![Vec::new(); airports],
            outbound: vec![Vec::new(); airports],
            pair_numbers: vec![0; airports * airports],
            pairs: vec![CityPair::default()],
            outward: masks.clone(),
            inward: masks,
            has_outside: services.iter().any(|(service, _)| service.is_outside()),
            starts,
            capacity,
            airports,
        };
        for (service, flight) in services {
            let leg = board.add(service);
            board.put(leg, flight);
            if service.takes_slots && service.is_pinned() && !flight.cancelled {
                service
                    .movements(flight.departure, flight.arrival)
                    .into_iter()
                    .for_each(|movement| board.capacity.count(movement, 1));
            }
        }
        for &leg in order {
            let (service, flight) = (board.services[leg], board.flights[leg]);
            if !flight.cancelled {
                board.rotations[flight.tail].push(leg);
                board.flown[flight.tail] += usize::from(service.fixed);
            }
            if let Some((_, tail)) = service.planned.filter(|_| !service.fixed) {
                board.planned[tail].push(leg);
            }
        }
        for tail in (0..board.starts.len()).map(AircraftId::from) {
            let airport = board.place(tail, board.flown[tail]);
            board.parked[airport].push(tail);
        }
        board
    }

    /// The new service is cancelled until an aircraft takes it.
    #[inline]
    pub(super) fn add(&mut self, service: Service) -> LegId {
        let leg = LegId::from(self.services.len());
        let number = &mut self.pair_numbers[service.origin.index() * self.airports + service.destination.index()];
        if *number == 0 {
            *number = self.pairs.len() as u32;
            self.pairs.push(CityPair::default());
        }
        if !service.fixed {
            self.pairs[*number as usize].services.push(leg);
            self.inbound[service.destination].push(leg);
            self.outbound[service.origin].push(leg);
        }
        self.services.push(service);
        self.flights.push(service.cancelled());
        leg
    }

    /// Takes back the last `add`, of an extra flight that is cancelled.
    #[inline]
    pub(super) fn remove_last(&mut self) {
        let Some((service, _)) = self.services.pop().zip(self.flights.pop()) else { return };
        self.pairs[self.pair_numbers[service.origin.index() * self.airports + service.destination.index()] as usize]
            .services
            .pop();
        self.inbound[service.destination].pop();
        self.outbound[service.origin].pop();
    }

    /// Changes a flight and the slots that it takes. Passengers do not see it until it is listed.
    #[inline]
    pub(super) fn put(&mut self, leg: LegId, flight: Flight) {
        let (service, before) = (&self.services[leg], std::mem::replace(&mut self.flights[leg], flight));
        for (flight, more) in [(before, -1), (flight, 1)] {
            if service.takes_slots && !service.is_pinned() && !flight.cancelled {
                service
                    .movements(flight.departure, flight.arrival)
                    .into_iter()
                    .for_each(|movement| self.capacity.count(movement, more));
            }
        }
    }

    /// Shows passengers the leg as it is now, if it has seats.
    pub(super) fn list(&mut self, leg: LegId, before: Flight, seats: Seats) {
        let (service @ Service { origin, destination, .. }, flight) = (self.services[leg], self.flights[leg]);
        let pair = &mut self.pairs[self.pair_numbers[origin.index() * self.airports + destination.index()] as usize];
        let departures = if service.is_outside() { &mut pair.outside } else { &mut pair.departures };
        if !before.cancelled {
            departures.retain(|departure| departure.leg != leg);
        }
        if !flight.cancelled && seats != Seats::default() {
            let place = departures.partition_point(|other| (other.time, other.leg) < (flight.departure, leg));
            departures.insert(place, Departure { time: flight.departure, arrival: flight.arrival, leg });
        }
        let (served, words) =
            (u64::from(!(pair.departures.is_empty() && pair.outside.is_empty())), self.airports.div_ceil(64));
        for (masks, own, other) in
            [(&mut self.outward, origin, destination.index()), (&mut self.inward, destination, origin.index())]
        {
            let word = &mut masks[own.index() * words + other / 64];
            *word = *word & !(1 << (other % 64)) | served << (other % 64);
        }
    }

    /// When to try again, if the airports have no room for a leg that leaves then.
    pub fn refusal(&self, leg: LegId, departure: Time) -> Option<Time> {
        let service = &self.services[leg];
        let mut movements = service.movements(departure, departure + service.block).into_iter();
        movements.find_map(|movement| Some(self.capacity.refusal(movement)? - (movement.time - departure)))
    }

    /// The movements over the airports' limits. The decoder adds none, but the first plan may have some.
    pub fn excess(&self) -> i32 {
        self.capacity.excess
    }

    pub fn in_excess(&self) -> impl Iterator<Item = LegId> {
        let legs = (0..if self.excess() > 0 { self.flights.len() } else { 0 }).map(LegId::from);
        legs.filter(|leg| {
            let flight = self.flights[*leg];
            let movements = self.services[*leg].movements(flight.departure, flight.arrival);
            !flight.cancelled && movements.into_iter().any(|movement| self.capacity.is_overfull(movement))
        })
    }

    #[inline]
    pub(super) fn pair(&self, origin: AirportId, destination: AirportId) -> &CityPair {
        &self.pairs[self.pair_numbers[origin.index() * self.airports + destination.index()] as usize]
    }

    /// The airports with a flight from `origin` and, if one is given, a flight to `destination`.
    pub(super) fn stops(&self, origin: AirportId, destination: Option<AirportId>) -> impl Iterator<Item = AirportId> {
        let words = self.airports.div_ceil(64);
        (0..words).flat_map(move |word| {
            let onward = destination.map_or(u64::MAX, |destination| self.inward[destination.index() * words + word]);
            let mut bits = self.outward[origin.index() * words + word] & onward;
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(AirportId::from(word * 64 + bit))
            })
        })
    }

    /// Where an aircraft is once it has flown `legs` of its rotation.
    #[inline]
    pub fn place(&self, tail: AircraftId, legs: usize) -> AirportId {
        legs.checked_sub(1).map_or(self.starts[tail], |last| self.services[self.rotations[tail][last]].destination)
    }

    /// The aircraft of a leg that flies and may be changed, and the leg's place in its rotation.
    #[inline]
    pub(super) fn find(&self, leg: LegId) -> Option<(AircraftId, usize)> {
        let flight = Some(self.flights[leg]).filter(|flight| !flight.cancelled && !self.services[leg].fixed)?;
        Some((flight.tail, self.rotations[flight.tail].iter().position(|other| *other == leg)?))
    }
}
