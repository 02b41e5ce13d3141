//! The end of personal data. Each record stays in its place with the names and words taken out, so the trail holds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::case::{
    CLOSURE, Case, DECISION, EVENT, OPENED, OUTSIDE, PART, ROUTE, UNDO, carried_out_name, checkpoint_name,
};
use super::case_record::{CaseRecords, act_key};
use super::log::{Checkpoint, entry_key};
use super::networks::Networks;
use super::outbox::Outbox;
use super::source::files_key;
use super::ticket_id::TicketId;
use super::{CaseEvent, CaseRecord, network_key};
use crate::Error;
use crate::run::{CaseId, ERASED};
use crate::table::document::Document;
use crate::table::{Key, Table, Write};

pub(super) const KEPT: &str = "room#kept";
/// In one sweep.
const MOST_ENTRIES_DELETED: usize = 200;

/// Something that holds personal data. A network does, in its rosters and remarks.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Case(CaseId),
    Network(String),
    /// An entry of the network's log.
    Change(String),
    Ticket(TicketId),
    /// For the next shift.
    Note(String),
    /// The checkpoint that serves from `first`, and the entries of the log that follow it.
    Log {
        first: u64,
        after: u64,
        last: u64,
    },
}

pub(super) fn retired_key(version: &str) -> Key {
    Key { sk: "retired".to_owned(), ..network_key(version) }
}

fn place(since: Timestamp) -> String {
    format!("{:017}", since.as_microsecond())
}

impl Kept {
    fn key(&self, since: Timestamp) -> Key {
        match self {
            Self::Case(id) => Key::new(KEPT, format!("{}-{id}", place(since))),
            Self::Ticket(id) => Key::new(KEPT, format!("{}-{id}", place(since))),
            Self::Log { last, .. } => Key::new(KEPT, format!("{}-log-{last}", place(since))),
            Self::Network(name) | Self::Change(name) | Self::Note(name) => {
                Key::new(KEPT, format!("{}-{name}", place(since)))
            }
        }
    }

    pub async fn from(&self, table: &Table, since: Timestamp) -> Result<Write, Error> {
        Document::of(self)?.putting(table, &self.key(since)).await
    }
}

impl CaseEvent {
    pub(super) fn erase(&mut self) {
        self.by.iter_mut().chain(self.words.values_mut()).for_each(|text| ERASED.clone_into(text));
    }
}

#[derive(Clone)]
pub struct Retention {
    pub(super) table: Table,
    pub(super) networks: Networks,
    pub(super) records: CaseRecords,
    pub(super) outbox: Outbox,
    pub(super) erasures: Arc<AtomicU64>,
}

impl Retention {
    /// How many this process has made, for a store in a file to know when it must rid that of the old words.
    pub fn erasures(&self) -> u64 {
        self.erasures.load(Ordering::SeqCst)
    }

    pub fn count_erasure(&self) {
        self.erasures.fetch_add(1, Ordering::SeqCst);
    }

    /// Up to `most` of the things kept since before `cutoff`, each with its name for [`Self::forget`].
    pub(crate) async fn kept_before(&self, cutoff: Timestamp, most: usize) -> Result<Vec<(String, Kept)>, Error> {
        let mut page = Document::page(&self.table, KEPT, "", most).await?;
        page.retain(|(name, _)| *name < place(cutoff));
        Ok(page)
    }

    pub(crate) async fn forget(&self, name: &str) -> Result<(), Error> {
        self.table.delete(&Key::new(KEPT, name)).await
    }

    /// Deletes a network, unless new cases have used it since `cutoff`. Then its period runs from when they last did.
    pub(crate) async fn retire_network(&self, version: &str, cutoff: Timestamp) -> Result<(), Error> {
        let (live, last) = (self.networks.live().await?, Checkpoint::before(&self.table, None).await?);
        let base = match &live {
            Some(live) => self.networks.base_of(live).await?,
            None => None,
        };
        let used = match [base, last.map(|(_, checkpoint)| checkpoint.network)].contains(&Some(version.to_owned())) {
            true => Some(Timestamp::now().max(cutoff)),
            false => Document::read(&self.table, &retired_key(version)).await?.map(|at| at.parse()).transpose()?,
        };
        if let Some(used) = used.filter(|used| *used >= cutoff) {
            let again = Kept::Network(version.to_owned());
            return Document::of(&again)?.write(&self.table, &again.key(used)).await;
        }
        Document::delete(&self.table, &network_key(version)).await?;
        Document::delete(&self.table, &files_key(version)).await?;
        self.networks.forget_versions().await;
        self.count_erasure();
        self.table.delete(&retired_key(version)).await
    }

