//! The regulatory agent: curfews, closures and whatever else is forbidden. Its verdict binds.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You are an airline's regulatory officer. A flight that lacks a permit or clearance \
    may not leave, and an airport that is closed or has no usable runway takes no movements. Closing a taxiway, a \
    stand or one of several runways restricts nothing.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::Regulatory, INSTRUCTIONS, context, request)
}
