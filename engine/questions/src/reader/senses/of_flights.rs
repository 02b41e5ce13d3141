//! What is said of flights: what holds them up, where they end, and which of them is meant.

use super::{Around, Sense, is, is_subject, tests};
use crate::plan::Test;
use crate::reader::grammar::{CHANGES, CONNECTIONS, FLIGHTS, STRANDED};
use crate::reader::periods::Period;
use crate::reader::terms::Said;
use crate::reader::vocabulary::{Term, Tested, Word};

const WEATHER: [&str; 8] = ["snow", "rain", "wind", "winds", "fog", "storm", "storms", "thunderstorms"];

const AFFECTS: [&str; 7] = ["affect", "affects", "affecting", "hit", "hits", "impact", "impacts"];

/// What is "full" when nothing is left out of it.
const WHOLE: [&str; 12] = [
    "list",
    "details",
    "info",
    "status",
    "schedule",
    "programme",
    "rotation",
    "routing",
    "itinerary",
    "line",
    "lineup",
    "breakdown",
];

impl Around<'_> {
    /// "Because of ZZ412" is about all that it holds up. Any other name or place that is blamed is asked about.
    pub(super) fn of_blame(&self) -> Sense {
        let is_harmed =
            ["delay", "missed", "cancelled"].iter().any(|field| self.has_test(field)) || self.mentions(&["stranded"]);
        let blames_an_inbound = self.said.iter().any(|it| tests(&it.term, "knock_on") && it.words.contains(" late "));
        let is_blamed = self.earlier().take(3).any(|it| *it == Term::Word(Word::Because))
            || (is_harmed && *self.before() == Term::Word(Word::By))
            || (self.names("flight") && self.said[self.at..].iter().any(|it| it.is_among(&AFFECTS)))
            || (self.has_test("knock_on") && !self.says(&["is", "was"]) && !blames_an_inbound);
        let blames = |test: fn(&Term) -> bool| self.later().take(3).any(test);
        // Hangar slots, curfews and connections can be joined to a flight, but not as what delayed it.
        let is_a_trouble = |it: &Term| match it {
            Term::Is(it) => {
                ["delay", "cancelled", "diverted", "swapped", "missed", "knock_on", "kind"].contains(&it.field)
            }
            it => *it == Term::Field("delay") || is_subject(it, &["disruptions", "cases"]),
        };
        let is_crew = |it: &Said| it.is_among(&["crew"]) && !self.names("flight");
        let is_after_a_verb = matches!(&self.said[..self.at], [.., verb, by]
            if by.term == Term::Word(Word::Because) || (by.is_among(&["by"]) && verb.words.ends_with("ed") && is_harmed));
        Some(match self.term() {
            Term::Word(Word::Because) if blames(|it| tests(it, "cause")) && self.head().is_none() && !is_harmed => {
                vec![Term::Word(Word::Fly)]
            }
            Term::Word(Word::Because) if blames(|it| matches!(it, Term::Name("flight", _)) || tests(it, "cause")) => {
                vec![]
            }
            // "Due to depart".
            Term::Word(Word::Because)
                if self.is_written(&["due to"])
                    && matches!(
                        self.next(),
                        Term::Word(Word::Fly | Word::Work | Word::Connect | Word::At) | Term::Moment(_)
                    )
                    && self.touching().is_some_and(|it| !it.words.ends_with("ing")) =>
            {
                vec![]
            }
            Term::Word(Word::Because) if self.at + 2 == self.said.len() && self.touching().is_some_and(is_crew) => {
                vec![]
            }
            Term::Subject(_) if is_after_a_verb && is_crew(&self.said[self.at]) && *self.next() == Term::Filler => {
                vec![is("cause", &["crew"])]
            }
            Term::Word(Word::Because)
                if !blames(|it| matches!(it, Term::Name(..) | Term::Place(_)))
                    && (is_a_trouble(self.next()) || *self.next() == Term::Filler) =>
            {
                vec![]
            }
            Term::Unknown if self.is_written(&AFFECTS) && self.names("flight") && *self.next() == Term::Filler => {
                vec![]
            }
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

    /// "Why hasn't ZZ130 left?" denies the leaving, and not the flight.
    pub(super) fn of_a_reason(&self) -> Sense {
        let asks_why = self.has(|it| *it == Term::Field("reason"));
        let is_of_one = asks_why && self.names("flight");
        let words = self.said[self.at].words.to_lowercase();
        let denies_a_verb = words.ends_with('t') && words.trim_end_matches(['t', '\'', '’']).ends_with('n');
        let is_late = self.has_moment() || self.has_test("delay");
        let is_asked = asks_why || self.said[0].is_among(&["is", "are", "what", "whats", "what's", "which"]);
        Some(match self.term() {
            Term::Word(Word::Not) if is_of_one && is_late && (denies_a_verb || words == "not") => vec![],
            Term::Word(Word::Not)
                if denies_a_verb && self.touching().is_some_and(|it| matches!(it.term, Term::Name(..))) =>
            {
                vec![Term::Unclear("Could you ask that without \"not\"?".to_owned())]
            }
            // "What is ZZ414 waiting for?"
            Term::Unknown if is_asked && words == "waiting" && matches!(self.before(), Term::Name("flight", _)) => {
                vec![Term::Field("reason")]
            }
            Term::Unknown if is_of_one && ["held", "so"].contains(&words.as_str()) => vec![],
            Term::Unknown if is_asked && words == "diverting" => vec![is("diverted", &["true"])],
            Term::Unknown if is_asked && words == "cancelling" => vec![is("cancelled", &["true"])],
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

    /// Before a noun, "full" means sold out only of what has seats. A full crew list is the whole one.
    fn full(&self) -> Sense {
        let next = self.touching()?;
        let is_a_document = |word: &str| WHOLE.contains(&word.to_lowercase().as_str());
        let is_a_noun =
            matches!(next.term, Term::Subject(_) | Term::Field(_) | Term::Unit(_) | Term::Word(Word::Count))
                || tests(&next.term, "role");
        let is_first = !self.earlier().any(|it| matches!(it, Term::Subject(_)));
        let ends_in_a_document =
            self.said[self.at + 1..].iter().take(2).flat_map(|it| it.words.split(' ')).any(is_a_document);
        match () {
            () if ends_in_a_document && is_first => Some(vec![]),
            () if !is_a_noun || is_subject(&next.term, &["flights", "aircraft"]) => None,
            () if is_first && is_subject(&next.term, &["crew", "duties"]) => Some(vec![]),
            () => Some(vec![Term::Unknown]),
        }
    }

    fn comes_back(&self) -> bool {
        let is_back = |it: &Said| it.words.ends_with("back") || it.words.starts_with("return");
        self.said[self.at..].iter().any(|it| it.term == Term::Moment("end") && is_back(it))
    }

    pub(super) fn of_flights(&self) -> Sense {
        let (term, next) = (self.term(), self.next());
        let is_before = |words: &[&str]| self.touching().is_some_and(|it| it.is_among(words));
        let is_undirected = !self.has_moment() && !self.has_word(Word::From);
        let is_of_an_aircraft = (self.names("tail") || self.is_headed("aircraft")) && !self.names("flight");
        let is_of_flights = self.is_of_flights() || (self.is_by_time() && self.head().is_none());
        let asks_of_all =
            self.said[0].is_among(&["is", "are", "has", "have", "did"]) && self.says(&["all", "everything"]);
        let delayed = Term::Is(Tested { field: "delay", test: Test::Above, values: vec!["0".to_owned()] });
        Some(match term {
            _ if self.is_written(&["in flight"]) && matches!(next, Term::Name("flight", _)) => vec![],
            _ if self.is_written(&["full"]) => return self.full(),
            // "The next flight out", "the last thing into Hamburg".
            Term::Unknown
                if self.is_written(&["out"])
                    && self.is_by_time()
                    && is_undirected
                    && matches!(next, Term::Filler | Term::Period(_)) =>
            {
                vec![Term::Moment("start")]
            }
            // "The next five in at Frankfurt".
            Term::Word(Word::At)
                if self.is_written(&["in"])
                    && self.is_by_time()
                    && !self.has_moment()
                    && matches!(next, Term::Filler | Term::Word(Word::At | Word::From)) =>
            {
                vec![Term::Word(Word::Fly), Term::Moment("end")]
            }
            Term::Unknown
                if self.is_written(&["off"])
                    && self.has_word(Word::When)
                    && matches!((self.before(), next), (Term::Name("flight", _), Term::Filler)) =>
            {
                vec![Term::Moment("start")]
            }
            Term::Unknown
                if self.is_written(&["thing"])
                    && self.is_by_time()
                    && matches!(next, Term::Word(Word::From | Word::To)) =>
            {
                vec![]
            }
            // "What is D-AZZA doing now?"
            Term::Word(Word::Fly)
                if self.is_written(&["doing"])
                    && self.head().is_none()
                    && self.names("tail")
                    && *next == Term::Period(Period::Now) =>
            {
                vec![Term::Word(Word::Where)]
            }
            Term::Word(Word::For) if self.is_by_time() && matches!(next, Term::Place(_)) && is_undirected => {
                vec![Term::Word(Word::To)]
            }
            // "The next out of FRA for Hamburg".
            Term::Word(Word::For)
                if self.is_by_time()
                    && matches!((self.before(), next), (Term::Place(_), Term::Place(_)))
                    && self.earlier().nth(1) == Some(&Term::Word(Word::From))
                    && !self.has_word(Word::To) =>
            {
                vec![Term::Word(Word::To)]
            }
            // "When is D-AZZC next in Munich?"
            Term::Word(Word::At) if self.names("tail") && *self.before() == Term::Word(Word::Next) && is_undirected => {
                vec![Term::Word(Word::Fly), Term::Moment("end"), Term::Word(Word::To)]
            }
            Term::Word(Word::Work) if self.names("flight") && !self.has_moment() => vec![Term::Word(Word::Fly)],
            Term::Word(Word::To) if self.is_written(&["into"]) && is_of_flights && is_undirected => match self.head() {
                Some(_) => vec![term.clone(), Term::Moment("end")],
                None => vec![Term::Moment("end"), term.clone()],
            },
            // "When is the Lisbon flight due back?"
            Term::Place(_)
                if is_before(&["flight"])
                    && self.comes_back()
                    && !matches!(self.before(), Term::Word(Word::From | Word::To) | Term::Place(_)) =>
            {
                vec![Term::Word(Word::From), term.clone()]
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
            _ if tests(term, "missed")
                && !self.connects()
                && !self.said[self.at].words.to_lowercase().starts_with("mis") =>
            {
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
