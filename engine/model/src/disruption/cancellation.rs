//! A leg does not fly, and no plan can bring it back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::names::find_leg;
use super::{Applied, Disrupted, Fault, Kind};
use crate::cause::Cause;
use crate::network::{Leg, Network};
use crate::news::News;
use crate::time::Time;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Cancellation {
    pub leg: String,
    pub cause: Cause,
}

impl Kind for Cancellation {
    fn subject(&self) -> Disrupted<'_> {
        Disrupted::Leg(&self.leg)
    }

    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, _: Time) -> Result<Applied, Fault> {
        let id = find_leg(network, &mut self.leg)?;
        news.cancelled.insert(id, self.cause);
        Ok(Applied::until(network.legs[id].arrival))
    }

    fn stands(&self, _: &Network, leg: Option<&Leg>, _: Time) -> bool {
        leg.is_some()
    }

    fn describe(&self, _: Time) -> String {
        format!("{} is cancelled", self.leg)
    }
}
