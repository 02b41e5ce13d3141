//! What airlines already have: network folders, schedules to import, events, and MVT, DIV, ASM and METAR messages.
//!
//! It turns bytes into the model and names every fault. It knows no rule, so it cannot say whether news matters.

pub mod event;
pub mod export;
pub mod folder;
pub mod import;
pub mod messages;
pub mod sample;
