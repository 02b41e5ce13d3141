//! Requests that would be answered truly and to no purpose if they were taken at their word.

use super::grammar::{CONNECTIONS, CREW, DISRUPTIONS, DUTIES, FLIGHTS, WEATHER};
use super::periods::Period;
use super::present::STATES;
use super::request::{About, Clause, Request, Role};
use super::vocabulary::Tested;
use super::{Doubt, Reader};
use crate::plan::Test;

const THE_INBOUND: [&str; 7] = [
    "inbound_flight",
    "inbound_origin",
    "inbound_status",
    "inbound_arrival",
    "inbound_delay_minutes",
    "status",
    "delay",
];

impl Request {
    pub(super) fn drop_values(&mut self, fields: &[&str]) {
        self.clauses.retain(|it| !matches!(&it.about, About::Value(tested) if fields.contains(&tested.field)));
    }

    fn is_bare(&self) -> bool {
        self.head.is_none() && self.mentions().next().is_none() && self.is_a_list() && self.rank.is_none()
    }

    /// A cause is that of a delay or a cancellation only where one is spoken of.
    fn place_a_cause(&mut self) -> Result<(), Doubt> {
        let Some(cause) = self.values().find(|it| it.field == "cause").cloned() else { return Ok(()) };
        let has_an_effect =
            self.values().any(|it| STATES.contains(&it.field) || ["kind", "flight"].contains(&it.field))
                || self.mentions().any(|it| {
                    ["flights", "disruptions", "changes", "cases", "stranded", "connections"].contains(&it.name)
                })
                || self.wanted.iter().any(|it| *it != "status");
        if has_an_effect || !self.is_a_list() {
            return Ok(());
        }
        if !(self.is_bare() && cause.values == ["weather"] && self.names("cause")) {
            let question = "Do you mean the flights that it has delayed or cancelled, or the disruptions reported?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        self.drop_values(&["cause"]);
        self.wanted.clear();
        self.ask_for(WEATHER);
        Ok(())
    }

    /// "How long" is said of the delay or the outage that is named, and not of a flight's block time.
    fn measure_the_trouble(&mut self) {
        if !(self.asks_how_long && self.wanted.contains(&"duration")) {
            return;
        }
        let is_out = self.values().any(|it| it.values == ["out_of_service"]);
        if is_out || self.mentions().any(|it| it == DISRUPTIONS) {
            self.wanted.retain(|it| *it != "duration");
            self.asks = Some("moment");
        } else if self.wanted.contains(&"delay") || self.values().any(|it| it.field == "delay") {
            self.wanted.retain(|it| *it != "duration");
            self.want(&["delay"]);
        }
    }

    /// Only its report says until when an aircraft is out.
    fn turn_to_the_outage(&mut self) {
        let is_out =
            |it: &Clause| !it.negated && matches!(&it.about, About::Value(it) if it.values == ["out_of_service"]);
        if self.asks == Some("moment")
            && self.clauses.iter().any(is_out)
            && self.mentions().all(|it| it.name == "aircraft")
        {
            self.clauses.retain(|it| !is_out(it) && !matches!(it.about, About::Subject(_)));
            let kind = Tested { field: "kind", test: Test::Is, values: vec!["aircraft_out".to_owned()] };
            self.clauses.push(Clause::new(About::Value(kind), "out of service"));
            self.ask_for(DISRUPTIONS);
        }
    }

    /// What is said of "the inbound for ZZ131" is read off the flight before, whatever it is.
    fn turn_to_the_inbound(&mut self) -> Result<(), Doubt> {
        // "Is the aircraft for ZZ414 in yet?"
        let is_awaited = self.is_definite
            && self.head.is_some_and(|it| it.name == "aircraft")
            && (self.moment == Some("end") || self.values().any(|it| it.field == "delay"));
        let is_of_its_aircraft = self.mentions().any(|it| it.name == "aircraft")
            && self.names("flight")
            && (is_awaited || self.says(&["inbound", "incoming", "coming in", "coming from", "come from"]));
        if !(self.wanted.contains(&"inbound_flight") || is_of_its_aircraft) {
            return Ok(());
        }
        let is_plain = self.is_a_list()
            && self.rank.is_none()
            && self.mentions().all(|it| it == FLIGHTS || it.name == "aircraft")
            && !self.has(|it| matches!(it, About::Place(..)))
            && self.values().all(|it| ["flight", "delay", "status"].contains(&it.field))
            && self.wanted.iter().all(|it| ["inbound_flight", "delay", "status", "end", "origin"].contains(it));
        if is_plain && self.names("flight") {
            self.drop_values(&["delay", "status"]);
            self.clauses.retain(|it| matches!(it.about, About::Value(_) | About::When(Period::Days(..), _)));
            for clause in &mut self.clauses {
                if let About::When(_, moment) = &mut clause.about {
                    *moment = None;
                }
            }
            (self.head, self.asks, self.moment, self.wanted) = (None, None, None, THE_INBOUND.to_vec());
            return Ok(());
        }
        match self.wanted == ["inbound_flight"] && self.asks.is_none() && self.values().all(|it| it.field == "flight") {
            true => Ok(()),
            false => {
                Err(Doubt::Unread("That takes two steps. Could you ask first which flight is the inbound?".into()))
            }
        }
    }

    /// "Is the crew of ZZ412 legal?" gets each duty as it stands, and "when" is said of duties too.
    fn turn_to_duties(&mut self) {
        let is_of_crew = self.head == Some(CREW) || (self.head.is_none() && self.names("crew_id"));
        if !(is_of_crew && self.is_a_list() && self.rank.is_none()) {
            return;
        }
        let asks_when = self.asks == Some("moment");
        let is_premise = |it: &Tested| match it.field {
            "legality" => it.values == ["legal"] || self.is_yes_or_no,
            "margin" => it.values == ["0"] && (self.is_yes_or_no || asks_when),
            _ => false,
        };
        if (self.names("flight") || self.names("crew_id")) && self.values().any(is_premise) {
            self.drop_values(&["legality", "margin"]);
            self.want(&["legality", "margin"]);
            self.head = Some(DUTIES);
        }
        let is_timed = asks_when || self.wanted.iter().any(|it| ["start", "end"].contains(it));
        let is_placed = self.asks == Some("airport") && self.values().any(Tested::is_standby);
        if self.head == Some(CREW) && (is_timed || is_placed) && self.mentions().all(|it| it == CREW || it == DUTIES) {
            self.head = Some(DUTIES);
        }
    }

    /// A tail beside a time, or a route, stands for its flights, and "the situation" for what has been reported.
    fn fill_in_the_subject(&mut self, tonight: Period) {
        // "Is D-AZZB running late?"
        let is_troubled =
            self.values().count() == 2 && self.values().any(|it| ["delay", "cancelled"].contains(&it.field));
        if self.names("tail")
            && is_troubled
            && self.head.is_none()
            && self.wanted.is_empty()
            && self.is_of_flights_alone()
        {
            self.ask_for(FLIGHTS);
        }
        let is_directed = |it: &About| matches!(it, About::Place(Some(Role::From | Role::To | Role::Route), _));
        let is_ahead = |it: &About| matches!(it, About::When(Period::Stretch(1..), _));
        let has_no_noun = self.head.is_none() && self.wanted.is_empty() && self.asks.is_none() && self.is_a_list();
        let has_only_places_and_times =
            self.clauses.iter().all(|it| matches!(it.about, About::Place(..) | About::When(..)));
        if has_no_noun
            && has_only_places_and_times
            && self.rank.is_none_or(|it| it.is_adjective)
            && (self.has(is_directed) || self.has(is_ahead))
        {
            self.ask_for(FLIGHTS);
        }
        if !self.is_bare() {
            return;
        }
        let is_a_tail = self.names("tail") && self.values().count() == 1;
        let is_timed = self.has(|it| matches!(it, About::When(period, _) if *period != Period::Now));
        let is_tonight = |it: &About| *it == About::When(tonight, None);
        match (&self.wanted[..], self.asks) {
            ([], Some("airport")) if is_a_tail && self.has(is_tonight) && self.clauses.len() == 2 => {
                self.clauses.retain(|it| !is_tonight(&it.about));
                (self.asks, self.wanted) = (None, vec!["night_stop"]);
            }
            ([], None) if is_a_tail && is_timed => self.ask_for(FLIGHTS),
            (["status"], None) if self.clauses.iter().all(|it| matches!(it.about, About::When(Period::Now, _))) => {
                self.wanted.clear();
                self.ask_for(DISRUPTIONS);
            }
            _ => {}
        }
    }
}

impl Reader<'_> {
    /// Passengers on ZZ119 "to Lisbon", where it does not go, change to a flight that does.
    fn follow_the_journey(&self, request: &mut Request) {
        let is_of_people = request.head.is_some_and(|head| head.tables[0] == "bookings")
            && request.mentions().all(|it| it != CONNECTIONS)
            && request.moment.is_none();
        let flights = request.values().find(|it| it.field == "flight").filter(|_| is_of_people);
        let beyond = request.clauses.iter().find_map(|it| match &it.about {
            About::Place(Some(role @ (Role::From | Role::To)), codes) if !it.negated => {
                let flights = &flights?.values;
                let is_touched = [Role::From, Role::To].into_iter().any(|end| self.flies(flights, end, codes));
                (!is_touched).then_some(*role)
            }
            _ => None,
        });
        let Some(role) = beyond else { return };
        for clause in request.clauses.iter_mut().filter(|_| role == Role::From) {
            if let About::Value(tested @ Tested { field: "flight", .. }) = &mut clause.about {
                tested.field = "onward_flight";
            }
        }
        request.clauses.insert(0, Clause::new(About::Subject(CONNECTIONS), "connecting"));
    }

    pub(super) fn take_as_meant(&self, request: &mut Request) -> Result<(), Doubt> {
        request.place_a_cause()?;
        request.measure_the_trouble();
        request.turn_to_the_outage();
        request.turn_to_the_inbound()?;
        request.turn_to_duties();
        request.fill_in_the_subject(Period::Night(self.today));
        self.follow_the_journey(request);
        Ok(())
    }
}
