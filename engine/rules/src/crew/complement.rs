//! Whether a leg has the crew that it needs.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{CrewRules, LegId, Role, Subject};
use model::operation::Operation;
use text::words::list;

use crate::instruments::{AIR_OPERATIONS, PART_121};
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule =
    Rule { agent: Agent::CrewCompliance, cites: &[AIR_OPERATIONS, PART_121], scope: Scope::Leg(judge) };

/// By seats installed, not passengers on board. `None` if the seats are blank.
pub fn minimum_cabin_crew(operation: &Operation, leg: LegId) -> Option<i32> {
    let (aircraft, situation) = (operation.aircraft(leg), operation.situation);
    let rules = situation.config.rules.on(operation.leg(leg).date);
    let (each, above) = match situation.network.airline.crew_rules {
        CrewRules::Far117 => (rules.far117.seats_per_attendant, rules.far117.attendants_above_seats),
        _ => (rules.easa.seats_per_cabin_crew, rules.easa.cabin_crew_above_seats),
    };
    let (seats, each) = (aircraft.seats?, i32::from(each));
    let by_seats = if seats > above.into() { (seats + each - 1) / each } else { 0 };
    Some(by_seats.max(aircraft.min_cabin_crew.unwrap_or(0)))
}

/// A role that the leg is short of, where the roster is not simply silent.
pub fn missing(operation: &Operation, leg: LegId) -> Option<Role> {
    let on_board = |wanted: fn(Role) -> bool| {
        operation.operating(leg).filter(|duty| wanted(operation.member(*duty).role)).count() as i32
    };
    let (situation, own) = (operation.situation, operation.leg(leg));
    let is_known = |pilot: bool| {
        let mut rostered = situation.index.rostered_on[leg].iter();
        own.kind.is_added() || rostered.any(|duty| operation.member(*duty).role.is_pilot() == pilot)
    };
    let cabin =
        || minimum_cabin_crew(operation, leg).filter(|_| situation.network.keeps(Subject::CabinCrew)).unwrap_or(0);
    let needs_purser = || situation.network.airline.crew_rules != CrewRules::Far117 && cabin() > 1;
    match () {
        () if is_known(true) && on_board(|role| role == Role::Captain) == 0 => Some(Role::Captain),
        () if is_known(true) && on_board(Role::is_pilot) < 2 => Some(Role::FirstOfficer),
        () if own.is_ferry() || !is_known(false) => None,
        () if needs_purser() && on_board(|role| role == Role::Purser) == 0 => Some(Role::Purser),
        () => (on_board(|role| !role.is_pilot()) < cabin()).then_some(Role::Cabin),
    }
}

fn judge(operation: &Operation, leg: LegId, out: &mut Verdicts) {
    let (situation, network) = (operation.situation, &operation.situation.network);
    if !network.keeps(Subject::Crew)
        || !operation.flies(leg)
        || situation.has_left(leg)
        || !out.enter(operation.touches_leg(leg))
    {
        return;
    }
    let on_board = |wanted: fn(Role) -> bool| {
        operation.operating(leg).filter(|duty| wanted(operation.member(*duty).role)).count() as i32
    };
    let rostered = |pilot: bool| {
        situation.index.rostered_on[leg].iter().any(|duty| operation.member(*duty).role.is_pilot() == pilot)
    };
    let finding = |rule: &str, text: String| {
        let crew = list(operation.operating(leg).map(|duty| &operation.member(duty).id), 20);
        Finding::new(rule, situation.name(leg), text).on(situation.name(leg)).input("crew", crew)
    };
    let us = network.airline.crew_rules == CrewRules::Far117;

    let (rule, pilots) = (if us { "121.385" } else { "ORO.FC.100" }, on_board(Role::is_pilot));
    let ferry = operation.leg(leg).is_ferry();
    if pilots == 0 && !rostered(true) && !ferry {
        out.unknown(|| finding(rule, "No pilots are rostered; add them to duties.csv".into()));
    } else {
        let captains = on_board(|role| role == Role::Captain);
        out.require(pilots >= 2 && captains >= 1, || {
            finding(rule, "The leg needs a captain and a second pilot".into())
                .input("pilots", pilots)
                .input("captains", captains)
        });
    }
    if ferry || !network.keeps(Subject::CabinCrew) {
        return;
    }
    let (rule, cabin) = (if us { "121.391" } else { "ORO.CC.100" }, on_board(|role| !role.is_pilot()));
    match minimum_cabin_crew(operation, leg) {
        None => out.unknown(|| {
            finding(rule, "The aircraft's seats are blank, so the least cabin crew is not known; fill them in".into())
        }),
        Some(1..) if cabin == 0 && !rostered(false) => {
            out.unknown(|| finding(rule, "No cabin crew are rostered; add them to duties.csv".into()))
        }
        Some(minimum) => {
            out.require(cabin >= minimum, || {
                let seats = operation.aircraft(leg).seats.unwrap_or(0);
                finding(rule, format!("{cabin} cabin crew for {seats} seats; {minimum} are needed"))
                    .input("seats", seats)
                    .input("minimum", minimum)
            });
            if !us && minimum > 1 {
                out.require(on_board(|role| role == Role::Purser) > 0, || {
                    finding("ORO.CC.200", "The cabin crew has no purser".into())
                });
            }
        }
    }
}
