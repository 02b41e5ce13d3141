//! Where a search starts: from waiting, from the case's last plan or from another search's, with what a person has given.

use std::sync::Arc;

use changes::comply;
use model::network::{AircraftId, LegId, Subject};
use model::operation::Operation;
use model::plan::{Aim, Flight, Plan};
use model::time::{HOUR, Minutes};
use rules::cost::freight;

use super::brief::Brief;
use super::ledger::Ledger;
use super::objective::Airline;
use crate::crewing::Consents;
use crate::search::{self, Board, Tuning, Wishes};

/// A case that moves more legs than this has few moves for each, and takes short cuts.
const LARGE: usize = 100;
/// Such a case starts with a leg cancelled if a curfew would put it off by more than this.
const OVERNIGHT: Minutes = 6 * HOUR;

pub(super) type Engine<'a> = search::Search<Airline<'a>>;

#[derive(Clone, Copy)]
pub(super) enum Outset<'p> {
    Waiting,
    /// Made for this situation, so it is taken as it is.
    Found(&'p Plan),
    /// Made before the latest news or wishes, so it is timed afresh, with no leg sooner than it was.
    Earlier(&'p Plan),
}

/// The plan with the passengers and cargo that it leaves behind sent on.
pub(super) fn rebooked(brief: &Arc<Brief>, plan: &Plan) -> Plan {
    finish(&start(brief, Aim::Waiting, Outset::Found(plan), Consents::Nobody, 0), false).plan(plan.aim)
}

/// As [`rebooked`], with better seats for whoever is late, and with what the law demands at once.
pub(super) fn reseated(brief: &Arc<Brief>, plan: &Plan) -> Plan {
    let mut engine = start(brief, Aim::Waiting, Outset::Found(plan), Consents::Nobody, 0);
    engine.settle_passengers();
    finish(&engine, true).plan(plan.aim)
}

pub(super) fn start<'a>(
    brief: &Arc<Brief<'a>>,
    aim: Aim,
    from: Outset,
    consents: Consents,
    reluctance: i64,
) -> Engine<'a> {
    let (situation, mut plan) = (brief.situation, Plan::waiting(brief.situation));
    if let Outset::Found(from) | Outset::Earlier(from) = from {
        (plan.flights, plan.work) = (from.flights.clone(), from.work.clone());
    }
    let (mut operation, is_afresh) = (Operation::new(situation, &plan), !matches!(from, Outset::Found(_)));
    let mut wishes = if is_afresh { wishes(brief, &operation, from) } else { Wishes::default() };
    if is_afresh {
        give_way(brief, &mut operation, &mut wishes);
    }
    let mut board = brief.board(&operation, consents);
    if !matches!(from, Outset::Waiting) {
        board.rotations.clone_from(&operation.rotations);
    }
    // An earlier plan may have put a leg in front of one that has since become fixed.
    let Board { rotations, services, .. } = &mut board;
    rotations.iter_mut().for_each(|rotation| rotation.sort_by_key(|leg| !services[*leg].fixed));
    keep_to(&board, &mut wishes);
    let seats_left = brief.parties.seats_left(&operation).into();
    let mut ledger = Ledger::unopened(operation, brief, consents, reluctance / 4);
    if aim != Aim::Waiting {
        ledger.open();
    }
    let is_large = plan.flights.len() > LARGE;
    let tuning = Tuning {
        bridging: 0.15,
        fetching: if is_large { 0.01 } else { 0.1 },
        errands: 0.05,
        queueing: 0.7,
        staying: 0.5,
        urgency: if is_large { 0.9 } else { 0.7 },
        passenger_heat: 0.03,
        own: if situation.network.keeps(Subject::Crew) { 0.15 } else { 0.0 },
        passengers: if brief.parties.bookings.is_empty() { 0.0 } else { 0.15 },
        worth_a_look: situation.prices().amounts.rebooking.0,
        connections: brief.connections.clone(),
        entangled: true,
        reordering: true,
        roaming: if is_large { 0.0 } else { 0.1 },
        least_upset: (situation.prices().amounts.passenger_minute * (2 * HOUR)).0,
        first_patience: (is_large && matches!(from, Outset::Waiting)).then_some(OVERNIGHT),
        barging: if situation.news.limits.is_empty() { 0.0 } else { 0.4 },
        ..Tuning::default()
    };
    let airline = Airline { brief: brief.clone(), aim, reluctance, ledger, seats_left };
    Engine::new(airline, board, brief.parties.list(), tuning, wishes)
}

