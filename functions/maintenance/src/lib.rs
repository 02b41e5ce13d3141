//! The maintenance agent: deferred defects, checks and outages. Its verdict binds.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You are an airline's maintenance controller. An aircraft with damage, a leak, smoke, \
    a strike or a fault that is not yet inspected, repaired or deferred may not fly. Cosmetic items and finished \
    work restrict nothing.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::Maintenance, INSTRUCTIONS, context, request)
}
