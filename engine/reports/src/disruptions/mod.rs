//! Reads a statement against the schedule, as a disruption of its kind.

mod absences;
mod aircraft;
pub(crate) mod airports;
mod better_news;
mod cancellations;
pub(crate) mod crew;
mod diversions;
mod elsewhere;
mod flights;
pub(crate) mod happenings;
mod legs;
pub(crate) mod open_ends;
mod outages;
mod periods;
pub(crate) mod retiming;
mod slots;
pub(crate) mod stamps;
pub(crate) mod whereabouts;
