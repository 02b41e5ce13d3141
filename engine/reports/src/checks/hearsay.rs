//! News that the writer does not vouch for: `word is`, `a passenger says`, `so I hear`.

use std::ops::Range;

use text::scan::among;

use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

/// None of these decides anything about the operation, or speaks for those who do.
const OUTSIDERS: &str = "someone somebody they people guy bloke friend colleague driver cleaner cleaners news press media \
    tv twitter facebook whatsapp internet online app flightradar fr google gossip grapevine";
const SAYING: &str = "say says said saying claim claims claiming reckon reckons tell tells telling mentioned mentions \
    reports reporting shows showing posted";
const WRITER: &str = "i we am m are was were have has been just now keep also ve so from what";

fn is_outsider(term: &Term) -> bool {
    term.sign == Some(Sign::Passenger) || among(&term.word, OUTSIDERS)
}

fn is_news(terms: &[Term]) -> bool {
    terms.iter().any(|term| term.kind().is_some() || term.is_figure())
}

fn is_name(term: &Term) -> bool {
    term.is_flight() || term.is_id() || term.is_place()
}

/// The terms around `at` that disown the news.
fn disclaimer(clause: &Clause, at: usize) -> Option<Range<usize>> {
    let (before, term, after) = (&clause.terms[..at], &clause.terms[at], &clause.terms[at + 1..]);
    let is_said = |list: &str| among(&term.word, list);
    let writer = at - before.iter().rev().take_while(|term| term.is(WRITER)).count();
    // A clause of nothing else is said of its neighbour, as in "ZZ412 cancelled, I hear".
    let bears = is_news(after) || (after.is_empty() && (writer == 0 || is_news(before)));
    let source = |from: usize| {
        let at = (from..).find(|at| !clause.is_at(*at, "a an the some one of our"))?;
        clause.terms.get(at).is_some_and(is_outsider).then_some(at + 1)
    };
    let like = at + 1 + usize::from(clause.is_at(at + 1, "like"));
    match () {
        () if is_said("apparently reportedly allegedly seemingly unofficial unofficially unverified") => {
            (bears || is_news(before) && !after.iter().any(|term| term.sign.is_some())).then_some(at..at + 1)
        }
        () if is_said("seems appears sounds") => (bears && !before.iter().any(Term::is_cause)).then_some(at..like),
        // "Looks like 40 minutes" is how an estimate is given, but a decision is taken or not.
        () if is_said("looks looking") && like > at + 1 => {
            let is_decision = |kind| matches!(kind, Kind::Cancellation | Kind::Diversion);
            after.iter().filter_map(Term::kind).any(is_decision).then_some(at..like)
        }
        () if is_said("guess believe reckon suspect") && writer < at => bears.then_some(writer..at + 1),
        () if is_said("word talk") && at == 0 && clause.is_at(1, "is of has") => Some(0..2),
        () if is_said("according per") => source(at + 1 + usize::from(clause.is_at(at + 1, "to"))).map(|end| at..end),
        () if is_said("hear heard hearing overheard told") && (writer < at || at == 0) => {
            if clause.is_at(at + 1, "from by") {
                return source(at + 2).map(|end| writer..end);
            }
            // "Heard 20 minutes ago" logs a message, and "told the crew" passes one on.
            let is_logged = after.first().is_some_and(|next| matches!(next.meaning, Meaning::Length(_)));
            let is_passed_on = is_said("told") && !clause.leads(at, 2, "was were been am m");
            (bears && !is_logged && !is_passed_on).then_some(writer..at + 1)
        }
        () if is_said(SAYING) => {
            let speaker = before.iter().position(is_outsider).filter(|_| !is_news(before))?;
            let is_of_the_operation = after.iter().any(is_name) || clause.is_at(at + 1, "it its");
            let end = if before[speaker..].iter().any(is_name) { speaker } else { 0 };
            ((is_news(after) && is_of_the_operation) || after.is_empty()).then_some(end..at + 1)
        }
        () if is_said("confirm verify check checking") => {
            let is_bidden = before.iter().all(|term| term.is("please can you just double"));
            let is_of_the_news = after.first().is_some_and(|next| is_name(next) || next.is("that")) && is_news(after);
            let is_asked = clause.leads(at, 1, "anyone anybody someone somebody")
                || (is_bidden && (is_of_the_news || (after.is_empty() && !before.is_empty())));
            is_asked.then_some(0..at + 1)
        }
        _ => None,
    }
}

pub(crate) fn check(clauses: &[Clause]) -> Result<(), Gap> {
    if !clauses.iter().any(|clause| is_news(&clause.terms)) {
        return Ok(());
    }
    // A reason may well be uncertain, and the trouble stands.
    let mut found = clauses
        .iter()
        .filter(|clause| !clause.is_reason)
        .filter_map(|clause| Some((clause, (0..clause.terms.len()).find_map(|at| disclaimer(clause, at))?)));
    let Some((clause, words)) = found.next() else { return Ok(()) };
    let gap = Missing::Confirmation
        .ask(format!("{} is hearsay or a guess. Is it confirmed?", clause.quote()))
        .offering([Choice::new("It is confirmed", "confirmed")]);
    Err(Gap { words: Some(clause.terms[words.start].source.start..clause.terms[words.end - 1].source.end), ..gap })
}
