//! Texts as vectors, under the same retries, deadline and budgets as any question.

use futures::future::join_all;
use model::model_call::{Fault, ModelCall, Role, Why};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::asking::{Asking, Job};
use super::{Answer, Models};

/// Their vectors fit in the largest reply that is read.
const TEXTS_IN_A_REQUEST: usize = 8;
const REQUESTS_AT_ONCE: usize = 4;

fn vectors(value: &Value, count: usize) -> Result<Vec<Vec<f32>>, String> {
    let vectors = Vec::<Vec<f32>>::deserialize(value).map_err(|error| error.to_string())?;
    let is_sound = |vector: &Vec<f32>| {
        !vector.is_empty() && vector.len() == vectors[0].len() && vector.iter().all(|it| it.is_finite())
    };
    if vectors.len() == count && vectors.iter().all(is_sound) {
        Ok(vectors)
    } else {
        Err("the vectors do not fit the texts".to_owned())
    }
}

impl Models {
    /// Vectors can be compared only if this is the same.
    pub(crate) fn embedding_model(&self) -> Option<String> {
        match self.is_none() {
            true => self.encoder.as_ref().map(|encoder| encoder.version.clone()),
            false => Some(self.client().ok()?.models_for(Role::Embedding).pop()?.id),
        }
    }

    pub fn can_embed(&self) -> bool {
        !self.is_none() || self.encoder.is_some()
    }

    /// A vector for each text, in their order, or none at all.
    pub async fn embed(&self, texts: &[String], deadline: Instant) -> Answer<Vec<Vec<f32>>> {
        let (started, mut call, mut value) = (Instant::now(), ModelCall::new(Role::Embedding), Ok(Vec::new()));
        // Requests are not dropped halfway, which would leave their reservations open.
        for turn in texts.chunks(TEXTS_IN_A_REQUEST * REQUESTS_AT_ONCE) {
            let requests =
                Vec::from_iter(turn.chunks(TEXTS_IN_A_REQUEST).map(|texts| self.embed_once(texts, deadline)));
            for part in join_all(requests).await {
                call.model = call.model.or(part.call.model);
                call.requests = call.requests.saturating_add(part.call.requests);
                call.throttled = call.throttled.saturating_add(part.call.throttled);
                call.tokens += part.call.tokens;
                call.micro_dollars += part.call.micro_dollars;
                value = value.and_then(|mut all: Vec<_>| {
                    all.extend(part.value?);
                    Ok(all)
                });
            }
            if value.is_err() {
                break;
            }
        }
        let seconds = started.elapsed().as_micros() as f64 / 1e6;
        Answer { call: ModelCall { seconds, failure: value.as_ref().err().cloned(), ..call }, value }
    }

    async fn embed_once(&self, texts: &[String], deadline: Instant) -> Answer<Vec<Vec<f32>>> {
        let client = match self.client() {
            Ok(client) => client,
            Err(why) => return Answer { value: Err(why), call: ModelCall::new(Role::Embedding) },
        };
        // There is no prompt to repair, so the vectors are checked afterwards.
        let asking = Asking::new(client, Job::Embed(texts), &|_| Ok(()), deadline).paid_from(self.budget.as_ref());
        let Answer { value, call } = asking.of(client.models_for(Role::Embedding)).await;
        let checked = |value| vectors(&value, texts.len()).map_err(|what| Why::new(Fault::ModelError, what));
        Answer { value: value.and_then(checked), call }
    }
}
