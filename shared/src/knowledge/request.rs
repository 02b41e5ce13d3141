//! A search that is a request of its own, and a list of them that fills the cache.

use std::time::Duration;

use jiff::Timestamp;
use model::demands::Demands;
use retrieval::Found;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tiers::measures::{Cached, Effort};
use tiers::{Payer, classify_question};
use tokio::time::Instant;

use super::{Knowledge, Query};
use crate::Error;
use crate::controls::{Routed, Spent};
use crate::models::Models;

pub const MOST_WARMED: usize = 50;
/// Within API Gateway's 29 s.
const ALLOWED: Duration = Duration::from_secs(25);
/// No question of a list is begun with less.
const LEAST_LEFT: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Searched {
    #[serde(flatten)]
    pub found: Found,
    pub effort: Effort,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Warmed {
    pub asked: usize,
    pub cached: usize,
    pub already_cached: usize,
    /// Answered with too little confidence, or without a model that should have been asked.
    pub not_kept: usize,
    /// Time ran out before the last so many. Send them again.
    pub not_reached: usize,
    pub micro_dollars: u64,
}

impl Knowledge<'_> {
    /// Routes a search, runs it and records what it took.
    pub async fn request_search(
        self,
        query: &Query,
        asker: (&Demands, &Payer),
        models: &Models,
    ) -> Result<Searched, Error> {
        query.question()?;
        Ok(self.routed_search(query, asker, models, Instant::now() + ALLOWED).await?.1)
    }

    /// Asks each in turn, as any caller would, and at the payer's cost.
    pub async fn warm_cache(
        self,
        queries: &[Query],
        asker: (&Demands, &Payer),
        models: &Models,
    ) -> Result<Warmed, Error> {
        if !(1..=MOST_WARMED).contains(&queries.len()) {
            return Err(Error::BadRequest(format!(
                "questions must hold 1 to {MOST_WARMED}; send a long list in parts"
            )));
        }
        for (place, query) in queries.iter().enumerate() {
            query.question().map_err(|error| Error::BadRequest(format!("questions[{place}]: {error}")))?;
        }
        let (deadline, mut warmed) = (Instant::now() + ALLOWED, Warmed::default());
        while let Some(query) = queries.get(warmed.asked).filter(|_| Instant::now() + LEAST_LEFT < deadline) {
            let (routed, Searched { found, effort }) = self.routed_search(query, asker, models, deadline).await?;
            let stock = self.stock(query.network.as_deref(), query.audience, query.now).await?;
            match self.cache.get::<Found>(&routed, &query.key(found.tier, &stock.library, models)).await {
                Some(_) if effort.cache == Cached::Miss => warmed.cached += 1,
                Some(_) => warmed.already_cached += 1,
                None => warmed.not_kept += 1,
            }
            warmed.asked += 1;
            warmed.micro_dollars += effort.micro_dollars;
        }
        Ok(Warmed { not_reached: queries.len() - warmed.asked, ..warmed })
    }

    async fn routed_search(
        self,
        query: &Query,
        (demands, payer): (&Demands, &Payer),
        models: &Models,
        deadline: Instant,
    ) -> Result<(Routed, Searched), Error> {
        let routed = self.controls.route(classify_question(&query.text), demands, payer, models).await?;
        let mut spent = Spent::default();
        let found = self.search(query, &routed, models, &mut spent, deadline).await;
        spent.failed = matches!(found, Err(Error::StoreUnavailable(_) | Error::Internal(_)));
        let id = format!("search {} {} {}", payer.id(), Timestamp::now(), query.text);
        let effort = self.controls.measure(&id, &routed, &spent).await;
        Ok((routed, Searched { found: found?, effort }))
    }
}
