//! What messages have said, written into a situation: actual times are facts, and the rest are disruptions.

use std::sync::Arc;

use super::{Index, Situation};
use crate::cause::Cause;
use crate::disruption::{AircraftOut, Delay, Disruption};
use crate::network::message_log::LegStatus;
use crate::network::{DutyId, LegId, LegKind, Network};
use crate::news::News;
use crate::standing::{closures, standing};
use crate::time::{DAY, Span, Time};

/// The given disruptions, then those from messages about legs that have not left and of which nothing newer is given,
/// and the repairs and closures that messages have told of.
pub(super) fn with_given(
    network: &Network,
    now: Time,
    given: &[Disruption],
    to_others: &[Disruption],
) -> Vec<Disruption> {
    let mut all = given.to_vec();
    let heard = standing(network);
    let named = given
        .iter()
        .filter(|_| !heard.is_empty())
        .filter_map(|given| Some((network.find_leg(given.leg()?).ok()?, given)));
    let named: Vec<(LegId, &Disruption)> = named.collect();
    let is_delay = |disruption: &Disruption| matches!(disruption, Disruption::Delay(_));
    for heard in &heard {
        let leg = &network.legs[heard.id];
        let Some(news) = heard.reading.disruption(heard.name, leg, now) else { continue };
        let is_replaced = named.iter().any(|(id, given)| *id == heard.id && (is_delay(&news) || !is_delay(given)));
        let is_over =
            heard.reading.flown(leg, now).is_some() || heard.reading.expected.is_some_and(|at| at + 2 * DAY < now);
        if !(is_replaced || is_delay(&news) && is_over) {
            all.push(news);
        }
    }
    for repair in heard.iter().flat_map(|heard| heard.repairs(network, now)) {
        let says_so = |known: &Disruption| match (known, &repair.outage) {
            (Disruption::Delay(Delay { leg, cause, .. }), _) => {
                cause.holds_aircraft() && repair.is_own && network.find_leg(leg) == Ok(repair.leg)
            }
            (
                Disruption::AircraftOut(AircraftOut { tail, until, .. }),
                Disruption::AircraftOut(AircraftOut { tail: broken, until: ends, .. }),
            ) => (tail, until) == (broken, ends),
            _ => false,
        };
        if !all.iter().chain(to_others).any(says_so) {
            all.push(repair.outage);
        }
    }
    all.extend(
        closures(network, now).into_iter().filter(|closure| !given.contains(closure) && !to_others.contains(closure)),
    );
    all
}

impl News {
    /// Notes the legs that have left, and those whose turns are no longer the schedule's own.
    pub(super) fn hear(&mut self, network: &mut Arc<Network>, now: Time, sequence: &mut [LegId]) {
        let mut onward_tails = Vec::new();
        let mut announced = Vec::new();
        for heard in standing(network) {
            let (id, leg) = (heard.id, &network.legs[heard.id]);
            let origin = network.code(leg.origin);
            self.landed.extend(heard.reading.has_landed.then_some(id));
            if let Some(mut flown) = heard.reading.flown(leg, now) {
                if leg.kind == LegKind::Diverted {
                    flown.until = leg.arrival;
                }
                // The arrival of a diverted leg says nothing of when it left.
                if leg.kind != LegKind::Diverted || heard.reading.left.is_some() {
                    self.has_flown(id, flown, heard.reading.cause);
                }
            } else if let Some(expected) = heard.reading.expected.filter(|_| leg.kind == LegKind::Diverted) {
                self.holds.entry(id).or_default().push((expected.min(leg.arrival - 1), Cause::Other));
            } else if let Some(hold) = heard.record.hold(origin).filter(|(at, _)| *at > leg.departure && *at >= now) {
                // A slot outlasts a swap, and any other news of the leg.
                self.holds.entry(id).or_default().push(hold);
            }
            let timetable = heard.record.timetable(origin);
            if timetable.is_some() || heard.record.first_tail.as_ref() != Some(&network.aircraft[leg.tail].tail) {
                self.replanned.insert(id);
                announced.push((id, heard.reading.left.or(heard.reading.expected).unwrap_or(leg.departure)));
            }
            let next = sequence.iter().skip_while(|other| leg.kind == LegKind::Diverted && **other != id).nth(1);
            if let Some(&next) = next.filter(|_| leg.kind == LegKind::Diverted) {
                let (alternate, onward) = (network.code(leg.destination), &network.legs[next]);
                let reading = heard.record.read_onward(alternate, leg.arrival, network.code(onward.destination));
                self.hear_onward(network, now, next, &reading);
                let tail = heard.record.tail(alternate).filter(|_| alternate != origin);
                onward_tails.extend(tail.and_then(|tail| network.find_tail(tail).ok()).map(|tail| (next, tail)));
                announced.extend(reading.left.or(reading.expected).map(|at| (next, at)));
            }
        }
        for (id, tail) in onward_tails {
            Arc::make_mut(network).legs[id].tail = tail;
            self.replanned.insert(id);
        }
        self.reorder(network, &announced, sequence);
    }

    /// Whatever held the leg is over.
    fn has_flown(&mut self, id: LegId, flown: Span, cause: Option<Cause>) {
        let mut held = self.holds.remove(&id).and_then(|holds| holds.last().map(|(_, cause)| *cause));
        for outages in &mut self.outages {
            held =
                held.or(outages.extract_if(.., |outage| outage.delaying == Some(id)).last().map(|outage| outage.cause));
        }
        self.holds.extend(held.map(|cause| (id, vec![(flown.from, cause)])));
        self.flown.insert(id, (flown, cause.or(held)));
    }

