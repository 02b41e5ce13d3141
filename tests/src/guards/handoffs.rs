//! The handoff policy: which rule holds, what passes, and what it can never change.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use recovery::handoff::{BINDING, FIELDS, Policy};
use recovery::loading::load_network;
use serde_json::{Map, Value, json};
use skymarshal_shared::models::Models;

use super::{Day, Run, restricting};
use crate::scripted_models::Server;
use crate::support::{for_some, runner};

/// Every field, with its own path as its value, and personal data at each depth.
fn contents() -> Map<String, Value> {
    let mut contents =
        json!({"name": "SECRET", "legs": {"crew_email": "SECRET"}, "findings": {"working": {"Phone": "SECRET"}}});
    for path in FIELDS {
        *path.split('.').fold(&mut contents, |record, step| &mut record[step]) =
            json!(format!("<{path}> SECRET@example.com"));
    }
    contents["findings"] = json!([contents["findings"], contents["findings"]]);
    contents.as_object().unwrap().clone()
}

fn paths() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(
        [&FIELDS[..], &["*", "legs", "findings", "findings.working", "findings.*.citation", "*.plan"]].concat(),
        0..6,
    )
}

/// A policy's text, and what it blocks for cargo's handoff to finance.
fn policies() -> impl Strategy<Value = (String, Vec<&'static str>)> {
    let rule =
        (select(&["*", "business", "c*", "cargo"][..]), select(&["minimal", "scoped", "full"][..]), paths(), paths());
    (any::<bool>(), select(&["minimal", "full"][..]), paths(), rule).prop_map(
        |(scoping, default, always, (from, mode, allow, block))| {
            let allow = if mode == "scoped" { allow } else { Vec::new() };
            let rule =
                format!("[[rule]]\nfrom = '{from}'\nto = '*'\nmode = '{mode}'\nallow = {allow:?}\nblock = {block:?}");
            (
                format!("scoping = {scoping}\ndefault = '{default}'\nblock = {always:?}\n{rule}"),
                [always, block].concat(),
            )
        },
    )
}

#[test]
fn blocked_and_personal_fields_never_cross_and_binding_ones_always_do() {
    let property = |(text, blocked): (String, Vec<&str>)| {
        let handoff = Policy::parse(&text).unwrap().hand_over("cargo", "finance", &contents());
        let passed = json!(handoff.passed).to_string();
        assert!(!passed.contains("SECRET"));
        for field in FIELDS {
            let covers = |path: &&str| {
                let mut steps = field.split('.');
                path.split('.').all(|step| steps.next().is_some_and(|own| step == own || step == "*"))
            };
            let crossed = passed.contains(&format!("<{field}>"));
            match BINDING.contains(&field) {
                true => assert!(crossed, "{field}"),
                false if blocked.iter().any(covers) => assert!(!crossed, "{field}"),
                false => assert!(crossed || handoff.record.mode.word() != "full", "{field}"),
            }
        }
        Ok(())
    };
    runner().run(&policies(), property).unwrap();
}

#[test]
fn scoped_passes_its_nested_fields_and_no_others() {
    let policy =
        Policy::parse("default = 'scoped'\nallow = ['findings.working', 'now']\nblock = ['findings.*.citation']");
    let passed = policy.unwrap().hand_over("cargo", "finance", &contents()).passed;
    assert_eq!(passed["findings"][1], json!({"working": {"arithmetic": "<findings.working.arithmetic> [email]"}}));
    assert_eq!(passed.len(), BINDING.len() + 2);
}

#[test]
fn the_most_specific_rule_wins_and_a_tie_passes_less() {
    let winner = |rules: &[(&str, &str, &str)]| {
        let rules = rules.iter().map(|(from, to, mode)| format!("[[rule]]\nfrom='{from}'\nto='{to}'\nmode='{mode}'\n"));
        let record =
            Policy::parse(&rules.collect::<String>()).unwrap().hand_over("cargo", "finance", &contents()).record;
        record.rule.split(':').next().unwrap().to_owned()
    };
    assert_eq!(winner(&[("network", "*", "full")]), "default");
    assert_eq!(winner(&[("*", "*", "minimal"), ("business", "*", "full")]), "2");
    assert_eq!(winner(&[("car*", "finance", "minimal"), ("cargo", "finance", "full")]), "2");
    assert_eq!(winner(&[("*", "finance", "full"), ("cargo", "*", "scoped")]), "2");
    assert_eq!(winner(&[("cargo", "*", "full"), ("*", "finance", "full")]), "2");
    assert_eq!(winner(&[("cargo", "*", "full"), ("cargo", "*", "full")]), "1");
}

