//! A leg leaves late. A fault holds its aircraft, and any other cause holds the leg.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::find_leg;
use super::{Applied, Disrupted, Fault, Kind, LONGEST_DELAY};
use crate::cause::Cause;
use crate::network::{Leg, Network};
use crate::news::{News, Outage};
use crate::time::{Length, Minutes, Span, Time};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Delay {
    pub leg: String,
    pub minutes: Minutes,
    pub cause: Cause,
    /// Since when passengers have been shut in the aircraft.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doors_closed: Option<Time>,
}

impl Kind for Delay {
    fn subject(&self) -> Disrupted<'_> {
        Disrupted::Leg(&self.leg)
    }

    fn ends(&self, leg: Option<&Leg>) -> Option<Time> {
        leg.map(|leg| leg.published() + self.minutes)
    }

    fn fault(&self) -> Option<(&'static str, &'static str)> {
        let remedy = "must be from 1 to 10080 (a week); for longer, cancel the leg";
        (!(1..=LONGEST_DELAY).contains(&self.minutes)).then_some(("minutes", remedy))
    }

    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, now: Time) -> Result<Applied, Fault> {
        let (id, cause) = (find_leg(network, &mut self.leg)?, self.cause);
        let Leg { departure, tail, .. } = network.legs[id];
        let until = network.legs[id].published() + self.minutes;
        if cause.holds_aircraft() {
            news.outages[tail].push(Outage { span: Span::new(now.min(departure), until), cause, delaying: Some(id) });
        } else {
            news.holds.entry(id).or_default().push((until, cause));
        }
        if self.doors_closed.is_some_and(|closed| closed > until) {
            return Err(("doors_closed", "is after the delayed departure; check the date and the offset".into()));
        }
        news.doors_closed.extend(self.doors_closed.map(|closed| (id, closed)));
        Ok(Applied::until(until))
    }

    fn stands(&self, _: &Network, leg: Option<&Leg>, ends: Time) -> bool {
        leg.is_some_and(|leg| leg.retimed <= 0 || leg.departure < ends)
    }

    fn describe(&self, _: Time) -> String {
        format!("{} is delayed {}", self.leg, Length(self.minutes))
    }
}
