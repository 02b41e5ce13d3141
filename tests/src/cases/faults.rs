//! What DynamoDB does and no emulator will: conflicting transactions, throttling and answers that get lost.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use serde_json::json;
use skymarshal_shared::aws;
use skymarshal_shared::cases::Clock;
use skymarshal_shared::table::Table;
use tokio::net::TcpListener;

use super::approval::{ill, race};
use super::{NOW, Service, airline, grounded};
use crate::support::serve;

/// Transactions meet each fault in turn, and then one gets through. The counter is of the faults dealt.
async fn troubled(first: usize) -> (Service, Arc<AtomicUsize>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let store = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(dynoxide::server::serve_on(listener, dynoxide::Database::memory().unwrap()));
    let (client, turns) = (reqwest::Client::builder().no_proxy().build().unwrap(), Arc::new(AtomicUsize::new(first)));
    let counted = turns.clone();
    let address = serve(Router::new().fallback(async move |headers: HeaderMap, body: Bytes| {
        let is_transaction = headers["x-amz-target"].to_str().unwrap().ends_with("TransactWriteItems");
        let cancelled = |code| json!({ "__type": "TransactionCanceledException", "CancellationReasons": [{ "Code": "None" }, { "Code": code }] });
        let turn = is_transaction.then(|| counted.fetch_add(1, Ordering::Relaxed) % 7);
        let refusal = match turn {
            Some(0) => Some(cancelled("TransactionConflict")),
            Some(2) => Some(json!({ "__type": "ThrottlingException" })),
            Some(3) => Some(cancelled("ThrottlingError")),
            _ => None,
        };
        if let Some(refusal) = refusal {
            return (StatusCode::BAD_REQUEST, Bytes::from(refusal.to_string()));
        }
        let answer = client.post(&store).headers(headers).body(body).send().await.unwrap();
        match turn {
            Some(5) => (StatusCode::INTERNAL_SERVER_ERROR, Bytes::from("{}")),
            _ => (answer.status(), answer.bytes().await.unwrap()),
        }
    }))
    .await;
    let retries = RetryConfig::standard().with_max_attempts(4).with_initial_backoff(Duration::from_millis(1));
    let table = Table::new(aws::local(address).retry_config(retries).build(), "troubled");
    table.create().await.unwrap();
    let service = Service::over(table, Clock::Fixed(NOW.parse().unwrap()));
    service.cases.store.networks.load(airline(2)).await.unwrap();
    (service, turns)
}

#[tokio::test(flavor = "multi_thread")]
async fn exactly_one_wins_whatever_befalls_the_transactions() {
    for first in 0..7 {
        let (service, turns) = troubled(first).await;
        match first % 2 {
            0 => race(&service, &[grounded("T0"), grounded("T1")], "SPARE").await,
            _ => race(&service, &[ill("C0"), ill("C1")], "STANDBY").await,
        }
        assert!(turns.load(Ordering::Relaxed) > first + 14, "each fault came at least twice");
    }
}
