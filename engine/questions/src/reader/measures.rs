//! The parser's part for figures: what is ranked by, sorted by or compared with an amount.

use super::Doubt;
use super::grammar;
use super::nouns::{field_of, noun_of};
use super::parse::Parser;
use super::request::{About, Measure, Noun, Rank};
use super::vocabulary::{Amount, Term, Tested, Word};
use crate::plan::{Aggregate, Test};

const LONGEST_LIST: f64 = 10_000.0;

impl Parser {
    /// The noun that follows, past its adjectives, with any "total" or "average" before it.
    fn measure_after(&mut self, from: usize, past_fillers: bool) -> Option<(usize, Measure)> {
        let is_passed = |term: &Term| match term {
            Term::Filler | Term::Word(Word::Count | Word::Of) | Term::Total(_) => past_fillers,
            other => matches!(other, Term::Is(_) | Term::Moment(_) | Term::Word(Word::Connect | Word::Fly)),
        };
        let mut at = (from + 1..self.said.len()).find(|at| !is_passed(self.term(*at)))?;
        while matches!(self.term(at), Term::Subject(_))
            && !self.said[at].is_plural()
            && noun_of(self.term(at + 1)).is_some()
        {
            at += 1;
        }
        let noun = noun_of(self.term(at)).filter(|noun| !matches!(noun, Noun::Field(field) if !grammar::is_figure(field) && past_fillers && !self.has_noun()))?;
        let total =
            (from + 1..at).find_map(|at| if let Term::Total(total) = *self.term(at) { Some(total) } else { None });
        Some((at, Measure { noun, aggregate: total }))
    }

    /// A subject that is measured stays in the list, as a mention. The rest of the measure is used up.
    fn use_measure(&mut self, at: usize) {
        for place in self.at + 1..=at {
            if matches!(self.term(place), Term::Field(_) | Term::Total(_) | Term::Word(Word::Count)) {
                self.take(place);
            }
        }
    }

    pub fn rank(&mut self, descending: bool, own: Option<&'static str>) -> Result<(), Doubt> {
        if self.negation.is_some() || self.request.rank.is_some_and(|rank| rank.by.is_some()) {
            return self.lost();
        }
        let found = self.measure_after(self.at, true).filter(|(at, measure)| match (own, measure.noun) {
            (None, _) => true,
            (Some("duration" | "size"), Noun::Field(field)) => grammar::is_figure(field),
            // "The largest number of flights".
            (Some("size"), _) => (self.at..*at).any(|at| *self.term(at) == Term::Word(Word::Count)),
            _ => false,
        });
        let extreme = if descending { Aggregate::Max } else { Aggregate::Min };
        // The aircraft of "the fullest flight" is not the one that is fullest on average.
        let is_of_one =
            self.said.get(self.at + 1).is_some_and(|it| it.term == Term::Subject(grammar::FLIGHTS) && !it.is_plural());
        let by = match (found, own) {
            (Some((at, measure)), _) => {
                // "The biggest delay" is one delay, and not a sum.
                let is_one = own == Some("duration") || (own == Some("size") && self.said[at].is_among(&["delay"]));
                self.use_measure(at);
                Some(Measure { aggregate: measure.aggregate.or(is_one.then_some(extreme)), ..measure })
            }
            (None, Some(name)) => Some(match grammar::subject_named(name) {
                Some(subject) => Measure { noun: Noun::Subject(subject), aggregate: None },
                None => Measure {
                    noun: Noun::Field(name),
                    aggregate: Some(extreme).filter(|_| is_of_one || !["delay", "cost", "load_factor"].contains(&name)),
                },
            }),
            (None, None) => None,
        };
        let is_sorting = self.request.rank.is_some_and(|rank| rank.is_sorting);
        self.request.rank = Some(Rank { descending, by, is_adjective: own.is_some() && found.is_none(), is_sorting });
        Ok(())
    }

