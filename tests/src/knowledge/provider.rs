//! An OpenAI-compatible server that embeds by counting words, and words an answer as it is told to.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use skymarshal_shared::models::Models;

use crate::scripted_models::catalogue;
use crate::support::serve;

/// No document and no thesaurus has this word, and this model takes it for "infants".
pub const UNKNOWN_WORD: &str = "bambini";

#[derive(Default)]
pub struct Log {
    pub embedded: Vec<String>,
    pub embedding_requests: usize,
    pub prompts: Vec<String>,
    /// How many more texts it embeds before it fails.
    pub fails_after: Option<usize>,
    pub statements: Value,
}

pub struct Provider {
    pub log: Arc<Mutex<Log>>,
    pub models: Models,
}

pub fn vector(text: &str) -> Vec<f32> {
    let (text, mut vector) =
        (text.to_lowercase().replace(UNKNOWN_WORD, "infants").replace("infants", "infant"), vec![0.0; 512]);
    for word in text.split(|it: char| !it.is_alphabetic()).filter(|word| word.len() > 4) {
        let mut hasher = DefaultHasher::new();
        word.hash(&mut hasher);
        vector[hasher.finish() as usize % 512] += 1.0;
    }
    vector
}

impl Provider {
    /// Each token costs a millionth of a dollar.
    pub async fn start() -> Self {
        let log = Arc::new(Mutex::new(Log::default()));
        let (for_embeddings, for_chat) = (log.clone(), log.clone());
        let embeddings = async move |Json(body): Json<Value>| {
            let (texts, mut log) =
                (serde_json::from_value::<Vec<String>>(body["input"].clone()).unwrap(), for_embeddings.lock().unwrap());
            if let Some(left) = &mut log.fails_after {
                *left = left.checked_sub(texts.len()).ok_or(StatusCode::BAD_REQUEST)?;
            }
            let data = Vec::from_iter(
                texts.iter().enumerate().map(|(index, it)| json!({ "index": index, "embedding": vector(it) })),
            );
            log.embedded.extend(texts);
            log.embedding_requests += 1;
            Ok::<_, StatusCode>(Json(json!({ "usage": { "prompt_tokens": data.len() }, "data": data })))
        };
        let chat = async move |Json(body): Json<Value>| {
            let mut log = for_chat.lock().unwrap();
            log.prompts.push(body["messages"][1]["content"].as_str().unwrap().to_owned());
            let message = json!({ "content": json!({ "statements": log.statements }).to_string() });
            Json(json!({ "choices": [{ "finish_reason": "stop", "message": message }] }))
        };
        let address =
            serve(Router::new().route("/v1/embeddings", post(embeddings)).route("/v1/chat/completions", post(chat)))
                .await;
        let settings =
            format!("[openai_embedding]\nid = \"words-{}\"\nprices = {{ input = 1, output = 0 }}", address.port());
        Self { log, models: Models::openai(catalogue(&settings), Some(&format!("http://{address}/v1")), None) }
    }

    /// Since this was last asked.
    pub fn embedded(&self) -> Vec<String> {
        std::mem::take(&mut self.log.lock().unwrap().embedded)
    }
}
