//! Fresh files. They go under the log, so what has been decided and heard stays, and what no longer fits opens a case.

use std::sync::Arc;

use formats::folder::{Files, is_whole, laid_over};
use jiff::Timestamp;
use model::event::Event;
use model::network::{Delta, Network};
use recovery::amendment::upload;
use recovery::arbitration::{Decision, Status};
use recovery::loading::load_and_keep;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use text::words::{count, list};

use super::{Clock, Refusal};
use crate::Error;
use crate::run::{CaseId, Outcome, Received};
use crate::runtime::compute;
use crate::store::{CaseEvent, CaseRecord, Change, Entry, Live, LogEntry, Outgoing, Pen, Store, Writer};

const MOST_LISTED: usize = 200;
const MOST_IN_A_REASON: usize = 20;

/// A network as its files give it.
pub struct Fresh {
    pub network: Arc<Network>,
    /// For a later upload of only some.
    pub files: Files,
    pub saved_at: Timestamp,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Loaded {
    pub version: String,
    pub legs: usize,
    pub aircraft: usize,
    pub warnings: Vec<String>,
    /// Decisions, messages and disruptions that the files contradict or no longer have a place for.
    pub misfits: Vec<String>,
    /// The case that those have opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_id: Option<CaseId>,
}

impl Fresh {
    pub fn of(files: Files, saved_at: Timestamp) -> Result<Self, text::problem::Problems> {
        let (network, files) = load_and_keep(files)?;
        Ok(Self { network: Arc::new(network), files, saved_at })
    }

    /// With the last upload's other files, unless these are a whole network.
    pub async fn completing(store: &Store, mut files: Files) -> Result<Self, Refusal> {
        if let Some(live) = store.networks.live().await?.filter(|_| !is_whole(&files) && !files.is_empty()) {
            let lacking = "The store does not hold the other files; upload the whole folder once, with airline.toml, and later any part of it.";
            let kept = store.networks.files(&live).await?.ok_or_else(|| Refusal::Unfit(lacking.to_owned()))?;
            files = laid_over(kept, files);
        }
        compute(move || Self::of(files, Timestamp::now())).await?.map_err(|it| Refusal::Unfit(it.to_string()))
    }

    /// For files that the store has already, from a build that did not keep them.
    pub async fn keep_files(self, store: &Store) -> Result<(), Error> {
        let live = store.networks.loaded().await?;
        match store.networks.base_of(&live).await? {
            Some(base) if live.base.is_none() => store.networks.keep_files(&base, self.files).await,
            _ => Ok(()),
        }
    }

