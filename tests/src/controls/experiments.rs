use model::demands::{Demands, Preference};
use model::model_call::{ModelCall, Role};
use serde_json::json;
use skymarshal_shared::controls::Spent;
use skymarshal_shared::models::Models;
use skymarshal_shared::{Error, Store};
use tiers::{Controls, Payer, Variant, classify_question};

use super::{demands, routed, store_with};

const EXPERIMENT: &str = "[experiment]\nname = 'thrift'\nkind = 'question'\nmetric = 'cost'\nsample_size = 30\n\
    control = { prefer = 'accuracy' }\nchallenger = { prefer = 'cost' }\n";

/// Each request costs by its tier.
async fn ask(store: &Store, units: std::ops::Range<usize>) {
    for unit in units.map(|unit| unit.to_string()) {
        let (class, from) = (classify_question("How many?"), (&Demands::default(), &Payer::default()));
        let routed =
            store.controls.route_unit(&unit, jiff::Timestamp::now(), class, from, &Models::default()).await.unwrap();
        let mut spent = Spent::default();
        spent.call(
            "planner",
            &ModelCall { micro_dollars: 1000 * u64::from(routed.route.tier), ..ModelCall::new(Role::Business) },
        );
        store.controls.measure(&unit, &routed, &spent).await;
    }
}

#[tokio::test]
async fn a_winner_is_promoted_only_once_both_samples_are_full() {
    let store = store_with(EXPERIMENT).await;
    for _ in 0..3 {
        ask(&store, 0..40).await;
    }
    let trial = store.controls.trial(&store.controls.get().await.unwrap()).await.unwrap().unwrap();
    assert_eq!(trial.control.observations + trial.challenger.observations, 40, "a unit counts once");
    assert!(trial.difference.unwrap().high < 0.0 && trial.p_value.is_none());
    assert!(matches!(store.controls.promote().await, Err(Error::Conflict(why)) if why.contains("needs 30 outcomes")));

    ask(&store, 40..120).await;
    let promoted = store.controls.promote().await.unwrap();
    assert_eq!((promoted.routing.prefer, &promoted.experiment), (Preference::Cost, &None));
    assert_eq!(store.controls.get().await.unwrap(), promoted);
}

#[tokio::test]
async fn a_caller_with_demands_takes_no_part() {
    let store = store_with(EXPERIMENT).await;
    for (asked, enrolled) in [(json!({}), true), (json!({ "tier": 2 }), false)] {
        let routed = routed(&store, demands(asked), &Models::default()).await;
        assert_eq!(routed.effort(&Spent::default()).enrolment.is_some(), enrolled);
    }
}

#[test]
fn assignment_is_even_and_a_side_cannot_name_a_rule() {
    let experiment = Controls::from_toml(EXPERIMENT.as_bytes()).unwrap().experiment.unwrap();
    let control = (0..2000).filter(|unit| experiment.enrol(&unit.to_string()).variant == Variant::Control).count();
    assert!((930..1070).contains(&control), "{control}");
    let unsafe_side = EXPERIMENT.replace("prefer = 'cost'", "crew_rules = 'none'");
    assert!(Controls::from_toml(unsafe_side.as_bytes()).unwrap_err().to_string().contains("crew_rules"));
}
