//! Rest under 14 CFR 117.25, and the flight attendants' duty and rest under 14 CFR 121.467.

use model::config::rules::Far117;
use model::finding::Verdicts;
use model::network::DutyKind;
use model::time::{Length, Minutes, Span};

use super::far117::table_b;
use super::limit::Limit;
use crate::roster::theater::{is_far, theaters};
use crate::roster::{Period, Roster, has_nights};

/// The least rest before any period but the first.
pub(super) fn minimum(roster: &Roster, index: usize) -> Limit {
    let (before, rules) = (&roster.periods[index - 1], &roster.rules(index).far117);
    if !roster.member.role.is_pilot() {
        let mut needed = Limit::new("121.467", "minimum", rules.attendant_rest.0);
        if scheduled_length(roster, before) > rules.attendant_duty[0].0 {
            needed.at_least("121.467", "after a long duty", rules.attendant_rest_after_long_duty.0);
        }
        return needed;
    }
    let mut needed = Limit::new("117.25(e)", "minimum", rules.rest.0);
    let deadhead = roster.operation.sectors(before.id).next_back().filter(|last| last.positioning);
    if let Some(last) = deadhead {
        let (theater, began) = (theaters(roster)[index - 1], before.flying.map_or(before.report, |flying| flying.end));
        let length = roster.operation.flights[last.leg].arrival - began;
        let table = |clock| table_b(rules, clock, 1) - theater.reduction(rules);
        if length > table(theater.tighter(roster, began, table)) {
            needed.at_least("117.25(g)", "as long as a deadhead that passed Table B", length);
        }
    }
    needed
}

pub(super) fn weekly_rest(
    roster: &Roster,
    index: usize,
    rule: &'static str,
    needed: Minutes,
    rules: &Far117,
    out: &mut Verdicts,
) {
    let period = &roster.periods[index];
    // A reserve who is called looks back again from the report.
    let begins = if period.duty.kind == DutyKind::HomeStandby { period.fdp().map(|span| span.from) } else { None };
    let begins = begins.unwrap_or(period.start);
    let window = Span::new(begins - rules.weekly_rest_within.0, begins);
    let rests = (0..=index).rev().take_while(|at| roster.periods[*at].start > window.from);
    let longest = rests.map(|at| roster.proven_rest_before(at).overlap(window)).max().unwrap_or(0);
    if longest < needed && window.from < roster.known_from {
        let text = "The duties on record show no weekly rest; extend duties.csv back a week and set duties_from";
        return out.unknown(|| roster.finding(rule, period, text.into()));
    }
    out.margin(longest - needed, || {
        let text = format!(
            "The longest rest in the week before is {}, against a minimum of {}",
            Length(longest),
            Length(needed)
        );
        roster.finding(rule, period, text).input("window_opens", window.from).step(format!(
            "{} - {}",
            Length(longest),
            Length(needed)
        ))
    });
}

pub(super) fn long_trip_rest(roster: &Roster, index: usize, rules: &Far117, out: &mut Verdicts) {
    let (period, base) = (&roster.periods[index], roster.situation.airport(roster.member.base));
    if index == 0 || period.from != roster.member.base {
        return;
    }
    let trip = roster.rotation_before(index);
    let stays = || trip.iter().map(|stay| stay.from).chain([roster.member.base]);
    let spans_theaters = || stays().any(|one| stays().any(|other| is_far(roster, [one, other], rules)));
    let rest = roster.rest_before(index);
    if rest.from - trip[0].start > rules.long_trip.0 && spans_theaters() {
        let (needed, nights) = (rules.rest_after_long_trip.0, rules.nights_after_long_trip);
        let text = format!(
            "{} at base with {nights} physiological nights are due after a long trip out of theater",
            Length(needed)
        );
        let finding = || roster.finding("117.25(d)", period, text).input("released", rest.from);
        match has_nights(&base.zone, rules.physiological_night, None, rest, nights) {
            false if rest.minutes() >= needed => out.require(false, finding),
            _ => out.margin(rest.minutes() - needed, finding),
        }
    }
}

/// 121.467 limits what is scheduled, so a delay does not lengthen a rostered duty; a new assignment counts as it is.
fn scheduled_length(roster: &Roster, period: &Period) -> Minutes {
    let actual = period.on_duty();
    let rostered = period.duty.end.filter(|_| !period.reassigned && !roster.situation.is_audit());
    let from = if period.duty.kind == DutyKind::HomeStandby { period.duty.report } else { period.duty.start };
    rostered.map_or(actual.minutes(), |end| actual.minutes().min(end - from))
}

pub(super) fn attendant(roster: &Roster, index: usize, rules: &Far117, out: &mut Verdicts) {
    let (period, operation) = (&roster.periods[index], roster.operation);
    if period.flying.is_none_or(|flying| flying.sectors == 0) {
        return;
    }
    let legs = operation.sectors(period.id).filter(|sector| !sector.positioning).map(|sector| sector.leg);
    let spare = |leg| {
        let on_board = operation.operating(leg).filter(|duty| !operation.member(*duty).role.is_pilot()).count() as i32;
        super::complement::minimum_cabin_crew(operation, leg).map_or(0, |minimum| on_board - minimum)
    };
    let contiguous = |airport| {
        let airport = roster.situation.airport(airport);
        airport.country == "US" && airport.longitude > -126.0
    };
    let abroad =
        legs.clone().any(|leg| !contiguous(operation.leg(leg).origin) || !contiguous(operation.leg(leg).destination));
    let extra = legs.map(spare).min().unwrap_or(0).clamp(0, if abroad { 3 } else { 2 });
    let (used, limit) = (scheduled_length(roster, period), rules.attendant_duty[extra as usize].0);
    out.at_most(used, limit, || {
        let text =
            format!("Scheduled duty of {}, against {} with {extra} extra attendants", Length(used), Length(limit));
        roster.finding("121.467", period, text)
    });
    weekly_rest(roster, index, "121.467", rules.attendant_weekly_rest.0, rules, out);
}
