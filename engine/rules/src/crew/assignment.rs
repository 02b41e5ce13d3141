//! Whether a member can be where the plan needs them, in time, and qualified for it.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{CrewId, CrewRules, DutyKind, LegId, Sector, Subject};
use model::operation::Operation;
use model::situation::{Situation, briefing, call_out};
use model::time::{Length, Span, Time};

use crate::instruments::{AIR_OPERATIONS, PART_121};
use crate::roster::{Period, Roster, latest_report, may_move_report, rostered_together};
use crate::rule::{Rostered, Rule, Scope};
use crate::tightening::forbidden;

pub(super) const IDLE_REPORTS: Rule =
    Rule { agent: Agent::CrewCompliance, cites: &[], scope: Scope::Member(judge_idle_reports) };
pub(super) const RULE: Rule =
    Rule { agent: Agent::CrewCompliance, cites: &[AIR_OPERATIONS, PART_121], scope: Scope::Duty(judge) };

fn judge(&Rostered { roster, index, place, .. }: &Rostered, out: &mut Verdicts) {
    let period = &roster.periods[index];
    let (operation, situation, duty) = (roster.operation, roster.situation, period.duty);
    let code = |airport| situation.network.code(airport);
    let finding = |rule: &str, leg: LegId, text: String| roster.finding(rule, period, text).on(situation.name(leg));
    let mut before: Option<LegId> = None;
    if operation.sectors(period.id).next().is_none() && duty.sectors.is_empty() && period.start >= situation.now {
        let text = || format!("Is at {}, but the duty is at {}", code(place), code(duty.airport));
        out.require(place == duty.airport, || roster.finding("crew position", period, text()));
    }
    for sector in operation.sectors(period.id) {
        let (id, before) = (sector.leg, before.replace(sector.leg));
        if situation.has_left(id) {
            continue;
        }
        let (leg, flight) = (operation.leg(id), operation.flights[id]);
        let rostered = before.is_some_and(|before| rostered_together(duty, before, id));
        let here = before.map_or(place, |before| operation.leg(before).destination);
        let ride = period.rides.iter().find(|ride| (ride.origin, ride.destination) == (here, leg.origin));
        out.require(here == leg.origin || rostered || ride.is_some(), || {
            finding(
                "crew position",
                id,
                format!("Is at {}, but {} leaves from {}", code(here), leg.flight, code(leg.origin)),
            )
        });
        let ready = match before {
            None => ride.map_or(period.report, |ride| ride.arrival) + briefing(situation, duty),
            Some(before) if operation.flights[before].tail == flight.tail && ride.is_none() => {
                operation.flights[before].arrival
            }
            Some(before) => {
                let sets_out = ride.map_or(operation.flights[before].arrival, |ride| ride.departure);
                sets_out + situation.crew_connection(before, id, rostered)
            }
        };
        out.not_short(flight.departure - ready, || {
            finding(
                "crew connection",
                id,
                format!("Cannot be ready for {} until {}", leg.flight, situation.when(ready)),
            )
        });
        let from = match before {
            None => needed_from(situation, period, flight.departure),
            Some(_) if duty.sectors.contains(&sector) => flight.departure,
            Some(_) => ready,
        };
        let needed = Span::new(from.min(flight.departure), flight.arrival);
        if let Some((away, _)) = situation.news.absences[duty.crew].iter().find(|(away, _)| away.overlap(needed) > 0) {
            out.require(false, || match situation.heeded.behind(duty.crew, *away) {
                Some(tightening) => forbidden(tightening, operation, id),
                None => finding(
                    "crew absence",
                    id,
                    match (situation.when(away.until), &leg.flight) {
                        (back, name) if away.overlap(flight.span()) > 0 => {
                            format!("Is unavailable until {back}, and cannot fly {name}")
                        }
                        (back, name) => {
                            format!(
                                "Is unavailable until {back}, and is needed from {} for {name}",
                                situation.when(from)
                            )
                        }
                    },
                ),
            });
        }
        if !sector.positioning {
            qualifications(roster, period, id, out);
        }
    }
    report_time(roster, period, out);
}

/// From when a member must be there for a duty's first leg. A standby must have been on call throughout. A report that
/// can no longer be moved still starts the duty's hours, and whoever comes late to it needs their briefing.
fn needed_from(situation: &Situation, period: &Period, departure: Time) -> Time {
    let duty = period.duty;
    match called_at(situation, period) {
        Some(called) => called.min(period.start),
        None if duty.after_layover || may_move_report(situation, duty) || !period.rides.is_empty() => period.report,
        None => departure - briefing(situation, duty),
    }
}

/// The latest that a standby whom the plan calls out can be told so.
fn called_at(situation: &Situation, period: &Period) -> Option<Time> {
    let duty = period.duty;
    let notice =
        if duty.kind == DutyKind::HomeStandby { situation.rules().operations.home_standby_notice.0 } else { 0 };
    (duty.kind.is_standby() && duty.sectors.is_empty() && period.reassigned).then(|| period.report - notice)
}

