//! The crew compliance agent: duty limits, rest and ratings. Its verdict binds.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You are an airline's crew compliance officer. A member who reports fatigue, is sick, \
    injured or impaired, or lacks a valid licence, medical or passport may not fly. Preferences, requests and \
    matters that are over restrict nobody.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::CrewCompliance, INSTRUCTIONS, context, request)
}
