//! A member's duties as a plan would have them worked.

mod acclimatisation;
mod lodging;
mod reporting;
pub(crate) mod theater;
pub mod travel;

use model::config::rules::Rules;
use model::network::{AirportId, CrewId, CrewMember, CrewRules, Duty, DutyId, DutyKind, LegId, LegKind, Ride};
use model::operation::Operation;
use model::situation::Situation;
use model::time::{Clock, DAY, Minutes, Span, Time, Zone};

pub(crate) use self::acclimatisation::Acclimatisation;
use self::acclimatisation::acclimatisation;
pub use self::lodging::{Expenses, Stay, stays};
pub use self::reporting::{back_at, latest_report, may_move_report, rostered_places, rostered_together, whereabouts};
pub(crate) use self::theater::fdp;
use self::theater::{Theater, theaters};

pub struct Period<'a> {
    pub id: DutyId,
    pub duty: &'a Duty,
    /// When duty or standby begins.
    pub start: Time,
    pub report: Time,
    pub release: Time,
    /// The roster gives no end, so `release` is only the earliest that it can be.
    pub open: bool,
    pub from: AirportId,
    pub to: AirportId,
    pub flying: Option<Flying>,
    /// Holds a leg that the roster did not give this member.
    pub reassigned: bool,
    /// In order. They count as duty, and `from` and `to` take them in.
    pub rides: Vec<Ride>,
}

/// The flight duty period within a duty.
#[derive(Clone, Copy)]
pub struct Flying {
    pub end: Time,
    /// `None` where the duty's legs are not in the schedule.
    pub last_leg: Option<LegId>,
    pub sectors: usize,
    pub diversions: usize,
    pub minutes: Minutes,
    pub longest: Minutes,
    /// The fewest pilots and the poorest rest class on any sector, if every one has a third pilot and a facility.
    pub augmented: Option<(usize, u8)>,
}

impl Period<'_> {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.release)
    }

    /// The part that counts in full as duty: home standby does not.
    pub(crate) fn on_duty(&self) -> Span {
        match (self.duty.kind, self.flying) {
            (DutyKind::HomeStandby, None) => Span::new(self.release, self.release),
            (DutyKind::HomeStandby, Some(_)) => Span::new(self.report, self.release),
            _ => self.span(),
        }
    }

    pub(crate) fn fdp(&self) -> Option<Span> {
        self.flying.map(|flying| Span::new(self.report, flying.end))
    }

    /// Must be begun rested.
    pub(crate) fn needs_rest(&self) -> bool {
        self.flying.is_some() || self.duty.kind.is_standby() || self.duty.after_layover
    }
}

pub struct Roster<'a> {
    pub operation: &'a Operation<'a>,
    pub situation: &'a Situation,
    pub member: &'a CrewMember,
    pub periods: Vec<Period<'a>>,
    /// From when the duties are complete.
    pub known_from: Time,
}

impl<'a> Roster<'a> {
    pub fn new(operation: &'a Operation<'a>, id: CrewId) -> Self {
        let situation = operation.situation;
        let member = &situation.network.crew[id];
        let complete = situation.network.airline.duties_from;
        Self {
            periods: situation.index.roster(id).filter_map(|duty| period(operation, duty)).collect(),
            known_from: complete.map_or(Time::NEVER, |date| Zone::UTC.at(date, Clock(0))),
            operation,
            situation,
            member,
        }
    }

