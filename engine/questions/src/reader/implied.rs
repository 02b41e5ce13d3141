//! Requests whose first noun, if they have one, is not the thing that is asked for.

use super::Doubt;
use super::grammar::{self, CHANGES, CONNECTIONS, CREW, DUTIES, FLIGHTS, Subject};
use super::periods::Period;
use super::request::{About, Clause, Measure, Noun, Request, Role};
use super::vocabulary::Tested;
use crate::plan::Test;

/// Fewer seats than this are a number of free ones, and not an aircraft's size.
const SMALLEST_CABIN: f64 = 50.0;

/// The kind of change that a flight's state comes from.
fn change_behind(clause: &Clause) -> Option<&'static str> {
    let About::Value(tested) = &clause.about else { return None };
    match tested.field {
        _ if clause.negated || clause.or => None,
        "cancelled" => Some("cancellation"),
        "diverted" => Some("diversion"),
        "swapped" => Some("swap"),
        "delay" if clause.words.to_lowercase().starts_with("got") => Some("delay"),
        _ => None,
    }
}

impl Request {
    pub(super) fn settle_what_is_asked(&mut self) -> Result<(), Doubt> {
        self.take_the_next_one_for_a_flight();
        if self.head.is_none() && self.wanted.contains(&"former_tail") {
            self.ask_for(FLIGHTS);
        }
        self.say_what_starts_or_ends();
        self.count_people();
        self.rank_delays();
        self.seek_room();
        self.count_for_each_flight();
        self.turn_to_changes()?;
        self.turn_to_onward_flights()
    }

    pub(super) fn ask_for(&mut self, subject: &'static Subject) {
        self.head = Some(subject);
        self.clauses.push(Clause::new(About::Subject(subject), subject.name));
    }

    /// "The next one out of Munich", "the last A321 into Frankfurt", "where does D-AZZA go next?"
    fn take_the_next_one_for_a_flight(&mut self) {
        let flies = self.has(|it| matches!(it, About::Place(..)))
            || self.mentions().any(|it| it == FLIGHTS)
            || self.names("tail")
            || self.names("type")
            || (self.moment.is_some() && self.values().next().is_none());
        let is_unnamed = self.head.is_none() && self.wanted.is_empty() && self.is_of_flights_alone();
        let is_of_a_leg = |it: &Tested| it.home().is_some_and(|home| ["flights", "aircraft"].contains(&home.name));
        if is_unnamed && self.values().all(is_of_a_leg) && flies && self.is_by_time() && self.is_a_list() {
            self.asks.take_if(|field| *field == "airport");
            self.ask_for(FLIGHTS);
        }
    }

    /// Crew start and finish with their duties, and aircraft with their flights.
    fn say_what_starts_or_ends(&mut self) {
        let is_alone = self.mentions().all(|it| Some(it) == self.head)
            && self.values().all(|it| ["role", "type"].contains(&it.field))
            && !self.has(|it| matches!(it, About::Place(Some(Role::From | Role::To | Role::Route), _)));
        let subject = match self.head {
            _ if !(is_alone && self.is_by_time() && self.moment.is_none_or(|it| ["start", "end"].contains(&it))) => {
                return;
            }
            Some(head) if head == CREW => DUTIES,
            Some(head) if head.name == "aircraft" && self.moment.is_some() => FLIGHTS,
            _ => return,
        };
        self.clauses.push(Clause::new(About::Subject(subject), subject.name));
    }

    /// "How many in business on ZZ412?" counts passengers, and not their bookings.
    fn count_people(&mut self) {
        let is_a_load = self.names("flight") && self.clauses.iter().all(|it| !matches!(it.about, About::Subject(_)));
        let is_of_people = self.values().any(|it| ["cabin", "frequent_flyer"].contains(&it.field))
            || self.mentions().any(|it| it == CONNECTIONS)
            || (is_a_load && self.values().count() == 1);
        // "How many on the Athens?"
        let is_on_one = self.head == Some(FLIGHTS) && !self.is_plural && self.is_called_by_its_place();
        let is_of_people = is_of_people || is_on_one;
        let is_bare =
            self.counts && (self.head.is_none() || is_on_one) && self.wanted.is_empty() && self.total.is_none();
        if let Some(passengers) = grammar::subject_named("passengers").filter(|_| is_bare && is_of_people) {
            self.ask_for(passengers);
        }
    }

