//! Any version of the network, and which of them is current.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures::FutureExt;
use jiff::{SignedDuration, Timestamp};
use lru::LruCache;
use model::network::Network;
use model::situation::Situation;
use solver::supposing;
use tokio::sync::Mutex;

use super::case_record::closed_key;
use super::erasure::{Kept, retired_key};
use super::log::{self, Change, Checkpoint, GRACE, Live, LogEntry, Tip, Writer, parts_of};
use super::{CaseEvent, Standing};
use crate::Error;
use crate::run::{CaseId, Opened};
use crate::runtime::compute;
use crate::table::document::Document;
use crate::table::{Key, Table, Write};

/// A process holds versions with about this many legs between them, and two at least.
const LEGS_HELD: usize = 80_000;
const MOST_HELD: usize = 32;
/// Further than this from a version that is held, a checkpoint is the nearer start.
const FURTHEST: u64 = 5000;
/// So that what an entry replaced does not outlive its retention by much.
const LONGEST_WITHOUT_SNAPSHOT: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone)]
pub struct Networks {
    pub(super) table: Table,
    pub(super) tip: Arc<Mutex<Tip>>,
    /// Those last used. A version never changes, so these cannot go stale.
    held: Arc<Mutex<LruCache<String, Arc<Network>>>>,
    pub(super) feed: Arc<Mutex<()>>,
    pub(super) pen: Arc<Mutex<()>>,
}

fn hold(held: &mut LruCache<String, Arc<Network>>, version: &str, network: &Arc<Network>) {
    held.put(version.to_owned(), network.clone());
    while held.len() > (LEGS_HELD / network.leg_count().max(1)).clamp(2, MOST_HELD) {
        held.pop_lru();
    }
}

fn missing(version: &str) -> Error {
    Error::NotFound(format!(
        "network {} is not in the table; give a case's data.version",
        text::problem::quoted(version)
    ))
}

impl Networks {
    pub(super) fn new(table: Table) -> Self {
        let ((tip, feed, pen), held) = (Default::default(), Arc::new(Mutex::new(LruCache::unbounded())));
        Self { table, tip, held, feed, pen }
    }

    pub(crate) fn none() -> Error {
        Error::NotFound("there is no network yet; load one".to_owned())
    }

    /// Starts afresh on this network, and returns its version. Open cases keep theirs.
    pub async fn load(&self, network: Arc<Network>) -> Result<String, Error> {
        self.load_of(network, Timestamp::now()).await
    }

    /// For data that is known to be older than its loading.
    pub async fn load_of(&self, network: Arc<Network>, updated_at: Timestamp) -> Result<String, Error> {
        let digest = self.store(&network).await?;
        let mut pen = self.pen(Writer::Person).await;
        loop {
            let live = pen.live().await?;
            let entry = LogEntry { base: Some(digest.clone()), updated_at: Some(updated_at), ..LogEntry::default() };
            if self
                .append(Change::after(&live, entry).giving(network.clone()), self.starting(&live, &digest).await?)
                .await?
            {
                return Ok(digest);
            }
            pen.lost().await?;
        }
    }

    /// Stores a network whole, and gives its digest.
    pub(crate) async fn store(&self, network: &Arc<Network>) -> Result<String, Error> {
        let (table, stored) = (&self.table, network.clone());
        let document = compute(move || Document::of(&stored)).await??;
        let digest = document.digest();
        // Listed first, so that one which is never used is not kept for ever either.
        table.transact(vec![Kept::Network(digest.clone()).from(table, Timestamp::now()).await?]).await?;
        document.write(table, &network_key(&digest)).await?;
        hold(&mut *self.held.lock().await, &digest, network);
        Ok(digest)
    }

    /// What is written beside the entry, after `live`, that makes a stored network the base.
    pub(crate) async fn starting(&self, live: &Live, digest: &str) -> Result<Vec<Write>, Error> {
        let mut writes = self.checkpointing(live, digest, live.place + 1).await?;
        let retired = Document::of(&Timestamp::now())?;
        if let Some(key) = live.base.as_deref().map(retired_key).filter(|key| !writes.iter().any(|it| it.is_to(key))) {
            writes.push(retired.putting(&self.table, &key).await?);
        }
        Ok(writes)
    }

