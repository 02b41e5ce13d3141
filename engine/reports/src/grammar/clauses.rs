//! A clause, and which of its figures are the disruption's own.

use text::problem::quoted;
use text::scan::among;

use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::slot_words;
use crate::words::term::Term;
use crate::words::vocabulary::{ABOUT_THE_FLIGHT, LEAD_INS, NOT_THE_FLIGHT};

#[derive(Clone, Debug, Default)]
pub(crate) struct Clause<'a> {
    pub terms: Vec<Term<'a>>,
    pub sentence: usize,
    /// The word or mark that parts it from the clause before.
    pub link: String,
    /// It follows "due to" or the like.
    pub is_reason: bool,
    /// It is about something else, such as the late inbound, so its figures are not the flight's.
    pub is_aside: bool,
}

impl<'a> Clause<'a> {
    pub fn any(&self, wanted: impl Fn(&Term<'a>) -> bool) -> bool {
        self.terms.iter().any(wanted)
    }

    pub fn says(&self, list: &str) -> bool {
        self.any(|term| term.is(list))
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.terms.iter().filter_map(Term::kind)
    }

    pub fn is_at(&self, at: usize, list: &str) -> bool {
        self.terms.get(at).is_some_and(|term| term.is(list))
    }

    /// Whether one of the `reach` terms before `at` is a word of `list`.
    pub fn leads(&self, at: usize, reach: usize, list: &str) -> bool {
        self.terms[at.saturating_sub(reach)..at].iter().any(|term| term.is(list))
    }

    /// "3 hours ago" and "in 20 minutes" say when, not how long.
    pub fn is_relative(&self, at: usize) -> bool {
        let before = self.terms[..at].iter().rev().find(|term| !term.is("about approx around roughly the next"));
        self.is_at(at + 1, "ago") || before.is_some_and(|term| term.is("in within every after last past"))
    }

    /// Whether the figure at `at` belongs to the disruption, and not to a repair, a part or a bus.
    pub fn owns(&self, at: usize) -> bool {
        if self.is_aside {
            return false;
        }
        let mut only_lead_ins = true;
        for (index, term) in self.terms[..at].iter().enumerate().rev() {
            if term.kind().is_some() || term.is_flight() {
                return true;
            }
            if only_lead_ins && self.is_estimate(index) {
                return true;
            }
            if term.is(ABOUT_THE_FLIGHT) && !term.is(LEAD_INS) {
                only_lead_ins = false;
            } else if term.is_cause() || (term.meaning == Meaning::Word && !term.is(LEAD_INS)) {
                // "Delayed by heavy snow until 14:00"
                let continues = self.is_reason || self.terms[..index].iter().any(|term| term.kind().is_some());
                return only_lead_ins
                    && continues
                    && (term.is_cause() || term.is("issue issues problem problems reasons"));
            }
        }
        !self.is_reason
    }

    /// An `ETD` is the flight's, and so is an `ETA` that follows nothing which could itself arrive.
    fn is_estimate(&self, at: usize) -> bool {
        let is_intangible = |term: &Term| {
            matches!(term.sign, Some(Sign::Weather | Sign::Atc | Sign::Slot | Sign::Bird | Sign::Lightning))
                && !term.word.starts_with("de")
                || term.is_cause() && term.word.starts_with("tech")
        };
        let diverts = self.terms[..at].iter().any(|term| term.kind() == Some(Kind::Diversion));
        let is_of_another =
            self.terms[..at].iter().any(|term| term.is(NOT_THE_FLIGHT) || term.is("spare ferry")) && !diverts;
        !is_of_another
            && (self.is_at(at, "etd")
                || (self.is_at(at, "eta landing") && (diverts || self.terms[..at].last().is_some_and(is_intangible))))
    }

    pub fn quote(&self) -> String {
        let spaced =
            |term: &Term| format!("{}{}", if term.glued || term.written.is_empty() { "" } else { " " }, term.written);
        quoted(self.terms.iter().map(spaced).collect::<String>().trim())
    }

    pub fn has_subject(&self) -> bool {
        self.any(|term| term.is_flight() || term.is_id() || term.is_place())
    }
}

pub(crate) fn gives_a_slot(clause: &Clause) -> bool {
    clause.any(|term| matches!(term.meaning, Meaning::TakeOff(_)))
}

/// `Slot cancelled` is not the flight's cancellation, while `cancelled no slot` is.
pub(crate) fn withdraws_a_slot(clause: &Clause) -> bool {
    let is_slot = |term: &Term| slot_words::is_name(term) || among(&term.word, "slots regulation flow");
    let Some(slot) = clause.terms.iter().position(is_slot) else { return false };
    let lead = &clause.terms[..slot];
    let is_reason = clause.terms[slot].word == "flow"
        || lead.iter().any(|term| term.meaning == Meaning::Not || term.is("missed lost"));
    let cancels = |term: &Term| term.kind() == Some(Kind::Cancellation);
    clause.any(cancels) && !(is_reason && lead.iter().any(cancels))
}

/// The position of the date that goes with the time at `at`.
pub(crate) fn day_beside(clause: &Clause, at: usize) -> Option<usize> {
    let is_joint = |index: &usize| clause.is_at(*index, "at on the morning afternoon evening night");
    let before = (0..at).rev().find(|index| !is_joint(index));
    let after = (at + 1..clause.terms.len()).find(|index| !is_joint(index));
    [before, after].into_iter().flatten().find(|index| clause.terms[*index].day().is_some())
}

/// Whether the date at `at` goes with a time.
pub(crate) fn dates_a_time(clause: &Clause, at: usize) -> bool {
    let is_time = |term: &Term| matches!(term.meaning, Meaning::Time(_) | Meaning::UpdateAt(_) | Meaning::TakeOff(_));
    (0..clause.terms.len()).any(|time| is_time(&clause.terms[time]) && day_beside(clause, time) == Some(at))
}

/// `Engineers say 15:00Z` and `fix by 14:00Z` tell when an aircraft is back, and `engineers arrive 13:00Z` does not.
pub(crate) fn estimates_a_repair(clause: &Clause) -> bool {
    const ESTIMATING: &str = "say says quote quotes quoting reckon reckons estimate estimates estimating est need needs \
        hoping expect expecting fix fixed repaired rectification rectified completed complete completion finished release";
    const BESIDE: &str = "they we latest current best new revised now their our eng engineer engineers engineering mx maintenance maint mcc repair work the it is are to \
        be by for in about approx around roughly should will expected estimated time : ~";
    let is_said = |term: &Term, list: &str| among(&term.word, list);
    let is_part =
        |term: &Term| term.is_figure() || term.day().is_some() || is_said(term, ESTIMATING) || is_said(term, BESIDE);
    // "Engineers expect in 2 hours" may be when they come.
    let is_sure = !clause.says("in") || clause.any(|term| is_said(term, "fixed repaired rectified completed finished"));
    is_sure && clause.any(|term| is_said(term, ESTIMATING)) && clause.terms.iter().all(is_part)
}

/// `Off blocks 12:50Z now` gives the new time, and `13:00Z now 14:20Z` the old one first.
pub(crate) fn is_now(clause: &Clause, at: usize) -> bool {
    clause.is_at(at + 1, "now") && clause.terms.len() == at + 2
}
