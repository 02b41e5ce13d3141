//! What a case takes over from those that become part of it.

use model::what_if::WhatIf;

use crate::Error;
use crate::run::CaseId;
use crate::store::{CaseRecord, Store};
use recovery::arbitration::Status;

#[derive(Clone, Default, PartialEq)]
pub struct Joining {
    /// With those that had become part of them.
    pub cases: Vec<CaseId>,
    /// What people had asked of them.
    pub what_if: WhatIf,
}

impl Joining {
    /// The cases that a person has named, and the open ones among `shared`, as far as they are still on their own.
    pub async fn of(store: &Store, record: &CaseRecord, shared: &[CaseId]) -> Result<Self, Error> {
        let (mut joining, mut others) = (Self::default(), Vec::new());
        for named in &record.joined {
            others.extend(store.records.get(named).await?.filter(|other| is_undecided(other, record)));
        }
        for other in shared {
            others.extend(store.records.successor(other).await?.filter(|other| gives_way(other, record)));
        }
        for other in others {
            if !joining.cases.contains(other.id()) {
                joining.what_if.add(what_if_of(store, &other).await?);
                joining.cases.extend([other.id().clone()].into_iter().chain(other.joined));
            }
        }
        Ok(joining)
    }
}

/// As it was sent, with what the case's present run has taken over.
pub(super) async fn what_if_of(store: &Store, record: &CaseRecord) -> Result<WhatIf, Error> {
    let case = store.case(&record.run());
    let mut what_if = case.received().await?.event.what_if;
    if !record.joined.is_empty() && case.admitted().await? == Some(true) {
        what_if.add(case.opened().await?.basis.taken_over);
    }
    Ok(what_if)
}

/// Of two that run at once only the earlier does, so that they cannot become part of each other. One with words that
/// are still to be read or answered stays open.
fn gives_way(other: &CaseRecord, to: &CaseRecord) -> bool {
    let is_earlier = other.summary.status != Status::Running || other.started_at < to.started_at;
    let is_read = other.read || other.has_nothing_unread && other.summary.status == Status::Running;
    other.id() != to.id() && other.is_open() && is_earlier && is_read
}

pub(super) fn is_undecided(other: &CaseRecord, beside: &CaseRecord) -> bool {
    gives_way(other, beside) || matches!(other.summary.status, Status::Rejected | Status::Expired)
}
