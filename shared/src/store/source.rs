//! The files that the network came from: for an upload of only some, for laying new ones under the decisions, and for a
//! service that starts on them again to know whether they have changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use formats::folder::Files;
use model::network::Network;
use serde::{Deserialize, Serialize};
use text::parsing::decode;

use super::erasure::{KEPT, Kept};
use super::log::{Live, parts_of};
use super::network_key;
use super::networks::Networks;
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

fn source_key() -> Key {
    Key::new("network", "source")
}

pub(super) fn files_key(digest: &str) -> Key {
    Key::new(format!("network#{digest}#files"), "files")
}

impl Networks {
    /// `files` hold no passenger's name or address.
    pub(crate) async fn keep_files(&self, digest: &str, files: Files) -> Result<(), Error> {
        let texts = move || Document::of(&BTreeMap::from_iter(files.iter().map(|(name, bytes)| (name, decode(bytes)))));
        compute(texts).await??.overwrite(&self.table, &files_key(digest)).await
    }

    /// Those of the last upload, if it kept them.
    pub(crate) async fn files(&self, live: &Live) -> Result<Option<Files>, Error> {
        let Some(base) = self.base_of(live).await? else { return Ok(None) };
        let Some(document) = Document::read(&self.table, &files_key(&base)).await? else { return Ok(None) };
        let texts = compute(move || document.parse::<BTreeMap<String, String>>()).await??;
        Ok(Some(texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect()))
    }

    /// The digest of the network as its last files gave it. Formats 1 and 2 leave that to be found.
    pub(crate) async fn base_of(&self, live: &Live) -> Result<Option<String>, Error> {
        if live.base.is_some() {
            return Ok(live.base.clone());
        }
        let upload = self.changes("", LATEST_CHANGES).await?.into_iter().find(|(_, act)| act.kind == "replaced");
        let upload = upload.and_then(|(_, act)| act.details["version"].as_str().map(str::to_owned));
        let kept = Document::page::<Kept>(&self.table, KEPT, "", LATEST_CHANGES).await?.into_iter();
        let first =
            kept.filter_map(|(_, kept)| if let Kept::Network(digest) = kept { Some(digest) } else { None }).next();
        let known = upload.or(self.source().await?.map(|source| source.version)).or(first);
        let Some(digest) = known.or_else(|| Some(parts_of(&live.version)?.0.to_owned())) else { return Ok(None) };
        Ok(self.table.get(&network_key(&digest)).await?.map(|_| digest))
    }

    async fn source(&self) -> Result<Option<Source>, Error> {
        Document::read(&self.table, &source_key()).await?.map(|it| it.parse()).transpose()
    }

    /// Whether these are the files that `serve` last started on, or the same as the last upload.
    pub async fn has_files(&self, digest: &str, network: &Arc<Network>) -> Result<bool, Error> {
        let Some(live) = self.live().await? else { return Ok(false) };
        if self.source().await?.is_some_and(|source| source.digest == digest) {
            return Ok(true);
        }
        let Some(base) = self.base_of(&live).await? else { return Ok(false) };
        let is_same = self.get(&base).await? == *network;
        if is_same {
            self.note_source(digest, base).await?;
        }
        Ok(is_same)
    }

    pub async fn note_source(&self, digest: &str, version: String) -> Result<(), Error> {
        Document::of(&Source { digest: digest.to_owned(), version })?.write(&self.table, &source_key()).await
    }
}
