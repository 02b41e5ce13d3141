//! What else in a statement puts its cancellation in doubt.

use model::network::Leg;
use model::time::{HOUR, Time};

use super::stamps::{Stamp, Written, times};
use crate::Desk;
use crate::gaps::{Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::names::stations::{MOVING, TOWARDS};
use crate::words::days::Basis;
use crate::words::meaning::Meaning;
use crate::words::term::Term;
use crate::words::vocabulary::NEW;

/// It gives a reason, or tells of the passengers, the crew or the aircraft.
fn is_of_another(clause: &Clause) -> bool {
    clause.is_reason || clause.is_aside || clause.any(|term| term.sign.is_some()) || clause.says("next")
}

/// The leg is also given a new time or somewhere else to go: `ZZ412 cancelled, ETD 16:00Z`.
pub(super) fn still_flies(statement: &Statement, leg: &Leg, desk: &Desk) -> bool {
    let is_new = |(stamp, Written { time, clause, at }): (Stamp, Written)| {
        let readings = |near: Time| Basis::EITHER.map(|basis| time.around(near, basis, desk.zone(leg.origin)));
        let is_scheduled = readings(leg.departure).iter().all(|all| all.contains(&leg.published()));
        let is_old = clause.leads(at, 3, "was old original originally") && !clause.leads(at, 1, "now");
        // "Cancelled at 09:55Z" says when it was decided.
        let is_past = readings(desk.now).concat().iter().any(|time| (0..6 * HOUR).contains(&(desk.now - *time)));
        match stamp {
            _ if is_scheduled || is_old => false,
            // "Cancelled until 14:00Z" gets a question of its own.
            _ if clause.leads(at, 1, "until till before through") && clause.kinds().next().is_some() => false,
            Stamp::Departure | Stamp::Arrival => true,
            Stamp::Other => !is_of_another(clause) && !clause.says("sta") && (clause.says(NEW) || !is_past),
            Stamp::Scheduled | Stamp::DoorsClosed => false,
        }
    };
    let goes_elsewhere = |(clause, at, term): (&Clause, usize, &Term)| {
        let goal = clause.terms[at + 1..].iter().find(|term| !term.is(TOWARDS)).map(|term| &term.meaning);
        let destination = desk.network.code(leg.destination);
        let is_elsewhere = matches!(goal, Some(Meaning::Place(codes)) if codes.iter().all(|code| code != destination));
        term.is(MOVING) && is_elsewhere && !is_of_another(clause)
    };
    times(statement).any(is_new) || statement.placed().any(goes_elsewhere)
}

/// Asks where more may be cancelled than `legs`, or less.
pub(super) fn check_extent(statement: &Statement, legs: &[&Leg]) -> Result<(), Gap> {
    let mut terms = statement.placed();
    let doubtful = terms.find(|(clause, at, term)| {
        let lasts = (term.is_figure() || term.day().is_some()) && clause.leads(*at, 1, "until till before through");
        let is_length = matches!(term.meaning, Meaning::Length(_) | Meaning::Vague) && !clause.is_relative(*at)
            || (term.meaning == Meaning::NoEnd && clause.kinds().next().is_some());
        let undone = term.kind().is_some() && clause.terms[..*at].iter().any(|earlier| earlier.kind().is_some());
        // ", both tech" gives a cause to two statements.
        let is_of_legs = term.is("both")
            && (*at > 0 || clause.kinds().next().is_some() || clause.says("legs sectors ways directions"));
        undone
            || matches!(term.meaning, Meaning::TakeOff(_))
            || ((lasts || is_length) && clause.owns(*at))
            || (term.is("return rotation") || is_of_legs) && legs.len() < 2 && clause.owns(*at)
    });
    doubtful.map_or(Ok(()), |(clause, ..)| {
        Err(Missing::Event.ask(format!("exactly which legs are cancelled (the report says {})", clause.quote())))
    })
}
