//! Where work runs, and how it is logged.

use crate::Error;

/// A handler's answer. Boxing it compiles the handler once, not again in each binary that awaits it.
pub type Pending<T> = futures::future::BoxFuture<'static, Result<T, Error>>;

/// Runs engine code on a thread of its own, so that deadlines still fire and a panic is only an error.
pub async fn compute<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Error::internal("the computation stopped", &error))
}

/// Puts the id of a run, or of a request, on every line that is logged within it.
pub fn correlated(id: &str) -> tracing::Span {
    tracing::error_span!("work", correlation_id = id)
}
