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
