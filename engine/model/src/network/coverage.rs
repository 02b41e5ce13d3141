//! The days that a schedule covers. Of any other day it cannot say that nothing breaks.

use std::collections::BTreeSet;

use super::Network;
use super::records::{Leg, LegKind};
use crate::time::{Clock, DAY, HOUR, Minutes, Span};

/// A period may run this far past a covered day's midnight, and still be only a night.
const NIGHT: Minutes = 6 * HOUR;

impl Network {
    /// Without the legs that only a case adds.
    fn timetabled(&self) -> impl Iterator<Item = &Leg> {
        let legs = self.legs.iter().chain(&self.cancelled);
        legs.filter(|leg| !matches!(leg.kind, LegKind::Ferry | LegKind::Restart | LegKind::Continuation))
    }

    /// The runs of local days on which a leg is scheduled to leave, each up to its last landing.
    fn covered(&self) -> Vec<Span> {
        let days: BTreeSet<_> = self.timetabled().map(|leg| (leg.origin, leg.date)).collect();
        let whole_days = days.into_iter().map(|(airport, date)| {
            let zone = &self.airports[airport].zone;
            Span::new(zone.at(date, Clock(0)), zone.at(date, Clock(DAY)))
        });
        let mut spans: Vec<Span> =
            whole_days.chain(self.timetabled().map(|leg| Span::new(leg.departure, leg.arrival))).collect();
        spans.sort_by_key(|span| span.from);
        spans.dedup_by(|next, run| {
            let joins = next.from <= run.until + NIGHT;
            run.until = if joins { run.until.max(next.until) } else { run.until };
            joins
        });
        spans
    }

    /// Some leg flies in the period, or it is a quiet part of a covered day or night.
    pub fn covers(&self, span: Span) -> bool {
        let holds =
            |run: &Span| run.overlap(span) > 0 && run.from - NIGHT <= span.from && span.until <= run.until + NIGHT;
        self.timetabled().any(|leg| Span::new(leg.departure, leg.arrival).overlap(span) > 0)
            || self.covered().iter().any(holds)
    }

    /// In words, for a period that it does not cover.
    pub fn lack_of_flights(&self, span: Span) -> String {
        let before = self.timetabled().map(|leg| leg.arrival).filter(|time| *time <= span.from).max();
        let after = self.timetabled().map(|leg| leg.departure).filter(|time| *time > span.from).min();
        match (before, after) {
            (Some(before), Some(after)) => format!("it has no flights between {before} and {after}"),
            (Some(before), None) => format!("its last flight lands at {before}"),
            (None, Some(after)) => format!("its first flight leaves at {after}"),
            (None, None) => "it has no flights then".to_owned(),
        }
    }
}
