//! One sentence of a reply, with what it rests on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kinds::Topic;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "StatementSource")]
pub struct Source {
    pub name: String,
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    pub topic: Option<Topic>,
    /// In English.
    pub text: String,
    pub source: Source,
    /// What the passenger reads in its place.
    pub translation: Option<String>,
}

impl Statement {
    pub(crate) fn new(topic: Option<Topic>, text: String, source: Source) -> Self {
        Self { topic, text, source, translation: None }
    }
}