    pub fn order(&mut self, word: Word) -> Result<(), Doubt> {
        let usual = Rank { descending: true, by: None, is_adjective: word == Word::Top, is_sorting: word != Word::Top };
        let rank = self.request.rank.get_or_insert(usual);
        match word {
            Word::Ascending | Word::Descending => {
                (rank.descending, rank.is_adjective) = (word == Word::Descending, true)
            }
            Word::Sort if self.said[self.at].words.ends_with("of") => return self.by(),
            _ => {}
        }
        Ok(())
    }

    /// "By" orders after "top" or "sorted", groups before a noun, and otherwise says nothing.
    pub fn by(&mut self) -> Result<(), Doubt> {
        let next = self.after(self.at);
        let is_named = matches!(self.term(next + 1), Term::Name(..));
        let found = match noun_of(self.term(next)) {
            Some(noun @ Noun::Field(_)) => Some((next, Measure { noun, aggregate: None })),
            _ => self.measure_after(self.at, true).filter(|_| !is_named),
        };
        match (found, self.request.rank) {
            (Some((at, measure)), Some(rank))
                if rank.by.is_none() || (rank.is_adjective && self.request.groups.is_empty()) =>
            {
                let is_figure = !matches!(measure.noun, Noun::Field(field) if !grammar::is_figure(field));
                let descending = rank.descending && (is_figure || !rank.is_sorting || rank.is_adjective);
                // "The shortest by distance" is still about one flight, and not about their sum.
                let extreme = rank
                    .by
                    .and_then(|by| by.aggregate)
                    .filter(|_| matches!(measure.noun, Noun::Field("distance" | "duration")));
                let measure = Measure { aggregate: measure.aggregate.or(extreme), ..measure };
                self.use_measure(at);
                self.request.rank = Some(Rank { by: Some(measure), descending, ..rank });
            }
            (Some((at, _)), _) if at == next || matches!(self.term(next), Term::Subject(_)) => self.grouping = true,
            _ => {}
        }
        Ok(())
    }

    /// "Are there 2 spares?" wants them counted, and "the two cancelled flights" are however many there are.
    fn only_expects(&mut self, is_bare: bool) -> bool {
        let is_ranked = |it: &Term| matches!(it, Term::Rank(..) | Term::Word(Word::Top | Word::Next | Word::Last));
        let is_counted =
            matches!(self.measure_after(self.at, false), Some((_, Measure { noun: Noun::Subject(_), .. })));
        if !is_counted || self.said.iter().any(|it| is_ranked(&it.term)) {
            return false;
        }
        let asks_whether = ["is", "are", "do", "does", "have", "has", "did", "were", "there", "we"]
            .iter()
            .any(|word| self.said[0].words.split(' ').next().is_some_and(|it| it.eq_ignore_ascii_case(word)));
        let is_known = self.said[..self.at].last().is_some_and(|it| it.is_among(&["the", "which", "our"]));
        let is_expected = asks_whether && !self.has_noun() && self.negation.is_none();
        self.request.counts |= is_expected;
        is_expected || (is_bare && is_known)
    }

