//! A stretch of a report, with its meaning.

use std::ops::Range;

use super::days::Day;
use super::lexicon;
use super::meaning::{Kind, Meaning};
use super::pieces::is_listed;
use super::signs::Sign;

#[derive(Clone, Debug)]
pub(crate) struct Term<'a> {
    pub meaning: Meaning,
    /// Its first word, in lower case.
    pub word: String,
    /// All its words, with shorthand written out.
    pub plain: String,
    pub written: &'a str,
    /// Where it stands in the report.
    pub source: Range<usize>,
    pub glued: bool,
    /// What it would say in a reason.
    pub sign: Option<Sign>,
}

impl Term<'_> {
    /// A verb that the writer left out.
    pub fn implied(kind: Kind, at: usize) -> Self {
        let (meaning, word, plain) = (Meaning::Kind(kind), String::new(), String::new());
        Self { sign: None, meaning, word, plain, written: "", source: at..at, glued: false }
    }

    /// A plain word or mark of `list`.
    pub fn is(&self, list: &str) -> bool {
        self.meaning == Meaning::Word && is_listed(&self.word, list)
    }

    pub fn kind(&self) -> Option<Kind> {
        match self.meaning {
            Meaning::Kind(kind) => Some(kind),
            Meaning::Rate(..) => Some(Kind::Airport),
            _ => None,
        }
    }

    pub fn is_flight(&self) -> bool {
        matches!(self.meaning, Meaning::Flight { .. })
    }

    /// A flight by its number alone.
    pub fn is_bare_flight(&self) -> bool {
        self.is_flight() && self.written.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub fn is_id(&self) -> bool {
        matches!(self.meaning, Meaning::Tail(_) | Meaning::Crew(_) | Meaning::Stranger)
    }

    pub fn is_place(&self) -> bool {
        matches!(self.meaning, Meaning::Place(_))
    }

    pub fn is_time(&self) -> bool {
        matches!(self.meaning, Meaning::Time(_))
    }

    /// A word that means nothing to the reader, and is not known to be harmless.
    pub fn is_strange(&self) -> bool {
        self.meaning == Meaning::Word
            && self.sign.is_none()
            && self.plain == self.word
            && self.word.chars().count() > 1
            && self.word.starts_with(char::is_alphabetic)
            && !lexicon::is_harmless(&self.word)
    }

    /// A strange word that is in no list at all.
    pub fn is_foreign(&self) -> bool {
        self.is_strange() && !lexicon::is_known(&self.word)
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.meaning, Meaning::Time(_) | Meaning::Length(_) | Meaning::Vague | Meaning::RestOfDay)
            || matches!(self.meaning, Meaning::NoEnd | Meaning::TakeOff(_))
    }

    pub fn is_update(&self) -> bool {
        matches!(self.meaning, Meaning::UpdateAt(_) | Meaning::UpdateIn(_))
    }

    pub fn is_cause(&self) -> bool {
        matches!(self.meaning, Meaning::Cause | Meaning::Role(_))
    }

    /// Work that is done for a flight, and can itself be cancelled.
    pub fn is_a_job(&self) -> bool {
        matches!(self.sign, Some(Sign::Repair | Sign::Change | Sign::Vehicle | Sign::Handling))
            || (self.plain.ends_with("icing") && self.word.starts_with("de"))
            || matches!(self.word.as_str(), "standby" | "reserve" | "hotel" | "fuel")
    }

    pub fn day(&self) -> Option<Day> {
        if let Meaning::Day(day) = self.meaning { Some(day) } else { None }
    }
}
