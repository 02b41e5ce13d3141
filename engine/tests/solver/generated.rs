//! What holds of every decision, on sample airlines of several sizes under generated disruptions.

use std::collections::HashSet;

use formats::sample;
use model::finding::{Finding, Legality};
use recovery::agents::guidance;
use recovery::arbitration::{Decision, PlanView};
use recovery::loading::load_network;
use serde_json::json;

use crate::auditor::{Auditor, minute};
use crate::case::Case;
use crate::disruptions::event;

fn respects(plan: &PlanView) -> (Legality, model::money::Money, [i64; 6]) {
    let impact = plan.impact;
    let counts =
        [impact.swapped_legs + impact.ferries, impact.changed_duties, impact.cancelled_legs, impact.spares_used];
    let commander = plan.findings.iter().any(Finding::is_for_the_commander);
    let [aircraft, duties, cancelled, spares] = counts.map(i64::from);
    (plan.legality, plan.cost.total, [impact.passenger_minutes, aircraft, duties, cancelled, spares, commander.into()])
}

fn check_ranking(decision: &Decision) {
    let (options, baseline) = (&decision.options, decision.baseline.as_ref().unwrap());
    assert!(options.len() <= 4);
    assert!(options.is_sorted_by_key(|option| (option.legality, option.cost.total)));
    assert!(!options.is_empty() || !baseline.legality.may_be_offered(), "waiting was allowed, and nothing is offered");
    for (place, option) in options.iter().enumerate() {
        assert!(option.legality.may_be_offered());
        assert!(option.actions.iter().all(|action| !action.why.is_empty()));
        assert!(option.actions.is_sorted_by_key(|action| action.by));
        assert!(option.decide_by.is_none_or(|by| Some(by) >= decision.now));
        for better in &options[..place] {
            let (own, other) = (respects(option), respects(better));
            let gains = own.1 < other.1 || own.2.iter().zip(other.2).any(|(own, other)| *own < other);
            assert!(gains, "{} is no better than {} in any respect", option.id, better.id);
        }
    }
}

#[test]
fn every_option_passes_the_checker_and_can_be_flown() {
    let (mut kinds, mut solved, cases) = (HashSet::new(), 0, 120);
    for seed in 0..cases {
        let files = sample::generate(4 + seed as usize % 9, seed).files;
        let event = event(&files, seed);
        println!("{seed}: {}", serde_json::to_string(&event).unwrap());
        let mut case = Case::open(&files, &event).unwrap();
        case.settings.iterations = Some(1500);
        let ((decision, mistaken), mut auditor) = (case.decide(), Auditor::new(&files));
        assert_eq!(mistaken, 0, "phase 2 vetoed a plan that the solver took to be legal");
        auditor.tell(minute(json!(event.at)).unwrap(), &json!(event.disruptions));
        let result = json!(decision);
        result["options"].as_array().unwrap().iter().for_each(|option| assert_eq!(auditor.audit(&result, option), []));
        check_ranking(&decision);
        kinds.extend(event.disruptions.iter().map(std::mem::discriminant));
        solved += u64::from(!decision.options.is_empty());
    }
    assert_eq!(kinds.len(), 6);
    assert!(solved >= 100, "only {solved} of {cases} cases had an option to check");
}

#[test]
fn a_seed_and_an_iteration_limit_repeat_a_run() {
    let (files, mut differs) = (sample::generate(12, 3).files, false);
    for number in 0..4 {
        let mut case = Case::open(&files, &event(&files, number)).unwrap();
        case.settings.iterations = Some(600);
        let first = case.solve();
        assert_eq!(first, case.solve());
        // Two searches for the cheapest and five for other aims, each of which may end on a slow move.
        assert!(first.search.iterations <= 7 * (600 + 150));
        case.settings.seed += 1;
        differs |= first.plans != case.solve().plans;
    }
    assert!(differs, "the seed changes nothing");
}

#[test]
fn the_search_stops_when_told_and_says_so() {
    let files = sample::generate(12, 3).files;
    let case = Case::open(&files, &event(&files, 1)).unwrap();
    let solution =
        solver::solve(&case.situation, &guidance(&case.situation, &case.checkpoints), &case.settings, &|| 1.0);
    assert_eq!((solution.search.cut_short, solution.search.iterations), (true, 0));
    assert!(!solution.plans.is_empty());
}

#[test]
fn the_samples_own_event_forbids_waiting_and_leaves_a_choice() {
    let sample::Sample { files, mut event } = sample::generate(sample::DEFAULT_AIRCRAFT, sample::DEFAULT_SEED);
    let network = load_network(files.clone()).unwrap();
    event.disruptions = reports::read(event.report.as_ref().unwrap(), &network, event.at.unwrap()).unwrap();
    let decision = Case::open(&files, &event).unwrap().decide().0;
    assert_eq!(decision.baseline.unwrap().legality, Legality::Illegal);
    assert!(decision.options.len() >= 3);
}
