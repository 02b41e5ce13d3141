//! The limits of 14 CFR Part 117 on pilots' flight duty and flight time.

use model::config::rules::Far117;
use model::finding::{Agent, Legality, Verdicts};
use model::network::{DutyKind, LegKind};
use model::time::{Clock, DAY, HOUR, Length, Minutes, Span, Time, Zone};

use super::far117_rest::{attendant, long_trip_rest, weekly_rest};
use super::inflight::{self, RestOnBoard};
use super::limit::{Extension, Limit};
use crate::instruments::{PART_117, PART_121};
use crate::roster::theater::Theater;
use crate::roster::{Flying, Period, Roster, Scheme, fdp, within};
use crate::rule::{Rostered, Rule, Scope};

pub(super) const RULE: Rule =
    Rule { agent: Agent::CrewCompliance, cites: &[PART_117, PART_121], scope: Scope::WorkedDuty(judge) };

const CAPTAIN_AND_CARRIER: &str = "the captain and the carrier";

fn judge(&Rostered { roster, scheme, index, .. }: &Rostered, out: &mut Verdicts) {
    let Scheme::Far117(theaters) = scheme else { return };
    let (period, rules) = (&roster.periods[index], &roster.rules(index).far117);
    if !roster.member.role.is_pilot() {
        return attendant(roster, index, rules, out);
    }
    if period.duty.kind == DutyKind::HomeStandby {
        let length = period.on_duty().from - period.start;
        out.at_most(length, rules.short_call_longest.0, || {
            roster.finding("117.21(c)", period, format!("Reserve availability of {}", Length(length)))
        });
    }
    if period.needs_rest() {
        weekly_rest(roster, index, "117.25(b)", rules.weekly_rest.0, rules, out);
    }
    long_trip_rest(roster, index, rules, out);
    let Some(span) = fdp(period).filter(|span| span.until >= roster.situation.now) else { return };
    for (what, hours, cap) in
        [("Flight duty in 168 hours", 168, rules.fdp_168_hours), ("Flight duty in 672 hours", 672, rules.fdp_672_hours)]
    {
        let window = Span::new(span.until - hours * HOUR, span.until);
        let total = roster.covered(window, fdp) - breaks_left_out(roster, window, rules);
        if total > cap.0 && roster.may_land(period) {
            out.judge(Legality::NeedsConsent, Some(cap.0 - total), || {
                let text = format!(
                    "{what}: {} against {}; it may be passed to land (117.19(b))",
                    Length(total),
                    Length(cap.0)
                );
                roster.finding("117.23(c)", period, text).against(total, cap.0).consent(CAPTAIN_AND_CARRIER)
            });
        } else {
            roster.judge_total(period, ("117.23(c)", what, cap.0), window, total, out);
        }
    }
    if period.flying.is_none() {
        let clock = theaters[index].tighter(roster, span.from, |clock| table_b(rules, clock, 1));
        let limit = table_b(rules, clock, 1) - theaters[index].reduction(rules);
        out.at_most(span.minutes(), limit, || {
            let text = format!("Airport reserve of {}, all of it flight duty", Length(span.minutes()));
            roster
                .finding("117.21(b)", period, text)
                .row(format!("Table B, start {}, 1 segment", rules.max_fdp.label(clock)))
        });
    }
    if let Some(flying) = period.flying.as_ref().filter(|flying| flying.sectors > 0) {
        flight_duty(roster, index, flying, theaters, out);
        flight_time(roster, index, flying, theaters[index], out);
        roster.judge_flying(
            period,
            ("117.23(b)", "Flight time in 672 hours", rules.flight_672_hours.0),
            |end| end - 672 * HOUR,
            out,
        );
        roster.judge_flying(
            period,
            ("117.23(b)", "Flight time in 365 days", rules.flight_365_days.0),
            |end| Zone::UTC.at((end - 1).utc_date(), Clock(0)) - 364 * DAY,
            out,
        );
    }
    consecutive_nights(roster, index, theaters, rules, out);
}

/// A diversion adds no segment.
fn segments(flying: &Flying) -> usize {
    (flying.sectors - flying.diversions).max(1)
}

fn augmented(flying: &Flying, rules: &Far117) -> Option<(usize, u8)> {
    flying.augmented.filter(|_| segments(flying) <= rules.augmented_segments.into())
}

fn table_a(rules: &Far117, clock: Clock) -> Minutes {
    rules.max_flight_time.at(clock).map_or(0, |cell| cell.0)
}

