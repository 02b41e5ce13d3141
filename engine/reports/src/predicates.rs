//! What is said of a short name shows whose it is, and who a verb is said of shows what it means.

use crate::meaning::{Kind, Meaning};
use crate::pieces::Text;
use crate::signs::Sign;
use crate::term::Term;
use crate::vocabulary;

/// Whether what follows can only be said of a person.
pub(crate) fn is_of_a_person(text: &Text, at: usize) -> bool {
    let verb = (at..).find(|at| !text.is(*at, "is has just now called phoned rang in reported reports gone went off"));
    let said = verb.and_then(|verb| vocabulary::phrase(text, verb));
    matches!(said, Some((Meaning::Kind(Kind::Sick), _))) || verb.is_some_and(|verb| text.is(verb, "stood fit"))
}

/// Whether the number before `at`, with any that are listed after it, is said to be away.
pub(crate) fn is_of_members(text: &Text, at: usize) -> bool {
    let is_listed = |at: &usize| text.is(*at, "and & / , +") && text.digits(at + 1).is_some();
    let end = (at..).step_by(2).find(|at| !is_listed(at)).unwrap_or(at);
    is_of_a_person(text, end) || matches!(vocabulary::phrase(text, end), Some((Meaning::Kind(Kind::Unavailable), _)))
}

/// Whether the name between `start` and `end` stands where only an aircraft's can.
pub(crate) fn is_of_an_aircraft(text: &Text, start: usize, end: usize) -> bool {
    let verb = text.skip(end, "is has");
    let is_grounded = matches!(vocabulary::phrase(text, verb), Some((Meaning::Kind(Kind::Grounded), _)));
    let is_of_equipment = Sign::at(text, verb).is_some_and(|(sign, _)| {
        sign.is_equipment() || matches!(sign, Sign::Repair | Sign::Broken | Sign::Bird | Sign::Lightning)
    });
    let opens = !text.is_alphanumeric(start.wrapping_sub(1));
    is_grounded
        || text.follows(start, "swap aircraft")
        || (opens
            && (is_of_equipment
                || text.is(verb, "out down back etr ets rts serviceable svc svcbl released fixed unserv in and &")))
}

/// A flight that `will not operate` is cancelled, but a crew member or an aircraft is only unavailable.
pub(crate) fn settle_operating(terms: &mut [Term]) {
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
