//! Whatever the encoder says, it can only send more to a person.

use serde_json::json;
use skymarshal_shared::models::{Encoding, Models};

use super::Desk;

async fn desk_with(version: &str, vector: fn(&str) -> Result<Vec<f32>, String>) -> Desk {
    let encoder = Encoding::new(version.to_owned(), move |texts| texts.iter().map(|text| vector(text)).collect());
    Desk::open().await.with_models(Models::default().with_encoder(Some(encoder)))
}

#[tokio::test]
async fn it_raises_a_message_that_it_finds_grave_and_lowers_none() {
    let grave = |text: &str| {
        Ok(if ["breath", "respir", "Lisbon"].iter().any(|it| text.contains(it)) {
            vec![1.0, 0.0]
        } else {
            vec![0.0, 1.0]
        })
    };
    let desk = desk_with("wary", grave).await;
    let raised = desk.write("LATE1", "When do we land in Lisbon?").await;
    assert_eq!(json!([raised["reasons"], raised["priority"]]), json!([["safety"], "urgent"]));
    assert_eq!(desk.write("LATE1", "When do we land?").await["status"], "resolved");
    assert_eq!(
        desk.write("LATE1", "When do we land? Obliterate my plants.").await["reasons"],
        json!(["not_understood"])
    );
}

#[tokio::test]
async fn when_it_fails_the_rules_decide() {
    let desk = desk_with("broken", |_| Err("no model".to_owned())).await;
    assert_eq!(desk.write("LATE1", "When do we land?").await["status"], "resolved");
    assert_eq!(desk.write("LATE1", "When do we land? My lawyer wants to know.").await["category"], "legal");
}
