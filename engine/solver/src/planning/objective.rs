//! An airline's rules and prices, as the search asks for them. Every verdict comes from `rules` and every price from
//! `cost`, the same code that the agents use.

use std::sync::Arc;

use fastrand::Rng;
use model::network::{AircraftId, AirportId, LegId, LegKind};
use model::plan::{Aim, Flight};
use model::situation::having;
use model::time::{Minutes, Time};
use rules::cost::{Bill, Item, operating, passengers};
use rules::regulatory;

use super::brief::Brief;
use super::ledger::Ledger;
use crate::crewing::Replanning;
use crate::search::{Board, Change, Errand, Objective, OwnMove, Route, Score, Seats, Service};

/// How much more passengers' time weighs in the plan that is sought for their sake.
const PASSENGERS_FIRST: i32 = 6;

#[derive(Clone)]
pub(super) struct Airline<'a> {
    pub brief: Arc<Brief<'a>>,
    pub aim: Aim,
    /// On top of the real prices, for each swap, cancellation or ferry.
    pub reluctance: i64,
    pub ledger: Ledger<'a>,
    /// By ride.
    pub seats_left: Arc<[i32]>,
}

impl Airline<'_> {
    fn weigh(&self, bill: &Bill) -> i64 {
        let extra = if self.aim == Aim::Passengers { PASSENGERS_FIRST - 1 } else { 0 };
        (bill.total() + (bill[Item::Goodwill] + bill[Item::PassengersEstimated].scaled(0.3)) * extra).0
    }
}

