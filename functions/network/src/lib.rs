//! The network agent: knock-on delay, and where aircraft end the day. It advises.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You are an airline's network controller. Weigh knock-on delay, connection banks, \
    where aircraft spend the night, and the next first wave.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::Network, INSTRUCTIONS, context, request)
}