pub(super) fn table_b(rules: &Far117, clock: Clock, segments: usize) -> Minutes {
    rules.max_fdp.at(clock).and_then(|row| row.get(segments - 1).or(row.last())).map_or(0, |cell| cell.0)
}

/// A break in suitable accommodation that meets 117.15, if it is at least `least` long.
fn night_break(roster: &Roster, period: &Period, least: Minutes, rules: &Far117) -> Option<Minutes> {
    let pause = roster
        .split_break(period, 0)
        .filter(|pause| period.duty.suitable_accommodation && Some(*pause) == period.duty.split_break)?;
    let operation = roster.operation;
    let before = operation.sectors(period.id).rfind(|sector| operation.flights[sector.leg].arrival <= pause.from)?;
    Some(within(roster.zone(operation.leg(before.leg).destination), rules.split_window, pause))
        .filter(|minutes| *minutes >= least)
}

/// The break that 117.15 leaves out of an unaugmented flight duty period.
fn split_credit(roster: &Roster, period: &Period, rules: &Far117) -> Option<Minutes> {
    period.flying.filter(|flying| augmented(flying, rules).is_none())?;
    night_break(roster, period, rules.split_break.0, rules)
}

fn breaks_left_out(roster: &Roster, window: Span, rules: &Far117) -> Minutes {
    let is_inside = |period: &&Period| {
        period.duty.split_break.is_some_and(|pause| pause.overlap(window) == pause.minutes())
            && fdp(period).is_some_and(|span| span.minutes() <= rules.split_total.0)
    };
    roster.periods.iter().filter(is_inside).filter_map(|period| split_credit(roster, period, rules)).sum()
}

/// The limit on a flight duty period, counted from its start; the time of day that chose it; and for a short-call
/// reserve, when their second clock runs out.
fn limit(roster: &Roster, index: usize, flying: &Flying, theater: Theater) -> (Limit, Clock, Option<Time>) {
    let (period, all_rules) = (&roster.periods[index], roster.rules(index));
    let rules = &all_rules.far117;
    let cell = |clock| match augmented(flying, rules) {
        Some((pilots, class)) => {
            let column = 2 * usize::from(class - 1) + usize::from(pilots > 3);
            rules.max_fdp_augmented.at(clock).map_or(0, |row| row[column].0)
        }
        None => table_b(rules, clock, segments(flying)),
    };
    let clock = theater.tighter(roster, fdp(period).map_or(period.report, |span| span.from), cell);
    let mut limit = match augmented(flying, rules) {
        Some(_) => Limit::new("117.17", "Table C", cell(clock)),
        None => Limit::new("117.13", "Table B", cell(clock)),
    };
    limit.add("not acclimated", -theater.reduction(rules));
    let (table, plain) = (limit.minutes, augmented(flying, rules).is_none());
    if let Some(pause) = split_credit(roster, period, rules) {
        limit.at_least(
            "117.15",
            "a split duty's break, within the cap on both",
            (table + pause).min(rules.split_total.0),
        );
    }
    let together = (table + rules.short_call_extra.0).min(if plain { rules.short_call_total.0 } else { Minutes::MAX });
    let reserve_ends = (period.duty.kind == DutyKind::HomeStandby).then(|| period.start + together);
    if let Some(end) = reserve_ends {
        limit.at_most("117.21(c)", "cap on reserve and flight duty together", end - period.report);
    }
    limit.add("the airline's own buffer", -all_rules.operations.duty_buffer.0);
    (limit, clock, reserve_ends)
}

