//! "What does the aircraft do after ZZ131?", and what it did before.

use super::is_subject;
use crate::reader::periods::Period;
use crate::reader::terms::Said;
use crate::reader::vocabulary::{Term, Word};

fn is_kept(term: &Term) -> bool {
    matches!(term, Term::Name("flight", _) | Term::Period(Period::Days(..)))
}

/// Only where nothing else is said, since "the next flight to Lisbon after ZZ144" is another aircraft's.
pub(super) fn follow_the_line(said: &mut [Said]) {
    use Word::{After, Before, Fly, For, It, Next, Of, Their};
    let field = |it: &Said| match it.term {
        Term::Word(After) => Some("next_flight"),
        Term::Word(Before) => Some("inbound_flight"),
        _ => None,
    };
    let is_plain = |it: &Said| match &it.term {
        Term::Word(word) => [After, Before, Fly, For, It, Next, Of, Their].contains(word),
        Term::Subject(subject) => ["aircraft", "flights"].contains(&subject.name) && !it.is_plural(),
        term => *term == Term::Filler || is_kept(term),
    };
    let is_of_the_line = said.iter().any(|it| is_subject(&it.term, &["aircraft"]) || it.is_among(&["leg", "sector"]));
    let names_one = said.iter().filter(|it| matches!(it.term, Term::Name(..))).count() == 1;
    let fields = Vec::from_iter(said.iter().filter_map(field));
    if fields.len() == 1 && is_of_the_line && names_one && said.iter().all(is_plain) {
        for it in said.iter_mut().filter(|it| !is_kept(&it.term)) {
            it.term = field(it).map_or(Term::Filler, Term::Field);
        }
    }
}
