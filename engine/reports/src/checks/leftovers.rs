//! What a reading would otherwise pass over: a stray number, the flights inside a range, a move to an earlier time.

use model::network::Network;
use text::problem::quoted;

use crate::gaps::{Gap, Missing};
use crate::grammar::clauses::{Clause, gives_a_slot, withdraws_a_slot};
use crate::grammar::statements::only_mentions_flight;
use crate::names::{COUNTED, flight_parts};
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

pub(crate) const LABELS: &str = "gate gates stand stands bay runway rwy terminal row seat door no number nr # ata cat code ref \
    reference ticket case option item line room level fl rvr vis load total type";
const PHONING: &str = "call tel phone ring ext extension contact mobile";

fn flight_numbers(network: &Network) -> impl Iterator<Item = u32> {
    network.legs.iter().filter_map(|leg| flight_parts(&leg.flight, &network.airline.code).1.parse().ok())
}

/// The label of `MEL 32-41-01` stands before the first of its numbers.
fn lead<'a>(clause: &'a Clause<'a>, at: usize) -> Option<&'a Term<'a>> {
    clause.terms[..at].iter().rev().find(|term| term.meaning != Meaning::Number && !term.is("- / \\ . :"))
}

pub(crate) fn is_labelled(clause: &Clause, at: usize) -> bool {
    lead(clause, at).is_some_and(|lead| {
        let is_thing = lead.sign.is_some_and(|sign| !sign.is_trouble() && sign != Sign::Crew);
        is_thing
            || lead.is(LABELS)
            || lead.is(COUNTED) && !lead.is("on")
            || (clause.terms[at].glued && lead.word.starts_with(char::is_alphabetic) && !lead.is_flight())
    })
}

/// A number that neither counts nor labels anything, and so may be a flight or a length.
pub(crate) fn is_stray(clause: &Clause, at: usize, network: &Network) -> bool {
    let (term, next) = (&clause.terms[at], clause.terms.get(at + 1));
    let Some(number) = term.written.parse::<u32>().ok().filter(|_| term.meaning == Meaning::Number) else {
        return false;
    };
    let lead = lead(clause, at);
    if lead.is_some_and(Term::is_flight) && clause.leads(at, 1, "- / \\") {
        return true;
    }
    if number < 10
        || is_labelled(clause, at)
        || clause.says(PHONING)
        || only_mentions_flight(clause)
        || next.is_some_and(|next| next.glued && !next.is("/ -"))
    {
        return false;
    }
    let counts = next.is_some_and(|next| {
        let is_noun = next.meaning == Meaning::Word || (next.is_cause() && number < 100);
        is_noun && !next.is("too also as likewise ditto same is has will needs affected or to / -")
    });
    let is_flight = flight_numbers(network).any(|flight| flight == number);
    // "413 follows"
    if is_flight && number >= 100 && lead.is_none() {
        return !next.is_some_and(|next| next.is(COUNTED) || next.is("m metres meters ft feet kt knots km litres"));
    }
    // A second thought, or a delay code with no label.
    let is_loose = |lead: &Term| lead.is("actually sorry that like rather") || lead.kind() == Some(Kind::Cancellation);
    !counts
        && (is_flight
            || lead.is_some_and(is_loose)
            || lead.is_none_or(|lead| lead.is_flight() || lead.is("and or plus also to through thru")))
}

/// `ZZ410-ZZ413` may be two flights or four.
fn is_range(terms: &[Term], network: &Network) -> bool {
    let number = |term: &Term| match &term.meaning {
        Meaning::Flight { number, .. } => number.parse::<u32>().ok(),
        _ => None,
    };
    let [first, mark, last] = terms else { return false };
    let ends = number(first).zip(number(last)).filter(|_| mark.is("- to through thru"));
    ends.is_some_and(|(first, last)| flight_numbers(network).any(|flight| first < flight && flight < last))
}

/// `2 hours sooner` and `moved forward by 2 hours` are no delay of 2 hours.
fn is_earlier(clause: &Clause, at: usize) -> bool {
    let (term, before, after) = (&clause.terms[at], &clause.terms[..at], &clause.terms[at + 1..]);
    let is_length = |term: &Term| matches!(term.meaning, Meaning::Length(_) | Meaning::Vague | Meaning::Number);
    let is_filler = |term: &&Term| term.is("by of about approx around to at in :");
    let follows_length = before.iter().rev().find(|term| !term.is("in")).is_some_and(is_length)
        && after.first().is_none_or(|next| next.sign.is_none() || next.kind().is_some());
    let leads_to = |wanted: &dyn Fn(&Term) -> bool| after.iter().find(|term| !is_filler(term)).is_some_and(wanted);
    match term.word.as_str() {
        _ if term.meaning != Meaning::Word => false,
        "sooner" | "preponed" => clause.any(is_length) || clause.terms.len() == 1,
        "earlier" | "early" | "ahead" | "advance" | "shorter" | "less" | "quicker" | "faster" => {
            follows_length || clause.terms.len() == 1 || (clause.is_at(at + 1, "by") && leads_to(&is_length))
        }
        "forward" | "forwards" | "fwd" | "advanced" | "improved" | "shortened" => {
            follows_length || leads_to(&|term| term.is_figure()) && term.word != "improved" || leads_to(&is_length)
        }
        "up" if clause.leads(at, 1, "made make makes making") => {
            after.iter().any(|term| term.kind() == Some(Kind::Delay))
        }
        "up" => before.iter().any(|term| term.word == "moved") && leads_to(&|term| term.is_figure()),
        "down" => clause.is_at(at + 1, "by") && leads_to(&is_length),
        "before" | "prior" => {
            follows_length
                && (after.is_empty() || after.iter().any(|term| term.is("schedule scheduled planned std time")))
        }
        _ => false,
    }
}

/// What no reading can stand with, a model's included.
pub(crate) fn check(clauses: &[Clause], network: &Network) -> Result<(), Gap> {
    for clause in clauses {
        if withdraws_a_slot(clause) {
            return Err(Missing::Event.ask(format!(
                "{} may withdraw only the slot. Is the flight now on time, delayed (by how long) or itself cancelled?",
                clause.quote()
            )).about(&clause.terms[0]));
        }
        if !gives_a_slot(clause) && (0..clause.terms.len()).any(|at| is_earlier(clause, at)) {
            return Err(Missing::Event.ask(format!(
                "{} makes something earlier, and a flight is brought forward only by a change of schedule. If it is \
                 still late or out of service, how long is the whole of it, or what is the new time?",
                clause.quote()
            )).about(&clause.terms[0]));
        }
        if !only_mentions_flight(clause) && clause.terms.windows(3).any(|terms| is_range(terms, network)) {
            return Err(Missing::Event
                .ask(format!("Which flights are meant by {} (give each flight's number)?", clause.quote()))
                .about(&clause.terms[0]));
        }
    }
    Ok(())
}

pub(crate) fn strays(clauses: &[Clause], network: &Network) -> Vec<Gap> {
    let of = |clause: &Clause| -> Vec<Gap> {
        let stray = (0..clause.terms.len()).filter(|at| is_stray(clause, *at, network));
        stray
            .map(|at| {
                Missing::Word
                    .ask(format!(
                        "what is meant by {} (give a flight its code, and a length its unit)",
                        quoted(clause.terms[at].written)
                    ))
                    .about(&clause.terms[at])
            })
            .collect()
    };
    clauses.iter().flat_map(of).collect()
}
