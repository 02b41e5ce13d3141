//! What is said of flights: what holds them up, where they end, and which of them is meant.

use super::{Around, Sense, is, is_subject, tests};
use crate::plan::Test;
use crate::reader::grammar::{CHANGES, CONNECTIONS, FLIGHTS, STRANDED};
use crate::reader::vocabulary::{Term, Tested, Word};

const WEATHER: [&str; 8] = ["snow", "rain", "wind", "winds", "fog", "storm", "storms", "thunderstorms"];

impl Around<'_> {
    /// "Because of ZZ412" is about all that it holds up. Any other name or place that is blamed is asked about.
    pub(super) fn of_blame(&self) -> Sense {
        let is_harmed =
            ["delay", "missed", "cancelled"].iter().any(|field| self.has_test(field)) || self.mentions(&["stranded"]);
        let is_blamed = self.earlier().take(3).any(|it| *it == Term::Word(Word::Because))
            || (is_harmed && *self.before() == Term::Word(Word::By))
            || (self.has_test("knock_on") && !self.says(&["is", "was"]));
        let blames = |test: fn(&Term) -> bool| self.later().take(3).any(test);
        Some(match self.term() {
            Term::Word(Word::Because) if blames(|it| matches!(it, Term::Name("flight", _)) || tests(it, "cause")) => {
                vec![]
            }
            Term::Word(Word::Because) if !blames(|it| matches!(it, Term::Name(..) | Term::Place(_))) => vec![],
            Term::Name("flight", flight) if is_blamed => {
                vec![Term::Is(Tested { field: "delay_chain", test: Test::Has, values: vec![flight.clone()] })]
            }
            Term::Field("delay") if is_blamed && self.names("flight") => vec![],
            _ if self.is_written(&WEATHER) && (is_blamed || *self.before() == Term::Word(Word::By)) => {
                vec![is("cause", &["weather"])]
            }
            _ => return None,
        })
    }

    pub(super) fn of_a_night_stop(&self) -> Sense {
        Some(match self.term() {
            _ if !self.has_word(Word::NightStop) => return None,
            Term::Word(Word::NightStop) if self.has(|it| matches!(it, Term::Place(_))) => vec![],
            Term::Word(Word::NightStop) => vec![Term::Field("night_stop")],
            Term::Word(Word::Where) => vec![],
            Term::Place(codes) => vec![Term::Is(Tested { field: "night_stop", test: Test::Is, values: codes.clone() })],
            Term::Period(period) if self.reader.is_present(*period) => vec![],
            // Only tonight's is known.
            Term::Period(_) => vec![Term::Unknown],
            _ => return None,
        })
    }

    pub(super) fn of_flights(&self) -> Sense {
        let (term, next) = (self.term(), self.next());
        let is_before = |words: &[&str]| self.touching().is_some_and(|it| it.is_among(words));
        let is_undirected = !self.has_moment() && !self.has_word(Word::From);
        let is_of_an_aircraft = (self.names("tail") || self.is_headed("aircraft")) && !self.names("flight");
        let connects = self.mentions(&["connections"]) || self.has_word(Word::Connect);
        let asks_of_all =
            self.said[0].is_among(&["is", "are", "has", "have", "did"]) && self.says(&["all", "everything"]);
        let delayed = Term::Is(Tested { field: "delay", test: Test::Above, values: vec!["0".to_owned()] });
        Some(match term {
            _ if self.is_written(&["in flight"]) && matches!(next, Term::Name("flight", _)) => vec![],
            Term::Word(Word::For) if self.is_by_time() && matches!(next, Term::Place(_)) && is_undirected => {
                vec![Term::Word(Word::To)]
            }
            Term::Word(Word::Work) if self.names("flight") && !self.has_moment() => vec![Term::Word(Word::Fly)],
            Term::Word(Word::To) if self.is_written(&["into"]) && self.is_headed("flights") && is_undirected => {
                vec![term.clone(), Term::Moment("end")]
            }
            // "The Madrid flight" is the one that goes there.
            Term::Place(_)
                if is_before(&["flight"])
                    && is_undirected
                    && !self.has_word(Word::To)
                    && !matches!(self.before(), Term::Place(_)) =>
            {
                vec![Term::Word(Word::To), term.clone()]
            }
            Term::Field("delay") if self.is_written(&["delay"]) && is_before(&["flights", "flts"]) => vec![delayed],
            // "Are all flights on time?" is answered by those that are not.
            Term::Is(Tested { field: "delay", test: Test::AtMost, .. }) if asks_of_all => vec![delayed],
            // The data has each aircraft's least turn, and not the turns of the day.
            Term::Field("min_turn_minutes") if !self.said[self.at].words.starts_with(['m', 'M']) => {
                let is_of_the_day = self.has(|it| matches!(it, Term::Period(_) | Term::Name("flight", _)))
                    || (self.has(|it| matches!(it, Term::Rank(..))) && !self.is_headed("aircraft"));
                vec![if is_of_the_day { Term::Unknown } else { term.clone() }]
            }
            Term::Field("load_factor") if self.is_written(&["how busy"]) && !self.names("flight") => {
                vec![Term::Unknown]
            }
            _ if tests(term, "missed") && !connects && !self.said[self.at].words.to_lowercase().starts_with("mis") => {
                vec![Term::Unknown]
            }
            _ if self.is_written(&["cnx"]) && (self.mentions(&["passengers"]) || self.has_test("missed")) => {
                vec![Term::Subject(CONNECTIONS)]
            }
            _ if self.is_written(&["onward flights", "onward flight"]) && *self.before() == Term::Filler => {
                vec![Term::Field("onward_flight"), Term::Word(Word::Connect)]
            }
            _ if is_subject(term, &["passengers"]) && self.has(|it| *it == Term::Subject(STRANDED)) => vec![],
            // A swap has two aircraft, of which a leg keeps only one.
            _ if tests(term, "swapped") && is_of_an_aircraft => vec![is("kind", &["swap"]), Term::Subject(CHANGES)],
            _ if is_subject(term, &["aircraft"]) && self.has_test("swapped") && self.head() != Some(FLIGHTS) => vec![],
            // "Aircraft other than A320s" names them once.
            _ if is_subject(term, &["aircraft"])
                && tests(self.before(), "type")
                && self.earlier().any(|it| it == term) =>
            {
                vec![]
            }
            _ => return None,
        })
    }
}
