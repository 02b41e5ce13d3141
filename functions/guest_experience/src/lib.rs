//! The guest experience agent: missed connections and passengers' rights. It advises.

use model::finding::Agent;
use skymarshal_shared::agent::{self, Reply, Request};
use skymarshal_shared::{Context, Pending};

pub const INSTRUCTIONS: &str = "You speak for an airline's passengers. Weigh stranded passengers and missed \
    connections first, then those who need assistance, then delay.";

pub fn handle(context: Context, request: Request) -> Pending<Reply> {
    agent::consult(Agent::GuestExperience, INSTRUCTIONS, context, request)
}
