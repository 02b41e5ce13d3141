//! What was approved and taken back, for the tables that tell why the plan is as it is.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt};
use questions::snapshot::Decided;
use skymarshal_shared::Error;
use skymarshal_shared::store::{CaseRecord, OUTSIDE};

use crate::inquiry::QuestionStore;
use crate::records::{AT_ONCE, MOST_CASES};

/// By each case's id and last change, so that a warm process reads only what is new.
static KNOWN: Mutex<BTreeMap<String, Vec<Decided>>> = Mutex::new(BTreeMap::new());

impl QuestionStore<'_> {
    pub async fn decisions(self) -> Result<Vec<Decided>, Error> {
        let cases = self.records.page("", MOST_CASES).await?.into_iter().map(|(_, record)| record);
        // An undo empties the approvals, and begins another revision.
        let decided = Vec::from_iter(cases.filter(|it| !it.approvals.is_empty() || it.summary.revision > 1));
        let each = futures::stream::iter(decided).map(|record| self.decisions_in(record)).buffered(AT_ONCE);
        each.try_concat().await
    }

    async fn decisions_in(self, record: CaseRecord) -> Result<Vec<Decided>, Error> {
        let (id, known) = (record.id().to_string(), || KNOWN.lock().unwrap_or_else(PoisonError::into_inner));
        let version = format!("{id} {}", record.summary.updated_at);
        if let Some(decided) = known().get(&version).cloned() {
            return Ok(decided);
        }
        let acts = try_join_all((1..=record.acts).map(|number| self.records.event(record.id(), number))).await?;
        let mut decided: Vec<Decided> = Vec::new();
        for act in acts.into_iter().flatten() {
            // An act that begins a revision bears the new one's number.
            let revision = match act.kind.as_str() {
                "approved" | "undone" | "decided_outside" => act.revision,
                "approved_in_part" => act.revision.saturating_sub(1),
                _ => continue,
            };
            let case = self.case(&record.id().run(revision));
            let received = case.received().await?;
            let at = received.now() + act.at.duration_since(received.at).as_mins().clamp(0, 1 << 20) as i32;
            if act.kind == "undone" {
                let legs = serde_json::from_value(act.details["legs"].clone()).unwrap_or_default();
                decided.iter_mut().for_each(|earlier| earlier.is_undone = true);
                decided.push(Decided::undoing(&id, at, legs));
                continue;
            }
            if act.kind == "decided_outside" {
                let plan = case.carried_out(OUTSIDE).await?;
                decided.extend(plan.map(|plan| Decided::outside(&id, at, &record.summary.headline, &plan)));
                continue;
            }
            let decision = case.decided().await?.decision;
            let actions: Option<Vec<usize>> =
                serde_json::from_value(act.details["actions"].clone()).unwrap_or_default();
            let plan = decision.plan(act.details["option"].as_str()).ok();
            decided.extend(plan.map(|plan| Decided::approval(&id, at, &decision, plan, actions.as_deref())));
        }
        let mut known = known();
        if known.len() >= 2 * MOST_CASES {
            known.clear();
        }
        known.insert(version, decided.clone());
        Ok(decided)
    }
}
