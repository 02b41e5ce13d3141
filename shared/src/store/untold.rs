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
    /// The number of the act, for any but the first that a case has to tell.
    #[serde(default)]
    pub act: Option<u32>,
}

impl Untold {
    pub fn key(&self) -> Key {
        Key::new(UNTOLD, self.name())
    }

    pub fn name(&self) -> String {
        self.act.map_or_else(|| self.case_id.to_string(), |act| format!("{}#{act:06}", self.case_id))
    }

    /// For the approval's own transaction, so that no plan is applied without it.
    pub async fn write(&self, table: &Table) -> Result<Write, Error> {
        Document::of(self)?.putting(table, &self.key()).await
    }
}
