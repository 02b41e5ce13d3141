use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use formats::event::parse_event;
use formats::folder::Files;
use model::event::Event;
use model::network::Network;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use recovery::loading::load_network;
use serde_json::Value;
use skymarshal_shared::{Context, Store};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub const CASES: u32 = 100;

/// The same cases on every run.
pub fn runner() -> TestRunner {
    runner_of(CASES)
}

fn runner_of(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

pub fn for_all<S: Strategy>(cases: S, property: impl AsyncFn(S::Value)) {
    for_some(CASES, cases, property);
}

/// For a property whose every case is a whole recovery.
pub fn for_some<S: Strategy>(count: u32, cases: S, property: impl AsyncFn(S::Value)) {
    let run = |case| {
        Runtime::new().unwrap().block_on(property(case));
        Ok(())
    };
    runner_of(count).run(&cases, run).unwrap();
}

/// Text that deflates to no less than three quarters of its length.
pub fn noise(seed: u64, length: usize) -> String {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let letter = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        char::from(b'0' + (state >> 58) as u8 + u8::from(state >> 58 >= 44))
    };
    (0..length).map(letter).collect()
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A file of `events/`.
pub fn payload(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository(&format!("events/{name}.json"))).unwrap()).unwrap()
}

pub fn scenario(name: &str) -> (Arc<Network>, Event) {
    let (files, event) = scenario_files(name);
    (Arc::new(load_network(files).unwrap()), event)
}

pub fn scenario_files(name: &str) -> (Files, Event) {
    let entries = std::fs::read_dir(repository("tests/scenarios").join(name)).unwrap().map(Result::unwrap);
    let mut files: Files =
        entries.map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap())).collect();
    let event = parse_event(&files.remove("event.json").unwrap()).unwrap();
    (files, event)
}

/// An embedded store that holds the scenario's network, and the scenario's event.
pub async fn loaded(name: &str) -> (Store, Event) {
    let (network, event) = scenario(name);
    let store = Store::new(skymarshal::embedded::table().await.unwrap());
    store.networks.load(network).await.unwrap();
    (store, event)
}

/// With more time than any test needs.
pub fn context(store: &Store) -> Context {
    Context::new(store.clone(), Duration::from_secs(600))
}

pub async fn serve(router: axum::Router) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}
