//! How long a crew member is away who is off for the day.

use model::network::{CrewId, CrewRules, Duty};
use model::time::{Clock, DAY, HOUR, Minutes, Span, Time, Zone};

use super::periods;
use crate::Desk;
use crate::gaps::Gap;
use crate::grammar::statements::Statement;
use crate::words::meaning::Meaning;
use crate::words::term::Term;

/// From midnight: the end of a night's rest, and the earliest that the roster's own next report may cut it short.
const NIGHT: Minutes = 8 * HOUR;
const SMALL_HOURS: Minutes = 5 * HOUR;

/// `start` is now, or the landing from which the member is out.
pub(crate) fn period(
    statement: &Statement,
    member: CrewId,
    zone: &Zone,
    start: Time,
    desk: &Desk,
) -> Result<Span, Gap> {
    let is_dated = |term: &Term| term.day().is_some() || term.meaning == Meaning::RestOfDay || term.word == "midnight";
    let days = periods::of(statement, zone, start)?;
    if days.until == Time::NEVER || zone.clock(days.until) != Clock(0) || !statement.any(is_dated) {
        return Ok(days);
    }
    Ok(Span::new(days.from, rested(member, days.until, desk)?))
}

/// The end of the rest that follows every duty which was to begin before `midnight`.
fn rested(member: CrewId, midnight: Time, desk: &Desk) -> Result<Time, Gap> {
    let network = desk.network;
    let config = desk.config()?;
    let rules = config.rules.on(midnight.utc_date());
    let (rest, least_rest) = match network.airline.crew_rules {
        CrewRules::Far117 => (rules.far117.rest.0, rules.far117.rest.0),
        _ => (rules.easa.rest_at_base.0, rules.easa.rest_away.0),
    };
    let end = |duty: &Duty| {
        let landings = duty.sectors.iter().map(|sector| network.legs[sector.leg].arrival);
        landings.chain(duty.end).fold(duty.start, Time::max)
    };
    let duties = || network.duties.iter().filter(|duty| duty.crew == member);
    let released = duties().filter(|duty| duty.start < midnight).map(end).fold(midnight - DAY, Time::max);
    let rested = (released + rest).max(midnight + NIGHT);
    Ok(match duties().filter(|duty| (midnight..rested).contains(&duty.start)).min_by_key(|duty| duty.start) {
        Some(next) if next.start >= (released + least_rest).max(midnight + SMALL_HOURS) => next.start,
        Some(next) => rested.max(end(next)),
        None => rested,
    })
}
