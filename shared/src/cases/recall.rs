//! Changes of mind: an approval that a person undoes, and those that better news lets a case take back.

use std::collections::BTreeSet;
use std::sync::Arc;

use model::cause::Cause;
use model::network::Network;
use model::reported::{Reported, latest_eased};
use model::situation::Situation;
use model::time::Time;
use recovery::amendment::{self, Recall, live, reverse, undoing};
use recovery::arbitration::Status;
use serde_json::json;
use text::problem::Problems;

use super::closing::{Closing, Reason};
use super::revision::Revision;
use super::seen::require_as_seen;
use super::{Refusal, require};
use crate::Error;
use crate::run::{Approved, CaseId};
use crate::runtime::compute;
use crate::store::{CaseEvent, Change, Entry, Outgoing, Standing, Store, Writer, parts_of};

/// Approvals with the networks around each, the latest first.
#[derive(Default)]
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

impl Closing<'_> {
    /// Takes back the case's approvals, as far as they have not happened, and opens it again.
    pub async fn undo(self, id: &CaseId, who: &str, reason: &Reason) -> Result<(), Refusal> {
        let (seen, reason, mut pen) = (reason.seen, reason.given()?, self.store.networks.pen(Writer::Person).await);
        loop {
            let mut record = self.record(id).await?;
            require_as_seen(&record, seen)?;
            if record.approvals.is_empty() {
                require(&record, &[Status::Applied], "undone")?;
                return Err(Error::Conflict(format!(
                    "{id} was approved before approvals could be undone; change its legs by hand"
                ))
                .into());
            }
            let recalled = Recalled::read(&self.store, std::mem::take(&mut record.approvals)).await?;
            let (present, case) = (pen.loaded().await?, id.clone());
            let since = self.time_since(&self.store.case(&record.run()).received().await?, &present.network);
            let now = self.clock.at_least(since, &present.network, &present.live);
            let undone = compute(move || {
                let (decided, troubles) = (&present.network, &present.troubles);
                let own = troubles.cases.iter().filter(|it| it.case_id == case).flat_map(|it| &it.reports);
                let cause = own.map(|report| report.disruption.cause()).next_back().unwrap_or(Cause::Other);
                let (reversed, live) = recalled.reverse(decided, &troubles.reports, (&case, cause), now)?;
                let (plan, is_idle) = (undoing(decided, &reversed, &live), recalled.approvals.is_empty());
                let legs = BTreeSet::from_iter(plan.legs.iter().filter_map(|leg| decided.find_leg(&leg.leg).ok()));
                let on_board = decided
                    .bookings
                    .iter()
                    .filter(|it| it.recovery.is_some() && it.legs.iter().any(|leg| legs.contains(leg)));
                let affected =
                    on_board.map(|it| it.id.clone()).chain(plan.journeys.iter().map(|it| it.booking_id.clone()));
                let affected = Vec::from_iter(BTreeSet::from_iter(affected));
                let is_same = (&reversed.legs, &reversed.duties, &reversed.bookings)
                    == (&decided.legs, &decided.duties, &decided.bookings);
                Ok::<_, Problems>(
                    (!is_same || is_idle).then(|| (Change::between(&present.live, decided, reversed), plan, affected)),
                )
            });
            let undone = undone
                .await?
                .map_err(|problems| Error::internal("the messages no longer fit the network", &problems))?;
            let nothing = || {
                Error::Conflict(format!(
                    "nothing of {id} can be undone: it has happened, or later decisions build on it"
                ))
            };
            let (change, plan, affected) = undone.ok_or_else(nothing)?;
            let legs = Vec::from_iter(plan.legs.iter().map(|leg| &leg.leg));
            let (act, overtaken) =
                (CaseEvent::new("undone", Some(who), json!({ "legs": legs })).saying("reason", reason), record.run());
            let mut entry = self.intake().revised(&mut pen, record, Revision::undoing(now), act).await?;
            entry.received.iter_mut().for_each(|received| received.event.previous.clear());
            let outgoing =
                (plan.legs.len() + plan.journeys.len() + plan.actions.len() > 0).then(|| Outgoing::undoing(id, plan));
            match self.store.records.enter(Entry { change: Some(change), outgoing, affected, ..entry }).await? {
                Some(record) => {
                    self.begin(&overtaken, record).await;
                    return Ok(());
                }
                None => pen.lost().await?,
            }
        }
    }
}
