//! Which time zone EASA takes a member's body to keep.

use model::network::AirportId;
use model::time::{Clock, DAY, Time, Zone};

use super::{Period, Roster};

/// ORO.FTL.105(1): whose clock picks the table's row.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Acclimatisation {
    /// To this airport's zone: state B, or D.
    To(AirportId),
    /// State X.
    Unknown,
    /// Far from base with no record of the way there, so any state may hold.
    Unrecorded,
}

/// The state at each period's start.
pub(super) fn acclimatisation(roster: &Roster) -> Vec<Acclimatisation> {
    let (mut reference, mut reported) = (roster.member.base, None::<Time>);
    let (mut place, mut recorded) = (reference, true);
    let state = |(index, period): (usize, &Period)| {
        let rules = &roster.rules(index).easa;
        let distance = |from| {
            if from == period.from { 0 } else { roster.zone(period.from).distance(roster.zone(from), period.report) }
        };
        let apart = distance(reference);
        if distance(std::mem::replace(&mut place, period.to)) > rules.acclimatised_within.0 {
            // The journey here may have ended at any time, so the hours are counted from this report.
            (reported, recorded) = (Some(period.report), false);
        }
        let letter = match (rules.acclimatisation.starting_by(Clock(apart)), reported) {
            _ if apart <= rules.acclimatised_within.0 => b'D',
            (Some((_, row)), Some(reported)) => {
                row.as_bytes()[((period.report - reported) / DAY - 1).clamp(0, 4) as usize]
            }
            _ => b'X',
        };
        if letter == b'D' {
            (reference, reported, recorded) = (period.from, Some(period.report), true);
        }
        match letter {
            _ if !recorded => Acclimatisation::Unrecorded,
            b'X' => Acclimatisation::Unknown,
            _ => Acclimatisation::To(reference),
        }
    };
    roster.periods.iter().enumerate().map(state).collect()
}

impl Acclimatisation {
    pub fn zone<'a>(self, roster: &Roster<'a>, period: &Period) -> &'a Zone {
        roster.zone(if let Self::To(airport) = self { airport } else { period.from })
    }
}
