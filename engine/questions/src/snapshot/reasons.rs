//! Why a leg is late, cancelled or on another aircraft: its own trouble, the legs that hold it up, and what was decided.

use model::cause::Cause;
use model::disruption::Disrupted;
use model::network::{Leg, LegId, LegKind};
use model::operation::Operation;
use model::plan::Flight;
use model::reported::Reported;
use model::time::{Minutes, Span};
use text::words::count;

use super::changes::{Decided, swapped_by_message};
use super::views::Views;
use super::{Row, row};

/// A leg that leaves this much after it could have was waiting for something else.
const SLACK: Minutes = 15;

/// An earlier leg that keeps the aircraft, or else the crew, from this one.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub leg: LegId,
    has_the_aircraft: bool,
}

fn lateness(leg: &Leg, flight: Flight) -> Minutes {
    flight.arrival - (leg.arrival - leg.retimed)
}

impl Views {
    fn holder(&self, operation: &Operation, id: LegId) -> Option<Holder> {
        let (situation, network) = (&self.situation, &self.situation.network);
        let (leg, flight) = (&network.legs[id], operation.flights[id]);
        if flight.cancelled {
            let before = situation.index.previous[id].filter(|_| !situation.news.cancelled.contains_key(&id))?;
            return Some(Holder { leg: before, has_the_aircraft: true }).filter(|_| !operation.flies(before));
        }
        if flight.departure <= leg.published() {
            return None;
        }
        let is_earlier =
            |other: &&LegId| operation.flies(**other) && operation.flights[**other].departure < flight.departure;
        let by_aircraft = operation.rotations[flight.tail].iter().rfind(is_earlier).map(|before| {
            let turn = situation.turn(flight.tail, Some(*before), id).unwrap_or(0);
            (Holder { leg: *before, has_the_aircraft: true }, turn)
        });
        let by_crew = situation.index.rostered_on[id].iter().filter_map(|duty| {
            let before = *network.duties[*duty].sectors.iter().map(|sector| &sector.leg).rfind(is_earlier)?;
            let holder = Holder { leg: before, has_the_aircraft: false };
            (operation.flights[before].tail != flight.tail)
                .then(|| (holder, situation.crew_connection(before, id, true)))
        });
        let holds = |(holder, ground): &(Holder, Minutes)| {
            let (before, inbound) = (&network.legs[holder.leg], operation.flights[holder.leg]);
            let ready = inbound.arrival + *ground;
            (lateness(before, inbound) > 0 || before.kind != LegKind::Scheduled)
                && ready > leg.published()
                && flight.departure - ready < SLACK
        };
        by_aircraft.into_iter().chain(by_crew).find(holds).map(|(holder, _)| holder)
    }

    /// The legs that hold this one up, the nearest first. Each leaves before the last, so it ends.
    pub(super) fn holders(&self, operation: &Operation, id: Option<LegId>) -> Vec<Holder> {
        let first = id.and_then(|id| self.holder(operation, id));
        std::iter::successors(first, |last| self.holder(operation, last.leg)).take(operation.flights.len()).collect()
    }

    /// The latest report of the leg itself, or else of its aircraft, crew or airports while it was to use them.
    fn trouble(&self, leg: &Leg, id: Option<LegId>, flight: Flight) -> Option<&Reported> {
        let (situation, network) = (&self.situation, &self.situation.network);
        let name = network.name_of(leg);
        let (planned, is_late) =
            (Span::new(leg.published(), leg.arrival - leg.retimed), flight.departure > leg.published());
        let crew = || id.into_iter().flat_map(|id| &situation.index.rostered_on[id]);
        let stops_it = |report: &&Reported| {
            let during = |span: Span| report.disruption.period().is_some_and(|period| period.overlap(span) > 0);
            let (flying, waited) = (Span::new(planned.from, flight.arrival), flight.departure - planned.from);
            match report.disruption.subject() {
                _ if !(is_late || flight.cancelled) => false,
                Disrupted::Leg(_) => false,
                Disrupted::Aircraft(tail) => tail == network.aircraft[leg.tail].tail && during(flying),
                Disrupted::Member(member) => {
                    crew().any(|duty| network.crew[network.duties[*duty].crew].id == member) && during(flying)
                }
                Disrupted::Airport(code) => [(leg.origin, planned.from), (leg.destination, planned.until)]
                    .iter()
                    .any(|&(airport, due)| code == network.code(airport) && during(Span::new(due, due + waited + 1))),
            }
        };
        let own = self.reports.iter().filter(|report| report.disruption.leg() == Some(&name));
        own.max_by_key(|it| it.at).or_else(|| self.reports.iter().filter(stops_it).max_by_key(|it| it.at))
    }

