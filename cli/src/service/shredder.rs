//! Rids the store's files of erased words. SQLite keeps what it has deleted, in its write-ahead log and in the free
//! space of its pages, until the file is written afresh.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use rusqlite::Connection;
use serde_json::json;
use skymarshal_shared::{Error, Store, compute};
use tokio::sync::Mutex;

use crate::embedded::Upkeep;

const SHORTEST_REST: Duration = Duration::from_secs(1);
/// Requests wait while the file is written, so that gets one part in this many of the time.
const RESTS_FOR_EACH_SHREDDING: u32 = 100;

pub struct Shredder {
    file: PathBuf,
    store: Store,
    upkeep: Arc<Upkeep>,
    /// How many of the store's erasures have been seen to.
    done: Mutex<u64>,
}

impl Shredder {
    pub fn new(file: PathBuf, store: Store, upkeep: Arc<Upkeep>) -> Self {
        Self { file, store, upkeep, done: Mutex::new(0) }
    }

    /// Does nothing if nothing has been erased since it last did.
    async fn shred(&self) -> Result<(), Error> {
        let mut done = self.done.lock().await;
        let erasures = self.store.retention.erasures();
        if self.upkeep.has_remains.swap(false, Ordering::SeqCst) || erasures > *done {
            *done = erasures;
            let (file, upkeep) = (self.file.clone(), self.upkeep.clone());
            compute(move || {
                rewrite(&file, &upkeep, true).inspect_err(|_| upkeep.has_remains.store(true, Ordering::SeqCst))
            })
            .await??;
        }
        Ok(())
    }

    /// For what the retention period and expiry remove.
    pub async fn keep_up(self: Arc<Self>) {
        loop {
            let started = Instant::now();
            if let Err(error) = self.shred().await {
                tracing::error!(%error, "erased words are still in the store's files");
            }
            tokio::time::sleep(SHORTEST_REST.max(started.elapsed() * RESTS_FOR_EACH_SHREDDING)).await;
        }
    }

    /// Also leaves everything in the one file, for a backup to copy.
    pub async fn finish(&self) -> Result<(), Error> {
        self.shred().await?;
        let (file, upkeep) = (self.file.clone(), self.upkeep.clone());
        compute(move || rewrite(&file, &upkeep, false)).await?
    }
}

/// Empties the log into the file, after writing every page afresh if `whole`.
fn rewrite(file: &Path, upkeep: &Upkeep, whole: bool) -> Result<(), Error> {
    let _alone = upkeep.access.write();
    let failed = |error: rusqlite::Error| Error::Internal(format!("{} cannot be rewritten: {error}", file.display()));
    let database = Connection::open(file).map_err(failed)?;
    if whole {
        database.execute_batch("VACUUM").map_err(failed)?;
    }
    match database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0)).map_err(failed)? {
        true => Err(Error::Internal(format!("another program is reading {}; close it", file.display()))),
        false => Ok(()),
    }
}

/// A request that erases something is answered only when the words have left the files.
pub async fn before_answering(State(shredder): State<Arc<Shredder>>, request: Request, next: Next) -> Response {
    let (before, only_reads) = (shredder.store.retention.erasures(), request.method() == Method::GET);
    let response = next.run(request).await;
    if only_reads || shredder.store.retention.erasures() == before {
        return response;
    }
    let Err(error) = shredder.shred().await else { return response };
    tracing::error!(%error, "erased words are still in the store's files");
    let status = StatusCode::SERVICE_UNAVAILABLE;
    let detail = "The request was carried out, but erased words are still in the store's files. The log has the cause.";
    let problem = json!({ "type": "about:blank", "title": status.canonical_reason(), "status": status.as_u16(), "detail": detail });
    (status, [(header::CONTENT_TYPE, "application/problem+json")], problem.to_string()).into_response()
}
