//! Words that a reading would pass over. Beside the verb, one that is not known to be harmless could reverse the news.

use text::problem::quoted;

use crate::gaps::{Gap, Missing};
use crate::grammar::clauses::{Clause, gives_a_slot};
use crate::grammar::statements::Statement;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;
use crate::words::vocabulary::TELLING;

/// Wherever one of these stands, the decision has not been taken or the report is not real.
const PROVISOS: &str = "approval approve authorisation authorization decision request requested requesting declined \
    refused denied provisional provisionally tentative tentatively drill exercise simulation hypothetically except";

/// `Expect cancellation` and `standby for diversion` foretell one, and `next Tuesday` may be in either week.
fn foretells(clause: &Clause, at: usize) -> bool {
    let is_decision = |term: &Term| matches!(term.kind(), Some(Kind::Cancellation | Kind::Diversion));
    let next = clause.terms[at + 1..].iter().find(|term| !term.is("to be for a an") && !term.is_flight());
    clause.is_at(at, "expect expecting expected anticipated forecast standby pending ready")
        && (next.is_some_and(is_decision)
            || clause.terms.get(at + 1).is_some_and(|next| next.meaning == Meaning::Kind(Kind::Airport)))
}

/// `Weber says`, `per Weber` and `Message from Weber:`
pub(super) fn names_a_source(clause: &Clause, at: usize) -> bool {
    let is_heading = clause.terms[at..].iter().any(|term| term.is(":"));
    let is_sender = clause.terms[..at].iter().any(|term| term.is("from by call tel") || term.is(TELLING));
    clause.terms[at + 1..].iter().take(3).any(|term| term.is(TELLING))
        || clause.leads(at, 1, "per hi hello thanks")
        || (is_heading && is_sender)
}

fn is_unread(clause: &Clause, at: usize, is_decided: bool) -> bool {
    let term = &clause.terms[at];
    let is_excused = !is_decided && (clause.is_reason || clause.kinds().next().is_none());
    let is_of_another =
        at > 0 && clause.terms[at - 1].sign.is_some() && clause.terms[at - 1].kind().is_none() && !is_decided;
    if term.is(PROVISOS) {
        let is_persons = clause.terms[..at].iter().any(|term| matches!(term.sign, Some(Sign::Crew | Sign::Passenger)));
        return term.is("drill exercise simulation") || !(is_excused || is_of_another || is_persons);
    }
    let offers = term.is("options alternatives choices")
        && clause.is_at(at + 1, ":")
        && at > 0
        && clause.terms[at - 1].meaning == Meaning::Number;
    if offers || (clause.terms.len() == 1 && term.is("test")) {
        return true;
    }
    let is_news = |term: &Term| term.kind().is_some() || term.is_figure();
    let Some(first) = clause.terms.iter().position(is_news) else { return false };
    if clause.is_reason || clause.is_aside || !clause.any(|term| term.kind().is_some() || term.is_flight()) {
        return false;
    }
    let is_reason = |term: &Term| term.kind().is_none() && !term.is_id() && (term.sign.is_some() || term.is_cause());
    // A reason may be in any words: "cnx hyd accumulator leak", "fuel truck driver late".
    let is_by_reason = match at < first {
        true => {
            clause.terms.get(at + 1).is_some_and(is_reason)
                || (at + 1 < first && at > 0 && is_reason(&clause.terms[at - 1]))
        }
        false => {
            // "Injured her wrist"
            let is_an_ailment = clause.leads(at, 1, "his her") && clause.terms[first].kind() == Some(Kind::Sick);
            // An aircraft or a member is out all the same "for painting" or "with a sore throat".
            let is_why = matches!(clause.terms[first].kind(), Some(Kind::Grounded | Kind::Sick))
                && clause.terms[first..at].iter().any(|term| term.is("for with by"))
                && !clause.says("only");
            clause.terms[first..].iter().any(is_reason) || gives_a_slot(clause) || is_an_ailment || is_why
        }
    };
    let is_label = clause.terms.get(at + 1).is_some_and(|next| next.glued && next.meaning == Meaning::Number)
        || (at > 0 && clause.terms[at - 1].meaning == Meaning::Number);
    foretells(clause, at) || (term.is_strange() && !is_by_reason && !names_a_source(clause, at) && !is_label)
}

pub(crate) fn words<'s, 'a>(statement: &'s Statement<'a>) -> impl Iterator<Item = &'s Term<'a>> {
    let is_decided = statement.kinds().iter().any(|kind| matches!(kind, Kind::Cancellation | Kind::Diversion));
    statement.placed().filter(move |(clause, at, _)| is_unread(clause, *at, is_decided)).map(|(_, _, term)| term)
}

pub(crate) fn gap(statement: &Statement) -> Option<Gap> {
    let first = words(statement).next()?;
    let gap = Missing::Word.ask(format!("what is meant by {} (it could change the meaning)", quoted(first.written)));
    Some(gap.about(first))
}

/// A reason in words that the reader has never met. To take it for the airline's own could cost compensation.
pub(crate) fn reason<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Clause<'a>> {
    let is_own_work = |term: &Term| {
        matches!(term.sign, Some(Sign::Handling | Sign::Vehicle | Sign::Office | Sign::Road))
            || term.is("inbound incoming previous rebooked rebook rebooking reprotected protected hotels vouchers")
    };
    let is_unexplained = |clause: &&Clause| {
        let is_courtesy =
            clause.says("thanks thank thx regards rgds brgds cheers apologies sorry please call tel phone contact ?");
        clause.any(Term::is_foreign) && clause.kinds().next().is_none() && !clause.any(is_own_work) && !is_courtesy
    };
    let is_before_signature = |(at, clause): &(usize, &Clause)| *at == 0 || !clause.says("regards rgds brgds");
    let mut clauses = statement.clauses.iter().enumerate().take_while(is_before_signature);
    clauses.find(|(at, clause)| (*at > 0 || clause.is_reason) && is_unexplained(clause)).map(|(_, clause)| clause)
}
