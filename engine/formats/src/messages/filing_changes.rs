//! An ASM's changes as claims, and as new legs.

use model::network::message_log::{Brought, Claim, Fact, Rank, Record};
use model::network::{AircraftId, AirportId, Leg, LegId, LegKind, Network};
use model::time::{Clock, DAY, Span, Zone};
use text::problem::quoted;

use super::filing::Filing;
use super::matching::{Flights, designator};
use super::schedule::{Action, Change};

/// One leg line, with its times worked out.
struct Hop<'a> {
    origin: &'a str,
    destination: &'a str,
    times: Span,
}

impl Filing<'_> {
    pub(super) fn file_change(&mut self, change: &Change, mut rank: Rank) -> Result<(), String> {
        rank.correction |= change.withdraws;
        if let Some((day, serial)) = change.reference {
            (rank.sent, rank.serial) =
                (rank.sent.or(Some(Zone::UTC.at(day.near(self.now.utc_date()), Clock(0)))), serial);
        }
        let tail = change.registration.as_ref().map(|given| {
            self.find_aircraft(given)
                .ok_or_else(|| format!("{} is not in aircraft.csv; correct it or add it there", quoted(given)))
        });
        let (tail, hops) = (tail.transpose()?, self.hops(change)?);
        let find = |desk: &Self| {
            desk.flights.find(&desk.network, &change.flight, (desk.now, change.local_time, false), |_| true)
        };
        let mut route = find(self);
        if route.is_empty() && change.action == Action::New {
            let tail = tail.ok_or("NEW names no aircraft; add its registration, as in J 320 Y180 DAZZA")?;
            self.add_flight(change, &hops, tail)?;
            route = find(self);
        }
        let is_gone = route.is_empty() || self.concerned(change, &route, &hops).is_err();
        if change.action == Action::Cancel && is_gone && self.was_cancelled(&change.flight) {
            self.notes.push(format!("An approved plan has already cancelled {}.", change.flight.flight));
            return Ok(());
        } else if route.is_empty() {
            return Err(self.not_found(&change.flight, ""));
        }
        let concerned = self.concerned(change, &route, &hops)?;
        let each =
            |fact: Fact| concerned.iter().map(|(id, station)| (*id, station.clone(), fact.clone())).collect::<Vec<_>>();
        let mut facts = match change.action {
            Action::Cancel => each(Fact::Cancelled),
            Action::Reinstate => each(Fact::Reinstated),
            _ => self.timings(change, &route, &hops)?,
        };
        if let Some(tail) = tail {
            facts.extend(each(Fact::FlownBy {
                actual: false,
                is_first: false,
                tail: self.network.aircraft[tail].tail.clone(),
            }));
        }
        let name = self.network.name_of(&self.network.legs[route[0]]);
        if let Some(new) = change.renumbered.as_ref().filter(|_| change.action == Action::Renumber) {
            let known_as = format!("{}/{}", designator(&self.network, &new.flight), new.day.near(self.now.utc_date()));
            let number = designator(&self.network, &self.network.legs[route[0]].flight);
            self.network.heard.bring(Brought::Number(known_as.clone(), number.clone()), &self.receipt.case);
            self.network.heard.renumbered.insert((known_as, number));
            self.notes.push(format!("{name} keeps its name here, and messages may also call it {}.", new.flight));
        } else if facts.is_empty() {
            self.notes.push(format!(
                "{} for {name} names no time and no registration, so it changes nothing here.",
                change.action
            ));
        }
        let claim = |(id, station, fact)| {
            let claim = Claim::new(fact, station, rank, change.cause, change.knock_on);
            // A part that gives times and an aircraft is about that aircraft.
            let about = tail.map(|tail| self.network.aircraft[tail].tail.clone());
            match about.filter(|_| matches!(claim.fact, Fact::Expected { .. })) {
                Some(about) => (id, Claim { aircraft: Some(about), ..claim }),
                None => (id, self.attribute(id, None, claim)),
            }
        };
        let claims = facts.into_iter().map(claim).collect();
        self.claim(claims)
    }

    fn hops<'c>(&self, change: &'c Change) -> Result<Vec<Hop<'c>>, String> {
        let zone =
            |code: &str| self.airport(code).map(|airport| if change.local_time { airport.zone } else { Zone::UTC });
        let mut hops: Vec<Hop> = Vec::new();
        for leg in &change.legs {
            let (from, to) = (zone(&leg.origin)?, zone(&leg.destination)?);
            let start = hops
                .last()
                .map_or_else(|| from.at(change.flight.day.near(self.now.utc_date()), Clock(0)), |hop| hop.times.until);
            let departure = leg.departure.after(&from, start);
            let times = Span::new(departure, leg.arrival.after(&to, departure));
            if !(1..=DAY).contains(&times.minutes()) || departure < start - DAY {
                return Err(format!(
                    "the leg from {} does not arrive within a day after it leaves; check its days",
                    leg.origin
                ));
            }
            hops.push(Hop { origin: &leg.origin, destination: &leg.destination, times });
        }
        Ok(hops)
    }

    /// Each leg that the change is about, with where it starts: for the flight on after a diversion, the alternate.
    fn concerned(&self, change: &Change, route: &[LegId], hops: &[Hop]) -> Result<Vec<(LegId, String)>, String> {
        let origin = |id: &LegId| self.network.code(self.network.legs[*id].origin);
        let starts: Vec<&str> = match change.stations.split_last() {
            Some((_, starts)) => starts.iter().map(String::as_str).collect(),
            None if change.action == Action::Retime => hops.iter().map(|hop| hop.origin).collect(),
            None => route.iter().map(origin).collect(),
        };
        let leg_from = |start: &str| {
            let id = route
                .iter()
                .find(|id| origin(id) == start)
                .or_else(|| route.iter().find(|id| self.is_bound_for(**id, start)));
            id.map(|id| (*id, start.to_owned()))
                .ok_or_else(|| self.not_found(&change.flight, &format!(" from {start}")))
        };
        starts.into_iter().map(leg_from).collect()
    }

    /// A leg that now ends elsewhere is a diversion, and the line after it is the flight on.
    fn timings(&self, change: &Change, route: &[LegId], hops: &[Hop]) -> Result<Vec<(LegId, String, Fact)>, String> {
        let (mut facts, mut diverted) = (Vec::new(), None);
        for hop in hops {
            let code = |airport: AirportId| self.network.code(airport);
            let own = route.iter().copied().find(|id| code(self.network.legs[*id].origin) == hop.origin);
            let onward = diverted
                .take()
                .or_else(|| route.iter().copied().find(|id| own.is_none() && self.is_bound_for(*id, hop.origin)));
            let id = onward.or(own).ok_or_else(|| self.not_found(&change.flight, &format!(" from {}", hop.origin)))?;
            let is_on_route = code(self.network.legs[id].destination) == hop.destination;
            let block = (is_on_route && onward.is_none()).then_some(hop.times.minutes());
            facts.push((id, hop.origin.to_owned(), Fact::Expected { at: hop.times.from, block }));
            if !is_on_route && (change.action == Action::Retime || onward.is_some()) {
                let name = self.network.name_of(&self.network.legs[id]);
                return Err(format!(
                    "{name} does not fly to {}; send a new route as RRT, with one extra stop at most",
                    hop.destination
                ));
            } else if !is_on_route {
                facts.push((id, hop.destination.to_owned(), Fact::Diverting { at: hop.times.until }));
                diverted = Some(id);
            }
        }
        Ok(facts)
    }

    fn add_flight(&mut self, change: &Change, hops: &[Hop], tail: AircraftId) -> Result<(), String> {
        let zone = if change.local_time { self.airport(hops[0].origin)?.zone } else { Zone::UTC };
        let flight = &change.flight.flight;
        if zone.date(hops[0].times.from) != change.flight.day.near(self.now.utc_date()) {
            return Err(format!("{flight} does not leave on its own day; correct the day or the time"));
        }
        let mut names = Vec::new();
        for hop in hops {
            let name = format!("{flight}/{}/{}", self.airport(hop.origin)?.zone.date(hop.times.from), hop.origin);
            if self.network.find_leg(&name).is_ok() || names.contains(&name) {
                return Err(format!("the schedule already has {name}; use another flight number"));
            }
            names.push(name);
        }
        for (hop, name) in hops.iter().zip(names) {
            let (origin, destination) = (self.serve(hop.origin)?, self.serve(hop.destination)?);
            let leg = new_leg(&self.network, flight, (origin, destination), hop.times, tail);
            self.network.insert_leg(leg);
            self.network.heard.bring(Brought::Leg(name.clone()), &self.receipt.case);
            self.network.heard.legs.insert(name, Record::default());
        }
        self.flights = Flights::new(&self.network);
        Ok(())
    }

    fn serve(&mut self, code: &str) -> Result<AirportId, String> {
        if let Some(id) = self.network.find_airport(code) {
            return Ok(id);
        }
        self.network.airports.push(self.airport(code)?);
        Ok(AirportId::from(self.network.airports.len() - 1))
    }
}

/// It needs what a scheduled leg on the same route needs.
fn new_leg(
    network: &Network,
    flight: &str,
    (origin, destination): (AirportId, AirportId),
    times: Span,
    tail: AircraftId,
) -> Leg {
    Leg {
        flight: flight.to_owned(),
        kind: LegKind::Scheduled,
        arrival: times.until,
        tail,
        ..model::situation::ferry(network, origin, destination, times.from)
    }
}
