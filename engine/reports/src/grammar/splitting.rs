//! Splits terms into clauses.

use super::clauses::Clause;
use super::verbs;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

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
        "+" => {
            !term.glued
                && after.is_some_and(|next| next.is_flight() || next.is_id())
                && !before.is_some_and(|it| it.is_flight() || it.is_id())
        }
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
        [verb, .., flight] if verb.kind() == Some(Kind::Cancellation) && flight.is_flight() && term.is_flight() => true,
        [.., flight] => flight.is_flight() && term.is_bare_flight(),
        [] => false,
    };
    if is_listed {
        return false;
    }
    // "ZZ413 cnx all wx" and "ZZ412 cnx pax rebooked on ZZ414"
    let is_for_all = term.is("all both") && rest.first().is_some_and(Term::is_cause);
    let moves_passengers =
        term.is("pax passengers") && rest.first().is_some_and(|next| next.is("to onto rebooked reprotected protected"));
    if (is_for_all || moves_passengers)
        && clause.any(Term::is_flight)
        && (clause.kinds().next().is_some() || is_for_all && clause.any(Term::is_figure))
    {
        return true;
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
        // The cause in "Fog: ZZ412 +20, ZZ700 +35" heads them all.
        let ends_heading = term.is(":")
            && terms.get(at + 1).is_some_and(Term::is_flight)
            && open.any(|term| term.meaning == Meaning::Cause)
            && open.terms.iter().all(|term| term.meaning == Meaning::Cause || term.is_place() || term.is("at in"));
        if ends_heading || parts_clauses(terms, at) {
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
    verbs::settle(&mut clauses);
    clauses
}
