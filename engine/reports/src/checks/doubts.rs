//! Finds negations, hedges and questions that bear on a disruption. Those in its reason are harmless.

use super::{hearsay, suppositions};
use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

fn is_fact(term: &Term) -> bool {
    term.kind().is_some() || term.is_figure() || term.is_flight()
}

fn is_a_provision(term: &Term) -> bool {
    matches!(term.sign, Some(Sign::Road | Sign::Vehicle)) || term.is("hotels meals vouchers hotac")
}

fn is_better_news(clauses: &[Clause]) -> bool {
    let mut kinds = clauses.iter().flat_map(Clause::kinds).peekable();
    kinds.peek().is_some() && kinds.all(|kind| matches!(kind, Kind::Better(_)))
}

fn is_doubtful(clause: &Clause, at: usize, clauses: &[Clause]) -> bool {
    let (before, after) = (&clause.terms[..at], &clause.terms[at + 1..]);
    let states_fact = clause.any(is_fact);
    let fillers = "be been being a an the to going get getting have has by yet now actually in fact any enough due of";
    let next = after.iter().find(|term| !term.is(fillers) && term.meaning != Meaning::Because);
    let term = &clause.terms[at];
    match term.meaning {
        // "FRA is open again, fog has lifted"
        // "Hotel not needed"
        Meaning::Retraction if term.word == "not" && !states_fact && before.last().is_some_and(is_a_provision) => false,
        Meaning::Retraction => states_fact || !before.iter().any(Term::is_cause) || !is_better_news(clauses),
        Meaning::If => {
            // A sentence may run over several lines.
            let has_lines = clauses.iter().any(|other| other.link == "\n");
            let mut sentence = clauses.iter().filter(|other| has_lines || other.sentence == clause.sentence);
            sentence.any(|other| other.any(|term| term.kind().is_some()))
        }
        Meaning::Not | Meaning::Hedge => {
            let qualifies_cause = next.is_some_and(Term::is_cause)
                && !after.iter().any(|term| term.kind().is_some() && term.word == "delay");
            // "AOG no parts in stock"
            let is_lacking = term.word == "no"
                && before.iter().any(|term| term.kind().is_some())
                && next.is_some_and(|next| {
                    next.sign.is_some_and(|sign| !sign.is_trouble()) || next.is("part parts stand gate")
                });
            let is_reason =
                term.meaning == Meaning::Not && (clause.is_reason || is_lacking || before.iter().any(Term::is_cause));
            let rounds = matches!(term.word.as_str(), "almost" | "nearly") && next.is_some_and(Term::is_figure);
            let is_alone = clause.terms.len() <= 2
                && !clause.is_reason
                && before.iter().all(|term| term.is("or is still i we"))
                && next.is_none();
            let widens = term.meaning == Meaning::Hedge && clause.says("more longer less worse");
            let bears = next.is_some_and(is_fact) || (states_fact && !qualifies_cause && !is_reason);
            (bears && !rounds) || is_alone || widens
        }
        Meaning::Word if suppositions::supposes(clause, at, clauses) => true,
        Meaning::Word if term.is("?") => states_fact || clause.terms.len() <= 2 && clause.says("right correct true"),
        Meaning::Word if term.is("or") => {
            let is_a_bound = before.last().is_some_and(Term::is_figure) && clause.is_at(at + 1, "later earlier beyond");
            is_a_bound || (before.iter().any(is_fact) && after.iter().any(is_fact))
        }
        Meaning::Word if at == 0 && term.is("who") => clause.link.is_empty() && states_fact,
        Meaning::Word if at == 0 && term.is("is are was will has does did can should why when how") => {
            !matches!(clause.link.as_str(), "and" | "as" | "so" | "but")
                && next.is_some_and(|next| next.is_flight() || next.is_id() || next.is_place())
        }
        _ => false,
    }
}

pub(crate) fn check(clauses: &[Clause]) -> Result<(), Gap> {
    let mut terms = clauses.iter().flat_map(|clause| (0..clause.terms.len()).map(move |at| (clause, at)));
    match terms.find(|(clause, at)| is_doubtful(clause, *at, clauses)).map(|(clause, at)| (clause, &clause.terms[at])) {
        Some((clause, term)) => Err(Missing::Confirmation
            .ask(format!(
                "{} denies, withdraws or doubts something. What is confirmed: which flight, aircraft, crew member or \
             airport is disrupted, and for how long?",
                clause.quote()
            ))
            .about(term)
            .offering(
                (term.meaning == Meaning::Hedge || term.is("?")).then(|| Choice::new("It is confirmed", "confirmed")),
            )),
        None => hearsay::check(clauses),
    }
}
