//! What is said of a short name shows whose it is.

use crate::words::meaning::{Kind, Meaning};
use crate::words::pieces::Text;
use crate::words::signs::Sign;
use crate::words::vocabulary;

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
