//! The folders in `tests/scenarios`. Their outcomes are model-derived from the rules.

use serde_json::{Value, json};

use crate::support::{assert_refused, each, recover, run, scenario, time};

fn result(name: &str) -> Value {
    let ran = recover(&scenario(name), &["--json"]);
    let result = ran.json();
    // A step that breaks escalates the case, which must not pass for a verdict.
    assert_ne!(result["status"], "escalated", "{}", result["reason"]);
    let statuses = json!({ "awaiting_approval": 0, "needs_clarification": 3 });
    assert_eq!(statuses[result["status"].as_str().unwrap()], ran.status);
    result
}

fn leg<'a>(plan: &'a Value, flight: &str) -> &'a Value {
    let is_it = |leg: &&Value| leg["leg"].as_str().unwrap().starts_with(&format!("{flight}/"));
    each(&plan["legs"]).find(is_it).unwrap_or_else(|| panic!("{flight} is not in {}", plan["legs"]))
}

/// The legs flown in legal options, of which there must be one.
fn legally_flown(result: &Value) -> Vec<&Value> {
    let legal: Vec<&Value> = each(&result["options"]).filter(|option| option["legality"] == "legal").collect();
    assert!(!legal.is_empty());
    legal.into_iter().flat_map(|option| each(&option["legs"])).filter(|leg| leg["cancelled"] == false).collect()
}

fn least_crew_margin(plan: &Value) -> Option<i64> {
    let findings = each(&plan["findings"]).filter(|finding| finding["agent"] == "crew_compliance");
    findings.filter_map(|finding| finding["margin_minutes"].as_i64()).min()
}

#[test]
fn a_duty_at_its_limit_is_legal_with_no_margin() {
    let baseline = &result("duty-at-limit")["baseline"];
    assert_eq!(baseline["legality"], "legal");
    assert_eq!(least_crew_margin(baseline), Some(0));
}

#[test]
fn a_duty_past_the_commanders_discretion_is_illegal() {
    let baseline = &result("duty-past-discretion")["baseline"];
    assert_eq!(baseline["legality"], "illegal");
    assert!(each(&baseline["findings"]).any(|it| it["agent"] == "crew_compliance" && it["legality"] == "illegal"));
}

#[test]
fn a_report_in_words_is_understood() {
    let result = result("report-in-words");
    let delay = json!({ "kind": "delay", "leg": "ZZ412/2026-12-14/FRA", "minutes": 180, "cause": "technical" });
    assert_eq!(result["disruptions"], json!([delay]));
    assert_eq!(result["models"], "none");
}

#[test]
fn an_unclear_report_gets_a_question() {
    let result = result("report-unclear");
    assert_eq!(result["status"], "needs_clarification");
    assert!(result["question"].as_str().unwrap().contains('?'));
}

#[test]
fn an_answer_fills_the_missing_piece() {
    let folder = scenario("report-in-words");
    let ask = |more: &[&str]| {
        let report = ["recover", "412 dly 2-3h tech", "--network", ".", "--now", "2026-12-14T10:00:00Z", "--json"];
        run(&folder, &[&report, more].concat())
    };
    assert_eq!(ask(&[]).ended(3).json()["clarification"]["missing"], json!(["delay"]));
    let delay = json!({ "kind": "delay", "leg": "ZZ412/2026-12-14/FRA", "minutes": 180, "cause": "technical" });
    assert_eq!(ask(&["--answer", "3h"]).ended(0).json()["disruptions"], json!([delay]));
    assert_refused(ask(&["--answer", "soon"]), "--answer", "settles nothing");
}

#[test]
fn the_spare_aircraft_flies_on_time() {
    let best = &result("spare-aircraft")["options"][0];
    assert_eq!(best["legality"], "legal");
    assert_eq!(leg(best, "ZZ412")["tail"], "D-AZZB");
    assert_eq!(leg(best, "ZZ412")["departure"], "2026-12-14T10:45:00Z");
}

#[test]
fn no_legal_option_lands_in_the_curfew() {
    let result = result("curfew");
    assert_eq!(result["baseline"]["legality"], "illegal");
    assert_eq!(leg(&result["baseline"], "ZZ413")["arrival"], "2026-12-14T23:00:00Z");
    let (closes, opens) = (time(&json!("2026-12-14T23:00:00+01:00")), time(&json!("2026-12-15T05:00:00+01:00")));
    for leg in legally_flown(&result).into_iter().filter(|leg| leg["destination"] == "FRA") {
        assert!(time(&leg["arrival"]) <= closes || opens <= time(&leg["arrival"]), "{leg}");
    }
}

#[test]
fn a_spare_whose_deferral_has_run_out_stays_on_the_ground() {
    let result = result("spare-with-expired-deferral");
    assert!(legally_flown(&result).iter().all(|leg| leg["tail"] != "D-AZZB"));
}

#[test]
fn exactly_three_hours_late_earns_compensation() {
    assert_eq!(result("eu261-three-hours")["baseline"]["cost"]["compensation"], "40000.00");
}

#[test]
fn a_far_117_extension_needs_consent() {
    assert_eq!(result("far117-extension")["baseline"]["legality"], "needs_consent");
}

#[test]
fn the_standby_crew_take_over() {
    let best = &result("standby-crew")["options"][0];
    assert_eq!(best["legality"], "legal");
    for flight in ["ZZ412", "ZZ413"] {
        let mut crew: Vec<&str> = each(&leg(best, flight)["crew"]).filter_map(Value::as_str).collect();
        crew.sort_unstable();
        assert_eq!(crew, ["S1", "S2", "S3", "S4", "S5", "S6"]);
    }
}
