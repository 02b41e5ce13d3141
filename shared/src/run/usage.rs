//! What a case spent on models, added up from its audit trail so that a step which ran twice counts twice.

use model::model_call::{Fault, ModelCall, Tokens};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Stage;
use crate::Error;
use crate::audit::AuditEvent;
use crate::models::audit_event;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Usage {
    pub tokens: Tokens,
    /// Millionths of a US dollar, at the configured prices.
    pub micro_dollars: u64,
    /// How often a model was passed over for the next.
    pub fallbacks: usize,
    pub calls: Vec<AgentCall>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct AgentCall {
    #[serde(default)]
    pub agent: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u8>,
    /// Its kind alone, as the trail has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Fault>,
    #[serde(flatten)]
    pub call: ModelCall,
}

impl Usage {
    pub fn of(trail: Vec<AuditEvent>) -> Result<Self, Error> {
        let mut usage = Self::default();
        for event in trail.into_iter().filter(|event| event.kind == "model_call") {
            let made: AgentCall = serde_json::from_value(event.details)
                .map_err(|error| Error::internal("reading a model call", &error))?;
            usage.tokens += made.call.tokens;
            usage.micro_dollars += made.call.micro_dollars;
            usage.fallbacks += made.call.fallbacks.len();
            usage.calls.push(AgentCall { agent: event.who, ..made });
        }
        Ok(usage)
    }
}

/// An agent's `model_call` event.
pub(crate) fn call_event(who: impl ToString, stage: Stage, call: &ModelCall) -> AuditEvent {
    let mut event = audit_event(who, call);
    (event.details["phase"], event.details["round"]) = (json!(stage.phase()), json!(stage.round()));
    event
}
