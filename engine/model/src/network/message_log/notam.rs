//! What a NOTAM says of an airport's being closed.

use serde::{Deserialize, Serialize};

use crate::cause::Cause;
use crate::time::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Notam {
    /// The IATA code.
    pub airport: String,
    /// Empty for one that only ends another.
    pub closed: Vec<Span>,
    pub cause: Cause,
    /// The key of the NOTAM that it cancels or replaces, which may have yet to come.
    pub ends: Option<String>,
    /// The case that brought it.
    pub case: String,
}
