//! The whole operation that results from a plan.

use crate::network::{
    AircraftId, AirportId, BookingId, CrewId, DutyId, Leg, LegId, LegKind, Ride, Sector, ShipmentId, numbered,
};
use crate::plan::{Aim, Flight, GroundOrders, Journey, Plan, Work};
use crate::situation::Situation;
use crate::time::{Minutes, Time};

#[derive(Clone)]
pub struct Operation<'a> {
    pub situation: &'a Situation,
    pub flights: Vec<Flight>,
    /// Each aircraft's legs that fly, in order.
    pub rotations: Vec<Vec<LegId>>,
    pub work: Vec<Work>,
    /// The duties that hold each leg.
    pub crew_on: Vec<Vec<DutyId>>,
    /// `None` travels as booked.
    pub journeys: Vec<Option<Journey>>,
    pub offloaded: Vec<bool>,
    pub reloaded: Vec<(ShipmentId, Vec<LegId>)>,
    pub ground: GroundOrders,
}

impl Plan {
    /// The flights of the baseline, with everyone still booked as they were.
    pub fn waiting(situation: &Situation) -> Self {
        let flights = numbered(&situation.waiting).map(|(id, waiting)| (id, waiting.flight));
        let flights = flights.filter(|&(id, flight)| flight != Flight::scheduled(&situation.network.legs[id]));
        Self { flights: flights.collect(), ..Self::empty(Aim::Waiting) }
    }
}

impl<'a> Operation<'a> {
    /// Builds everything afresh from the schedule and the plan's differences.
    pub fn new(situation: &'a Situation, plan: &Plan) -> Self {
        let network = &situation.network;
        let mut operation = Self {
            situation,
            flights: network.legs.iter().map(Flight::scheduled).collect(),
            rotations: vec![Vec::new(); network.aircraft.len()],
            work: network
                .duties
                .iter()
                .map(|duty| Work { report: duty.report, sectors: duty.sectors.clone() })
                .collect(),
            crew_on: vec![Vec::new(); network.legs.len()],
            journeys: vec![None; network.bookings.len()],
            offloaded: vec![false; network.shipments.len()],
            reloaded: plan.reloaded.clone(),
            ground: plan.ground.clone(),
        };
        plan.flights.iter().for_each(|&(id, flight)| operation.flights[id] = flight);
        plan.work.iter().for_each(|(id, work)| operation.work[*id] = work.clone());
        plan.journeys.iter().for_each(|(id, journey)| operation.journeys[*id] = Some(journey.clone()));
        plan.offloaded.iter().for_each(|&id| operation.offloaded[id] = true);
        for &leg in situation.index.sequence.iter().filter(|leg| !operation.flights[**leg].cancelled) {
            operation.rotations[operation.flights[leg].tail].push(leg);
        }
        operation
            .rotations
            .iter_mut()
            .for_each(|rotation| rotation.sort_by_key(|leg| operation.flights[*leg].departure));
        for (id, work) in numbered(&operation.work) {
            work.sectors.iter().for_each(|sector| operation.crew_on[sector.leg].push(id));
        }
        operation
    }

    pub fn plan(&self, aim: Aim) -> Plan {
        let network = &self.situation.network;
        Plan {
            aim,
            flights: numbered(&self.flights)
                .filter(|&(id, flight)| *flight != Flight::scheduled(self.leg(id)))
                .map(|(id, flight)| (id, *flight))
                .collect(),
            work: numbered::<DutyId, _>(&self.work)
                .filter(|&(id, work)| {
                    work.report != network.duties[id].report || work.sectors != network.duties[id].sectors
                })
                .map(|(id, work)| (id, work.clone()))
                .collect(),
            journeys: numbered(&self.journeys).filter_map(|(id, journey)| Some((id, journey.clone()?))).collect(),
            offloaded: numbered(&self.offloaded).filter(|(_, off)| **off).map(|(id, _)| id).collect(),
            reloaded: self.reloaded.clone(),
            ground: self.ground.clone(),
            hedge: None,
        }
    }

