//! A plan written into the network, so that it is the schedule from then on.

use std::sync::Arc;

use model::network::message_log::{Fact, MessageLog, Record};
use model::network::{Booking, Duty, DutyId, DutyKind, HangarSlot, Leg, LegId, LegKind, Network, Shipment, numbered};
use model::news::Advice;
use model::operation::Operation;
use rules::maintenance::hangar_slot;
use rules::roster::{Roster, period};

pub(super) fn apply(operation: &Operation) -> Network {
    let before = &operation.situation.network;
    let mut network = Network::clone(before);
    network.busiest.clone_from(&operation.situation.busiest);
    settle(&mut network.heard, operation);
    let mut legs: Vec<(LegId, Leg)> = Vec::new();
    for (id, leg) in numbered::<LegId, _>(&before.legs) {
        match (operation.flies(id), leg.kind) {
            (true, _) => legs.push((id, flown(operation, id))),
            (false, LegKind::Ferry | LegKind::Restart) => {}
            (false, _) => network.cancelled.push(leg.clone()),
        }
    }
    legs.sort_by_key(|(id, leg)| (leg.departure, leg.arrival, leg.tail, *id));
    let mut moved: Vec<Option<LegId>> = vec![None; before.legs.len()];
    numbered(&legs).for_each(|(new, (old, _))| moved[*old] = Some(new));
    network.legs = legs.into_iter().map(|(_, leg)| leg).collect();

    let mut duties: Vec<Duty> = numbered(&before.duties).filter_map(|(id, _)| worked(operation, id)).collect();
    for duty in &mut duties {
        duty.sectors.retain_mut(|sector| moved[sector.leg].map(|leg| sector.leg = leg).is_some());
    }
    duties.sort();
    network.duties = Arc::new(duties);

    // Nobody travels beyond a leg that does not fly.
    let route = |legs: &[LegId]| Vec::from_iter(legs.iter().map_while(|leg| moved[*leg]));
    let mut recoveries = rules::journeys::recoveries(operation);
    let rebooked = numbered(&before.bookings).map(|(id, booking)| Booking {
        legs: route(operation.route(id)),
        recovery: recoveries.remove(&id).or_else(|| booking.recovery.clone()),
        ride: operation.ride(id).cloned().map(Box::new),
        ..booking.clone()
    });
    let (mut travelling, stranded): (Vec<_>, Vec<_>) = rebooked.partition(|booking| !booking.legs.is_empty());
    travelling.sort_by(|a, b| (&a.legs, &a.id).cmp(&(&b.legs, &b.id)));
    network.bookings = Arc::new(travelling);
    network.stranded.extend(stranded);

    let reloaded = numbered(&before.shipments).map(|(id, shipment)| {
        let later = operation.reloaded.iter().filter(|(other, _)| *other == id).flat_map(|(_, legs)| legs);
        let stays = |leg: &&LegId| !operation.offloaded[id] || operation.situation.has_left(**leg);
        let legs: Vec<LegId> = shipment.legs.iter().filter(stays).chain(later).copied().collect();
        Shipment { legs: route(&legs), ..shipment.clone() }
    });
    network.shipments = reloaded.filter(|shipment| !shipment.legs.is_empty()).collect();
    network.slots.retain_mut(|slot| moved[slot.leg].map(|leg| slot.leg = leg).is_some());
    network.slots.sort();
    for (slot, span) in hangar_slot::moved(operation) {
        network.hangar_slots.retain(|other| other != slot);
        network.hangar_slots.extend(span.map(|span| HangarSlot { span, ..slot.clone() }));
    }
    network.hangar_slots.sort();
    let riders = rules::regulatory::riders(operation);
    network.other_flights.iter_mut().for_each(|other| other.seats -= riders.get(&other.ride).unwrap_or(&0));
    network
}

