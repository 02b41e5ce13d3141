//! Where a case stands across its revisions, and what has been done to it. A record holds no personal data.

use std::collections::BTreeMap;

use jiff::Timestamp;
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::networks::Networks;
use crate::Error;
use crate::run::CaseId;
use crate::table::document::Document;
use crate::table::{Key, Table};

const STANDING: &str = "room#standing";

pub(super) const OPEN: &str = "room#open";
pub(super) const ALL: &str = "room#all";
const ACT: &str = "act#";

/// A case, as a list shows it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub case_id: CaseId,
    pub status: Status,
    pub revision: u32,
    /// What went wrong, once the report has been read.
    pub headline: String,
    #[schemars(with = "String")]
    pub received_at: Timestamp,
    #[schemars(with = "String")]
    pub updated_at: Timestamp,
    /// By the wall clock: when the first option lapses or the case expires, whichever is sooner.
    #[schemars(with = "Option<String>")]
    pub deadline: Option<Timestamp>,
    /// By the operation's clock.
    pub decide_by: Option<Time>,
    pub tier: Option<u8>,
    pub options: usize,
    /// Of the first option.
    pub cost: Option<Price>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Price {
    pub currency: String,
    pub total: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    pub summary: Summary,
    /// When the current revision was asked for.
    pub started_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    /// The current revision's disruptions are among those that stand.
    pub read: bool,
    /// Answers given since a report was last understood.
    pub answers: u8,
    pub warned: bool,
    pub acts: u32,
    /// The number of the act that closed the case.
    pub ending: Option<u32>,
    /// As read, for a write to prove that nobody came between.
    #[serde(skip)]
    pub(super) stored: Option<Document>,
}

/// Something done to a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseEvent {
    pub at: Timestamp,
    pub revision: u32,
    pub kind: String,
    /// `None` for the service itself. This and `words` are what erasure removes.
    pub by: Option<String>,
    pub words: BTreeMap<String, String>,
    pub details: Value,
}

impl CaseEvent {
    pub fn new(kind: &str, by: Option<&str>, details: Value) -> Self {
        let (by, words) = (by.map(str::to_owned), BTreeMap::new());
        Self { at: Timestamp::now(), revision: 0, kind: kind.to_owned(), by, words, details }
    }

    pub fn saying(mut self, field: &str, words: Option<&str>) -> Self {
        self.words.extend(words.map(|words| (field.to_owned(), words.to_owned())));
        self
    }
}

impl CaseRecord {
    pub fn new(case_id: CaseId, at: Timestamp) -> Self {
        let (headline, deadline, decide_by, tier, options, cost) = Default::default();
        let (status, revision, received_at, updated_at) = (Status::Running, 1, at, at);
        let summary = Summary {
            case_id,
            status,
            revision,
            headline,
            received_at,
            updated_at,
            deadline,
            decide_by,
            tier,
            options,
            cost,
        };
        let (expires_at, read, answers, warned, acts, ending, stored) = Default::default();
        Self { summary, started_at: at, expires_at, read, answers, warned, acts, ending, stored }
    }

    pub fn id(&self) -> &CaseId {
        &self.summary.case_id
    }

    pub fn run(&self) -> CaseId {
        self.id().run(self.summary.revision)
    }

    pub fn is_open(&self) -> bool {
        use Status::{AwaitingApproval, Escalated, NeedsClarification, Running};
        matches!(self.summary.status, Running | AwaitingApproval | NeedsClarification | Escalated)
    }

    /// Sorts the newest first.
    pub(super) fn place_in_all(&self) -> String {
        format!("{:019}-{}", i64::MAX - self.summary.received_at.as_microsecond(), self.id())
    }
}

fn partition(id: &CaseId) -> String {
    format!("room#{id}")
}

pub(super) fn record_key(id: &CaseId) -> Key {
    Key::new(partition(id), "docket")
}

/// Holds something new whenever a case closes or opens again.
pub(super) fn closed_key() -> Key {
    Key::new("room#closed", "latest")
}

pub(super) fn act_key(id: &CaseId, number: u32) -> Key {
    Key::new(partition(id), format!("{ACT}{number:06}"))
}

#[derive(Clone)]
pub struct CaseRecords {
    pub(super) table: Table,
    pub(super) networks: Networks,
}

impl CaseRecords {
    pub(crate) async fn get(&self, id: &CaseId) -> Result<Option<CaseRecord>, Error> {
        let document = Document::read(&self.table, &record_key(id)).await?;
        document.map(|document| Ok(CaseRecord { stored: Some(document.clone()), ..document.parse()? })).transpose()
    }

    /// Copies, which cannot be written back.
    pub(crate) async fn open(&self) -> Result<Vec<CaseRecord>, Error> {
        let page = Document::page(&self.table, OPEN, "", usize::MAX).await?;
        Ok(page.into_iter().map(|(_, record)| record).collect())
    }

    /// Newest first, each with the cursor that follows it.
    pub async fn page(&self, after: &str, most: usize) -> Result<Vec<(String, CaseRecord)>, Error> {
        Document::page(&self.table, ALL, after, most).await
    }

    /// In order; the first is number 1.
    pub(crate) async fn events(&self, id: &CaseId) -> Result<Vec<CaseEvent>, Error> {
        Document::query(&self.table, &partition(id), ACT).await?.iter().map(Document::parse).collect()
    }

    pub async fn event(&self, id: &CaseId, number: u32) -> Result<Option<CaseEvent>, Error> {
        Document::read(&self.table, &act_key(id, number)).await?.map(|act| act.parse()).transpose()
    }

    /// In the order in which they came.
    pub async fn standing(&self) -> Result<Vec<Standing>, Error> {
        let page = Document::page::<Standing>(&self.table, STANDING, "", usize::MAX).await?;
        let mut standing: Vec<Standing> = page.into_iter().map(|(_, standing)| standing).collect();
        standing.sort_by_key(|standing| standing.since);
        Ok(standing)
    }
}

/// One case's disruptions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    pub case_id: CaseId,
    pub since: Timestamp,
    pub reports: Vec<Reported>,
}

pub(super) fn standing_key(id: &CaseId) -> Key {
    Key::new(STANDING, id.to_string())
}
