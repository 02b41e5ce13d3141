//! The result of a search, as people and programs read it.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

use crate::conflicts::Conflict;
use crate::passage::Passage;

keywords!(pub Finding { Found = "found", NothingFound = "nothing_found" });
keywords!(pub Method { Keyword = "keyword", Fused = "keyword_and_meaning" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    pub status: Finding,
    /// The one that gave this answer.
    pub tier: u8,
    pub searched_by: Method,
    /// How many searches were fused.
    pub searches: usize,
    /// The first passage's.
    pub confidence: f64,
    /// A mark such as [1] counts into `passages`.
    pub answer: String,
    /// Otherwise the answer is the passages' own words.
    pub worded_by_model: bool,
    pub citations: Vec<Citation>,
    /// Best first, and only those in force.
    pub passages: Vec<Hit>,
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<String>,
    /// The day whose rules and documents were searched.
    #[schemars(with = "String")]
    pub in_force_on: Date,
    /// Changes whenever the passages that were searched do.
    pub library: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hit {
    #[serde(flatten)]
    pub passage: Passage,
    /// From 0 to 1: an estimate of how often a passage that fits this well answers the question.
    pub confidence: f64,
}

/// The words that one part of an answer rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    /// The number in the answer's mark.
    pub number: usize,
    /// The passage's id.
    pub passage: String,
    pub quote: String,
}

impl Found {
    /// Whether a passage with more authority says otherwise.
    pub fn is_overruled(&self, passage: &Passage) -> bool {
        self.conflicts.iter().any(|conflict| conflict.over == passage.id)
    }

    pub(super) fn cite(&self, number: usize, quote: &str) -> Option<Citation> {
        let passage = self.passages.get(number.checked_sub(1)?)?.passage.id.clone();
        Some(Citation { number, passage, quote: quote.to_owned() })
    }
}
