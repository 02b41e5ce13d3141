//! What the functions share: the table and its stores, the model clients, a case's life, and the Lambda entry.
//!
//! Every judgement is the engine's. It knows nothing of the desk's or the questions' flows but where their words lie.

pub mod agent;
mod audit;
pub mod aws;
mod budget;
pub mod cases;
mod clock;
mod context;
pub mod controls;
pub mod counsel;
mod error;
pub mod knowledge;
pub mod lambda;
mod metrics;
pub mod models;
pub mod prompt;
pub mod run;
mod runtime;
mod shelf;
pub mod store;
mod subjects;
pub mod table;
mod uploads;

pub use self::audit::AuditEvent;
pub use self::cases::CaseService;
pub use self::context::Context;
pub use self::error::Error;
pub use self::run::{CaseId, Outcome, Usage};
pub use self::runtime::{Pending, compute, correlated};
pub use self::store::Store;
pub use self::uploads::Uploads;
