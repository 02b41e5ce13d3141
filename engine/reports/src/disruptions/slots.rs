//! A take-off time that ATC has set: a CTOT, an EDCT or a wheels-up time.

use model::network::Leg;
use model::time::{HOUR, Minutes};
use text::problem::quoted;

use super::open_ends::readings;
use crate::Desk;
use crate::gaps::{Gap, Missing};
use crate::grammar::statements::Statement;
use crate::words::days::distinct;
use crate::words::meaning::Meaning;
use crate::words::term::Term;

/// A slot may be met up to this long after its time.
const TOLERANCE: Minutes = 10;
/// A stated delay and a slot agree if they are this close.
const AGREEMENT: Minutes = 15;
const LATEST: Minutes = 18 * HOUR;
/// The least that a delay can be, which stands for none.
pub(crate) const ON_TIME: Minutes = 1;

/// The delay that the statement's slot gives, or `None` if it has none. `stated` is the one that it gives otherwise.
pub(crate) fn delay(
    statement: &Statement,
    stated: Option<Minutes>,
    leg: &Leg,
    desk: &Desk,
) -> Result<Option<Minutes>, Gap> {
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
        return if stated.is_some() {
            Ok(stated)
        } else {
            Err(Missing::Delay.ask("which slot holds now (give one time, in UTC)"))
        };
    };
    if take_off + TOLERANCE < desk.now.max(leg.published()) {
        let due = leg.published().brief(desk.now);
        return Err(Missing::Delay
            .ask(format!("which slot holds now ({written} is past, or before {} is due out at {due})", leg.flight)));
    }
    let taxi = match desk.network.airports[leg.origin].taxi_out {
        Some(minutes) => minutes,
        None => desk.config()?.rules.on(leg.departure.utc_date()).operations.taxi_out.0,
    };
    let minutes = (take_off - taxi - leg.published()).max(ON_TIME);
    match stated {
        Some(stated) if (stated - minutes).abs() > AGREEMENT => Err(Missing::Delay
            .ask(format!("how long is the delay of {} (the slot of {written} does not fit the rest)", leg.flight))),
        _ => Ok(stated.or(Some(minutes))),
    }
}
