//! What the agents ask for in phase 1 changes the plans.

use model::cause::Cause;
use model::finding::Agent;
use serde_json::{Value, json};

use crate::airline::{changed, delay, shuttle};
use crate::case::Case;

/// Adds an entry to one of an agent's lists. Aircraft and legs go by their positions.
fn ask(case: &mut Case, agent: Agent, list: &str, entry: Value) {
    let done = case.checkpoints.iter_mut().find(|done| done.attempt.agent == agent).unwrap();
    let mut assessment = serde_json::to_value(&done.assessment).unwrap();
    assessment[list].as_array_mut().unwrap().push(entry);
    done.assessment = serde_json::from_value(assessment).unwrap();
}

#[test]
fn a_constraint_binds_only_if_a_safety_agent_gives_it() {
    let airline = shuttle().aircraft("S", "FRA").row("aircraft", "T,A321,200,30,FRA");
    let flown_by = |agent| {
        let mut case = airline.case("07:00", &[delay("ZZ1", 180, Cause::Technical)]);
        let constraint = json!({ "text": "S is not to fly ZZ1", "binds": [{ "barred": { "tail": 1, "leg": 0 } }] });
        ask(&mut case, agent, "constraints", constraint);
        changed(&case.decide().0.options[0], "ZZ1").tail.clone()
    };
    assert_eq!([flown_by(Agent::Maintenance), flown_by(Agent::Finance)], ["T", "S"]);
}

#[test]
fn a_wish_weighs_by_its_price() {
    let punctual_plan_is_found = |per_minute: &str| {
        let mut case =
            shuttle().aircraft("S", "FRA").booking("B", 10, "ZZ1").case("07:00", &[delay("ZZ1", 5, Cause::Technical)]);
        ask(&mut case, Agent::Network, "wishes", json!({ "protect": { "leg": 0, "per_minute": per_minute } }));
        case.decide().0.options.iter().any(|option| option.impact.delayed_legs == 0)
    };
    assert_eq!([punctual_plan_is_found("1.00"), punctual_plan_is_found("500.00")], [false, true]);
}
