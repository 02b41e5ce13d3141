//! One thing that comes in on a ticket.

use desk::{Action, Occasion, Reason};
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
    /// A person moved the booking.
    Rebooking,
    /// The flights changed while the ticket waited, and its draft was made afresh.
    Redraft,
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
    /// Why a refusal may go beyond the booking's facts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exception: Option<String>,
    pub routing: Demands,
    /// A reason for a person to see it that was known when it came in.
    pub reason: Option<Reason>,
    /// Set if its letter tells of the journey as a notice does, and answers no question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub occasion: Option<Occasion>,
    /// What it put in the outbox for the airline's systems.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
}

pub(crate) fn name(kind: &str, turn: u32) -> String {
    format!("{kind}{turn:04}")
}

impl Turn {
    pub(super) fn new(kind: TurnKind, by: &str, now: Time) -> Self {
        let (number, text, note, exception, routing, reason, occasion, actions) = Default::default();
        let (at, by) = (Timestamp::now(), by.to_owned());
        Self { number, kind, at, now, by, text, note, exception, routing, reason, occasion, actions }
    }

    pub(crate) fn is_decision(&self) -> bool {
        matches!(self.kind, TurnKind::Approval | TurnKind::Refusal | TurnKind::Cancellation)
    }

    /// Whether a person has said why their reply may go beyond the booking's facts.
    pub(crate) fn is_exception(&self) -> bool {
        self.exception.is_some() || (self.kind == TurnKind::Approval && self.note.is_some())
    }

    /// The passenger's words, if they are still to be read.
    pub(crate) fn message(&self) -> Option<&str> {
        self.text.as_deref().filter(|_| self.kind == TurnKind::Message && self.occasion.is_none())
    }
}
