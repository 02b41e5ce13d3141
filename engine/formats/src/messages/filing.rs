//! Turns messages into claims about the network's legs, and files them.

use model::config::rules::Rules;
use model::disruption::{Disruption, LONGEST_DELAY};
use model::network::message_log::{Claim, Delivery, Fact, Rank, Receipt, Record};
use model::network::{AircraftId, Airport, AirportId, Leg, LegId, Network};
use model::time::{Minutes, Span, Time, Zone};
use text::problem::{Problems, quoted};

use super::envelope::{Body, Message, at_lines};
use super::fields::{FlightDay, registration};
use super::matching::{Flights, designator};
use super::schedule::Action;

const MOST_CLAIMS_ON_A_LEG: usize = 500;

pub struct Filing<'a> {
    pub network: Network,
    pub flights: Flights,
    pub rules: &'a Rules,
    pub now: Time,
    /// What stands of each report about a leg, by the leg's name.
    pub reported: Vec<(String, Disruption)>,
    /// Of the message being filed.
    pub receipt: Receipt,
    /// Whatever that message says again is a repeat.
    pub may_be_repeat: bool,
    /// The legs that the messages named.
    pub named: Vec<String>,
    pub notes: Vec<String>,
}

impl Filing<'_> {
    /// Gives each message that does not fit the network, with the reason. Those change nothing.
    pub fn file_all(&mut self, messages: &[Message], Delivery { case, at }: &Delivery) -> Problems {
        let mut messages: Vec<(usize, &Message)> = messages.iter().enumerate().collect();
        // Other messages may be about the flights that these bring.
        messages.sort_by_key(|(_, message)| match (message.action(), &message.body) {
            (Some(Action::New), _) => 0,
            (Some(Action::Renumber), _) => 1,
            (Some(Action::Reroute | Action::Replace), _) => 2,
            (_, Body::Movement(movement)) if movement.is_diversion => 2,
            // Which flights it holds depends on what the others say.
            (_, Body::Advisory(_)) => 4,
            _ => 3,
        });
        let refused = messages.into_iter().filter_map(|(place, message)| {
            // A flight is new once, and before anything else is said of it.
            let is_new = message.action() == Some(Action::New);
            self.receipt = Receipt { at: *at, place: if is_new { 0 } else { place + 1 }, case: case.clone() };
            self.may_be_repeat = message.may_be_repeat || is_new;
            Some((message.line, self.file(message).err()?))
        });
        at_lines(refused.collect())
    }

    fn file(&mut self, message: &Message) -> Result<(), String> {
        let sent = message.sent.map(|sent| sent.near(&Zone::UTC, self.now, self.now));
        let rank = Rank { correction: message.correction, sent, serial: 0 };
        self.notes
            .extend(message.sign_off.map(|line| format!("Line {line} was taken for a sign-off, and passed over.")));
        match &message.body {
            Body::Movement(movement) => self.file_movement(movement, rank),
            Body::Schedule(change) => self.file_change(change, rank),
            Body::Weather(metar) => self.file_weather(metar, message.correction),
            Body::Season(season) => self.file_season(season, rank),
            Body::Slot(slot) => self.file_slot(slot, rank),
            Body::Advisory(advisory) => self.file_advisory(advisory, rank),
            Body::Notam(notam) => self.file_notam(notam),
            Body::Forecast(forecast) => {
                self.file_forecast(forecast);
                Ok(())
            }
            Body::Other(kind) => {
                self.notes.push(format!("Line {}: {kind} changes no plan, and was passed over.", message.line));
                Ok(())
            }
        }
    }

    pub fn record(&self, id: LegId) -> Option<&Record> {
        self.network.heard.legs.get(&self.network.name_of(&self.network.legs[id]))
    }

    /// Files all of one message's claims, or none.
    pub fn claim(&mut self, claims: Vec<(LegId, Claim)>) -> Result<(), String> {
        for (id, claim) in &claims {
            let (leg, record) = (&self.network.legs[*id], self.record(*id));
            if let Some(time) = claim.fact.time().filter(|time| (*time - leg.published()).abs() > LONGEST_DELAY) {
                return Err(format!("{time} is more than a week from {}; check the day", self.network.name_of(leg)));
            }
            if record.is_some_and(|record| record.claims.len() >= MOST_CLAIMS_ON_A_LEG) && !self.knows(*id, claim) {
                return Err(format!(
                    "{} has had {MOST_CLAIMS_ON_A_LEG} different reports; load the network afresh",
                    self.network.name_of(leg)
                ));
            }
        }
        claims.into_iter().for_each(|(id, claim)| self.file_claim(id, claim));
        Ok(())
    }

    fn knows(&self, id: LegId, claim: &Claim) -> bool {
        self.record(id).is_some_and(|record| record.claims.iter().any(|known| claim.repeats(known)))
    }

    /// A change of aircraft or of timetable is the airline's decision, and is written into the leg.
    fn file_claim(&mut self, id: LegId, mut claim: Claim) {
        let leg = self.network.legs[id].clone();
        let (name, origin) = (self.network.name_of(&leg), self.network.code(leg.origin).to_owned());
        let own_tail = self.network.aircraft[leg.tail].tail.clone();
        let first_tail = Some(own_tail.clone());
        let record =
            self.network.heard.legs.entry(name.clone()).or_insert_with(|| Record { first_tail, ..Record::default() });
        if let Fact::FlownBy { is_first, tail, .. } = &mut claim.fact {
            *is_first = record.first_tail.as_ref() == Some(tail);
        }
        let decided = |record: &Record| (record.tail(&origin).map(str::to_owned), record.timetable(&origin));
        let before = decided(record);
        if !(self.may_be_repeat && record.claims.iter().any(|known| claim.repeats(known))) {
            record.file(Claim { receipt: Some(self.receipt.clone()), ..claim });
        }
        let (tail, timetable) = decided(record);
        if timetable != before.1 {
            record.retimed_at = timetable.filter(|(departure, _)| *departure < leg.published()).map(|_| self.now);
        }
        if timetable.is_some() && before.1.is_none() {
            record.replaced_times = Some(Span::new(leg.departure, leg.arrival));
        }
        if let Some(tail) = tail.filter(|tail| before.0.as_ref() != Some(tail)) {
            if before.0.as_ref() != Some(&own_tail) {
                record.replaced_tail = Some(own_tail);
            }
            self.network.legs[id].tail = self.network.find_tail(&tail).unwrap_or(leg.tail);
        }
        if let Some((departure, block)) = timetable.filter(|_| timetable != before.1) {
            // A later departure stays a delay, so that what it costs is counted.
            let departure = departure.min(leg.departure.max(leg.published()));
            self.network.retime(id, departure, departure + block);
        }
        self.named.push(name);
    }

    pub(crate) fn find_aircraft(&self, given: &str) -> Option<AircraftId> {
        self.network.aircraft.iter().position(|aircraft| registration(&aircraft.tail) == given).map(AircraftId::from)
    }

    /// The network's own, or else the built-in one.
    pub fn airport(&self, code: &str) -> Result<Airport, String> {
        let own = self.network.find_airport(code).map(|id: AirportId| self.network.airports[id].clone());
        own.or_else(|| Airport::built_in(code)).ok_or_else(|| {
            format!("{} is not a known airport; correct it, or describe it in airports.csv", quoted(code))
        })
    }

    /// Out and in.
    pub(crate) fn taxi(&self, code: &str) -> Result<(Minutes, Minutes), String> {
        let (airport, usual) = (self.airport(code)?, &self.rules.operations);
        Ok((airport.taxi_out.unwrap_or(usual.taxi_out.0), airport.taxi_in.unwrap_or(usual.taxi_in.0)))
    }

    /// Whether messages have sent the leg to this airport in place of its destination.
    pub(crate) fn is_bound_for(&self, id: LegId, station: &str) -> bool {
        let sends = |claim: &Claim| {
            matches!(claim.fact, Fact::Diverting { .. } | Fact::Arrived { .. }) && claim.station == station
        };
        self.record(id).is_some_and(|record| record.claims.iter().any(sends))
    }

    pub fn has_diverted(&self, id: LegId, alternate: &str) -> bool {
        let sends = |claim: &Claim| matches!(claim.fact, Fact::Diverting { .. }) && claim.station == alternate;
        self.record(id).is_some_and(|record| record.claims.iter().any(sends))
    }

    /// Whether an approved plan has taken a leg of the flight out of the schedule.
    pub(crate) fn was_cancelled(&self, FlightDay { flight, day }: &FlightDay) -> bool {
        let (network, date) = (&self.network, day.near(self.now.utc_date()));
        let is_on_the_day = |leg: &&Leg| leg.date == date || leg.published().utc_date() == date;
        network
            .cancelled
            .iter()
            .filter(is_on_the_day)
            .any(|leg| designator(network, &leg.flight) == designator(network, flight))
    }

    pub(crate) fn not_found(&self, flight: &FlightDay, place: &str) -> String {
        let date = flight.day.near(self.now.utc_date());
        if self.was_cancelled(flight) {
            return format!(
                "an approved plan cancelled {} of {date}; to fly it after all, load a network that has it",
                flight.flight
            );
        }
        format!("the schedule has no {} on {date}{place}; check the flight, its day and the station", flight.flight)
    }
}
