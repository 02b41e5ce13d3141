//! Bare numbers that are names: "pax on 412" is about a flight, and "when does 1001 finish" about a crew member.

use super::{Around, tests};
use crate::reader::grammar::{self, CREW};
use crate::reader::terms::Said;
use crate::reader::vocabulary::{Term, Unit, Word};
use crate::reader::{READ_AS, Reader};

impl Around<'_> {
    /// Nothing beside this number makes it an amount or a time.
    fn stands_alone(&self) -> bool {
        use Word::{Because, Fly, For, Of, When, Where, Who, Work};
        let is_of_journeys = (self.connects() || self.mentions(&["stranded"])) && self.said[self.at].words.len() == 3;
        let asks_why = self.has(|it| matches!(it, Term::Field("reason" | "cause")));
        let follows = |back: usize, words: &[&str]| self.at >= back && self.said[self.at - back].is_among(words);
        let is_loose_before = match self.before() {
            // "How many in business on 412?", "pax on the cancelled 183".
            Term::Is(_) | Term::Word(Word::Count | Word::Connect)
                if follows(1, &["on"]) || (follows(1, &["the"]) && follows(2, &["on"])) =>
            {
                true
            }
            Term::Is(_) | Term::Unit(_) if follows(1, &["did", "does", "will", "is", "was"]) => true,
            // "Cargo kg 412".
            Term::Unit(Unit("kg", _)) => !matches!(self.earlier().nth(1), Some(Term::Number(_))),
            Term::Is(_) if follows(2, &["the"]) && follows(1, &["cancelled", "delayed", "late", "diverted"]) => true,
            Term::Word(Word::And | Word::Or) => matches!(self.earlier().nth(1), None | Some(Term::Name("flight", _))),
            Term::Word(Word::From | Word::To | Word::By) => is_of_journeys,
            // A time has four digits.
            Term::Word(Word::After | Word::Before) => {
                self.said[self.at].words.len() == 3 && (self.mentions(&["aircraft"]) || self.says(&["leg", "sector"]))
            }
            Term::Name("flight", _) => !self.has_test("delay") && !self.has(|it| *it == Term::Field("delay")),
            Term::Word(Word::Not) | Term::Name("tail", _) => asks_why,
            Term::Unknown => {
                (is_of_journeys && self.says(&["off"])) || (asks_why && self.says(&["cancelling", "diverting"]))
            }
            // "What is holding 130?"
            term @ Term::Is(_) => {
                tests(term, "swapped")
                    || tests(term, "missed")
                    || (tests(term, "cancelled") && is_of_journeys)
                    || (asks_why && !self.names("flight"))
            }
            Term::Word(word) => [For, Of, Fly, Work, When, Where, Who, Because].contains(word),
            Term::Field(field) => {
                !grammar::is_figure(field) || self.said[self.at - 1].term == Term::Filler || self.at == 1
            }
            other => matches!(other, Term::Filler | Term::Subject(_) | Term::Moment(_)),
        };
        let counts = match self.touching().map(|it| &it.term) {
            Some(Term::Subject(subject)) => {
                // "The 412 aircraft".
                let is_definite = self.said[..self.at].last().is_some_and(|it| it.is_among(&["the"]))
                    && !self.has(|it| matches!(it, Term::Rank(..)));
                *subject != CREW && self.at > 0 && !is_definite
            }
            Some(Term::Field(field)) => grammar::holds(field) == "count" && (self.at > 0 || *field != "assistance"),
            _ => false,
        };
        let is_measured = matches!(self.next(), Term::Unit(_) | Term::Word(Word::OrMore | Word::OrLess | Word::Utc));
        let is_range = !is_of_journeys
            && *self.next() == Term::Word(Word::To)
            && matches!(self.later().nth(1), Some(Term::Number(_) | Term::Clock(_)));
        is_loose_before && !counts && !is_measured && !is_range
    }
}

impl Reader<'_> {
    pub(super) fn name_numbers(&self, said: &mut [Said], assumed: &mut Vec<String>) {
        for at in 0..said.len() {
            let digits = said[at].words.clone();
            if !matches!(said[at].term, Term::Number(100.0..)) || !(Around { reader: self, said, at }).stands_alone() {
                continue;
            }
            said[at].term = match ["flight", "crew_id"].map(|field| self.name_of(Some(field), &digits)) {
                [Some(Term::Name(_, flight)), Some(_)] => {
                    Term::Gap("name", format!("Do you mean the flight {flight}, or crew member {digits}?"))
                }
                [Some(Term::Name(field, flight)), _] => {
                    assumed.push(format!("{READ_AS}{digits} as {flight}."));
                    Term::Name(field, flight)
                }
                [_, Some(member)] => member,
                _ => continue,
            };
        }
    }
}
