//! A person's changes with the rest completed around them, and their questions about whom a plan leaves out.

use model::cause::Cause;
use model::disruption::Disruption;
use model::finding::Legality;
use model::money::Money;
use recovery::arbitration::Decision;
use serde_json::{Value, json};
use solver::supposing;

use crate::airline::{Airline, actions, at, changed, delay, grounded, ill, legs, shuttle};
use crate::case::Case;

impl Airline {
    fn supposes(&self, now: &str, disruptions: &[Disruption], what_if: Value) -> Result<Decision, String> {
        let situation = supposing(self.case(now, disruptions).situation, &serde_json::from_value(what_if).unwrap());
        Ok(Case::of(situation.map_err(|problems| problems.to_string())?).decide().0)
    }
}

/// A and B fly round trips from Frankfurt, each with a crew. S is a spare, and teams X and Y stand by.
fn two_lines() -> Airline {
    let airline = shuttle().aircraft("B", "FRA").flies("B", &["ZZ3 FRA MUC 09:00 10:00", "ZZ4 MUC FRA 10:45 11:45"]);
    let airline = airline.team("A", "FRA", "flight", ["07:00", "12:15"], "ZZ1 ZZ2");
    let airline = airline.team("B", "FRA", "flight", ["08:00", "12:15"], "ZZ3 ZZ4").aircraft("S", "FRA");
    airline.team("X", "FRA", "airport_standby", ["05:00", "13:00"], "").team(
        "Y",
        "FRA",
        "airport_standby",
        ["05:00", "13:00"],
        "",
    )
}

fn finished(changes: Value) -> Decision {
    two_lines().supposes("06:00", &[grounded("A", "06:00", "20:00")], json!({ "finish": changes })).unwrap()
}

#[test]
fn a_swap_is_completed_with_the_way_back_and_cover_for_the_aircraft_that_was_taken() {
    let decision = finished(json!([{ "leg": legs("ZZ1"), "tail": "B" }]));
    assert_eq!(decision.what_if, ["fly ZZ1/2026-12-14/FRA with B"]);
    assert!(decision.options.iter().all(|option| changed(option, "ZZ1").tail == "B"));
    let best = &decision.options[0];
    assert_eq!(actions(best), ["Fly ZZ1 and ZZ2 with B instead of A", "Fly ZZ3 and ZZ4 with S instead of B"]);
    assert!(best.actions[0].why.starts_with("The what-if asks for it"));
}

#[test]
fn a_cancellation_a_time_and_a_member_are_all_kept() {
    let changes = json!([{ "leg": legs("ZZ3"), "cancelled": true }, { "leg": legs("ZZ1"), "departure": at("08:40"), "crew": ["CY"] }]);
    let best = finished(changes).options.remove(0);
    let (out, back) = (changed(&best, "ZZ1"), changed(&best, "ZZ2"));
    assert_eq!((best.legality, out.departure, back.departure), (Legality::Legal, at("08:40"), at("10:40")));
    assert_eq!(out.crew, ["CY", "FA"]);
    assert!(changed(&best, "ZZ3").cancelled);
}

#[test]
fn changes_and_questions_that_make_no_sense_are_refused_by_field() {
    let refusal = |what_if| two_lines().supposes("08:30", &[delay("ZZ3", 60, Cause::Atc)], what_if).unwrap_err();
    assert!(refusal(json!({ "finish": [{ "leg": legs("ZZ1"), "tail": "S" }] })).contains("what_if.finish[0].leg"));
    assert!(refusal(json!({ "finish": [{ "leg": legs("ZZ3"), "tail": "Q" }] })).contains("what_if.finish[0].tail"));
    assert!(refusal(json!({ "finish": [{ "leg": legs("ZZ3") }, { "leg": legs("ZZ3") }] })).contains("listed twice"));
    assert!(refusal(json!({ "why_not": ["nobody"] })).contains("what_if.why_not[0]"));
}

#[test]
fn why_not_gets_the_extra_cost_or_the_rule() {
    let airline = two_lines().row("aircraft", "E,E190,180,30,FRA");
    let decision =
        airline.supposes("06:00", &[grounded("A", "06:00", "20:00")], json!({ "why_not": ["S", "B", "E"] })).unwrap();
    let [used, dearer, unrated] = &decision.why_not[..] else { panic!("{:?}", decision.why_not) };
    assert_eq!(used.text, "Option A does use S, for ZZ1 and ZZ2.");
    assert_eq!(dearer.extra_cost, Some(Money::whole(380)));
    assert_eq!(unrated.extra_cost, None);
    assert!(unrated.text.contains("Has no type rating for the E190"), "{}", unrated.text);
    assert_eq!(decision.options[0].cost.total, Money::whole(380));
}

#[test]
fn why_not_a_member() {
    let airline = two_lines().team("N", "FRA", "airport_standby", ["20:00", "28:00"], "");
    let airline = airline.team("H", "FRA", "home_standby", ["05:00", "13:00"], "");
    let decision = airline.supposes("06:00", &[ill("CA"), ill("CN")], json!({ "why_not": ["CH", "CN"] })).unwrap();
    assert!(decision.why_not[0].extra_cost > Some(Money::ZERO), "{}", decision.why_not[0].text);
    assert!(decision.why_not[1].findings.iter().any(|finding| finding.subject == "CN"), "{}", decision.why_not[1].text);
}
