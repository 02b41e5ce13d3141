//! What happens if nobody acts: each leg waits for the disruption, its aircraft, its crew and the runway.

use text::problem::Problems;

use super::traffic::{Movement, Traffic};
use super::{Situation, briefing};
use crate::cause::Cause;
use crate::disruption::{Disruption, Diversion};
use crate::network::{Leg, LegId, LegKind};
use crate::news::Advice;
use crate::plan::Flight;
use crate::time::{Minutes, Span, Time};

#[derive(Clone, Copy)]
pub struct Waiting {
    pub flight: Flight,
    /// The first cause of its delay or cancellation, followed back through the knock-on.
    pub cause: Option<Cause>,
    /// The minutes of its delay that only extraordinary circumstances explain.
    pub excused: Minutes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Heeds only the reported rates, and shows what has left and what is disturbed.
    Disruptions,
    /// What is disturbed takes its turn under every rate, among the flights that the pass before left alone.
    Queues,
}

/// A departure time as the causes push it later, beside where the ordinary causes alone would put it.
struct Push<'a> {
    situation: &'a Situation,
    time: Time,
    ordinary: Time,
    cause: Option<Cause>,
}

impl Push<'_> {
    fn until(&mut self, time: Time, cause: Cause) {
        let extraordinary = self.situation.rules().passengers.extraordinary.contains(&cause);
        self.behind(time, if extraordinary { self.ordinary } else { time }, Some(cause));
    }

    /// A queue at the runway is put down to whatever made the flight late for its turn.
    fn queue(&mut self, time: Time) {
        let extraordinary = &self.situation.rules().passengers.extraordinary;
        if !self.cause.is_some_and(|cause| extraordinary.contains(&cause)) {
            self.ordinary = self.ordinary + (time - self.time);
        }
        self.time = time;
    }

    fn behind(&mut self, time: Time, ordinary: Time, cause: Option<Cause>) {
        if time > self.time {
            (self.time, self.cause) = (time, cause);
        }
        self.ordinary = self.ordinary.max(ordinary);
    }

    /// The actual departure takes the place of the one worked out. A cause that the message gives explains all of it.
    fn happened(&mut self, flown: Span, cause: Option<Cause>, leg: &Leg) {
        match cause {
            Some(cause) => {
                (self.time, self.ordinary) = (leg.departure, leg.departure);
                self.until(flown.from, cause);
                self.cause = Some(cause);
            }
            None => {
                self.behind(flown.from, if flown.from > self.time { flown.from } else { self.ordinary }, self.cause)
            }
        }
        self.time = flown.from;
    }

    fn after(&mut self, before: &Waiting, ground: Minutes) {
        let ready = before.flight.arrival + ground;
        self.behind(ready, ready - before.excused, before.cause);
    }
}

