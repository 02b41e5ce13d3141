//! Splits terms into clauses, and tells what a clause says from what it only mentions.

use text::problem::quoted;
use text::scan::among;

use crate::meaning::{Kind, Meaning};
use crate::signs::Sign;
use crate::slot_words;
use crate::term::Term;
use crate::vocabulary::{ABOUT_THE_FLIGHT, LEAD_INS, NOT_THE_FLIGHT};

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

    pub fn quote(&self) -> String {
        let spaced =
            |term: &Term| format!("{}{}", if term.glued || term.written.is_empty() { "" } else { " " }, term.written);
        quoted(self.terms.iter().map(spaced).collect::<String>().trim())
    }

    fn has_subject(&self) -> bool {
        self.any(|term| term.is_flight() || term.is_id() || term.is_place())
    }
}

fn parts_clauses(terms: &[Term], at: usize) -> bool {
    let (term, before, after) = (&terms[at], terms.get(at.wrapping_sub(1)), terms.get(at + 1));
    let between = |wanted: fn(&Term) -> bool| before.is_some_and(wanted) && after.is_some_and(wanted);
    let is_range = between(|term| term.is_time() || term.day().is_some());
    let before_verb = after.is_some_and(|term| term.is("is are") || term.kind().is_some());
    match term.word.as_str() {
        _ if term.meaning == Meaning::Because => before.is_none_or(|term| term.meaning != Meaning::Not),
        _ if term.meaning != Meaning::Word => false,
        "-" => !term.glued && !is_range && !between(|term| term.is_place()) && !after.is_some_and(|term| term.glued),
        "and" | "&" => !is_range && !between(|term| term.is("departures arrivals")),
        "/" => !term.glued && !between(|term| term.is_flight()),
        "as" | "since" | "after" => {
            !before_verb && after.is_some_and(|next| !next.is_figure() && !next.is("of from well landing arrival"))
        }
        _ => term.is(", ; ( ) [ ] | but so while therefore hence . ! ? \n"),
    }
}

/// Telex style runs one disruption into the next with no mark between them.
fn starts_afresh(clause: &Clause, rest: &[Term]) -> bool {
    let [term, rest @ ..] = rest else { return false };
    let mut ahead = rest.iter().take_while(|term| !term.is(", ; . and \n"));
    // "ZZ412/413" is one list.
    let is_listed = match &clause.terms[..] {
        [.., flight, mark] if mark.is("/ - + to through thru") => flight.is_flight(),
        [.., flight] => flight.is_flight() && term.is_bare_flight(),
        [] => false,
    };
    if is_listed {
        return false;
    }
    let is_subject = term.is_flight() || term.is_id();
    let closes = term.is_place()
        && rest.iter().find(|term| !term.is("is airport")).is_some_and(|next| next.kind() == Some(Kind::Airport));
    let second_flight = term.is_flight() && clause.any(Term::is_flight);
    let complete =
        clause.has_subject() && (clause.kinds().next().is_some() || (second_flight && clause.any(Term::is_figure)));
    complete && (closes || second_flight || (is_subject && ahead.any(|term| term.kind().is_some())))
}

pub(crate) fn split<'a>(terms: &[Term<'a>]) -> Vec<Clause<'a>> {
    let mut clauses = Vec::new();
    let mut open = Clause::default();
    for (at, term) in terms.iter().enumerate() {
        if parts_clauses(terms, at) {
            let sentence = open.sentence + usize::from(term.is(". ! ? ; \n"));
            let is_reason = term.meaning == Meaning::Because || term.is("as since after");
            if term.is("?") {
                open.terms.push(term.clone());
            }
            let next = Clause { sentence, is_reason, link: term.word.clone(), ..Clause::default() };
            clauses.push(std::mem::replace(&mut open, next));
            continue;
        }
        if starts_afresh(&open, &terms[at..]) {
            let next = Clause { sentence: open.sentence, ..Clause::default() };
            clauses.push(std::mem::replace(&mut open, next));
        }
        open.terms.push(term.clone());
    }
    clauses.push(open);
    clauses.retain(|clause| !clause.terms.is_empty());
    for clause in &mut clauses {
        settle_loose_words(clause);
        set_aside(clause);
    }
    turn_outages_into_causes(&mut clauses);
    clauses
}

/// Words that mean a disruption only beside the right subject.
fn settle_loose_words(clause: &mut Clause) {
    let has_id = clause.any(|term| term.is_id() || matches!(term.meaning, Meaning::Role(_)));
    let (has_place, has_figure) = (clause.any(Term::is_place), clause.any(Term::is_figure));
    let (kindless, of_passenger) = (clause.kinds().next().is_none(), clause.says("passenger passengers pax"));
    let has_day = clause.any(|term| term.day().is_some());
    for at in 0..clause.terms.len() {
        let term = &clause.terms[at];
        let after_figure = at > 0 && clause.terms[at - 1].is_figure();
        let meaning = match term.kind() {
            Some(Kind::Sick) if of_passenger && !has_id => Meaning::Cause,
            Some(Kind::Delay) if term.word == "later" && !after_figure => Meaning::Word,
            Some(Kind::Delay) if term.word == "moved" && !has_figure => Meaning::Word,
            Some(Kind::Delay) if clause.leads(at, 1, "until till") => Meaning::Vague,
            None if kindless
                && term.is("out off down")
                && !clause.is_at(at + 1, "of")
                && (has_id || at == 0)
                && (has_figure || has_day) =>
            {
                Meaning::Kind(Kind::Unavailable)
            }
            None if kindless && has_place && term.is("limited restricted reduced capped suspended") => {
                Meaning::Kind(Kind::Airport)
            }
            _ => continue,
        };
        clause.terms[at].meaning = meaning;
    }
}

