//! The libraries that this process has built. Each is found by the versions that it rests on, so none can go stale.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::civil::Date;
use model::network::document::Audience;
use retrieval::{Library, Meanings, Passage, Vector};
use tokio::sync::Mutex;

use crate::table::Key;

#[derive(Clone, Default)]
pub(crate) struct Shelf {
    pub built: Arc<Mutex<Built>>,
    pub vectors: Arc<Mutex<Known>>,
}

#[derive(Default)]
pub(crate) struct Built {
    /// The last used comes last.
    pub kept: Vec<Kept>,
    pub cases: Cases,
}

pub(crate) struct Kept {
    pub basis: (String, Audience, Date),
    pub closed: Option<String>,
    pub without_cases: Arc<Library>,
    pub stock: Arc<Stock>,
}

pub(crate) struct Stock {
    pub library: Arc<Library>,
    /// With the partition of the model that gave them.
    pub meanings: Mutex<Option<(String, Arc<Meanings>)>>,
}

/// By the run that ended each, so that a decision is read once.
#[derive(Default)]
pub(crate) struct Cases(pub HashMap<String, Passage>);

pub(super) type Known = HashMap<Key, Arc<Vector>>;
