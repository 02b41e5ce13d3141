//! Takes a search from tier to tier: the cache first, then the work, and the next tier if the answer is in doubt.

use retrieval::{Found, Library, Method, Question, Search};
use tiers::measures::Cached;
use tokio::time::Instant;

use super::vectors::embed;
use super::wording::worded;
use super::{Knowledge, Query};
use crate::Error;
use crate::controls::{Routed, Spent};
use crate::models::Models;
use crate::shelf::Stock;
use crate::store::Store;

pub(super) const AGENT: &str = "search";

/// What every tier of one search works with.
struct Work<'a> {
    store: &'a Store,
    query: &'a Query,
    question: &'a Question,
    stock: &'a Stock,
    deadline: Instant,
    /// Begun by the first tier that the cache does not answer.
    search: Option<Search<'a>>,
    /// Why there are no vectors. A model that failed in one tier is not waited for again in the next.
    failure: Option<String>,
}

impl Knowledge<'_> {
    /// From the tier that the request was routed to. The caller measures the request.
    pub async fn search(
        self,
        query: &Query,
        routed: &Routed,
        models: &Models,
        spent: &mut Spent,
        deadline: Instant,
    ) -> Result<Found, Error> {
        let (started, question, mut own) = (Instant::now(), query.question()?, Spent::default());
        let stock = self.stock(query.network.as_deref(), query.audience, query.now).await?;
        let mut work =
            Work { store: &self, query, question: &question, stock: &stock, deadline, search: None, failure: None };
        let mut tier = routed.route.tier;
        let found = loop {
            let key = query.key(tier, &stock.library, models);
            let (found, is_whole) = match self.cache.get::<Found>(routed, &key).await {
                Some((found, from)) => {
                    own.cache = from;
                    (found, true)
                }
                None => {
                    own.cache = Cached::Miss;
                    let (found, is_whole) =
                        work.in_tier(tier, &routed.models(tier, &self.controls, models), &mut own).await;
                    if is_whole {
                        let was_paid_for = found.searched_by == Method::Fused && !models.is_none();
                        self.cache.keep(routed, &key, &found, found.confidence, was_paid_for).await;
                    }
                    (found, is_whole)
                }
            };
            let next = routed.next_tier(tier, is_whole.then_some(found.confidence));
            // With no model, the second tier would only repeat the first.
            match next.map(|(next, cause)| (if models.can_embed() { next } else { 3 }, cause)) {
                Some((next, cause)) if next <= routed.route.highest => {
                    own.escalate(tier, next, cause);
                    tier = next;
                }
                _ => break found,
            }
        };
        own.cheaper_tier = work.cheaper_tier(&found);
        let waited: f64 = own.stages.iter().map(|stage| stage.seconds).sum();
        own.stage(AGENT, ((started.elapsed().as_secs_f64() - waited).max(0.0) * 1e6).round() / 1e6);
        spent.add(own);
        Ok(found)
    }
}

impl<'a> Work<'a> {
    /// Also says whether the tier had all that it should have.
    async fn in_tier(&mut self, tier: u8, models: &Models, spent: &mut Spent) -> (Found, bool) {
        let (library, question): (&'a Library, _) = (&self.stock.library, self.question);
        let mut search = self.search.take().unwrap_or_else(|| Search::new(library, question));
        if models.can_embed() && self.failure.is_none() {
            self.failure = self.by_meaning(&mut search, tier, models, spent).await.err();
        }
        let mut found = search.found(tier, self.query.most);
        self.search = Some(search);
        found.notes.extend(match (&self.failure, found.searched_by) {
            (Some(why), Method::Keyword) => Some(format!("Searched by keyword alone: {why}.")),
            (Some(why), Method::Fused) => Some(format!("Some searches by meaning were left out: {why}.")),
            (None, Method::Keyword) if tier > 1 && !question.is_exact() => {
                Some("Searched by keyword alone, as no model provider or encoder is in use.".to_owned())
            }
            (None, _) => None,
        });
        if tier == 3 && self.query.is_worded && !models.is_none() && !found.passages.is_empty() {
            match worded(&found, question, models, spent, self.deadline).await {
                Ok(worded) => found = worded,
                Err(why) => {
                    found.notes.push(format!("The answer is in the passages' own words: {why}."));
                    return (found, false);
                }
            }
        }
        (found, self.failure.is_none())
    }

    async fn by_meaning(
        &self,
        search: &mut Search<'a>,
        tier: u8,
        models: &Models,
        spent: &mut Spent,
    ) -> Result<(), String> {
        let mut texts = search.texts(tier);
        let ready = self.query.vector.as_deref().filter(|_| !texts.is_empty() && !search.has_meaning());
        let mut vectors = Vec::from_iter(ready.cloned());
        texts.drain(..vectors.len());
        if !texts.is_empty() {
            vectors.extend(embed(models, &texts, spent, self.deadline).await?);
        }
        if let Some(first) = vectors.first() {
            let meanings = Knowledge::of(self.store)
                .meanings(self.stock, (models, first.dimensions()), spent, self.deadline)
                .await?;
            search.learn(&meanings, &vectors);
        }
        Ok(())
    }

    /// The lowest tier that puts the same passage first, if models were paid to find it.
    fn cheaper_tier(&self, found: &Found) -> Option<u8> {
        let search = self.search.as_ref().filter(|_| found.searched_by == Method::Fused)?;
        let first = |found: &Found| found.passages.first().map(|hit| hit.passage.id.clone());
        (1..found.tier).find(|tier| first(&search.found(*tier, 1)) == first(found))
    }
}
