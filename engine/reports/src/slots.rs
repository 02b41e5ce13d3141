//! A take-off time that ATC has set: a CTOT, an EDCT or a wheels-up time.

use model::network::Leg;
use model::time::{HOUR, Minutes};
use text::problem::quoted;
use text::scan::among;

use crate::Desk;
use crate::clauses::Clause;
use crate::days::{Basis, TimeOfDay, distinct};
use crate::meaning::{Kind, Meaning};
use crate::open_ends::readings;
use crate::pieces::Text;
use crate::statements::Statement;
use crate::terms::Term;

const NAMES: &str = "ctot, edct, wheels up, calculated take off, calculated takeoff, expect departure clearance";
/// A slot may be met up to this long after its time.
const TOLERANCE: Minutes = 10;
/// A stated delay and a slot agree if they are this close.
const AGREEMENT: Minutes = 15;
const LATEST: Minutes = 18 * HOUR;
/// The least that a delay can be, which stands for none.
pub(crate) const ON_TIME: Minutes = 1;

pub(crate) fn name(text: &Text, at: usize) -> Option<usize> {
    text.after_any(at, NAMES).filter(|end| !text.is(*end, "landing"))
}

pub(crate) fn is_name(term: &Term) -> bool {
    term.meaning == Meaning::Cause && among(&term.word, "slot ctot edct wheels calculated expect")
}

/// Whether a time after `before` would be a slot's.
pub(crate) fn announces(before: &[Term]) -> bool {
    let is_joint = |term: &Term| {
        term.is("time is now of at for to from has been new revised improved changed updated amended issued received \
                 allocated assigned brought forward back extended worsened : = @ - > ( was")
            || among(&term.word, "moved slipped pushed delayed")
            || term.is_flight()
            || term.day().is_some()
            || matches!(term.meaning, Meaning::TakeOff(_))
    };
    // "Slot improved, now 10:30"
    let runs_on = |at: usize| at > 0 && before[at].is(",") && before[at - 1].is("improved revised changed updated");
    let Some(at) = (0..before.len()).rfind(|at| !is_joint(&before[*at]) && !runs_on(*at)) else { return false };
    let others = "hangar maintenance maint arrival arr landing airport deicing de stand gate";
    let is_another = at > 0 && among(&before[at - 1].word, others) && before[at].word == "slot";
    // "Slot delayed ZZ412 to 13:00" gives a departure.
    let is_of_flight = before[at..].iter().any(Term::is_flight) && before[at..].iter().any(|it| it.kind().is_some());
    is_name(&before[at]) && !is_another && !is_of_flight
}

/// It is in UTC unless it names another clock.
pub(crate) fn take_off(time: TimeOfDay, written: &str) -> Meaning {
    let is_civil = written.trim_end_matches('.').ends_with(['m', 'M']);
    let utc = TimeOfDay { basis: Some(Basis::Offset(0)), either_half: false, ..time };
    Meaning::TakeOff(if time.basis.is_some() || is_civil { time } else { utc })
}

pub(crate) fn is_given(clause: &Clause) -> bool {
    clause.any(|term| matches!(term.meaning, Meaning::TakeOff(_)))
}

/// `Slot cancelled` is not the flight's cancellation, while `cancelled no slot` is.
pub(crate) fn is_withdrawn(clause: &Clause) -> bool {
    let is_slot = |term: &Term| is_name(term) || among(&term.word, "slots regulation flow");
    let Some(slot) = clause.terms.iter().position(is_slot) else { return false };
    let lead = &clause.terms[..slot];
    let is_reason = clause.terms[slot].word == "flow"
        || lead.iter().any(|term| term.meaning == Meaning::Not || term.is("missed lost"));
    let cancels = |term: &Term| term.kind() == Some(Kind::Cancellation);
    clause.any(cancels) && !(is_reason && lead.iter().any(cancels))
}

/// The delay that the statement's slot gives, or `None` if it has none. `stated` is the one that it gives otherwise.
pub(crate) fn delay(
    statement: &Statement,
    stated: Option<Minutes>,
    leg: &Leg,
    desk: &Desk,
) -> Result<Option<Minutes>, String> {
    let (mut times, mut written) = (Vec::new(), None);
    for (clause, at, term) in statement.placed().filter(|(clause, ..)| !clause.is_aside) {
        let Meaning::TakeOff(time) = term.meaning else { continue };
        written = Some(quoted(term.written));
        let mut later = clause.terms[at + 1..].iter();
        let is_revised = later.any(|term| term.is("to now >")) && later.any(Term::is_figure);
        let is_void = clause.says("missed miss misses missing lost expired suspended request requested requesting");
        if !(is_revised || is_void || clause.leads(at, 1, "was from") || clause.leads(at, 2, "old previous original")) {
            let found = readings((clause, at), time, -6 * HOUR..=LATEST - 1, desk.zone(leg.origin), leg.published());
            times.extend(found);
        }
    }
    let Some(written) = written else { return Ok(None) };
    let [take_off] = distinct(times)[..] else {
        return if stated.is_some() { Ok(stated) } else { Err("which slot holds now (give one time, in UTC)".into()) };
    };
    if take_off + TOLERANCE < desk.now.max(leg.published()) {
        let due = leg.published().brief(desk.now);
        return Err(format!("which slot holds now ({written} is past, or before {} is due out at {due})", leg.flight));
    }
    let taxi = match desk.network.airports[leg.origin].taxi_out {
        Some(minutes) => minutes,
        None => desk.config()?.rules.on(leg.departure.utc_date()).operations.taxi_out.0,
    };
    let minutes = (take_off - taxi - leg.published()).max(ON_TIME);
    match stated {
        Some(stated) if (stated - minutes).abs() > AGREEMENT => {
            Err(format!("how long is the delay of {} (the slot of {written} does not fit the rest)", leg.flight))
        }
        _ => Ok(stated.or(Some(minutes))),
    }
}
