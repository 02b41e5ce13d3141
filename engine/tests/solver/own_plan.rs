//! A person's own plan: it is held to all that binds the solver, and an option given back is the same plan.

use std::sync::Arc;

use formats::event::parse_own_plan;
use formats::folder::Files;
use formats::sample;
use model::cause::Cause;
use model::disruption::Disruption;
use model::event::Event;
use model::finding::Legality;
use model::network::Network;
use model::situation::Situation;
use model::what_if::WhatIf;
use recovery::amendment::by_the_rules;
use recovery::arbitration::PlanView;
use recovery::loading::load_network;
use serde_json::{Value, json};
use solver::{Settings, solve, supposing};

use crate::airline::{Airline, at, delay, event, legs, shuttle};
use crate::case::Case;

/// `plan` is what `--plan` would read.
pub fn given(network: &Arc<Network>, event: &Event, plan: &Value) -> PlanView {
    let plan = Some(parse_own_plan(plan.to_string().as_bytes()).unwrap());
    let situation = Situation::new(network.clone(), event.at.unwrap(), &event.disruptions).unwrap();
    let situation = supposing(situation, &WhatIf { plan, ..WhatIf::default() }).unwrap();
    let plans =
        solve(&situation, &Default::default(), &Settings { seed: 99, iterations: Some(0), tier: 1 }, &|| 1.0).plans;
    let plan = plans.last().unwrap();
    by_the_rules(&situation, plan).explained(&situation, plan)
}

impl Airline {
    pub fn judges(&self, now: &str, disruptions: &[Disruption], plan: Value) -> PlanView {
        given(&Arc::new(load_network(self.files()).unwrap()), &event(now, disruptions), &plan)
    }
}

pub fn breaches(plan: &PlanView) -> Vec<&str> {
    let broken = plan.findings.iter().filter(|finding| finding.legality != Legality::Legal);
    let mut rules: Vec<&str> = broken.map(|finding| finding.rule.as_str()).collect();
    rules.dedup();
    rules
}

/// Gives the options, each of which has come back as it was.
pub fn round_trips(files: &Files, event: &Event, iterations: Option<u64>) -> Vec<PlanView> {
    let network = Arc::new(load_network(files.clone()).unwrap());
    let mut case = Case::on(network.clone(), event).unwrap();
    case.settings.iterations = iterations;
    let options = case.decide().0.options;
    for option in &options {
        for plan in [json!(option), json!(option.legs)] {
            let own = given(&network, event, &plan);
            let what = format!("option {} of {}", option.id, json!(event));
            assert_eq!((own.legality, breaches(&own)), (option.legality, breaches(option)), "{what}");
            assert_eq!(own.cost, option.cost, "{what}");
            assert_eq!((&own.legs, &own.actions), (&option.legs, &option.actions), "{what}");
            assert!(own.journeys == option.journeys, "{what}");
        }
    }
    options
}

#[test]
fn every_option_comes_back_at_the_same_cost_and_legality() {
    let mut options = Vec::new();
    for seed in 200..260 {
        let files = sample::generate(4 + seed as usize % 9, seed).files;
        options.extend(round_trips(&files, &crate::disruptions::event(&files, seed), Some(1200)));
    }
    let actions = || options.iter().flat_map(|option| &option.actions).map(|action| action.text.as_str());
    for verb in ["Call out", "Rest", "Tell", "Position", "Rebook", "Ferry", "Cancel"] {
        assert!(actions().any(|text| text.starts_with(verb)), "no option had to {verb}");
    }
    assert!(options.iter().flat_map(|option| &option.legs).any(|leg| leg.kind == "continuation"));
    assert!(!actions().any(|text| text.ends_with("for ")), "someone reports for nothing");
    let mut findings = options.iter().flat_map(|option| &option.findings);
    assert_eq!(findings.find(|finding| finding.rule == "needless crew change"), None);
}

#[test]
fn flights_that_hold_or_divert_come_back_as_they_were() {
    let airline = shuttle().team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2").booking("B", 90, "ZZ2");
    let airline = airline.aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 14:00 15:00", "ZZ4 MUC FRA 16:00 17:00"]);
    let files = airline.team("B", "FRA", "flight", ["13:00", "17:30"], "ZZ3 ZZ4").files();
    for (until, kind) in [("09:45", "scheduled"), ("12:00", "diverted")] {
        let closure =
            json!({ "kind": "airport", "airport": "VIE", "from": at("09:00"), "until": at(until), "cause": "weather" });
        let options = round_trips(&files, &event("08:40", &[serde_json::from_value(closure).unwrap()]), Some(600));
        let airborne = &options[0].legs[0];
        assert_eq!((airborne.kind.as_str(), airborne.departure), (kind, at("08:00")));
        assert_ne!(airborne.arrival, at("09:30"));
    }
}

#[test]
fn a_swap_needs_its_notice() {
    let swap = json!([{ "leg": legs("ZZ1"), "tail": "S" }, { "leg": legs("ZZ2"), "tail": "S" }]);
    let swapped =
        |now| shuttle().aircraft("S", "FRA").judges(now, &[delay("ZZ1", 180, Cause::Technical)], swap.clone());
    assert_eq!(swapped("07:30").legality, Legality::Legal);
    assert_eq!(breaches(&swapped("07:31")), ["swap notice"]);
}

#[test]
fn a_ferry_needs_its_notice() {
    let airline = shuttle().aircraft("S", "FRA");
    let ferried = |departure| {
        let ferry = json!({ "leg": "FERRY-VIE/2026-12-14/FRA", "tail": "S", "departure": at(departure) });
        let plan = json!([ferry, { "leg": legs("ZZ2"), "tail": "S", "departure": at("13:00") }]);
        airline.judges("09:45", &[delay("ZZ2", 600, Cause::Technical)], plan)
    };
    assert_eq!(ferried("10:15").legality, Legality::Legal);
    assert_eq!(breaches(&ferried("10:14")), ["swap notice"]);
}

#[test]
fn no_leg_is_held_past_the_longest_delay_unless_the_disruption_holds_it() {
    let held = |reported, minutes| {
        let plan = json!([{ "leg": legs("ZZ2"), "delay_minutes": minutes }]);
        shuttle().judges("09:00", &[delay("ZZ2", reported, Cause::Atc)], plan)
    };
    assert_eq!([held(60, 24 * 60).legality, held(30 * 60, 30 * 60).legality], [Legality::Legal; 2]);
    assert_eq!(breaches(&held(60, 24 * 60 + 1)), ["longest delay"]);
}
