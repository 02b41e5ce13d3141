//! The parser's part for nouns: what is asked for, grouped by or only mentioned.

use super::Doubt;
use super::grammar::{self, AIRPORTS, Subject};
use super::parse::Parser;
use super::request::{About, Noun};
use super::terms::Said;
use super::vocabulary::{Term, Tested, Word};
use crate::plan::Test;

pub(super) fn noun_of(term: &Term) -> Option<Noun> {
    match term {
        Term::Subject(subject) => Some(Noun::Subject(subject)),
        Term::Field(field) => Some(Noun::Field(field)),
        _ => None,
    }
}

/// The field that a condition's term tests.
pub(super) fn field_of(term: &Term) -> Option<&'static str> {
    match term {
        Term::Is(Tested { field, .. }) | Term::Name(field, _) => Some(field),
        _ => None,
    }
}

impl Parser {
    pub(crate) fn has_noun(&self) -> bool {
        self.request.head.is_some() || !self.request.wanted.is_empty()
    }

    fn group(&mut self, noun: Noun) -> Result<(), Doubt> {
        self.request.groups.push(noun);
        let next = self.after(self.at);
        self.grouping = *self.term(next) == Term::Word(Word::And) && noun_of(self.term(self.after(next))).is_some();
        if self.grouping {
            self.take(next);
        }
        self.joiner = None;
        Ok(())
    }

    /// In "live animals today, which flights?" the subject that came first only narrows this one.
    fn is_asked_late(&self, subject: &Subject) -> bool {
        let asks = |it: &Said| {
            it.is_among(&["which", "what", "whats", "what's", "what’s"]) || it.term == Term::Word(Word::Who)
        };
        let is_passed = |it: &Said| {
            matches!(it.term, Term::Is(_) | Term::Place(_) | Term::Moment(_) | Term::Word(Word::Of))
                || (subject == grammar::CREW && it.is_among(&["is", "are"]))
                || it.is_among(&["the", "our"])
        };
        let Some(at) = self.said[..self.at].iter().rposition(|it| !is_passed(it)) else { return false };
        // "List the flights which captains from Munich fly".
        let is_relative = (self.said[at].term == Term::Word(Word::Who) && subject != grammar::CREW)
            || (self.said[at].is_among(&["which"])
                && self.said[0].is_among(&["show", "list", "give", "count", "how many"]));
        let before = &self.said[..at];
        asks(&self.said[at])
            && !is_relative
            && self.negation.is_none()
            && self.request.head.is_none_or(|head| head.tables != subject.tables)
            && before.iter().any(|it| noun_of(&it.term).is_some())
            && !before.iter().any(asks)
    }

    pub fn subject(&mut self, subject: &'static Subject) -> Result<(), Doubt> {
        let (next, previous) = (self.term(self.at + 1).clone(), self.before(self.at).clone());
        let is_named = matches!(next, Term::Name(field, _) if grammar::home(field).is_some_and(|home| home.tables == subject.tables));
        let is_an_airport = subject == AIRPORTS && self.at > 0 && matches!(self.term(self.at - 1), Term::Place(_));
        if is_named || is_an_airport {
            return Ok(());
        }
        // In "crew duties" and "cargo weight" the last noun is the one that is meant.
        let is_modifier = noun_of(&next).is_some() && !self.said[self.at].is_plural();
        if is_modifier && matches!(next, Term::Field(_)) && self.grouping {
            return Ok(());
        }
        match () {
            () if is_modifier => {}
            () if self.grouping => return self.group(Noun::Subject(subject)),
            () if !self.has_noun() && self.negation.is_none() => {
                // "The next Paris" is one flight.
                let is_a_place =
                    matches!(previous, Term::Place(_)) && self.said[self.at - 1].words == self.said[self.at].words;
                (self.request.head, self.request.is_plural) =
                    (Some(subject), self.said[self.at].is_plural() && !is_a_place);
                // "Pax on ZZ412?" wants a figure.
                let is_terse = self.said[..self.at]
                    .iter()
                    .all(|it| it.term != Term::Filler || it.is_among(&["but", "please", "pls", "then", "also"]));
                self.request.counts |= is_terse
                    && subject.name == "passengers"
                    && !self.says(&["list", "who"])
                    && self.request.rank.is_none();
            }
            () if self.is_asked_late(subject) => {
                let request = &self.request;
                let has_a_figure =
                    request.total.is_some() || self.said.iter().any(|it| it.term == Term::Word(Word::Count));
                if request.head.is_none()
                    || request.rank.is_some()
                    || has_a_figure
                    || self.says(&["and"]) && self.joiner.is_some()
                {
                    return self.lost();
                }
                (self.request.head, self.request.is_plural) = (Some(subject), self.said[self.at].is_plural());
                self.request.counts = false;
            }
            () if previous == Term::Word(Word::Their) && self.negation.is_none() && subject != grammar::CONNECTIONS => {
                let Some(measure) = subject.measure else { return self.lost() };
                self.request.wanted.push(measure);
                self.joiner = None;
                return Ok(());
            }
            // "Flights to Lisbon: how many passengers?" counts what it says, and "with" would show it beside each.
            () if previous == Term::Word(Word::Count)
                && self.request.head.is_some_and(|head| head != subject)
                && self.request.rank.is_none() =>
            {
                if self.says(&["with", "their", "each"]) || self.request.head.is_some_and(|it| it.measure.is_some()) {
                    return self.lost();
                }
                self.request.head = Some(subject);
            }
            // "Flights and passengers" asks for two things.
            () if self.joiner.is_some()
                && self.current == self.request.head
                && *self.term(self.at.wrapping_sub(1)) != Term::Filler
                && self.negation.is_none() =>
            {
                return self.lost();
            }
            () => {}
        }
        if self.joiner == Some(Word::Or) {
            return self.lost();
        }
        self.joiner = None;
        self.mention(subject);
        Ok(())
    }