    pub fn amount(&mut self, amount: Amount) -> Result<(), Doubt> {
        let is_bare = amount.test.is_none() && amount.unit.is_none();
        if amount.unit.is_none() && self.only_expects(is_bare) {
            return Ok(());
        }
        let is_place = matches!(
            self.before(self.at),
            Term::Rank(..) | Term::Word(Word::Top | Word::Ascending | Word::Next | Word::Last)
        );
        let leads = !self.has_noun()
            && self.open_figure.is_none()
            && !matches!(self.term(self.at + 1), Term::Field(field) if grammar::holds(field) == "count")
            && self.said[self.at..].iter().any(|it| noun_of(&it.term).is_some());
        if is_bare && (is_place || leads || matches!(self.term(self.at + 1), Term::Rank(..))) {
            let value = amount.values[0];
            if self.request.limit.is_some() || value.fract() != 0.0 || !(1.0..=LONGEST_LIST).contains(&value) {
                return self.lost();
            }
            self.request.limit = Some(value as u32);
            return Ok(());
        }
        let next = self.after(self.at);
        let measured = self.measure_after(self.at, amount.unit.is_some()).filter(|(_, measure)| match measure.noun {
            Noun::Field(field) => amount.fits(field) || (amount.unit.is_none() && !grammar::is_figure(field)),
            Noun::Subject(subject) => subject.measure.map_or(amount.unit.is_none(), |field| amount.fits(field)),
        });
        let earlier = self.said[..self.at].iter().rev().take(5).find_map(|said| match &said.term {
            Term::Field(field) | Term::Is(Tested { field, .. }) => Some(*field),
            Term::Vague(vague) => Some(vague.field),
            _ => None,
        });
        let later = field_of(self.term(next)).filter(|field| *field == "delay" && amount.fits(field));
        let open = self.open_figure.filter(|_| !self.has_noun());
        let field = match measured {
            Some((at, measure)) if later.is_none() => {
                self.use_measure(at);
                match self.own_column(measure.noun) {
                    Some(field) if matches!(measure.noun, Noun::Subject(_)) => {
                        self.take(at);
                        field
                    }
                    Some(field) => field,
                    None if self.request.having.is_some()
                        || self.negation.is_some()
                        || self.joiner == Some(Word::Or) =>
                    {
                        return self.lost();
                    }
                    None => {
                        self.request.having = Some((measure, amount));
                        return Ok(());
                    }
                }
            }
            _ => {
                // "In 2 hours" and "for 2 hours" are no flight's length.
                let is_timing = matches!(self.before(self.at), Term::Word(Word::At | Word::For))
                    && amount.usual_field() == Some("duration");
                let usual = amount.usual_field().filter(|_| !is_timing);
                let fields = [later, earlier, amount.field, open.map(|it| it.0), usual];
                let Some(field) = fields.into_iter().flatten().find(|field| amount.fits(field)) else {
                    return self.lost();
                };
                field
            }
        };
        // "Delayed by under an hour" is still delayed.
        let adds = field == "delay" && open.is_none() && matches!(amount.test, Some(Test::Below | Test::AtMost));
        if later.is_some() && !adds {
            self.take(next);
        }
        if !adds && self.supersede(field) {
            self.negation = Some(Word::Non);
        }
        // Whoever needs 40 free seats can do with more.
        let usual = if field == "empty_seats" && amount.values[0] > 0.0 { Test::AtLeast } else { Test::Is };
        let usual = open.filter(|it| it.0 == field).map_or(usual, |it| it.1);
        self.condition(About::Value(amount.of(field, usual)))
    }

    /// The field that holds this measure for each row of the subject in hand, if no adding up is needed.
    fn own_column(&self, noun: Noun) -> Option<&'static str> {
        let table = self.current.map(|subject| subject.tables[0]);
        match noun {
            Noun::Field(field) if !grammar::is_figure(field) => None,
            Noun::Field(field) if grammar::usual_aggregate(field) != Some(Aggregate::Sum) || !self.has_noun() => {
                Some(field)
            }
            Noun::Field(field) if field == "weight" && table == Some("legs") => Some("cargo_kg"),
            Noun::Field(field) => grammar::column(table?, field).map(|_| field),
            Noun::Subject(subject) => {
                let narrows = |term: &Term| match term {
                    Term::Word(Word::Connect) => true,
                    Term::Subject(other) => *other == grammar::CONNECTIONS,
                    other => field_of(other).and_then(grammar::home).is_some_and(|home| home.tables == subject.tables),
                };
                let is_narrowed = table? != subject.tables[0] && self.said.iter().any(|it| narrows(&it.term));
                subject.column_in(table?).filter(|_| !is_narrowed)
            }
        }
    }
}
