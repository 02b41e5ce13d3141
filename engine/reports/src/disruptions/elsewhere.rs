//! An arrival time that may be at another airport, and so must not pass for a delay.

use model::network::{Leg, Network};

use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::meaning::Meaning;
use crate::words::term::Term;
use crate::words::vocabulary::ARRIVING;

/// With one of these, an arrival may be somewhere else.
const ELSEWHERE: &str = "alternate altn heading headed making proceeding rerouted rerouting redirected returning \
    returned return turn turning turned back instead mayday pan";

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