fn flown(operation: &Operation, id: LegId) -> Leg {
    let (leg, flight, legs) = (operation.leg(id), operation.flights[id], &operation.situation.network.legs);
    let goes_on = |it: &&Leg| {
        (it.kind, it.origin) == (LegKind::Continuation, leg.destination) && it.flight.starts_with(&leg.flight)
    };
    let bound_for = || Some(operation.situation.network.code(legs.iter().find(goes_on)?.destination).into());
    let is_swapped = flight.tail != leg.tail && !leg.kind.is_added();
    let former_tail = is_swapped.then(|| {
        let network = &operation.situation.network;
        let before_messages = network.heard.legs.get(&network.name_of(leg)).and_then(|it| it.first_tail.as_deref());
        before_messages.unwrap_or(&network.aircraft[leg.tail].tail).into()
    });
    let mut flown = Leg {
        kind: LegKind::Scheduled,
        departure: flight.departure,
        arrival: flight.arrival,
        tail: flight.tail,
        published_tail: leg.published_tail.clone().or(former_tail),
        retimed: leg.retimed + operation.delay(id),
        held: match operation.situation.news.advice.get(&id) {
            Some(&Advice::Hold(minutes, _)) => leg.held_until(flight.arrival - minutes) + minutes,
            _ => leg.held,
        },
        bound_for: match leg.kind {
            LegKind::Diverted => leg.bound_for.clone().or_else(bound_for),
            _ => leg.bound_for.clone(),
        },
        ..leg.clone()
    };
    // An earlier plan may have flown the same ferry on the same day.
    let is_taken = |flight: &str| {
        legs[..id.index()]
            .iter()
            .any(|other| (&*other.flight, other.date, other.origin) == (flight, leg.date, leg.origin))
    };
    while leg.kind.is_added() && is_taken(&flown.flight) {
        flown.flight.push('2');
    }
    flown
}

/// The duty as the rules saw it under the plan, so that later cases count the same hours. `None` if it falls away.
fn worked(operation: &Operation, id: DutyId) -> Option<Duty> {
    let duty = &operation.situation.network.duties[id];
    if !operation.touches_duty(id) && period(operation, id).is_none_or(|period| period.rides.is_empty()) {
        return (!duty.after_layover).then(|| duty.clone());
    }
    let period = period(operation, id).filter(|period| period.open || period.release > period.start)?;
    let sectors: Vec<_> = operation.sectors(id).collect();
    // The roster will not show a ride to the first leg, so the report that allows for it must stay.
    let rides_out = sectors.first().is_some_and(|first| operation.leg(first.leg).origin != period.from);
    let is_delayed =
        duty.kind == DutyKind::Flight && !duty.after_layover && (period.report != duty.report || rides_out);
    Some(Duty {
        // A flight duty with no legs would count as flying from end to end.
        kind: if duty.kind == DutyKind::Flight && sectors.is_empty() { DutyKind::Ground } else { duty.kind },
        start: period.start,
        report: period.report,
        end: (!period.open).then_some(period.release),
        airport: period.from,
        original_report: duty.original_report.or(is_delayed.then_some(duty.report)),
        split_break: Roster::new(operation, duty.crew).split_break(&period, 0).filter(|rest| rest.minutes() > 0),
        planned_extension: duty.planned_extension && !period.reassigned,
        after_layover: false,
        sectors,
        ..duty.clone()
    })
}

/// An approved plan that beats an estimate, with another aircraft, takes its place.
fn settle(heard: &mut MessageLog, operation: &Operation) {
    let situation = operation.situation;
    for id in
        operation.legs().filter(|id| operation.flies(*id) && operation.flights[*id].tail != operation.leg(*id).tail)
    {
        let Some(Record { claims, settled, .. }) = heard.legs.get_mut(&situation.name(id)) else { continue };
        let is_beaten =
            |fact: &Fact| matches!(fact, Fact::Expected { at, .. } if *at > operation.flights[id].departure);
        settled.extend(claims.iter().filter(|claim| is_beaten(&claim.fact)).cloned());
    }
}