    /// Says whether all of it is gone.
    pub(crate) async fn retire_log(&self, first: u64, after: u64, last: u64) -> Result<bool, Error> {
        self.table.delete(&Checkpoint::key(first)).await?;
        let mut partitions = Vec::from_iter((after + 1..=last).map(|place| entry_key(place).pk));
        partitions.dedup();
        for partition in partitions {
            let page = self.table.page(&partition, &entry_key(after).sk, MOST_ENTRIES_DELETED).await?;
            let mut keys: Vec<Key> = page.iter().map(Key::of).collect::<Result<_, _>>()?;
            keys.retain(|key| key.sk <= entry_key(last).sk);
            for key in &keys {
                Document::delete(&self.table, key).await?;
                self.count_erasure();
            }
            if keys.len() == MOST_ENTRIES_DELETED {
                return Ok(false);
            }
        }
        self.networks.forget_versions().await;
        Ok(true)
    }

    pub(crate) async fn erase(&self, record: &CaseRecord) -> Result<(), Error> {
        let table = &self.table;
        for (number, mut act) in (1..).zip(self.records.events(record.id()).await?) {
            act.erase();
            Document::of(&act)?.write(table, &act_key(record.id(), number)).await?;
        }
        for revision in 1..=record.summary.revision {
            let case = Case::new(table.clone(), record.id().run(revision));
            Document::of(&case.received().await?.without_words())?.overwrite(table, &case.key(EVENT)).await?;
            let checkpoints: Vec<String> = case.checkpoints(None).await?.iter().map(checkpoint_name).collect();
            for key in checkpoints
                .into_iter()
                .chain([OPENED, ROUTE, DECISION, CLOSURE].map(String::from))
                .chain([PART, UNDO, OUTSIDE].map(carried_out_name))
                .map(|name| case.key(&name))
            {
                blank_at(table, &key).await?;
            }
        }
        for key in self.outbox.outgoing_of(&record.summary).await? {
            blank_at(table, &key).await?;
        }
        self.forget_origins(&Case::new(table.clone(), record.id().clone())).await?;
        self.count_erasure();
        Ok(())
    }
}

async fn blank_at(table: &Table, key: &Key) -> Result<(), Error> {
    let Some(document) = Document::read(table, key).await? else { return Ok(()) };
    let before: Value = document.parse()?;
    let mut after = before.clone();
    blank(&mut after);
    if after == before { Ok(()) } else { Document::of(&after)?.overwrite(table, key).await }
}

/// A question may quote the report, a remark may be about a person, and a model may quote or retell a remark.
fn blank(value: &mut Value) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(blank),
        Value::String(text) if text.contains('“') => {
            let unquoted: Vec<&str> = text.split(['“', '”']).step_by(2).collect();
            *text = unquoted.join(ERASED);
        }
        Value::Object(fields) => {
            for (name, value) in fields {
                match (name.as_str(), value) {
                    (
                        "question" | "quote" | "remarks" | "comment" | "brief" | "stance_reason" | "payer",
                        text @ Value::String(_),
                    ) => {
                        *text = ERASED.into();
                    }
                    ("left_out", Value::Array(words)) => words.fill(ERASED.into()),
                    ("stance", Value::Array(stance)) => stance.iter_mut().skip(1).for_each(|it| *it = ERASED.into()),
                    ("remarks", Value::Array(remarks)) => {
                        remarks
                            .iter_mut()
                            .filter_map(|remark| remark.get_mut("text"))
                            .for_each(|it| *it = ERASED.into());
                    }
                    (_, value) => blank(value),
                }
            }
        }
        _ => {}
    }
}