    fn hear_onward(&mut self, network: &Network, now: Time, id: LegId, reading: &LegStatus) {
        let cause = reading.cause.unwrap_or(Cause::Other);
        match (reading.flown(&network.legs[id], now), reading.expected) {
            (Some(flown), _) => self.has_flown(id, flown, reading.cause),
            _ if reading.cancelled => drop(self.cancelled.insert(id, cause)),
            (None, Some(expected)) => self.holds.entry(id).or_default().push((expected, cause)),
            (None, None) => {}
        }
    }

    /// Changes of schedule may have an aircraft fly its legs in another order. The order of the announced times is taken
    /// where the aircraft can fly it, and it leaves no more gaps than the schedule's order.
    fn reorder(&mut self, network: &Network, announced: &[(LegId, Time)], sequence: &mut [LegId]) {
        let mut leaves: Vec<Time> =
            network.legs.iter().filter(|_| !announced.is_empty()).map(|leg| leg.departure).collect();
        announced.iter().for_each(|&(id, at)| leaves[id] = at);
        let mut places: Vec<Vec<usize>> = vec![Vec::new(); network.aircraft.len()];
        for (place, id) in
            sequence.iter().enumerate().filter(|(_, id)| !announced.is_empty() && !self.cancelled.contains_key(id))
        {
            places[network.legs[*id].tail].push(place);
        }
        for places in places {
            let scheduled: Vec<LegId> = places.iter().map(|place| sequence[*place]).collect();
            let mut by_time = scheduled.clone();
            by_time.sort_by_key(|id| leaves[*id]);
            let gaps = |legs: &[LegId]| {
                let first = legs.first().map(|id| &network.legs[*id]);
                usize::from(first.is_some_and(|leg| network.aircraft[leg.tail].airport != leg.origin))
                    + legs
                        .windows(2)
                        .filter(|pair| network.legs[pair[0]].destination != network.legs[pair[1]].origin)
                        .count()
            };
            let can_be_flown =
                by_time.windows(2).all(|pair| leaves[pair[0]] + network.legs[pair[0]].block() <= leaves[pair[1]]);
            if by_time != scheduled && can_be_flown && gaps(&by_time) <= gaps(&scheduled) {
                // A technical delay spares the legs that the schedule puts first, and that order no longer holds.
                let outages = &mut self.outages[network.legs[by_time[0]].tail];
                for outage in outages.extract_if(.., |outage| outage.delaying.is_some()) {
                    let held = outage.delaying.map(|id| self.holds.entry(id).or_default());
                    held.into_iter().for_each(|holds| holds.push((outage.span.until, outage.cause)));
                }
                places.iter().zip(&by_time).for_each(|(place, id)| sequence[*place] = *id);
                self.replanned
                    .extend(by_time.iter().zip(&scheduled).filter(|(new, old)| new != old).map(|(new, _)| *new));
            }
        }
    }
}

impl Situation {
    /// Makes the actual times of a leg its schedule, unless the case is about it or it holds up what has yet to leave.
    /// Otherwise every flight that ran a minute late today would count among the changes of every plan.
    pub(super) fn accept_actual_times(&mut self) {
        let accepted = self.news.flown.iter().filter(|(id, _)| self.network.legs[**id].kind == LegKind::Scheduled);
        let times: Vec<(LegId, Time, Time)> = accepted
            .map(|(&id, &(flown, _))| {
                let leg = &self.network.legs[id];
                let is_news = self.news.holds.contains_key(&id) || self.holds_up(id, flown.until);
                if is_news { (id, flown.from.min(leg.departure), leg.arrival) } else { (id, flown.from, flown.until) }
            })
            .collect();
        if !times.is_empty() {
            Arc::make_mut(&mut self.network).retime_each(&times);
        }
    }

    fn holds_up(&self, id: LegId, arrival: Time) -> bool {
        let (network, Index { rotations, rostered_on, bookings_on, shipments_on, .. }) = (&self.network, &self.index);
        let leg = &network.legs[id];
        let misses = |next: Option<LegId>, needed: &dyn Fn(LegId) -> i32| {
            next.is_some_and(|next| {
                !self.news.flown.contains_key(&next) && arrival + needed(next) > network.legs[next].departure
            })
        };
        let after = |legs: &[LegId]| legs.iter().skip_while(|other| **other != id).nth(1).copied();
        let sector_after = |duty: DutyId| {
            network.duties[duty].sectors.iter().map(|sector| sector.leg).skip_while(|other| *other != id).nth(1)
        };
        let freight = |next| self.rules().operations.cargo_connection.0.min(self.scheduled_gap(id, next));
        arrival > leg.arrival
            && arrival + DAY > self.now
            && (misses(after(&rotations[leg.tail]), &|next| self.turn(leg.tail, Some(id), next).unwrap_or(0))
                || rostered_on[id]
                    .iter()
                    .any(|duty| misses(sector_after(*duty), &|next| self.crew_connection(id, next, true)))
                || bookings_on[id].iter().any(|booking| {
                    misses(after(&network.bookings[*booking].legs), &|next| self.passenger_connection(id, next, true))
                })
                || shipments_on[id].iter().any(|shipment| misses(after(&network.shipments[*shipment].legs), &freight)))
    }
}
