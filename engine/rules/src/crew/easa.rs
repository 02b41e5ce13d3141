//! EASA's limits on flight duty: Regulation (EU) 965/2012, Subpart FTL, and CS FTL.1.

use model::config::rules::Easa;
use model::finding::{Agent, Verdicts};
use model::network::{AirportId, DutyKind};
use model::time::{Clock, DAY, HOUR, Length, Minutes, Span, Time, Zone};

use super::inflight::{self, RestOnBoard};
use super::limit::{Extension, Limit};
use crate::instruments::{AIR_OPERATIONS, CS_FTL};
use crate::roster::{Acclimatisation, Flying, Period, Roster, Scheme, within};
use crate::rule::{Rostered, Rule, Scope};

pub(super) const RULE: Rule =
    Rule { agent: Agent::CrewCompliance, cites: &[AIR_OPERATIONS, CS_FTL], scope: Scope::WorkedDuty(judge) };

fn judge(&Rostered { roster, scheme, index, .. }: &Rostered, out: &mut Verdicts) {
    let Scheme::Easa(states) = scheme else { return };
    let (period, rules) = (&roster.periods[index], &roster.rules(index).easa);
    if period.duty.kind == DutyKind::HomeStandby {
        let length = period.on_duty().from - period.start;
        out.at_most(length, rules.home_standby_longest.0, || {
            roster.finding("CS FTL.1.225(b)", period, format!("Home standby of {}", Length(length)))
        });
    }
    if let Some(flying) =
        period.flying.as_ref().filter(|flying| flying.sectors > 0 && flying.end >= roster.situation.now)
    {
        flight_duty(roster, index, flying, states[index], out);
        flying_totals(roster, period, rules, out);
    }
    for (what, days, cap) in [
        ("Duty in 7 days", 7, rules.duty_7_days),
        ("Duty in 14 days", 14, rules.duty_14_days),
        ("Duty in 28 days", 28, rules.duty_28_days),
    ] {
        let window = Span::new(period.release - days * DAY, period.release);
        let standby = (roster.home_standby(window) * Minutes::from(rules.home_standby_duty_percent) + 99) / 100;
        let total = roster.covered(window, |period| Some(period.on_duty())) + standby;
        roster.judge_total(period, ("ORO.FTL.210(a)", what, cap.0), window, total, out);
    }
    super::easa_rest::judge(roster, index, states, out);
}

fn flying_totals(roster: &Roster, period: &Period, rules: &Easa, out: &mut Verdicts) {
    let rule = "ORO.FTL.210(b)";
    roster.judge_flying(period, (rule, "Flight time in 28 days", rules.flight_28_days.0), |end| end - 28 * DAY, out);
    let today = period.report.utc_date();
    let year = Zone::UTC.at(today.first_of_year(), Clock(0));
    roster.judge_flying(
        period,
        (rule, "Flight time in the calendar year", rules.flight_calendar_year.0),
        |_| year,
        out,
    );
    let months = Zone::UTC.at(today.first_of_month().saturating_sub(jiff::Span::new().months(11)), Clock(0));
    roster.judge_flying(period, (rule, "Flight time in 12 calendar months", rules.flight_12_months.0), |_| months, out);
}

/// ORO.FTL.205(c): how much earlier than the pilots a member of cabin crew reports, as far as it is credited.
fn ahead_of_pilots(roster: &Roster, period: &Period, rules: &Easa) -> Minutes {
    let operation = roster.operation;
    let first = |duty| operation.sectors(duty).next();
    let Some(own) = first(period.id).filter(|_| !roster.member.role.is_pilot()) else { return 0 };
    let pilots = operation
        .operating(own.leg)
        .filter(|duty| operation.member(*duty).role.is_pilot() && first(*duty) == Some(own));
    let ahead = pilots.map(|duty| operation.work[duty].report).min().map_or(0, |report| report - period.report);
    if ahead <= rules.cabin_early_report.0 { ahead.max(0) } else { 0 }
}

