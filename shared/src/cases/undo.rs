//! A person takes back what a case has had approved.

use std::collections::BTreeSet;

use model::cause::Cause;
use recovery::amendment::undoing;
use recovery::arbitration::Status;
use serde_json::json;
use text::problem::Problems;

use super::closing::{Closing, Reason};
use super::recall::Recalled;
use super::revision::Revision;
use super::seen::require_as_seen;
use super::{Refusal, require};
use crate::Error;
use crate::run::CaseId;
use crate::runtime::compute;
use crate::store::{CaseEvent, Change, Entry, Outgoing, UNDO, Writer};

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
            entry.besides = self.store.case(&entry.record.run()).carrying_out(UNDO, Some(&plan)).await?;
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
