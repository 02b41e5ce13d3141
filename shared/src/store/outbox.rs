//! What must leave the service. It is stored with the change that caused it and removed once sent, so nothing is lost
//! and something may be sent twice.

use std::collections::BTreeMap;

use formats::export::Export;
use jiff::Timestamp;
use recovery::arbitration::PlanView;
use recovery::export::written;
use serde::{Deserialize, Serialize};

use super::Summary;
use crate::Error;
use crate::run::CaseId;
use crate::table::document::Document;
use crate::table::{Key, Table};

const OUTBOX: &str = "room#outbox";
const PAGE: usize = 10;
/// Between the clocks of two machines.
const SKEW_MICROSECONDS: i64 = 60_000_000;

#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Outgoing {
    Plan {
        id: String,
        case_id: CaseId,
        #[schemars(with = "String")]
        approved_at: Timestamp,
        plan: Box<PlanView>,
        /// Set if it takes an approved plan back: what says so to other systems, by the names of the exports.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        messages: BTreeMap<String, String>,
    },
    Notice {
        id: String,
        case_id: CaseId,
        subject: String,
        text: String,
    },
}

impl Outgoing {
    pub(crate) fn plan(case_id: &CaseId, plan: PlanView) -> Self {
        let (id, approved_at) = (fresh_id("plan", case_id), Timestamp::now());
        Self::Plan { id, case_id: case_id.clone(), approved_at, plan: Box::new(plan), messages: BTreeMap::new() }
    }

    pub(crate) fn undoing(case_id: &CaseId, plan: PlanView) -> Self {
        let form = |form: Export| Some((form.word().to_owned(), written(form, &[], &plan).ok()?));
        let (id, messages) = (fresh_id("plan", case_id), Export::ALL.into_iter().filter_map(form).collect());
        Self::Plan { id, case_id: case_id.clone(), approved_at: Timestamp::now(), plan: Box::new(plan), messages }
    }

    pub(crate) fn notice(case_id: &CaseId, subject: &str, text: String) -> Self {
        Self::Notice { id: fresh_id("notice", case_id), case_id: case_id.clone(), subject: subject.to_owned(), text }
    }

    /// The same on each delivery. Within a kind, ids sort by time.
    pub fn id(&self) -> &str {
        let (Self::Plan { id, .. } | Self::Notice { id, .. }) = self;
        id
    }

    pub(super) fn key(&self) -> Key {
        Key::new(OUTBOX, self.id())
    }
}

fn fresh_id(kind: &str, case_id: &CaseId) -> String {
    format!("{kind}-{:017}-{case_id}", Timestamp::now().as_microsecond())
}

#[derive(Clone)]
pub struct Outbox {
    pub(super) table: Table,
}

impl Outbox {
    /// Notices first, then plans, from the first whose id is above `after`.
    pub async fn page(&self, after: &str, most: usize) -> Result<Vec<Outgoing>, Error> {
        let page = Document::page(&self.table, OUTBOX, after, most).await?;
        Ok(page.into_iter().map(|(_, outgoing)| outgoing).collect())
    }

    pub async fn notices(&self) -> Result<Vec<Outgoing>, Error> {
        Document::query(&self.table, OUTBOX, "notice-").await?.iter().map(Document::parse).collect()
    }

    /// The plans and notices of a case that have yet to be sent. They date from its lifetime.
    pub(super) async fn outgoing_of(&self, case: &Summary) -> Result<Vec<Key>, Error> {
        let (id, mut keys) = (case.case_id.to_string(), Vec::new());
        for kind in ["notice", "plan"] {
            let place = |at: Timestamp, skew: i64| format!("{kind}-{:017}", at.as_microsecond() + skew);
            let (mut after, last) =
                (place(case.received_at, -SKEW_MICROSECONDS), place(case.updated_at, SKEW_MICROSECONDS));
            while after < last {
                let page = self.table.page(OUTBOX, &after, PAGE).await?;
                let page: Vec<Key> = page.iter().map(Key::of).collect::<Result<_, _>>()?;
                after.clone_from(page.get(PAGE - 1).map_or(&last, |key| &key.sk));
                keys.extend(page.into_iter().filter(|key| key.sk.starts_with(kind) && key.sk.contains(&id)));
            }
        }
        Ok(keys)
    }

    pub async fn sent(&self, id: &str) -> Result<(), Error> {
        Document::delete(&self.table, &Key::new(OUTBOX, id)).await
    }
}
