//! A verb that is said of a fitting or a job, and may leave the aircraft or the flight as it was: `D-AZZA seat u/s`.

use text::problem::quoted;
use text::scan::among;

use crate::gaps::{Choice, Gap, Missing};
use crate::grammar::clauses::Clause;
use crate::grammar::statements::Statement;
use crate::words::meaning::{Kind, Meaning};
use crate::words::signs::Sign;
use crate::words::term::Term;

const COMFORTS: &str = "seat seats ife entertainment oven ovens galley toilet toilets lav lavs lavatory";
const STEPS: &str = "closed closes closing shut open opened opens began begins done completed finished ended";
/// Only an aircraft is said to be so.
const OUTRIGHT: &str = "aog grounded grounding gone went goes unairworthy in withdrawn";

fn is_stopping(term: &Term) -> bool {
    matches!(term.kind(), Some(Kind::Grounded | Kind::Unavailable))
}

/// The noun before the verb at `at`, past its number or side.
fn subject<'c, 'a>(clause: &'c Clause<'a>, at: usize) -> Option<&'c Term<'a>> {
    let is_filler = |term: &&Term| {
        term.is("is are was were has have been now still running will be left right time")
            || matches!(term.meaning, Meaning::Number | Meaning::Length(_))
            || (term.meaning == Meaning::Word && term.glued && term.word.len() == 1)
    };
    clause.terms[..at].iter().rev().find(|term| !is_filler(term))
}

/// An aircraft may fly without it.
fn is_dispensable(term: &Term) -> bool {
    match term.sign {
        Some(Sign::Fitting) => !among(&term.word, "wheel wheels"),
        Some(Sign::Part) => among(&term.word, "apu ife entertainment autopilot autothrust autothrottle reverser tcas"),
        Some(Sign::Component) => among(&term.word, "generator idg"),
        sign => matches!(sign, Some(Sign::Device | Sign::Handling | Sign::Vehicle | Sign::Office)),
    }
}

fn fitting<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Term<'a>> {
    let says = |list: &str| statement.any(|term| among(&term.word, list));
    let verbs = || statement.placed().filter(|(.., term)| is_stopping(term));
    let is_out = verbs().any(|(.., verb)| among(&verb.word, OUTRIGHT))
        || says("etr ets rts nogo hangar")
        || statement.any(|term| term.plain.starts_with("no go"));
    if is_out || statement.any(|term| matches!(term.meaning, Meaning::Crew(_))) {
        return None;
    }
    let lesser = |(clause, at, verb): (&'s Clause<'a>, usize, &Term)| {
        if verb.written.is_empty() {
            return statement.terms().find(|term| among(&term.word, COMFORTS));
        }
        // "U/s seat"
        let subject = clause.terms.get(at + 1).filter(|next| among(&next.word, COMFORTS)).or(subject(clause, at))?;
        let may_fly = subject.sign.is_some_and(Sign::is_equipment) && says("mel cdl deferred fly dispatchable");
        (is_dispensable(subject) || may_fly).then_some(subject)
    };
    verbs().map(lesser).collect::<Option<Vec<_>>>()?.first().copied()
}

/// In `parts not available until 15:00Z` the repair only starts then.
fn supply<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Term<'a>> {
    let timed = |clause: &Clause| clause.any(|term| term.is_time() || matches!(term.meaning, Meaning::Length(_)));
    let verbs = statement.placed().filter(|(clause, _, term)| term.kind() == Some(Kind::Unavailable) && timed(clause));
    verbs
        .filter_map(|(clause, at, _)| subject(clause, at))
        .find(|term| among(&term.word, "part parts spares engineer engineers mechanic mechanics"))
}

/// `ZZ412 crew bus delayed 20 min` does not say how late the flight is, while `ZZ412 catering delay 20 min` does.
fn late_job<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Term<'a>> {
    let mut verbs = statement.placed().filter(|(.., term)| term.kind() == Some(Kind::Delay));
    let (clause, at, verb) = verbs.next().filter(|_| verbs.next().is_none() && !statement.any(Term::is_time))?;
    let flight = clause.terms[..at].iter().rposition(Term::is_flight)?;
    let job = subject(clause, at)?;
    // The flight may yet make up for "boarding closed 10 min late".
    let is_a_step = among(&verb.word, "late behind") && (job.meaning == Meaning::Doors || among(&job.word, STEPS));
    if is_a_step {
        return clause.terms.get(flight + 1);
    }
    let is_a_job = matches!(job.sign, Some(Sign::Vehicle | Sign::Handling)) && job.word != "boarding"
        || among(&job.word, "engineer engineers mechanic loadsheet report call standby reserve");
    let is_reason = |term: &Term| term.meaning == Meaning::Not || term.sign.is_some_and(|sign| sign == Sign::Lack);
    let is_timed = clause.any(|term| matches!(term.meaning, Meaning::Length(_)));
    (is_a_job && is_timed && among(&verb.word, "delayed late") && !clause.terms[flight..at].iter().any(is_reason))
        .then_some(job)
}

pub(crate) fn gap(statement: &Statement) -> Option<Gap> {
    if let Some(job) = late_job(statement) {
        let question = format!("how late is the flight itself (it may be only {})", quoted(job.written));
        return Some(Missing::Event.ask(question));
    }
    if let Some(thing) = supply(statement) {
        let question = format!("until when is the aircraft out (the time given is for {})", quoted(thing.written));
        return Some(Missing::Period.ask(question).offering([Choice::plain("no estimate")]));
    }
    let question =
        format!("is the aircraft itself out of service (it may be only {})", quoted(fitting(statement)?.written));
    Some(Missing::Event.ask(question).offering([Choice::plain("out of service")]))
}