    pub fn rules(&self, index: usize) -> &'a Rules {
        self.situation.config.rules.on(self.periods[index].start.utc_date())
    }

    pub fn zone(&self, airport: AirportId) -> &'a Zone {
        &self.situation.airport(airport).zone
    }

    /// The time free of duty before a period, as far as the data vouches for it.
    pub(crate) fn rest_before(&self, index: usize) -> Span {
        let released = self.periods[..index].iter().rev().take(4).map(|period| period.release).max();
        let start = self.periods[index].start;
        Span::new(released.unwrap_or(self.known_from.min(start)), start)
    }

    pub(crate) fn proven_rest_before(&self, index: usize) -> Span {
        let rest = self.rest_before(index);
        Span::new(rest.from.max(self.known_from).min(rest.until), rest.until)
    }

    /// An extension may only finish a duty that has begun and holds nothing new. An audit foresees everything.
    pub(crate) fn may_extend(&self, period: &Period) -> bool {
        period.report <= self.situation.now && !period.reassigned && !self.situation.is_audit()
    }

    pub(crate) fn is_on_last_sector(&self, flying: &Flying) -> bool {
        flying.last_leg.is_some_and(|leg| self.situation.has_left(leg))
    }

    /// The duty's last sector is in the air, and may go on to land whatever that breaks.
    pub(crate) fn may_land(&self, period: &Period) -> bool {
        self.may_extend(period) && period.flying.is_some_and(|flying| self.is_on_last_sector(&flying))
    }

    /// A rostered break, less whatever a late arrival takes from it, if it still lies between two sectors. `work` is
    /// the least of the ground time that is no part of the break.
    pub fn split_break(&self, period: &Period, work: Minutes) -> Option<Span> {
        let (operation, planned) = (self.operation, period.duty.split_break.filter(|_| !period.reassigned)?);
        let mut legs = operation.sectors(period.id).map(|sector| sector.leg);
        let before = legs.clone().rfind(|leg| operation.leg(*leg).arrival <= planned.from)?;
        let after = legs.find(|leg| operation.leg(*leg).departure >= planned.until)?;
        let landed = operation.flights[before].arrival;
        let from = (planned.from + (landed - operation.leg(before).arrival)).min(planned.until);
        let longest = operation.flights[after].departure - landed - work;
        Some(Span::new(from, planned.until.min(from + longest.max(0))))
    }

    /// The periods since the member last left base, before `index`.
    pub(crate) fn rotation_before(&self, index: usize) -> &[Period<'a>] {
        let left = self.periods[..index].iter().rposition(|earlier| earlier.from == self.member.base);
        &self.periods[left.unwrap_or(0)..index]
    }
}

/// The minutes of `span` inside a daily window of the local clock.
pub(crate) fn within(zone: &Zone, [from, to]: [Clock; 2], span: Span) -> Minutes {
    // Most spans are clear of the window by more than summer time can shift it, and need no calendar.
    let opens = (zone.clock(span.from).0 - from.0).rem_euclid(DAY);
    if opens >= (to.0 - from.0).rem_euclid(DAY) + 60 && opens + span.minutes() <= DAY - 60 {
        return 0;
    }
    zone.daily(from, to, span).map(|(_, window)| window.overlap(span)).sum()
}

/// Whether a rest holds `wanted` nights, each `length` long inside the window, or all of it if `length` is `None`.
pub(crate) fn has_nights(
    zone: &Zone,
    [from, to]: [Clock; 2],
    length: Option<Minutes>,
    rest: Span,
    wanted: u16,
) -> bool {
    let whole = |(_, night): &(_, Span)| night.overlap(rest) >= length.unwrap_or(night.minutes());
    rest.minutes() >= (Minutes::from(wanted) + 2) * DAY
        || zone.daily(from, to, rest).filter(whole).count() >= wanted.into()
}

