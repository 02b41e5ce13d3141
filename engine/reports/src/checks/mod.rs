//! Reasons to ask about a report that could otherwise be read.

pub(crate) mod bystanders;
pub(crate) mod doubts;
pub(crate) mod framing;
mod hearsay;
pub(crate) mod leftovers;
pub(crate) mod lesser_troubles;
mod suppositions;
pub(crate) mod unread;
