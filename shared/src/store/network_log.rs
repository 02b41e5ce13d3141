//! Who changed the network by hand. Approvals and messages are in their own cases' trails.

use super::networks::Networks;
use super::{CaseEvent, Kept, Retention};
use crate::Error;
use crate::table::document::Document;
use crate::table::{Key, Write};

const LOG: &str = "room#network";

impl Networks {
    /// The writes that log `act`, if there is one, as having made `version`.
    pub(super) async fn logging(&self, act: Option<&CaseEvent>, version: &str) -> Result<Vec<Write>, Error> {
        let Some(mut act) = act.cloned() else { return Ok(Vec::new()) };
        act.details["version"] = version.into();
        let (table, document) = (&self.table, Document::of(&act)?);
        let name = format!("{:019}-{}", i64::MAX - act.at.as_microsecond(), document.digest());
        let (key, kept) = (Key::new(LOG, &name), Kept::Change(name));
        Ok(vec![document.putting(table, &key).await?, kept.from(table, act.at).await?])
    }

    pub(crate) async fn changes(&self, after: &str, most: usize) -> Result<Vec<(String, CaseEvent)>, Error> {
        Document::page(&self.table, LOG, after, most).await
    }
}

impl Retention {
    pub(crate) async fn erase_change(&self, name: &str) -> Result<(), Error> {
        let key = Key::new(LOG, name);
        let Some(document) = Document::read(&self.table, &key).await? else { return Ok(()) };
        let mut act: CaseEvent = document.parse()?;
        act.erase();
        Document::of(&act)?.overwrite(&self.table, &key).await.map(|()| self.count_erasure())
    }
}
