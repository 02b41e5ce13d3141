//! A person's act does not wait behind the feed: while it has the floor, no message starts to change the network.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

use super::networks::Networks;
use crate::Error;
use crate::table::Key;
use crate::table::document::Document;

/// Longer than the check of an approval, and well inside the time that a message's step has.
const LONGEST: SignedDuration = SignedDuration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(100);

fn floor_key() -> Key {
    Key::new("network", "floor")
}

impl Networks {
    /// It lapses by itself, so a holder that dies only delays the feed.
    pub(crate) async fn take_floor(&self) -> Result<(), Error> {
        self.hold_floor(Timestamp::now() + LONGEST).await
    }

    pub(crate) async fn leave_floor(&self) {
        if let Err(error) = self.hold_floor(Timestamp::UNIX_EPOCH).await {
            tracing::warn!(%error, "the floor was left to lapse");
        }
    }

    async fn hold_floor(&self, until: Timestamp) -> Result<(), Error> {
        Document::of(&until)?.write(&self.table, &floor_key()).await
    }

    pub(super) async fn wait_for_floor(&self) -> Result<(), Error> {
        let patience = Timestamp::now() + LONGEST;
        while let Some(until) = Document::read(&self.table, &floor_key()).await? {
            if until.parse::<Timestamp>()?.min(patience) < Timestamp::now() {
                break;
            }
            tokio::time::sleep(PAUSE).await;
        }
        Ok(())
    }
}
