//! Words whose sense depends on the others. One that gets no sense here stays as it is, and the parser asks about it.

mod numbers;
mod of_crew;
mod of_flights;
mod of_passengers;
mod of_reserves;
mod of_the_shift;
mod of_time;
mod rotations;
mod small_words;

use super::Reader;
use super::grammar::Subject;
use super::terms::Said;
use super::vocabulary::{Term, Tested, Word};
use crate::plan::Test;

/// What a term stands for here. No terms at all means that it adds nothing.
type Sense = Option<Vec<Term>>;

fn is(field: &'static str, values: &[&str]) -> Term {
    Term::Is(Tested { field, test: Test::Is, values: values.iter().map(|it| (*it).to_owned()).collect() })
}

fn tests(term: &Term, field: &str) -> bool {
    matches!(term, Term::Is(tested) if tested.field == field)
}

fn is_standby(term: &Term) -> bool {
    matches!(term, Term::Is(tested) if tested.is_standby())
}

fn is_subject(term: &Term, names: &[&str]) -> bool {
    matches!(term, Term::Subject(subject) if names.contains(&subject.name))
}

/// One term among the others of its question.
struct Around<'a> {
    reader: &'a Reader<'a>,
    said: &'a [Said],
    at: usize,
}

impl Around<'_> {
    fn term(&self) -> &Term {
        &self.said[self.at].term
    }

    fn is_written(&self, words: &[&str]) -> bool {
        self.said[self.at].is_among(words)
    }

    fn has(&self, test: impl Fn(&Term) -> bool) -> bool {
        self.said.iter().any(|it| test(&it.term))
    }

    fn has_word(&self, word: Word) -> bool {
        self.has(|it| *it == Term::Word(word))
    }

    fn has_test(&self, field: &str) -> bool {
        self.has(|it| tests(it, field))
    }

    fn has_moment(&self) -> bool {
        self.has(|it| matches!(it, Term::Moment(_)))
    }

    fn mentions(&self, subjects: &[&str]) -> bool {
        self.has(|it| is_subject(it, subjects))
    }

    fn names(&self, field: &str) -> bool {
        self.has(|it| matches!(it, Term::Name(own, _) if *own == field))
    }

    fn connects(&self) -> bool {
        self.mentions(&["connections"]) || self.has_word(Word::Connect)
    }

    fn says(&self, words: &[&str]) -> bool {
        self.said.iter().any(|it| it.is_among(words))
    }

    /// Nearest first, and without fillers, like `later`.
    fn earlier(&self) -> impl Iterator<Item = &Term> {
        self.said[..self.at].iter().rev().map(|it| &it.term).filter(|it| **it != Term::Filler)
    }

    fn later(&self) -> impl Iterator<Item = &Term> {
        self.said[self.at + 1..].iter().map(|it| &it.term).filter(|it| **it != Term::Filler)
    }

    fn before(&self) -> &Term {
        self.earlier().next().unwrap_or(&Term::Filler)
    }

    fn next(&self) -> &Term {
        self.later().next().unwrap_or(&Term::Filler)
    }

    /// The very next, even a filler.
    fn touching(&self) -> Option<&Said> {
        self.said.get(self.at + 1)
    }

    fn head(&self) -> Option<&'static Subject> {
        self.said.iter().find_map(|it| if let Term::Subject(subject) = it.term { Some(subject) } else { None })
    }

    fn is_headed(&self, name: &str) -> bool {
        self.head().is_some_and(|head| head.name == name)
    }

    /// What is late or cancelled is a flight, unless something else is named.
    fn is_of_flights(&self) -> bool {
        let is_disrupted = self.has_test("delay") || self.has_test("cancelled");
        self.is_headed("flights") || (self.head().is_none() && is_disrupted && !self.names("tail"))
    }

    fn sense(&self) -> Sense {
        let readings = [
            Self::of_a_load,
            Self::of_blame,
            Self::of_a_reason,
            Self::of_a_night_stop,
            Self::of_the_shift,
            Self::of_crew,
            Self::of_passengers,
            Self::of_an_hour,
            Self::of_time,
            Self::of_flights,
            Self::of_reserves,
            Self::of_a_small_word,
        ];
        readings.iter().find_map(|reading| reading(self))
    }
}

impl Reader<'_> {
    pub(super) fn in_context(&self, mut said: Vec<Said>, assumed: &mut Vec<String>) -> Vec<Said> {
        self.name_numbers(&mut said, assumed);
        rotations::follow_the_line(&mut said);
        let sensed = |at: usize| {
            let terms = Around { reader: self, said: &said, at }.sense().unwrap_or_else(|| vec![said[at].term.clone()]);
            let (terms, words) = (if terms.is_empty() { vec![Term::Filler] } else { terms }, &said[at].words);
            terms.into_iter().map(move |term| Said { term, words: words.clone() })
        };
        (0..said.len()).flat_map(sensed).collect()
    }
}