/// The basic maximum and the time of day that chose it. `None` where the table has no such column.
fn basic(
    roster: &Roster,
    period: &Period,
    sectors: usize,
    (state, ahead): (Acclimatisation, Minutes),
    rules: &Easa,
) -> Option<(Limit, Option<Clock>)> {
    let moved = (period.report > period.duty.report && !period.duty.kind.is_standby()).then_some(period.duty.report);
    // CS FTL.1.205(d): a short delay keeps the rostered row, and a long one takes the tighter of the two.
    let reports = match period.duty.original_report.or(moved).map(|original| (original, period.report - original)) {
        Some((original, delay)) if delay < rules.delayed_report_same_row.0 => [original; 2],
        Some((original, delay)) if delay < rules.delayed_report_is_rest.0 => [original, period.report],
        _ => [period.report; 2],
    };
    let table_2 = |airport: AirportId| {
        let cell = |report: Time| {
            let clock = roster.zone(airport).clock(report + ahead);
            Some((rules.max_fdp.at(clock)?.get(sectors - 1)?.0, Some(clock)))
        };
        Some(cell(reports[0])?.min(cell(reports[1])?))
    };
    let managed = roster.situation.network.airline.fatigue_risk_management;
    let unknown =
        || Some((if managed { &rules.unknown_state_frm } else { &rules.unknown_state }.get(sectors - 1)?.0, None));
    let (minutes, clock) = match state {
        Acclimatisation::To(airport) => table_2(airport)?,
        Acclimatisation::Unknown => unknown()?,
        Acclimatisation::Unrecorded => table_2(period.from)?.min(table_2(roster.member.base)?).min(unknown()?),
    };
    let mut limit = Limit::new("ORO.FTL.205(b)", "basic maximum", minutes);
    limit.add("cabin crew report before the pilots, ORO.FTL.205(c)", ahead);
    Some((limit, clock))
}

/// CS FTL.1.205(c): the longest period with rest on board.
fn with_inflight_rest(roster: &Roster, flying: &Flying, rules: &Easa) -> Option<Minutes> {
    let (pilots, class) = flying.augmented.filter(|_| flying.sectors <= rules.inflight_rest_sectors.into())?;
    let class = usize::from(class - 1);
    if !roster.member.role.is_pilot() {
        return rules.cabin_inflight_rest.0.iter().rfind(|(_, rest)| rest[class].0 > 0).map(|(longest, _)| longest.0);
    }
    let long_sector = flying.sectors <= 2 && flying.longest > rules.long_sector.0;
    let table = if pilots > 3 { rules.two_extra_pilots } else { rules.one_extra_pilot };
    Some(table[class].0 + if long_sector { rules.long_sector_credit.0 } else { 0 })
}

/// CS FTL.1.220: half of the break, without what a poor place to rest cannot earn.
fn split_credit(roster: &Roster, period: &Period, zone: &Zone, rules: &Easa) -> Minutes {
    let pause = roster.split_break(period, rules.split_duties.0);
    let Some(pause) = pause.filter(|pause| pause.minutes() >= rules.split_break.0) else { return 0 };
    if period.duty.suitable_accommodation {
        return pause.minutes() / 2;
    }
    let counted = Span::new(pause.from, pause.until.min(pause.from + rules.split_break_without_bed.0));
    (counted.minutes() - within(zone, rules.circadian_low, counted)) / 2
}

/// CS FTL.1.225: what a standby takes off the limit.
fn after_standby(roster: &Roster, period: &Period, extended: bool, limit: &mut Limit, rules: &Easa) {
    let mut waited = period.report - period.start;
    match period.duty.kind {
        DutyKind::AirportStandby => {
            limit.add(
                "airport standby past its free hours, CS FTL.1.225(a)",
                -(waited - rules.airport_standby_free.0).max(0),
            );
            cap_with_airport_standby(period, limit, rules);
        }
        DutyKind::HomeStandby => {
            let [from, to] = rules.home_standby_night;
            let called =
                period.duty.called.unwrap_or(period.report - roster.situation.rules().operations.home_standby_notice.0);
            let asleep = Span::new(period.start, called.min(period.report));
            let night =
                roster.zone(period.from).daily(from, to, asleep).find(|(_, night)| night.contains(period.start));
            waited -= night.map_or(0, |(_, night)| night.overlap(asleep));
            let free = if extended { rules.home_standby_free_extended } else { rules.home_standby_free };
            limit.add("home standby past its free hours, CS FTL.1.225(b)", -(waited - free.0).max(0));
        }
        DutyKind::Flight | DutyKind::Ground => {}
    }
}

fn cap_with_airport_standby(period: &Period, limit: &mut Limit, rules: &Easa) {
    if period.duty.kind == DutyKind::AirportStandby {
        let left = rules.airport_standby_and_fdp.0 - (period.report - period.start);
        limit.at_most("CS FTL.1.225(a)", "cap on airport standby and flight duty together", left);
    }
}

/// ORO.FTL.205(d): what a rostered extension adds to a cell of Table 2.
fn planned_extension(roster: &Roster, index: usize, sectors: usize, (clock, basic): (Clock, Minutes)) -> Minutes {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).easa);
    let week = period.report - 7 * DAY;
    let earlier =
        roster.periods[..index].iter().filter(|earlier| earlier.duty.planned_extension && earlier.report > week);
    if !period.duty.planned_extension || period.reassigned || earlier.count() >= rules.extensions_in_7_days.into() {
        return 0;
    }
    rules.extended_fdp.at(clock).and_then(|row| row.get(sectors - 1)).map_or(0, |cell| (cell.0 - basic).min(HOUR))
}

