//! What the agents ask of the search.

use model::money::Money;
use model::network::{AircraftId, LegId};
use model::news::{HourlyLimit, Outage};
use serde::{Deserialize, Serialize};

/// All that the search hears of the agents. The default is for a plan that is only being rebooked.
#[derive(Clone, Default)]
pub struct Guidance {
    pub binds: Vec<Bind>,
    pub wishes: Vec<Wish>,
    /// Every plan of a first solve was vetoed.
    pub is_second_round: bool,
    pub waiting_is_not_legal: bool,
    /// Waiting runs into a curfew, an airport slot or a hangar slot.
    pub an_office_may_help: bool,
}

/// A `standing` one is older than the disruption, and spares a leg that flies exactly as scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bind {
    Grounded {
        tail: AircraftId,
        outage: Outage,
        standing: bool,
    },
    /// Grounded for a slot, which maintenance control can move.
    Hangar {
        tail: AircraftId,
        outage: Outage,
    },
    Limited {
        limit: HourlyLimit,
        standing: bool,
    },
    /// Closed, but a permit can open it.
    Permit {
        limit: HourlyLimit,
    },
    Barred {
        tail: AircraftId,
        leg: LegId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wish {
    /// Delaying this leg weighs this much more than its price, and cancelling it as three hours of that.
    Protect { leg: LegId, per_minute: Money },
    /// Try holding one leg for the other. The passengers' own costs price it.
    Connect { inbound: LegId, onward: LegId },
}
