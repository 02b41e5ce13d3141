//! Which files the network came from, so that a service that starts on them again knows whether they have changed.

use std::sync::Arc;

use jiff::Timestamp;
use model::network::Network;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::networks::Networks;
use super::{CaseEvent, network_key};
use crate::Error;
use crate::runtime::compute;
use crate::table::Key;
use crate::table::document::Document;

/// How far back an upload is looked for, among the changes by hand.
const LATEST_CHANGES: usize = 1000;

#[derive(Serialize, Deserialize)]
struct Source {
    /// Of the files, because another build may make another version of them.
    digest: String,
    version: String,
}

/// How a network's files stand to the store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Continuity {
    /// The store's network began as these files.
    Same,
    /// Loading them loses nothing: there is no network, or it is still as its own files gave it.
    Fresh,
    /// They have changed, and so has the store's network.
    Diverged,
    /// The store does not say which files it began with.
    Unknown,
}

fn source_key() -> Key {
    Key::new("network", "source")
}

impl Networks {
    /// Files that prove to be the store's own are noted as such.
    pub async fn continuity(&self, digest: &str, network: Arc<Network>) -> Result<Continuity, Error> {
        let Some(current) = self.current_version().await? else { return Ok(Continuity::Fresh) };
        let source: Option<Source> =
            Document::read(&self.table, &source_key()).await?.map(|it| it.parse()).transpose()?;
        if source.as_ref().is_some_and(|source| source.digest == digest) {
            return Ok(Continuity::Same);
        }
        let version = compute(move || Document::of(&network)).await??.digest();
        let upload = self.changes("", LATEST_CHANGES).await?.into_iter().find(|(_, act)| act.kind == "replaced");
        let began_so = match &upload {
            Some((_, upload)) => upload.details["version"] == version.as_str(),
            None => source.is_none() && self.table.get(&network_key(&version)).await?.is_some(),
        };
        Ok(match source {
            _ if began_so || version == current => {
                self.note_source(digest, version).await.map(|()| Continuity::Same)?
            }
            Some(source) if source.version == current => Continuity::Fresh,
            Some(_) => Continuity::Diverged,
            None => Continuity::Unknown,
        })
    }

    /// As [`Self::load_of`]. If it takes the place of a network, the network's log says so.
    pub async fn load_files(&self, digest: &str, network: Arc<Network>, saved_at: Timestamp) -> Result<(), Error> {
        let replaced = |_| CaseEvent::new("replaced", None, json!({ "legs": network.leg_count() }));
        let act = self.current_version().await?.map(replaced);
        self.note_source(digest, self.replace(network, saved_at, act).await?).await
    }

    async fn note_source(&self, digest: &str, version: String) -> Result<(), Error> {
        Document::of(&Source { digest: digest.to_owned(), version })?.write(&self.table, &source_key()).await
    }
}