/// `None` for a duty that falls away before it begins.
pub fn period<'a>(operation: &Operation<'a>, id: DutyId) -> Option<Period<'a>> {
    let situation = operation.situation;
    let (duty, work, now) = (&situation.network.duties[id], &operation.work[id], situation.now);
    let start = if duty.kind.is_standby() { duty.start } else { work.report };
    let mut period = Period {
        id,
        duty,
        start,
        report: work.report,
        release: duty.end.unwrap_or(now.max(start)),
        open: duty.end.is_none(),
        from: duty.airport,
        to: duty.airport,
        flying: None,
        reassigned: operation.sectors(id).any(|sector| !duty.sectors.contains(&sector)),
        rides: Vec::new(),
    };
    let (Some(first), Some(last)) = (operation.sectors(id).next(), operation.sectors(id).next_back()) else {
        if duty.after_layover {
            return None;
        } else if duty.kind == DutyKind::Flight && duty.sectors.is_empty() {
            // With no figure for its flying, all of the duty counts as flying.
            let minutes = duty.flight_minutes.unwrap_or(period.span().minutes());
            let end = period.release;
            period.flying =
                Some(Flying { end, last_leg: None, sectors: 0, diversions: 0, minutes, longest: 0, augmented: None });
        } else if duty.kind == DutyKind::Flight {
            // The rest of a layover counts from this report, or it would be a way to move one with no notice.
            let next = DutyId::from(id.index() + 1);
            let lays_over = situation.network.duties.get(next.index()).is_some_and(|next| next.after_layover)
                && operation.sectors(next).next().is_some();
            (period.release, period.open) = (period.release.min(now).max(start), false);
            return (start <= now || lays_over).then_some(period);
        }
        return Some(period);
    };
    (period.from, period.to) = (operation.leg(first.leg).origin, operation.leg(last.leg).destination);
    let landed = operation.flights[last.leg].arrival;
    period.release = match (duty.end, duty.sectors.last()) {
        (Some(end), Some(rostered)) => {
            let released = landed + (end - operation.leg(rostered.leg).arrival);
            // Crew who lose their last legs are on duty until they are told so.
            if *rostered == last { released } else { released.max(end.min(now)) }
        }
        (None, Some(_)) => landed.max(now),
        (_, None) => {
            period.open = false;
            landed + situation.rules().operations.debriefing.0
        }
    };
    period.flying = flying(operation, id);
    if situation.network.has_rides() {
        let (out, home) = (travel::ride_out(operation, id), travel::ride_home(operation, id));
        period.from = out.as_ref().map_or(period.from, |ride| ride.origin);
        (period.to, period.release) =
            home.as_ref().map_or((period.to, period.release), |it| (it.destination, it.arrival));
        period.rides = out.into_iter().chain(travel::rides_between(operation, id)).chain(home).collect();
    }
    Some(period)
}

fn flying(operation: &Operation, id: DutyId) -> Option<Flying> {
    let legs = operation.sectors(id).filter(|sector| !sector.positioning).map(|sector| sector.leg);
    let last = legs.clone().next_back()?;
    let blocks = legs.clone().map(|leg| operation.flights[leg].span().minutes());
    let augmented = legs.clone().try_fold((usize::MAX, 1), |(fewest, poorest), leg| {
        let class = operation.aircraft(leg).rest_class?;
        let pilots = operation.operating(leg).filter(|duty| operation.member(*duty).role.is_pilot()).count();
        (pilots >= 3).then_some((fewest.min(pilots), class.max(poorest)))
    });
    Some(Flying {
        end: operation.flights[last].arrival,
        last_leg: Some(last),
        sectors: legs.clone().count(),
        diversions: legs.filter(|leg| operation.leg(*leg).kind == LegKind::Continuation).count(),
        minutes: blocks.clone().sum::<Minutes>() + operation.situation.network.duties[id].flight_minutes.unwrap_or(0),
        longest: blocks.max().unwrap_or(0),
        augmented,
    })
}

/// The member's body clock at each period. One scheme never stands in for the other.
pub(crate) enum Scheme {
    Easa(Vec<Acclimatisation>),
    Far117(Vec<Theater>),
}

impl Scheme {
    pub fn of(roster: &Roster) -> Self {
        match roster.situation.network.airline.crew_rules {
            CrewRules::Far117 => Self::Far117(theaters(roster)),
            _ => Self::Easa(acclimatisation(roster)),
        }
    }
}
