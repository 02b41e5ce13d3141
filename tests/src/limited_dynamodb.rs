//! A DynamoDB that keeps the limits of a partition key, which the embedded one and the emulator do not: a batch reads
//! or writes at most 1 MB of each, and leaves the rest unprocessed.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use axum::extract::DefaultBodyLimit;
use axum::http::HeaderMap;
use axum::{Json, Router};
use serde_json::{Value, json};
use skymarshal_shared::aws;
use skymarshal_shared::table::{Key, Table};

use crate::support::serve;

const TABLE: &str = "limited";
const PARTITION_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Limited {
    pub items: BTreeMap<Key, Value>,
    /// How many keys and items it has left unprocessed.
    pub held_back: usize,
}

pub async fn start() -> (Table, Arc<Mutex<Limited>>) {
    let limited = Arc::<Mutex<Limited>>::default();
    let shared = limited.clone();
    let router = Router::new().fallback(async move |headers: HeaderMap, body: String| {
        let operation = headers["x-amz-target"].to_str().unwrap().rsplit('.').next().unwrap();
        Json(shared.lock().unwrap().answer(operation, &serde_json::from_str(&body).unwrap()))
    });
    let address = serve(router.layer(DefaultBodyLimit::max(16 << 20))).await;
    (Table::new(aws::local(address).build(), TABLE), limited)
}

fn key(item: &Value) -> Key {
    Key::new(item["pk"]["S"].as_str().unwrap(), item["sk"]["S"].as_str().unwrap())
}

pub fn body_bytes(item: &Value) -> usize {
    item["body"]["B"].as_str().map_or(0, |base64| base64.len() / 4 * 3)
}

impl Limited {
    /// It checks no condition.
    fn answer(&mut self, operation: &str, request: &Value) -> Value {
        let (batch, mut used) = (&request["RequestItems"][TABLE], HashMap::<String, usize>::new());
        let mut fits = |item: &Value| {
            let bytes = used.entry(key(item).pk).or_default();
            *bytes += body_bytes(item);
            *bytes <= PARTITION_BYTES
        };
        match operation {
            "GetItem" => json!({ "Item": self.items.get(&key(&request["Key"])) }),
            // Only of the log, which is empty until the one network is loaded.
            "Query" => json!({ "Items": [] }),
            "PutItem" => self.put([&request["Item"]]),
            "TransactWriteItems" => {
                self.put(request["TransactItems"].as_array().unwrap().iter().map(|write| &write["Put"]["Item"]))
            }
            "BatchGetItem" => {
                let found = batch["Keys"].as_array().unwrap().iter().filter_map(|asked| self.items.get(&key(asked)));
                let (given, left): (Vec<&Value>, Vec<&Value>) = found.partition(|item| fits(item));
                let left = Vec::from_iter(left.iter().map(|item| json!({ "pk": item["pk"], "sk": item["sk"] })));
                self.held_back += left.len();
                json!({ "Responses": { TABLE: given }, "UnprocessedKeys": { TABLE: { "Keys": left } } })
            }
            "BatchWriteItem" => {
                let (taken, left): (Vec<&Value>, Vec<&Value>) =
                    batch.as_array().unwrap().iter().partition(|write| fits(&write["PutRequest"]["Item"]));
                self.put(taken.iter().map(|write| &write["PutRequest"]["Item"]));
                self.held_back += left.len();
                json!({ "UnprocessedItems": { TABLE: left } })
            }
            other => panic!("{other} is not expected"),
        }
    }

    fn put<'a>(&mut self, items: impl IntoIterator<Item = &'a Value>) -> Value {
        for item in items {
            assert!(body_bytes(item) < 400_000);
            self.items.insert(key(item), item.clone());
        }
        json!({})
    }
}
