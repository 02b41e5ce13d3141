//! Terms become a request. A term that finds no place in it stops the reading, so that no condition is dropped.

use super::grammar::{CONNECTIONS, CREW, DUTIES, FLIGHTS, Subject};
use super::periods::Period;
use super::request::{About, Clause, Link, Request, Role};
use super::terms::Said;
use super::vocabulary::{Term, Tested, Vague, Word};
use super::{Doubt, two_questions, unplaced};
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
    parser.request.local = parser.says(&["local", "local time", "lt"]);
    parser.request.is_of_another_time = parser.says(&["was", "were", "did", "had", "will", "going to be"]);
    parser.request.says_never = parser.says(&["never", "no", "without"]);
    let opens_with = |at: usize, words: &[&str]| parser.said.get(at).is_some_and(|it| it.is_among(words));
    let is_yes_or_no = opens_with(0, &["is", "has", "was", "will", "did", "does"]) && !opens_with(1, &["there"]);
    let is_definite = is_yes_or_no && opens_with(1, &["the"]);
    (parser.request.is_yes_or_no, parser.request.is_definite) = (is_yes_or_no, is_definite);
    parser.request.points_at_one = parser.said.windows(2).any(|it| {
        let is_a_noun = matches!(it[1].term, Term::Subject(_) | Term::Field(_) | Term::Is(_) | Term::Word(Word::Count));
        it[0].is_among(&["the"]) && is_a_noun && (!it[1].is_plural() || it[1].is_among(&["status"]))
    });
    let phrases = parser.said.chunk_by(|one, next| one.words == next.words).count();
    parser.request.is_clipped = phrases <= 2 && !parser.says(&["list", "show", "all", "our", "fleet", "fleet size"]);
    parser.request.asks_how_long = parser.says(&["how long"]);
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
                // "130, 132 and 134".
                if field == "flight"
                    && matches!(self.term(self.at.wrapping_sub(1)), Term::Name("flight", _))
                    && self.request.mentions().all(|it| it != CONNECTIONS)
                {
                    self.joiner = Some(Word::And);
                }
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

    /// "Flights, not counting the cancelled ones".
    fn ends_a_denial(&self) -> bool {
        self.said[self.at].is_among(&["ones"]) && self.request.clauses.last().is_some_and(|it| it.negated)
    }

    fn follows_a_verb(&self) -> bool {
        let before = self.said[..self.at].last().map(|said| said.words.to_lowercase());
        before.is_some_and(|word| ["which", "list", "show", "name"].contains(&word.as_str()))
    }

    /// The last one named, or else the next.
    pub(super) fn moment(&self) -> Option<&'static str> {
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
            Word::Them if self.request.head.is_some() && self.ends_a_denial() => {}
            // So they are in "Any spares? List them".
            Word::Them if self.request.head.is_some() && self.at + 1 == self.said.len() && self.follows_a_verb() => {}
            // And in "The earliest departure, which one?"
            Word::Them
                if self.request.head.is_some()
                    && next == Term::Filler
                    && self.said[self.at].is_among(&["which one"]) => {}
            Word::Them => self.request.link = Link::Those,
            // A comma after a place joins nothing here: "Flights to Lisbon, how many?"
            Word::Count
                if !self.request.counts
                    && self.joiner == Some(Word::And)
                    && !self.says(&["and", "&", "plus", "as well as"]) =>
            {
                (self.joiner, self.request.counts) = (None, true);
            }
            // "The last arrival, and when?"
            Word::When if self.joiner == Some(Word::And) && self.at + 1 == self.said.len() => {
                (self.joiner, self.request.asks) = (None, Some("moment"));
            }
            Word::Count | Word::HowMuch | Word::Who | Word::When | Word::Where
                if self.joiner.is_some() && self.request.head.is_some() =>
            {
                return Err(two_questions());
            }
            Word::Count | Word::HowMuch => self.request.counts = true,
            Word::And | Word::Or => self.joiner = Some(word),
            Word::Not | Word::Non if self.negation.is_none() => self.negation = Some(word),
            Word::Per => self.grouping = true,
            // "By tonight" is not "tonight".
            Word::By if matches!(self.term(self.at + 1), Term::Period(_)) => return self.lost(),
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
            Word::Only if is_first || matches!(next, Term::Filler | Term::Word(Word::Utc)) => {
                self.request.only |= is_first
            }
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
}
