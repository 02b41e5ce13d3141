//! What is said of crew, and who "who" is.

use super::{Around, Sense, is, is_standby, tests};
use crate::reader::grammar::{CREW, FLIGHTS, subject_named};
use crate::reader::vocabulary::{Term, Word};

impl Around<'_> {
    /// The crew, unless what is asked is said of passengers, aircraft or flights.
    fn who(&self) -> Sense {
        let is_of_a_booking = |it: &Term| {
            ["missed", "cabin", "frequent_flyer"].iter().any(|field| tests(it, field))
                || matches!(it, Term::Word(Word::Connect) | Term::Field("assistance"))
        };
        let may_be_crew = self.has_word(Word::Work)
            || self.has(|it| is_standby(it) || matches!(it, Term::Name(..) | Term::Field(_)) || tests(it, "margin"));
        let is_of_an_aircraft = self.mentions(&["maintenance", "defects"])
            || self.has(|it| matches!(it, Term::Is(it) if it.values.iter().any(|it| it == "out_of_service")));
        let is_of_a_flight = ["delay", "cancelled", "diverted", "swapped", "status"].iter().any(|it| self.has_test(it))
            || (self.has_word(Word::Fly) && self.has_moment() && !self.has(|it| matches!(it, Term::Rank(_, None))))
            || (self.is_by_time() && (self.has_word(Word::From) || self.has_word(Word::To)));
        let subject = match () {
            () if *self.before() != Term::Filler || self.mentions(&["crew", "passengers", "bookings"]) => return None,
            () if self.mentions(&["stranded"]) => return Some(vec![]),
            () if self.has(is_of_a_booking) => subject_named("bookings")?,
            // "Who is in the air, flight numbers".
            () if self.has_test("status")
                && self.head().is_none()
                && self.says(&["flight numbers"])
                && !self.has_word(Word::Work) =>
            {
                FLIGHTS
            }
            () if may_be_crew || self.mentions(&["flights", "aircraft"]) => return None,
            () if is_of_an_aircraft => subject_named("aircraft")?,
            () if is_of_a_flight && self.head().is_none() => FLIGHTS,
            () => return None,
        };
        // The filler keeps it from describing the next noun.
        Some(vec![Term::Subject(subject), Term::Filler])
    }

    pub(super) fn of_crew(&self) -> Sense {
        let is_of_one = self.names("crew_id");
        let asks_for_an_end = self.has_word(Word::When) && (is_of_one || self.mentions(&["crew"]));
        let is_of_crew = self.has_word(Word::Work) || self.has_word(Word::Who) || self.mentions(&["crew"]);
        Some(match self.term() {
            Term::Word(Word::Who) => return self.who(),
            // "When is CP2 off duty?"
            Term::Word(Word::Not) if asks_for_an_end && self.is_written(&["off duty"]) => vec![Term::Moment("end")],
            Term::Word(Word::Maker) if is_of_one && !self.has_test("type") && *self.next() == Term::Filler => {
                vec![Term::Field("type")]
            }
            // "The purser with CP2" is someone else.
            Term::Filler
                if self.is_written(&["with"])
                    && is_of_crew
                    && matches!(self.touching().map(|it| &it.term), Some(Term::Name("crew_id", _))) =>
            {
                vec![Term::Unknown]
            }
            // "Who is working the cabin?"
            Term::Field("cabin")
                if is_of_crew && self.is_written(&["cabin"]) && !self.mentions(&["passengers", "bookings"]) =>
            {
                vec![is("role", &["purser", "cabin"]), Term::Subject(CREW)]
            }
            _ => return None,
        })
    }
}
