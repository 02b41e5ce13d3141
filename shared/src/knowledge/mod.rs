//! The knowledge search on the store, tier by tier.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `knowledge#MODEL` | a text's digest | Its vector, for every process |

mod cases;
mod request;
mod stock;
mod tiers;
mod vectors;
mod wording;

use std::sync::Arc;

use model::network::document::Audience;
use model::time::Time;
use retrieval::{Library, MOST_PASSAGES, Passage, Question, Vector};

pub use self::request::{MOST_WARMED, Searched, Warmed};
use crate::controls::CacheKey;
use crate::models::Models;
use crate::store::Store;
use crate::{Error, subject};

pub const USUAL_PASSAGES: usize = 3;

#[derive(Clone)]
pub struct Query {
    text: String,
    audience: Audience,
    now: Time,
    most: usize,
    is_worded: bool,
    network: Option<String>,
    /// Set if it was embedded beforehand, together with others.
    vector: Option<Arc<Vector>>,
}

impl Query {
    pub fn new(text: &str, audience: Audience, now: Time) -> Self {
        Self {
            text: text.to_owned(),
            audience,
            now,
            most: USUAL_PASSAGES,
            is_worded: true,
            network: None,
            vector: None,
        }
    }

    /// For a caller that words the answer itself.
    pub fn passages_only(self) -> Self {
        Self { is_worded: false, ..self }
    }

    pub fn most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// A version of the network other than the current one.
    pub fn on(self, network: impl ToString) -> Self {
        Self { network: Some(network.to_string()), ..self }
    }

    fn key(&self, tier: u8, library: &Library, models: &Models) -> CacheKey {
        let shape = format!("{} {} {} {:?}", self.audience, self.most, self.is_worded, models.embedding_model());
        CacheKey::new("search", &self.text, tier, &[library.version(), &shape], models)
    }

    fn question(&self) -> Result<Question, Error> {
        if !(1..=MOST_PASSAGES).contains(&self.most) {
            return Err(Error::BadRequest(format!("limit must be from 1 to {MOST_PASSAGES}; correct it")));
        }
        Question::new(&self.text).map_err(|what| Error::BadRequest(format!("the question {what}")))
    }
}

subject!(
    /// The search over the law, the documents and past cases.
    Knowledge of Store
);

impl Knowledge<'_> {
    /// Whether the current network holds this very passage, in force and open to this audience.
    pub async fn is_current(self, passage: &Passage, audience: Audience, now: Time) -> Result<bool, Error> {
        let stock = self.stock(None, audience, now).await?;
        Ok(stock.library.passages().any(|current| current == passage))
    }
}
