//! What one shift writes for the next, and who has read it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::words::digest;

use super::{Kept, Retention, Store};
use crate::Error;
use crate::table::{Document, Key, Table, Turns};

const NOTES: &str = "room#handover";
const LONGEST_NOTE: usize = 4000;
const LONGEST_ID_BYTES: usize = 100;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "HandoverNote")]
pub struct Note {
    pub id: String,
    by: String,
    #[schemars(with = "String")]
    at: Timestamp,
    text: String,
    /// One for each person, oldest first.
    acknowledgements: Vec<Acknowledgement>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Acknowledgement {
    by: String,
    #[schemars(with = "String")]
    at: Timestamp,
}

pub struct Handover<'a> {
    table: &'a Table,
}

impl<'a> Handover<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { table: &store.table }
    }

    pub async fn write(&self, who: &str, text: &str) -> Result<Note, Error> {
        let (at, text) = (Timestamp::now(), text.trim().to_owned());
        if !(1..=LONGEST_NOTE).contains(&text.chars().count()) {
            return Err(Error::BadRequest(format!("a note must have from 1 to {LONGEST_NOTE} characters")));
        }
        // The newest sorts first.
        let id = format!("{:019}-{}", i64::MAX - at.as_microsecond(), digest(format!("{at} {who}").as_bytes()));
        let note = Note { id: id.clone(), by: who.to_owned(), at, text, acknowledgements: Vec::new() };
        let written = Document::of(&note)?.putting(self.table, &Key::new(NOTES, &id)).await?;
        match self.table.transact(vec![written, Kept::Note(id).from(self.table, at).await?]).await? {
            true => Ok(note),
            false => Err(Error::StoreUnavailable("the table did not take the note".to_owned())),
        }
    }

    /// Newest first, each with its cursor.
    pub async fn notes(&self, after: &str, most: usize) -> Result<Vec<(String, Note)>, Error> {
        Document::page(self.table, NOTES, after, most).await
    }

    /// A person's first acknowledgement stands.
    pub async fn acknowledge(&self, id: &str, who: &str) -> Result<Note, Error> {
        let missing = || Error::NotFound("there is no such note".to_owned());
        if !(1..=LONGEST_ID_BYTES).contains(&id.len()) {
            return Err(missing());
        }
        let (key, mut turns) = (Key::new(NOTES, id), Turns::default());
        loop {
            let stored = Document::read(self.table, &key).await?.ok_or_else(missing)?;
            let mut note: Note = stored.parse()?;
            if note.acknowledgements.iter().any(|it| it.by == who) {
                return Ok(note);
            }
            note.acknowledgements.push(Acknowledgement { by: who.to_owned(), at: Timestamp::now() });
            if self.table.transact(vec![Document::of(&note)?.replacing(self.table, &key, Some(&stored)).await?]).await?
            {
                return Ok(note);
            }
            turns.wait().await?;
        }
    }
}

impl Retention {
    /// A note is all words and names, so nothing of it stays.
    pub(crate) async fn erase_note(&self, id: &str) -> Result<(), Error> {
        self.table.delete(&Key::new(NOTES, id)).await.map(|()| self.count_erasure())
    }
}
