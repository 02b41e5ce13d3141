//! Each answer's score, and what monitoring makes of them.

use serde_json::{Value, json};
use skymarshal_api::Role;
use skymarshal_shared::models::Models;

use super::{ask, call, sample_room, select};

#[tokio::test]
async fn an_answer_is_scored_by_how_it_was_reached_and_monitoring_adds_the_scores_up() {
    let cases = sample_room(Models::default()).await;
    let guessed = json!({ "score": 0.81, "flaws": ["corrected_word", "assumed_period"] });
    for (question, quality) in [
        ("How many flights leave FRA today?", json!({ "score": 1.0, "flaws": [] })),
        ("How many flihgts leave FRA?", guessed.clone()),
        // From the cache.
        ("How many flihgts leave FRA?", guessed),
        ("How many purple flights leave FRA?", json!({ "score": 0.0, "flaws": ["asked_back"] })),
        ("ZZ412 delayed 3 hours, hydraulic leak", Value::Null),
    ] {
        assert_eq!(json!(ask(&cases, question).await.content.quality), quality, "{question}");
    }
    assert!(select(&cases, "SELECT 1").await.content.quality.is_none());
    let (_, stats) = call(&cases, ("user", Role::Viewer), "GET", "/v1/stats", Value::Null).await;
    let flaws = json!([{ "flaw": "corrected_word", "answers": 2 }, { "flaw": "assumed_period", "answers": 2 }]);
    assert_eq!(stats["quality"], json!({ "answers": 3, "mean": 0.87, "low": 0, "asked_back": 1, "flaws": flaws }));
}
