//! A writer's second thoughts: `ZZ412 delayed 2 hours. Correction, ZZ413`.

use std::mem::discriminant;

use crate::words::meaning::Meaning;
use crate::words::term::Term;

fn is_mark(term: &Term) -> bool {
    term.is(", . ; : - ( ) \n")
}

/// Puts a corrected name or figure in the place of the one that it can replace. Any other correction withdraws
/// something, and so gets a question.
pub(crate) fn apply(terms: &mut Vec<Term>) {
    let is_fact = |term: &Term| term.kind().is_some() || term.is_figure();
    let corrects = |at: usize| {
        let remakes = matches!(&terms[at.saturating_sub(1)..], [mark, verb, it, ..]
            if is_mark(mark) && verb.is("make") && it.is("that it"));
        remakes || terms[at].is("correction sorry typo meant mean oops")
    };
    let Some(at) = (0..terms.len()).find(|at| corrects(*at) && terms[..*at].iter().any(is_fact)) else {
        return;
    };
    let is_joint = |term: &&Term| is_mark(term) || term.is("i mean meant its it is that should be read make");
    let new = at + 1 + terms[at + 1..].iter().take_while(is_joint).count();
    // "30 min, make that 50" keeps the unit.
    let is_in_minutes = |term: &Term| {
        matches!(term.meaning, Meaning::Length(_)) && term.plain.contains(" m") && !term.plain.contains('h')
    };
    if terms[..at].iter().any(is_in_minutes)
        && let [last] = &mut terms[new..]
        && let (Meaning::Number, Ok(minutes @ 10..100)) = (&last.meaning, last.written.parse())
    {
        last.meaning = Meaning::Length(minutes);
    }
    let Some(term) = terms.get(new).filter(|term| term.is_flight() || term.is_id() || term.is_place() || is_fact(term))
    else {
        return;
    };
    let alike = |old: &usize| discriminant(&terms[*old].meaning) == discriminant(&term.meaning);
    match (0..at).filter(alike).collect::<Vec<_>>()[..] {
        [old]
            if terms[new + 1..].iter().all(|term| is_mark(term) || term.meaning == Meaning::Cause)
                && term.kind().is_none() =>
        {
            terms.swap(old, new);
            terms.drain(at..=new);
        }
        _ => terms[at].meaning = Meaning::Retraction,
    }
}
