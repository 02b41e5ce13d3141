//! What becomes of cases that were one, when one of them is withdrawn.

use serde_json::json;

use super::Refusal;
use super::closing::Closing;
use super::revision::Revision;
use crate::run::CaseId;
use crate::store::{CaseEvent, CaseRecord, Entry, Pen};

impl Closing<'_> {
    /// The cases that had become part of the withdrawn one are on their own again.
    pub(super) async fn part(self, pen: &mut Pen<'_>, withdrawn: &CaseRecord) -> Result<(), Refusal> {
        for other in &withdrawn.joined {
            loop {
                let other = self.record(other).await?;
                let is_its_part =
                    other.summary.superseded_by.as_ref() == Some(withdrawn.id()) && other.can_be_revised();
                let act = CaseEvent::new("parted", None, json!({ "from": withdrawn.id() }));
                if !is_its_part || self.intake().run_again(pen, other, Revision::default(), act).await?.is_some() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The withdrawn case was itself part of `heir`, which keeps its parts and is rid of its what-if.
    pub(super) async fn leave(self, pen: &mut Pen<'_>, withdrawn: &CaseRecord, heir: &CaseId) -> Result<(), Refusal> {
        for other in &withdrawn.joined {
            let is_its_part = |other: &CaseRecord| other.summary.superseded_by.as_ref() == Some(withdrawn.id());
            while let Some(mut other) = Some(self.record(other).await?).filter(is_its_part) {
                other.summary.superseded_by = Some(heir.clone());
                if self.store.records.enter(Entry::new(other, None)).await?.is_none() {
                    pen.lost().await?;
                }
            }
        }
        let own = self.store.case(&withdrawn.run()).received().await?.event.what_if;
        let may_run_again = |it: &CaseRecord| !own.is_empty() && it.is_open() && it.can_be_revised();
        while let Some(deciding) = self.store.records.successor(heir).await?.filter(may_run_again) {
            let act = CaseEvent::new("parted", None, json!({ "from": withdrawn.id() }));
            if self.intake().run_again(pen, deciding, Revision::default(), act).await?.is_some() {
                break;
            }
        }
        Ok(())
    }
}
