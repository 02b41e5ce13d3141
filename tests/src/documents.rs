//! How networks and cases lie in the table.

use std::collections::HashSet;
use std::io::Write;
use std::sync::Arc;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use formats::sample;
use recovery::loading::load_network;
use serde_json::to_string;
use skymarshal::embedded;
use skymarshal_shared::Store;
use skymarshal_shared::table::Key;

use crate::limited_dynamodb::{self, body_bytes};
use crate::support::{noise, scenario};

#[tokio::test]
async fn a_network_larger_than_an_item_has_a_key_for_each_part_and_comes_back_whole() {
    let network = Arc::new(load_network(sample::generate(400, 1).files).unwrap());
    let (table, limited) = limited_dynamodb::start().await;
    let version = Store::new(table.clone()).networks.load(network.clone()).await.unwrap();
    let read = Store::new(table).networks.get(&version).await.unwrap();
    assert!(to_string(&read).unwrap() == to_string(&network).unwrap());

    let limited = limited.lock().unwrap();
    let large =
        Vec::from_iter(limited.items.iter().filter(|(_, item)| body_bytes(item) > 1000).map(|(key, _)| &key.pk));
    assert!(large.len() > 3 && large.len() == HashSet::<_>::from_iter(&large).len());
    // As the template's rights name them.
    assert!(large.iter().all(|pk| pk.starts_with(&format!("network#{version}#parts"))));
    assert_eq!(limited.held_back, 0);
}

#[tokio::test]
async fn a_document_of_many_megabytes_meets_no_limit_of_a_partition() {
    let ((table, limited), text) = (limited_dynamodb::start().await, noise(1, 9_000_000));
    let run_store = Store::new(table).run_store("case", "large");
    run_store.keep("decision", text.clone()).await.unwrap();
    let items = limited.lock().unwrap().items.len();
    assert!(run_store.keep("decision", noise(2, 1_000_000)).await.unwrap() == text);
    let limited = limited.lock().unwrap();
    assert!(items > 18 && limited.items.len() == items, "the later writer left parts");
    assert_eq!(limited.held_back, 0);
}

#[tokio::test]
async fn a_document_of_format_1_is_read_whole_although_its_parts_share_a_key() {
    let ((table, limited), text) = (limited_dynamodb::start().await, noise(1, 5_000_000));
    let mut deflated = DeflateEncoder::new(Vec::new(), Compression::none());
    deflated.write_all(to_string(&text).unwrap().as_bytes()).unwrap();
    let deflated = deflated.finish().unwrap();
    for (part, chunk) in deflated.chunks(350_000).enumerate() {
        let mut item = Key::new("case#old#parts", format!("abc#{part}")).item();
        if part == 0 {
            item = Key::new("case#old", "decision").item();
            item.insert("digest".to_owned(), AttributeValue::S("abc".to_owned()));
            item.insert("parts".to_owned(), AttributeValue::N((deflated.len() / 350_000).to_string()));
        }
        item.insert("format".to_owned(), AttributeValue::N("1".to_owned()));
        item.insert("body".to_owned(), AttributeValue::B(Blob::new(chunk)));
        table.put(item).await.unwrap();
    }
    assert!(Store::new(table).run_store("case", "old").kept("decision").await.unwrap() == Some(text));
    assert!(limited.lock().unwrap().held_back > 0);
}

#[tokio::test]
async fn a_version_follows_the_content_and_is_read_once() {
    let table = embedded::table().await.unwrap();
    let load = async |name| Store::new(table.clone()).networks.load(scenario(name).0).await.unwrap();
    let (first, other, again) = (load("curfew").await, load("spare-aircraft").await, load("curfew").await);
    assert_eq!(first, again);
    assert_ne!(first, other);

    let store = Store::new(table);
    assert_eq!(store.networks.current_version().await.unwrap().as_ref(), Some(&first));
    assert!(Arc::ptr_eq(&store.networks.get(&first).await.unwrap(), &store.networks.get(&first).await.unwrap()));
    assert_eq!(store.networks.get(&other).await.unwrap().aircraft_count(), 2);
}

#[tokio::test]
async fn a_newer_format_is_refused_with_the_remedy() {
    let table = embedded::table().await.unwrap();
    let mut item = Key::new("network", "current").item();
    item.insert("format".to_owned(), AttributeValue::N("4".to_owned()));
    table.put(item).await.unwrap();
    let error = Store::new(table).networks.current_version().await.unwrap_err();
    assert_eq!(error.to_string(), "network/current has format 4, and this build reads up to 3; upgrade SkyMarshal");
}
