//! What one process knows of the log's end.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use futures::FutureExt;
use jiff::{SignedDuration, Timestamp};
use model::network::Network;
use model::reported::Reported;
use model::time::Time;
use recovery::feed::Directory;
use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::{LogEntry, entries, parts_of};
use crate::Error;
use crate::run::CaseId;
use crate::store::case_record::{STANDING, Standing};
use crate::table::{Document, Table};

/// An entry that changes the schedule takes as long to apply as this share of a network takes to read.
const SHARES: u64 = 25;
const FEWEST_BETWEEN_SNAPSHOTS: u64 = 1000;
/// Entries outlast the checkpoint after them by this much at least. A process that has not read the log for half as
/// long starts again from the last checkpoint, or it could take a deleted entry's place for the end.
pub(in crate::store) const GRACE: SignedDuration = SignedDuration::from_hours(2);

/// The operation at one place in the log.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Live {
    /// Empty until there is a network.
    pub version: String,
    /// An approval does not count, because it brings no news from the airline.
    pub updated_at: Option<Timestamp>,
    /// The operation's time, by the last event that gave one.
    pub now: Option<Time>,
    /// The last upload as its files gave it. An earlier format did not note that.
    pub base: Option<String>,
    pub place: u64,
    pub(super) floor: Option<Timestamp>,
}

/// Every case's disruptions, in the order in which they came.
#[derive(Default)]
pub(crate) struct Troubles {
    pub cases: Vec<Arc<Standing>>,
    pub reports: Vec<Reported>,
}

#[derive(Default)]
pub(in crate::store) struct Tip {
    pub live: Live,
    read_at: Option<Timestamp>,
    /// Each of these is read when it is first needed, and kept up from then on.
    pub network: Option<Arc<Network>>,
    pub directory: Arc<OnceLock<Directory>>,
    standing: Option<BTreeMap<String, Arc<Standing>>>,
    troubles: Option<Arc<Troubles>>,
    /// For each name, the last entry about it with its case, and the last one before that of another case.
    touched: HashMap<String, (u64, Option<CaseId>, u64)>,
    /// Anything may have changed up to here.
    unsure_until: u64,
    /// Since the last checkpoint that it knows of: entries, and those of them that changed the schedule.
    pub backlog: (u64, u64),
}

impl Live {
    pub(in crate::store) fn at(version: String, place: u64) -> Self {
        Self { version, place, ..Self::default() }
    }

    pub(in crate::store) fn advance(&mut self, entry: &LogEntry) {
        self.place += 1;
        if let Some(base) = &entry.base {
            (self.version, self.base) = (base.clone(), Some(base.clone()));
        }
        if let Some((digest, _)) = parts_of(&self.version).filter(|_| !entry.delta.is_empty()) {
            self.version = format!("{digest}-{}", self.place);
        }
        (self.updated_at, self.now, self.floor) =
            (entry.updated_at.or(self.updated_at), entry.now.or(self.now), entry.floor);
    }
}

impl Tip {
    pub fn is_known(&self) -> bool {
        self.read_at.is_some_and(|at| Timestamp::now().duration_since(at) < GRACE / 2)
    }

    pub async fn catch_up(&mut self, table: &Table) -> Result<(), Error> {
        let began = Timestamp::now();
        if !self.is_known() || self.live.place == 0 && self.live.version.is_empty() {
            let live = Checkpoint::before(table, None).boxed().await?.map(|(_, it)| it.live).unwrap_or_default();
            *self = Self { unsure_until: live.place, live, ..Self::default() };
        }
        entries(table, self.live.place, u64::MAX).boxed().await?.into_iter().for_each(|entry| self.absorb(entry, None));
        self.read_at = Some(began);
        Ok(())
    }

    /// `result` is the network that the entry gives, if its writer has that at hand.
    pub fn absorb(&mut self, entry: LogEntry, result: Option<Arc<Network>>) {
        self.live.advance(&entry);
        let (place, is_reshaped) = (self.live.place, entry.base.is_some() || entry.delta.changes_the_schedule());
        self.backlog = (self.backlog.0 + 1, self.backlog.1 + u64::from(is_reshaped));
        if is_reshaped {
            self.directory = Arc::default();
        }
        if entry.base.is_some() {
            (self.network, self.touched, self.unsure_until, self.backlog) = (None, HashMap::new(), place, (0, 0));
        }
        match result {
            Some(result) => self.network = Some(result),
            None if entry.delta.is_empty() => {}
            None => drop(self.network.take_if(|network| entry.delta.apply(Arc::make_mut(network)).is_none())),
        }
        let case = entry.standing.as_ref().map(|standing| standing.case_id.clone());
        for name in entry.subjects {
            let (last, by, before) = self.touched.entry(name).or_default();
            (*before, *last, *by) = (if *by == case { *before } else { *last }, place, case.clone());
        }
        if let Some((all, standing)) = self.standing.as_mut().zip(entry.standing) {
            match standing.is_empty() {
                true => all.remove(&standing.case_id.to_string()),
                false => all.insert(standing.case_id.to_string(), Arc::new(standing)),
            };
            self.troubles = None;
        }
    }

    /// The table may be ahead of the tip. The entries in between then only say again what it holds.
    pub async fn troubles(&mut self, table: &Table) -> Result<Arc<Troubles>, Error> {
        if self.standing.is_none() {
            let page = Document::page::<Standing>(table, STANDING, "", usize::MAX).boxed().await?;
            self.standing = Some(page.into_iter().map(|(id, standing)| (id, Arc::new(standing))).collect());
        }
        let gather = || {
            let mut cases = Vec::from_iter(self.standing.iter().flat_map(BTreeMap::values).cloned());
            cases.sort_by_key(|standing| standing.since);
            Arc::new(Troubles { reports: cases.iter().flat_map(|it| it.reports.clone()).collect(), cases })
        };
        Ok(self.troubles.get_or_insert_with(gather).clone())
    }

    /// Whether anything but the case itself has said something of these since a place.
    pub fn has_news(&self, case: &CaseId, names: &BTreeSet<String>, since: u64) -> bool {
        let last = |name| {
            self.touched.get(name).map(|(last, by, before)| if by.as_ref() == Some(case) { *before } else { *last })
        };
        names.iter().filter_map(last).chain([self.unsure_until]).any(|place| place > since)
    }

    /// Whether reading the entries since the last checkpoint takes about as long as reading a network of this size.
    pub fn is_long(&self, legs: usize) -> bool {
        self.backlog.0 >= FEWEST_BETWEEN_SNAPSHOTS.max(2 * legs as u64) || self.backlog.1 >= SHARES
    }
}
