//! What this machine gives a command: its cores, its clock and a runtime.

use model::time::Time;

use crate::exit::Failure;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub fn wall_clock() -> Time {
    Time::from_timestamp(jiff::Timestamp::now())
}

pub fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime =
        tokio::runtime::Runtime::new().map_err(|error| Failure::new(format_args!("cannot start: {error}")))?;
    let result = runtime.block_on(work);
    // An agent that ran out of time may still be computing.
    runtime.shutdown_background();
    result
}

/// Lets other threads go before this one and those that it starts. Only on Linux has a thread a priority of its own.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    if let Err(error) = rustix::process::nice(10) {
        tracing::warn!(%error, "solving may slow requests");
    }
}