    /// From now on the checkpoint before it, and the entries in between, are kept only for replay.
    async fn checkpointing(&self, live: &Live, digest: &str, from: u64) -> Result<Vec<Write>, Error> {
        let (table, at) = (&self.table, Timestamp::now());
        let mut writes =
            vec![Checkpoint { network: digest.to_owned(), live: live.clone(), at }.write(table, from).await?];
        if let Some((first, before)) =
            Checkpoint::before(table, Some(live.place)).await?.filter(|(first, _)| *first < from)
        {
            writes.push(Document::of(&at)?.putting(table, &retired_key(&before.network)).await?);
            writes.push(Kept::Log { first, after: before.live.place, last: live.place }.from(table, at + GRACE).await?);
        }
        Ok(writes)
    }

    /// Stores the current network whole, if the entries since it last was have grown many or old.
    pub(crate) async fn take_snapshot(&self, now: Timestamp) -> Result<(), Error> {
        let (Some(live), Some((_, last))) = (self.live().await?, Checkpoint::before(&self.table, None).await?) else {
            return Ok(());
        };
        if parts_of(&live.version).and_then(|(_, place)| place) <= Some(last.live.place) {
            return Ok(());
        }
        let mut tip = self.tip.lock().await;
        let is_long = tip.is_long(tip.network.as_ref().map_or(0, |network| network.leg_count()));
        if !is_long && now.duration_since(last.at) < LONGEST_WITHOUT_SNAPSHOT {
            return Ok(());
        }
        let is_sized = tip.network.is_some();
        drop(tip);
        let network = self.get(&live.version).await?;
        tip = self.tip.lock().await;
        if is_long && !is_sized && !tip.is_long(network.leg_count()) {
            return Ok(());
        }
        tip.backlog = (0, 0);
        drop(tip);
        let digest = self.store(&network).await?;
        self.table.transact(self.checkpointing(&live, &digest, live.place).await?).await.map(drop)
    }

    pub async fn live(&self) -> Result<Option<Live>, Error> {
        let mut tip = self.tip.lock().await;
        tip.catch_up(&self.table).await?;
        Ok(Some(tip.live.clone()).filter(|live| !live.version.is_empty()))
    }

    pub async fn loaded(&self) -> Result<Live, Error> {
        self.live().await?.ok_or_else(Self::none)
    }

    /// The end of the log, with each case's disruptions there, in the order in which they came.
    pub async fn live_with_standing(&self) -> Result<(Live, Vec<Standing>), Error> {
        let mut tip = self.tip.lock().await;
        tip.catch_up(&self.table).await?;
        let cases = tip.troubles(&self.table).await?;
        Ok((tip.live.clone(), cases.cases.iter().map(|standing| Standing::clone(standing)).collect()))
    }

    /// As far as this process has read the log.
    pub(super) async fn standing_of(&self, case: &CaseId) -> Result<Option<Arc<Standing>>, Error> {
        let troubles = self.tip.lock().await.troubles(&self.table).await?;
        Ok(troubles.cases.iter().find(|standing| standing.case_id == *case).cloned())
    }

    /// Likewise.
    pub(crate) async fn has_news(&self, case: &CaseId, names: &BTreeSet<String>, since: u64) -> bool {
        self.tip.lock().await.has_news(case, names, since)
    }

    /// The current network's version, and that of the list of closed cases.
    pub(crate) async fn versions(&self) -> Result<(String, Option<String>), Error> {
        let (live, [closed]) = tokio::try_join!(self.loaded(), Document::read_each(&self.table, [closed_key()]))?;
        Ok((live.version, closed.map(|it| it.parse()).transpose()?))
    }

    /// After some have been deleted.
    pub(super) async fn forget_versions(&self) {
        self.held.lock().await.clear();
    }

    pub async fn current_version(&self) -> Result<Option<String>, Error> {
        Ok(self.live().await?.map(|live| live.version))
    }

    pub async fn get(&self, version: &str) -> Result<Arc<Network>, Error> {
        let current = async || {
            let tip = self.tip.lock().await;
            tip.network.clone().filter(|_| tip.live.version == version)
        };
        let at_hand = current().await;
        // Held while reading, so that steps which start together share one read.
        let mut held = self.held.lock().await;
        let network = match at_hand.or_else(|| held.get(version).cloned()) {
            Some(network) => network,
            None => self.rebuild(&mut held, version).boxed().await?,
        };
        hold(&mut held, version, &network);
        drop(held);
        let mut tip = self.tip.lock().await;
        if tip.network.is_none() && tip.live.version == version {
            tip.network = Some(network.clone());
        }
        Ok(network)
    }

