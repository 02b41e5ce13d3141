//! Standbys, spares and seats may all be "free", "spare" or "left".

use super::{Around, Sense, is, is_standby, is_subject, tests};
use crate::reader::grammar::RESERVES;
use crate::reader::vocabulary::{Term, Word};

impl Around<'_> {
    pub(super) fn of_reserves(&self) -> Sense {
        let (term, has_spare) = (self.term(), self.has_test("spare"));
        let is_free = |it: &Term| tests(it, "available") || *it == Term::Word(Word::Left);
        let is_vacant = |it: &Term| is_free(it) || tests(it, "open");
        let is_of_seats = !has_spare && self.has(|it| matches!(it, Term::Field("seats" | "empty_seats")));
        let is_a_kind = |it: &Term| is_subject(it, &["crew", "aircraft"]);
        // "What is free, crew and aircraft?"
        let names_both = self.said.windows(3).any(|it| {
            is_a_kind(&it[0].term)
                && is_a_kind(&it[2].term)
                && it[0].term != it[2].term
                && matches!(it[1].term, Term::Word(Word::And | Word::Or))
        }) && (has_spare || self.has(is_standby) || self.has(is_free));
        let asks_for_both =
            names_both || (has_spare && self.has(is_standby) && (self.has_word(Word::And) || self.has_word(Word::Or)));
        let is_a_resource = |it: &Term| {
            is_standby(it)
                || tests(it, "type")
                || matches!(it, Term::Word(Word::Who) | Term::Name("tail" | "crew_id", _))
        };
        let is_of_resources = has_spare || self.mentions(&["crew", "aircraft"]) || self.has(is_a_resource);
        Some(match term {
            _ if asks_for_both && tests(term, "spare") => vec![Term::Subject(RESERVES)],
            _ if names_both && !has_spare && is_subject(term, &["aircraft"]) => vec![Term::Subject(RESERVES)],
            Term::Word(Word::And | Word::Or) if asks_for_both => vec![],
            _ if asks_for_both && (is_standby(term) || is_free(term) || is_a_kind(term)) => {
                vec![]
            }
            Term::Field("seats") if is_of_seats && self.has(is_vacant) => vec![Term::Field("empty_seats")],
            _ if is_of_seats && is_vacant(term) => vec![],
            _ if tests(term, "available") && !is_of_resources => vec![Term::Unknown],
            Term::Word(Word::Left) if has_spare || self.has(is_standby) => vec![is("available", &["true"])],
            Term::Word(Word::Fly)
                if self.is_written(&["used"]) && self.has(is_standby) && !self.mentions(&["aircraft"]) =>
            {
                vec![is("called_out", &["true"])]
            }
            // A spare captain is one on standby, and an aircraft on standby a spare.
            _ if tests(term, "spare") && self.mentions(&["crew"]) && !self.mentions(&["aircraft"]) => {
                vec![is("available", &["true"])]
            }
            _ if is_standby(term) && self.is_headed("aircraft") => vec![is("spare", &["true"])],
            _ => return None,
        })
    }
}
