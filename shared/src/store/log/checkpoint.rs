//! Places in the log at which a network is stored whole, so that no read starts further back: each upload, and a
//! snapshot now and then.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::tip::Live;
use crate::Error;
use crate::table::{Document, Key, Table, Write};

const CHECKPOINTS: &str = "network#checkpoints";
const LAST_PLACE: u64 = 999_999_999_999_999;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::store) struct Checkpoint {
    /// The digest of the network to which the entries after `live` are applied.
    pub network: String,
    pub live: Live,
    pub at: Timestamp,
}

impl Checkpoint {
    /// The latest comes first.
    pub fn key(from: u64) -> Key {
        Key::new(CHECKPOINTS, format!("{:015}", LAST_PLACE - from))
    }

    /// For the versions from this place on.
    pub async fn write(&self, table: &Table, from: u64) -> Result<Write, Error> {
        Document::of(self)?.putting(table, &Self::key(from)).await
    }

    /// The last that serves a place, or the end of the log, with the first place that it serves.
    pub async fn before(table: &Table, place: Option<u64>) -> Result<Option<(u64, Self)>, Error> {
        let after = place.map(|place| Self::key((place + 1).min(LAST_PLACE)).sk).unwrap_or_default();
        match Document::page::<Self>(table, CHECKPOINTS, &after, 1).await?.pop() {
            Some((name, checkpoint)) => Ok(Some((LAST_PLACE - name.parse().unwrap_or(LAST_PLACE), checkpoint))),
            None => Ok(Self::without_log(table).await?.map(|checkpoint| (0, checkpoint))),
        }
    }

    /// Formats 1 and 2 stored every version whole, and named the current one. The log goes on from that.
    async fn without_log(table: &Table) -> Result<Option<Self>, Error> {
        let keys = ["current", "updated"].map(|name| Key::new("network", name));
        let [Some(current), updated] = Document::read_each(table, keys).await? else { return Ok(None) };
        let (network, updated_at): (String, _) = (current.parse()?, updated.map(|at| at.parse()).transpose()?);
        let live = Live { version: network.clone(), updated_at, ..Live::default() };
        Ok(Some(Self { network, live, at: updated_at.unwrap_or_default() }))
    }
}