fn flight_duty(roster: &Roster, index: usize, flying: &Flying, theaters: &[Theater], out: &mut Verdicts) {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).far117);
    let length = |period: &Period| fdp(period).map_or(0, Span::minutes);
    let (own, clock, reserve_ends) = limit(roster, index, flying, theaters[index]);
    let since_long_rest = (0..index).rev().take_while(|at| roster.rest_before(at + 1).minutes() < rules.weekly_rest.0);
    let already_extended = length(period) > own.minutes
        && since_long_rest.into_iter().any(|at| {
            let flown = roster.periods[at].flying.filter(|flown| flown.sectors > 0);
            flown.is_some_and(|flown| {
                length(&roster.periods[at])
                    > limit(roster, at, &flown, theaters[at]).0.minutes + rules.repeated_extension.0
            })
        });
    let longest = own.minutes + if already_extended { rules.repeated_extension.0 } else { rules.extension.0 };
    let extension = Extension { rule: "117.19", whose: CAPTAIN_AND_CARRIER, longest };
    roster.judge_flight_duty((period, flying), length(period), (&own, extension), out, |finding| {
        let row = match augmented(flying, rules) {
            Some((pilots, class)) => {
                format!("Table C, start {}, class {class}, {pilots} pilots", rules.max_fdp_augmented.label(clock))
            }
            None => format!("Table B, start {}, {} segments", rules.max_fdp.label(clock), segments(flying)),
        };
        let finding = finding.row(row).input("reference_time", clock).input("acclimated", theaters[index].acclimated);
        let finding = reserve_ends.into_iter().fold(finding, |finding, end| finding.input("reserve_limit_ends", end));
        match length(period) - own.minutes > rules.repeated_extension.0 {
            true => finding.input("report_to_faa", "within 10 days"),
            false => finding,
        }
    });
    let needs_relief = || {
        let (theater, start) = (theaters[index], fdp(period).map_or(period.report, |span| span.from));
        let least = |table: &dyn Fn(Clock) -> Minutes| table(theater.tighter(roster, start, table));
        length(period) > least(&|clock| table_b(rules, clock, segments(flying))) - theater.reduction(rules)
            || flying.minutes > least(&|clock| table_a(rules, clock))
    };
    if augmented(flying, rules).is_some() && needs_relief() {
        let (least, landing) = (rules.pilot_inflight_rest.0, (1, rules.landing_pilot_rest.0));
        inflight::judge(roster, (period, flying), RestOnBoard { rule: "117.17(c)", least, landing }, out);
    }
}

fn flight_time(roster: &Roster, index: usize, flying: &Flying, theater: Theater, out: &mut Verdicts) {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).far117);
    let start = fdp(period).map_or(period.report, |span| span.from);
    let clock = theater.tighter(roster, start, |clock| table_a(rules, clock));
    let limit = match augmented(flying, rules) {
        Some((3, _)) => rules.flight_time_3_pilots.0,
        Some(_) => rules.flight_time_4_pilots.0,
        None => table_a(rules, clock),
    };
    let legality = match limit - flying.minutes {
        0.. => Legality::Legal,
        // Nothing extends it before take-off; afterwards the flight may go on to land.
        _ if roster.may_land(period) => Legality::NeedsConsent,
        _ => Legality::Illegal,
    };
    out.headline(legality, Some(limit - flying.minutes), || {
        let text = format!("Flight time of {} in the duty, against {}", Length(flying.minutes), Length(limit));
        let row = format!("Table A, report {}, or by pilots if augmented", rules.max_flight_time.label(clock));
        roster.finding("117.11", period, text).row(row).against(flying.minutes, limit).consent("the captain")
    });
}

/// 117.27 counts the duties that are scheduled into the night, and not those that a delay takes there. A new assignment
/// or a new report time is a new schedule.
fn as_scheduled(roster: &Roster, period: &Period) -> Option<Span> {
    let (operation, duty, span) = (roster.operation, period.duty, fdp(period)?);
    let is_rescheduled =
        period.reassigned || duty.kind.is_standby() || duty.original_report.is_some() || period.report != duty.report;
    let worked = operation.sectors(period.id).filter(|sector| !sector.positioning && !is_rescheduled);
    let last = worked.map(|sector| operation.leg(sector.leg)).rfind(|leg| leg.kind != LegKind::Continuation);
    let due = last.map(|leg| leg.arrival - leg.retimed).filter(|due| *due > span.from);
    Some(Span::new(span.from, due.unwrap_or(span.until)))
}

fn consecutive_nights(roster: &Roster, index: usize, theaters: &[Theater], rules: &Far117, out: &mut Verdicts) {
    let run = |clock: usize| {
        let (mut nights, mut rested, mut next) = (0, true, roster.periods[index].start);
        for (period, theater) in roster.periods[..=index].iter().zip(theaters).rev() {
            // Ground work between two nights does not end the run.
            let Some(span) = as_scheduled(roster, period) else { continue };
            let zone = roster.zone(theater.clocks[clock]);
            if next - period.start >= DAY + DAY / 2 || within(zone, rules.circadian_low, span) == 0 {
                break;
            }
            rested = rested && night_break(roster, period, rules.night_break.0, rules).is_some();
            (nights, next) = (nights + 1, period.start);
        }
        (nights, if rested { rules.consecutive_nights_with_break } else { rules.consecutive_nights })
    };
    let (nights, most) = std::cmp::max_by_key(run(0), run(1), |(nights, most)| (nights > most, *nights));
    if nights > rules.consecutive_nights {
        let text = || format!("{nights} flight duties in a row touch the window of circadian low; at most {most} may");
        out.require(nights <= most, || roster.finding("117.27", &roster.periods[index], text()));
    }
}
