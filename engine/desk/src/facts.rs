//! What is true of one booking. It holds no name, and nothing of any other booking.

use model::network::journey::{BookedFlight, BookedJourney, Sum};
use model::time::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "BookingFacts")]
pub struct Facts {
    pub booking_id: String,
    pub airline: String,
    pub passengers: i32,
    pub now: Time,
    /// One for each direction.
    pub journeys: Vec<BookedJourney>,
    /// A person decides a request for a larger refund.
    pub refund_threshold: Sum,
    pub rules_version: String,
}

impl Facts {
    /// The journeys that a question about rights is about: the disturbed ones, or else the next.
    pub(super) fn in_question(&self) -> Vec<&BookedJourney> {
        let disturbed: Vec<&BookedJourney> = self.journeys.iter().filter(|journey| journey.is_disturbed()).collect();
        let next = self.journeys.iter().find(|journey| !journey.is_over(self.now)).or(self.journeys.last());
        if disturbed.is_empty() { Vec::from_iter(next) } else { disturbed }
    }

    pub(super) fn flights(&self) -> impl Iterator<Item = &BookedFlight> {
        self.journeys.iter().flat_map(|journey| &journey.flights)
    }
}
