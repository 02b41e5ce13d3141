use std::time::Duration;

use axum::http::{StatusCode, Uri};
use axum::{Json, Router};
use model::model_call::Fault;
use serde_json::{Value, json};
use skymarshal_shared::models::Models;
use tokio::time::Instant;

use crate::scripted_models::{bedrock_at, catalogue};
use crate::support::serve;

fn soon() -> Instant {
    Instant::now() + Duration::from_secs(30)
}

async fn openai(reply: fn(&Value) -> (StatusCode, Json<Value>)) -> Models {
    let address =
        serve(Router::new().route("/v1/embeddings", axum::routing::post(async move |Json(body)| reply(&body)))).await;
    Models::openai(catalogue(""), Some(&format!("http://{address}/v1")), None)
}

#[tokio::test]
async fn both_providers_give_each_text_its_own_vector() {
    let titan = serve(Router::new().fallback(async |uri: Uri, Json(body): Json<Value>| {
        assert_eq!(uri.path(), "/model/amazon.titan-embed-text-v2%3A0/invoke");
        Json(json!({ "embedding": [body["inputText"].as_str().unwrap().len(), 1], "inputTextTokenCount": 50 }))
    }));
    let backwards = openai(|body| {
        let texts = body["input"].as_array().unwrap().iter().enumerate().rev();
        let data = texts.map(|(index, text)| json!({ "index": index, "embedding": [text.as_str().unwrap().len(), 1] }));
        (StatusCode::OK, Json(json!({ "data": Vec::from_iter(data) })))
    });
    let texts = Vec::from_iter((1..=40).map(|length| "x".repeat(length)));
    for (models, micro_dollars) in [(bedrock_at(titan.await, ""), 40), (backwards.await, 0)] {
        let answer = models.embed(&texts, soon()).await;
        assert_eq!(answer.value.unwrap(), Vec::from_iter((1..=40).map(|length| vec![length as f32, 1.0])));
        assert_eq!(answer.call.micro_dollars, micro_dollars);
    }
}

#[tokio::test]
async fn a_server_with_no_embeddings_is_asked_once_and_too_few_vectors_are_refused() {
    let texts = ["one", "two"].map(String::from);
    let chat_only = openai(|_| (StatusCode::NOT_IMPLEMENTED, Json(json!({})))).await;
    for requests in [1, 0] {
        let answer = chat_only.embed(&texts, soon()).await;
        assert_eq!((answer.value.unwrap_err().fault, answer.call.requests), (Fault::Missing, requests));
    }
    let short = openai(|_| (StatusCode::OK, Json(json!({ "data": [{ "index": 0, "embedding": [1] }] })))).await;
    assert_eq!(short.embed(&texts, soon()).await.value.unwrap_err().fault, Fault::ModelError);
}
