//! Diversions that are told without the word: `ZZ412 making for Porto`.

use model::network::{Leg, Network};
use model::time::{HOUR, Time};

use crate::names::flight_parts;
use crate::names::stations::{MOVING, TOWARDS};
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

const AUXILIARIES: &str = "is are has have will be been being now just they we it";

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
    let is_told = rest.any(|term| term.kind().is_some_and(|kind| !matches!(kind, Kind::Sick | Kind::Airport)))
        || before[..flight].last().and_then(Term::kind).is_some();
    let is_flying = |leg: &&Leg| {
        flight_parts(&leg.flight, &network.airline.code).1 == number
            && (leg.departure..leg.arrival + HOUR).contains(&now)
    };
    let flying: Vec<&Leg> = network.legs.iter().filter(is_flying).collect();
    let is_bound_there = flying.iter().any(|leg| codes.iter().any(|code| code == network.code(leg.destination)));
    (is_its_own && !is_told && !flying.is_empty() && !is_bound_there).then_some(())
}
