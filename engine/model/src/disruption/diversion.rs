//! A leg lands at another airport than its own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::{find_airport, find_leg};
use super::{Applied, Disrupted, Fault, Kind};
use crate::cause::Cause;
use crate::network::{Leg, Network};
use crate::news::News;
use crate::news::diversions::AlternateLanding;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Diversion {
    pub leg: String,
    pub airport: String,
    pub arrival: Time,
    pub cause: Cause,
}

impl Kind for Diversion {
    fn subject(&self) -> Disrupted<'_> {
        Disrupted::Leg(&self.leg)
    }

    fn ends(&self, _: Option<&Leg>) -> Option<Time> {
        Some(self.arrival)
    }

    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, _: Time) -> Result<Applied, Fault> {
        let (leg, airport) = (find_leg(network, &mut self.leg)?, find_airport(network, &mut self.airport)?);
        if airport == network.legs[leg].destination {
            return Err(("airport", "is where the leg was going anyway; report a delay instead".into()));
        }
        if news.diverted.insert(leg, self.cause).is_some() {
            return Err(("leg", "is diverted twice; keep the latest diversion".into()));
        }
        Ok(Applied { ends: self.arrival, landing: Some(AlternateLanding { leg, airport, arrival: self.arrival }) })
    }

    fn stands(&self, network: &Network, leg: Option<&Leg>, _: Time) -> bool {
        leg.is_some_and(|leg| network.code(leg.destination) != self.airport)
    }

    fn describe(&self, now: Time) -> String {
        format!("{} diverts to {}, on blocks {}", self.leg, self.airport, self.arrival.brief(now))
    }
}
