//! What an approval leaves for the desk to tell passengers.

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::run::CaseId;
use crate::table::{Document, Key, Table, Write};

pub const UNTOLD: &str = "desk#recoveries";

/// The bookings that are still to be told of a case's plan.
#[derive(Serialize, Deserialize)]
pub struct Untold {
    pub case_id: CaseId,
    pub bookings: Vec<String>,
}

impl Untold {
    pub fn key(&self) -> Key {
        Key::new(UNTOLD, self.case_id.to_string())
    }

    /// For the approval's own transaction, so that no plan is applied without it.
    pub async fn write(&self, table: &Table) -> Result<Write, Error> {
        Document::of(self)?.putting(table, &self.key()).await
    }
}
