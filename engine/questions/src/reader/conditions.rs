//! The parser's part for conditions: what each describes, how it joins those before, and what a place is to a leg.

use super::Doubt;
use super::grammar::{self, CREW, DUTIES, FLIGHTS, Subject};
use super::parse::Parser;
use super::periods::Period;
use super::request::{About, Clause, Role};
use super::vocabulary::{Term, Vague, Word};
use crate::plan::Test;

impl Parser {
    /// The subject that the term here stands before, as an adjective does.
    fn described(&self) -> Option<&'static Subject> {
        let is_adjective = |term: &&Term| {
            matches!(term, Term::Is(_) | Term::Place(_) | Term::Period(_) | Term::Moment(_) | Term::Vague(_))
        };
        match self.said[self.at + 1..].iter().map(|said| &said.term).find(|term| !is_adjective(term)) {
            Some(Term::Subject(subject)) => Some(*subject),
            _ => None,
        }
    }

    pub(crate) fn condition(&mut self, about: About) -> Result<(), Doubt> {
        let is_a_rating =
            *self.before(self.at) == Term::Word(Word::Maker) && self.request.mentions().any(|it| it == CREW);
        let of = self.described().filter(|subject| *subject != grammar::AIRPORTS).or(is_a_rating.then_some(CREW));
        // In "aircraft with no delayed flights" it is the flights that are denied.
        let is_others = of.zip(self.request.head).is_some_and(|(of, head)| of.tables[0] != head.tables[0]);
        let negated = !(is_others && self.negation == Some(Word::Not)) && self.negation.take().is_some();
        let (joiner, words) = (self.joiner.take(), self.said[self.at].words.clone());
        let question = match self.term(self.at) {
            Term::Gap(_, question) => Some(question.clone()),
            Term::Vague(vague) => Some(vague.question.to_owned()),
            _ => None,
        };
        let clauses = &mut self.request.clauses;
        let last = clauses.iter_mut().rfind(|clause| !matches!(clause.about, About::Subject(_)));
        let follows_denial = last.as_ref().is_some_and(|last| last.negated);
        if let Some(last) = last.filter(|last| joiner.is_some() && question.is_none() && (last.negated || !negated)) {
            let is_merged = match (&mut last.about, &about) {
                (About::Value(old), About::Value(new))
                    if (old.field, old.test) == (new.field, new.test) && matches!(new.test, Test::Is | Test::Has) =>
                {
                    old.values.extend(new.values.iter().cloned());
                    true
                }
                (About::Place(old, codes), About::Place(new, more)) if new.is_none() || old == new => {
                    codes.extend(more.iter().cloned());
                    true
                }
                (About::When(Period::Days(_, end), old), About::When(Period::Days(start, last), new))
                    if end.tomorrow().ok() == Some(*start) && old == new =>
                {
                    *end = *last;
                    true
                }
                _ => false,
            };
            if is_merged {
                last.both |= joiner == Some(Word::And);
                return Ok(());
            }
        }
        // "Standbys, airport standby only".
        if let (About::Value(new), None, false) = (&about, joiner, negated) {
            clauses.retain(|old| {
                let is_any_standby = matches!(&old.about, About::Value(it) if it.is_standby() && it.values.len() > 1);
                !(is_any_standby && new.is_standby()) || old.negated || old.or
            });
        }
        let repeats = |old: &Clause| match (&old.about, &about) {
            (About::Value(old), About::Value(new)) => {
                old.field == new.field && old.test == Test::Is && new.test == Test::Is && old != new
            }
            (About::Place(old, _), About::Place(new, _)) => old == new && matches!(new, Some(Role::From | Role::To)),
            (About::When(Period::Days(..), old), About::When(Period::Days(..), new)) => old == new,
            _ => false,
        };
        // "From Frankfurt but not from Munich" compares two sets of rows, which one filter cannot.
        let is_apart = |old: &[String], new: &[String]| new.iter().all(|value| !old.contains(value));
        let subtracts = |old: &Clause| match (&old.about, &about) {
            (About::Value(old), About::Value(new)) => is_apart(&old.values, &new.values),
            (About::Place(_, old), About::Place(_, new)) => is_apart(old, new),
            (About::When(Period::Days(first, last), _), About::When(Period::Days(start, end), _)) => {
                end < first || last < start
            }
            _ => false,
        };
        // No flight is both, so "delayed and cancelled flights" are those that are either.
        let fate = |about: &About| match about {
            About::Value(it) => Some(it.field).filter(|it| ["delay", "cancelled", "diverted", "swapped"].contains(it)),
            _ => None,
        };
        let last = clauses.iter().rfind(|it| !matches!(it.about, About::Subject(_))).filter(|it| !it.negated);
        let fates = last.and_then(|it| fate(&it.about)).zip(fate(&about)).filter(|(old, new)| old != new);
        let is_either = fates.is_some_and(|(old, new)| [old, new].contains(&"cancelled")) && !negated;
        let or = joiner == Some(Word::Or) || (joiner.is_some() && is_either && !self.request.counts);
        let clashes = |old: &Clause| !old.negated && repeats(old) && (!negated || subtracts(old));
        if clauses.iter().any(clashes) || (or && follows_denial) {
            return self.lost();
        }
        clauses.push(Clause { of, negated, or, question, ..Clause::new(about, &words) });
        Ok(())
    }

    pub(super) fn place(&mut self, mut codes: Vec<String>) -> Result<(), Doubt> {
        // "Chicago Midway".
        if let Term::Place(narrower) = self.term(self.at + 1).clone() {
            if !narrower.iter().all(|code| codes.contains(code)) {
                return self.lost();
            }
            codes = narrower;
            self.take(self.at + 1);
        }
        // In "from anywhere but Frankfurt" the direction stands before the denial.
        let mut earlier = self.said[..self.at].iter().map(|it| &it.term).filter(|it| **it != Term::Filler).rev();
        let before = match (earlier.next(), earlier.next()) {
            (Some(Term::Word(Word::Not)), Some(way @ Term::Word(Word::From | Word::To))) => way.clone(),
            (last, _) => last.cloned().unwrap_or(Term::Filler),
        };
        let next = self.after(self.at);
        let then = |word: Word| match (self.term(next), self.term(self.after(next))) {
            (Term::Word(own), Term::Place(other)) if *own == word => Some(other.clone()),
            _ => None,
        };
        let by_moment =
            self.moment().and_then(|it| [("start", Role::From), ("end", Role::To)].into_iter().find(|own| own.0 == it));
        let is_flown = self.said.iter().any(|it| it.term == Term::Word(Word::Fly) || it.term == Term::Subject(FLIGHTS));
        // A duty has only the airport where it starts, and a journey's ends are not those of its legs.
        let is_of_a_duty = self.moment() == Some("end") && [Some(CREW), Some(DUTIES)].contains(&self.current);
        let is_of_a_journey = by_moment.is_some() && self.current.is_some_and(|it| it.tables[0] == "bookings");
        if !is_flown && (is_of_a_duty || is_of_a_journey) {
            return self.lost();
        }
        let is_of_crew = matches!(&self.said[..self.at], [.., who, from]
            if who.term == Term::Subject(CREW) && from.is_among(&["from"]));
        let by_moment = by_moment.map(|it| it.1).filter(|_| is_flown);
        let role = match before {
            Term::Word(Word::Between) => {
                let Some(others) = then(Word::And) else { return self.lost() };
                let both_ways = |one: &String| {
                    Vec::from_iter(others.iter().flat_map(|other| [format!("{one}-{other}"), format!("{other}-{one}")]))
                };
                codes = codes.iter().flat_map(both_ways).collect();
                self.take(self.after(next));
                self.take(next);
                Some(Role::Route)
            }
            Term::Word(Word::From) if is_of_crew && then(Word::To).is_none() => Some(Role::Base),
            Term::Word(Word::From) | Term::Field("origin") => Some(Role::From),
            Term::Word(Word::To) | Term::Field("destination") => Some(Role::To),
            Term::Word(Word::Base) | Term::Field("base") => Some(Role::Base),
            Term::Word(Word::Via) => Some(Role::Via),
            Term::Word(Word::Either) => Some(Role::Either),
            Term::Word(Word::Fly) if self.at > 1 && *self.term(self.at - 2) == Term::Word(Word::Either) => {
                Some(Role::Either)
            }
            Term::Word(Word::And | Word::Or) if self.joiner.is_some() => None,
            // Flights leave for Denver, but a count is for Denver departures.
            Term::Word(Word::For) if by_moment == Some(Role::From) && self.request.moment.is_some() => Some(Role::To),
            _ if then(Word::To).is_some() => Some(Role::From),
            _ if matches!(self.term(next), Term::Word(Word::Base) | Term::Field("base")) => Some(Role::Base),
            Term::Word(Word::At) => by_moment.or(Some(Role::At)),
            _ => by_moment,
        };
        if self.negation.is_some() && role == Some(Role::From) && matches!(self.term(next), Term::Word(Word::To)) {
            return self.lost();
        }
        self.condition(About::Place(role, codes))
    }

    /// Drops a vague word, or a bare "delayed", that a figure now makes exact. Says whether that was denied.
    pub(crate) fn supersede(&mut self, field: &str) -> bool {
        let is_loose = |clause: &Clause| match &clause.about {
            About::Vague(Vague { field: own, .. }) => *own == field || *own == "size",
            About::Value(tested) => tested.field == field && tested.test == Test::Above && tested.values == ["0"],
            _ => false,
        };
        let place = self.request.clauses.iter().position(is_loose).map(|at| self.request.clauses.remove(at));
        if place.as_ref().is_some_and(|clause| clause.or) {
            self.joiner = Some(Word::Or);
        }
        place.is_some_and(|clause| clause.negated)
    }
}
