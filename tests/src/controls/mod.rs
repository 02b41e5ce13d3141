//! Routing, budgets, the cache, experiments and the figures, on the embedded store.

mod budgets;
mod cache;
mod embeddings;
mod experiments;
mod recoveries;
mod router;

use model::demands::Demands;
use serde_json::Value;
use skymarshal_shared::Store;
use skymarshal_shared::controls::Routed;
use skymarshal_shared::models::Models;
use tiers::{Controls, Payer, classify_question};

async fn store_with(controls: &str) -> Store {
    let store = Store::new(skymarshal::embedded::table().await.unwrap());
    store.controls.set(&Controls::from_toml(controls.as_bytes()).unwrap()).await.unwrap();
    store
}

fn demands(json: Value) -> Demands {
    serde_json::from_value(json).unwrap()
}

async fn routed(store: &Store, demands: Demands, models: &Models) -> Routed {
    store
        .controls
        .route(classify_question("How many flights are there?"), &demands, &Payer::of("duty-manager"), models)
        .await
        .unwrap()
}
