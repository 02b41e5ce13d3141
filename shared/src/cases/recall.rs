//! Approvals that are to be taken back, by a person's undo or for better news.

use std::sync::Arc;

use model::cause::Cause;
use model::network::Network;
use model::reported::{Reported, latest_eased};
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::{self, Recall, live, reverse};
use text::problem::Problems;

use crate::Error;
use crate::run::{Approved, CaseId};
use crate::store::{Standing, Store, parts_of};

/// Approvals with the networks around each, the latest first.
#[derive(Clone, Default)]
pub struct Recalled {
    pub approvals: Vec<Approved>,
    networks: Vec<[Arc<Network>; 2]>,
}

impl Recalled {
    pub(super) async fn read(store: &Store, mut approvals: Vec<Approved>) -> Result<Self, Error> {
        approvals.retain(|it| it.before != it.after);
        approvals.sort_by_key(|it| std::cmp::Reverse(parts_of(&it.after).and_then(|(_, place)| place)));
        approvals.dedup();
        let mut networks = Vec::new();
        for Approved { before, after } in &approvals {
            networks.push([store.networks.get(before).await?, store.networks.get(after).await?]);
        }
        Ok(Self { approvals, networks })
    }

    /// The approvals that dealt with a trouble of which `own` is better news, with the cases that have its reports.
    pub async fn eased_by(
        store: &Store,
        own: &[Reported],
        standing: &[Standing],
    ) -> Result<(Self, Vec<CaseId>), Error> {
        let all = Vec::from_iter(standing.iter().flat_map(|it| &it.reports).chain(own));
        let better = Vec::from_iter(own.iter().filter(|report| latest_eased(report, &all)));
        let is_replaced = |it: &&Standing| it.reports.iter().any(|old| better.iter().any(|new| new.follows(old)));
        let (mut approvals, mut cases) = (Vec::new(), Vec::new());
        for standing in standing.iter().filter(is_replaced) {
            let Some(record) = store.records.successor(&standing.case_id).await? else { continue };
            let own = store.records.get(&standing.case_id).await?.into_iter().flat_map(|record| record.approvals);
            approvals.extend(own.chain(record.approvals.iter().cloned()));
            cases.extend(
                [record.id()].into_iter().chain(&record.joined).filter(|_| !record.approvals.is_empty()).cloned(),
            );
        }
        Ok((Self::read(store, approvals).await?, cases))
    }

    /// The network with them taken back, as far as they have not happened, and the operation that says how far that is.
    pub fn reverse(
        &self,
        decided: &Arc<Network>,
        reports: &[Reported],
        (case, cause): (&CaseId, Cause),
        now: Time,
    ) -> Result<(Network, Situation), Problems> {
        let approvals =
            Vec::from_iter(self.networks.iter().map(|[before, after]| amendment::Approved { before, after }));
        let live = live(decided, now, reports)?;
        Ok((reverse(decided, &approvals, &live, Recall { case: &case.to_string(), cause, now }), live))
    }
}
