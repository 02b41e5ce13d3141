//! Networks and cases, as documents in the table.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `network#DIGEST` | `network` | An upload or a snapshot, which never changes |
//! | `network#DIGEST#files` | `files` | An upload's files, without passengers' names |
//! | `network#log#N` | by place | A thousand entries of the log of changes |
//! | `network#checkpoints` | latest first | The places from which a stored network serves |
//! | `network` | `source` | Which files `serve` last loaded |
//! | `network` | `current`, `updated` | Where formats 1 and 2 left off |
//! | `case#RUN` | one for each step | See [`Case`] |
//! | `room#ID` | `docket`, `act#N` | Where a case stands, and what was done to it |
//! | `room#open`, `room#all` | one for each case | Copies of the records, for lists |
//! | `room#closed` | `latest` | Something new whenever a case closes, for the search |
//! | `room#standing` | one for each case | Its disruptions, while they stand |
//! | `room#outbox` | by time | Plans and notices that have yet to be sent |
//! | `room#network` | newest first | Who changed the network |
//! | `room#handover` | newest first | Notes for the next shift |
//! | `room#kept` | by time | What the retention period will end |

mod amending;
mod case;
mod case_record;
mod effort;
mod entry;
mod erasure;
mod handover;
mod log;
mod network_log;
mod networks;
mod outbox;
pub mod questions;
mod run_store;
mod source;
mod tasks;
mod ticket_id;
mod untold;

use std::sync::Arc;

pub use self::amending::{Amending, Seen};
pub use self::case::{Case, OUTSIDE, PART, UNDO};
use self::case_record::CaseRecords;
pub(crate) use self::case_record::{CaseEvent, MOST_REVISIONS, Price};
pub use self::case_record::{CaseRecord, Standing, Summary, Trouble};
pub(crate) use self::entry::Entry;
pub use self::erasure::Kept;
use self::erasure::Retention;
pub use self::handover::{Handover, Note};
pub use self::log::Live;
pub(crate) use self::log::{Change, LogEntry, Pen, Present, Troubles, Writer, parts_of};
use self::networks::network_key;
pub(crate) use self::networks::{Networks, situation_on};
use self::outbox::Outbox;
pub use self::outbox::Outgoing;
pub use self::run_store::RunStore;
pub use self::ticket_id::TicketId;
pub use self::untold::{UNTOLD, Untold};
use crate::controls::{AnswerCache, ControlStore};
use crate::run::CaseId;
pub use crate::run::ERASED;
use crate::shelf::Shelf;
use crate::table::Table;

/// One process's way to the table, subject by subject.
#[derive(Clone)]
pub struct Store {
    pub table: Table,
    pub networks: Networks,
    pub records: CaseRecords,
    pub outbox: Outbox,
    pub retention: Retention,
    pub controls: ControlStore,
    pub cache: AnswerCache,
    pub(crate) shelf: Shelf,
}

impl Store {
    pub fn new(table: Table) -> Self {
        let (networks, cache) = (Networks::new(table.clone()), AnswerCache::new(table.clone()));
        let records = CaseRecords { table: table.clone(), networks: networks.clone() };
        let outbox = Outbox { table: table.clone() };
        let retention = Retention {
            table: table.clone(),
            networks: networks.clone(),
            records: records.clone(),
            outbox: outbox.clone(),
            erasures: Arc::default(),
        };
        let controls = ControlStore { table: table.clone(), cache: cache.clone() };
        Self { table, networks, records, outbox, retention, controls, cache, shelf: Shelf::default() }
    }

    pub fn case(&self, id: &CaseId) -> Case {
        Case::new(self.table.clone(), id.clone())
    }

    /// Its partition is `KIND#ID`.
    pub fn run_store(&self, kind: &str, id: &str) -> RunStore {
        RunStore::new(self.table.clone(), kind, id.to_owned())
    }
}
