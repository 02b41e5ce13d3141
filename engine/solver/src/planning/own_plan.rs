//! A person's own plan, or part of one. Only what makes no sense is refused here: whether it may be flown is for the agents to say.

use std::collections::BTreeSet;

use model::disruption::LONGEST_DELAY;
use model::network::{CrewId, FERRY, LegId, NO_TAIL, Subject};
use model::operation::Operation;
use model::plan::{Aim, Flight, Plan};
use model::situation::{Constraints, Given, Situation};
use model::time::DAY;
use model::what_if::{OwnLeg, WhatIf};
use text::problem::{Problems, quoted};

use crate::crewing::{Crewing, Seat};

type Fault = (&'static str, String);

/// With passengers and cargo still as booked.
fn read(situation: &Situation, legs: &[OwnLeg], problems: &mut Problems) -> Plan {
    // What has left, and what the event cancels, need not be listed.
    let mut plan = Plan::waiting(situation);
    plan.flights.retain(|(id, _)| situation.has_left(*id) || situation.news.cancelled.contains_key(id));
    let (facts, mut on_board, mut listed) = (Operation::new(situation, &plan).flights, Vec::new(), BTreeSet::new());
    for (index, own) in legs.iter().enumerate() {
        let mut add = || {
            let id = find(own, situation)?;
            if !listed.insert(id) {
                return Err(("leg", format!("{} is listed twice; keep one", quoted(&own.leg))));
            }
            plan.flights.push((id, flight(own, situation, id, facts[id])?));
            on_board.extend(seats(own, situation, id)?);
            Ok(())
        };
        if let Err((field, what)) = add() {
            problems.add(format_args!("what_if.plan[{index}].{field}"), what);
        }
    }
    let mut crewing = Crewing::finishing(Operation::new(situation, &plan));
    crewing.adopt(&on_board);
    crewing.operation.plan(Aim::Own)
}

/// Checks a what-if against the network, and makes it part of the case.
pub fn supposing(mut situation: Situation, what_if: &WhatIf) -> Result<Situation, Problems> {
    let mut problems = Problems::default();
    situation.constraints = Constraints::read(&situation, what_if, &mut problems);
    situation.own_plan = what_if.plan.as_deref().map(|legs| read(&situation, legs, &mut problems));
    for (index, own) in what_if.finish.iter().enumerate() {
        match given(own, &situation) {
            Ok((id, _)) if situation.constraints.given.contains_key(&id) => problems.add(
                format_args!("what_if.finish[{index}].leg"),
                format_args!("{} is listed twice; keep one", quoted(&own.leg)),
            ),
            Ok((id, given)) => drop(situation.constraints.given.insert(id, given)),
            Err((field, what)) => problems.add(format_args!("what_if.finish[{index}].{field}"), what),
        }
    }
    problems.or(situation)
}

/// Makes the plan that the case had before its news part of it. Whatever of that no longer fits is left out.
pub fn starting_from(mut situation: Situation, previous: &[OwnLeg]) -> Situation {
    let is_open = |own: &&OwnLeg| {
        find(own, &situation).is_ok_and(|id| {
            let is_past = !own.cancelled && own.departure.is_some_and(|departure| departure < situation.now);
            !(is_past
                || situation.has_left(id)
                || situation.news.cancelled.contains_key(&id)
                || situation.elsewhere.has_leg(id))
        })
    };
    let legs: Vec<OwnLeg> =
        previous.iter().filter(is_open).map(|own| OwnLeg { arrival: None, ..own.clone() }).collect();
    situation.previous = (!legs.is_empty()).then(|| read(&situation, &legs, &mut Problems::default()));
    situation
}

fn given(own: &OwnLeg, situation: &Situation) -> Result<(LegId, Given), Fault> {
    let id = find(own, situation)?;
    let (leg, waiting) = (&situation.network.legs[id], situation.waiting[id].flight);
    if situation.has_left(id) {
        return Err(("leg", format!("{} has left; leave it out", quoted(&own.leg))));
    }
    if situation.news.cancelled.contains_key(&id) && !own.cancelled {
        return Err(("leg", format!("{} is cancelled by the event itself; keep one of the two", quoted(&own.leg))));
    }
    let flight = flight(own, situation, id, Flight { cancelled: false, ..waiting })?;
    if flight.span().minutes() != leg.block() && !own.cancelled {
        return Err(("arrival", "follows from the departure; leave it out".into()));
    }
    let seats = seats(own, situation, id)?.into_iter();
    Ok((
        id,
        Given {
            cancelled: own.cancelled,
            tail: (own.tail.is_some() && !own.cancelled).then_some(flight.tail),
            departure: ((own.departure.is_some() || own.delay_minutes.is_some()) && !own.cancelled)
                .then_some(flight.departure),
            crew: seats
                .flat_map(|seat| seat.members.into_iter().map(move |member| (member, seat.positioning)))
                .collect(),
        },
    ))
}

fn find(own: &OwnLeg, situation: &Situation) -> Result<LegId, Fault> {
    let network = &situation.network;
    let id = network.find_leg(&own.leg).map_err(|what| match own.leg.trim().starts_with(FERRY) {
        true => ("leg", format!("{} is not a ferry that this case can fly; use one from a result", quoted(&own.leg))),
        false => ("leg", what),
    })?;
    let leg = &network.legs[id];
    for (field, given, airport) in
        [("origin", &own.origin, leg.origin), ("destination", &own.destination, leg.destination)]
    {
        let code = network.code(airport);
        if given.as_ref().is_some_and(|given| !given.trim().eq_ignore_ascii_case(code)) {
            return Err((field, format!("is {code} for this leg, and a plan cannot change it; correct it")));
        }
    }
    Ok(id)
}

/// `usual` is the flight that the leg would be if it were not listed.
fn flight(own: &OwnLeg, situation: &Situation, id: LegId, usual: Flight) -> Result<Flight, Fault> {
    let leg = &situation.network.legs[id];
    let tail = own.tail.as_ref().map(|tail| situation.network.find_tail(tail)).transpose();
    let tail = tail.map_err(|what| ("tail", what))?;
    if own.cancelled {
        return Ok(if usual.cancelled { usual } else { Flight { cancelled: true, ..Flight::scheduled(leg) } });
    }
    let borrowed = tail.filter(|tail| *tail != leg.tail || leg.kind.is_added());
    if borrowed.is_some_and(|tail| situation.network.aircraft[tail].tail.starts_with(NO_TAIL)) {
        return Err(("tail", "only stands for an aircraft that an import did not know; name a real one".into()));
    }
    if leg.kind.is_added() && (tail.is_none() || own.departure.is_none()) {
        return Err(("leg", "is in no schedule; give its tail and departure".into()));
    }
    let delayed = own.delay_minutes.map(|minutes| leg.departure + minutes.clamp(-2 * DAY, 2 * LONGEST_DELAY));
    let departure = own.departure.or(delayed).unwrap_or(usual.departure);
    let forced = if leg.kind.is_added() { situation.horizon } else { situation.waiting[id].flight.departure };
    if departure < leg.departure - DAY || departure > forced.max(leg.departure + LONGEST_DELAY) {
        return Err(("departure", format!("is too far from {}; check the date", leg.departure)));
    }
    let arrival = own.arrival.unwrap_or(departure + usual.span().minutes());
    if !(1..=DAY).contains(&(arrival - departure)) {
        return Err(("arrival", "is not within a day after the departure; move it too, or leave it out".into()));
    }
    Ok(Flight { departure, arrival, tail: tail.unwrap_or(usual.tail), cancelled: false })
}

/// Who works the leg and who travels on it, where the plan says.
fn seats(own: &OwnLeg, situation: &Situation, id: LegId) -> Result<Vec<Seat>, Fault> {
    let (mut seats, mut named) = (Vec::new(), BTreeSet::new());
    for (field, names, positioning) in [("crew", &own.crew, false), ("positioning", &own.positioning, true)] {
        let Some(names) = names.as_ref().filter(|_| !own.cancelled) else { continue };
        let find = |name: &String| match situation.network.find_crew(name)? {
            _ if !situation.network.keeps(Subject::Crew) => Err("names crew, but no rosters are kept; empty it".into()),
            member if !named.insert(member) => Err(format!("{} is on this leg twice; keep one", quoted(name))),
            member if situation.index.roster(member).next().is_none() => {
                Err(format!("{} has no duty that could hold a leg; add a standby to duties.csv", quoted(name)))
            }
            member => Ok(member),
        };
        let members: Result<Vec<CrewId>, String> = names.iter().map(find).collect();
        seats.push(Seat { leg: id, positioning, members: members.map_err(|what| (field, what))? });
    }
    Ok(seats)
}
