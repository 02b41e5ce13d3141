//! Where a question's words lie. A text that the front door hands over stays in its session too, and erasing the case or
//! the ticket must find it there.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiers::Payer;

use super::erasure::Retention;
use super::{RunStore, Store};
use crate::Error;
use crate::table::{Document, Key};

pub const ASKED: &str = "asked";
pub const OPENED: &str = "opened";
pub const ANSWER: &str = "answer";
pub const STEP: &str = "step#";

pub fn session_partition(owner: &Payer) -> String {
    format!("session#{}", owner.id())
}

pub fn session_key(owner: &Payer, session: &str, at: Timestamp) -> Key {
    Key::new(session_partition(owner), format!("{session}#{:019}", i64::MAX - at.as_microsecond()))
}

pub const ORIGIN: &str = "origin#";

#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub question_id: String,
    pub owner: Payer,
    pub session: String,
    pub at: Timestamp,
    pub expires_at: Timestamp,
}

impl Store {
    pub fn question(&self, id: &str) -> RunStore {
        self.run_store("question", id)
    }
}

impl Retention {
    /// Removes the words and the rows. The audit trail holds neither.
    pub async fn forget_question(&self, id: &str) -> Result<(), Error> {
        let run = |kind: &str| RunStore::new(self.table.clone(), kind, id.to_owned());
        let steps = self.table.query(&run("analysis").partition, STEP).await?;
        let own = [ANSWER, OPENED, ASKED].map(|name| Ok(run("question").key(name)));
        for key in steps.iter().map(Key::of).chain(own).collect::<Result<Vec<Key>, Error>>()? {
            Document::delete(&self.table, &key).await?;
        }
        Ok(())
    }

    /// Forgets the questions that opened a case or a ticket. The table deletes those that have expired.
    pub async fn forget_origins(&self, opened: &RunStore) -> Result<(), Error> {
        for origin in Document::query(&self.table, &opened.partition, ORIGIN).await? {
            let Origin { question_id, owner, session, at, expires_at } = origin.parse()?;
            if Timestamp::now() < expires_at {
                self.forget_question(&question_id).await?;
                Document::delete(&self.table, &session_key(&owner, &session, at)).await?;
            }
        }
        Ok(())
    }
}