    /// "The top 5 delays" are the longest.
    fn rank_delays(&mut self) {
        let is_of_delays =
            self.head == Some(FLIGHTS) && self.clauses.iter().any(|it| it.words.eq_ignore_ascii_case("delays"));
        if let Some(rank) = self.rank.as_mut().filter(|it| is_of_delays && it.by.is_none() && it.is_adjective) {
            rank.by = Some(Measure { noun: Noun::Field("delay"), aggregate: None });
        }
    }

    /// "The next flight with 10 seats" has room for ten or more.
    fn seek_room(&mut self) {
        // The seats of a flight may be all of them or the free ones, so both are shown.
        let flies = self.names("flight") || self.has(|it| matches!(it, About::Place(Some(Role::From | Role::To), _)));
        if flies
            && self.wanted == ["seats"]
            && self.is_of_flights_alone()
            && self.having.is_none()
            && self.rank.is_none()
        {
            self.wanted.push("empty_seats");
        }
        let is_sought = self.head == Some(FLIGHTS) && self.is_by_time();
        for clause in self.clauses.iter_mut().filter(|it| is_sought && !it.negated) {
            let About::Value(tested) = &mut clause.about else { continue };
            let seats = tested.values.first().and_then(|it| it.parse::<f64>().ok()).unwrap_or_default();
            if tested.field == "seats" && seats < SMALLEST_CABIN {
                tested.field = "empty_seats";
            }
            if tested.field == "empty_seats" && tested.test == Test::Is && seats > 0.0 {
                tested.test = Test::AtLeast;
            }
        }
    }

    /// "Loads on ZZ130 and ZZ132" are two figures.
    fn count_for_each_flight(&mut self) {
        let lists_flights = |it: &Clause| {
            it.both && !it.negated && matches!(&it.about, About::Value(tested) if tested.field == "flight")
        };
        let is_a_load = self.head.is_some_and(|head| head.measure.is_some())
            && self.mentions().all(|it| it == FLIGHTS || Some(it) == self.head);
        let is_one_figure = self.counts && self.total.is_none() && self.groups.is_empty() && self.rank.is_none();
        if is_a_load && is_one_figure && self.clauses.iter().any(lists_flights) {
            self.groups.push(Noun::Subject(FLIGHTS));
        }
    }

    /// "Cancelled in the last hour" is when that was done, and not when the flight was to leave.
    fn turn_to_changes(&mut self) -> Result<(), Doubt> {
        let is_lately = |it: &Clause| match it.about {
            About::When(Period::Stretch(minutes), None) => minutes < 0,
            About::When(Period::Hour(..), None) => it.words.to_lowercase().starts_with("since"),
            _ => false,
        };
        // So is "When was ZZ182 cancelled?"
        let asks_when = self.asks == Some("moment") && self.moment.is_none() && self.is_of_another_time;
        let is_of_its_time = asks_when || self.clauses.iter().any(is_lately);
        let kind = self.clauses.iter().find_map(change_behind);
        let Some(kind) = kind.filter(|_| self.is_of_flights_alone() && is_of_its_time) else { return Ok(()) };
        let states = self.values().filter(|it| it.field != "flight").count();
        if !(self.is_a_list() && states == 1 && self.wanted.is_empty() && self.rank.is_none()) {
            let question = "Do you mean what changed in that time, or the departures of that time?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        self.clauses.retain(|it| !matches!(it.about, About::Subject(_)) && change_behind(it).is_none());
        let tested = Tested { field: "kind", test: Test::Is, values: vec![kind.to_owned()] };
        self.clauses.push(Clause::new(About::Value(tested), kind));
        self.ask_for(CHANGES);
        Ok(())
    }

    /// "Which flights do ZZ119's passengers connect to?" is not answered by ZZ119.
    fn turn_to_onward_flights(&mut self) -> Result<(), Doubt> {
        let names_the_inbound = self.names("flight") && self.mentions().any(|it| it == CONNECTIONS);
        if self.head != Some(FLIGHTS) || !names_the_inbound || !self.is_plural || self.rank.is_some() {
            return Ok(());
        }
        if self.toward != Some(Role::To) || !self.wanted.is_empty() || self.values().any(|it| it.field == "delay") {
            let question = "Do you mean the flights that feed it, or the onward flights of its passengers?";
            return Err(Doubt::Vague(question.to_owned()));
        }
        self.clauses.retain(|it| it.about != About::Subject(FLIGHTS));
        (self.head, self.wanted) = (None, vec!["onward_flight"]);
        Ok(())
    }
}
