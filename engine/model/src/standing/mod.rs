//! What the messages so far mean for each leg.

mod closures;
mod repairs;

pub use self::closures::closures;
pub(crate) use self::closures::is_lifted;
pub(crate) use self::repairs::is_moved;
pub use self::repairs::left_behind;
use crate::cause::Cause;
use crate::disruption::{Cancellation, Delay, Disruption, Diversion, LONGEST_DELAY};
use crate::network::message_log::{LegStatus, Record};
use crate::network::{Leg, LegId, Network, numbered};
use crate::time::{Minutes, Span, Time};

pub struct Standing<'a> {
    pub id: LegId,
    pub name: &'a str,
    pub record: &'a Record,
    /// With a knock-on followed back to its first cause.
    pub reading: LegStatus,
}

/// The legs that messages have named, in the schedule's order.
pub fn standing(network: &Network) -> Vec<Standing<'_>> {
    let mut found = Vec::new();
    let mut last_cause = vec![None; network.aircraft.len()];
    for (id, leg) in numbered(&network.legs).filter(|_| !network.heard.legs.is_empty()) {
        let Some((name, record)) = network.heard.legs.get_key_value(&network.name_of(leg)) else {
            last_cause[leg.tail] = None;
            continue;
        };
        let mut reading = record.read(network, leg);
        if reading.knock_on {
            reading.cause = last_cause[leg.tail].or(reading.cause);
        }
        last_cause[leg.tail] = reading.cause;
        found.push(Standing { id, name, record, reading });
    }
    found
}

impl LegStatus {
    /// Off and on blocks, once the leg has left. What no message gave is worked out from the block time.
    pub fn flown(&self, leg: &Leg, now: Time) -> Option<Span> {
        let departure = match (self.left, self.arrival) {
            (Some(left), _) => left,
            (None, Some(arrival)) if self.has_landed || (!self.cancelled && self.earliest(leg) < now) => {
                let latest = if self.has_landed { arrival } else { arrival.min(now) };
                (arrival - leg.block()).max(leg.departure).min(latest - 1)
            }
            _ => return None,
        };
        Some(Span::new(departure, self.arrival.unwrap_or(departure + leg.block())))
    }

    fn earliest(&self, leg: &Leg) -> Time {
        self.expected.map_or(leg.departure, |expected| expected.max(leg.departure))
    }

    /// How far behind the network's times it runs: at arrival once there is news of that, and before then at departure.
    fn lateness(&self, leg: &Leg, now: Time) -> Minutes {
        match self.flown(leg, now) {
            Some(flown) if self.is_revised || flown.from <= leg.departure => flown.until - leg.arrival,
            Some(flown) => flown.from - leg.departure,
            None => (self.earliest(leg) - leg.departure).max(self.arrival.map_or(0, |arrival| arrival - leg.arrival)),
        }
    }

    /// `None` while it runs as the network has it.
    pub fn disruption(&self, name: &str, leg: &Leg, now: Time) -> Option<Disruption> {
        let (name, cause, late) = (name.to_owned(), self.cause.unwrap_or(Cause::Other), self.lateness(leg, now));
        let minutes = (late + leg.retimed).clamp(1, LONGEST_DELAY);
        match self.diversion.clone() {
            Some((airport, arrival)) => Some(Disruption::Diversion(Diversion { leg: name, airport, arrival, cause })),
            None if self.cancelled => Some(Disruption::Cancellation(Cancellation { leg: name, cause })),
            None => (late > 0).then_some(Disruption::Delay(Delay { leg: name, minutes, cause, doors_closed: None })),
        }
    }
}
