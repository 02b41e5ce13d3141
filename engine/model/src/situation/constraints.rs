//! A what-if's locks, and its bans on swaps and cancellations.

use std::collections::BTreeSet;

use super::Situation;
use crate::network::{LegId, LegKind};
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

#[derive(Default)]
pub struct Constraints(pub(crate) BTreeSet<Constraint>);

/// Ferries and the event's own cancellations are nobody's swap or cancellation.
pub(crate) fn is_open(situation: &Situation, id: LegId) -> bool {
    situation.network.legs[id].kind != LegKind::Ferry && !situation.news.cancelled.contains_key(&id)
}

/// The leg as the baseline times it, and flying.
pub(crate) fn as_locked(situation: &Situation, id: LegId) -> Flight {
    Flight { cancelled: false, ..situation.waiting[id].flight }
}

impl Constraints {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn has(&self, kind: Ban, id: LegId) -> bool {
        self.0.contains(&(kind, Some(id))) || self.0.contains(&(kind, None))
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
