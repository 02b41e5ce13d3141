//! A table that an earlier build wrote must stay readable.
//!
//! The fixture is a decided case, with each body inflated. `RECORD_FORMAT=1` records it afresh, which is for a new
//! format number: if this test fails, give the changed field a default, or raise the number.

use std::io::Write;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use model::finding::Agent;
use recovery::arbitration::Status;
use serde_json::{Value, json};
use skymarshal::{driver, embedded};
use skymarshal_shared::run::Settings;
use skymarshal_shared::table::{Item, Key};
use skymarshal_shared::{CaseId, Store};

use crate::support::{repository, scenario};

const SCENARIO: &str = "duty-at-limit";
const FIXTURE: &str = "tests/fixtures/format-1.jsonl";

async fn record() {
    let ((network, event), table) = (scenario(SCENARIO), embedded::table().await.unwrap());
    let store = Store::new(table.clone());
    let version = store.networks.load(network).await.unwrap();
    let id = driver::recover(&store, &driver::call_agent, event, Settings::default()).await.unwrap().case_id;
    let mut items = table.query(&format!("network#{version}"), "network").await.unwrap();
    for prefix in ["event", "opened", "tier", "checkpoint", "solution", "decision"] {
        items.extend(table.query(&format!("case#{id}"), prefix).await.unwrap());
    }
    let line = |item: &Item| {
        let Key { pk, sk } = Key::of(item).unwrap();
        let body: Value = serde_json::from_reader(DeflateDecoder::new(item["body"].as_b().unwrap().as_ref())).unwrap();
        format!("{}\n", json!([pk, sk, body]))
    };
    std::fs::write(repository(FIXTURE), String::from_iter(items.iter().map(line))).unwrap();
}

fn item(line: &str) -> Item {
    let (pk, sk, body): (String, String, Value) = serde_json::from_str(line).unwrap();
    let mut deflated = DeflateEncoder::new(Vec::new(), Compression::default());
    deflated.write_all(body.to_string().as_bytes()).unwrap();
    let mut item = Key::new(pk, sk).item();
    item.insert("format".to_owned(), AttributeValue::N("1".to_owned()));
    item.insert("body".to_owned(), AttributeValue::B(Blob::new(deflated.finish().unwrap())));
    item
}

#[tokio::test]
async fn a_case_in_format_1_can_still_be_read() {
    if std::env::var_os("RECORD_FORMAT").is_some() {
        record().await;
    }
    let table = embedded::table().await.unwrap();
    let items = std::fs::read_to_string(repository(FIXTURE)).unwrap().lines().map(item).collect();
    assert_eq!(table.batch_put(items).await.unwrap(), []);

    let (store, event) = (Store::new(table), scenario(SCENARIO).1);
    let case = store.case(&CaseId::of(&event));
    assert_eq!(case.received().await.unwrap().event, event);
    assert!(case.tier().await.unwrap().is_some());
    assert_eq!(case.checkpoints(None).await.unwrap().len(), 2 * Agent::ALL.len());
    let (opened, solution) = case.solved(1).await.unwrap();
    assert!(!solution.unwrap().plans.is_empty());
    assert_eq!(store.networks.situation(&opened).await.unwrap().disruptions.len(), 1);
    assert_eq!(case.outcome().await.unwrap().decision.status, Status::AwaitingApproval);
}
