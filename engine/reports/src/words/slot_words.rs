//! The words that announce a take-off slot.

use text::scan::among;

use super::days::{Basis, TimeOfDay};
use super::meaning::Meaning;
use super::pieces::Text;
use super::term::Term;

const NAMES: &str = "ctot, edct, wheels up, calculated take off, calculated takeoff, expect departure clearance";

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