/// CS FTL.1.205(c): past the table's last row, as with the commander's discretion, that row's rest still holds.
fn rest_on_board(roster: &Roster, used: Minutes, class: u8, rules: &Easa) -> RestOnBoard {
    let column = rules.cabin_inflight_rest.0.iter().map(|(up_to, rest)| (up_to.0, rest[usize::from(class - 1)].0));
    let mut allowed = column.filter(|(_, rest)| *rest > 0);
    let cabin = allowed.clone().find(|(up_to, _)| used <= *up_to).or(allowed.next_back()).map_or(0, |(_, rest)| rest);
    let least = if roster.member.role.is_pilot() { rules.pilot_inflight_rest.0 } else { cabin };
    RestOnBoard { rule: "CS FTL.1.205(c)", least, landing: (2, rules.landing_pilot_rest.0) }
}

fn flight_duty(roster: &Roster, index: usize, flying: &Flying, state: Acclimatisation, out: &mut Verdicts) {
    let (period, all_rules) = (&roster.periods[index], roster.rules(index));
    let (rules, zone) = (&all_rules.easa, state.zone(roster, period));
    let ahead = ahead_of_pilots(roster, period, rules);
    let Some((mut limit, clock)) = basic(roster, period, flying.sectors, (state, ahead), rules) else {
        let text = || format!("The flight duty table allows no duty of {} sectors", flying.sectors);
        return out.require(false, || roster.finding("ORO.FTL.205(b)", period, text()));
    };
    let (used, basic) = (flying.end - period.report, limit.minutes);
    let shortfall = super::easa_rest::shortfall(roster, index);
    let inflight = with_inflight_rest(roster, flying, rules);
    match inflight {
        Some(longest) => limit.at_least("CS FTL.1.205(c)", "in-flight rest", longest),
        None if shortfall == 0 => limit.at_least(
            "ORO.FTL.220",
            "half of a split duty's break",
            basic + split_credit(roster, period, zone, rules),
        ),
        None => {}
    }
    let extended = limit.minutes > basic;
    after_standby(roster, period, extended, &mut limit, rules);
    limit.add("the reduced rest before it, CS FTL.1.235(c)", -shortfall);
    limit.add("the airline's own buffer", -all_rules.operations.duty_buffer.0);
    // A planned extension uses up part of the commander's discretion, so that is measured from here.
    let longest = limit.minutes + if inflight.is_some() { rules.discretion_augmented.0 } else { rules.discretion.0 };
    if let (Some(clock), Acclimatisation::To(_), false) = (clock, state, extended) {
        let extension = planned_extension(roster, index, flying.sectors, (clock, basic - ahead));
        limit.at_least("ORO.FTL.205(d)", "planned extension", limit.minutes + extension);
        cap_with_airport_standby(period, &mut limit, rules);
    }
    let extension = Extension { rule: "ORO.FTL.205(f)", whose: "the commander", longest };
    roster.judge_flight_duty((period, flying), used, (&limit, extension), out, |finding| match clock {
        Some(clock) => finding
            .row(format!("Table 2, start {}, {} sectors", rules.max_fdp.label(clock), flying.sectors))
            .input("reference_time", clock)
            .input("reference_zone", zone),
        None => finding.row(format!("Table 3 or 4, unknown state of acclimatisation, {} sectors", flying.sectors)),
    });
    if let Some((_, class)) = flying.augmented.filter(|_| inflight.is_some()) {
        let mut unaugmented = Limit::new(limit.rule, "basic maximum", basic - shortfall);
        after_standby(roster, period, false, &mut unaugmented, rules);
        if used > unaugmented.minutes {
            inflight::judge(roster, (period, flying), rest_on_board(roster, used, class, rules), out);
        }
    }
    consecutive_nights(roster, index, flying, zone, rules, out);
}

fn consecutive_nights(roster: &Roster, index: usize, flying: &Flying, zone: &Zone, rules: &Easa, out: &mut Verdicts) {
    let period = &roster.periods[index];
    let at_night = |period: &Period| period.flying.is_some() && within(zone, rules.night, period.on_duty()) > 0;
    if flying.sectors > rules.consecutive_night_sectors.into() && at_night(period) {
        let neighbours =
            [index.checked_sub(1), Some(index + 1)].into_iter().flatten().filter_map(|other| roster.periods.get(other));
        let consecutive = neighbours.filter(|other| (other.report - period.report).abs() < DAY + DAY / 2).any(at_night);
        let text = || {
            format!(
                "{} sectors in one of consecutive night duties; at most {} are allowed",
                flying.sectors, rules.consecutive_night_sectors
            )
        };
        out.require(!consecutive, || roster.finding("CS FTL.1.205(a)", period, text()));
    }
}
