//! Locks, bans and a person's own plan.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, assert_refused, each, edit, recover, scenario};

const OUT: &str = "ZZ412/2026-12-14/FRA";

fn supposing(folder: &TempDir, options: &[&str]) -> Ran {
    recover(folder, &[&["--json", "--time-limit", "600"], options].concat())
}

fn with_plan(folder: &TempDir, plan: &Value, options: &[&str]) -> Ran {
    std::fs::write(folder.path().join("plan.json"), plan.to_string()).unwrap();
    supposing(folder, &[&["--plan", "plan.json"], options].concat())
}

fn leg<'a>(plan: &'a Value, name: &str) -> &'a Value {
    each(&plan["legs"]).find(|leg| leg["leg"] == name).unwrap_or_else(|| panic!("no {name} in {}", plan["legs"]))
}

fn broken_rules(plan: &Value) -> Vec<&str> {
    let broken = each(&plan["findings"]).filter(|finding| finding["legality"] == "illegal");
    broken.map(|finding| finding["rule"].as_str().unwrap()).collect()
}

#[test]
fn every_option_keeps_a_lock_or_a_ban_on_swaps() {
    let folder = scenario("spare-aircraft");
    assert_eq!(leg(&supposing(&folder, &[]).ended(0).json()["options"][0], OUT)["tail"], "D-AZZB");

    let locked = supposing(&folder, &["--lock", "ZZ412/2026-12-14"]).ended(0).json();
    assert!(locked["what_if"][0].as_str().unwrap().starts_with("lock ZZ412/2026-12-14/FRA at "));
    for option in each(&locked["options"]) {
        for field in ["departure", "tail", "cancelled"] {
            assert_eq!(leg(option, OUT)[field], leg(&locked["baseline"], OUT)[field]);
        }
    }
    let unswapped = supposing(&folder, &["--no-swap", OUT]).ended(0).json();
    assert!(each(&unswapped["options"]).all(|option| leg(option, OUT)["tail"] == "D-AZZA"));

    edit(&folder, "event.json", "{", r#"{"what_if": {"no_swap": ["all"]},"#);
    let none = supposing(&folder, &[]).ended(0).json();
    assert!(each(&none["options"]).flat_map(|option| each(&option["legs"])).all(|leg| leg["tail"] == "D-AZZA"));
}

#[test]
fn waiting_is_not_offered_if_it_loses_a_leg_that_must_fly() {
    let (folder, back) = (scenario("spare-aircraft"), "ZZ413/2026-12-14/LIS");
    let cancellation = json!({ "kind": "cancellation", "leg": OUT, "cause": "atc" });
    let event = json!({ "id": "lost", "at": "2026-12-14T05:00:00Z", "disruptions": [cancellation] });
    std::fs::write(folder.path().join("event.json"), event.to_string()).unwrap();
    let result = supposing(&folder, &["--no-cancel", "all"]).json();
    assert_eq!(result["baseline"]["legality"], "legal");
    assert_eq!(result["baseline"]["breaks_what_if"], json!([format!("do not cancel any leg (at {back})")]));
    for option in each(&result["options"]) {
        assert!(each(&option["legs"]).all(|leg| leg["cancelled"] == false || leg["leg"] == OUT), "{option}");
    }
    assert_refused(supposing(&folder, &["--lock", OUT]), "--lock", "cancelled by the event");
}

#[test]
fn a_collision_names_the_rule_and_only_the_constraints_that_stand_in_the_way() {
    let folder = scenario("curfew");
    let free = supposing(&folder, &[]).ended(0).json();
    let finding = each(&free["baseline"]["findings"]).find(|finding| finding["legality"] == "illegal").unwrap();
    let late = finding["leg"].as_str().unwrap();
    let result = supposing(&folder, &["--lock", late, "--no-swap", "all"]).ended(4).json();
    let reason = result["reason"].as_str().unwrap();
    assert!(reason.contains("(curfew)") && reason.contains(&format!("lock {late}")), "{reason}");
    assert!(!reason.contains("do not swap"), "{reason}");
    assert_eq!(result["options"], json!([]));
}

#[test]
fn an_option_that_is_fed_back_keeps_its_legs_legality_and_price() {
    for name in ["spare-aircraft", "standby-crew", "duty-past-discretion", "curfew"] {
        let folder = scenario(name);
        let option = supposing(&folder, &[]).ended(0).json()["options"][0].take();
        let own = with_plan(&folder, &option, &[]).ended(0).json()["own_plan"].take();
        for field in ["legs", "legality", "cost"] {
            assert_eq!(own[field], option[field], "{name}: {}", own["findings"]);
        }
    }
}

#[test]
fn an_illegal_plan_is_shown_with_its_findings_and_never_offered() {
    let folder = scenario("spare-aircraft");
    for (legs, rule) in [
        (json!([]), "aircraft out of service"),
        (json!([{ "leg": OUT, "tail": "D-AZZB" }]), "aircraft position"),
        (json!([{ "leg": OUT, "tail": "D-AZZB", "delay_minutes": -5 }]), "schedule"),
    ] {
        let result = with_plan(&folder, &legs, &[]).ended(0).json();
        assert_eq!(result["own_plan"]["legality"], "illegal");
        assert!(broken_rules(&result["own_plan"]).contains(&rule), "{}", result["own_plan"]["findings"]);
        assert!(each(&result["options"]).all(|option| option["aim"] != "own"));
    }
    let screen = recover(&folder, &["--plan", "plan.json"]).ended(0).stdout;
    assert!(screen.contains("YOUR PLAN: illegal"), "{screen}");
}

#[test]
fn a_legal_plan_that_breaks_a_constraint_is_shown_but_not_offered() {
    let folder = scenario("spare-aircraft");
    let swap = supposing(&folder, &[]).ended(0).json()["options"][0]["legs"].take();
    let result = with_plan(&folder, &swap, &["--no-swap", OUT]).ended(0).json();
    assert_eq!(result["own_plan"]["legality"], "legal");
    assert_eq!(result["own_plan"]["breaks_what_if"], json!([format!("do not swap {OUT}")]));
    assert!(each(&result["options"]).all(|option| leg(option, OUT)["tail"] == "D-AZZA"));
}

#[test]
fn the_passengers_of_a_plans_cancelled_legs_are_rebooked_and_priced() {
    let legs = json!([{ "leg": OUT, "cancelled": true }, { "leg": "ZZ413/2026-12-14", "cancelled": true }]);
    let own = with_plan(&scenario("spare-aircraft"), &legs, &[]).ended(0).json()["own_plan"].take();
    assert_eq!((&own["legality"], &own["impact"]["cancelled_legs"]), (&json!("legal"), &json!(2)));
    assert_eq!(each(&own["journeys"]).count(), 2);
    assert_ne!(own["cost"]["compensation"], "0.00");
}

#[test]
fn unknown_names_and_senseless_plans_are_refused() {
    let folder = scenario("spare-aircraft");
    assert_refused(supposing(&folder, &["--no-cancel", "ZZ9/2026-12-14"]), "--no-cancel", "not in flights.csv");
    assert_refused(supposing(&folder, &["--lock", "all"]), "--lock", "name legs");
    edit(&folder, "aircraft.csv", "D-AZZB", "NO-TAIL-1");
    for (legs, place, remedy) in [
        (json!([{ "leg": OUT, "tail": "NO-TAIL-1" }]), "plan[0].tail", "a real one"),
        (json!([{ "leg": OUT, "tail": "D-AZZX" }]), "plan.json, plan[0].tail", "did you mean"),
        (json!([{ "leg": OUT, "crew": ["NOBODY"] }]), "plan[0].crew", "crew.csv"),
        (json!([{ "leg": OUT }, { "leg": OUT }]), "plan[1].leg", "twice"),
        (json!([{ "leg": OUT, "destination": "MUC" }]), "plan[0].destination", "is LIS"),
        (json!([{ "leg": OUT, "departure": "2062-12-14T10:00:00Z" }]), "plan[0].departure", "check the date"),
        (json!([{ "leg": OUT, "canceled": true }]), "plan[0].canceled", "`cancelled`"),
        (json!({ "options": [] }), "plan.json", "one option"),
    ] {
        assert_refused(with_plan(&folder, &legs, &[]), place, remedy);
    }
    edit(&folder, "event.json", "{", r#"{"what_if": {"lock": ["ZZ412"]},"#);
    assert_refused(supposing(&folder, &[]), "event.json, what_if.lock[0]", "write it like");
}

#[test]
fn a_persons_change_is_completed_and_one_that_cannot_be_made_names_its_rule() {
    let folder = scenario("spare-aircraft");
    let finished = |changes: Value| {
        std::fs::write(folder.path().join("changes.json"), changes.to_string()).unwrap();
        supposing(&folder, &["--finish", "changes.json"])
    };
    let result = finished(json!([{ "leg": OUT, "tail": "D-AZZB", "delay_minutes": 25 }])).ended(0).json();
    assert!(each(&result["options"]).all(|option| leg(option, OUT)["delay_minutes"] == 25));
    assert_eq!(leg(&result["options"][0], "ZZ413/2026-12-14/LIS")["tail"], "D-AZZB");

    let result = finished(json!([{ "leg": OUT, "tail": "D-AZZA", "delay_minutes": 0 }])).ended(4).json();
    assert!(result["reason"].as_str().unwrap().contains("D-AZZA: Is out of service"), "{}", result["reason"]);
    assert_refused(finished(json!([{ "leg": OUT, "tail": "D-NONE" }])), "changes.json", "is not in aircraft.csv");
}

#[test]
fn why_not_is_answered_and_an_earlier_result_is_kept_to() {
    let folder = scenario("spare-aircraft");
    let result = supposing(&folder, &["--why-not", "d-azzb"]).ended(0).json();
    assert!(result["why_not"][0]["text"].as_str().unwrap().starts_with("Option A does use D-AZZB"));
    assert_refused(supposing(&folder, &["--why-not", "D-NONE"]), "--why-not", "name a tail or a member");

    std::fs::write(folder.path().join("first.json"), result.to_string()).unwrap();
    let again = supposing(&folder, &["--previous", "first.json", "--seed", "5"]).ended(0).json();
    assert_eq!(again["options"][0]["legs"], result["options"][0]["legs"]);
}
