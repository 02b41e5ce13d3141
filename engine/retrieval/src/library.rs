//! The passages that one audience may see on one day. What it may not see is not in it at all.

use std::sync::{Arc, OnceLock};

use jiff::civil::Date;
use model::network::Network;
use model::network::document::{Audience, Document};
use model::time::Time;
use text::problem::Problems;
use text::words::digest;

use crate::conflicts::{Claim, Conflict, standing};
use crate::keywords::{Index, Prepared};
use crate::law::{self, Regime};
use crate::meaning;
use crate::passage::{Passage, passages_of};

/// For one passage.
const MOST_CONFLICTS: usize = 3;

pub(crate) struct Entry {
    pub passage: Passage,
    pub regime: Option<Regime>,
    pub prepared: Prepared,
    digest: String,
    claims: Vec<Claim>,
}

impl Entry {
    fn new((passage, regime): (Passage, Option<Regime>)) -> Arc<Self> {
        let digest = digest(&serde_json::to_vec(&passage).unwrap_or_default());
        Arc::new(Self { prepared: Prepared::new(&passage), claims: Claim::all_in(&passage), passage, regime, digest })
    }
}

pub struct Library {
    pub(super) entries: Vec<Arc<Entry>>,
    pub(super) index: Index,
    pub(super) home: [Regime; 2],
    pub(super) date: Date,
    version: String,
    /// For each passage, once a search has shown it.
    conflicts: Vec<OnceLock<Vec<(usize, Conflict)>>>,
}

impl Library {
    /// The day whose rules and documents hold at this time.
    pub fn day(now: Time) -> Date {
        now.utc_date()
    }

    pub fn new(network: &Network, audience: Audience, now: Time) -> Result<Self, Problems> {
        let date = Self::day(now);
        let own = Document::in_force(&network.documents, date).flat_map(passages_of).map(|it| (it, None));
        let passages = law::passages(network, date)?.into_iter().chain(own);
        let seen = passages.filter(|(passage, _)| passage.audience <= audience);
        Ok(Self::of(seen.map(Entry::new).collect(), Regime::at_home(network), date))
    }

    /// With past cases too.
    pub fn with(&self, cases: Vec<Passage>) -> Self {
        let cases = cases.into_iter().map(|case| Entry::new((case, None)));
        Self::of(self.entries.iter().cloned().chain(cases).collect(), self.home, self.date)
    }

    fn of(entries: Vec<Arc<Entry>>, home: [Regime; 2], date: Date) -> Self {
        let index = Index::new(&Vec::from_iter(entries.iter().map(|entry| &entry.prepared)));
        let contents = entries.iter().fold(format!("{date} {home:?}"), |all, entry| all + &entry.digest);
        let conflicts = vec![OnceLock::new(); entries.len()];
        Self { version: digest(contents.as_bytes()), conflicts, entries, index, home, date }
    }

    /// With the place of the other passage, highest authority first.
    pub(super) fn conflicts_of(&self, place: usize) -> &[(usize, Conflict)] {
        self.conflicts[place].get_or_init(|| {
            // Another country's law differs, and contradicts nothing.
            let applies = |entry: &Entry| entry.regime.is_none_or(|regime| self.home.contains(&regime));
            let own = &self.entries[place];
            let others = self.entries.iter().enumerate().filter(|(_, other)| applies(own) && applies(other));
            let mut conflicts = Vec::from_iter(others.filter_map(|(at, other)| {
                Some((at, Conflict::between((&own.passage, &own.claims), (&other.passage, &other.claims))?))
            }));
            conflicts.sort_by_key(|(at, _)| standing(&self.entries[*at].passage));
            conflicts.truncate(MOST_CONFLICTS);
            conflicts
        })
    }

    /// Changes with anything that could change an answer, and not with the flights.
    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.entries.iter().map(|entry| &entry.passage)
    }

    /// What a model must embed before the library can be searched by meaning.
    pub fn texts(&self) -> Vec<String> {
        meaning::texts(self.passages())
    }
}
