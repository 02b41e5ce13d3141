//! How long before a flight its crew are needed.

use super::Situation;
use crate::network::{Duty, DutyKind, LegId};
use crate::time::{Minutes, Span, Time};

/// The earliest that a standby can report, and how long they then need before off blocks.
pub fn call_out(situation: &Situation, duty: &Duty) -> (Time, Minutes) {
    let operations = &situation.rules().operations;
    match duty.kind {
        _ if duty.after_layover => (situation.now + operations.report_change_notice.0, operations.briefing.0),
        DutyKind::HomeStandby => {
            (duty.start.max(situation.now + operations.home_standby_notice.0), operations.briefing.0)
        }
        _ => (duty.start.max(situation.now), operations.airport_standby_briefing.0),
    }
}

/// From report to the first departure: the usual briefing, or the roster's if that is shorter.
pub fn briefing(situation: &Situation, duty: &Duty) -> Minutes {
    let rostered = duty.sectors.first().map(|first| situation.network.legs[first.leg].departure - duty.report);
    rostered.map_or(call_out(situation, duty).1, |rostered| rostered.min(situation.rules().operations.briefing.0))
}

/// A rostered leg's time in the air, with the briefing before it if it is the duty's first.
pub fn with_briefing(situation: &Situation, duty: &Duty, leg: LegId, flying: Span) -> Span {
    let is_first = duty.sectors.first().is_some_and(|first| first.leg == leg);
    Span::new(flying.from - if is_first { briefing(situation, duty) } else { 0 }, flying.until)
}
