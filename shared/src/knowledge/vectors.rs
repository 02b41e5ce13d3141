//! Passages' vectors: made once for each model and text, and shared through the table. Questions' are never stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use aws_sdk_dynamodb::primitives::Blob;
use aws_sdk_dynamodb::types::AttributeValue;
use jiff::{SignedDuration, Timestamp};
use retrieval::{Meanings, Vector};
use text::words::digest;
use tokio::time::{Instant, timeout_at};

use super::Knowledge;
use super::tiers::AGENT;
use crate::controls::Spent;
use crate::models::Models;
use crate::runtime::compute;
use crate::shelf::Stock;
use crate::table::{Item, Key};

/// Each such part is stored as soon as it is made, so a request that runs out of time has not paid in vain.
const TEXTS_IN_A_PART: usize = 64;
/// Those of texts and models that are no longer used go after this, and the others are made again.
const KEPT: SignedDuration = SignedDuration::from_hours(24 * 365);
/// A few times the largest library.
const MOST_KNOWN: usize = 30_000;

fn item(key: &Key, vector: &Vector) -> Item {
    let mut item = key.item();
    item.insert("format".to_owned(), AttributeValue::N("1".to_owned()));
    item.insert("vector".to_owned(), AttributeValue::B(Blob::new(vector.to_bytes())));
    item
}

fn stored(item: &Item) -> Option<(Key, Arc<Vector>)> {
    item.get("format")?.as_n().ok().filter(|format| *format == "1")?;
    Some((Key::of(item).ok()?, Arc::new(Vector::from_bytes(item.get("vector")?.as_b().ok()?.as_ref()))))
}

/// From the provider, or with none from the local encoder. An error says why there are none.
pub(super) async fn embed(
    models: &Models,
    texts: &[String],
    spent: &mut Spent,
    deadline: Instant,
) -> Result<Vec<Vector>, String> {
    if let Some(encoder) = models.encoder.as_ref().filter(|_| models.is_none()) {
        let began = Instant::now();
        let vectors = timeout_at(deadline, encoder.encode(texts.to_vec())).await.map_err(|_| "time ran out")??;
        spent.stage("encoding", began.elapsed().as_micros() as f64 / 1e6);
        return Ok(vectors.iter().map(|parts| Vector::new(parts)).collect());
    }
    let answer = models.embed(texts, deadline).await;
    spent.call(AGENT, &answer.call);
    spent.stage("embedding", answer.call.seconds);
    Ok(answer.value.map_err(|why| why.to_string())?.iter().map(|parts| Vector::new(parts)).collect())
}

impl Knowledge<'_> {
    /// Two servers may give one name to different models, so their `dimensions` tell them apart too.
    pub(super) async fn meanings(
        self,
        stock: &Stock,
        (models, dimensions): (&Models, usize),
        spent: &mut Spent,
        deadline: Instant,
    ) -> Result<Arc<Meanings>, String> {
        let model =
            format!("{} {} {dimensions}", models.provider().word(), models.embedding_model().unwrap_or_default());
        let partition = format!("knowledge#{}", digest(model.as_bytes()));
        let busy = |_| "the documents are still being indexed; ask again shortly".to_owned();
        let mut kept = timeout_at(deadline, stock.meanings.lock()).await.map_err(busy)?;
        if let Some((_, meanings)) = kept.as_ref().filter(|(its, _)| *its == partition) {
            return Ok(meanings.clone());
        }
        let texts = stock.library.texts();
        let keys: Vec<Key> = texts.iter().map(|text| Key::new(&partition, digest(text.as_bytes()))).collect();
        let mut known = timeout_at(deadline, self.shelf.vectors.lock()).await.map_err(busy)?;
        if known.len() > MOST_KNOWN {
            known.clear();
        }
        let wanted: Vec<Key> = keys.iter().filter(|key| !known.contains_key(key)).cloned().collect();
        let items = self.table.get_each(&wanted).await.map_err(|error| {
            tracing::warn!(%error, "vectors were not read");
            "the stored index could not be read; ask again shortly".to_owned()
        })?;
        known.extend(items.iter().filter_map(stored));

        let missing: BTreeMap<Key, String> =
            keys.iter().cloned().zip(texts).filter(|(key, _)| !known.contains_key(key)).collect();
        let (missing, texts): (Vec<Key>, Vec<String>) = missing.into_iter().unzip();
        let table = self.table.until(Timestamp::now().checked_add(KEPT).unwrap_or(Timestamp::MAX));
        for part in 0..texts.len().div_ceil(TEXTS_IN_A_PART) {
            let part = part * TEXTS_IN_A_PART..texts.len().min((part + 1) * TEXTS_IN_A_PART);
            let left = texts.len() - part.start;
            let unfinished = |why| {
                format!("{left} texts of the documents have yet to be indexed, and the next search goes on: {why}")
            };
            let vectors = embed(models, &texts[part.clone()], spent, deadline).await.map_err(unfinished)?;
            if vectors.iter().any(|vector| vector.dimensions() != dimensions) {
                return Err("the embedding model's vectors differ in length; check its server".to_owned());
            }
            let items = missing[part.clone()]
                .iter()
                .zip(&vectors)
                .map(|(key, vector)| table.stamped(item(key, vector)))
                .collect();
            if !table.batch_put(items).await.is_ok_and(|unwritten| unwritten.is_empty()) {
                tracing::warn!("some vectors were not shared");
            }
            known.extend(missing[part].iter().cloned().zip(vectors.into_iter().map(Arc::new)));
        }
        let vectors: Vec<Arc<Vector>> = keys.iter().filter_map(|key| known.get(key).cloned()).collect();
        let meanings = compute(move || Arc::new(Meanings::new(vectors))).await.map_err(|error| error.to_string())?;
        Ok(kept.insert((partition, meanings)).1.clone())
    }
}
