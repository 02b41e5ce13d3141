//! Where a case stands across its revisions, and what has been done to it. A record holds no personal data.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use model::reported::Reported;
use model::time::Time;
use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::networks::Networks;
use crate::Error;
use crate::run::{Approved, CaseId, Received};
use crate::table::document::Document;
use crate::table::{Key, Table};

pub(super) const STANDING: &str = "room#standing";

pub(super) const OPEN: &str = "room#open";
pub(super) const ALL: &str = "room#all";
const ACT: &str = "act#";
pub(crate) const MOST_REVISIONS: u32 = 100;
/// A longer line of cases that became part of the next is taken for a circle.
const LONGEST_SUCCESSION: usize = 100;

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
    /// Of the first option, and its mean if the trouble has no known end.
    pub cost: Option<Price>,
    /// The case that this one has become part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub superseded_by: Option<CaseId>,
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
    /// All of the current revision's event is messages that stand already.
    #[serde(default)]
    pub has_nothing_unread: bool,
    /// News began the current revision, and nobody who was looking at the case.
    #[serde(default)]
    pub is_overtaken: bool,
    /// Only a harmless message, which no list shows.
    #[serde(default)]
    pub is_receipt: bool,
    /// Passengers have been told of one of its decisions.
    #[serde(default)]
    pub has_told: bool,
    /// The place in the log at which the current revision was opened.
    #[serde(default)]
    pub seen: Option<u64>,
    /// The cases that have become part of it. Their reports stay their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub joined: Vec<CaseId>,
    /// The aircraft and crew that its best option gives other legs.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub borrows: BTreeSet<String>,
    /// Those that have not been undone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub approvals: Vec<Approved>,
    /// A receipt's event, which must be stored for good before its first act.
    #[serde(skip)]
    pub(crate) lapsing: Option<Box<Received>>,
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
        let (headline, deadline, decide_by, tier, options, cost, superseded_by) = Default::default();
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
            superseded_by,
        };
        let (expires_at, read, answers, warned, acts, ending, stored) = Default::default();
        let (has_nothing_unread, is_overtaken, is_receipt, has_told, seen, joined, borrows, approvals, lapsing) =
            Default::default();
        Self {
            summary,
            started_at: at,
            expires_at,
            read,
            answers,
            warned,
            acts,
            ending,
            has_nothing_unread,
            is_overtaken,
            is_receipt,
            has_told,
            seen,
            joined,
            borrows,
            approvals,
            lapsing,
            stored,
        }
    }

    pub(crate) fn can_be_revised(&self) -> bool {
        self.summary.revision < MOST_REVISIONS
    }

    /// Makes it the record of its next revision.
    pub(crate) fn run_again(&mut self, has_nothing_unread: bool, is_overtaken: bool) {
        let summary = &mut self.summary;
        (summary.status, summary.revision, summary.options) = (Status::Running, summary.revision + 1, 0);
        (summary.deadline, summary.decide_by, summary.cost, summary.tier, summary.superseded_by) = Default::default();
        (self.expires_at, self.ending, self.read, self.warned, self.is_receipt, self.seen, self.borrows) =
            Default::default();
        (self.started_at, self.has_nothing_unread, self.is_overtaken) =
            (Timestamp::now(), has_nothing_unread, is_overtaken);
    }

    pub(crate) fn join(&mut self, others: &[CaseId]) {
        for other in others {
            if other != self.id() && !self.joined.contains(other) {
                self.joined.push(other.clone());
            }
        }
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
    pub async fn get(&self, id: &CaseId) -> Result<Option<CaseRecord>, Error> {
        let document = Document::read(&self.table, &record_key(id)).await?;
        document.map(|document| Ok(CaseRecord { stored: Some(document.clone()), ..document.parse()? })).transpose()
    }

    /// The case, or the one that it has become part of.
    pub(crate) async fn successor(&self, id: &CaseId) -> Result<Option<CaseRecord>, Error> {
        let mut record = self.get(id).await?;
        for _ in 0..LONGEST_SUCCESSION {
            let Some(next) = record.as_ref().and_then(|record| record.summary.superseded_by.clone()) else { break };
            record = self.get(&next).await?;
        }
        Ok(record)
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
        Ok(self.networks.live_with_standing().await?.1)
    }
}

/// One case's disruptions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Standing {
    pub case_id: CaseId,
    pub since: Timestamp,
    pub reports: Vec<Reported>,
    /// The legs, aircraft and crew in its trouble, by name, so that news of them finds it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub reach: BTreeSet<String>,
}

/// What is to stand of a case.
#[derive(Clone, Default)]
pub struct Trouble {
    pub reports: Vec<Reported>,
    pub reach: BTreeSet<String>,
}

impl Standing {
    pub(crate) fn is_empty(&self) -> bool {
        self.reports.is_empty() && self.reach.is_empty()
    }

    pub(crate) fn subjects(&self) -> impl Iterator<Item = String> {
        self.reports.iter().flat_map(Reported::subjects).map(str::to_owned).chain(self.reach.iter().cloned())
    }
}

pub(super) fn standing_key(id: &CaseId) -> Key {
    Key::new(STANDING, id.to_string())
}
