//! Answers to questions, kept in each process, and in the table too if they cost a model call. Recoveries never come here.
//!
//! A key names everything that the answer rests on, so new data simply has other keys. In the table each key has one
//! slot of the tier's, which bounds the size with no counting.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use model::config::built_in_version;
use model::demands::TIERS;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use text::personal::mask;
use text::words::{digest, fits_pattern};
use tiers::measures::Cached;
use tiers::{CacheTier, Controls, place};

use super::Routed;
use super::settings::CONTROLS;
use crate::Error;
use crate::clock::days_after;
use crate::models::Models;
use crate::table::{Document, Key, Table, Turns};

const LARGEST_ANSWER_BYTES: usize = 128 << 10;
const LONGEST_PATTERN_BYTES: usize = 200;
/// One more clears everything, since each is read with every request.
const MOST_CLEARINGS: usize = 20;
const MOST_RENEWALS: u32 = 7;

pub struct CacheKey {
    tier: u8,
    digest: String,
    label: String,
}

impl CacheKey {
    /// `covers` names the version of each piece of data that the answer rests on, and what the caller may see. The rules
    /// and the models are added here. Letter case counts, since LIS may be an airport and lis may not.
    pub fn new(kind: &str, text: &str, tier: u8, covers: &[&str], models: &Models) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let whole = serde_json::json!([kind, text, tier, covers, built_in_version(), models.version()]);
        Self { tier, digest: digest(whole.to_string().as_bytes()), label: format!("{kind}: {text}") }
    }

    fn slot(&self, limits: &CacheTier) -> Key {
        let number = u64::from_str_radix(&self.digest[..12], 16).unwrap_or(0) % u64::from(limits.size.max(1));
        Key::new(partition(self.tier), format!("{number:06}"))
    }
}

fn partition(tier: u8) -> String {
    format!("cache#{tier}")
}

pub(super) fn clearings_key() -> Key {
    Key::new(CONTROLS, "clearings")
}

/// Other processes cannot be told, so each holds its answers against these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Clearing {
    at: Timestamp,
    pattern: String,
    tier: Option<u8>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    digest: String,
    label: String,
    /// When its request began, so that a clearing catches an answer that was then being made.
    at: Timestamp,
    confidence: f64,
    answer: Box<RawValue>,
    /// How often it has been asked for again.
    #[serde(default)]
    hits: AtomicU32,
    /// It cost a model call, so the table has it too.
    #[serde(default)]
    is_shared: bool,
}

impl Entry {
    /// Each hit adds the tier's time again, so that what is in demand stays and the rest soon makes room.
    fn expiry(&self, limits: &CacheTier) -> Timestamp {
        let lives = 1 + self.hits.load(Ordering::Relaxed).min(MOST_RENEWALS);
        let lifetime = SignedDuration::from_secs(i64::from(limits.seconds) * i64::from(lives));
        self.at.checked_add(lifetime).unwrap_or(self.at).min(days_after(self.at, 1))
    }

    fn holds(&self, tier: u8, limits: &CacheTier, clearings: &[Clearing], now: Timestamp) -> bool {
        let clears = |it: &Clearing| {
            it.at >= self.at && it.tier.is_none_or(|its| its == tier) && fits_pattern(&it.pattern, &self.label)
        };
        limits.size > 0
            && now < self.expiry(limits)
            && self.confidence >= limits.least_confidence
            && !clearings.iter().any(clears)
    }
}

type Held = LruCache<String, Arc<Entry>>;

#[derive(Clone)]
pub struct AnswerCache {
    table: Table,
    /// By tier.
    in_process: Arc<[Mutex<Held>; 3]>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CacheFigures {
    pub tier: u8,
    #[serde(flatten)]
    pub limits: CacheTier,
    /// Answers in the process that gave these figures.
    pub in_process: usize,
    /// Answers in the table, for every process.
    pub shared: usize,
}

impl AnswerCache {
    pub(crate) fn new(table: Table) -> Self {
        Self { table, in_process: Arc::new(TIERS.map(|_| Mutex::new(Held::unbounded()))) }
    }

    fn held(&self, tier: u8) -> MutexGuard<'_, Held> {
        self.in_process[place(tier)].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The size comes with each request, since the controls may change it.
    fn hold(&self, tier: u8, entry: Arc<Entry>, size: u32) {
        let mut held = self.held(tier);
        held.put(entry.digest.clone(), entry);
        while held.len() > size as usize {
            held.pop_lru();
        }
    }

    pub async fn get<T: DeserializeOwned>(&self, routed: &Routed, key: &CacheKey) -> Option<(T, Cached)> {
        let (entry, found) = self.find(routed, key).await?;
        let hits = entry.hits.fetch_add(1, Ordering::Relaxed).saturating_add(1);
        // The table hears of a longer life only when that has doubled.
        if hits <= MOST_RENEWALS && (hits + 1).is_power_of_two() {
            self.share(&entry, key, &routed.cache[place(key.tier)]).await;
        }
        Some((serde_json::from_str(entry.answer.get()).ok()?, found))
    }

