//! What messages had said of a leg when a disruption was reported, so that later ones can be seen to replace it.

use serde::{Deserialize, Serialize};

use crate::cause::Cause;
use crate::disruption::{AircraftOut, Delay, Disruption};
use crate::network::message_log::{LegStatus, Observation, Receipt, Record};
use crate::network::{Leg, Network};
use crate::standing;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Said {
    reading: LegStatus,
    /// The report whose end the leg waits for.
    weather: Option<Observation>,
    /// Of the last message then. Withdrawing an earlier one changes the reading, and is no news.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last: Option<Receipt>,
}

fn record<'a>(network: &'a Network, leg: &Leg) -> Option<&'a Record> {
    network.heard.legs.get(&network.name_of(leg))
}

impl Said {
    pub fn of(network: &Network, leg: &Leg, disruption: &Disruption) -> Self {
        let is_awaited = |observed: &Observation| match disruption {
            Disruption::Delay(Delay { minutes, cause: Cause::Weather, .. }) => {
                leg.published() + *minutes + leg.block() == observed.span().until
            }
            _ => false,
        };
        let weather = network.heard.weather.get(network.code(leg.destination)).copied().filter(is_awaited);
        let record = record(network, leg);
        let reading = record.map(|record| record.read(network, leg)).unwrap_or_default();
        Self { reading, weather, last: record.and_then(Record::last_receipt).cloned() }
    }

    /// Whether messages since then have had the last word on `disruption`.
    pub fn is_replaced(&self, network: &Network, leg: &Leg, disruption: &Disruption) -> bool {
        let latest = network.heard.weather.get(network.code(leg.destination));
        if self.weather.zip(latest).is_some_and(|(awaited, latest)| *latest > awaited) {
            return true;
        }
        let Some(record) = record(network, leg) else { return false };
        let is = record.read(network, leg);
        differs(&self.reading, &is, disruption)
            && self.last.as_ref().is_none_or(|last| differs(&record.up_to(last).read(network, leg), &is, disruption))
    }
}

fn differs(was: &LegStatus, is: &LegStatus, disruption: &Disruption) -> bool {
    let has_moved = (was.left, was.has_landed) != (is.left, is.has_landed);
    match disruption {
        Disruption::Delay(_) => {
            has_moved || (was.expected, was.arrival, &was.diversion) != (is.expected, is.arrival, &is.diversion)
        }
        Disruption::Cancellation(_) => has_moved || (was.cancelled && !is.cancelled) || was.diversion != is.diversion,
        _ => was.diversion != is.diversion || was.has_landed != is.has_landed && is.diversion.is_none(),
    }
}

/// Whether newer messages have lifted a closure, or moved a repair, that an earlier one brought.
pub(crate) fn is_overtaken(network: &Network, disruption: &Disruption) -> bool {
    match disruption {
        Disruption::AircraftOut(AircraftOut { tail, until, cause, .. }) if cause.holds_aircraft() => {
            standing::is_moved(network, tail, *until)
        }
        Disruption::Airport(_) => standing::is_lifted(network, disruption),
        _ => false,
    }
}
