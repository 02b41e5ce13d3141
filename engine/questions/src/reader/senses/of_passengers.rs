//! What is said of passengers: the flight that they come off, and where the stranded are going.

use super::{Around, Sense, is, is_subject, tests};
use crate::plan::{Aggregate, Test};
use crate::reader::grammar::FLIGHTS;
use crate::reader::terms::Said;
use crate::reader::vocabulary::{Term, Unit, Word};

impl Around<'_> {
    fn has_an_object(&self) -> bool {
        self.touching().is_some_and(|it| it.is_among(&["the"]) || matches!(it.term, Term::Name(..)))
    }

    /// A load that is compared is a measure, and not the thing asked for. With no percentage it could be either measure.
    pub(super) fn of_a_load(&self) -> Sense {
        let words = &self.said[self.at].words;
        let is_counted = |it: &Said| it.term == Term::Word(Word::Count) && it.words == *words;
        let start = (self.at.saturating_sub(1)..=self.at).find(|at| is_counted(&self.said[*at]))?;
        if !is_subject(&self.said.get(start + 1).filter(|it| it.words == *words)?.term, &["passengers"]) {
            return None;
        }
        let is_of_an_amount = |it: &&Term| {
            matches!(
                it,
                Term::Number(_)
                    | Term::Compare(..)
                    | Term::Unit(Unit("percent", _))
                    | Term::Word(Word::OrMore | Word::OrLess | Word::Between | Word::And | Word::Of)
            )
        };
        let before = self.said[..start].iter().rev().map(|it| &it.term).take_while(is_of_an_amount);
        let after = self.said[start + 2..].iter().filter(|it| !it.is_among(&["is", "are"])).map(|it| &it.term);
        let beside = Vec::from_iter(before.chain(after.take_while(is_of_an_amount)));
        let term = match () {
            () if *words == "load" && self.earlier().any(|it| *it == Term::Total(Aggregate::Average)) => {
                Term::Field("load_factor")
            }
            () if beside.iter().any(|it| matches!(it, Term::Unit(_))) && words.to_lowercase().contains("load") => {
                Term::Field("load_factor")
            }
            () if beside.iter().any(|it| {
                matches!(it, Term::Unit(_) | Term::Compare(..) | Term::Word(Word::OrMore | Word::OrLess))
            }) =>
            {
                Term::Unknown
            }
            () => return None,
        };
        Some(if self.at == start { vec![term] } else { vec![] })
    }

    pub(super) fn of_passengers(&self) -> Sense {
        let (term, is_stranded) = (self.term(), self.mentions(&["stranded"]));
        let is_before_a_flight = matches!(self.next(), Term::Name("flight", _));
        let is_before_an_amount = matches!(self.next(), Term::Number(_) | Term::Compare(..));
        let words = self.said[self.at].words.to_lowercase();
        let asks_whither =
            is_stranded && self.has_word(Word::Where) && self.has_word(Word::Fly) && !self.has_word(Word::From);
        Some(match term {
            Term::Word(Word::Where) if asks_whither => vec![Term::Field("destination")],
            Term::Word(Word::Fly | Word::To) | Term::Moment(_)
                if asks_whither && !matches!(self.next(), Term::Place(_)) =>
            {
                vec![]
            }
            Term::Unknown if asks_whither && self.is_written(&["need", "want"]) => vec![],
            Term::Word(Word::For) if is_stranded && matches!(self.next(), Term::Place(_)) => vec![Term::Word(Word::To)],
            // Whoever misses ZZ412 was to go on with it.
            _ if tests(term, "missed") && is_before_a_flight && self.has_an_object() => {
                vec![term.clone(), Term::Word(Word::Connect), Term::Word(Word::To)]
            }
            // Passengers are fed too, and flights come in groups.
            Term::Word(Word::Connect) if words.starts_with("feed") && !self.names("flight") => vec![Term::Unknown],
            Term::Word(Word::Of)
                if words.contains(' ') && *self.before() == Term::Field("passengers") && !is_before_an_amount =>
            {
                vec![Term::Unknown]
            }
            // "Room for 4".
            Term::Word(Word::For)
                if *self.before() == Term::Field("empty_seats") && matches!(self.next(), Term::Number(..100.0)) =>
            {
                vec![Term::Compare(Test::AtLeast, None)]
            }
            _ if is_subject(term, &["passengers"])
                && matches!(
                    Vec::from_iter(self.earlier().take(3))[..],
                    [Term::Number(..100.0), Term::Word(Word::For), Term::Field("empty_seats")]
                ) =>
            {
                vec![]
            }
            // "How many left on ZZ412?"
            _ if self.is_written(&["left"])
                && !self.has(|it| matches!(it, Term::Subject(_) | Term::Field(_)))
                && self.has_word(Word::Count)
                && self.touching().is_some_and(|it| it.is_among(&["on", "left"]))
                && self.says(&["on"])
                && (self.names("flight") || self.has(|it| matches!(it, Term::Place(_)))) =>
            {
                vec![Term::Unclear("Do you mean the seats that are left, or the flights that have left?".to_owned())]
            }
            // A flight "with seats" has free ones.
            Term::Field("seats")
                if self.is_written(&["seats"])
                    && self.said[..self.at].last().is_some_and(|it| it.is_among(&["with", "have", "has", "got"]))
                    && !self.mentions(&["aircraft"])
                    && !matches!(self.next(), Term::Number(_) | Term::Compare(..) | Term::Word(Word::Between))
                    && (self.is_headed("flights") || self.is_by_time() || self.names("flight")) =>
            {
                vec![Term::Field("empty_seats")]
            }
            // "Will they make their connections?" is answered by those who will not.
            Term::Filler if self.is_written(&["make", "makes", "made"]) && (self.connects() || is_before_a_flight) => {
                match self.said[0].is_among(&["will", "do", "does", "did", "are"]) {
                    _ if is_before_a_flight || self.has_word(Word::Not) => vec![Term::Unknown],
                    true => vec![is("missed", &["true"])],
                    false => vec![is("missed", &["false"])],
                }
            }
            // "Stranded passengers, where are they?"
            Term::Word(Word::It) if is_stranded && *self.before() == Term::Word(Word::Where) => vec![],
            Term::Unknown if self.is_written(&["off"]) && is_before_a_flight && (is_stranded || self.connects()) => {
                vec![]
            }
            // "Stranded by the ZZ183 cancellation".
            _ if is_stranded && self.names("flight") && self.is_written(&["cancellation"]) => {
                Vec::from_iter(tests(term, "cancelled").then(|| term.clone()))
            }
            // "On ZZ412 or ZZ413, each".
            Term::Word(Word::Per) if *self.next() == Term::Filler && self.names("flight") => {
                vec![term.clone(), Term::Subject(FLIGHTS)]
            }
            // "How is ZZ210 booked?"
            Term::Unknown
                if self.is_written(&["how", "hows"]) && is_before_a_flight && self.says(&["booked", "loaded"]) =>
            {
                match self.has_word(Word::Count) {
                    true => vec![],
                    false => vec![Term::Field("load_factor"), Term::Word(Word::And), Term::Field("passengers")],
                }
            }
            _ => return None,
        })
    }
}
