//! The finance agent: each plan's itemised total. It advises.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You are an airline's finance controller. Weigh the whole cost and its largest items. \
    The search already counts every price, so seldom protect a leg.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::Finance, INSTRUCTIONS, context, request)
}