pub(super) fn wait(situation: &Situation, pass: Pass) -> Result<Vec<Waiting>, Problems> {
    let (network, news) = (&situation.network, &situation.news);
    let mut waiting: Vec<Waiting> = network.legs.iter().map(Waiting::as_scheduled).collect();
    let mut last_flown: Vec<Option<LegId>> = vec![None; network.aircraft.len()];
    let mut last_worked: Vec<Option<LegId>> = vec![None; network.crew.len()];
    let keeps_its_turn = |id: LegId| pass == Pass::Queues && (situation.has_left(id) || !situation.is_disturbed(id));
    let turn_of = |id: LegId| Movement::of(&network.legs[id], situation.waiting[id].flight);
    let kept = situation.index.sequence.iter().copied().filter(|id| keeps_its_turn(*id));
    let mut traffic = Traffic::new(&situation.rates, kept.flat_map(turn_of));

    for &id in situation.index.sequence.iter().filter(|id| !network.legs[**id].kind.is_added()) {
        let leg = &network.legs[id];
        let before = last_flown[leg.tail];
        let crew = || situation.index.rostered_on[id].iter().map(|duty| network.duties[*duty].crew);
        if keeps_its_turn(id) && situation.has_left(id) {
            (waiting[id], last_flown[leg.tail]) = (situation.waiting[id], Some(id));
            crew().for_each(|member| last_worked[member] = Some(id));
            continue;
        } else if keeps_its_turn(id) {
            turn_of(id).into_iter().for_each(|movement| traffic.remove(movement));
        }
        let flown = news.flown.get(&id);
        let turn =
            situation.turn(leg.tail, before, id).or((leg.kind == LegKind::Diverted || flown.is_some()).then_some(0));
        let (None, Some(turn)) = (news.cancelled.get(&id).filter(|_| flown.is_none()), turn) else {
            // A leg whose aircraft never reaches its origin cannot be waited for.
            let knock_on = situation.index.previous[id].and_then(|previous| waiting[previous].cause);
            waiting[id].cause = news.cancelled.get(&id).copied().or(knock_on);
            waiting[id].flight.cancelled = true;
            continue;
        };
        let mut push = Push { situation, time: leg.departure, ordinary: leg.departure, cause: None };
        news.holds.get(&id).into_iter().flatten().for_each(|&(until, cause)| push.until(until, cause));
        if let Some(before) = before {
            push.after(&waiting[before], turn);
        }
        for before in crew().filter_map(|member| last_worked[member]) {
            if network.legs[before].tail != leg.tail && !waiting[before].is_on_time(situation, before) {
                push.after(&waiting[before], situation.crew_connection(before, id, true));
            }
        }
        news.outages[leg.tail]
            .iter()
            .filter(|outage| outage.delaying == Some(id))
            .for_each(|outage| push.until(outage.span.until, outage.cause));
        while let Some((until, cause)) = obstacle(situation, id, push.time, (&traffic, pass)) {
            match cause {
                Some(cause) => push.until(until, cause),
                None => push.queue(until),
            }
        }
        if let Some(&(flown, cause)) = flown {
            push.happened(flown, cause, leg);
        }

        let flight = &mut waiting[id].flight;
        if leg.kind == LegKind::Diverted {
            if push.time >= leg.arrival {
                return Err(lands_before_leaving(situation, id, push.time));
            }
            flight.departure = push.time;
        } else {
            (flight.departure, flight.arrival) =
                (push.time, flown.map_or(push.time + leg.block(), |(flown, _)| flown.until));
        }
        (waiting[id].cause, waiting[id].excused) = (push.cause, push.time - push.ordinary.min(push.time));
        if let Some(&cause) = news.diverted.get(&id) {
            (waiting[id].cause, waiting[id].excused) = (Some(cause), 0);
        } else if let Some(diverted) = before.filter(|_| leg.kind == LegKind::Continuation) {
            waiting[id].cause = waiting[diverted].cause;
            if waiting[id].cause.is_some_and(|cause| situation.rules().passengers.extraordinary.contains(&cause)) {
                waiting[id].excused = waiting[id].flight.arrival - network.legs[diverted].departure;
            }
        }
        if let Some(&Advice::Hold(minutes, cause)) = news.advice.get(&id) {
            let held = &mut waiting[id];
            (held.flight.arrival, held.cause) = (held.flight.arrival + minutes, Some(cause));
            held.excused += minutes * i32::from(situation.rules().passengers.extraordinary.contains(&cause));
        }
        if pass == Pass::Queues || !news.limits.is_empty() {
            Movement::of(leg, waiting[id].flight).into_iter().for_each(|movement| traffic.add(movement));
        }
        last_flown[leg.tail] = Some(id);
        crew().for_each(|member| last_worked[member] = Some(id));
    }
    Ok(waiting)
}

fn lands_before_leaving(situation: &Situation, id: LegId, departure: Time) -> Problems {
    let name = situation.name(id);
    let diverts =
        |disruption: &Disruption| matches!(disruption, Disruption::Diversion(Diversion { leg, .. }) if *leg == name);
    let place = situation.disruptions.iter().position(diverts).unwrap_or(0);
    Problems::one(
        format_args!("disruptions[{place}].arrival"),
        format_args!("is not after {departure}, when the other disruptions let {name} leave; correct it or them"),
    )
}

impl Waiting {
    pub(super) fn as_scheduled(leg: &Leg) -> Self {
        Self { flight: Flight::scheduled(leg), cause: None, excused: 0 }
    }

    fn is_on_time(&self, situation: &Situation, id: LegId) -> bool {
        let leg = &situation.network.legs[id];
        leg.kind == LegKind::Scheduled && self.flight.arrival == leg.arrival
    }
}

/// What stops a leg from leaving at `time`, and until when. What is already in the air is past stopping.
fn obstacle(
    situation: &Situation,
    id: LegId,
    time: Time,
    (traffic, pass): (&Traffic, Pass),
) -> Option<(Time, Option<Cause>)> {
    let (network, news) = (&situation.network, &situation.news);
    let leg = &network.legs[id];
    let airborne = time < situation.now || leg.kind == LegKind::Diverted;
    let flying = Span::new(time, time + if airborne { 1 } else { leg.block() });
    if let Some(outage) = news.outages[leg.tail].iter().find(|outage| outage.stops(network, leg.tail, id, flying)) {
        return Some((outage.span.until, Some(outage.cause)));
    }
    for duty in situation.index.rostered_on[id].iter().map(|duty| &network.duties[*duty]) {
        let needed = if airborne { flying } else { briefing::with_briefing(situation, duty, id, flying) };
        if let Some((span, cause)) = news.absences[duty.crew].iter().find(|(span, _)| span.overlap(needed) > 0) {
            return Some((span.until + (flying.from - needed.from), Some(*cause)));
        }
    }
    let movements =
        Movement::of(leg, Flight { departure: time, arrival: time + leg.block(), ..Flight::scheduled(leg) });
    movements.into_iter().take(if airborne { 1 } else { 2 }).find_map(|movement| {
        let crowd = traffic.refusal(movement, |rate| pass == Pass::Queues || rate.cause().is_some())?;
        Some((crowd.eases - (movement.time - time), crowd.rate.cause()))
    })
}
