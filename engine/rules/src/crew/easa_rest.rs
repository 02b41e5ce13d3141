//! EASA's rest rules: ORO.FTL.235 and CS FTL.1.235.

use model::config::rules::Easa;
use model::finding::Verdicts;
use model::time::{Clock, DAY, Length, Minutes, Span, Zone};

use super::limit::Limit;
use super::totals::covered;
use crate::roster::{Acclimatisation, Period, Roster, has_nights, within};

/// The widest difference in local time between where a period starts and where it ends.
fn zones_crossed(roster: &Roster, period: &Period) -> Minutes {
    roster.zone(period.from).distance(roster.zone(period.to), period.release)
}

/// The duty before a period, with any ground work or positioning that followed it without a rest.
fn preceding<'r, 'a>(roster: &'r Roster<'a>, index: usize, rules: &Easa) -> &'r [Period<'a>] {
    let rested =
        |at: &usize| roster.periods[*at].needs_rest() || roster.rest_before(*at).minutes() >= rules.rest_away.0;
    &roster.periods[(0..index).rev().find(rested).unwrap_or(0)..index]
}

/// The rest before a period, before any reduction, and the floor that a reduction must keep.
fn unreduced(roster: &Roster, index: usize) -> (Limit, Minutes) {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).easa);
    let (before, at_base) = (preceding(roster, index, rules), period.from == roster.member.base);
    let mut needed = match at_base {
        true => Limit::new("ORO.FTL.235(a)", "minimum at home base", rules.rest_at_base.0),
        false => Limit::new("ORO.FTL.235(b)", "minimum away from base", rules.rest_away.0),
    };
    if !at_base && before.iter().any(|duty| zones_crossed(roster, duty) >= rules.long_haul_zones.0) {
        needed.at_least("CS FTL.1.235(b)", "time zones crossed", rules.rest_after_long_haul.0);
    }
    if !at_base && before.iter().any(|duty| duty.flying.is_some_and(|flying| flying.augmented.is_some())) {
        needed.at_least("CS FTL.1.205(c)", "in-flight rest in the duty before", rules.rest_after_long_haul.0);
    }
    let floor = needed.minutes;
    // A plan gets no credit for a pause that it leaves between two duties, since the member cannot rest in it.
    let pauses = before.windows(2).filter(|pair| pair.iter().any(|it| roster.operation.touches_duty(it.id)));
    let pauses = pauses
        .filter(|pair| pair[1].on_duty().minutes() > 0)
        .map(|pair| (pair[1].on_duty().from - pair[0].release).max(0));
    let worked = covered(before.iter().map(Period::on_duty)) + pauses.sum::<Minutes>();
    needed.at_least(needed.rule, "as long as the duty before", worked);
    (needed, floor)
}

/// What a rostered reduced rest lacks. Only an airline with fatigue risk management may roster one.
pub(super) fn shortfall(roster: &Roster, index: usize) -> Minutes {
    if index == 0
        || !roster.periods[index].duty.reduced_rest
        || !roster.situation.network.airline.fatigue_risk_management
    {
        return 0;
    }
    let (needed, floor) = unreduced(roster, index);
    (needed.minutes - roster.rest_before(index).minutes().max(floor)).max(0)
}

/// The least rest before any period but the first.
pub(super) fn minimum(roster: &Roster, index: usize) -> Limit {
    let (mut needed, _) = unreduced(roster, index);
    let extra = roster.rules(index).easa.extension_rest.0;
    needed.add("reduced rest, CS FTL.1.235(c)", -shortfall(roster, index));
    needed.add("what the last reduced rest lacked", shortfall(roster, index - 1));
    if roster.periods[index - 1].duty.planned_extension {
        let paid_before =
            index == 1 || roster.rest_before(index - 1).minutes() >= unreduced(roster, index - 1).0.minutes + extra;
        needed.add("after a planned extension, ORO.FTL.205(d)", if paid_before { extra } else { 2 * extra });
    }
    needed
}

fn local_nights(zone: &Zone, rest: Span, wanted: u16, rules: &Easa) -> bool {
    has_nights(zone, rules.local_night, Some(rules.local_night_length.0), rest, wanted)
}

fn is_between([from, to]: [Clock; 2], time: Clock) -> bool {
    (time.0 - from.0).rem_euclid(DAY) < (to.0 - from.0).rem_euclid(DAY)
}

fn starts_early(period: &Period, zone: &Zone, rules: &Easa) -> bool {
    period.flying.is_some() && is_between(rules.early_start, zone.clock(period.on_duty().from))
}

fn runs_late(period: &Period, zone: &Zone, rules: &Easa) -> bool {
    let duty = period.on_duty();
    duty.minutes() > 0 && (is_between(rules.late_finish, zone.clock(duty.until)) || within(zone, rules.night, duty) > 0)
}

pub(super) fn judge(roster: &Roster, index: usize, states: &[Acclimatisation], out: &mut Verdicts) {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).easa);
    recovery_rest(roster, index, states, out);
    if index == 0 || period.from != roster.member.base {
        return;
    }
    let (before, rest, home) = (&roster.periods[index - 1], roster.rest_before(index), roster.zone(period.from));
    if starts_early(period, home, rules) && runs_late(before, home, rules) {
        let text = "An early start after a late finish or night duty needs a local night between them";
        out.require(local_nights(home, rest, 1, rules), || {
            roster.finding("CS FTL.1.235(a)", period, text.into()).input("released", rest.from)
        });
    }
    nights_at_base(roster, index, rules, out);
}

