//! A what-if's locks, its bans on swaps and cancellations, its changes and its questions.

use std::collections::{BTreeMap, BTreeSet};

use super::Situation;
use super::given::Given;
use crate::network::LegId;
use crate::news::Who;
use crate::plan::Flight;
use crate::time::Time;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ban {
    Lock,
    NoSwap,
    NoCancel,
}

/// With no leg, it holds for all.
pub(crate) type Constraint = (Ban, Option<LegId>);

#[derive(Clone, Default)]
pub struct Constraints {
    pub(crate) bans: BTreeSet<Constraint>,
    pub given: BTreeMap<LegId, Given>,
    /// Whom a person would like to see used. No option has to.
    pub why_not: Vec<Who>,
}

/// Ferries and the event's own cancellations are nobody's swap or cancellation.
pub(crate) fn is_open(situation: &Situation, id: LegId) -> bool {
    !situation.network.legs[id].kind.is_added() && !situation.news.cancelled.contains_key(&id)
}

/// The leg as the baseline times it, and flying.
pub(crate) fn as_locked(situation: &Situation, id: LegId) -> Flight {
    Flight { cancelled: false, ..situation.waiting[id].flight }
}

impl Constraints {
    pub fn is_empty(&self) -> bool {
        self.bans.is_empty() && self.given.is_empty()
    }

    fn has(&self, kind: Ban, id: LegId) -> bool {
        self.bans.contains(&(kind, Some(id))) || self.bans.contains(&(kind, None))
    }

    /// Keeps a leg as waiting has it.
    pub fn add_lock(&mut self, id: LegId) {
        self.bans.insert((Ban::Lock, Some(id)));
    }

    /// When a locked leg leaves.
    pub fn lock(&self, situation: &Situation, id: LegId) -> Option<Time> {
        self.has(Ban::Lock, id).then(|| as_locked(situation, id).departure)
    }

    pub fn keeps_tail(&self, situation: &Situation, id: LegId) -> bool {
        (self.has(Ban::Lock, id) || self.has(Ban::NoSwap, id)) && is_open(situation, id)
    }

    pub fn must_fly(&self, situation: &Situation, id: LegId) -> bool {
        (self.has(Ban::Lock, id) || self.has(Ban::NoCancel, id)) && is_open(situation, id)
    }
}