#[test]
fn an_error_passes_only_what_binds() {
    let open = Policy::parse("scoping = false").unwrap();
    for (policy, to) in [(Policy::or_closed("scoping = false\nrule = 3"), "finance"), (open, "a stranger")] {
        let handoff = policy.hand_over("cargo", to, &contents());
        assert!(handoff.passed.len() == BINDING.len() && handoff.record.rule.starts_with("error"));
    }
}

#[test]
fn a_mistake_in_a_file_is_refused_with_its_place() {
    for (file, text, fault) in [
        ("handoffs.toml", "block = ['legs.crwe']", "handoffs.toml, block"),
        ("handoffs.toml", "[[rule]]\nfrom = 'finanse'\nto = '*'\nmode = 'full'", "rule 1, from"),
        ("handoffs.toml", "default = 'most'", "minimal, scoped, full"),
        ("prompts.toml", "[instructions]\npilot = 'x'", "has no prompt"),
        (
            "notices.csv",
            "airport,from,until,text\nFRA,2026-12-14T09:00Z,2026-12-14T08:00Z,AD CLSD",
            "is not after from",
        ),
    ] {
        let problems = load_network(Day::short_delay().file(file, text).files).unwrap_err().to_string();
        assert!(problems.contains(file) && problems.contains(fault), "{problems}");
    }
}

#[test]
fn the_policy_never_changes_legality_or_binding_constraints() {
    let day = Day::short_delay().remark("crew.csv", "A1", "Captain reports fatigue");
    let outcome = async |day: Day| {
        let server = Server::start(restricting("A1", "reports fatigue", None)).await;
        let run: Run = day.run(2, server.bedrock()).await;
        let told = server
            .seen()
            .iter()
            .filter(|seen| seen.tool == "weigh_plans")
            .all(|it| it.prompt.contains("A1 flies nothing"));
        let constraints: Vec<_> = run.list("agents").iter().map(|view| &view["constraints"]).collect();
        json!([told, constraints, run.result["tightenings"], run.result["baseline"], run.result["options"]])
    };
    let usual = tokio::runtime::Runtime::new().unwrap().block_on(outcome(day.clone()));
    assert_eq!(usual[0], true);
    for_some(12, policies(), async |(text, _)| {
        assert_eq!(outcome(day.clone().file("handoffs.toml", &text)).await, usual)
    });
}

#[tokio::test]
async fn each_handoff_is_audited_with_no_model_too() {
    let run = Day::of("standby-crew").run(1, Models::default()).await;
    let handoffs = run.events("context_handoff");
    // The coordinator's in each phase and to the arbitrator, each peer's, and each agent's to the arbitrator.
    assert_eq!(handoffs.len(), 15 + 7 * 6 + 7);
    let one = handoffs.iter().find(|it| it["from"] == "finance" && it["to"] == "maintenance").unwrap();
    assert_eq!(
        (&one["mode"], &one["rule"], &one["fields_after"]),
        (&json!("minimal"), &json!("3: business -> safety"), &json!(0))
    );
    let number = |field: &str| one[field].as_u64().unwrap();
    assert!(number("tokens_saved") > 0 && number("tokens_before") - number("tokens_after") == number("tokens_saved"));
}

#[tokio::test]
async fn a_policy_can_name_every_field_that_is_handed_over() {
    let day = Day::of("standby-crew").file("handoffs.toml", &format!("scoping = false\nblock = {FIELDS:?}"));
    let server = Server::start(|seen| super::saying(seen, json!({}))).await;
    day.file("prompts.toml", "layout = 'json'").run(3, server.bedrock()).await;
    for seen in server.seen() {
        let prompt: Value = serde_json::from_str(seen.prompt.lines().next().unwrap()).unwrap();
        for handed in super::items(&prompt["agent"]).iter().chain([&prompt["case"]]) {
            assert!(
                handed.as_object().unwrap().keys().all(|name| name == "from" || BINDING.contains(&name.as_str())),
                "{handed}"
            );
        }
    }
}