/// Waiting knows nothing of curfews and hangars, and an earlier plan nothing of the news.
fn wishes(brief: &Brief, operation: &Operation, from: Outset) -> Wishes {
    let situation = brief.situation;
    let mut tails = vec![false; operation.rotations.len()];
    for leg in situation.disturbed().chain(operation.legs().filter(|leg| operation.is_changed(*leg))) {
        tails[operation.flights[leg].tail] = true;
    }
    let tails = (0..tails.len()).map(AircraftId::from).filter(|tail| tails[*tail] || operation.touches_aircraft(*tail));
    let Outset::Earlier(plan) = from else {
        let touched = tails.filter(|tail| operation.touches_aircraft(*tail));
        return Wishes {
            rotations: touched.map(|tail| (tail, situation.index.rotations[tail].clone())).collect(),
            held: Vec::new(),
        };
    };
    let held =
        plan.flights.iter().filter(|(_, flight)| !flight.cancelled).map(|(leg, flight)| (*leg, flight.departure));
    Wishes { rotations: tails.map(|tail| (tail, operation.rotations[tail].clone())).collect(), held: held.collect() }
}

/// Takes each leg that is given otherwise off its aircraft, and wishes it on the one that is to have it. That one is
/// timed last, and gets the rest of the round trip too.
fn give_way(brief: &Brief, operation: &mut Operation, wishes: &mut Wishes) {
    let situation = brief.situation;
    for (&id, given) in brief.given.iter().filter(|(id, _)| !situation.has_left(**id)) {
        let (leg, flight) = (operation.leg(id), operation.flights[id]);
        let (owner, tail) = (flight.tail, given.tail.unwrap_or(flight.tail));
        let mut take_out = |tail: AircraftId| {
            let place = wishes.rotations.iter().position(|(other, _)| *other == tail);
            place.map_or_else(|| operation.rotations[tail].clone(), |place| wishes.rotations.remove(place).1)
        };
        let (mut own, other) = (take_out(owner), (tail != owner).then(|| take_out(tail)));
        let rest = || own.iter().copied().skip_while(|other| *other != id);
        let length = rest().position(|it| operation.leg(it).destination == leg.origin).map_or(1, |last| last + 1);
        let is_free = |other: &LegId| brief.given.get(other).is_none_or(|given| given.allows(tail));
        let mut trip: Vec<LegId> = [id].into_iter().chain(rest().take(length).skip(1).take_while(is_free)).collect();
        let departure = given.departure.unwrap_or(flight.departure);
        let taker = match other {
            Some(other) if !given.cancelled => {
                own.retain(|leg| !trip.contains(leg));
                wishes.rotations.push((owner, own));
                Some(other)
            }
            _ if own.contains(&id) || given.cancelled => {
                wishes.rotations.push((owner, own));
                None
            }
            _ => Some(own),
        };
        if let Some(mut legs) = taker {
            let is_before =
                |other: &LegId| situation.has_left(*other) || operation.flights[*other].arrival <= departure;
            let later = legs.split_off(legs.iter().take_while(|other| is_before(other)).count());
            legs.append(&mut trip);
            wishes.rotations.push((tail, [legs, later].concat()));
        }
        if given.cancelled || tail != owner || given.departure.is_some() {
            operation.rotations[owner].retain(|other| *other != id);
            operation.flights[id] = Flight { cancelled: true, ..Flight::scheduled(leg) };
        }
    }
}

fn keep_to(board: &Board, wishes: &mut Wishes) {
    wishes.rotations.iter_mut().for_each(|(_, legs)| legs.retain(|leg| !board.services[*leg].fixed));
}

pub(super) fn finish<'a>(engine: &Engine<'a>, complies: bool) -> Operation<'a> {
    let (parties, mut operation) = (&engine.objective.brief.parties, engine.objective.ledger.crewing.operation.clone());
    for (party, (booking, _)) in parties.bookings.iter().enumerate() {
        operation.journeys[*booking] =
            engine.routes(party).next().and_then(|(_, route)| parties.journey(party, &route));
    }
    if complies {
        comply(&mut operation);
    }
    freight::reload(&mut operation);
    operation
}
