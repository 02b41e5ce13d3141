//! What a controller leaves unsaid because it is about the day in hand: why, how one flight stands, and when.

use jiff::civil::Date;

use super::grammar::{AIRPORTS, CHANGES, CREW, FLIGHTS};
use super::periods::Period;
use super::request::{About, Clause, Measure, Noun, Rank, Request, Role};
use super::vocabulary::Tested;
use super::{Doubt, Reader};
use crate::plan::Test;

/// What "Is ZZ412 late?" or "Has it left?" may ask about.
const STATES: [&str; 6] = ["delay", "cancelled", "diverted", "status", "swapped", "empty_seats"];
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

    fn is_timed(&self) -> bool {
        self.has(|it| matches!(it, About::When(..)))
    }

    pub(super) fn during(&mut self, period: Period) {
        self.clauses.push(Clause::new(About::When(period, self.moment), "now"));
    }

    fn want(&mut self, fields: &[&'static str]) {
        let new = Vec::from_iter(fields.iter().filter(|field| !self.wanted.contains(field)));
        self.wanted.extend(new);
    }

    /// "Is ZZ412 late?" gets the flight as it stands, where a filter would leave no row to say that it is not.
    fn drop_premises(&mut self) {
        let is_named = self.names("flight")
            && self.rank.is_none()
            && self.values().any(|it| it.field == "flight" && it.values.len() == 1);
        let is_chosen = self.is_by_time() && self.is_yes_or_no;
        let is_premise = |clause: &Clause| match &clause.about {
            About::Value(tested) => STATES.contains(&tested.field) && (is_named || clause.of.is_none()),
            About::When(period, _) => is_named && matches!(period, Period::Past | Period::Future),
            _ => false,
        };
        let is_of_the_leg = |it: &Tested| ["flight", "tail"].contains(&it.field) || STATES.contains(&it.field);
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
        self.clauses.retain(|clause| !is_premise(clause));
        if self.wanted.iter().all(|it| *it == "status") && self.asks.is_none() {
            self.head = Some(FLIGHTS);
            self.want(&HOW_IT_STANDS);
        }
        self.want(&asked);
        if asked.contains(&"swapped") && self.toward == Some(Role::From) {
            self.want(&["former_tail"]);
        }
    }

    /// "When does D-AZZA land?" is about its next flight, and "when does it finish?" about its last.
    fn pick_the_aircrafts_flight(&mut self) {
        let is_of_one =
            self.names("tail") && self.values().count() == 1 && self.asks == Some("moment") && self.moment.is_some();
        if !(is_of_one && self.head.is_none() && self.rank.is_none() && self.is_a_list() && self.is_of_flights_alone())
        {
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
        let is_a_cause_of_one = self.wanted.contains(&"cause") && self.names("flight") && self.is_of_flights_alone();
        if !(self.wanted.contains(&"reason") || is_a_cause_of_one) {
            return;
        }
        self.wanted.retain(|field| !["cause", "reason"].contains(field));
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
        request.settle_what_is_asked()?;
        if request.wanted == ["reason"] && request.clauses.is_empty() {
            return Err(Doubt::Vague("Which flight, aircraft or airport do you mean?".to_owned()));
        }
        request.allow_for_cancellations(self.today);
        request.explain();
        request.drop_premises();
        request.pick_the_aircrafts_flight();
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
        if is_sought && request.names("flight") {
            let question = "A recovery checks who may take a flight. Do you mean the standbys who are free, and where?";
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
