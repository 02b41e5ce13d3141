//! Networks and cases, as documents in the table.
//!
//! | `pk` | `sk` | Holds |
//! | --- | --- | --- |
//! | `network` | `current` | The version that new cases use |
//! | `network#VERSION` | `network` | That network, which never changes |
//! | `network` | `updated` | When the airline last updated it |
//! | `network` | `source` | Which files `serve` last loaded |
//! | `network` | `floor` | Until when messages wait for an approval |
//! | `case#RUN` | one for each step | See [`Case`] |
//! | `room#ID` | `docket`, `act#N` | Where a case stands, and what was done to it |
//! | `room#open`, `room#all` | one for each case | Copies of the records, for lists |
//! | `room#closed` | `latest` | Something new whenever a case closes, for the search |
//! | `room#standing` | one for each case | Its disruptions, while they stand |
//! | `room#outbox` | by time | Plans and notices that have yet to be sent |
//! | `room#network` | newest first | Who changed the network |
//! | `room#kept` | by time | What the retention period will end |

mod case;
mod case_record;
mod effort;
mod entry;
mod erasure;
mod floor;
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

pub use self::case::Case;
use self::case_record::CaseRecords;
pub(crate) use self::case_record::{CaseEvent, Price};
pub use self::case_record::{CaseRecord, Standing, Summary};
pub(crate) use self::entry::Entry;
use self::erasure::Retention;
pub use self::erasure::{ERASED, Kept};
pub use self::networks::Live;
use self::networks::{Networks, network_key};
use self::outbox::Outbox;
pub use self::outbox::Outgoing;
pub use self::run_store::RunStore;
pub use self::source::Continuity;
pub use self::ticket_id::TicketId;
pub use self::untold::{UNTOLD, Untold};
use crate::controls::{AnswerCache, ControlStore};
use crate::run::CaseId;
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
