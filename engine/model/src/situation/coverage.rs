//! Disruptions on days that the schedule does not cover.

use text::words::list;

use super::Situation;
use crate::disruption::Disruption;
use crate::network::{LegId, LegKind};
use crate::time::{DAY, Span};

const MOST_NAMED: usize = 3;

impl Situation {
    /// What is left of the disruption, if the schedule does not cover that. News of a leg is always covered.
    fn beyond_schedule(&self, disruption: &Disruption) -> Option<Span> {
        let Span { from, until } = disruption.period()?;
        let left = Span::new(if self.now < until { from.max(self.now) } else { from }, until);
        let still_waits = |id: LegId| {
            let diverted = self.index.previous[id].filter(|_| self.network.legs[id].kind == LegKind::Continuation);
            let (due, waited) = (self.network.legs[diverted.unwrap_or(id)].departure, self.waiting[id].flight.arrival);
            waited >= self.now && Span::new(due, waited).overlap(left) > 0 && self.now - due < 2 * DAY
        };
        (!self.network.covers(left) && !self.disturbed().any(still_waits)).then_some(left)
    }

    /// Why no plan is to be given, if the schedule covers none of the case's own disruptions or misses any of its news.
    pub fn uncovered(&self, own: &[Disruption], news: &[Disruption]) -> Option<String> {
        let is_covered = |disruption: &Disruption| self.beyond_schedule(disruption).is_none();
        let has_rest = own.iter().any(is_covered);
        let doubted = if has_rest { news.to_vec() } else { [news, own].concat() };
        let mut missed: Vec<&Disruption> = doubted.iter().filter(|it| !is_covered(it)).collect();
        missed.dedup();
        let lack = self.network.lack_of_flights(self.beyond_schedule(missed.first()?)?);
        let what = list(missed.iter().map(|it| it.describe(self.now)), MOST_NAMED);
        let rest = if has_rest { " For a plan for the rest, solve again without this." } else { "" };
        Some(format!(
            "The schedule does not cover this, as {lack}: {what}. Load a schedule that covers it, or correct the date.{rest}"
        ))
    }
}
