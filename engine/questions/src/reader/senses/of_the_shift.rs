//! A controller's clipped ways of speaking: "the next Rome", "just landed", "the latest delay".

use super::{Around, Sense, is, is_subject, tests};
use crate::plan::Test;
use crate::reader::grammar::{CHANGES, CONNECTIONS, FLIGHTS};
use crate::reader::periods::Period;
use crate::reader::terms::Said;
use crate::reader::vocabulary::{Term, Vague, Word};

const HOW_RECENTLY: &str = "How recently: in the last 15 minutes, or the last hour?";

impl Around<'_> {
    /// "The Lisbon" and "the next Rome" are flights.
    fn is_a_flights_name(&self) -> bool {
        let is_chosen = matches!(self.before(), Term::Word(Word::Next | Word::Last) | Term::Rank(_, Some("moment")));
        let is_timing = |it: &&Said| matches!(it.term, Term::Period(Period::Hours(..)));
        let before = self.earlier().find(|it| !matches!(it, Term::Period(Period::Hours(..)))).unwrap_or(&Term::Filler);
        let is_aboard = matches!(&self.said[..self.at], [.., on, _] if on.is_among(&["on"]));
        let is_definite = (self.said[..self.at].iter().rfind(|it| !is_timing(it)))
            .is_some_and(|it| it.words.rsplit(' ').next().is_some_and(|it| it.eq_ignore_ascii_case("the")))
            && (is_aboard
                || tests(before, "missed")
                || matches!(
                    before,
                    Term::Filler
                        | Term::Subject(_)
                        | Term::Field(_)
                        | Term::Word(Word::When | Word::Who | Word::Where | Word::Count)
                ));
        let ends_its_phrase = match self.touching().map(|it| &it.term) {
            Some(Term::Word(Word::Fly)) => self.has_moment() || self.at + 2 == self.said.len(),
            Some(Term::Is(_)) => self.later().all(|it| !matches!(it, Term::Subject(_))),
            Some(Term::Filler) => self.touching().is_some_and(|it| it.is_among(&["is", "was", "has", "been"])),
            // A comma.
            Some(Term::Word(Word::And)) => !matches!(self.later().nth(1), Some(Term::Place(_))),
            other => matches!(other, None | Some(Term::Period(_))),
        };
        (is_chosen || is_definite)
            && ends_its_phrase
            && !self.mentions(&[
                "flights",
                "curfews",
                "notices",
                "airports",
                "maintenance",
                "alternates",
                "stranded",
                "changes",
            ])
            && !self.is_written(&["azores"])
    }

    /// The kind of change in "the latest delay", which is the one last reported.
    fn latest_change(&self) -> Option<&'static str> {
        let words = &self.said[self.at].words;
        let before = self.said[..self.at].iter().rfind(|it| it.words != *words)?;
        let is_latest = matches!(before.term, Term::Word(Word::Last) | Term::Rank(true, Some("moment")));
        let kind = ["delay", "cancellation", "diversion", "swap"].into_iter().find(|it| self.is_written(&[it]));
        kind.filter(|_| is_latest && !self.has(|it| matches!(it, Term::Name(..))))
    }

    /// "How much duty time has CP10 got left?"
    fn asks_for_a_margin(&self) -> bool {
        (self.names("crew_id") || self.mentions(&["crew"]))
            && self.said.iter().any(|it| it.term == Term::Unknown && it.is_among(&["left"]))
            && self.has(|it| matches!(it, Term::Field("duty_minutes" | "fdp_minutes")))
    }

    /// A slot with a time or a trouble beside it is being reported.
    fn only_looks_up(&self) -> bool {
        self.said.iter().all(|it| match &it.term {
            Term::Word(word) => [Word::For, Word::From, Word::To, Word::Of, Word::When, Word::Count].contains(word),
            Term::Filler | Term::Name("flight", _) | Term::Place(_) | Term::Period(Period::Days(..)) => true,
            term => is_subject(term, &["slots", "flights"]),
        })
    }

    pub(super) fn of_the_shift(&self) -> Sense {
        let (term, next) = (self.term(), self.next());
        let is_timed =
            self.has_moment() || self.has(|it| matches!(it, Term::Period(_) | Term::Unit(_) | Term::Clock(_)));
        let is_measured = self.has(|it| matches!(it, Term::Field(_) | Term::Rank(..)));
        let is_present =
            !is_timed && !is_measured && !self.has_word(Word::When) && self.says(&["is", "are", "whats", "who"]);
        let is_a_verb =
            |it: &Said| it.term == Term::Word(Word::Fly) || it.words.starts_with("been") || it.words.ends_with("ed");
        let counts_by_place = self.mentions(&["stranded"])
            && self.has_word(Word::Count)
            && matches!(self.said, [.., and, place] if and.is_among(&["and"]) && place.is_among(&["where"]));
        if let Some(kind) = self.latest_change() {
            return Some(if *term == Term::Subject(FLIGHTS) {
                vec![]
            } else {
                vec![is("kind", &[kind]), Term::Subject(CHANGES)]
            });
        }
        Some(match term {
            Term::Place(codes) if codes.len() == 1 && self.is_a_flights_name() => {
                let way = if self.has(|it| *it == Term::Moment("end")) { Word::From } else { Word::To };
                let is_missed = tests(self.before(), "missed");
                let flight = if is_missed { Term::Word(Word::Connect) } else { Term::Subject(FLIGHTS) };
                vec![Term::Word(way), term.clone(), flight, Term::Filler]
            }
            Term::Word(Word::Only)
                if self.is_written(&["just"]) && self.at > 0 && self.touching().is_some_and(is_a_verb) =>
            {
                vec![Term::Vague(Vague { field: "period", test: Test::Is, question: HOW_RECENTLY })]
            }
            Term::Word(Word::Fly)
                if is_present
                    && self.is_written(&["flying"])
                    && is_subject(self.before(), &["aircraft"])
                    && *next == Term::Filler
                    && !self.has(|it| matches!(it, Term::Place(_) | Term::Word(Word::Where))) =>
            {
                vec![is("status", &["airborne"])]
            }
            Term::Subject(_)
                if is_present
                    && self.is_written(&["maintenance", "hangar"])
                    && *self.before() == Term::Word(Word::At) =>
            {
                vec![term.clone(), Term::Period(Period::Now)]
            }
            _ if tests(term, "cause")
                && self.is_written(&["medical", "medicals"])
                && (self.has_test("expired")
                    || self.has(|it| matches!(it, Term::Moment("expires") | Term::Field("expires")))) =>
            {
                vec![Term::Unclear(
                    "Qualifications have the airline's own names. Could you ask which qualifications expire?"
                        .to_owned(),
                )]
            }
            // "Is CP10 off tomorrow?" is answered by the duties.
            Term::Unknown
                if self.is_written(&["off"])
                    && matches!((self.before(), next), (Term::Name("crew_id", _), Term::Period(_))) =>
            {
                vec![Term::Word(Word::Work)]
            }
            Term::Unknown if self.is_written(&["waiting"]) && self.mentions(&["tickets"]) && *next == Term::Filler => {
                vec![is("status", &["escalated"])]
            }
            Term::Field("duty_minutes" | "fdp_minutes") if self.asks_for_a_margin() => vec![Term::Field("margin")],
            _ if self.is_written(&["left", "how much"]) && self.asks_for_a_margin() => vec![],
            Term::Word(Word::And) if counts_by_place && *next == Term::Word(Word::Where) => vec![],
            Term::Word(Word::Where) if counts_by_place => vec![Term::Word(Word::Per), Term::Field("airport")],
            Term::Period(Period::Always)
                if self.is_written(&["everything"])
                    && self.head().is_none()
                    && matches!(next, Term::Word(Word::From | Word::To)) =>
            {
                vec![Term::Subject(FLIGHTS)]
            }
            Term::Unknown if self.is_written(&["urgent"]) && self.mentions(&["tickets"]) => {
                vec![is("priority", &["urgent"])]
            }
            // "Three hours plus".
            Term::Word(Word::And)
                if self.is_written(&["plus"])
                    && matches!(self.before(), Term::Unit(_) | Term::Number(_))
                    && (matches!(next, Term::Filler | Term::Period(_)) || tests(next, "delay")) =>
            {
                vec![Term::Word(Word::OrMore)]
            }
            _ if is_subject(term, &["slots"]) && !self.only_looks_up() => vec![Term::Unknown],
            // "D-AZZB's day".
            Term::Unit(_) if self.is_written(&["day"]) && matches!(self.before(), Term::Name(..)) => {
                vec![Term::Period(Period::Days(self.reader.today, self.reader.today))]
            }
            Term::Word(Word::Connect)
                if self.is_written(&["misconnects"]) && self.earlier().nth(1) == Some(&Term::Word(Word::Count)) =>
            {
                vec![Term::Subject(CONNECTIONS)]
            }
            // The biggest group needs no least size.
            Term::Vague(Vague { field: "passengers", .. }) if *self.before() == Term::Rank(true, Some("size")) => {
                vec![]
            }
            _ => return None,
        })
    }
}
