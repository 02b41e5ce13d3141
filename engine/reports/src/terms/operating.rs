//! Whose `will not operate` it is.

use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;

/// A flight that `will not operate` is cancelled, but a crew member or an aircraft is only unavailable.
pub(crate) fn settle(terms: &mut [Term]) {
    for at in 0..terms.len() {
        if terms[at].kind() != Some(Kind::Cancellation) || terms[at].word != "not" {
            continue;
        }
        let start = terms[..at].iter().rposition(|term| term.is(". ; \n")).map_or(0, |end| end + 1);
        if is_of_a_resource(&terms[start..at]) {
            // "A1 cannot operate ZZ412" leaves open what else they can.
            let has_object = terms[at + 1..].iter().find(|term| !term.is("the on")).is_some_and(Term::is_flight);
            terms[at].meaning = if has_object { Meaning::Not } else { Meaning::Kind(Kind::Unavailable) };
        }
    }
}

fn is_of_a_resource(lead: &[Term]) -> bool {
    let is_resource = |term: &Term| term.is_id() || matches!(term.meaning, Meaning::Role(_));
    let is_lacking = |before: &[Term]| before.last().is_some_and(|term| term.meaning == Meaning::Not);
    let flight = lead.iter().rposition(Term::is_flight);
    let is_its_member = flight.is_none_or(|at| match (&lead[..at], &lead[at + 1..]) {
        ([before @ .., role, link], _) if is_resource(role) && link.is("of on for") => !is_lacking(before),
        (_, [role, ..]) => matches!(role.meaning, Meaning::Role(Some(_))),
        _ => false,
    });
    let is_of_flight = |term: &Term| term.is("it flight service so") || (term.is_place() && flight.is_none());
    lead.iter().any(is_resource) && is_its_member && !lead.iter().any(is_of_flight)
}
