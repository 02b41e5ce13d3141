//! An MVT or a DIV as claims.

use model::network::message_log::{Claim, Fact, LegStatus, Rank};
use model::network::{Leg, LegId};
use model::time::{HOUR, Minutes, Time, Zone};

use super::fields::Stamp;
use super::filing::Filing;
use super::movement::{Movement, Times};

/// A time with no day is never read as more than this before the timetable's departure.
const EARLIEST: Minutes = 3 * HOUR;
/// What a return to the ramp takes, where neither the message nor the aircraft's minimum turn says.
pub(super) const USUAL_TURN: Minutes = 30;
/// A block time has room for a taxi that is longer than usual by less than this.
const TAXI_SLACK: Minutes = 15;
/// The least that a flight needs to turn back and land.
const SHORTEST_RETURN: Minutes = 15;

fn utc(stamp: Stamp, anchor: Time, earliest: Time) -> Time {
    stamp.near(&Zone::UTC, anchor, earliest)
}

impl Filing<'_> {
    pub(super) fn file_movement(&mut self, movement: &Movement, rank: Rank) -> Result<(), String> {
        let id = self.moved_leg(movement)?;
        let leg = &self.network.legs[id];
        let heard = self.record(id).map(|record| record.read(&self.network, leg)).unwrap_or_default();
        let mut facts = self.departures(movement, id, &heard)?;
        let left = facts.iter().find_map(|(_, fact)| if let Fact::Left { at, .. } = fact { Some(*at) } else { None });
        let is_waiting = facts.iter().any(|(_, fact)| matches!(fact, Fact::Expected { .. })) && left.is_none();
        let mut arrivals = self.arrivals(movement, leg, left)?;
        if movement.times.has_turned_back && arrivals.is_empty() {
            let at = self.back_by(movement, leg, left, &heard)?;
            let (name, time) = (self.network.name_of(leg), at.brief(self.now));
            self.notes
                .push(format!("FR gives no time, so {name} is taken to be back at {time}; send EA to correct it."));
            arrivals.push((movement.station.clone(), Fact::Diverting { at }));
        }
        for (station, fact) in arrivals {
            match (fact, facts.iter_mut().find(|(_, fact)| matches!(fact, Fact::Left { .. }))) {
                // While a leg waits, its block time says when it will arrive.
                (Fact::Due { .. }, _) if is_waiting => {}
                (Fact::Due { at }, Some((_, Fact::Left { due, .. })))
                    if station == self.network.code(leg.destination) =>
                {
                    *due = Some(at)
                }
                (fact, _) => facts.push((station, fact)),
            }
        }
        let named = self.find_aircraft(&movement.registration);
        match named {
            Some(tail) if left.is_some() => {
                let tail = self.network.aircraft[tail].tail.clone();
                facts.push((movement.station.clone(), Fact::FlownBy { actual: true, is_first: false, tail }));
            }
            found if found != Some(leg.tail) && !movement.registration.is_empty() => {
                let (name, tail) = (self.network.name_of(leg), &self.network.aircraft[leg.tail].tail);
                self.notes
                    .push(format!("{name} stays with {tail}, although its message names {}.", movement.registration));
            }
            _ => {}
        }
        let claim = |(station, fact)| {
            (id, self.attribute(id, named, Claim::new(fact, station, rank, movement.why.cause, movement.why.knock_on)))
        };
        let claims = facts.into_iter().map(claim).collect();
        let planned = self.network.legs[id].tail;
        self.claim(claims)?;
        if self.network.legs[id].tail == planned { Ok(()) } else { self.follow_swap(id, planned, rank) }
    }

    /// The way back takes as long as the way out has.
    fn back_by(&self, movement: &Movement, leg: &Leg, left: Option<Time>, heard: &LegStatus) -> Result<Time, String> {
        let ((taxi_out, taxi_in), left) = (self.taxi(&movement.station)?, left.or(heard.left).unwrap_or(leg.departure));
        let out = (self.now - left - taxi_out).min(leg.block()).max(0);
        let known = heard.diversion.as_ref().filter(|(airport, _)| *airport == movement.station);
        Ok(known.map_or(left + taxi_out + out + out.max(SHORTEST_RETURN) + taxi_in, |(_, at)| *at))
    }

    fn moved_leg(&self, movement: &Movement) -> Result<LegId, String> {
        let Times { off_blocks, airborne, expected_off_blocks, expected_airborne, next_information, .. } =
            movement.times;
        let leaves =
            off_blocks.or(airborne).or(expected_off_blocks).or(expected_airborne).or(next_information).is_some()
                || movement.times.is_back_on_ramp
                || movement.times.has_turned_back;
        let (network, station) = (&self.network, movement.station.as_str());
        let find =
            |fits: &dyn Fn(&Leg) -> bool| self.flights.find(network, &movement.flight, (self.now, false, true), fits);
        let (from, to) =
            (find(&|leg| network.code(leg.origin) == station), find(&|leg| network.code(leg.destination) == station));
        let all = find(&|_| true);
        let sent_to = |station: &str| all.iter().copied().find(|id| self.is_bound_for(*id, station));
        let bound_for = movement.bound_for.as_deref();
        let found = if movement.is_diversion {
            // Once a plan has split the leg at its alternate, a repeat is still about the first part.
            let ends_there = |id: &LegId| Some(network.code(network.legs[*id].destination)) == bound_for;
            let diverts = |id: &LegId| bound_for.is_some_and(|alternate| self.has_diverted(*id, alternate));
            all.iter().copied().filter(ends_there).find(diverts).or(to.first().copied()).or(from.first().copied())
        } else if leaves || bound_for.is_some_and(|bound_for| bound_for != station) {
            from.first().copied()
        } else {
            to.first().copied().or(from.first().copied())
        };
        // At a station off its route, the flight has been diverted, whether or not the DIV has come yet.
        let only =
            all.first().copied().filter(|_| all.len() == 1 && !movement.is_diversion && (!leaves || to.is_empty()));
        let has_moved = movement.times.touchdown.or(movement.times.on_blocks).is_some();
        let goes_on = |id: &LegId| leaves && bound_for == Some(network.code(network.legs[*id].destination));
        found
            .or_else(|| sent_to(station).filter(|_| to.is_empty()))
            .or(only.filter(|id| has_moved || goes_on(id) || bound_for == Some(station)))
            .ok_or_else(|| {
                self.not_found(&movement.flight, &format!(" {} {station}", if leaves { "from" } else { "to" }))
            })
    }

    fn departures(&self, movement: &Movement, id: LegId, heard: &LegStatus) -> Result<Vec<(String, Fact)>, String> {
        let leg = &self.network.legs[id];
        let (times, (taxi_out, _)) = (movement.times, self.taxi(&movement.station)?);
        let anchor = if movement.why.minutes > 0 { leg.published() + movement.why.minutes } else { leg.departure };
        let read = |stamp| utc(stamp, anchor, leg.published() - EARLIEST);
        let off_blocks = |block: Option<Stamp>, runway: Option<Stamp>| {
            block.map(read).or(runway.map(|stamp| read(stamp) - taxi_out))
        };
        let is_first_start = movement.station == self.network.code(leg.origin) && heard.diversion.is_none();
        let had_left = heard.left.filter(|_| is_first_start);
        // `EO` by itself is about a leg that may be known to be off its stand.
        let taxiing = had_left.filter(|_| times.expected_airborne.is_some() && times.expected_off_blocks.is_none());
        let given = off_blocks(times.off_blocks, times.airborne);
        let left = given.or(taxiing.filter(|_| !times.is_back_on_ramp && !heard.has_landed));
        let returned = match times.back_on_ramp {
            Some(stamp) => Some(left.map_or_else(|| read(stamp), |left| stamp.after(&Zone::UTC, left))),
            // All that matters of an unknown time is that it undoes the departure.
            None => times.is_back_on_ramp.then(|| left.or(had_left).unwrap_or(leg.departure.min(self.now))),
        };
        let turn = self.network.aircraft[leg.tail].min_turn.unwrap_or(USUAL_TURN).max(1);
        let estimate =
            off_blocks(times.expected_off_blocks, times.expected_airborne).max(times.next_information.map(read));
        let expected = match times.back_on_ramp {
            Some(_) => estimate.max(returned.map(|at| at + turn)),
            None => estimate.or(returned.map(|at| at.max(self.now) + turn)),
        };
        // A long wait between the stand and the runway adds to the block time.
        let rolls = match times
            .airborne
            .map(|stamp| left.map_or_else(|| read(stamp), |left| stamp.after(&Zone::UTC, left)))
        {
            Some(airborne) => Some(airborne - taxi_out).filter(|at| left.is_some_and(|left| *at - left >= TAXI_SLACK)),
            None => estimate.filter(|at| Some(*at) > left),
        };
        let due = rolls.filter(|_| returned.is_none() && is_first_start).map(|at| at + leg.block());
        let facts = [
            left.map(|at| Fact::Left { exact: times.off_blocks.is_some() || given.is_none(), at, due }),
            returned.map(|at| Fact::BackOnRamp { at }),
            expected.map(|at| Fact::Expected { at, block: None }),
        ];
        Ok(facts.into_iter().flatten().map(|fact| (movement.station.clone(), fact)).collect())
    }

    fn arrivals(&self, movement: &Movement, leg: &Leg, left: Option<Time>) -> Result<Vec<(String, Fact)>, String> {
        let times = movement.times;
        let read = |stamp| match left {
            Some(left) => utc(stamp, left + leg.block(), left),
            None => utc(stamp, leg.arrival + movement.why.minutes, leg.published()),
        };
        let on_blocks = |runway: Option<Stamp>, block: Option<Stamp>, station: &str| {
            let (_, taxi_in) = self.taxi(station)?;
            let at = match (runway.map(read), block) {
                (Some(touchdown), Some(block)) => Some(utc(block, touchdown, touchdown - HOUR)),
                (touchdown, block) => block.map(read).or(touchdown.map(|touchdown| touchdown + taxi_in)),
            };
            match at.filter(|at| *at <= left.unwrap_or(leg.published() - EARLIEST)) {
                Some(at) => Err(format!("it would arrive at {at}, before it leaves; check the day and the times")),
                None => Ok(at),
            }
        };
        let (here, origin) = (movement.station.as_str(), self.network.code(leg.origin));
        let is_outbound = (here == origin || left.is_some()) && !times.has_turned_back;
        let onward = if is_outbound { self.network.code(leg.destination) } else { here };
        let there = movement.bound_for.as_deref().unwrap_or(onward);
        let due = on_blocks(times.expected_touchdown, times.expected_on_blocks, there)?;
        let is_on_route = |other: &Leg| other.flight == leg.flight && self.network.code(other.destination) == there;
        let is_elsewhere = there != self.network.code(leg.destination)
            && (times.has_turned_back || there == origin || !self.network.legs.iter().any(is_on_route));
        let due = due.map(|at| {
            (
                there.to_owned(),
                if movement.is_diversion || is_elsewhere { Fact::Diverting { at } } else { Fact::Due { at } },
            )
        });
        let landed = on_blocks(times.touchdown, times.on_blocks, here)?;
        let landed = landed.map(|at| (here.to_owned(), Fact::Arrived { exact: times.on_blocks.is_some(), at }));
        Ok(due.into_iter().chain(landed).collect())
    }
}
