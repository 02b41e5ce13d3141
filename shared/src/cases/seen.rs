//! A case as a person saw it, so that their act cannot fall on what has come since.

use recovery::arbitration::Status;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Error;
use crate::store::CaseRecord;

/// With it, an act gets 409 if the case has since been revised or decided.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SeenCase")]
pub(super) struct Seen {
    revision: u32,
    status: Status,
}

pub(super) fn require_as_seen(record: &CaseRecord, seen: Option<Seen>) -> Result<(), Error> {
    use Status::{AwaitingApproval, Escalated, NeedsClarification, NoAction, Running};
    let Some(Seen { revision, status }) = seen else { return Ok(()) };
    let now = record.summary.status;
    let has_only_finished =
        status == Running && matches!(now, AwaitingApproval | Escalated | NeedsClarification | NoAction);
    match revision == record.summary.revision && (status == now || has_only_finished) {
        true => Ok(()),
        false => Err(Error::Conflict(format!("{} has changed since you looked at it; look again", record.id()))),
    }
}
