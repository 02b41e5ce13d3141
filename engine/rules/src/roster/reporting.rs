//! When and where a member can report.

use model::network::{AirportId, CrewId, Duty, DutyKind, LegId, Sector};
use model::situation::Situation;
use model::time::{Span, Time};

use super::Roster;

/// A home standby is called within the period and reports afterwards.
pub fn latest_report(situation: &Situation, duty: &Duty) -> Time {
    let notice =
        if duty.kind == DutyKind::HomeStandby { situation.rules().operations.home_standby_notice.0 } else { 0 };
    duty.end.map_or(duty.start, |end| end + notice)
}

pub fn may_move_report(situation: &Situation, duty: &Duty) -> bool {
    duty.kind == DutyKind::Flight
        && !duty.sectors.is_empty()
        && duty.original_report.is_none()
        && duty.report >= situation.now + situation.rules().operations.report_change_notice.0
}

/// The end of the member's absence, if one falls in `needed`.
pub fn back_at(situation: &Situation, member: CrewId, needed: Span) -> Option<Time> {
    let absences = situation.news.absences[member].iter().filter(|(away, _)| away.overlap(needed) > 0);
    absences.map(|(away, _)| away.until).max()
}

pub fn rostered_together(duty: &Duty, before: LegId, next: LegId) -> bool {
    duty.sectors.windows(2).any(|pair| (pair[0].leg, pair[1].leg) == (before, next))
}

/// Where the roster has a member at a duty's start and end.
pub fn rostered_places(situation: &Situation, duty: &Duty) -> (AirportId, AirportId) {
    let leg = |sector: &Sector| &situation.network.legs[sector.leg];
    (
        duty.sectors.first().map_or(duty.airport, |first| leg(first).origin),
        duty.sectors.last().map_or(duty.airport, |last| leg(last).destination),
    )
}

/// Where the plan has the member before each period, and at the end beside where the roster leaves them. A move
/// between duties that the roster shows no leg for is the airline's own arrangement, and still takes place.
pub fn whereabouts(roster: &Roster, member: CrewId) -> (Vec<AirportId>, bool) {
    let situation = roster.situation;
    let (mut planned, mut rostered) = (roster.member.base, None);
    let mut periods = roster.periods.iter().peekable();
    let mut places = Vec::with_capacity(roster.periods.len());
    for id in situation.index.roster(member) {
        let (from, to) = rostered_places(situation, &situation.network.duties[id]);
        if rostered != Some(from) {
            planned = from;
        }
        if let Some(period) = periods.next_if(|period| period.id == id) {
            places.push(planned);
            if roster.operation.sectors(id).next().is_some() {
                planned = period.to;
            }
        }
        rostered = Some(to);
    }
    (places, rostered.is_some_and(|rostered| rostered != planned && planned != roster.member.base))
}
