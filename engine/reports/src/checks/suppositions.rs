//! Conditions and possibilities in words that are harmless elsewhere: `should fog persist`, `crew can take 2 hours`.

use crate::grammar::clauses::Clause;
use crate::words::meaning::{Kind, Meaning};
use crate::words::term::Term;
use crate::words::vocabulary::NOT_THE_FLIGHT;

fn is_decision(term: &Term) -> bool {
    matches!(term.kind(), Some(Kind::Cancellation | Kind::Diversion))
}

/// Whether the word at `at` makes the trouble something that could happen.
pub(crate) fn supposes(clause: &Clause, at: usize, clauses: &[Clause]) -> bool {
    let (term, after) = (&clause.terms[at], &clause.terms[at + 1..]);
    if term.meaning != Meaning::Word {
        return false;
    }
    let sentence = || clauses.iter().filter(|other| other.sentence == clause.sentence);
    let has_verb = || sentence().any(|other| other.kinds().next().is_some());
    let verb = after.iter().find(|term| !term.is("be to have get a an also still now just only take accept"));
    match term.word.as_str() {
        // "Should be ready at 14:00" is an estimate.
        "should"
            if at == 0 && after.first().is_some_and(|next| next.sign.is_some() || next.is("the it there this")) =>
        {
            has_verb()
        }
        "should" => verb.is_some_and(is_decision),
        "when" | "once" => {
            let opens = at == 0 && sentence().next().is_some_and(|first| std::ptr::eq(first, clause));
            opens && sentence().any(|other| other.any(is_decision))
        }
        "can" => {
            let bears = |term: &Term| term.kind().is_some() || matches!(term.meaning, Meaning::Length(_));
            let is_of_another = after.iter().any(|term| term.is(NOT_THE_FLIGHT)) && !clause.has_subject();
            verb.is_some_and(bears) && !clause.is_reason && !is_of_another
        }
        "max" | "maximum" => after.first().is_some_and(|next| next.kind() == Some(Kind::Delay)),
        "going" => clause.leads(at, 1, "was were") && verb.is_some_and(|verb| verb.kind().is_some()),
        "expected" | "forecast" => verb.is_some_and(|verb| verb.word == "close"),
        // "No captain by 11:00 and we cancel"
        "by" => {
            let mut later = sentence().skip_while(|other| !std::ptr::eq(*other, clause)).skip(1);
            after.first().is_some_and(Term::is_time)
                && clause.kinds().next().is_none()
                && clause.any(|term| term.meaning == Meaning::Not)
                && later.any(|other| other.link != "so" && other.any(is_decision))
        }
        _ => false,
    }
}
