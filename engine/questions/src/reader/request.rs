//! What a question asks for, before any table is chosen.

use super::grammar::{FLIGHTS, Subject};
use super::periods::Period;
use super::vocabulary::{Amount, Tested, Vague};
use crate::plan::{Aggregate, Test};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noun {
    Subject(&'static Subject),
    Field(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    pub noun: Noun,
    pub aggregate: Option<Aggregate>,
}

#[derive(Clone, Copy, Debug)]
pub struct Rank {
    pub descending: bool,
    pub by: Option<Measure>,
    /// The word said what it measures, as "longest" does.
    pub is_adjective: bool,
    /// All of them in order, and not only the first.
    pub is_sorting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    From,
    To,
    At,
    Either,
    Via,
    Base,
    /// Its places are routes.
    Route,
}

#[derive(Clone, Debug, PartialEq)]
pub enum About {
    Subject(&'static Subject),
    Value(Tested),
    /// With no role if the words gave none.
    Place(Option<Role>, Vec<String>),
    /// With the time that is meant, if the words said.
    When(Period, Option<&'static str>),
    Vague(Vague),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub about: About,
    pub words: String,
    /// What it describes, where the words show that: "Frankfurt flights".
    pub of: Option<&'static Subject>,
    pub negated: bool,
    /// An alternative to the clause before.
    pub or: bool,
    /// Its values were joined by "and", which means "or" only of rows that have one value each.
    pub both: bool,
    /// It stands in for what this asks for.
    pub question: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Link {
    #[default]
    None,
    /// "And ...", "what about ...", "it".
    Loose,
    /// "Of those", "them".
    Those,
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub head: Option<&'static Subject>,
    pub is_plural: bool,
    pub wanted: Vec<&'static str>,
    /// "When" or "where".
    pub asks: Option<&'static str>,
    pub counts: bool,
    pub total: Option<Aggregate>,
    pub groups: Vec<Noun>,
    pub rank: Option<Rank>,
    pub limit: Option<u32>,
    pub having: Option<(Measure, Amount)>,
    pub clauses: Vec<Clause>,
    pub moment: Option<&'static str>,
    /// A "from" or "to" with no place after it.
    pub toward: Option<Role>,
    pub utc: bool,
    /// A time that is asked for is wanted by the airport's clock.
    pub local: bool,
    /// "First" and "last" go by the timetable, and not by expected times.
    pub by_timetable: bool,
    /// It asks about cancelled flights, which have only the timetable's times.
    pub has_cancelled: bool,
    pub link: Link,
    /// "And the other way?"
    pub reverses: bool,
    /// It begins as "Is the next flight late?" does.
    pub is_yes_or_no: bool,
    /// And goes on with "the".
    pub is_definite: bool,
    /// It speaks of "the captain" or "the delay", as of one that is known.
    pub points_at_one: bool,
    /// It is a word or three, as in "which aircraft?"
    pub is_clipped: bool,
    pub asks_how_long: bool,
    /// Its verb is in the past or the future.
    pub is_of_another_time: bool,
    /// It denies as "never" does, of all days.
    pub says_never: bool,
    /// It begins with "only" or "just".
    pub only: bool,
}

impl Clause {
    pub fn new(about: About, words: &str) -> Self {
        Self { about, words: words.to_owned(), of: None, negated: false, or: false, both: false, question: None }
    }
}

impl Request {
    pub fn mentions(&self) -> impl Iterator<Item = &'static Subject> {
        self.clauses
            .iter()
            .filter_map(|clause| if let About::Subject(subject) = clause.about { Some(subject) } else { None })
    }

    pub fn values(&self) -> impl Iterator<Item = &Tested> {
        self.clauses
            .iter()
            .filter_map(|clause| if let About::Value(tested) = &clause.about { Some(tested) } else { None })
    }

    pub fn has(&self, test: impl Fn(&About) -> bool) -> bool {
        self.clauses.iter().any(|clause| test(&clause.about))
    }

    /// One plan would put on the same row what is said of different ones.
    pub(crate) fn needs_two_steps(&self) -> bool {
        let resource = self.mentions().find(|it| ["aircraft", "crew"].contains(&it.name));
        let tests = |field: &str| self.values().any(|it| it.field == field);
        let by_others = |it: Measure| matches!(it.noun, Noun::Subject(own) if resource.is_some_and(|it| it != own));
        let is_on_the_ground = tests("status") || self.has(|it| matches!(it, About::Place(Some(Role::At), _)));
        let flights = || self.clauses.iter().filter(|it| it.about == About::Subject(FLIGHTS));
        let is_verb = |clause: &Clause| ["fly", "flies", "flew", "flown"].contains(&clause.words.as_str());
        let only_flies = flights().next().is_some() && flights().all(is_verb);
        // A status is that of now.
        let is_at_a_time = self.has(|it| matches!(it, About::When(Period::Hour(Test::Is, _) | Period::Instant(..), _)));
        match (self.head, &self.wanted[..]) {
            _ if tests("status") && is_at_a_time => true,
            _ if tests("tail") && self.has(|it| matches!(it, About::Place(Some(Role::Via), _))) => true,
            // "Which aircraft fly more than 12 hours?" is about a sum.
            (Some(head), _) if ["aircraft", "crew"].contains(&head.name) && tests("duration") && only_flies => true,
            // "Where is CP2?"
            (None, ["airport"]) if tests("crew_id") => true,
            // "The next free aircraft".
            (Some(head), _) if head.name == "aircraft" && tests("available") => self.is_by_time(),
            // "What does ZZ412's aircraft fly next?", "the next flight for its passengers".
            (Some(head), _) => {
                let is_anothers = self.is_by_time() && self.mentions().any(|it| it != FLIGHTS);
                let is_next = self.has(|it| matches!(it, About::When(Period::Future, _)));
                let is_of_a_resource = head == FLIGHTS && resource.is_some() && self.rank.is_some();
                tests("flight") && (is_of_a_resource || (is_anothers && (head == FLIGHTS || is_next)))
            }
            // "What type is the aircraft with the most flights?"
            (None, ["type" | "base" | "role"]) => self.rank.and_then(|rank| rank.by).is_some_and(by_others),
            // "Where will D-AZZA be at 15:00?", "Where does it finish?"
            (None, ["airport", ..] | ["origin", "destination", "status"]) if tests("tail") => {
                let is_timed = self.has(|it| matches!(it, About::When(period, _) if *period != Period::Now && !matches!(period, Period::Days(..))));
                self.mentions().next().is_none() && (is_timed || self.moment.is_some())
            }
            // "How long is D-AZZA at Lisbon?"
            (None, ["duration" | "min_turn_minutes"]) => {
                tests("tail") && is_on_the_ground && self.mentions().next().is_none()
            }
            _ => false,
        }
    }
}
