//! The log of changes: messages, reports, decisions and uploads, each at the next free place. The operation is what
//! they make of the last upload, so a change costs what it changes, and a process reads only the entries that it lacks.

mod checkpoint;
mod pen;
mod tip;

use std::collections::BTreeSet;

use jiff::Timestamp;
use model::network::Delta;
use model::time::Time;
use serde::{Deserialize, Serialize};

pub(super) use self::checkpoint::Checkpoint;
pub(crate) use self::pen::{Change, Pen, Present, Writer};
pub use self::tip::Live;
pub(crate) use self::tip::Troubles;
pub(super) use self::tip::{GRACE, Tip};
use super::case_record::Standing;
use crate::Error;
use crate::table::{Document, Key, Table};

/// So that no key holds much.
const IN_A_PARTITION: u64 = 1000;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LogEntry {
    /// A stored network that takes the place of the one before. `delta` then lays the decisions over it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<String>,
    #[serde(skip_serializing_if = "Delta::is_empty")]
    pub delta: Delta,
    /// A case's disruptions from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    /// The legs, aircraft, crew and airports that it is about.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub subjects: BTreeSet<String>,
    /// Set if it is news from the airline, which an approval is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<Timestamp>,
    /// The operation's time, if its event gave that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<Time>,
    /// Until then, the next place is kept for the writer of this entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<Timestamp>,
}

pub(super) fn entry_key(place: u64) -> Key {
    Key::new(format!("network#log#{}", place / IN_A_PARTITION), format!("{place:015}"))
}

/// Those after one place and up to another, or to the end of a partition if that comes first.
async fn page(table: &Table, after: u64, until: u64) -> Result<Vec<LogEntry>, Error> {
    let most = (until - after).min(IN_A_PARTITION - (after + 1) % IN_A_PARTITION) as usize;
    let page = Document::page(table, &entry_key(after + 1).pk, &entry_key(after).sk, most).await?;
    // A query is no snapshot, and may show an entry without the one before it.
    let in_order = page.into_iter().zip(after + 1..).take_while(|((name, _), place)| *name == entry_key(*place).sk);
    Ok(in_order.map(|((_, entry), _)| entry).collect())
}

/// Those after one place, up to another or to the end of the log.
pub(super) async fn entries(table: &Table, after: u64, until: u64) -> Result<Vec<LogEntry>, Error> {
    let mut entries = Vec::new();
    loop {
        let page = page(table, after + entries.len() as u64, until).await?;
        let is_empty = page.is_empty();
        entries.extend(page);
        let last = after + entries.len() as u64;
        if is_empty || last == until || !(last + 1).is_multiple_of(IN_A_PARTITION) {
            return Ok(entries);
        }
    }
}

/// A stored network's digest, and the place of the last entry that changed it, if one has.
pub(crate) fn parts_of(version: &str) -> Option<(&str, Option<u64>)> {
    let (digest, place) = version.split_once('-').map_or((version, None), |(digest, place)| (digest, Some(place)));
    let place =
        place.map(|place| place.parse().ok().filter(|number: &u64| number.to_string() == place && place.len() < 16));
    let is_digest = digest.len() == 24 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_digest && place != Some(None)).then(|| (digest, place.flatten()))
}