/// A standby at home may be rung ahead of their period, but not before `rested`.
pub(super) fn judge_call(roster: &Roster, period: &Period, (rule, rested): (&str, Time), out: &mut Verdicts) {
    let situation = roster.situation;
    let Some(called) = called_at(situation, period).filter(|called| *called < period.start) else { return };
    out.not_short(called - rested, || {
        let [report, called, rested] = [period.report, called, rested].map(|time| situation.when(time));
        let text = format!("A report at {report} needs a call by {called}, and the minimum rest lasts until {rested}");
        roster.finding(rule, period, text).input("report", period.report)
    });
}

/// Travel needs no rest before it, but it cannot begin during another duty.
pub(super) fn judge_travel(roster: &Roster, index: usize, out: &mut Verdicts) {
    let (operation, situation, period) = (roster.operation, roster.situation, &roster.periods[index]);
    let is_changed = roster.periods[index - 1..=index].iter().any(|near| operation.touches_duty(near.id));
    let first = operation.sectors(period.id).next().filter(|first| is_changed && !situation.has_left(first.leg));
    let Some(Sector { leg, .. }) = first else { return };
    let released = roster.rest_before(index).from;
    out.not_short(operation.flights[leg].departure - released, || {
        let text = format!("Is on another duty until {}", situation.when(released));
        roster.finding("crew connection", period, text).on(situation.name(leg))
    });
}

/// Nobody is told to report for nothing.
fn judge_idle_reports(operation: &Operation, member: CrewId, out: &mut Verdicts) {
    let situation = operation.situation;
    for id in situation.index.roster(member) {
        let report = operation.work[id].report;
        if report != situation.network.duties[id].report && operation.sectors(id).next().is_none() {
            out.require(false, || {
                let text = format!("Is to report at {} for a duty with no legs", situation.when(report));
                Finding::new("report time", &operation.member(id).id, text).input("report", report)
            });
        }
    }
}

fn report_time(roster: &Roster, period: &Period, out: &mut Verdicts) {
    let (situation, duty) = (roster.situation, period.duty);
    let finding = |text: String| roster.finding("report time", period, text).input("report", period.report);
    if duty.after_layover {
        out.require(period.from != roster.member.base, || {
            finding("A new duty may follow a layover away from base, but not a rest at home".into())
        });
        let earliest = call_out(situation, duty).0;
        return out.not_short(period.report - earliest, || {
            finding(format!("A new duty cannot begin before {}", situation.when(earliest)))
        });
    }
    if duty.kind.is_standby() && duty.sectors.is_empty() && period.reassigned {
        let (earliest, latest) = (call_out(situation, duty).0, latest_report(situation, duty));
        out.not_short(period.report - earliest, || {
            finding(format!("The standby cannot report before {}", situation.when(earliest)))
        });
        out.not_short(latest - period.report, || {
            finding(format!("The standby ends {} too soon for this report", Length(period.report - latest)))
        });
    } else if period.report != duty.report {
        let allowed = period.report > duty.report && may_move_report(situation, duty);
        out.require(allowed, || {
            finding(format!("The report at {} can no longer be moved", situation.when(duty.report)))
        });
    }
    if period.reassigned {
        let may_fly =
            duty.kind.is_standby() || (!duty.sectors.is_empty() && duty.end.is_some_and(|end| end >= situation.now));
        out.require(may_fly, || {
            finding("Only a standby, or a flight duty that has not ended, can take other legs".into())
        });
    }
}

fn qualifications(roster: &Roster, period: &Period, id: LegId, out: &mut Verdicts) {
    let (operation, situation, member) = (roster.operation, roster.situation, roster.member);
    let (leg, model) = (operation.leg(id), &operation.aircraft(id).model);
    let rule = match (situation.network.airline.crew_rules, member.role.is_pilot()) {
        (CrewRules::Far117, _) => "121.383",
        (_, true) => "ORO.FC.100(c)",
        (_, false) => "ORO.CC.125",
    };
    let finding = |text: String| roster.finding(rule, period, text).on(situation.name(id));
    out.require(member.types.contains(model), || {
        finding(format!("Has no type rating for the {model} on {}", leg.flight)).input("types", member.types.join(" "))
    });
    if !situation.network.keeps(Subject::Qualifications) {
        return;
    }
    let etops = member.role.is_pilot() && leg.etops.value().is_some_and(|minutes| minutes > 0);
    out.require(!etops || member.qualifications.iter().any(|held| held.name == "etops"), || {
        finding(format!("Has no ETOPS qualification for {}", leg.flight))
    });
    for held in &member.qualifications {
        let name = held.name.as_str();
        let needed = match name {
            "etops" => etops,
            // An approach category matters only in fog, where the regulatory agent tests it.
            _ if name.parse::<model::network::Approach>().is_ok() => false,
            _ if member.types.iter().any(|rated| rated.eq_ignore_ascii_case(name)) => model.eq_ignore_ascii_case(name),
            _ => true,
        };
        match held.expires.map(|last_day| roster.zone(member.base).at(last_day, model::time::Clock(model::time::DAY))) {
            _ if !needed => {}
            None => out.unknown(|| finding(format!("The expiry of {name} is blank; fill it in"))),
            Some(lapses) => out.margin(lapses - operation.flights[id].arrival, || {
                finding(format!(
                    "{name} lapses at {}, and {} lands at {}",
                    situation.when(lapses),
                    leg.flight,
                    situation.when(operation.flights[id].arrival)
                ))
            }),
        }
    }
}
