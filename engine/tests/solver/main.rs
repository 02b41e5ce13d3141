//! The solver and the arbitrator, through the engine's public functions. Expected outcomes are model-derived.
#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper fails the test that calls it")]

mod aircraft;
mod airline;
mod amendment;
mod arbitration;
mod auditor;
mod case;
mod controller;
mod coverage;
mod crew;
mod crew_calls;
mod crewed_optimum;
mod days;
mod disruptions;
mod finishing;
mod forecast;
mod generated;
mod load;
mod messages;
mod optimum;
mod own_plan;
mod planted;
mod rhine;
mod rides;
mod rights;
mod scopes;
mod southwest;
mod steadiness;
mod steering;
