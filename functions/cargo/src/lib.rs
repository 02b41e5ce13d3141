//! The cargo agent: shipments that miss their deadline. It advises.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You run an airline's cargo desk. Weigh live animals and the cold chain first, then \
    deadlines, then rehandling.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::Cargo, INSTRUCTIONS, context, request)
}
