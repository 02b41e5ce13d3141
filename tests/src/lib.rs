//! Tests that cross crates. They run the real handlers and the real SDK against servers on loopback.
#![cfg(test)]

mod batching;
mod cases;
mod controls;
mod desk;
mod documents;
mod flow;
mod format;
mod guards;
mod interruption;
mod knowledge;
mod large_answers;
mod limited_dynamodb;
mod message_bodies;
mod model_client;
mod openai_dialects;
mod questions;
mod scripted_dynamodb;
mod scripted_models;
mod steps;
mod support;
mod ways_in;