    /// The report that the first of the legs which hold it up goes back to, or its own.
    fn first_trouble(&self, operation: &Operation, leg: &Leg, id: Option<LegId>, flight: Flight) -> Option<&Reported> {
        let legs = &self.situation.network.legs;
        let first = self.holders(operation, id).last().map(|it| it.leg);
        first
            .and_then(|first| self.trouble(&legs[first], Some(first), operation.flights[first]))
            .or_else(|| self.trouble(leg, id, flight))
    }

    /// An approved plan is in the schedule, which does not say why, so then it is that of the report.
    pub(super) fn cause(&self, operation: &Operation, leg: &Leg, id: Option<LegId>, flight: Flight) -> Option<Cause> {
        let reported = || Some(self.first_trouble(operation, leg, id, flight)?.disruption.cause());
        id.and_then(|id| self.situation.waiting[id].cause).or_else(reported)
    }

    fn state_in_words(&self, leg: &Leg, id: Option<LegId>, flight: Flight) -> String {
        let (situation, now) = (&self.situation, self.situation.now);
        let late = count(flight.departure - leg.published(), "minute");
        let (leaves, lands) = (flight.departure.brief(now), flight.arrival.brief(now));
        match id {
            Some(id) if flight.cancelled && !situation.news.cancelled.contains_key(&id) => {
                "has no aircraft, though nobody has cancelled it".to_owned()
            }
            _ if flight.cancelled => "is cancelled".to_owned(),
            _ if leg.is_diverted() => format!("is diverted to {}", situation.network.code(leg.destination)),
            _ if flight.departure > leg.published() && flight.departure < now => {
                format!("left {late} late, at {leaves}")
            }
            _ if flight.departure > leg.published() => format!("is {late} late, and is to leave at {leaves}"),
            _ if lateness(leg, flight) > 0 => format!("left on time, but lands late, at {lands}"),
            _ => "is on time".to_owned(),
        }
    }

    pub(super) fn explanation(&self, operation: &Operation, leg: &Leg, id: Option<LegId>, flight: Flight) -> Row {
        let (network, now) = (&self.situation.network, self.situation.now);
        let (name, tail) = (network.name_of(leg), &network.aircraft[leg.tail].tail);
        let mut sentences = vec![format!("{} {}.", leg.flight, self.state_in_words(leg, id, flight))];
        let holders = self.holders(operation, id);
        if let (Some(nearest), Some(first)) = (holders.first(), holders.last()) {
            let [inbound, source] = [nearest, first].map(|it| &network.legs[it.leg].flight);
            let further = if holders.len() > 1 { format!(", which goes back to {source}") } else { String::new() };
            sentences.push(match (flight.cancelled, nearest.has_the_aircraft) {
                (true, _) => format!("{tail} was to come on {inbound}{further}."),
                (_, true) => format!("It waits for {tail}, late in on {inbound}{further}."),
                _ => format!("It waits for crew, late in on {inbound}{further}."),
            });
        }
        let trouble = self.first_trouble(operation, leg, id, flight);
        sentences
            .extend(trouble.map(|it| format!("Reported at {}: {}.", it.at.brief(now), it.disruption.describe(now))));
        let decided =
            || self.decided.iter().filter(|it| !it.is_undone).filter_map(|it| Some((it, it.change_of(&name)?)));
        for (decision, change) in decided() {
            let Decided { at, trouble, is_outside, .. } = decision;
            let (what, who) =
                (change.in_words(now), if *is_outside { "A decision recorded" } else { "The plan approved" });
            sentences.push(format!("{who} at {} {what}. It was made because {trouble}.", at.brief(now)));
        }
        let by_message = swapped_by_message(network, &name, tail);
        sentences.extend(by_message.map(|former| format!("A message gave it {tail} in place of {former}.")));
        let former = by_message.or(decided().find_map(|(_, change)| change.former_tail.as_deref()));
        let former = former.filter(|former| former != tail);
        if sentences.len() == 1 {
            let cause = self.cause(operation, leg, id, flight).filter(|cause| *cause != Cause::Other);
            sentences.push(match cause {
                Some(cause) => format!("The cause given is {}.", crate::wording::spaced(cause.word())),
                None if flight.cancelled || lateness(leg, flight) > 0 => "No reason is on record.".to_owned(),
                None => "Nothing has changed it.".to_owned(),
            });
        }
        row![name, sentences.join(" "), former.is_some(), former]
    }
}
