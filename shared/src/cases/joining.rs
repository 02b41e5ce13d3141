//! What a case takes over from those that become part of it.

use recovery::arbitration::Status;

use crate::Error;
use crate::run::{CaseId, TakenOver};
use crate::store::{CaseRecord, Store};

#[derive(Clone, Default, PartialEq)]
pub struct Joining {
    /// With those that had become part of them.
    pub cases: Vec<CaseId>,
    /// Of these cases, and of those that joined earlier.
    pub what_ifs: TakenOver,
}

impl Joining {
    /// The cases that a person has named, and the open ones among `shared`, as far as they are still on their own.
    pub async fn of(store: &Store, record: &CaseRecord, shared: &[CaseId]) -> Result<Self, Error> {
        let (mut joining, mut others) =
            (Self { cases: Vec::new(), what_ifs: taken_over_by(store, record).await? }, Vec::new());
        for named in &record.joined {
            others.extend(store.records.get(named).await?.filter(|other| is_undecided(other, record)));
        }
        for other in shared {
            others.extend(store.records.successor(other).await?.filter(|other| gives_way(other, record)));
        }
        for other in others {
            if !joining.cases.contains(other.id()) {
                let own = store.case(&other.run()).received().await?.event.what_if;
                joining.what_ifs.extend((!own.is_empty()).then(|| (other.id().clone(), own)));
                joining.what_ifs.extend(taken_over_by(store, &other).await?);
                joining.cases.extend([other.id().clone()].into_iter().chain(other.joined));
            }
        }
        Ok(joining)
    }
}

/// By the case's present run, from the cases that have not been withdrawn since.
pub(super) async fn taken_over_by(store: &Store, record: &CaseRecord) -> Result<TakenOver, Error> {
    let (case, mut standing) = (store.case(&record.run()), Vec::new());
    let all = match () {
        () if record.joined.is_empty() => Vec::new(),
        () if case.admitted().await? == Some(true) => case.opened().await?.basis.taken_over,
        () => case.received().await?.taken_over,
    };
    for (source, what_if) in all {
        let stands = store.records.get(&source).await?.is_some_and(|it| it.summary.status != Status::Withdrawn);
        standing.extend(stands.then_some((source, what_if)));
    }
    Ok(standing)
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
