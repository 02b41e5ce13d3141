//! When curfews close an airport, in block times.

use super::{Situation, having};
use crate::network::{AirportId, Curfew, CurfewEvent, Movements};
use crate::time::{DAY, Minutes, Span, Time};

/// One night of a curfew, in block times.
pub struct Night {
    /// The first and last minute are still allowed.
    pub span: Span,
    /// A permit covers movements up to this time.
    pub permit_until: Time,
}

/// The nights of a curfew that come near `around`, for one kind of movement.
pub fn nights(situation: &Situation, curfew: &Curfew, movement: Movements, around: Span) -> Vec<Night> {
    let (airport, operations) = (situation.airport(curfew.airport), &situation.rules().operations);
    let Some((from, to)) = curfew.hours else { return Vec::new() };
    let shift: Minutes = match (curfew.event, movement) {
        (CurfewEvent::Block, _) => 0,
        (CurfewEvent::Runway, Movements::Arrivals) => airport.taxi_in.unwrap_or(operations.taxi_in.0),
        (CurfewEvent::Runway, _) => -airport.taxi_out.unwrap_or(operations.taxi_out.0),
    };
    let applies = |date: jiff::civil::Date| {
        curfew.days.is_empty() || curfew.days.contains(&date.weekday().to_monday_one_offset())
    };
    let night = |(date, span): (_, Span)| {
        let permit = curfew.permit_until.map(|until| crate::time::Clock(from.0 + (until.0 - from.0).rem_euclid(DAY)));
        let permit_until = permit.map_or(span.from, |until| airport.zone.at(date, until)) + shift;
        Night { span: Span::new(span.from + shift, span.until + shift), permit_until }
    };
    airport
        .zone
        .daily(from, to, Span::new(around.from - 180, around.until + 180))
        .filter(|(date, _)| applies(*date))
        .map(night)
        .collect()
}

/// Whether a curfew bans an arrival then, or may: a permit is not counted on, and a blank row fails closed.
pub(crate) fn is_under_curfew(situation: &Situation, airport: AirportId, arrival: Time) -> bool {
    let bans = |curfew: &Curfew| {
        let nights = nights(situation, curfew, Movements::Arrivals, Span::new(arrival, arrival));
        curfew.hours.is_none() || nights.iter().any(|night| night.span.from < arrival && arrival < night.span.until)
    };
    let rows = having(&situation.network.curfews, |curfew| curfew.airport, airport).iter();
    rows.filter(|curfew| curfew.movements.is_none_or(|movements| movements.covers(Movements::Arrivals))).any(bans)
}
