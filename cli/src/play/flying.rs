//! The movement messages of a day that goes as the running plan expects. Once a plan has changed the day, its real
//! messages no longer fit.

use std::collections::BTreeSet;

use formats::messages::{is_flight, registration};
use model::event::Event;
use model::time::{HOUR, Minutes, Time};
use serde::Deserialize;
use serde_json::Value;

/// A leg that was due to land longer ago than this belongs to the day before.
pub const LOOKING_BACK: Minutes = HOUR;

#[derive(Deserialize)]
struct Leg {
    leg: String,
    flight: String,
    origin: String,
    destination: String,
    tail: String,
    published: Time,
    expected_departure: Time,
    expected_arrival: Time,
    state: String,
}

#[derive(Default)]
pub struct Flying {
    sent: BTreeSet<String>,
}

fn stamp(time: Time) -> String {
    format!("{:02}{}", time.utc_date().day(), time.clock().replace([':', 'Z'], ""))
}

impl Flying {
    /// Each departure and arrival up to `now` that has not been sent, in order. `network` is the API's.
    pub fn due(&mut self, network: &Value, now: Time) -> Vec<Event> {
        let legs = network["legs"].as_array().into_iter().flatten().filter_map(|leg| Leg::deserialize(leg).ok());
        let flies = |leg: &Leg| {
            is_flight(&leg.flight) && !["cancelled", "without_aircraft", "diverted"].contains(&leg.state.as_str())
        };
        let mut due = Vec::new();
        for leg in legs.filter(flies) {
            let (left, landed) = (stamp(leg.expected_departure), stamp(leg.expected_arrival));
            let each = [
                (leg.expected_departure, &leg.origin, format!("AD{left}")),
                (leg.expected_arrival, &leg.destination, format!("AA/{landed}")),
            ];
            for (at, station, times) in each.into_iter().filter(|(at, ..)| *at < now) {
                let (id, day) = (format!("{} {}", &times[..2], leg.leg), leg.published.utc_date().day());
                let report = format!("MVT\n{}/{day:02}.{}.{station}\n{times}", leg.flight, registration(&leg.tail));
                if self.sent.insert(id.clone()) {
                    due.push((at, Event { id, at: Some(now), report: Some(report), ..Event::default() }));
                }
            }
        }
        due.sort_by_key(|(at, _)| *at);
        due.into_iter().map(|(_, event)| event).collect()
    }
}