    pub fn field(&mut self, field: &'static str) -> Result<(), Doubt> {
        let (next, previous) = (self.term(self.after(self.at)).clone(), self.before(self.at).clone());
        let touching = [self.term(self.at + 1), self.term(self.at.wrapping_sub(1))];
        let only_names = match field {
            "origin" | "destination" | "base" | "route" => touching.iter().any(|it| matches!(it, Term::Place(_))),
            "date" => matches!(touching[0], Term::Period(_)),
            _ => touching.into_iter().any(|it| field_of(it) == Some(field)) && !grammar::is_figure(field),
        };
        let is_tested = match &next {
            Term::Word(Word::Of) => {
                matches!(self.term(self.after(self.after(self.at))), Term::Amount(amount) if amount.fits(field))
            }
            Term::Amount(amount) => {
                amount.fits(field)
                    && (self.has_noun() || amount.test.is_some())
                    && amount.field.is_none_or(|own| own == field || own == "duration")
            }
            Term::Place(_) => self.has_noun() && ["origin", "destination", "base"].contains(&field),
            Term::Period(_) if self.has_noun() && ["start", "end", "expires", "deliver_by"].contains(&field) => {
                self.request.moment = Some(field);
                true
            }
            other => self.has_noun() && field_of(other) == Some(field) && !grammar::is_figure(field),
        };
        let is_shown = self.request.total.is_some()
            || matches!(previous, Term::Word(Word::Their | Word::And | Word::It | Word::Count));
        match () {
            // The cabin has them, and nothing says whether they are free.
            () if field == "premium_seats" && self.request.head == Some(grammar::FLIGHTS) && !is_shown => self.lost(),
            () if self.grouping && !only_names => self.group(Noun::Field(field)),
            () if only_names || is_tested => Ok(()),
            () if grammar::is_optional(field) && self.request.head.is_some() && !is_shown => {
                // Those who need assistance are some of a booking's passengers, and not all of them.
                if field == "assistance"
                    && self.request.head.is_some_and(|it| it.measure.is_some())
                    && self.request.counts
                    && self.negation.is_none()
                {
                    (self.request.head, self.request.wanted) = (None, vec![field]);
                    return Ok(());
                }
                let (test, values) = if grammar::is_figure(field) {
                    (Test::Above, vec!["0".to_owned()])
                } else {
                    (Test::Filled, Vec::new())
                };
                self.condition(About::Value(Tested { field, test, values }))
            }
            () if self.negation.is_some() || self.joiner == Some(Word::Or) => self.lost(),
            () => {
                self.request.is_plural |=
                    !self.has_noun() && self.said[self.at].is_plural() && !grammar::is_figure(field);
                self.request.wanted.push(field);
                self.joiner = None;
                Ok(())
            }
        }
    }
}
