//! Rolling totals of duty and flying.

use model::finding::Verdicts;
use model::network::DutyKind;
use model::time::{Length, Minutes, Span, Time};

use crate::roster::{Period, Roster};

/// One cap: its rule, what it counts over what window, and its size.
pub(super) type Cap = (&'static str, &'static str, Minutes);

/// The minutes that spans in order of start cover; where records overlap they count once.
pub(super) fn covered(spans: impl Iterator<Item = Span>) -> Minutes {
    let (mut total, mut reached) = (0, Time::default());
    for span in spans {
        total += (span.until - span.from.max(reached)).max(0);
        reached = reached.max(span.until);
    }
    total
}

impl Roster<'_> {
    /// The minutes of `window` that the periods' parts cover.
    pub(super) fn covered(&self, window: Span, part: impl Fn(&Period) -> Option<Span>) -> Minutes {
        let parts = self.periods.iter().filter(|period| period.release > window.from).filter_map(part);
        covered(parts.map(|span| Span::new(span.from.max(window.from), span.until.min(window.until))))
    }

    pub(super) fn home_standby(&self, window: Span) -> Minutes {
        self.covered(window, |period| {
            (period.duty.kind == DutyKind::HomeStandby).then(|| Span::new(period.start, period.on_duty().from))
        })
    }

    /// Flying with no times counts in full if its duty reaches into the window, which is the cautious reading.
    pub(super) fn flown(&self, window: Span) -> Minutes {
        let inside = self.periods.iter().filter(|period| period.span().overlap(window) > 0);
        inside
            .filter_map(|period| {
                let flying = period.flying?;
                if period.start >= window.from && flying.end <= window.until {
                    return Some(flying.minutes);
                }
                let outside = self.flights(period).map(|flight| flight.minutes() - flight.overlap(window));
                Some(flying.minutes - outside.sum::<Minutes>())
            })
            .sum()
    }

    fn flights(&self, period: &Period) -> impl Iterator<Item = Span> {
        let operated = self.operation.sectors(period.id).filter(|sector| !sector.positioning);
        operated.map(|sector| self.operation.flights[sector.leg].span())
    }

    /// A total is greatest as some flight ends, so each of the duty's landings ends a window.
    pub(super) fn judge_flying(&self, period: &Period, cap: Cap, opens: impl Fn(Time) -> Time, out: &mut Verdicts) {
        let windows = self.flights(period).map(|flight| Span::new(opens(flight.until), flight.until));
        let Some((total, window)) = windows.map(|window| (self.flown(window), window)).max() else { return };
        let (rule, what, limit) = cap;
        if total > limit && total - self.presumed_flying(window) <= limit {
            let text = format!("{what} may be over: earlier flight duties name no legs; give their flight_minutes");
            return out.unknown(|| self.finding(rule, period, text).input("window_opens", window.from));
        }
        self.judge_total(period, cap, window, total, out);
    }

    /// The part of [`Self::flown`] that is only a duty's length, standing in for flying that is not recorded.
    fn presumed_flying(&self, window: Span) -> Minutes {
        let silent = |period: &&Period| period.duty.flight_minutes.is_none() && period.span().overlap(window) > 0;
        let flying = self.periods.iter().filter(silent).filter_map(|period| period.flying);
        flying.filter(|flying| flying.sectors == 0).map(|flying| flying.minutes).sum()
    }

    pub(super) fn judge_total(
        &self,
        period: &Period,
        (rule, what, limit): Cap,
        window: Span,
        total: Minutes,
        out: &mut Verdicts,
    ) {
        let finding = |text: String| {
            self.finding(rule, period, text).input("window_opens", window.from).input("window_closes", window.until)
        };
        if total <= limit && window.from < self.known_from {
            let opens = window.from.utc_date();
            out.unknown(|| {
                finding(format!(
                    "{what} cannot be added up: duties.csv must be complete from {opens}; extend it and set duties_from"
                ))
            });
        } else {
            out.at_most(total, limit, || finding(format!("{what}: {} against {}", Length(total), Length(limit))));
        }
    }
}
