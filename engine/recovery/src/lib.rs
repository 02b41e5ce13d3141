//! One recovery, step by step: event, disruptions, situation, assessments, plans, ranking, and the approved plan
//! written into the network.
//!
//! It holds the agents' and the arbitrator's judgement, but no store, queue or model client: the functions bring those.

pub mod agents;
pub mod amendment;
pub mod arbitration;
pub mod classification;
pub mod consultation;
pub mod export;
pub mod feed;
pub mod forecast;
pub mod handoff;
pub mod loading;
pub mod notes;
pub mod precedent;
pub mod watch;
