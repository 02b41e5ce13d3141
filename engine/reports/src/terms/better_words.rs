//! The words for a trouble that is over, or has a new end. They count only straight after the name that they fit.

use text::scan::among;

use crate::words::meaning::{Kind, Meaning, Subject};
use crate::words::pieces::Text;
use crate::words::signs::Sign;
use crate::words::term::Term;

/// These may be said of the fault as well as of the aircraft.
const MENDED: &str = "fixed, repaired, rectified";
const VERBS: &[(Subject, &str)] = &[
    (
        Subject::Flight,
        "now on time, back on time, on time again, now on schedule, back on schedule, now running on time, \
         no longer delayed, delay cancelled, delay canceled, delay lifted, delay removed",
    ),
    (
        Subject::Aircraft,
        "serviceable, svc again, back in service, in service again, back into service, released to service, \
         released back to service, released for service, returned to service, return to service, returns to service, \
         released, airworthy, repair complete*, repairs complete*, revised estimate, new estimate, now ready, \
         will be ready, fixed, repaired, rectified, back on line, back online, available again, good to go, \
         no longer aog, no longer grounded, aog cleared, aog lifted, aog over, aog resolved, etr, ets, rts, expected back",
    ),
    (
        Subject::Member,
        "fit, fit to fly, fit for duty, fit to operate, back on duty, back at work, available again, recovered, \
         well again, no longer sick, no longer unfit, expected back",
    ),
    (
        Subject::Airport,
        "reopen*, re open*, open again, opened again, opens again, now open, back open, no longer closed, \
         closure lifted, closure ended, operations resumed, ops resumed, resumed operations",
    ),
];
const AUXILIARIES: &str = "is are was has have been now just declared reported confirmed fully will be expected \
    estimated est to new revised updated";
/// With one of these it has yet to happen, so it needs its time.
const AHEAD: &str = "will be expected estimated estimate est etr ets rts return returns reopen reopens reopening opens";

pub(crate) fn is_ahead(verb: &Term) -> bool {
    verb.plain.split(' ').any(|word| among(word, AHEAD))
}

fn is_mark(term: &Term) -> bool {
    term.is(", : - ( ) . ; and & \n")
}

fn is_trouble(term: &Term) -> bool {
    term.kind().is_some_and(|kind| !matches!(kind, Kind::Better(_)))
}

/// The better news that starts here.
pub(crate) fn at(text: &Text, at: usize, before: &[Term]) -> Option<(Meaning, usize)> {
    let auxiliaries = (at..).take_while(|next| text.is(*next, AUXILIARIES)).take(6).count();
    let after = |verbs: &str| (at..=at + auxiliaries).filter_map(|start| text.after_any(start, verbs)).max();
    let mut fitting = VERBS.iter().filter_map(|(subject, verbs)| Some((*subject, after(verbs)?))).peekable();
    let (_, end) = *fitting.peek()?;

    let is_name = |term: &Term| term.is_id() || term.is_flight();
    let is_fault = |term: &Term| term.sign.is_some_and(|sign| !matches!(sign, Sign::Aircraft | Sign::Crew));
    let says = |list: &str| (at..end).any(|word| text.is(word, list));
    // "Hydraulic leak, ETR 14:00" is first news, and "APU serviceable" is not said of the aircraft.
    let is_first_news = says(AHEAD) && !says("new now revised updated");
    let allows_fault = !is_first_news && (after(MENDED).is_some() || before.last().is_some_and(is_mark));
    let belongs = |term: &&Term| match term.meaning {
        Meaning::Kind(Kind::Better(_)) | Meaning::Role(_) | Meaning::Place(_) => true,
        Meaning::Word | Meaning::Cause if is_fault(term) => allows_fault || term.is("airport"),
        _ => {
            is_name(term) || is_mark(term) || term.is("the of on for at in it again update") || term.word == "aircraft"
        }
    };
    let (earlier, run) = before.split_at(before.len() - before.iter().rev().take_while(belongs).count());
    let first = run.iter().position(|term| is_name(term) || term.is_place())?;
    // "Fog closed FRA, reopens at 12:00" is one closure with its end.
    let mut own_clause = before[..earlier.len() + first].iter().rev().take_while(|term| !term.is(", . ; and \n"));
    let is_repeated = earlier.iter().any(|term| term.meaning == run[first].meaning) && earlier.iter().any(is_trouble);
    if is_repeated || own_clause.any(|term| is_trouble(term) || among(&term.word, "spare standby reserve")) {
        return None;
    }
    let has = |wanted: fn(&Meaning) -> bool| run.iter().any(|term| wanted(&term.meaning));
    let (has_flight, has_role) = (run.iter().any(Term::is_flight), has(|it| matches!(it, Meaning::Role(_))));
    let is_retimed = (end..text.0.len()).any(|at| text.is(at, "etd eta ctot slot departs delay delayed late"));
    let fits = |(subject, _): &(Subject, usize)| match subject {
        Subject::Flight => has_flight && !has_role,
        Subject::Aircraft => {
            has(|it| matches!(it, Meaning::Tail(_) | Meaning::Stranger)) || (has_flight && !has_role && !is_retimed)
        }
        Subject::Member => has(|it| matches!(it, Meaning::Crew(_) | Meaning::Stranger)) || (has_flight && has_role),
        Subject::Airport => !run.iter().any(is_name),
    };
    let (subject, end) = fitting.find(fits)?;
    // Of a flight, these words tell of its dispatch.
    let is_dispatch = has_flight && (says("estimate ready rts") || text.is(end - 1, "released"));
    let is_handed_over = text.is(end - 1, "released") && text.is(end, "to for");
    let moved = text.after_any(end, "slipped, moved, pushed, pushed back, put back, brought forward, extended");
    let end = moved.filter(|_| says("etr ets")).unwrap_or(end);
    (!is_dispatch && !is_handed_over).then_some((Meaning::Kind(Kind::Better(subject)), end))
}

/// Whether a time after `before` would be when the trouble ends.
pub(crate) fn announces(before: &[Term]) -> bool {
    let verb = before.iter().rev().find(|term| !term.is("now is by as of again : to revised improved"));
    verb.is_some_and(|term| matches!(term.kind(), Some(Kind::Better(_))))
}
