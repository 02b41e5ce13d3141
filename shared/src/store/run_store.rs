//! What one piece of work keeps, be it a case, a ticket or a question: documents, tasks and an audit trail.

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::audit::AuditEvent;
use crate::table::document::Document;
use crate::table::{Key, Table};

const AUDIT: &str = "audit#";

/// The first write to each document wins, and every writer gets back the value that stands. So a step can run twice,
/// and an agent that answers after its task has ended changes nothing.
#[derive(Clone)]
pub struct RunStore {
    pub table: Table,
    pub partition: String,
    pub(super) correlation_id: String,
}

impl RunStore {
    pub(super) fn new(table: Table, kind: &str, id: String) -> Self {
        Self { table, partition: format!("{kind}#{id}"), correlation_id: id }
    }

    /// The table deletes whatever is written from now on, some time after `expiry`.
    pub fn until(self, expiry: Timestamp) -> Self {
        Self { table: self.table.until(expiry), ..self }
    }

    /// Adds what one step did to the audit trail, in one write. A step that runs twice is recorded twice.
    pub async fn record(&self, events: Vec<AuditEvent>) -> Result<(), Error> {
        if events.is_empty() {
            return Ok(());
        }
        let document = Document::of(&events)?;
        document.write(&self.table, &self.key(&format!("{AUDIT}{}", document.digest()))).await
    }

    /// All that [`Self::record`] was given, oldest first.
    pub async fn recorded(&self) -> Result<Vec<AuditEvent>, Error> {
        let mut events = Vec::new();
        for document in Document::query(&self.table, &self.partition, AUDIT).await? {
            events.extend(document.parse::<Vec<AuditEvent>>()?);
        }
        events.sort_by_key(|event| event.at);
        Ok(events)
    }

    pub async fn keep<T: Serialize + DeserializeOwned>(&self, name: &str, value: T) -> Result<T, Error> {
        if Document::of(&value)?.write_new(&self.table, &self.key(name)).await? {
            return Ok(value);
        }
        self.kept(name).await?.ok_or_else(|| Error::NotFound(format!("{} has no {name}", self.correlation_id)))
    }

    pub async fn kept<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Error> {
        self.read(name).await?.map(|document| document.parse()).transpose()
    }

    pub fn key(&self, name: &str) -> Key {
        Key::new(&self.partition, name)
    }

    pub async fn read(&self, name: &str) -> Result<Option<Document>, Error> {
        Document::read(&self.table, &self.key(name)).await
    }

    pub async fn read_each<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Document>; N], Error> {
        Document::read_each(&self.table, names.map(|name| self.key(name))).await
    }
}
