//! A search that is a request of its own, and a list of them that fills the cache.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use model::demands::Demands;
use retrieval::{Found, Search, Vector};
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
        Ok(self.routed_search(query, asker, models, Instant::now() + ALLOWED, false).await?.1)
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
        let deadline = Instant::now() + ALLOWED;
        let (queries, micro_dollars) = self.embedded(queries, asker, models, deadline).await?;
        let mut warmed = Warmed { micro_dollars, ..Warmed::default() };
        while let Some(query) = queries.get(warmed.asked).filter(|_| Instant::now() + LEAST_LEFT < deadline) {
            let (routed, Searched { found, effort }) = self.routed_search(query, asker, models, deadline, true).await?;
            let stock = self.stock(query.network.as_deref(), query.audience, query.now).await?;
            match self.cache.holds(&routed, &query.key(found.tier, &stock.library, models)).await {
                true if effort.cache == Cached::Miss => warmed.cached += 1,
                true => warmed.already_cached += 1,
                false => warmed.not_kept += 1,
            }
            warmed.asked += 1;
            warmed.micro_dollars += effort.micro_dollars;
        }
        Ok(Warmed { not_reached: queries.len() - warmed.asked, ..warmed })
    }

    /// The queries, with their vectors from a few calls in place of one each, and what those cost. Any that tier 1 or
    /// the cache answers are left out, and after a failure each asks for itself.
    async fn embedded(
        self,
        queries: &[Query],
        (demands, payer): (&Demands, &Payer),
        models: &Models,
        deadline: Instant,
    ) -> Result<(Vec<Query>, u64), Error> {
        let (mut queries, mut wanting, mut texts, mut paid) = (queries.to_vec(), Vec::new(), Vec::new(), None);
        for (place, query) in queries.iter().enumerate().filter(|_| !models.is_none()) {
            let routed = self.controls.route(classify_question(&query.text), demands, payer, models).await?;
            let (stock, question) =
                (self.stock(query.network.as_deref(), query.audience, query.now).await?, query.question()?);
            let search = Search::new(&stock.library, &question);
            let tier = match routed.route.tier {
                1 => routed.next_tier(1, Some(search.found(1, 1).confidence)).map_or(1, |(next, _)| next),
                tier => tier,
            };
            let is_cached = self.cache.holds(&routed, &query.key(tier, &stock.library, models)).await;
            if let Some(text) = search.texts(tier).into_iter().next().filter(|_| !is_cached) {
                wanting.push(place);
                texts.push(text);
                paid = Some(routed.models(tier, &self.controls, models));
            }
        }
        let Some(models) = paid else { return Ok((queries, 0)) };
        let answer = models.embed(&texts, deadline).await;
        for (place, parts) in wanting.into_iter().zip(answer.value.unwrap_or_default()) {
            queries[place].vector = Some(Arc::new(Vector::new(&parts)));
        }
        Ok((queries, answer.call.micro_dollars))
    }

    async fn routed_search(
        self,
        query: &Query,
        (demands, payer): (&Demands, &Payer),
        models: &Models,
        deadline: Instant,
        is_warming: bool,
    ) -> Result<(Routed, Searched), Error> {
        let routed = self.controls.route(classify_question(&query.text), demands, payer, models).await?;
        let mut spent = Spent::default();
        let found = self.search(query, &routed, models, &mut spent, deadline).await;
        spent.failed = matches!(found, Err(Error::StoreUnavailable(_) | Error::Internal(_)));
        let id = format!("search {} {} {}", payer.id(), Timestamp::now(), query.text);
        let effort = match is_warming && spent.cache.is_hit() {
            // Nobody asked, and nothing was spent.
            true => routed.effort(&spent),
            false => self.controls.measure(&id, &routed, &spent).await,
        };
        Ok((routed, Searched { found: found?, effort }))
    }
}