    #[inline]
    pub fn leg(&self, id: LegId) -> &'a Leg {
        &self.situation.network.legs[id]
    }

    pub fn legs(&self) -> impl Iterator<Item = LegId> + use<'a> {
        self.situation.index.sequence.iter().copied()
    }

    #[inline]
    pub fn flies(&self, id: LegId) -> bool {
        !self.flights[id].cancelled
    }

    #[inline]
    pub fn delay(&self, id: LegId) -> Minutes {
        if self.flies(id) && !self.leg(id).kind.is_added() {
            self.flights[id].departure - self.leg(id).departure
        } else {
            0
        }
    }

    /// Its time, aircraft or route differs from the schedule.
    #[inline]
    pub fn is_moved(&self, id: LegId) -> bool {
        self.flights[id] != Flight::scheduled(self.leg(id))
            || matches!(self.leg(id).kind, LegKind::Diverted | LegKind::Continuation)
    }

    /// Someone else is on board, or a member travels where they were to work, or the other way round.
    #[inline]
    pub fn is_recrewed(&self, id: LegId) -> bool {
        let (on_board, duties) = (&self.crew_on[id], &self.situation.network.duties);
        let travelling = Sector { leg: id, positioning: true };
        let changes_seat = |duty: &DutyId| {
            self.work[*duty].sectors.contains(&travelling) != duties[*duty].sectors.contains(&travelling)
        };
        self.flies(id) && (*on_board != self.situation.index.rostered_on[id] || on_board.iter().any(changes_seat))
    }

    #[inline]
    pub fn is_changed(&self, id: LegId) -> bool {
        self.is_moved(id) || self.is_recrewed(id)
    }

    /// Whether a finding about this leg bears on the plan's legality.
    #[inline]
    pub fn touches_leg(&self, id: LegId) -> bool {
        let situation = self.situation;
        let delayed = || situation.news.outages[self.leg(id).tail].iter().any(|outage| outage.delaying == Some(id));
        situation.is_audit() || self.is_changed(id) || situation.news.holds.contains_key(&id) || delayed()
    }

    #[inline]
    pub fn touches_aircraft(&self, tail: AircraftId) -> bool {
        let situation = self.situation;
        situation.is_audit()
            || !situation.news.outages[tail].is_empty()
            || self.rotations[tail] != situation.index.rotations[tail]
            || self.rotations[tail].iter().any(|&leg| self.is_changed(leg))
    }

    #[inline]
    pub fn touches_duty(&self, id: DutyId) -> bool {
        let (duty, work) = (&self.situation.network.duties[id], &self.work[id]);
        work.report != duty.report
            || work.sectors != duty.sectors
            || work.sectors.iter().any(|sector| self.is_moved(sector.leg))
    }

    #[inline]
    pub fn touches_member(&self, member: CrewId) -> bool {
        let situation = self.situation;
        situation.is_audit()
            || !situation.news.absences[member].is_empty()
            || situation.index.roster(member).any(|duty| self.touches_duty(duty))
    }

    /// Gives what the duty held before.
    pub fn set_sectors(&mut self, id: DutyId, sectors: Vec<Sector>) -> Vec<Sector> {
        self.work[id].sectors.iter().for_each(|sector| self.crew_on[sector.leg].retain(|other| *other != id));
        for sector in &sectors {
            let on_board = &mut self.crew_on[sector.leg];
            on_board.insert(on_board.partition_point(|other| *other < id), id);
        }
        std::mem::replace(&mut self.work[id].sectors, sectors)
    }

    /// A duty's sectors that fly.
    pub fn sectors(&self, duty: DutyId) -> impl DoubleEndedIterator<Item = Sector> + Clone {
        self.work[duty].sectors.iter().copied().filter(|sector| self.flies(sector.leg))
    }

    /// The duties that work a leg, without those that travel on it.
    pub fn operating(&self, leg: LegId) -> impl Iterator<Item = DutyId> + Clone {
        let working = Sector { leg, positioning: false };
        self.crew_on[leg].iter().copied().filter(move |duty| self.work[*duty].sectors.contains(&working))
    }

    #[inline]
    pub fn member(&self, duty: DutyId) -> &'a crate::network::CrewMember {
        let network = &self.situation.network;
        &network.crew[network.duties[duty].crew]
    }

    #[inline]
    pub fn aircraft(&self, leg: LegId) -> &'a crate::network::Aircraft {
        &self.situation.network.aircraft[self.flights[leg].tail]
    }

    /// The legs that a booking now travels on.
    #[inline]
    pub fn route(&self, booking: BookingId) -> &[LegId] {
        self.journeys[booking].as_ref().map_or(&self.situation.network.bookings[booking].legs, |journey| &journey.legs)
    }

    /// The bus or the other carrier that a booking now takes.
    pub fn ride(&self, booking: BookingId) -> Option<&Ride> {
        let booked = self.situation.network.bookings[booking].ride.as_deref();
        self.journeys[booking].as_ref().map_or(booked, |journey| journey.ride.as_deref())
    }

    /// The shipments on a leg. An offloaded one stays on what has already left.
    pub fn freight(&self, leg: LegId) -> impl Iterator<Item = ShipmentId> + Clone {
        let booked = self.situation.index.shipments_on[leg].iter().copied();
        let reloaded = self.reloaded.iter().filter(move |(_, legs)| legs.contains(&leg)).map(|(id, _)| *id);
        booked.filter(move |id| !self.offloaded[*id] || self.situation.has_left(leg)).chain(reloaded)
    }

    /// The crew who travel on a leg as passengers, less those whom the roster already had there.
    #[inline]
    pub fn extra_travellers(&self, leg: LegId) -> i32 {
        let (travelling, duties) = (Sector { leg, positioning: true }, &self.situation.network.duties);
        let added = |duty: &&DutyId| {
            self.work[**duty].sectors.contains(&travelling) && !duties[**duty].sectors.contains(&travelling)
        };
        self.crew_on[leg].iter().filter(added).count() as i32
    }

    pub fn spares_used(&self) -> usize {
        let situation = self.situation;
        let borrowed = |tail: AircraftId, leg: LegId| self.leg(leg).tail != tail || self.leg(leg).kind.is_added();
        let used = |&(tail, rotation): &(AircraftId, &Vec<LegId>)| {
            rotation.iter().any(|leg| borrowed(tail, *leg)) && situation.is_spare(tail)
        };
        numbered(&self.rotations).filter(used).count()
    }

    /// The passengers on each leg.
    #[inline]
    pub fn loads(&self) -> Vec<i32> {
        let mut loads = self.situation.index.booked.clone();
        for (booking, journey) in self.situation.network.bookings.iter().zip(&self.journeys) {
            let Some(journey) = journey else { continue };
            booking.legs.iter().for_each(|&leg| loads[leg] -= booking.passengers);
            journey.legs.iter().for_each(|&leg| loads[leg] += booking.passengers);
        }
        loads
    }

    /// Where an aircraft stands once it has flown everything that leaves before `time`.
    #[inline]
    pub fn position(&self, tail: AircraftId, time: Time) -> AirportId {
        let last = self.rotations[tail].iter().rev().find(|leg| self.flights[**leg].departure < time);
        last.map_or(self.situation.network.aircraft[tail].airport, |leg| self.leg(*leg).destination)
    }
}
