use std::time::Duration;

use model::demands::Demands;
use skymarshal::embedded;
use skymarshal_shared::Store;
use skymarshal_shared::controls::CacheKey;
use skymarshal_shared::models::Models;
use tiers::Controls;
use tiers::measures::Cached;

use super::{routed, store_with};
use crate::scripted_models::bedrock_at;

/// They are never asked.
fn models(changes: &str) -> Models {
    bedrock_at(([127, 0, 0, 1], 1).into(), changes)
}

fn key(text: &str) -> CacheKey {
    CacheKey::new("search", text, 2, &["v1", "staff"], &models(""))
}

async fn keep(store: &Store, text: &str, confidence: f64, paid: bool) {
    store.cache.keep(&routed(store, Demands::default(), &models("")).await, &key(text), &text, confidence, paid).await;
}

async fn found(store: &Store, key: CacheKey) -> Option<Cached> {
    store.cache.get::<String>(&routed(store, Demands::default(), &models("")).await, &key).await.map(|(_, how)| how)
}

async fn two_instances() -> [Store; 2] {
    let table = embedded::table().await.unwrap();
    [Store::new(table.clone()), Store::new(table)]
}

fn limited(seconds: u32, size: u32) -> String {
    format!("[[cache]]\nseconds = {seconds}\nsize = {size}\nleast_confidence = 0.5\n").repeat(3)
}

#[tokio::test]
async fn only_a_confident_answer_is_kept_and_only_a_paid_one_is_shared() {
    let [one, other] = two_instances().await;
    for (text, confidence, paid) in [("paid", 0.9, true), ("free", 0.9, false), ("doubtful", 0.49, true)] {
        keep(&one, text, confidence, paid).await;
    }
    for (text, here, there) in [("paid", true, Some(Cached::Shared)), ("free", true, None), ("doubtful", false, None)] {
        assert_eq!(
            (found(&one, key(text)).await == Some(Cached::Hit), found(&other, key(text)).await),
            (here, there),
            "{text}"
        );
    }
}

#[tokio::test]
async fn other_data_readers_models_or_tiers_get_no_answer() {
    let store = store_with("").await;
    keep(&store, "hotel  rules", 0.9, true).await;
    assert!(found(&store, key(" hotel rules")).await.is_some());
    let others = [
        (2, ["v2", "staff"], ""),
        (2, ["v1", "public"], ""),
        (3, ["v1", "staff"], ""),
        (2, ["v1", "staff"], "geography = 'eu'"),
    ];
    for (tier, covers, changes) in others {
        assert_eq!(found(&store, CacheKey::new("search", "hotel rules", tier, &covers, &models(changes))).await, None);
    }
}

#[tokio::test]
async fn clearing_by_pattern_reaches_every_instance_and_spares_the_rest() {
    let [one, other] = two_instances().await;
    keep(&one, "When is a Hotel owed?", 0.9, true).await;
    keep(&one, "When is a meal owed?", 0.9, true).await;
    other.cache.clear("search: *hotel*owed", None).await.unwrap();
    other.cache.clear("meal", Some(1)).await.unwrap();
    for store in [&one, &other] {
        assert_eq!(found(store, key("When is a Hotel owed?")).await, None);
        assert!(found(store, key("When is a meal owed?")).await.is_some());
    }
    keep(&one, "When is a Hotel owed?", 0.9, true).await;
    assert!(found(&other, key("When is a Hotel owed?")).await.is_some());
}

#[tokio::test]
async fn a_tier_keeps_to_its_size_and_its_time() {
    let store = store_with(&limited(3600, 3)).await;
    for number in 0..20 {
        keep(&store, &number.to_string(), 0.9, true).await;
        assert!(found(&store, key("0")).await.is_some(), "one that is in use stays");
    }
    let figures = &store.cache.figures(&store.controls.get().await.unwrap()).await.unwrap()[1];
    assert_eq!((figures.in_process, figures.shared), (3, 3));
    store.controls.set(&Controls::from_toml(limited(1, 3).as_bytes()).unwrap()).await.unwrap();
    tokio::time::sleep(Duration::from_secs(1)).await;
    assert_eq!(found(&store, key("19")).await, None);
}

#[tokio::test]
async fn an_answer_in_demand_outlives_one_that_is_not_in_every_instance() {
    let store = store_with(&limited(3600, 1000)).await;
    for text in ["popular", "rare"] {
        keep(&store, text, 0.9, true).await;
    }
    for _ in 0..7 {
        found(&store, key("popular")).await;
    }
    store.controls.set(&Controls::from_toml(limited(2, 1000).as_bytes()).unwrap()).await.unwrap();
    tokio::time::sleep(Duration::from_secs(2)).await;
    let other = Store::new(store.table.clone());
    assert_eq!([found(&other, key("popular")).await, found(&other, key("rare")).await], [Some(Cached::Shared), None]);
}
