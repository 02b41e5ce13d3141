//! An airport takes fewer movements for a period. With neither rate given, it is closed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use text::words::{count, list};

use super::names::find_airport;
use super::{Applied, Disrupted, Fault, Kind, open, where_and_when};
use crate::cause::Cause;
use crate::network::{Leg, Movements, Network};
use crate::news::{HourlyLimit, News};
use crate::time::{Span, Time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct AirportLimit {
    pub airport: String,
    pub from: Time,
    /// Left out while nobody knows.
    #[serde(default = "open::end", deserialize_with = "open::read", skip_serializing_if = "open::is_end")]
    #[schemars(with = "Option<Time>")]
    pub until: Time,
    /// When more will be known of an end that is not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_update: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub departures_per_hour: Option<u16>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arrivals_per_hour: Option<u16>,
    pub cause: Cause,
}

impl Kind for AirportLimit {
    fn subject(&self) -> Disrupted<'_> {
        Disrupted::Airport(&self.airport)
    }

    fn period(&self) -> Option<Span> {
        Some(Span::new(self.from, self.until))
    }

    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, _: Time) -> Result<Applied, Fault> {
        let (airport, span) = (find_airport(network, &mut self.airport)?, Span::new(self.from, self.until));
        let rates = match (self.departures_per_hour, self.arrivals_per_hour) {
            (None, None) => [Some(0), Some(0)],
            (departures, arrivals) => [departures, arrivals],
        };
        for (movement, rate) in Movements::EACH.into_iter().zip(rates) {
            news.limits
                .extend(rate.map(|rate| (HourlyLimit { airport, movement, span, per_hour: rate.into() }, self.cause)));
        }
        Ok(Applied::until(self.until))
    }

    fn stands(&self, _: &Network, _: Option<&Leg>, _: Time) -> bool {
        true
    }

    fn describe(&self, now: Time) -> String {
        let period = where_and_when(None, Span::new(self.from, self.until), self.next_update, now);
        let rates = [(self.departures_per_hour, "departure"), (self.arrivals_per_hour, "arrival")];
        let rates = Vec::from_iter(rates.iter().filter_map(|(rate, noun)| rate.map(|rate| count(rate, noun))));
        match rates.is_empty() {
            true => format!("{} is closed {period}", self.airport),
            false => format!("{} takes {} an hour {period}", self.airport, list(rates, 2)),
        }
    }
}