impl Objective for Airline<'_> {
    type Mark = (usize, usize);

    fn may_fly(&self, _: &Board, tail: AircraftId, id: LegId) -> bool {
        let leg = &self.brief.situation.network.legs[id];
        let own = leg.tail == tail && !leg.kind.is_added();
        let lent = match self.aim {
            _ if self.brief.situation.elsewhere.has_aircraft(tail) => false,
            Aim::SameAircraft => false,
            Aim::NoSpare => !self.brief.is_spare[tail],
            _ => true,
        };
        match self.brief.given.get(&id).filter(|given| given.cancelled || given.tail.is_some()) {
            Some(given) => given.allows(tail),
            None => {
                !self.brief.barred.contains(&(tail, id))
                    && (own || (lent && self.brief.is_real[tail] && !self.brief.tail_locked[id]))
            }
        }
    }

    fn turn(&self, _: &Board, tail: AircraftId, before: Option<LegId>, next: LegId) -> Option<Minutes> {
        self.brief.situation.turn(tail, before, next)
    }

    fn earliest(&self, board: &Board, tail: AircraftId, id: LegId, from: Time, keep_crew: bool) -> Time {
        let ready = if keep_crew { self.ledger.crewing.ready(&board.flights, id, tail) } else { from };
        self.brief.earliest(tail, id, from.max(ready), self.ledger.crewing.consents)
    }

    fn extra(&self, _: AirportId, _: AirportId) -> Option<Service> {
        None
    }

    fn seats(&self, _: &Board, id: LegId, flight: Flight) -> Seats {
        let (situation, parties) = (self.brief.situation, &self.brief.parties);
        if let Some(ride) = id.index().checked_sub(situation.network.legs.len()) {
            return [0, self.seats_left[ride], 0];
        }
        let booked = situation.index.booked[id];
        let total = regulatory::seats(situation, id, flight).unwrap_or(booked);
        let total = (total - self.ledger.crewing.operation.extra_travellers(id) - parties.unmanaged[id]).max(0);
        // Whoever is booked keeps a seat if there are enough in all; `flight_cost` prices any downgrade.
        let premium_booked = parties.premium_booked[id];
        let premium = situation.network.aircraft[flight.tail].premium_seats.unwrap_or(0);
        let premium = if parties.has_cabins {
            premium.min(total - (booked - premium_booked)).max(premium_booked).min(total)
        } else {
            0
        };
        [total - premium, premium, 0]
    }

    fn flight_cost(&self, _: &Board, id: LegId, flight: Flight) -> i64 {
        let (situation, mut bill) = (self.brief.situation, Bill::default());
        let Some(leg) = situation.network.legs.get(id.index()) else { return 0 };
        if flight == Flight::scheduled(leg)
            && matches!(leg.kind, LegKind::Scheduled | LegKind::Ferry | LegKind::Restart)
        {
            return 0;
        }
        operating::charge_flight(situation, id, flight, &mut bill);
        if flight.tail != leg.tail && self.brief.parties.premium_booked[id] > 0 {
            let downgrade =
                passengers::downgrade(situation, id, flight.tail, situation.index.bookings_on[id].iter().copied());
            bill[Item::Refunds] += downgrade.map(|downgrade| downgrade.refund).unwrap_or_default();
        }
        let acted = flight.cancelled || flight.tail != leg.tail || leg.kind.is_added();
        let unsteady = self.brief.steadiness.as_ref().map_or(0, |it| it.of_flight(situation, id, flight));
        self.weigh(&bill) + self.brief.wished(id, flight).0 + unsteady + self.reluctance * i64::from(acted)
    }

    fn connection(&self, board: &Board, party: usize, before: LegId, next: LegId) -> Minutes {
        self.brief.parties.connection(&board.flights, party, before, next)
    }

    fn trip_cost(&self, board: &Board, party: usize, route: &Route) -> Option<i64> {
        self.brief.parties.price(&board.flights, party, route, |bill| self.weigh(bill))
    }

    fn minds_swap(&self, leg: LegId, from: AircraftId, to: AircraftId) -> bool {
        let aircraft = &self.brief.situation.network.aircraft;
        from != to && (aircraft[from].seats != aircraft[to].seats || self.brief.parties.is_through[leg])
    }

    fn followers(&self, board: &Board, leg: LegId) -> Vec<LegId> {
        let operation = &self.ledger.crewing.operation;
        let next = |duty: &model::network::DutyId| {
            let later =
                operation.work[*duty].sectors.iter().map(|sector| sector.leg).skip_while(|other| *other != leg).skip(1);
            later.into_iter().find(|other| !board.flights[*other].cancelled)
        };
        let mut followers: Vec<LegId> = operation.crew_on[leg].iter().filter_map(next).collect();
        followers.dedup();
        followers
    }

    fn prepare(&mut self, board: &Board, change: &Change) -> Score {
        self.ledger.at_stake(board, change)
    }

    fn settle(&mut self, board: &Board, change: &Change, choice: Option<usize>) -> Vec<LegId> {
        self.ledger.settle(board, change, choice)
    }

    fn score(&self) -> Score {
        self.ledger.score()
    }

    fn troubles(&self, _: &Board) -> Vec<LegId> {
        self.ledger.troubles()
    }

    fn errand(&self, _: &Board, rng: &mut Rng) -> Option<Errand> {
        let (situation, operation) = (self.brief.situation, &self.ledger.crewing.operation);
        let tail = rng.choice(self.ledger.astray())?;
        let slots = having(&situation.network.hangar_slots, |slot| slot.tail, tail).iter();
        let slots = slots.filter(|slot| slot.span.from > situation.now).map(|slot| (slot.airport, slot.span.from));
        let end = situation.index.rotations[tail].last().map(|leg| (operation.leg(*leg).destination, Time::NEVER));
        let (airport, by) = slots.chain(end).find(|(airport, by)| operation.position(tail, *by) != *airport)?;
        Some(Errand { tail, airport, by })
    }

    fn take_mistimed(&mut self) -> Vec<LegId> {
        self.ledger.take_mistimed()
    }

    fn own_move(&mut self, board: &Board, legs: &[LegId], fault: i64, rng: &mut Rng) -> OwnMove {
        let (brief, consents) = (&self.brief, self.ledger.crewing.consents);
        let room = |leg: LegId, from: Time| {
            let (flight, mut time) = (board.flights[leg], from.max(board.services[leg].earliest));
            loop {
                time = brief.earliest(flight.tail, leg, time, consents);
                match board.refusal(leg, time) {
                    // The slot that it holds is its own.
                    _ if (from..=time).contains(&flight.departure) => return flight.departure,
                    Some(retry) if time < board.services[leg].latest => time = retry,
                    _ => return time,
                }
            }
        };
        self.ledger.change_crew(Replanning { legs, room: &room, fault }, rng)
    }

    fn restore(&mut self, legs: &[LegId]) {
        let crewing = &mut self.ledger.crewing;
        let rostered = legs.iter().filter_map(|leg| self.brief.situation.index.rostered_on[*leg].first());
        rostered.for_each(|duty| crewing.restore(*duty, None));
    }

    fn ties(&self, other: &Self) -> Vec<Vec<LegId>> {
        self.ledger.crewing.ties(&other.ledger.crewing)
    }

    fn take_over(&mut self, other: &Self, legs: &[LegId]) {
        self.ledger.crewing.take_over(&other.ledger.crewing, legs);
    }

    fn mark(&self) -> Self::Mark {
        self.ledger.mark()
    }

    fn undo_to(&mut self, mark: Self::Mark) {
        self.ledger.undo_to(mark);
    }

    fn forget(&mut self) {
        self.ledger.forget();
    }
}