/// "Catering late" and "the booking on ZZ412 is cancelled" say nothing of a flight's own fate.
fn set_aside(clause: &mut Clause) {
    let Some(first) = clause.terms.iter().position(|term| term.kind().is_some_and(Kind::is_of_a_flight)) else {
        return;
    };
    let flight = clause.terms.iter().position(Term::is_flight);
    let cancels = clause.terms[first].kind() == Some(Kind::Cancellation);
    if flight.is_some() && withdraws_a_slot(clause) {
        // It gets a question of its own.
        return;
    }
    let is_other = |at: usize| {
        let term = &clause.terms[at];
        let counted = (at > 0 && clause.terms[at - 1].meaning == Meaning::Number) || clause.leads(at, 1, "with");
        !counted && (term.is(NOT_THE_FLIGHT) || (cancels && slot_words::is_name(term)))
    };
    let owned = |at: usize| {
        clause.is_at(at + 1, "for on of from") && flight.is_some_and(|flight| at < flight && flight <= at + 3)
    };
    let other_before = (0..first)
        .any(|at| is_other(at) && (flight.is_none() || owned(at) || (cancels && at + 2 >= first && flight < Some(at))));
    let is_adjective = clause.terms[first].word == "late"
        && !clause.terms[..first].iter().any(|term| term.is_figure() || term.is_flight())
        && clause
            .terms
            .get(first + 1)
            .is_some_and(|next| next.is(NOT_THE_FLIGHT) || next.is("arrival arriving aircraft") || next.is_cause());
    let late_crew = flight.is_none()
        && clause.terms[first].word == "late"
        && clause.terms[..first].iter().any(|term| matches!(term.meaning, Meaning::Role(_)));
    if other_before
        || is_adjective
        || late_crew
        || (clause.is_reason && flight.is_none() && !clause.any(Term::is_figure))
    {
        clause.is_aside = true;
        for term in clause.terms.iter_mut().filter(|term| term.kind().is_some_and(Kind::is_of_a_flight)) {
            term.meaning = Meaning::Word;
        }
    }
}

/// In "ZZ412 delayed 2 hours, captain sick" the sickness is the reason, not a second disruption.
fn turn_outages_into_causes(clauses: &mut [Clause]) {
    let is_retimed = |clause: &Clause| clause.says("etd eta departs") || gives_a_slot(clause);
    let closes =
        clauses.iter().any(|clause| clause.kinds().any(|kind| kind == Kind::Airport) && clause.any(Term::is_place));
    // "FRA closed until 12:00Z, runway lights u/s"
    let is_nobodys = |clause: &&mut Clause| !clause.any(|term| term.is_id() || term.is_flight() || term.is_figure());
    let terms = clauses.iter_mut().filter(|clause| closes && is_nobodys(clause)).flat_map(|clause| &mut clause.terms);
    terms.filter(|term| term.kind() == Some(Kind::Grounded)).for_each(|term| term.meaning = Meaning::Cause);
    if !clauses.iter().any(|clause| clause.kinds().any(Kind::is_of_a_flight) || is_retimed(clause)) {
        return;
    }
    for index in 0..clauses.len() {
        let clause = &clauses[index];
        let named_before = index > 0 && {
            let before = &clauses[index - 1];
            before.sentence == clause.sentence && before.any(Term::is_id) && !before.any(Term::is_flight)
        };
        let closes = clause.any(Term::is_place) && clause.kinds().any(|kind| kind == Kind::Airport);
        let is_named = !clause.is_reason && (clause.any(Term::is_id) || named_before || closes);
        let is_open = |clause: &Clause| clause.any(|term| term.meaning == Meaning::NoEnd || term.is_update());
        // "Aircraft AOG, no estimate"
        let stays_out =
            clause.any(|term| term.sign == Some(Sign::Aircraft)) && clauses[index..].iter().take(2).any(is_open);
        let has_period = stays_out || clause.any(|term| term.is_figure() || term.day().is_some());
        let of_flight = clause.kinds().any(Kind::is_of_a_flight);
        if !of_flight && (is_named || has_period) {
            continue;
        }
        for term in clauses[index]
            .terms
            .iter_mut()
            .filter(|term| term.kind().is_some_and(|kind| kind.is_an_outage() || kind == Kind::Airport))
        {
            term.meaning = Meaning::Cause;
        }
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
