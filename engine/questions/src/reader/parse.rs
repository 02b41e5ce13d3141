//! Terms become a request. A term that finds no place in it stops the reading, so that no condition is dropped.

use super::grammar::{self, CONNECTIONS, CREW, DUTIES, FLIGHTS, Subject};
use super::periods::Period;
use super::request::{About, Clause, Link, Request, Role};
use super::terms::Said;
use super::vocabulary::{Term, Tested, Vague, Word};
use super::{Doubt, unplaced};
use crate::plan::Test;

pub struct Parser {
    pub said: Vec<Said>,
    pub at: usize,
    pub request: Request,
    /// These wait for what they apply to.
    pub negation: Option<Word>,
    pub joiner: Option<Word>,
    pub grouping: bool,
    /// The subject named last.
    pub current: Option<&'static Subject>,
    /// What a figure with no noun of its own would measure.
    pub open_figure: Option<(&'static str, Test)>,
}

pub(super) fn parse(said: Vec<Said>, open_figure: Option<(&'static str, Test)>) -> Result<Request, Doubt> {
    let (request, negation, joiner, grouping, current) = Default::default();
    let mut parser = Parser { said, at: 0, request, negation, joiner, grouping, current, open_figure };
    parser.request.by_timetable = parser.says(&["scheduled", "planned", "timetabled", "timetable", "std", "sta"]);
    let opens_with = |at: usize, words: &[&str]| parser.said.get(at).is_some_and(|it| it.is_among(words));
    let is_yes_or_no = opens_with(0, &["is", "has", "was", "will", "did", "does"]) && !opens_with(1, &["there"]);
    parser.request.is_yes_or_no = is_yes_or_no;
    while parser.at < parser.said.len() {
        parser.step()?;
        parser.at += 1;
    }
    match () {
        () if parser.negation.is_some() => {
            Err(Doubt::Unread("What should be left out? Say it right after \"not\".".to_owned()))
        }
        () if parser.joiner == Some(Word::Or) => Err(unplaced("or")),
        () if parser.grouping => {
            Err(Doubt::Unread("Grouped by what: airport, day, aircraft or something else?".to_owned()))
        }
        () => Ok(parser.request),
    }
}

impl Parser {
    pub fn term(&self, at: usize) -> &Term {
        self.said.get(at).map_or(&Term::Filler, |said| &said.term)
    }

    /// Where the next term that is no filler is; past the end if there is none.
    pub fn after(&self, at: usize) -> usize {
        (at + 1..self.said.len()).find(|at| *self.term(*at) != Term::Filler).unwrap_or(self.said.len())
    }

    pub fn before(&self, at: usize) -> &Term {
        self.said[..at].iter().map(|said| &said.term).rfind(|term| **term != Term::Filler).unwrap_or(&Term::Filler)
    }

    pub fn says(&self, words: &[&str]) -> bool {
        self.said.iter().any(|said| said.is_among(words))
    }

    pub fn take(&mut self, at: usize) {
        self.said[at].term = Term::Filler;
    }

    pub fn lost<T>(&self) -> Result<T, Doubt> {
        Err(unplaced(&self.said[self.at].words))
    }

    fn step(&mut self) -> Result<(), Doubt> {
        match self.said[self.at].term.clone() {
            Term::Filler => Ok(()),
            Term::Word(word) => self.word(word),
            Term::Subject(subject) => self.subject(subject),
            Term::Field(field) => self.field(field),
            Term::Moment(moment) => {
                self.request.moment = Some(moment);
                Ok(())
            }
            Term::Is(tested) => self.condition(About::Value(tested)),
            Term::Name(field, name) => {
                let is_onward = field == "flight"
                    && *self.before(self.at) == Term::Word(Word::To)
                    && self.request.mentions().any(|it| it == CONNECTIONS);
                let field = if is_onward { "onward_flight" } else { field };
                self.condition(About::Value(Tested { field, test: Test::Is, values: vec![name] }))
            }
            Term::Place(codes) => self.place(codes),
            Term::Period(period) => self.condition(About::When(period, self.moment())),
            Term::Vague(vague) => self.condition(About::Vague(vague)),
            Term::Gap("place", _) => self.place(Vec::new()),
            Term::Gap(field, _) => self.condition(About::Vague(Vague { field, test: Test::Is, question: "" })),
            Term::Amount(amount) => self.amount(amount),
            Term::Rank(descending, by) => self.rank(descending, by),
            Term::Total(total) if self.request.total.is_none_or(|other| other == total) => {
                self.request.total = Some(total);
                Ok(())
            }
            _ => self.lost(),
        }
    }

    fn follows_a_verb(&self) -> bool {
        let before = self.said[..self.at].last().map(|said| said.words.to_lowercase());
        before.is_some_and(|word| ["which", "list", "show", "name"].contains(&word.as_str()))
    }

    /// The last one named, or else the next.
    fn moment(&self) -> Option<&'static str> {
        let later = || {
            self.said[self.at..]
                .iter()
                .find_map(|it| if let Term::Moment(moment) = it.term { Some(moment) } else { None })
        };
        self.request.moment.or_else(later)
    }

    fn word(&mut self, word: Word) -> Result<(), Doubt> {
        let (next, is_first) = (self.term(self.after(self.at)).clone(), *self.before(self.at) == Term::Filler);
        match word {
            Word::And if is_first => self.request.link = Link::Loose,
            Word::Their if self.request.clauses.is_empty() && !self.has_noun() => self.request.link = Link::Those,
            Word::Opener | Word::Instead | Word::It if self.request.link == Link::None => {
                self.request.link = Link::Loose
            }
            // In "flights except the ones to Lisbon" they are this question's own.
            Word::Them if self.request.head.is_some() && self.negation.is_some() => {}
            // So they are in "Any spares? List them".
            Word::Them if self.request.head.is_some() && self.at + 1 == self.said.len() && self.follows_a_verb() => {}
            Word::Them => self.request.link = Link::Those,
            Word::Count | Word::HowMuch | Word::Who | Word::When | Word::Where
                if self.joiner.is_some() && self.request.head.is_some() =>
            {
                return Err(Doubt::Unread("That is two questions. Which shall I answer first?".to_owned()));
            }
            Word::Count | Word::HowMuch => self.request.counts = true,
            Word::And | Word::Or => self.joiner = Some(word),
            Word::Not | Word::Non if self.negation.is_none() => self.negation = Some(word),
            Word::Per => self.grouping = true,
            Word::By => return self.by(),
            Word::Top | Word::Sort | Word::Ascending | Word::Descending => return self.order(word),
            Word::Last => return self.rank(true, Some("moment")),
            Word::Next => {
                self.request.clauses.push(Clause::new(About::When(Period::Future, self.moment()), "next"));
                return self.rank(false, Some("moment"));
            }
            Word::Who if is_first && !matches!(next, Term::Subject(_)) => return self.subject(CREW),
            Word::When => self.request.asks = Some("moment"),
            Word::Where if self.request.head.is_none() => self.request.asks = Some("airport"),
            Word::Fly if self.request.head == Some(FLIGHTS) => self.current = Some(FLIGHTS),
            Word::Fly if matches!(next, Term::Subject(subject) if subject == FLIGHTS) => {}
            Word::Fly => self.mention(FLIGHTS),
            Word::Work => self.mention(DUTIES),
            Word::Connect => self.mention(CONNECTIONS),
            Word::Base if !matches!(next, Term::Place(_)) && !matches!(self.before(self.at), Term::Place(_)) => {
                match self.request.asks == Some("airport") || self.grouping {
                    true => self.request.toward = Some(Role::Base),
                    false => return self.lost(),
                }
            }
            Word::From | Word::To
                if !matches!(next, Term::Place(_) | Term::Word(Word::Fly | Word::Work) | Term::Moment(_)) =>
            {
                self.request.toward = Some(if word == Word::From { Role::From } else { Role::To });
            }
            Word::Between | Word::Via | Word::Either if matches!(next, Term::Place(_)) => {}
            Word::Either if next == Term::Word(Word::Fly) => {}
            Word::Maker
                if [&next, self.before(self.at)]
                    .iter()
                    .any(|it| matches!(it, Term::Is(Tested { field: "type", .. }) | Term::Word(Word::Maker))) => {}
            // Anywhere else it may deny all other rows, as in "flies only to Lisbon".
            Word::Only if is_first || next == Term::Filler => self.request.only |= is_first,
            Word::Reverse if !self.has_noun() => (self.request.link, self.request.reverses) = (Link::Loose, true),
            Word::Utc => self.request.utc = true,
            Word::From | Word::To | Word::At | Word::For | Word::Base | Word::Of | Word::Their | Word::Local => {}
            Word::Who | Word::Where | Word::Opener | Word::Instead | Word::It => {}
            _ => return self.lost(),
        }
        Ok(())
    }

    pub(crate) fn mention(&mut self, subject: &'static Subject) {
        let is_own = self.request.head.is_some_and(|head| head.tables[0] == subject.tables[0]);
        let negated = !is_own && self.negation.take().is_some();
        self.request
            .clauses
            .push(Clause { negated, ..Clause::new(About::Subject(subject), &self.said[self.at].words) });
        self.current = Some(subject);
    }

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
        let of = self.described().filter(|subject| *subject != grammar::AIRPORTS);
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
        let or = joiner == Some(Word::Or);
        let clashes = |old: &Clause| !old.negated && repeats(old) && (!negated || subtracts(old));
        if clauses.iter().any(clashes) || (or && follows_denial) {
            return self.lost();
        }
        clauses.push(Clause { of, negated, or, question, ..Clause::new(about, &words) });
        Ok(())
    }

    fn place(&mut self, mut codes: Vec<String>) -> Result<(), Doubt> {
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
        // A duty has only the airport where it starts.
        if !is_flown && self.moment() == Some("end") && [Some(CREW), Some(DUTIES)].contains(&self.current) {
            return self.lost();
        }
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
