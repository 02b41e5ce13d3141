//! A ticket's id, which the list of what retention will end must hold.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::words::digest;

use crate::Error;

/// It follows from the booking and the first message's id, so a repeated message finds its ticket.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct TicketId(String);

impl TicketId {
    pub fn of(booking_id: &str, origin: &str) -> Self {
        Self(format!("ticket-{}", digest(format!("{}\n{origin}", booking_id.to_uppercase()).as_bytes())))
    }
}

impl FromStr for TicketId {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let is_digest = |hex: &str| hex.len() == 24 && hex.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
        match text.strip_prefix("ticket-").filter(|hex| is_digest(hex)) {
            Some(_) => Ok(Self(text.to_owned())),
            None => Err(Error::NotFound("there is no such ticket; an id is ticket- and 24 hex digits".to_owned())),
        }
    }
}

impl TryFrom<String> for TicketId {
    type Error = Error;
    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for TicketId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
