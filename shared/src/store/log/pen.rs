//! The right to write the log's next entry. Within a process, messages take turns and leave the pen to anyone else who
//! wants it. Between processes, a person who loses a race takes the floor, and the rest wait.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use model::network::{Delta, Network};
use recovery::feed::Directory;
use tokio::sync::MutexGuard;

use super::tip::{Live, Troubles};
use super::{LogEntry, entry_key};
use crate::Error;
use crate::store::networks::Networks;
use crate::table::{Document, Turns, Write};

/// Longer than the check of an approval, and well inside the time that a request has.
const LONGEST_FLOOR: SignedDuration = SignedDuration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    Feed,
    /// A run or the sweep.
    Service,
    Person,
}

pub(crate) struct Pen<'a> {
    networks: &'a Networks,
    writer: Writer,
    turns: Turns,
    /// The place of the entry with which it took the floor.
    floor: Option<u64>,
    /// It may go by what the process knows, since a write that is out of date only fails.
    is_hopeful: bool,
    _held: (Option<MutexGuard<'a, ()>>, MutexGuard<'a, ()>),
}

/// The operation at the end of the log.
pub(crate) struct Present {
    pub live: Live,
    pub network: Arc<Network>,
    pub directory: Arc<OnceLock<Directory>>,
    pub troubles: Arc<Troubles>,
}

/// An entry, for the place after the one that its writer saw.
pub(crate) struct Change {
    pub entry: LogEntry,
    seen: Live,
    result: Option<Arc<Network>>,
}

impl Change {
    pub fn after(seen: &Live, entry: LogEntry) -> Self {
        Self { entry, seen: seen.clone(), result: None }
    }

    /// With the network that the entry gives, which then need not be worked out again.
    pub fn giving(self, result: Arc<Network>) -> Self {
        Self { result: Some(result), ..self }
    }

    /// It compares two whole networks, so it is no work for an async thread.
    pub fn between(seen: &Live, old: &Network, new: Network) -> Self {
        let delta = Delta::between(old, &new);
        Self::after(seen, LogEntry { subjects: delta.subjects(&new), delta, ..LogEntry::default() })
            .giving(Arc::new(new))
    }

    /// The operation once it is made.
    pub fn outcome(&self) -> Live {
        let mut live = self.seen.clone();
        live.advance(&self.entry);
        live
    }
}

impl Networks {
    pub(crate) async fn pen(&self, writer: Writer) -> Pen<'_> {
        let turn = if writer == Writer::Feed { Some(self.feed.lock().await) } else { None };
        let _held = (turn, self.pen.lock().await);
        Pen { networks: self, writer, turns: Turns::default(), floor: None, is_hopeful: false, _held }
    }

    /// Makes the change and the other writes, or none of them, and says which.
    pub(crate) async fn append(&self, change: Change, mut writes: Vec<Write>) -> Result<bool, Error> {
        let Change { entry, seen, result } = change;
        writes.push(Document::of(&entry)?.replacing(&self.table, &entry_key(seen.place + 1), None).await?);
        let is_made = self.table.transact(writes).await?;
        let mut tip = self.tip.lock().await;
        if is_made && tip.live.place == seen.place {
            tip.absorb(entry, result);
        }
        Ok(is_made)
    }
}

impl Pen<'_> {
    /// For a process that is the table's only writer, which then reads nothing before it writes.
    pub fn hopeful(self, is_hopeful: bool) -> Self {
        Self { is_hopeful, ..self }
    }

    /// Once nobody else has the floor.
    pub async fn live(&mut self) -> Result<Live, Error> {
        let patience = Timestamp::now() + LONGEST_FLOOR;
        loop {
            let mut tip = self.networks.tip.lock().await;
            if !(std::mem::take(&mut self.is_hopeful) && tip.is_known()) {
                tip.catch_up(&self.networks.table).await?;
            }
            let is_free = tip.live.floor.is_none_or(|until| until.min(patience) < Timestamp::now());
            if is_free || self.floor == Some(tip.live.place) {
                return Ok(tip.live.clone());
            }
            drop(tip);
            tokio::time::sleep(PAUSE).await;
        }
    }

    /// `None` if there is no network yet.
    pub async fn read(&mut self) -> Result<Option<Present>, Error> {
        loop {
            let live = self.live().await?;
            if live.version.is_empty() {
                return Ok(None);
            }
            let mut tip = self.networks.tip.lock().await;
            let troubles = tip.troubles(&self.networks.table).await?;
            if let Some(network) = tip.network.clone().filter(|_| tip.live.place == live.place) {
                return Ok(Some(Present { live, network, directory: tip.directory.clone(), troubles }));
            }
            let version = tip.live.version.clone();
            drop(tip);
            self.networks.get(&version).await?;
        }
    }

    pub async fn loaded(&mut self) -> Result<Present, Error> {
        self.read().await?.ok_or_else(Networks::none)
    }

    /// After a write that another came before.
    pub async fn lost(&mut self) -> Result<(), Error> {
        self.turns.wait().await?;
        while self.writer == Writer::Person {
            let live = self.live().await?;
            let floor = LogEntry { floor: Some(Timestamp::now() + LONGEST_FLOOR), ..LogEntry::default() };
            if self.floor == Some(live.place) || self.networks.append(Change::after(&live, floor), Vec::new()).await? {
                self.floor = Some(live.place + u64::from(self.floor != Some(live.place)));
                break;
            }
            self.turns.count()?;
        }
        Ok(())
    }

    /// Gives up a floor that no entry has followed. Otherwise it lapses by itself, and only delays the feed.
    pub async fn put_down(self) {
        let live = self.networks.tip.lock().await.live.clone();
        if self.floor == Some(live.place)
            && let Err(error) = self.networks.append(Change::after(&live, LogEntry::default()), Vec::new()).await
        {
            tracing::warn!(%error, "the floor was left to lapse");
        }
    }
}
