//! Tells a verb that reports a disruption from one that gives its reason, or is said of something else.

use super::clauses::{Clause, gives_a_slot, withdraws_a_slot};
use super::implied;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::slot_words;
use crate::words::term::Term;
use crate::words::vocabulary::{ARRIVING, NOT_THE_FLIGHT};

pub(super) fn settle(clauses: &mut [Clause]) {
    for clause in &mut *clauses {
        settle_loose_words(clause);
        set_aside(clause);
    }
    settle_holding(clauses);
    settle_lateness(clauses);
    implied::add_verbs(clauses);
    turn_outages_into_causes(clauses);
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
            Some(Kind::Delay)
                if term.word == "later" && !after_figure && !(has_figure && clause.is_at(at + 1, "by")) =>
            {
                Meaning::Word
            }
            Some(Kind::Delay) if term.word == "moved" && !has_figure => Meaning::Word,
            // "Slipped on the ice", "a dog in the hold"
            Some(Kind::Delay) if term.word == "slipped" && has_id && clause.is_at(at + 1, "on in down") => {
                Meaning::Word
            }
            Some(Kind::Delay) if term.word == "hold" && clause.leads(at, 1, "the in") => Meaning::Word,
            Some(Kind::Delay) if clause.leads(at, 1, "until till") => Meaning::Vague,
            None if kindless
                && term.is("out off down")
                && !clause.is_at(at + 1, "of")
                && (has_id || at == 0 || clause.leads(at, 2, "he she"))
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

/// A flight that holds and then diverts is only diverted.
fn settle_holding(clauses: &mut [Clause]) {
    let terms = || clauses.iter().flat_map(|clause| &clause.terms);
    let is_diverted = terms().any(|term| term.kind() == Some(Kind::Diversion));
    if is_diverted && terms().filter(|term| term.is_flight()).count() == 1 {
        let terms = clauses.iter_mut().flat_map(|clause| &mut clause.terms);
        terms
            .filter(|term| matches!(term.word.as_str(), "holding" | "held"))
            .for_each(|term| term.meaning = Meaning::Word);
    }
}

/// Where an outage is reported and no flight, what is late is the repair or the member: `ETR slipped to 18:00Z`.
fn settle_lateness<'a>(clauses: &mut [Clause<'a>]) {
    let any = |wanted: fn(&Term<'a>) -> bool| clauses.iter().any(|clause| clause.any(wanted));
    let is_outage = any(Term::is_id) && any(|term| term.kind().is_some_and(Kind::is_an_outage));
    if !is_outage || any(|term| term.is_flight() || term.is("flight flights service departure etd")) {
        return;
    }
    let is_measured =
        |clause: &Clause| clause.any(|term| term.is_place() || matches!(term.meaning, Meaning::Length(_)));
    let terms = clauses.iter_mut().filter(|clause| !is_measured(clause)).flat_map(|clause| &mut clause.terms);
    terms.filter(|term| term.kind() == Some(Kind::Delay)).for_each(|term| term.meaning = Meaning::Word);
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
    let closes =
        clauses.iter().any(|clause| clause.kinds().any(|kind| kind == Kind::Airport) && clause.any(Term::is_place));
    // "FRA closed until 12:00Z, runway lights u/s"
    let is_nobodys = |clause: &&mut Clause| !clause.any(|term| term.is_id() || term.is_flight() || term.is_figure());
    let terms = clauses.iter_mut().filter(|clause| closes && is_nobodys(clause)).flat_map(|clause| &mut clause.terms);
    terms.filter(|term| term.kind() == Some(Kind::Grounded)).for_each(|term| term.meaning = Meaning::Cause);
    if !clauses.iter().any(tells_of_a_flight) {
        return;
    }
    for index in 0..clauses.len() {
        let clause = &clauses[index];
        let named_before = index > 0 && {
            let before = &clauses[index - 1];
            before.sentence == clause.sentence && before.any(Term::is_id) && !before.any(Term::is_flight)
        };
        // "ZZ412 diverting to OPO, LIS closed, ETA 13:10Z"
        let is_why = clauses[..index].iter().flat_map(Clause::kinds).any(|kind| kind == Kind::Diversion)
            && clauses.get(index + 1).is_some_and(|next| next.is_at(0, ARRIVING));
        let closes = !is_why && clause.any(Term::is_place) && clause.kinds().any(|kind| kind == Kind::Airport);
        let is_named =
            !clause.is_reason && (clause.any(Term::is_id) || named_before || closes || stands_apart(clauses, index));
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

/// In "ZZ412 captain sick, ZZ700 delayed" nothing else is said of the first flight, so the sickness explains nothing.
fn stands_apart(clauses: &[Clause], index: usize) -> bool {
    let Some(Meaning::Flight { number, .. }) =
        clauses[index].terms.iter().find(|it| it.is_flight()).map(|it| &it.meaning)
    else {
        return false;
    };
    let is_it = |term: &Term| matches!(&term.meaning, Meaning::Flight { number: other, .. } if other == number);
    let mut sequel =
        clauses[index..].iter().enumerate().take_while(|(at, clause)| *at == 0 || !clause.any(Term::is_flight));
    !sequel.any(|(_, clause)| tells_of_a_flight(clause))
        && clauses.iter().filter(|clause| clause.any(is_it)).count() == 1
}

/// It delays, cancels or diverts one, with a verb or with only a figure.
fn tells_of_a_flight(clause: &Clause) -> bool {
    let is_signed = |pair: &[Term]| pair[0].is("+") && matches!(pair[1].meaning, Meaning::Length(_));
    clause.kinds().any(Kind::is_of_a_flight)
        || (clause.says("etd eta departs") && !clause.says("standby reserve replacement"))
        || (clause.any(Term::is_flight) && clause.terms.windows(2).any(is_signed))
        || gives_a_slot(clause)
}
