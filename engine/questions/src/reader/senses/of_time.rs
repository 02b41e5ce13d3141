//! What the tense of a question says, and "first", "last" and "now".

use model::time::{Clock, HOUR, Minutes};

use super::{Around, Sense, is, is_subject, tests};
use crate::reader::grammar;
use crate::reader::periods::Period;
use crate::reader::vocabulary::{Term, Tested, Unit, Word};

const PAST_TENSE: [&str; 11] =
    ["was", "were", "did", "landed", "arrived", "departed", "left", "took off", "flew", "flown", "most recent"];

impl Around<'_> {
    /// "After 9 tonight" is 21:00, and "before 6 this morning" 06:00.
    pub(super) fn of_an_hour(&self) -> Sense {
        use Word::{After, And, At, Before, Between, By, From, Since, To, Until};
        let part = self.said.iter().find_map(|it| match it.term {
            Term::Period(Period::Hours(from, _)) => Some(from.0 / HOUR),
            Term::Period(Period::Night(_)) => Some(24),
            _ => None,
        })?;
        let words = self.said[self.at].words.to_lowercase();
        let is_a_time = match self.before() {
            Term::Word(And | To) => matches!(self.earlier().nth(1), Some(Term::Number(_) | Term::Clock(_))),
            Term::Word(word) => [After, At, Before, Between, By, From, Since, Until].contains(word),
            _ => false,
        } && !self.later().take(3).any(|it| matches!(it, Term::Unit(_)))
            && !matches!(self.next(), Term::Subject(_) | Term::Field(_))
            && !self.has(|it| matches!(it, Term::Field(field) if grammar::is_figure(field)));
        let minutes = match *self.term() {
            Term::Number(hours @ 1.0..12.0) if is_a_time && hours.fract() == 0.0 => hours as Minutes * HOUR,
            Term::Clock(Clock(minutes @ 60..720)) if !words.starts_with('0') && !words.ends_with('m') => minutes,
            _ => return None,
        };
        let is_early = part < 12 || (part == 24 && minutes < 5 * HOUR);
        Some(vec![Term::Clock(Clock(if is_early { minutes } else { minutes + 12 * HOUR }))])
    }

    pub(super) fn of_time(&self) -> Sense {
        let (term, next, past) = (self.term(), self.next(), Term::Period(Period::Past));
        let is_last = matches!(term, Term::Word(Word::Last) | Term::Rank(true, Some("moment")));
        let is_a_stretch = self.later().take(2).any(|it| matches!(it, Term::Unit(_)));
        let is_of_one = self.names("tail") && self.says(&["flight"]);
        let flies_now = (self.says(&["flying", "operating"]) || is_of_one)
            && !(self.is_by_time() || self.has_moment() || self.names("flight") || self.has_test("delay"))
            && self.said.iter().filter(|it| matches!(it.term, Term::Period(_))).count() == 1;
        // The clock of a schedule that is wholly past stands at its first departure.
        let has_begun = self.reader.now > self.reader.network.first_departure();
        let is_plainly_past = has_begun
            && !(self.names("flight") || self.is_by_time() || self.has_word(Word::Not))
            && !self.has(|it| matches!(it, Term::Period(Period::Past | Period::Future)));
        Some(match term {
            _ if is_last && !is_a_stretch && self.says(&PAST_TENSE) => vec![past, term.clone()],
            Term::Word(Word::Past) if is_subject(next, &["flights"]) || matches!(next, Term::Moment(_)) => {
                vec![past, Term::Word(Word::Last)]
            }
            // "What is left for D-AZZE to fly?"
            Term::Moment(_)
                if self.is_written(&["left"])
                    && matches!(
                        Vec::from_iter(self.later())[..],
                        [Term::Word(Word::For), Term::Name("tail", _), Term::Word(Word::To), Term::Word(Word::Fly), ..]
                    ) =>
            {
                vec![term.clone(), Term::Period(Period::Future)]
            }
            Term::Moment(_)
                if self.is_written(&["left"])
                    && matches!(next, Term::Filler | Term::Period(Period::Days(..)) | Term::Word(Word::For))
                    && !self.names("flight")
                    && !self.says(&["have", "has", "already"])
                    && (*next != Term::Word(Word::For) || self.has(|it| matches!(it, Term::Name(..)))) =>
            {
                vec![Term::Unclear("Do you mean the flights that have left, or those that are still to go?".to_owned())]
            }
            Term::Moment(_)
                if self.is_written(&["departed", "left", "took off", "landed", "arrived"]) && is_plainly_past =>
            {
                vec![term.clone(), past]
            }
            // "How many hours has CP2 flown today?"
            Term::Word(Word::Fly)
                if self.is_written(&["flown"])
                    && self.says(&["has", "have"])
                    && self.says(&["today"])
                    && is_plainly_past =>
            {
                vec![term.clone(), past]
            }
            // The data has whole lengths, and not the part that has passed.
            Term::Field("duration")
                if self.says(&["has", "have"]) && self.says(&["been"]) && !self.has_test("delay") =>
            {
                vec![Term::Unclear("Do you mean when it began, or how long it lasts in all?".to_owned())]
            }
            Term::Period(Period::Now) if flies_now => vec![is("status", &["airborne"])],
            // A flight that is on the ground has yet to leave.
            Term::Is(Tested { field: "status", values, .. })
                if values[0] == "on_ground" && self.is_of_flights() && !self.names("flight") =>
            {
                vec![Term::Moment("start"), Term::Period(Period::Future)]
            }
            // A flight that is "already late" need not have left.
            Term::Period(Period::Past)
                if self.is_written(&["already"]) && tests(next, "delay") && !self.has_moment() =>
            {
                vec![]
            }
            // "Which aircraft have not flown yet?"
            Term::Word(Word::Yet)
                if self.has_word(Word::Not)
                    && self.is_written(&["yet"])
                    && self.says(&["flown", "started"])
                    && !self.is_headed("flights")
                    && !self.names("flight") =>
            {
                vec![past]
            }
            // "From tomorrow" has no end, where "the flights from yesterday" have.
            Term::Word(Word::From)
                if matches!(next, Term::Period(Period::Days(first, _)) if *first > self.reader.today)
                    && !matches!(self.later().nth(1), Some(Term::Word(Word::To | Word::Until))) =>
            {
                vec![Term::Word(Word::Since)]
            }
            // "In the next 60".
            Term::Number(15.0..)
                if *self.before() == Term::Word(Word::Next)
                    && matches!(next, Term::Filler | Term::Place(_) | Term::Word(_)) =>
            {
                vec![term.clone(), Term::Unit(Unit("minutes", 1.0))]
            }
            // The data has no ages.
            _ if self.is_written(&["oldest", "newest"]) && (self.is_headed("aircraft") || self.is_headed("crew")) => {
                vec![Term::Unknown]
            }
            _ => return None,
        })
    }

    pub(super) fn is_by_time(&self) -> bool {
        let is_a_stretch = self.has(|it| matches!(it, Term::Unit(Unit("minutes", _))));
        self.has(|it| matches!(it, Term::Rank(_, Some("moment"))))
            || (!is_a_stretch && (self.has_word(Word::Next) || self.has_word(Word::Last)))
    }
}
