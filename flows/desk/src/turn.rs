//! One thing that comes in on a ticket.

use desk::Reason;
use jiff::Timestamp;
use model::demands::Demands;
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) const TURN: &str = "turn#";
pub(crate) const CONCLUSION: &str = "conclusion#";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TurnKind {
    Message,
    Notice,
    Approval,
    Refusal,
    Cancellation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// From 1.
    pub number: u32,
    pub kind: TurnKind,
    pub at: Timestamp,
    /// The operation's time.
    pub now: Time,
    pub by: String,
    /// The passenger's message, or a person's reply.
    pub text: Option<String>,
    /// A person's reason, which the passenger does not see. With an approval it declares an exception.
    pub note: Option<String>,
    pub routing: Demands,
    /// A reason for a person to see it that was known when it came in.
    pub reason: Option<Reason>,
}

pub(crate) fn name(kind: &str, turn: u32) -> String {
    format!("{kind}{turn:04}")
}

impl Turn {
    pub(super) fn new(kind: TurnKind, by: &str, now: Time) -> Self {
        let (number, text, note, routing, reason) = Default::default();
        Self { number, kind, at: Timestamp::now(), now, by: by.to_owned(), text, note, routing, reason }
    }

    pub(crate) fn is_decision(&self) -> bool {
        !matches!(self.kind, TurnKind::Message | TurnKind::Notice)
    }
}
