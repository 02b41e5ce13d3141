//! One thing that a message says of a leg, and which of several such claims stands.

use std::cmp::Ordering;
use std::mem::discriminant;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::cause::Cause;
use crate::time::{Clock, Minutes, Time, Zone};

/// How a text of messages reached the service. Filing one delivery twice changes nothing.
#[derive(Clone, Debug)]
pub struct Delivery {
    /// The case that it belongs to, and is withdrawn with.
    pub case: String,
    pub at: Timestamp,
}

/// In the order of arrival.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Receipt {
    pub at: Timestamp,
    /// Among the messages of its text.
    pub place: usize,
    pub case: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Claim {
    pub fact: Fact,
    pub station: String,
    pub rank: Rank,
    pub cause: Option<Cause>,
    /// The aircraft's earlier leg has the cause.
    pub knock_on: bool,
    /// The aircraft that an estimate of the departure is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aircraft: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank {
    pub correction: bool,
    /// The start of the day, where only an ASM's reference gives it.
    pub sent: Option<Time>,
    /// From an ASM's reference.
    pub serial: i32,
}

/// `exact` is false for a block time that was worked out from a runway time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// `block` comes with a change of schedule.
    Expected {
        at: Time,
        block: Option<Minutes>,
    },
    Left {
        exact: bool,
        at: Time,
        due: Option<Time>,
    },
    BackOnRamp {
        at: Time,
    },
    Due {
        at: Time,
    },
    Diverting {
        at: Time,
    },
    Arrived {
        exact: bool,
        at: Time,
    },
    Cancelled,
    Reinstated,
    FlownBy {
        actual: bool,
        is_first: bool,
        tail: String,
    },
    /// The earliest time off blocks that its take-off slot allows. `None` once it has no slot.
    Slot {
        at: Option<Time>,
    },
    /// Likewise for a ground stop at its destination.
    Stopped {
        at: Option<Time>,
    },
}

impl Fact {
    pub fn time(&self) -> Option<Time> {
        match self {
            Self::Expected { at, .. }
            | Self::Left { at, .. }
            | Self::BackOnRamp { at }
            | Self::Due { at }
            | Self::Diverting { at }
            | Self::Arrived { at, .. } => Some(*at),
            Self::Slot { at } | Self::Stopped { at } => *at,
            Self::Cancelled | Self::Reinstated | Self::FlownBy { .. } => None,
        }
    }

    pub fn is_of_a_flight_under_way(&self) -> bool {
        self.is_actual() || matches!(self, Self::Due { .. } | Self::Diverting { .. })
    }

    pub(crate) fn is_hold(&self) -> bool {
        matches!(self, Self::Slot { .. } | Self::Stopped { .. })
    }

    pub(crate) fn is_actual(&self) -> bool {
        matches!(
            self,
            Self::Left { .. } | Self::Arrived { .. } | Self::BackOnRamp { .. } | Self::FlownBy { actual: true, .. }
        )
    }
}

impl Rank {
    fn signed(self) -> Option<Time> {
        self.sent.filter(|sent| self.serial == 0 || *sent != Zone::UTC.at(sent.utc_date(), Clock(0)))
    }

    /// Whether the two messages themselves show that this one was sent first.
    fn is_before(self, other: Self) -> bool {
        let numbered = |rank: Self| rank.sent.filter(|_| rank.serial > 0).map(|sent| (sent.utc_date(), rank.serial));
        let by_time = self.signed().zip(other.signed()).map(|(one, other)| one.cmp(&other));
        let by_number = numbered(self).zip(numbered(other)).map(|(one, other)| one.cmp(&other));
        let order = by_time.into_iter().chain(by_number).reduce(Ordering::then);
        order.is_some_and(|order| order.then(self.correction.cmp(&other.correction)).is_lt())
    }
}

impl Claim {
    pub fn new(fact: Fact, station: String, rank: Rank, cause: Option<Cause>, knock_on: bool) -> Self {
        Self { fact, station, rank, cause, knock_on, aircraft: None, receipt: None }
    }

    pub fn has_cause(&self) -> bool {
        self.cause.is_some() || self.knock_on
    }

    pub(crate) fn is_fault(&self) -> bool {
        self.cause.is_some_and(Cause::holds_aircraft)
    }

    pub fn is_from(&self, case: &str) -> bool {
        self.receipt.as_ref().is_some_and(|receipt| receipt.case == case)
    }

    /// Whether only one of the two can stand.
    pub fn rivals(&self, other: &Self) -> bool {
        let kind = |fact: &Fact| discriminant(if *fact == Fact::Reinstated { &Fact::Cancelled } else { fact });
        kind(&self.fact) == kind(&other.fact)
            && (self.station == other.station || matches!(self.fact, Fact::Diverting { .. }))
    }

    /// Whether it adds nothing to `earlier`, whenever each came.
    pub fn repeats(&self, earlier: &Self) -> bool {
        (&self.fact, &self.station, self.rank) == (&earlier.fact, &earlier.station, earlier.rank)
            && (!self.has_cause() || (self.cause, self.knock_on) == (earlier.cause, earlier.knock_on))
            && (self.aircraft == earlier.aircraft || earlier.aircraft.is_none() || !earlier.is_fault())
    }
}

/// What happened beats what was expected, and happened once, so its correction stays. Otherwise the last to arrive
/// stands, of those that no other is known to have been sent after.
pub(super) fn best<'a>(rivals: impl Iterator<Item = &'a Claim>) -> Option<&'a Claim> {
    let rivals: Vec<&Claim> = rivals.collect();
    rivals.iter().copied().max_by_key(|claim| {
        let (rank, is_actual) = (claim.rank, claim.fact.is_actual());
        let is_exact = matches!(claim.fact, Fact::Left { exact: true, .. } | Fact::Arrived { exact: true, .. });
        let is_outdated = rank.sent.is_some() && rivals.iter().any(|other| rank.is_before(other.rank));
        (is_actual, is_actual && rank.correction, is_exact, !is_outdated, &claim.receipt, rank, *claim)
    })
}
