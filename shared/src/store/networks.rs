//! The networks, and which of them is current.

use std::sync::Arc;

use jiff::Timestamp;
use model::network::Network;
use model::situation::Situation;
use solver::supposing;
use tokio::sync::Mutex;

use super::CaseEvent;
use super::case_record::closed_key;
use super::erasure::{Kept, retired_key};
use crate::Error;
use crate::run::Opened;
use crate::runtime::compute;
use crate::table::document::Document;
use crate::table::{Key, Table, Turns, Write};

#[derive(Clone)]
pub struct Networks {
    pub(super) table: Table,
    /// The network last used. A version names its content, so this cannot go stale.
    cached: Arc<Mutex<Option<Versioned>>>,
    /// Held by a message while it changes the network. Racing, all but one would store a whole network for nothing.
    feed: Arc<Mutex<()>>,
}

#[derive(Clone)]
pub struct Live {
    pub version: String,
    /// An approval does not count, because it brings no news from the airline.
    pub updated_at: Option<Timestamp>,
    pointer: Document,
}

fn current_key() -> Key {
    Key::new("network", "current")
}

fn updated_key() -> Key {
    Key::new("network", "updated")
}

fn no_network() -> Error {
    Error::NotFound("there is no network yet; load one".to_owned())
}

impl Networks {
    pub(super) fn new(table: Table) -> Self {
        Self { table, cached: Arc::default(), feed: Arc::default() }
    }

    /// Makes this the network for new cases, and returns its version. Open cases keep theirs.
    pub async fn load(&self, network: Arc<Network>) -> Result<String, Error> {
        self.load_of(network, Timestamp::now()).await
    }

    /// For data that is known to be older than its loading.
    pub async fn load_of(&self, network: Arc<Network>, updated_at: Timestamp) -> Result<String, Error> {
        self.replace(network, updated_at, None).await
    }

    pub(crate) async fn replace(
        &self,
        network: Arc<Network>,
        updated_at: Timestamp,
        act: Option<CaseEvent>,
    ) -> Result<String, Error> {
        let mut turns = Turns::default();
        loop {
            let live = self.live().await?;
            let (version, mut writes) = self.succession(live.as_ref(), network.clone(), Some(updated_at)).await?;
            writes.extend(self.logging(act.as_ref(), &version).await?);
            if self.table.transact(writes).await? {
                return Ok(version);
            }
            turns.wait().await?;
        }
    }

    /// Changes the current network, and loses nothing that another writer changed meanwhile: `change` then runs
    /// again, on their result. It gives the new network, if there is one, and anything else that its caller wants.
    pub async fn change<T: Send + 'static>(
        &self,
        change: impl Fn(&Arc<Network>) -> (Option<Network>, T) + Send + Sync + 'static,
    ) -> Result<(String, T), Error> {
        self.change_by(None, change).await
    }

    pub(crate) async fn change_by<T: Send + 'static>(
        &self,
        act: Option<CaseEvent>,
        change: impl Fn(&Arc<Network>) -> (Option<Network>, T) + Send + Sync + 'static,
    ) -> Result<(String, T), Error> {
        let (change, mut turns) = (Arc::new(change), Turns::default());
        let _turn = if act.is_none() { Some(self.feed.lock().await) } else { None };
        loop {
            if act.is_none() {
                self.wait_for_floor().await?;
            }
            let live = self.loaded().await?;
            let (network, change) = (self.get(&live.version).await?, change.clone());
            let (changed, answer) = compute(move || change(&network)).await?;
            let Some(changed) = changed else { return Ok((live.version, answer)) };
            let (version, mut writes) = self.succession(Some(&live), Arc::new(changed), Some(Timestamp::now())).await?;
            writes.extend(self.logging(act.as_ref(), &version).await?);
            if self.table.transact(writes).await? {
                return Ok((version, answer));
            }
            turns.wait().await?;
        }
    }

    /// Stores a network, and gives the writes that make it current if `old` still is.
    pub(super) async fn succession(
        &self,
        old: Option<&Live>,
        network: Arc<Network>,
        updated_at: Option<Timestamp>,
    ) -> Result<(String, Vec<Write>), Error> {
        let (table, stored) = (&self.table, network.clone());
        let document = compute(move || Document::of(&stored)).await??;
        let version = document.digest();
        // Listed first, so that one which never becomes current is not kept for ever either.
        table.transact(vec![Kept::Network(version.clone()).from(table, Timestamp::now()).await?]).await?;
        document.write(table, &network_key(&version)).await?;
        *self.cached.lock().await = Some(Versioned { version: version.clone(), network });
        let mut writes =
            vec![Document::of(&version)?.replacing(table, &current_key(), old.map(|it| &it.pointer)).await?];
        if let Some(old) = old {
            writes.push(Document::of(&Timestamp::now())?.putting(table, &retired_key(&old.version)).await?);
        }
        if let Some(updated_at) = updated_at {
            writes.push(Document::of(&updated_at)?.putting(table, &updated_key()).await?);
        }
        Ok((version, writes))
    }

    pub async fn live(&self) -> Result<Option<Live>, Error> {
        let [Some(pointer), updated] = Document::read_each(&self.table, [current_key(), updated_key()]).await? else {
            return Ok(None);
        };
        Ok(Some(Live { version: pointer.parse()?, updated_at: updated.map(|at| at.parse()).transpose()?, pointer }))
    }

    /// In one read: the current network's version, and that of the list of closed cases.
    pub(crate) async fn versions(&self) -> Result<(String, Option<String>), Error> {
        let [network, closed] = Document::read_each(&self.table, [current_key(), closed_key()]).await?;
        Ok((network.ok_or_else(no_network)?.parse()?, closed.map(|it| it.parse()).transpose()?))
    }

    pub async fn loaded(&self) -> Result<Live, Error> {
        self.live().await?.ok_or_else(no_network)
    }

    pub async fn current_version(&self) -> Result<Option<String>, Error> {
        Ok(self.live().await?.map(|live| live.version))
    }

    pub async fn get(&self, version: &str) -> Result<Arc<Network>, Error> {
        // Held while reading, so that steps which start together share one read.
        let mut cached = self.cached.lock().await;
        if let Some(known) = cached.as_ref().filter(|known| known.version == version) {
            return Ok(known.network.clone());
        }
        let document = Document::read(&self.table, &network_key(version)).await?;
        let document = document.ok_or_else(|| Error::NotFound(format!("network {version} is not in the table")))?;
        let network = Arc::new(compute(move || document.parse::<Network>()).await??);
        *cached = Some(Versioned { version: version.to_owned(), network: network.clone() });
        Ok(network)
    }

    /// The situation that the case was opened on.
    pub async fn situation(&self, opened: &Opened) -> Result<Situation, Error> {
        let (network, Opened { now, disruptions, what_if, basis, .. }) =
            (self.get(&opened.network).await?, opened.clone());
        let disruptions = [basis.earlier, disruptions].concat();
        let situation =
            compute(move || supposing(Situation::beside(network, now, &disruptions, basis.elsewhere)?, &what_if))
                .await?;
        let mut situation =
            situation.map_err(|problems| Error::internal("the case no longer fits its network", &problems))?;
        situation.recorded.clone_from(&opened.basis.recorded);
        Ok(situation)
    }
}

struct Versioned {
    version: String,
    network: Arc<Network>,
}

pub(super) fn network_key(version: &str) -> Key {
    Key::new(format!("network#{version}"), "network")
}