    /// To look is no hit.
    pub async fn holds(&self, routed: &Routed, key: &CacheKey) -> bool {
        self.find(routed, key).await.is_some()
    }

    async fn share(&self, entry: &Entry, key: &CacheKey, limits: &CacheTier) {
        let write =
            async { Document::of(entry)?.write(&self.table.until(entry.expiry(limits)), &key.slot(limits)).await };
        if entry.is_shared
            && let Err(error) = write.await
        {
            tracing::warn!(%error, "an answer was not shared");
        }
    }

    /// A failure of the table is a miss.
    async fn find(&self, routed: &Routed, key: &CacheKey) -> Option<(Arc<Entry>, Cached)> {
        let limits = &routed.cache[place(key.tier)];
        let holds = |entry: &Arc<Entry>| {
            entry.digest == key.digest && entry.holds(key.tier, limits, &routed.clearings, Timestamp::now())
        };
        let held = self.held(key.tier).get(&key.digest).cloned();
        Some(match held.filter(holds) {
            Some(entry) => (entry, Cached::Hit),
            None if limits.size == 0 => return None,
            // No model is asked in this request, and none was in one with the same key.
            None if routed.provider == "none" || routed.route.highest == 1 => return None,
            None => {
                let stored = Document::read(&self.table, &key.slot(limits)).await.ok()??;
                let entry = Some(Arc::new(stored.parse::<Entry>().ok()?)).filter(holds)?;
                self.hold(key.tier, entry.clone(), limits.size);
                (entry, Cached::Shared)
            }
        })
    }

    /// Not for an answer that a failure or a budget degraded.
    pub async fn keep(
        &self,
        routed: &Routed,
        key: &CacheKey,
        answer: &impl Serialize,
        confidence: f64,
        cost_a_model_call: bool,
    ) {
        let limits = &routed.cache[place(key.tier)];
        let Some(answer) = to_raw_value(answer).ok().filter(|json| json.get().len() <= LARGEST_ANSWER_BYTES) else {
            return;
        };
        let entry = Arc::new(Entry {
            digest: key.digest.clone(),
            label: mask(&key.label),
            at: routed.at,
            confidence,
            answer,
            hits: AtomicU32::new(0),
            is_shared: cost_a_model_call,
        });
        if !entry.holds(key.tier, limits, &[], Timestamp::now()) {
            return;
        }
        self.hold(key.tier, entry.clone(), limits.size);
        self.share(&entry, key, limits).await;
    }

    /// Forgets, in every process, the answers whose kind and text fit the pattern, such as `search: *hotel*`.
    pub async fn clear(&self, pattern: &str, tier: Option<u8>) -> Result<(), Error> {
        if pattern.trim().is_empty() || pattern.len() > LONGEST_PATTERN_BYTES {
            return Err(Error::BadRequest(format!(
                "pattern must have 1 to {LONGEST_PATTERN_BYTES} bytes; * clears everything"
            )));
        } else if tier.is_some_and(|tier| !TIERS.contains(&tier)) {
            return Err(Error::BadRequest("tier must be 1, 2 or 3; leave it out for all".to_owned()));
        }
        let mut turns = Turns::default();
        loop {
            let (stored, at) = (Document::read(&self.table, &clearings_key()).await?, Timestamp::now());
            let mut clearings: Vec<Clearing> = stored.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
            // No answer is kept for longer than a day.
            clearings.retain(|clearing| days_after(clearing.at, 1) > at);
            clearings.push(Clearing { at, pattern: pattern.trim().to_owned(), tier });
            if clearings.len() > MOST_CLEARINGS {
                clearings = vec![Clearing { at, pattern: "*".to_owned(), tier: None }];
            }
            let write = Document::of(&clearings)?.replacing(&self.table, &clearings_key(), stored.as_ref()).await?;
            if self.table.transact(vec![write]).await? {
                return Ok(());
            }
            turns.wait().await?;
        }
    }

    pub async fn figures(&self, controls: &Controls) -> Result<Vec<CacheFigures>, Error> {
        let clearings = Document::read(&self.table, &clearings_key()).await?;
        let clearings: Vec<Clearing> = clearings.as_ref().map(Document::parse).transpose()?.unwrap_or_default();
        let mut figures = Vec::new();
        for (tier, limits) in TIERS.into_iter().zip(controls.cache) {
            let holds = |entry: &Entry| entry.holds(tier, &limits, &clearings, Timestamp::now());
            let stored = Document::page::<Entry>(&self.table, &partition(tier), "", limits.size as usize).await?;
            let in_process = self.held(tier).iter().filter(|(_, entry)| holds(entry)).count();
            figures.push(CacheFigures {
                tier,
                limits,
                in_process,
                shared: stored.iter().filter(|(_, it)| holds(it)).count(),
            });
        }
        Ok(figures)
    }
}
