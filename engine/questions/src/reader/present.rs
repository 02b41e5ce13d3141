//! What a controller leaves unsaid because it is about the day in hand: why, how one flight stands, and when.

use jiff::civil::Date;

use super::grammar::{AIRPORTS, CHANGES, CREW, FLIGHTS};
use super::periods::Period;
use super::request::{About, Clause, Measure, Noun, Rank, Request, Role};
use super::vocabulary::Tested;
use super::{Doubt, Reader};
use crate::plan::Test;

/// What "Is ZZ412 late?" or "Has it left?" may ask about.
pub(super) const STATES: [&str; 6] = ["delay", "cancelled", "diverted", "status", "swapped", "empty_seats"];
const HOW_IT_STANDS: [&str; 7] = ["status", "delayed", "delay", "cancelled", "expected_start", "expected_end", "cause"];

impl Request {
    /// The field has to be one of the values named.
    pub(super) fn names(&self, field: &str) -> bool {
        let is_named = |it: &Tested| it.field == field && it.test == Test::Is;
        self.clauses.iter().any(|it| !it.negated && matches!(&it.about, About::Value(it) if is_named(it)))
    }

    pub(super) fn is_by_time(&self) -> bool {
        let by = self.rank.and_then(|rank| rank.by).map(|by| by.noun);
        matches!(by, Some(Noun::Field("moment" | "start" | "end" | "expected_start" | "expected_end")))
    }

    pub(super) fn is_a_list(&self) -> bool {
        !self.counts && self.total.is_none() && self.groups.is_empty() && self.having.is_none()
    }

    pub(super) fn is_of_flights_alone(&self) -> bool {
        self.head.is_none_or(|head| head == FLIGHTS) && self.mentions().all(|it| it == FLIGHTS)
    }

    /// "Is the Frankfurt to Lisbon flight on time?"
    pub(super) fn is_of_the_one_flight(&self) -> bool {
        let is_singular = self.head == Some(FLIGHTS) && !self.is_plural;
        self.is_definite && is_singular && self.rank.is_none() && self.has(|it| matches!(it, About::Place(..)))
    }

    fn is_timed(&self) -> bool {
        self.has(|it| matches!(it, About::When(..)))
    }

    pub(super) fn during(&mut self, period: Period) {
        self.clauses.push(Clause::new(About::When(period, self.moment), "now"));
    }

