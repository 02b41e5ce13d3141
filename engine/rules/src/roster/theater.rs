//! 14 CFR 117.3: whether a pilot is acclimated, and whose clock enters the tables and times the circadian low.

use model::config::rules::Far117;
use model::network::{AirportId, DutyKind, SeriesClock};
use model::time::{Clock, Minutes, Span, Time};

use super::{Period, Roster};

#[derive(Clone, Copy)]
pub(crate) struct Theater {
    /// Where the series of duties began, and home base. Both are the same once the carrier has designated one.
    pub clocks: [AirportId; 2],
    pub acclimated: bool,
}

impl Theater {
    pub fn reduction(self, rules: &Far117) -> Minutes {
        if self.acclimated { 0 } else { rules.unacclimated_reduction.0 }
    }

    /// The time of day for which `table` gives less.
    pub fn tighter(self, roster: &Roster, time: Time, table: impl Fn(Clock) -> Minutes) -> Clock {
        let [began, base] = self.clocks;
        let first = roster.zone(began).clock(time);
        if began == base {
            return first;
        }
        std::cmp::min_by_key(first, roster.zone(base).clock(time), |clock| table(*clock))
    }
}

pub(crate) fn is_far(roster: &Roster, [one, other]: [AirportId; 2], rules: &Far117) -> bool {
    let airport = |id| roster.situation.airport(id);
    one != other && airport(one).longitude_apart(airport(other)) > f64::from(rules.theater_degrees)
}

/// The state at each period's start. One clock holds for a whole series of flight duties, which ends with the weekly
/// rest, a duty that ends in another theater, or acclimation to a new one.
pub(crate) fn theaters(roster: &Roster) -> Vec<Theater> {
    let base = roster.member.base;
    let (mut reference, mut clocks) = (base, [base; 2]);
    let (mut entered, mut series) = (None::<(AirportId, Time)>, None::<AirportId>);
    let theater = |(index, period): (usize, &Period)| {
        let (rules, rest) = (&roster.rules(index).far117, roster.rest_before(index));
        let far = |one, other| is_far(roster, [one, other], rules);
        if far(period.from, reference) {
            series = None;
            // With no record of the way there, the stay is taken to begin now.
            let recorded = index > 0 && !far(roster.periods[index - 1].to, period.from);
            let arrived = if recorded { rest.from } else { period.start };
            let (place, since) =
                entered.filter(|(place, _)| !far(*place, period.from)).unwrap_or((period.from, arrived));
            entered = Some((place, since));
            if period.start - since < rules.acclimated_after.0
                && (!recorded || rest.minutes() < rules.acclimating_rest.0)
            {
                return Theater { clocks, acclimated: false };
            }
        }
        (reference, entered) = (period.from, None);
        series = series.filter(|_| rest.minutes() < rules.weekly_rest.0);
        let began = series.unwrap_or(period.from);
        series = series.or(fdp(period).map(|_| began)).filter(|_| !far(period.from, period.to));
        clocks = match roster.situation.network.airline.far117_clock {
            _ if far(began, base) => [began; 2],
            Some(SeriesClock::SeriesStart) => [began; 2],
            Some(SeriesClock::HomeBase) => [base; 2],
            None => [began, base],
        };
        Theater { clocks, acclimated: true }
    };
    roster.periods.iter().enumerate().map(theater).collect()
}

/// Airport reserve is flight duty, flown or not.
pub(crate) fn fdp(period: &Period) -> Option<Span> {
    match period.duty.kind {
        DutyKind::AirportStandby => {
            Some(Span::new(period.start, period.flying.map_or(period.release, |flying| flying.end)))
        }
        _ => period.fdp(),
    }
}
