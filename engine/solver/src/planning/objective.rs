//! An airline's rules and prices, as the search asks for them. Every verdict comes from `rules` and every price from
//! `cost`, the same code that the agents use.

use std::sync::Arc;

use fastrand::Rng;
use model::network::{AircraftId, AirportId, LegId, LegKind};
use model::plan::{Aim, Flight};
use model::situation::having;
use model::time::{Minutes, Span, Time};
use rules::cost::{Bill, Item, operating, passengers};
use rules::{regulatory, rights};

use super::brief::Brief;
use super::ledger::Ledger;
use crate::search::{Board, Change, Errand, Objective, Route, Score, Seats, Service};

/// How much more passengers' time weighs in the plan that is sought for their sake.
const PASSENGERS_FIRST: i32 = 6;

#[derive(Clone)]
pub(super) struct Airline<'a> {
    pub brief: Arc<Brief<'a>>,
    pub aim: Aim,
    /// On top of the real prices, for each swap, cancellation or ferry.
    pub reluctance: i64,
    pub ledger: Ledger<'a>,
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
        let own = leg.tail == tail && leg.kind != LegKind::Ferry;
        let lent = match self.aim {
            _ if self.brief.situation.elsewhere.has_aircraft(tail) => false,
            Aim::SameAircraft => false,
            Aim::NoSpare => !self.brief.is_spare[tail],
            _ => true,
        };
        !self.brief.barred.contains(&(tail, id))
            && (own || (lent && self.brief.is_real[tail] && !self.brief.tail_locked[id]))
    }

    fn turn(&self, _: &Board, tail: AircraftId, before: Option<LegId>, next: LegId) -> Option<Minutes> {
        self.brief.situation.turn(tail, before, next)
    }

    fn earliest(&self, board: &Board, tail: AircraftId, id: LegId, from: Time, keep_crew: bool) -> Time {
        let (situation, mut time) = (self.brief.situation, from);
        let leg = &situation.network.legs[id];
        if leg.tail != tail || leg.kind == LegKind::Ferry {
            time = time.max(situation.now + situation.rules().operations.swap_notice.0);
        }
        if keep_crew {
            time = time.max(self.ledger.crewing.ready(&board.flights, id, tail));
        }
        let stops = |time: Time| {
            let as_scheduled = leg.tail == tail && leg.departure == time && leg.kind == LegKind::Scheduled;
            let mut groundings = self.brief.grounded[tail]
                .iter()
                .filter(|(_, standing)| !(*standing && as_scheduled && self.brief.spares(id)));
            groundings
                .find(|(outage, _)| outage.stops(&situation.network, tail, id, Span::new(time, time + leg.block())))
        };
        let barred = |time: Time| situation.elsewhere.bar(&situation.network, leg, time);
        while let Some(until) = stops(time).map(|(outage, _)| outage.span.until).or_else(|| barred(time)) {
            time = until;
        }
        time
    }

    fn extra(&self, _: AirportId, _: AirportId) -> Option<Service> {
        None
    }

    fn seats(&self, _: &Board, id: LegId, flight: Flight) -> Seats {
        let (situation, booked) = (self.brief.situation, self.brief.situation.index.booked[id]);
        let total = regulatory::seats(situation, id, flight).unwrap_or(booked);
        let total = (total - self.ledger.crewing.operation.extra_travellers(id) - self.brief.unmanaged[id]).max(0);
        // Whoever is booked keeps a seat if there are enough in all; `flight_cost` prices any downgrade.
        let premium_booked = self.brief.premium_booked[id];
        let premium = situation.network.aircraft[flight.tail].premium_seats.unwrap_or(0);
        let premium = if self.brief.has_cabins {
            premium.min(total - (booked - premium_booked)).max(premium_booked).min(total)
        } else {
            0
        };
        [total - premium, premium, 0]
    }

    fn flight_cost(&self, _: &Board, id: LegId, flight: Flight) -> i64 {
        let (situation, mut bill) = (self.brief.situation, Bill::default());
        let leg = &situation.network.legs[id];
        if flight == Flight::scheduled(leg) && matches!(leg.kind, LegKind::Scheduled | LegKind::Ferry) {
            return 0;
        }
        operating::charge_flight(situation, id, flight, &mut bill);
        if flight.tail != leg.tail && self.brief.premium_booked[id] > 0 {
            let downgrade =
                passengers::downgrade(situation, id, flight.tail, situation.index.bookings_on[id].iter().copied());
            bill[Item::Refunds] += downgrade.map(|downgrade| downgrade.refund).unwrap_or_default();
        }
        let acted = flight.cancelled || flight.tail != leg.tail || leg.kind == LegKind::Ferry;
        self.weigh(&bill) + self.brief.wished(id, flight).0 + self.reluctance * i64::from(acted)
    }

    fn connection(&self, board: &Board, party: usize, before: LegId, next: LegId) -> Minutes {
        passengers::connection(self.brief.situation, &board.flights, self.brief.booking(party), before, next)
    }

    fn trip_cost(&self, board: &Board, party: usize, route: &Route) -> Option<i64> {
        let (situation, booking) = (self.brief.situation, self.brief.booking(party));
        let as_booked = route.legs() == &booking.legs[self.brief.parties[party].1..];
        let (last, there) = (route.legs().last().copied(), self.brief.brought_there(party));
        if last.and(there).is_some() || !situation.elsewhere.allows_route(&booking.legs, route.legs()) {
            return None;
        }
        // No rule of the airline's prices a seat in a lower cabin on another flight, so none is offered.
        if self.brief.has_cabins && booking.cabin.is_premium() && route.seats().any(|(_, cabin)| cabin == 0) {
            return None;
        }
        let Some(claim) = passengers::claim(situation, &board.flights, booking, last.or(there), as_booked) else {
            return Some(0);
        };
        let mut bill = Bill::default();
        passengers::charge(
            situation,
            booking,
            self.brief.rights[party].get_or_init(|| rights::ApplicableLaw::of(situation, booking)),
            &claim,
            &mut bill,
        );
        Some(self.weigh(&bill))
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

    fn prepare(&mut self, _: &Board, change: &Change) -> Score {
        self.ledger.at_stake(change)
    }

    fn settle(&mut self, board: &Board, change: &Change, choice: usize) -> Vec<LegId> {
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

    fn own_move(&mut self, leg: LegId, rng: &mut Rng) -> Vec<LegId> {
        self.ledger.change_crew(leg, rng)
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
