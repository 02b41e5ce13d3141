//! The words for an end that nobody knows, and for when more will be known.

use crate::words::meaning::{Kind, Meaning};
use crate::words::pieces::Text;
use crate::words::term::Term;

const OUTRIGHT: &str = "indefinite*, further notice, further advice, ufn, u . f . n, open ended, for the time being, \
    no idea how long, no idea when, not known how long, not known when, unknown how long, not know how long, \
    not know when, not sure how long, not sure when, cannot say when, cannot say how long, \
    not say how long, not say when, unknown duration, unknown period, unknown time";
const ENDS: &str = "estimate, estimates, estimated time, est, etr, ets, ert, eta, etd, etic, rts time, end, end time, \
    timeframe, time frame, timescale, prognosis, duration, how long, repair time, fix time, return date, return time, \
    return to service, reopening, reopening time, time estimate, time given, time yet, time to repair, time to fix";
const UNKNOWN: &str = "unknown, unk, unkn, not known, not yet known, not available, not yet available, n / a, nil, \
    none, pending, awaited, unclear, to follow";
const TO_COME: &str = "tba, tbc, tbd, tbn, to be advised, to be confirmed, to be determined, to be announced";

/// The position after `no estimate`, `ETR unknown`, `UFN` or the like.
pub(crate) fn no_end(text: &Text, at: usize, before: &[Term]) -> Option<usize> {
    // "Don't" and "can't" arrive as "will not".
    let denial = text.skip(at, "will");
    let denied = || {
        let lacking =
            "no, without, nil, not have, not give, not yet have, cannot give, cannot yet give, unable to give";
        let next = text.skip(text.after_any(denial, lacking)?, "a an any");
        let qualified = text.skip(next, "firm known new repair current");
        let mut end = text.after_any(next, ENDS).or_else(|| text.after_any(qualified, ENDS))?;
        while let Some(next) = text.after_any(end + 1, ENDS).filter(|_| text.is(end, "/ or")) {
            end = next;
        }
        Some(end)
    };
    let unknown = || {
        let next = text.skip(text.skip(text.after_any(at, ENDS)?, "is : - remains"), "still currently");
        text.after_any(next, UNKNOWN).or_else(|| text.after_any(next, TO_COME))
    };
    // After a time, a cause or a cancellation, "TBC" doubts that.
    let to_come = || {
        let end = text.after_any(at, TO_COME)?;
        let lasts = before.iter().rev().find_map(Term::kind)?;
        let last = before.last()?;
        let stands_alone = last.kind().is_some() || last.is_place() || last.is("until till , - : ( . ;");
        let is_timed = before.iter().any(Term::is_figure);
        (stands_alone && !is_timed && !matches!(lasts, Kind::Cancellation | Kind::Diversion)).then_some(end)
    };
    text.after_any(denial, OUTRIGHT).or_else(denied).or_else(unknown).or_else(to_come)
}

/// The words since `next update` or the like, if a figure after `before` would be that update's.
fn since_update<'t>(before: &'t [Term<'t>]) -> Option<&'t [Term<'t>]> {
    let is_joint = |term: &Term| {
        term.is("at by in within about approx around is expected will be to follow follows : @ ~ on until you us again")
            || term.is("more the morning afternoon evening latest from")
            || matches!(term.word.as_str(), "due" | "engineering" | "engineers" | "maintenance")
            || term.day().is_some()
    };
    let at = before.iter().rposition(|term| !is_joint(term))?;
    let (earlier, [word, joints @ ..]) = before.split_at(at) else { return None };
    let follows = |list: &str| earlier.last().is_some_and(|term| text::scan::among(&term.word, list));
    let is_timed = joints.iter().any(|term| term.is("at by in within around"));
    // "Update 10:00Z" at the head of a report is its date, and "engineers advise 14:00Z" is an estimate.
    let is_ahead = follows("next nxt further more another will to") || earlier.iter().any(|term| term.kind().is_some());
    let is_noun = word.is("update updates upd updt info information news decision review assessment status");
    let is_verb = word.is("advise revert know report reassess confirm")
        && follows("will to should we")
        && (is_timed || word.is("revert"));
    let is_next = word.is("ni") || is_verb || (is_noun && is_ahead && !follows("last latest previous per this"));
    (is_next && !joints.last().is_some_and(|term| term.is("from"))).then_some(joints)
}

pub(crate) fn announces_update(before: &[Term]) -> bool {
    since_update(before).is_some()
}

/// The time of the next update is no measure of the trouble, so it is set apart.
pub(crate) fn as_update(meaning: &Meaning, before: &[Term]) -> Option<Meaning> {
    let joints = since_update(before)?;
    match meaning {
        Meaning::Time(time) => Some(Meaning::UpdateAt(*time)),
        Meaning::Length(minutes) if joints.iter().any(|term| term.is("in within")) => Some(Meaning::UpdateIn(*minutes)),
        _ => None,
    }
}
