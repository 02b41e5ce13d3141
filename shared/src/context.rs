//! What every handler is given, on Lambda and on a laptop alike.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::time::Instant;

use crate::budget::Budget;
use crate::controls::Routed;
use crate::error::Error;
use crate::models::Models;
use crate::store::Store;

#[derive(Clone)]
pub struct Context {
    pub store: Store,
    pub models: Models,
    deadline: Instant,
    interrupt: Arc<AtomicBool>,
}

impl Context {
    pub fn new(store: Store, allowed: Duration) -> Self {
        Self { store, models: Models::default(), deadline: Instant::now() + allowed, interrupt: Arc::default() }
    }

    pub fn with_models(self, models: Models) -> Self {
        Self { models, ..self }
    }

    /// Lets the caller ask for the best answer so far, by raising the flag.
    pub fn interruptible(self, interrupt: Arc<AtomicBool>) -> Self {
        Self { interrupt, ..self }
    }

    /// The models, charged to the request's budgets.
    pub fn paid_models(&self, routed: Option<&Routed>) -> Result<Models, Error> {
        let routed = routed.ok_or_else(|| Error::NotFound("the run has no route; ask for a fresh solve".to_owned()))?;
        Ok(self.models.paid_from(Budget::new(&self.store.table, routed.allowance.clone())))
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// When the caller stops waiting.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// The time left until the caller stops waiting.
    pub fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }
}
