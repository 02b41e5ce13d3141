use desk::classify_message;
use model::demands::{Demands, Preference};
use model::model_call::{ModelCall, Role};
use proptest::prelude::*;
use serde_json::json;
use skymarshal_shared::controls::Spent;
use skymarshal_shared::models::Models;
use tiers::measures::{Cached, Trigger};
use tiers::{Controls, Estimate, Kind, Payer, Policy, Route, classify_question};

use super::{demands, routed, store_with};
use crate::support::runner;

const PLAIN: &str = "How many flights leave FRA today?";
const COMPLEX: &str = "Compare the delays of this week and last week";
const RISKY: &str = "Is it legal for C1 to fly on?";

fn estimates() -> [Estimate; 3] {
    Estimate::of_each_tier(Kind::Question, true, Default::default())
}

fn route(text: &str, demands: Demands) -> Route {
    Route::choose(classify_question(text), &demands, &Policy::default(), estimates())
}

#[test]
fn wording_gives_a_tier_and_its_reasons() {
    let messages = ["Is my flight on time?", "Wann geht mein Flug?", "Is my flight on time? My lawyer wants to know."];
    assert_eq!(messages.map(|text| classify_message(text).tier), [1, 2, 3]);
    assert_eq!([PLAIN, "Why is ZZ412 late?", COMPLEX].map(|text| classify_question(text).tier), [1, 2, 3]);
    assert_eq!(classify_question(RISKY).reasons, ["it asks for a judgement that bears on safety or the law"]);
}

#[test]
fn thrift_gives_up_what_complexity_asked_for_and_not_what_risk_did() {
    for (prefer, tiers) in [("balance", [1, 3, 3]), ("accuracy", [2, 3, 3]), ("cost", [1, 1, 3]), ("speed", [1, 1, 3])]
    {
        assert_eq!(
            [PLAIN, COMPLEX, RISKY].map(|text| route(text, demands(json!({ "prefer": prefer }))).tier),
            tiers,
            "{prefer}"
        );
    }
}

#[test]
fn limits_that_collide_are_explained_and_cost_wins() {
    let route = route(COMPLEX, demands(json!({ "max_dollars": 0, "min_accuracy": 0.9 })));
    let unmet = route.unmet.unwrap();
    assert_eq!((route.tier, route.highest), (1, 1));
    assert!(
        unmet.contains("tier 1 has an accuracy of about 0.85, under 0.9") && unmet.contains("tier 2 costs"),
        "{unmet}"
    );
}

#[test]
fn a_route_keeps_every_limit_that_some_tier_can() {
    use proptest::option::of;
    let prefer =
        prop::sample::select(vec![Preference::Speed, Preference::Cost, Preference::Accuracy, Preference::Balance]);
    let asked = (
        of(prefer),
        of(1..=3_u8),
        of(0.0..3.0),
        of(0.0..0.02),
        of(0.8..1.0),
        prop::sample::select(vec![PLAIN, COMPLEX, RISKY]),
    );
    let property = |(prefer, tier, max_seconds, max_dollars, min_accuracy, text)| {
        let asked = Demands { prefer, tier, max_seconds, max_dollars, min_accuracy };
        let keeps = |it: &Estimate| {
            asked.tier.is_none_or(|named| named == it.tier)
                && asked.max_seconds.is_none_or(|most| it.seconds <= most)
                && asked.max_dollars.is_none_or(|most| it.micro_dollars as f64 <= most * 1e6)
                && asked.min_accuracy.is_none_or(|least| it.accuracy >= least)
        };
        let route = route(text, asked);
        prop_assert_eq!(route.unmet.is_none(), estimates().iter().any(keeps));
        prop_assert!(
            route.unmet.is_some() || estimates()[route.tier as usize - 1..route.highest as usize].iter().all(keeps)
        );
        prop_assert!(asked.tier.is_none_or(|named| (route.tier, route.highest) == (named, named)));
        Ok(())
    };
    runner().run(&asked, property).unwrap();
}

#[tokio::test]
async fn estimates_and_figures_follow_what_was_recorded() {
    let (store, none) = (store_with("").await, Models::default());
    for number in 0..12 {
        let (routed, mut spent) = (routed(&store, Demands::default(), &none).await, Spent::default());
        if number < 2 {
            let (next, cause) = routed.next_tier(1, Some(0.2)).unwrap();
            spent.escalate(1, next, cause);
        }
        if number < 9 {
            spent.call("planner", &ModelCall { micro_dollars: 4000, throttled: 2, ..ModelCall::new(Role::Business) });
        }
        (spent.cache, spent.right) = (if number < 9 { Cached::Miss } else { Cached::Hit }, Some(false));
        store.controls.measure(&number.to_string(), &routed, &spent).await;
        let again = store.controls.measure(&number.to_string(), &routed, &spent).await;
        let added = Vec::from_iter(again.escalations.iter().map(|it| (it.cause, it.added_micro_dollars)));
        assert_eq!(added, Vec::from_iter((number < 2).then_some((Trigger::LowConfidence, 4000))));
    }
    let estimate = routed(&store, Demands::default(), &none).await.route.estimate;
    assert_eq!((estimate.outcomes, estimate.micro_dollars, estimate.accuracy), (7, 2800, 0.21));
    let figures = store.controls.stats(2, &Payer::default()).await.unwrap().summary;
    let tier = &figures.tiers[0];
    assert_eq!(
        (tier.requests, tier.cache_hits, tier.escalations, tier.throttled, tier.micro_dollars),
        (12, 3, 2, 18, 36_000)
    );
    assert_eq!((figures.agents[0].agent.as_str(), figures.agents[0].requests), ("planner", 9));
}

#[test]
fn controls_read_back_and_a_bad_one_is_named() {
    assert_eq!(Controls::from_toml(Controls::default().to_toml().as_bytes()).unwrap(), Controls::default());
    for (text, place) in [
        ("[budgets]\nuser_day = -1", "budgets.user_day"),
        ("[budgets]\nuserday = 1", "userday"),
        ("[targets]\nmessage = [1]", "targets.message"),
    ] {
        assert!(Controls::from_toml(text.as_bytes()).unwrap_err().to_string().contains(place), "{text}");
    }
}
