//! A limit that remembers how it was reached, and the two verdicts that both schemes share: flight duty and rest.

use model::finding::{Finding, Legality, Verdicts};
use model::time::{Length, Minutes};
use text::words::count;

use crate::roster::{Flying, Period, Roster};

pub(super) struct Limit {
    pub minutes: Minutes,
    pub rule: &'static str,
    first: (&'static str, Minutes),
    steps: Vec<(&'static str, Minutes)>,
}

impl Limit {
    pub fn new(rule: &'static str, source: &'static str, minutes: Minutes) -> Self {
        Self { minutes, rule, first: (source, minutes), steps: Vec::new() }
    }

    pub fn add(&mut self, why: &'static str, minutes: Minutes) {
        if minutes != 0 {
            self.minutes += minutes;
            self.steps.push((why, minutes));
        }
    }

    pub fn at_least(&mut self, rule: &'static str, why: &'static str, minutes: Minutes) {
        if minutes > self.minutes {
            self.rule = rule;
            self.add(why, minutes - self.minutes);
        }
    }

    pub fn at_most(&mut self, rule: &'static str, why: &'static str, minutes: Minutes) {
        if minutes < self.minutes {
            self.rule = rule;
            self.add(why, minutes - self.minutes);
        }
    }

    fn shown(&self, finding: Finding) -> Finding {
        let step = |finding: Finding, (why, minutes): &(&str, Minutes)| {
            finding.step(format!("{} {}: {why}", if *minutes < 0 { '-' } else { '+' }, Length(minutes.abs())))
        };
        self.steps.iter().fold(finding.step(format!("{}: {}", Length(self.first.1), self.first.0)), step)
    }
}

/// What someone's consent can add to a flight duty period.
pub(super) struct Extension {
    pub rule: &'static str,
    pub whose: &'static str,
    /// The longest period with it.
    pub longest: Minutes,
}

impl Roster<'_> {
    pub(super) fn finding(&self, rule: &str, period: &Period, text: String) -> Finding {
        Finding::new(rule, &self.member.id, text).input("duty_start", period.start).input("release", period.release)
    }

    pub(super) fn judge_flight_duty(
        &self,
        (period, flying): (&Period, &Flying),
        used: Minutes,
        (limit, extension): (&Limit, Extension),
        out: &mut Verdicts,
        with_row: impl FnOnce(Finding) -> Finding,
    ) {
        let margin = limit.minutes - used;
        let legality = match self.may_extend(period) {
            _ if margin >= 0 => Legality::Legal,
            // Once the last sector is airborne it may go on, whatever the length.
            true if used <= extension.longest || self.is_on_last_sector(flying) => Legality::NeedsConsent,
            _ => Legality::Illegal,
        };
        out.headline(legality, Some(margin), || {
            let (over, longest) = (Length(-margin), Length(extension.longest));
            let verdict = match legality {
                Legality::Legal => format!("{} to spare", Length(margin)),
                Legality::NeedsConsent => {
                    format!("{over} over; {} may extend it ({})", extension.whose, extension.rule)
                }
                _ if self.may_extend(period) => format!("{over} over, and past the {longest} that an extension allows"),
                _ => format!("{over} over, and an extension may only finish a duty already begun"),
            };
            let sectors = count(flying.sectors, "sector");
            let text =
                format!("Flight duty of {} against {} for {sectors}: {verdict}", Length(used), Length(limit.minutes));
            let mut finding = limit
                .shown(with_row(self.finding(limit.rule, period, text)))
                .input("report", period.report)
                .input("on_blocks", flying.end)
                .input("sectors", flying.sectors)
                .input("longest_with_extension_minutes", extension.longest)
                .against(used, limit.minutes)
                .consent(extension.whose);
            finding.fatigue_risk = Some((f64::from(used) / f64::from(limit.minutes.max(1)) * 100.0).round() / 100.0);
            finding.leg = flying.last_leg.map(|leg| self.situation.name(leg));
            finding.latest_off_block = flying.last_leg.map(|leg| self.operation.flights[leg].departure + margin);
            finding
        });
    }

    pub(super) fn judge_rest(&self, index: usize, needed: &Limit, out: &mut Verdicts) {
        let (period, rest) = (&self.periods[index], self.rest_before(index));
        let margin = rest.minutes() - needed.minutes;
        if self.periods[index - 1].open && (margin >= 0 || period.start <= self.situation.now) {
            return out.unknown(|| {
                self.finding(
                    needed.rule,
                    period,
                    "The duty before has no end, so the rest cannot be measured; fill in its end".into(),
                )
            });
        }
        out.margin(margin, || {
            let (had, need) = (Length(rest.minutes()), Length(needed.minutes));
            let text = format!(
                "Rest of {had} before the duty at {}, against a minimum of {need}",
                self.situation.when(period.start)
            );
            let mut finding = needed
                .shown(self.finding(needed.rule, period, text))
                .input("released", rest.from)
                .input("earliest_report", rest.from + needed.minutes)
                .step(format!("{had} of rest - {need} = {}", Length(margin)));
            finding.limit_minutes = Some(needed.minutes);
            finding
        });
    }
}