    async fn stored(&self, held: &mut LruCache<String, Arc<Network>>, digest: &str) -> Result<Arc<Network>, Error> {
        if let Some(network) = held.get(digest) {
            return Ok(network.clone());
        }
        let document = Document::read(&self.table, &network_key(digest)).await?.ok_or_else(|| missing(digest))?;
        let network = Arc::new(compute(move || document.parse::<Network>()).await??);
        hold(held, digest, &network);
        Ok(network)
    }

    /// From the nearest earlier version that is held or stored.
    async fn rebuild(&self, held: &mut LruCache<String, Arc<Network>>, version: &str) -> Result<Arc<Network>, Error> {
        let (digest, place) = match parts_of(version).ok_or_else(|| missing(version))? {
            (digest, None) => return self.stored(held, digest).await,
            (digest, Some(place)) => (digest, place),
        };
        let earlier = held.iter().filter_map(|(other, network)| match parts_of(other)? {
            (same, Some(from)) if same == digest && from < place && place - from < FURTHEST => {
                Some((from, network.clone()))
            }
            _ => None,
        });
        let (mut live, mut network) = match earlier.max_by_key(|(from, _)| *from) {
            Some((from, network)) => (Live::at(format!("{digest}-{from}"), from), network),
            None => {
                let (_, checkpoint) =
                    Checkpoint::before(&self.table, Some(place)).await?.ok_or_else(|| missing(version))?;
                (checkpoint.live, self.stored(held, &checkpoint.network).await?)
            }
        };
        let mut entries = match live.place < place {
            true => log::entries(&self.table, live.place, place).await?,
            false => Vec::new(),
        };
        entries.iter().for_each(|entry| live.advance(entry));
        if let Some((last, base)) =
            entries.iter().enumerate().rev().find_map(|(place, it)| Some((place, it.base.clone()?)))
        {
            network = self.stored(held, &base).await?;
            entries.drain(..last);
        }
        let folded = compute(move || {
            entries
                .iter()
                .filter(|it| !it.delta.is_empty())
                .try_for_each(|it| it.delta.apply(Arc::make_mut(&mut network)))?;
            Some(network)
        });
        folded.await?.filter(|_| live.version == version).ok_or_else(|| missing(version))
    }

    /// The network that a case was solved on: its version, with any decisions that it takes back.
    pub async fn basis_of(&self, opened: &Opened) -> Result<Arc<Network>, Error> {
        let mut network = self.get(&opened.network).await?;
        let Some(delta) = opened.basis.recall.as_ref().map(|recall| recall.delta.clone()) else { return Ok(network) };
        let recalled = compute(move || delta.apply(Arc::make_mut(&mut network)).map(|()| network));
        recalled.await?.ok_or_else(|| missing(&opened.network))
    }

    /// The situation that the case was opened on.
    pub async fn situation(&self, opened: &Opened) -> Result<Situation, Error> {
        let (network, opened) = (self.basis_of(opened).await?, opened.clone());
        let situation = compute(move || situation_on(network, &opened)).await?;
        situation.map_err(|problems| Error::internal("the case no longer fits its network", &problems))
    }

    /// The writes that log a change by hand, if it is one.
    pub(crate) async fn by_hand(&self, act: Option<&CaseEvent>, change: &Change) -> Result<Vec<Write>, Error> {
        self.logging(act, &change.outcome().version).await
    }
}

pub(crate) fn situation_on(network: Arc<Network>, opened: &Opened) -> Result<Situation, text::problem::Problems> {
    let Opened { now, disruptions, what_if, basis, .. } = opened;
    let situation =
        Situation::beside(network, *now, &[&basis.earlier[..], disruptions].concat(), basis.elsewhere.clone())?;
    let mut situation = supposing(situation.weighing(basis.earlier.len())?, what_if)?;
    situation.recorded.clone_from(&basis.recorded);
    Ok(situation)
}

pub(super) fn network_key(digest: &str) -> Key {
    Key::new(format!("network#{digest}"), "network")
}