/// The greatest difference from the base's clock that some periods reach: positive to the east.
fn furthest(roster: &Roster, periods: &[Period]) -> Minutes {
    let stops = periods.iter().flat_map(|period| [(period.from, period.start), (period.to, period.release)]);
    let ahead = stops.filter(|(airport, _)| *airport != roster.member.base).map(|(airport, time)| {
        let ahead = roster.zone(airport).offset(time) - roster.zone(roster.member.base).offset(time);
        (ahead + DAY / 2).rem_euclid(DAY) - DAY / 2
    });
    ahead.max_by_key(|minutes| minutes.abs()).unwrap_or(0)
}

/// CS FTL.1.235(b): the nights at base that the rotation just ended has earned, free of any duty.
fn nights_at_base(roster: &Roster, index: usize, rules: &Easa, out: &mut Verdicts) {
    let (period, rest, rotation) = (&roster.periods[index], roster.rest_before(index), roster.rotation_before(index));
    let came = furthest(roster, rotation);
    let Some((_, row)) = rules.nights_after_rotation.starting_by(Clock(came.abs())) else { return };
    let length = rest.from - rotation[0].report;
    let away = roster.periods[index + 1..].iter().take_while(|later| later.from != roster.member.base).count();
    let goes = furthest(roster, &roster.periods[index..=index + away]);
    let reverses = goes.abs() >= rules.long_haul_zones.0 && goes.signum() != came.signum();
    let least = if reverses { rules.nights_between_east_and_west } else { 0 };
    let nights = row[(length / DAY - 1).clamp(0, 3) as usize].max(least);
    out.require(local_nights(roster.zone(period.from), rest, nights, rules), || {
        let (length, apart) = (Length(length), Length(came.abs()));
        let next = if reverses { ", with the next going the other way" } else { "" };
        let text = format!(
            "{nights} local nights at base are due after a rotation of {length} across {apart} of time zones{next}"
        );
        roster.finding("CS FTL.1.235(b)", period, text).input("released", rest.from)
    });
}

/// The latest period, up to `index`, that follows a recovery rest. After a run of night, early or late duties only
/// the longer rest of CS FTL.1.235(a) is one.
fn cycle_start(roster: &Roster, index: usize, states: &[Acclimatisation], rules: &Easa) -> Option<usize> {
    let rested = |at: usize, least: Clock| {
        let rest = roster.proven_rest_before(at);
        rest.minutes() >= least.0.max(rules.recovery_rest.0)
            && local_nights(roster.zone(roster.periods[at].from), rest, rules.recovery_rest_nights, rules)
    };
    let disruptive = |at: &usize| {
        let (period, zone) = (&roster.periods[*at], states[*at].zone(roster, &roster.periods[*at]));
        starts_early(period, zone, rules) || runs_late(period, zone, rules)
    };
    let certain = (0..=index).rev().find(|at| rested(*at, rules.recovery_rest_disruptive));
    (certain.map_or(0, |at| at + 1)..=index).filter(|at| rested(*at, rules.recovery_rest)).fold(certain, |start, at| {
        let counts = (start.unwrap_or(0)..at).filter(disruptive).count() < rules.disruptive_duties.into();
        if counts { Some(at) } else { start }
    })
}

fn recovery_rest(roster: &Roster, index: usize, states: &[Acclimatisation], out: &mut Verdicts) {
    let (period, rules) = (&roster.periods[index], &roster.rules(index).easa);
    let found = cycle_start(roster, index, states, rules);
    let first = found.unwrap_or(0);
    let since =
        if found.is_some() { roster.periods[first].start } else { roster.periods[first].start.max(roster.known_from) };
    let (elapsed, limit) = (period.release - since, rules.recovery_rest_every.0);
    if found.is_none() && elapsed <= limit {
        let text = "The duties on record show no recovery rest; extend duties.csv back to one and set duties_from";
        return out.unknown(|| roster.finding("ORO.FTL.235(d)", period, text.into()));
    }
    out.at_most(elapsed, limit, || {
        let text =
            format!("{} from the last recovery rest to this release, against {}", Length(elapsed), Length(limit));
        let (usual, longer) = (Length(rules.recovery_rest.0), Length(rules.recovery_rest_disruptive.0));
        let run = rules.disruptive_duties;
        let counts = format!("a recovery rest is {usual}, or {longer} after {run} night, early or late duties");
        roster.finding("ORO.FTL.235(d)", period, text).input("recovery_rest_ended", since).step(counts)
    });
    if shortfall(roster, index) > 0 {
        let reduced = (first..=index).filter(|&at| shortfall(roster, at) > 0).count();
        let text = || {
            format!("{reduced} reduced rests since the last recovery rest; at most {} are allowed", rules.reduced_rests)
        };
        out.require(reduced <= rules.reduced_rests.into(), || roster.finding("CS FTL.1.235(c)", period, text()));
    }
}