    pub(super) fn want(&mut self, fields: &[&'static str]) {
        let new = Vec::from_iter(fields.iter().filter(|field| !self.wanted.contains(field)));
        self.wanted.extend(new);
    }

    /// "Is ZZ412 late?" gets the flight as it stands, where a filter would leave no row to say that it is not.
    fn drop_premises(&mut self) {
        let is_named = self.names("flight")
            && self.rank.is_none()
            && self.values().any(|it| it.field == "flight" && it.values.len() == 1);
        let is_the_one = self.is_of_the_one_flight();
        let is_chosen = (self.is_by_time() && self.is_yes_or_no) || is_the_one;
        let is_premise = |clause: &Clause| match &clause.about {
            About::Value(tested) => STATES.contains(&tested.field) && (is_named || clause.of.is_none()),
            About::When(period, _) => (is_named || is_the_one) && matches!(period, Period::Past | Period::Future),
            _ => false,
        };
        let is_of_the_leg = |it: &Tested| {
            let is_a_cases = it.home().is_some_and(|home| home.name == "cases");
            ["flight", "tail"].contains(&it.field) || (STATES.contains(&it.field) && !is_a_cases)
        };
        if !((is_named || is_chosen)
            && self.values().all(is_of_the_leg)
            && self.is_a_list()
            && self.is_of_flights_alone())
        {
            return;
        }
        let asked = Vec::from_iter(
            self.values().map(|it| it.field).filter(|it| ["diverted", "swapped", "empty_seats"].contains(it)),
        );
        let only_asks_when = self.asks == Some("moment") && self.moment.is_none() && !self.local;
        self.clauses.retain(|clause| !is_premise(clause));
        if self.wanted.iter().all(|it| *it == "status") && (self.asks.is_none() || only_asks_when) {
            self.head = Some(FLIGHTS);
            self.want(&HOW_IT_STANDS);
        }
        self.want(&asked);
        // "ZZ130 inbound?" may be about the flight before.
        if self.says(&["inbound"]) {
            self.want(&["inbound_flight", "inbound_arrival"]);
        }
        if asked.contains(&"swapped") && self.toward == Some(Role::From) {
            self.want(&["former_tail"]);
        }
    }

    /// "When does D-AZZA land?" is about its next flight, and "when does it finish?" about its last.
    fn pick_the_aircrafts_flight(&mut self) {
        let is_a_tail = self.names("tail") && self.values().count() == 1 && self.head.is_none();
        // "D-AZZA ETA".
        if let (true, &[moment @ ("start" | "end")], None) = (is_a_tail, &self.wanted[..], self.moment) {
            (self.asks, self.moment) = (Some("moment"), Some(moment));
            self.clauses.push(Clause::new(About::Subject(FLIGHTS), "flight"));
            for clause in &mut self.clauses {
                if let About::Place(role @ (None | Some(Role::At)), _) = &mut clause.about {
                    *role = Some(if moment == "end" { Role::To } else { Role::From });
                }
            }
        }
        let is_of_one = is_a_tail && self.asks == Some("moment") && self.moment.is_some();
        if !(is_of_one && self.rank.is_none() && self.is_a_list() && self.is_of_flights_alone()) {
            return;
        }
        // A moment with no verb of flying is the start or the end of its day.
        let is_its_day = self.mentions().next().is_none();
        if !is_its_day && self.is_timed() {
            return;
        }
        let by = Some(Measure { noun: Noun::Field("moment"), aggregate: None });
        let descending = is_its_day && self.moment == Some("end");
        self.rank = Some(Rank { descending, by, is_adjective: true, is_sorting: false });
        self.clauses.push(Clause::new(About::Subject(FLIGHTS), "flight"));
        self.head = Some(FLIGHTS);
        if !is_its_day {
            self.during(Period::Future);
        }
    }

    /// A flight has its explanation. Anything else has what was reported of it, or done to it.
    fn explain(&mut self) {
        let is_of_one = self.names("flight") || self.calls_a_flight_by_its_place();
        let is_a_cause_of_one = self.wanted.contains(&"cause") && is_of_one && self.is_of_flights_alone();
        if !(self.wanted.contains(&"reason") || is_a_cause_of_one) {
            return;
        }
        self.wanted.retain(|field| !["cause", "reason"].contains(field));
        // The aircraft that it asks about may be the one that the flight no longer has.
        if self.names("flight") {
            self.drop_values(&["tail", "type"]);
            if self.head.is_some_and(|it| it.name == "aircraft") && self.is_a_list() {
                self.clauses.retain(|it| !matches!(it.about, About::Subject(_)));
                self.head = None;
            }
        }
        let is_of_legs = |it: &Tested| ["flight", "delay", "cancelled", "diverted", "swapped"].contains(&it.field);
        let flies = self.values().any(is_of_legs) || self.mentions().any(|it| it == FLIGHTS);
        match self.head {
            _ if !self.is_a_list() => self.groups.push(Noun::Field("cause")),
            _ if flies && self.head.is_none_or(|head| head == FLIGHTS) && self.mentions().all(|it| it != CHANGES) => {
                self.head = Some(FLIGHTS);
                self.want(&["cause", "reason"]);
            }
            _ if !flies && (self.names("tail") || self.names("crew_id")) => {
                self.clauses.retain(|it| match &it.about {
                    About::Value(tested) => !["status", "available", "role"].contains(&tested.field),
                    about => !matches!(about, About::Subject(_)),
                });
                self.head = Some(CHANGES);
                self.want(&["cause"]);
            }
            None if self.mentions().next().is_some() => {
                let first = self.mentions().next();
                self.head = first;
                self.want(&["cause"]);
            }
            _ => self.want(&["cause"]),
        }
    }

    /// A cancelled flight has no expected times, and one that is "already cancelled" may be this evening's.
    fn allow_for_cancellations(&mut self, today: Date) {
        self.has_cancelled = self.names("cancelled") && !self.names("flight");
        self.by_timetable |= self.has_cancelled;
        if self.is_by_time() || !(self.has_cancelled || (self.names("swapped") && self.moment.is_none())) {
            return;
        }
        let is_so_far = |it: &Clause| {
            matches!(it.about, About::When(Period::Past, _)) && !it.words.to_lowercase().starts_with("earlier")
        };
        let Some(at) = self.clauses.iter().position(is_so_far) else { return };
        // "Cancelled or departed" has a verb that needs its tense.
        if self.clauses.iter().any(|it| it.about == About::Subject(FLIGHTS) && it.words == self.clauses[at].words) {
            return;
        }
        self.clauses.remove(at);
        if !self.is_timed() {
            self.during(Period::Days(today, today));
        }
    }

    /// "What does ZZ412's aircraft fly next?"
    fn follow_the_aircraft(&mut self) {
        let is_next = self.is_by_time() && self.has(|it| matches!(it, About::When(Period::Future, _)));
        let has_its_aircraft = self.mentions().any(|it| it.name == "aircraft");
        if is_next
            && has_its_aircraft
            && self.names("flight")
            && self.is_a_list()
            && self.wanted.is_empty()
            && self.asks.is_none()
        {
            self.clauses.retain(|it| !matches!(it.about, About::Subject(_) | About::When(Period::Future, _)));
            (self.head, self.rank, self.wanted) = (None, None, vec!["next_flight"]);
        }
    }
}

impl Reader<'_> {
    pub(super) fn in_the_present(&self, mut request: Request, assumed: &mut Vec<String>) -> Result<Request, Doubt> {
        request.follow_the_aircraft();
        self.take_as_meant(&mut request)?;
        request.settle_what_is_asked()?;
        let is_someone =
            request.head == Some(CREW) && request.names("role") && !request.says(&["cabin crew", "flight crew"]);
        let is_adrift = request.lacks_its_object() && request.is_a_list() && (is_someone || request.asks.is_some());
        if (request.wanted == ["reason"] && request.clauses.is_empty()) || (is_adrift && !request.says(&["fleet"])) {
            return Err(Doubt::Vague("Which flight, aircraft or airport do you mean?".to_owned()));
        }
        request.allow_for_cancellations(self.today);
        request.explain();
        request.drop_premises();
        request.pick_the_aircrafts_flight();
        let flown = request.mentions().any(|it| it == FLIGHTS);
        if request.wanted == ["status"] && flown && request.is_of_flights_alone() && request.is_a_list() {
            request.head = Some(FLIGHTS);
            request.want(&HOW_IT_STANDS);
        }
        // "What is D-AZZH flying now?"
        let is_up = request.values().any(|it| it.values == ["airborne"]) && request.names("tail");
        if is_up
            && request.head.is_none()
            && request.wanted.is_empty()
            && request.asks.is_none()
            && request.is_a_list()
            && request.mentions().all(|it| it == FLIGHTS)
        {
            request.ask_for(FLIGHTS);
        }
        // "Where is the aircraft for ZZ414?"
        let is_an_aircraft = request.head.is_some_and(|it| it.name == "aircraft");
        if is_an_aircraft && request.asks == Some("airport") && request.names("flight") && !flown {
            request.asks = None;
            request.want(&["status", "airborne_on"]);
        }
        // "At which airport is D-AZZA?"
        if request.head == Some(AIRPORTS) && request.names("tail") && request.mentions().all(|it| it != FLIGHTS) {
            request.clauses.retain(|it| it.about != About::Subject(AIRPORTS));
            (request.head, request.asks) = (None, Some("airport"));
        }
        let is_of_crew =
            request.head == Some(CREW) || request.values().any(|it| it.is_standby() || it.field == "crew_id");
        let flies = request.head == Some(FLIGHTS) || request.mentions().any(|it| it == FLIGHTS);
        let is_at_a_place = request.has(|it| matches!(it, About::Place(Some(Role::At), _)));
        let is_on_standby = request.values().any(|it| it.is_standby() || it.field == "available");
        let is_now = request.has(|it| matches!(it, About::When(Period::Now, _)));
        let is_a_base = |code: &String| self.network.crew.iter().any(|it| self.network.code(it.base) == code);
        let is_down_route = request.mentions().all(|it| it == CREW)
            && request.has(|it| matches!(it, About::Place(Some(Role::At), codes) if !codes.iter().any(is_a_base)));
        if is_of_crew && is_down_route && !is_on_standby && !flies && !self.network.crew.is_empty() {
            return Err(Doubt::Vague("No crew are based there. Do you mean the crew of the flights to it?".to_owned()));
        }
        if is_of_crew && is_now && is_at_a_place && !is_on_standby && !flies {
            return Err(Doubt::Vague(
                "Do you mean the crew who are based there, or those on standby there?".to_owned(),
            ));
        }
        if flies && request.is_by_time() && request.has(|it| matches!(it, About::Place(None, _))) {
            return Err(Doubt::Vague("Do you mean a flight to that airport, or from it?".to_owned()));
        }
        let is_sought = request.values().any(Tested::is_standby) && !request.names("called_out");
        if is_sought && (request.names("flight") || flies) {
            let question = "A recovery checks who may take a flight. Do you mean the standbys who are free, and where?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        if request.names("spare") && request.names("flight") {
            let question = "A recovery checks what may take a flight. Do you mean the spares that are free, and where?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        let is_ahead = |it: &About| matches!(it, About::When(Period::Days(first, _), _) if *first > self.today);
        if request.mentions().any(|it| it == CHANGES) && request.has(is_ahead) {
            let question = "Do you mean that day's flights that are delayed, cancelled or swapped?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        self.supply_a_period(&mut request, assumed);
        Ok(request)
    }
}
