//! Diversions that are told without the word: `ZZ412 making for Porto`. Their ETA must not pass for a delay.

use model::network::{Leg, Network};
use model::time::{HOUR, Time};

use crate::clauses::Clause;
use crate::gaps::{Choice, Gap, Missing};
use crate::meaning::{Kind, Meaning};
use crate::names::flight_parts;
use crate::retiming::ARRIVING;
use crate::statements::Statement;
use crate::stations::{MOVING, TOWARDS};
use crate::term::Term;

const AUXILIARIES: &str = "is are has have will be been being now just they we it";
/// With one of these, an arrival may be somewhere else.
const ELSEWHERE: &str = "alternate altn heading headed making proceeding rerouted rerouting redirected returning \
    returned return turn turning turned back instead mayday pan";

/// Gives the verb to a flight in the air that goes anywhere but to its destination.
pub(crate) fn add_verb(terms: &mut Vec<Term>, network: &Network, now: Time) {
    let Some(at) = (0..terms.len()).find(|at| is_detour(terms, *at, network, now).is_some()) else { return };
    match terms[at].word.starts_with("land") {
        true => terms.insert(at, Term::implied(Kind::Diversion, terms[at].source.start)),
        false => terms[at].meaning = Meaning::Kind(Kind::Diversion),
    }
}

fn is_detour(terms: &[Term], at: usize, network: &Network, now: Time) -> Option<()> {
    let (before, [verb, after @ ..]) = terms.split_at(at) else { return None };
    let place = after.iter().find(|term| !term.is(TOWARDS)).filter(|_| verb.is(MOVING))?;
    let flight = before.iter().rposition(Term::is_flight)?;
    let (Meaning::Place(codes), Meaning::Flight { number, .. }) = (&place.meaning, &terms[flight].meaning) else {
        return None;
    };
    let subject = before.iter().rev().find(|term| !term.is(AUXILIARIES))?;
    let is_of_others =
        before.iter().any(|term| term.is("spare ferry bus buses part parts") || term.word.starts_with("engineer"));
    let is_its_own = subject.is_flight() || (subject.is(", . : - and so") && !is_of_others);
    let mut rest = terms[flight + 1..].iter().take_while(|term| !term.is_flight());
    let is_told = rest.any(|term| term.kind().is_some_and(|kind| kind != Kind::Sick))
        || before[..flight].last().and_then(Term::kind).is_some();
    let is_flying = |leg: &&Leg| {
        flight_parts(&leg.flight, &network.airline.code).1 == number
            && (leg.departure..leg.arrival + HOUR).contains(&now)
    };
    let flying: Vec<&Leg> = network.legs.iter().filter(is_flying).collect();
    let is_bound_there = flying.iter().any(|leg| codes.iter().any(|code| code == network.code(leg.destination)));
    (is_its_own && !is_told && !flying.is_empty() && !is_bound_there).then_some(())
}

fn points_elsewhere(clause: &Clause, at: usize, leg: &Leg, network: &Network) -> bool {
    let term = &clause.terms[at];
    let is_of_a_cause = clause.any(|term| term.sign.is_some() && term.kind().is_none());
    match &term.meaning {
        Meaning::Place(codes) => {
            let is_there = |airport| codes.iter().any(|code| code == network.code(airport));
            let is_goal = clause.leads(at, 1, "to for into eta landing") || (!is_there(leg.origin) && !is_of_a_cause);
            is_goal && !is_there(leg.destination)
        }
        _ if term.is("instead") => !clause.any(Term::is_time),
        _ if term.is("back return returned") && clause.says("stand gate") => false,
        _ => {
            term.is(ELSEWHERE)
                || (term.is("around") && clause.leads(at, 1, "go went going gone"))
                || (term.is_foreign() && !is_of_a_cause)
        }
    }
}

/// The question for a delay that rests on an arrival time, where that may be at another airport.
pub(crate) fn doubt(statement: &Statement, leg: &Leg, network: &Network) -> Option<Gap> {
    let is_late = statement.any(|term| term.kind().is_some() && !term.word.is_empty() && !term.word.starts_with('h'));
    if !statement.any(|term| term.is(ARRIVING)) || statement.any(|term| term.is("etd")) {
        return None;
    }
    let (clause, ..) = statement.placed().find(|(clause, at, term)| {
        let is_excused = clause.is_reason || clause.is_aside || (is_late && term.is_foreign());
        !is_excused && points_elsewhere(clause, *at, leg, network)
    })?;
    let goal = network.code(leg.destination);
    let question = format!("is it late into {goal}, or diverted (the report says {})", clause.quote());
    Some(Missing::Event.ask(question).offering(["diverted"].map(Choice::plain)))
}
