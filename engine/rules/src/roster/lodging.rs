//! The rests away from base that a plan adds to a member's roster.

use model::money::Money;
use model::network::{AirportId, CrewId, DutyId, DutyKind};
use model::time::{DAY, HOUR, Minutes, Time};

use super::reporting::{rostered_places, whereabouts};
use super::{Period, Roster};

/// A room is kept on for a report that is put off by this much, and taken for a wait this long on duty.
const DAY_ROOM: Minutes = 6 * HOUR;

pub struct Stay {
    pub airport: AirportId,
    pub from: Time,
    /// When the member is next needed there. `None` if the plan has no way on for them.
    pub until: Option<Time>,
}

/// What a plan's changes to a member's days cost, beyond the changes themselves.
#[derive(Clone, Copy, Default)]
pub struct Expenses {
    /// The member ends up neither at base nor where the roster has them. Its price includes the last hotel.
    pub is_left_away: bool,
    pub nights: i32,
    pub fares: Money,
}

impl Expenses {
    pub fn of(roster: &Roster, member: CrewId) -> Self {
        let (places, is_left_away) = whereabouts(roster, member);
        Self::at(roster, member, &places, is_left_away)
    }

    pub(crate) fn at(roster: &Roster, member: CrewId, places: &[AirportId], is_left_away: bool) -> Self {
        let nights = |stay: Stay| stay.until.map_or(0, |until| ((until - stay.from + DAY / 2) / DAY).max(1));
        Self {
            is_left_away,
            nights: stays_at(roster, member, places, is_left_away).into_iter().map(nights).sum(),
            fares: roster.periods.iter().flat_map(|period| &period.rides).map(|ride| ride.fare).sum(),
        }
    }
}

pub fn stays(roster: &Roster, member: CrewId) -> Vec<Stay> {
    let (places, is_left_away) = whereabouts(roster, member);
    stays_at(roster, member, &places, is_left_away)
}

fn stays_at(roster: &Roster, member: CrewId, places: &[AirportId], is_left_away: bool) -> Vec<Stay> {
    let (operation, situation, mut stays) = (roster.operation, roster.situation, Vec::<Stay>::new());
    let flies = |duty: DutyId| operation.sectors(duty).next().is_some();
    let mut book = |airport: AirportId, from: Time, until: Option<Time>| {
        let is_booked = stays.last().is_some_and(|stay| (stay.airport, stay.until) == (airport, until));
        let is_ahead = until.is_none_or(|until| until > from.max(situation.now));
        if airport != roster.member.base && !is_booked && is_ahead {
            stays.push(Stay { airport, from: from.max(situation.now), until });
        }
    };
    let (mut released, mut place) = (situation.now, None);
    for (index, (period, &before)) in roster.periods.iter().zip(places).enumerate() {
        let ends = if flies(period.id) { period.to } else { before };
        if operation.touches_duty(period.id) {
            let duty = period.duty;
            if duty.after_layover {
                book(period.from, released, Some(period.report));
            } else if duty.kind == DutyKind::Flight && period.report - duty.report >= DAY_ROOM {
                book(before, duty.report.max(released), Some(period.report));
            }
            long_waits(roster, period).for_each(|(airport, from, until)| book(airport, from, Some(until)));
            if ends != rostered_places(situation, duty).1 {
                let next = roster.periods[index + 1..].iter().find(|next| flies(next.id));
                book(ends, period.release, next.filter(|next| next.from == ends).map(|next| next.report));
            }
        }
        (released, place) = (period.release, Some(ends));
    }
    // A duty that has lost all its legs before it began has no period.
    let first =
        || situation.index.roster(member).next().map(|id| rostered_places(situation, &situation.network.duties[id]).0);
    if let Some(airport) = place.or_else(first).filter(|_| is_left_away) {
        book(airport, released, None);
    }
    stays
}

/// Where a duty's member waits far longer for a leg than the roster had them wait.
fn long_waits(roster: &Roster, period: &Period) -> impl Iterator<Item = (AirportId, Time, Time)> {
    let (operation, mut landed) = (roster.operation, period.report);
    let (has_break, briefing) = (period.duty.split_break.is_some(), roster.situation.rules().operations.briefing.0);
    let is_new = period.reassigned;
    operation.sectors(period.id).filter_map(move |sector| {
        let flight = operation.flights[sector.leg];
        let from = std::mem::replace(&mut landed, flight.arrival);
        let is_long = flight.departure - from >= DAY_ROOM && !has_break && (is_new || operation.delay(sector.leg) > 0);
        is_long.then(|| (operation.leg(sector.leg).origin, from, flight.departure - briefing))
    })
}
