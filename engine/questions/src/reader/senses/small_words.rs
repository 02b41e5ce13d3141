//! Words that are harmless in some questions, and a condition in others.

use super::{Around, Sense, is, is_standby, tests};
use crate::reader::grammar::subject_named;
use crate::reader::periods::Period;
use crate::reader::vocabulary::{Term, Unit, Word};

impl Around<'_> {
    /// "Still" is now for a duty and the future for a flight. A state holds now in any case.
    fn still(&self) -> Sense {
        let next = self.next();
        let is_a_state = matches!(next, Term::Is(_) | Term::Field(_) | Term::Place(_))
            || self.names("flight")
            || self.mentions(&["stranded"])
            || (*next == Term::Word(Word::At) && (self.mentions(&["aircraft"]) || self.names("tail")))
            || self.has(|it| tests(it, "available") || tests(it, "spare") || *it == Term::Word(Word::Left))
            || self.has(|it| matches!(it, Term::Field("empty_seats") | Term::Period(Period::Future)));
        Some(match () {
            () if self.has(is_standby) || *next == Term::Word(Word::Work) => vec![Term::Period(Period::Now)],
            () if is_a_state => vec![],
            () if self.is_headed("flights") && !self.says(&["flying"]) => vec![Term::Period(Period::Future)],
            () => return None,
        })
    }

    /// "No delays at Munich?" asks whether there are any, and not for everything else.
    fn opening_denial(&self) -> Sense {
        const OPENINGS: [&str; 9] =
            ["is", "are", "there", "there is", "there are", "theres", "we have", "do we have", "still"];
        if !self.said[..self.at].iter().all(|it| it.is_among(&OPENINGS))
            || self.has_word(Word::Them)
            || *self.next() == Term::Unknown
        {
            return None;
        }
        let is_sought = |it: &Term| {
            ["delay", "cancelled", "diverted", "swapped", "spare", "kind", "role"].iter().any(|field| tests(it, field))
                || matches!(it, Term::Subject(_))
        };
        Some(match is_sought(self.next()) && !self.says(&["which", "what", "who", "list", "show", "how many"]) {
            true => vec![],
            false => vec![Term::Unclear("Could you ask that without opening on \"no\"?".to_owned())],
        })
    }

    pub(super) fn of_a_small_word(&self) -> Sense {
        let (term, next, now) = (self.term(), self.next(), Term::Period(Period::Now));
        let is_of_a_load = self.mentions(&["passengers", "bookings", "connections", "cargo", "shipments"]);
        let is_in_time = self.has(|it| matches!(it, Term::Period(Period::Past | Period::Future)));
        let is_bare = self.head().is_none() && !self.has(|it| matches!(it, Term::Field(_) | Term::Is(_)));
        Some(match term {
            Term::Word(Word::Still) => return self.still(),
            Term::Word(Word::Not) if self.is_written(&["no", "nothing"]) => return self.opening_denial(),
            Term::Word(Word::Linking)
                if self.is_written(&["due"]) && matches!(next, Term::Place(_)) && !self.has_moment() =>
            {
                vec![Term::Word(Word::Fly), Term::Moment("end"), Term::Word(Word::To)]
            }
            Term::Unclear(_) if self.is_written(&["worst"]) && self.later().take(2).any(|it| tests(it, "delay")) => {
                vec![Term::Rank(true, Some("delay"))]
            }
            // "Which flights are loaded?" asks about a state that the data does not hold.
            Term::Word(Word::Linking) if *next != Term::Filler || (self.names("flight") && self.head().is_some()) => {
                vec![]
            }
            Term::Word(Word::Direct) if !is_of_a_load => vec![],
            // Of crew, the data has the base and not where they are.
            Term::Word(Word::Located) if !self.mentions(&["crew"]) || self.has(is_standby) => vec![],
            Term::Word(Word::Aboard) if self.has(|it| *it == now) && !self.names("flight") => {
                vec![is("status", &["airborne"])]
            }
            Term::Word(Word::Aboard) => vec![],
            Term::Word(Word::Yet) if self.names("flight") || is_in_time || self.has_test("available") => vec![],
            Term::Word(Word::Left) if self.has(|it| *it == Term::Field("margin")) => vec![],
            Term::Word(Word::Left) => vec![Term::Period(Period::Future)],
            // "I am worried about ZZ412. How late is it?"
            Term::Word(Word::It) if self.earlier().any(|it| matches!(it, Term::Name(..))) => vec![],
            // "Now Munich".
            Term::Period(Period::Now) if self.at == 0 && is_bare && *next != Term::Filler => {
                vec![Term::Word(Word::Opener)]
            }
            Term::Unit(Unit("minutes", _))
                if self.is_written(&["min"])
                    && matches!(next, Term::Field(_))
                    && !matches!(self.before(), Term::Number(_)) =>
            {
                vec![Term::Rank(false, None)]
            }
            _ if tests(term, "open") && self.mentions(&["cases"]) => {
                vec![is("status", &["running", "awaiting_approval", "needs_clarification", "escalated"])]
            }
            _ if tests(term, "open") && self.mentions(&["tickets"]) => vec![is("status", &["escalated"])],
            _ if tests(term, "open") && self.mentions(&["disruptions"]) => vec![],
            _ if self.is_written(&["outstanding"]) && self.is_headed("flights") && !self.mentions(&["defects"]) => {
                vec![Term::Period(Period::Future)]
            }
            _ if tests(term, "open")
                && !self.mentions(&["defects"])
                && !self.has_test("category")
                && !self.has(|it| matches!(it, Term::Field(_))) =>
            {
                vec![Term::Unknown]
            }
            // "Which airplane has more seats?", with nothing to compare it to.
            Term::Unknown
                if self.is_written(&["more"])
                    && self.said[0].is_among(&["which"])
                    && !self.has_word(Word::Or)
                    && self.says(&["flight", "airplane", "plane", "route", "airport"]) =>
            {
                vec![Term::Rank(true, None)]
            }
            Term::Unknown if self.is_written(&["everyone", "everybody"]) && self.says(&["booked"]) => {
                vec![Term::Subject(subject_named("passengers")?)]
            }
            // "How is ZZ412 looking?"
            Term::Unknown
                if self.is_written(&["how", "hows"])
                    && matches!(next, Term::Name("flight", _))
                    && self
                        .later()
                        .all(|it| matches!(it, Term::Name(..) | Term::Word(Word::Fly) | Term::Period(_))) =>
            {
                vec![]
            }
            // "How close is CP10 to his limit?"
            Term::Unknown if self.is_written(&["how", "close"]) && self.has(|it| *it == Term::Field("margin")) => {
                vec![]
            }
            // "Rated on the 321".
            Term::Number(_)
                if (*self.before() == Term::Word(Word::Maker) || tests(self.before(), "spare"))
                    && !matches!(next, Term::Unit(_) | Term::Subject(_) | Term::Field(_)) =>
            {
                let digits = &self.said[self.at].words;
                vec![self.reader.types(|model| model.trim_start_matches(char::is_alphabetic) == digits)?]
            }
            // "How many A321s are up at the minute?"
            Term::Unknown
                if self.is_written(&["up"])
                    && self.is_headed("aircraft")
                    && matches!(self.before(), Term::Subject(_))
                    && *next == now =>
            {
                vec![is("status", &["airborne"])]
            }
            Term::Unknown if self.is_written(&["too"]) && matches!(next, Term::Place(_)) => vec![Term::Word(Word::To)],
            Term::Unknown
                if self.is_written(&["vs", "v"])
                    && matches!((self.before(), next), (Term::Field(_), Term::Field(_))) =>
            {
                vec![]
            }
            _ => return None,
        })
    }
}
