//! Vetoes, the second solve, escalation, conflicts and the failure policy.

use model::cause::Cause;
use model::finding::Agent;
use model::plan::Plan;
use recovery::agents::AgentStatus;
use recovery::arbitration::{Decision, Status};
use serde_json::json;

use crate::airline::{Airline, actions, at, delay, grounded, shuttle};
use crate::case::Case;
use crate::optimum::plan;

fn broken_aircraft(airline: Airline) -> Case {
    airline.case("07:00", &[delay("ZZ1", 180, Cause::Technical)])
}

/// Both legs on time, with the aircraft at this position.
fn on_time_with(tail: usize) -> Plan {
    let flight = |from, to| json!({ "departure": at(from), "arrival": at(to), "tail": tail, "cancelled": false });
    plan(json!([[0, flight("08:00", "09:30")], [1, flight("10:15", "11:45")]]))
}

#[test]
fn a_vetoed_plan_is_not_offered_however_cheap_and_the_conflict_is_named() {
    let mut case = broken_aircraft(shuttle().aircraft("FAR", "MUC"));
    let plans = [case.solve().plans.remove(0), on_time_with(1)];
    assert_eq!(case.review(&plans, 1), [false, true]);
    let decision = case.rule(&plans, 1).unwrap();
    assert_eq!(decision.options.len(), 1);
    assert_eq!(decision.options[0].impact.swapped_legs, 0);
    let conflict = decision.conflicts.iter().find(|conflict| conflict.between == [Agent::Finance, Agent::Maintenance]);
    assert!(conflict.unwrap().settled.starts_with("maintenance vetoed it, and that binds"));
}

#[test]
fn a_veto_of_everything_brings_a_second_solve_that_knows_why() {
    let mut case = broken_aircraft(shuttle().aircraft("FAR", "MUC").aircraft("S", "FRA"));
    let vetoed = [on_time_with(1)];
    case.review(&vetoed, 1);
    assert!(case.rule(&vetoed, 1).is_none());
    let plans = case.solve().plans;
    case.review(&plans, 2);
    let decision = case.rule(&plans, 2).unwrap();
    assert_eq!(actions(&decision.options[0]), ["Fly ZZ1 and ZZ2 with S instead of A"]);
    let mut constraints = decision.agents.iter().flat_map(|view| &view.constraints);
    assert!(constraints.any(|text| text.starts_with("FAR is not to fly ZZ1/2026-12-14/FRA")));
}

#[test]
fn with_no_legal_plan_the_case_escalates_and_says_what_collides() {
    let airline = shuttle().file("curfews.csv", "airport,from,to,movements\nVIE,,,both");
    let decision = airline.decide("08:30", &[delay("ZZ1", 10, Cause::Atc), grounded("A", "09:45", "11:00")]);
    assert_eq!((decision.status, decision.options.len(), decision.agents.len()), (Status::Escalated, 0, 21));
    assert!(decision.reason.unwrap().contains("A curfew at VIE has a blank time"));
    assert!(decision.baseline.is_some());
}

fn with_failures(agents: &[Agent], phase: u8) -> Decision {
    let mut case = broken_aircraft(shuttle().aircraft("S", "FRA"));
    let fail = |case: &mut Case| {
        let failing = case.checkpoints.iter_mut().filter(|done| done.attempt.phase == phase);
        for done in failing.filter(|done| agents.contains(&done.attempt.agent)) {
            (done.attempt.status, done.assessment) = (AgentStatus::Timeout, None);
        }
    };
    fail(&mut case);
    let plans = case.solve().plans;
    case.review(&plans, 1);
    fail(&mut case);
    case.rule(&plans, 1).unwrap()
}

#[test]
fn a_silent_safety_agent_escalates_and_a_silent_business_agent_leaves_a_gap() {
    for (agent, phase) in Agent::ALL.into_iter().flat_map(|agent| [(agent, 1), (agent, 2)]) {
        let decision = with_failures(&[agent], phase);
        if agent.is_safety() {
            assert_eq!((decision.status, decision.options.len()), (Status::Escalated, 0));
        } else {
            assert_eq!(decision.options[0].cost.total.to_string(), "380.00");
        }
        assert!(decision.gaps.len() == 1 && decision.gaps[0].starts_with(agent.word()));
        assert_eq!(decision.notice, None);
    }
}

#[test]
fn the_result_says_first_that_half_of_the_agents_failed() {
    assert_eq!(with_failures(&Agent::ALL[4..], 2).notice, None);
    assert!(with_failures(&Agent::ALL[3..], 2).notice.unwrap().starts_with("4 of the 7 agents failed"));
}

#[test]
fn a_plan_without_the_spare_is_offered_only_within_reason() {
    let spares_used = |minutes| {
        let airline = shuttle().aircraft("S", "FRA").booking("OUT", 150, "ZZ1").booking("BACK", 150, "ZZ2");
        let options = airline.decide("07:00", &[delay("ZZ1", minutes, Cause::Technical)]).options;
        options.iter().map(|option| option.impact.spares_used).collect::<Vec<_>>()
    };
    assert_eq!(spares_used(120), [1, 0]);
    assert_eq!(spares_used(300), [1]);
}