    /// `afresh` drops what plans and messages have written into the schedule. `who` is `None` for a command.
    pub async fn load(self, store: &Store, clock: Clock, who: Option<&str>, afresh: bool) -> Result<Loaded, Error> {
        let (Self { network, files, saved_at }, networks) = (self, &store.networks);
        let digest = networks.store(&network).await?;
        networks.keep_files(&digest, files).await?;
        let mut pen = networks.pen(Writer::Person).await;
        let last = if afresh { None } else { pen.read().await? };
        let lost = last.and_then(|last| left_out(&last.network, &network));
        let (outcome, misfits, case_id) = loop {
            let live = pen.live().await?;
            let mut entry = LogEntry { base: Some(digest.clone()), updated_at: Some(saved_at), ..LogEntry::default() };
            let (live, merged, misfits, reopened) = match afresh || live.version.is_empty() {
                true => (live, network.clone(), Vec::new(), Vec::new()),
                false => under_the_log(store, &mut pen, clock, &network).await?,
            };
            let (fresh, result) = (network.clone(), merged.clone());
            entry.delta = compute(move || Delta::between(&fresh, &merged)).await?;
            let (change, details) =
                (Change::after(&live, entry).giving(result), json!({ "legs": network.leg_count(), "afresh": afresh }));
            let act =
                Some(CaseEvent::new("replaced", who, details)).filter(|_| who.is_some() || !live.version.is_empty());
            let mut writes = networks.starting(&live, &digest).await?;
            writes.extend(networks.by_hand(act.as_ref(), &change).await?);
            let (outcome, mut case_id) = (change.outcome(), None);
            let is_made = match misfits.is_empty() {
                true => networks.append(change, writes).await?,
                false => {
                    let entry = Entry {
                        change: Some(change),
                        besides: writes,
                        ..case_about(store, &outcome, who, &misfits, &reopened).await?
                    };
                    case_id = store.records.enter(entry).await?.map(|record| record.summary.case_id);
                    case_id.is_some()
                }
            };
            if is_made {
                break (outcome, misfits, case_id);
            }
            pen.lost().await?;
        };
        let (legs, aircraft) = (network.leg_count(), network.aircraft_count());
        let warnings = lost.into_iter().chain(network.warnings().to_vec()).collect();
        Ok(Loaded { version: outcome.version, legs, aircraft, warnings, misfits: cut(misfits, MOST_LISTED), case_id })
    }
}

/// A whole network takes no file from the one before, which its sender may not have meant.
fn left_out(last: &Network, fresh: &Network) -> Option<String> {
    let lost = Vec::from_iter(last.subjects.iter().filter(|subject| !fresh.keeps(**subject)));
    let remedy = "no plan is checked against them; upload those files to have them back";
    (!lost.is_empty()).then(|| format!("The network no longer has {}, so {remedy}", list(lost, MOST_LISTED)))
}

fn cut(mut lines: Vec<String>, most: usize) -> Vec<String> {
    let more = lines.len().saturating_sub(most);
    lines.truncate(most);
    lines.extend((more > 0).then(|| format!("and {more} more")));
    lines
}

/// With the misfits, and the cases whose decisions are among them.
async fn under_the_log(
    store: &Store,
    pen: &mut Pen<'_>,
    clock: Clock,
    fresh: &Arc<Network>,
) -> Result<(Live, Arc<Network>, Vec<String>, Vec<CaseId>), Error> {
    let present = pen.loaded().await?;
    let unknown = "the store no longer has the files that it began with, so it cannot tell its decisions from them; upload afresh";
    let base = store.networks.base_of(&present.live).await?.ok_or_else(|| Error::Conflict(unknown.to_owned()))?;
    let (base, fresh, now) =
        (store.networks.get(&base).await?, fresh.clone(), clock.now(&present.network, &present.live));
    compute(move || {
        let merged = upload(&base, &present.network, &fresh, &present.troubles.reports, now);
        let reopened = present.troubles.cases.iter().filter(|it| !it.reach.is_disjoint(&merged.undone));
        let reopened = reopened.map(|standing| standing.case_id.clone()).collect();
        (present.live, Arc::new(merged.network), merged.misfits, reopened)
    })
    .await
}

/// No search can say which of the files and the decision is right, so it goes straight to a person. A fresh solve
/// of it takes up the troubles that have lost their decisions.
async fn case_about(
    store: &Store,
    live: &Live,
    who: Option<&str>,
    misfits: &[String],
    reopened: &[CaseId],
) -> Result<Entry, Error> {
    let event = Event { id: format!("upload-{}-{}", live.version, live.place), ..Event::default() };
    let (id, received) = (CaseId::of(&event), Received::new(event));
    let reason = format!("{}.", cut(misfits.to_vec(), MOST_IN_A_REASON).join(".\n"));
    let mut record = CaseRecord::new(id.clone(), received.at);
    (record.summary.status, record.summary.deadline, record.read) = (Status::Escalated, Some(received.at), true);
    record.summary.headline = format!("Fresh files leave {}: {}", count(misfits.len(), "misfit"), list(misfits, 1));
    record.join(reopened);
    let outgoing =
        Outgoing::notice(&id, "Fresh files do not fit what was decided", format!("{id} needs a person.\n{reason}"));
    let outcome = Outcome::new(&id, received.at, Decision::without_plans(Status::Escalated, Some(reason)));
    let (act, received) =
        (CaseEvent::new("uploaded", who, json!({ "notified": true })), Received { case: Some(id.clone()), ..received });
    store.case(&id).close(outcome).await?;
    Ok(Entry { received: Some(received), outgoing: Some(outgoing), ..Entry::new(record, Some(act)) })
}
