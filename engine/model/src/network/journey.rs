//! What became of a booked journey, and what is owed for it. An approved plan leaves this on the booking.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::keywords;

use super::airport::Airport;
use crate::cause::Cause;
use crate::money::Money;
use crate::time::{Minutes, Time};

keywords!(pub Fate {
    OnTime = "on_time", Delayed = "delayed", MissedConnection = "missed_connection", Cancelled = "cancelled",
    Moved = "moved", BroughtForward = "brought_forward",
});

keywords!(pub FlightState {
    OnTime = "on_time", Delayed = "delayed", Cancelled = "cancelled",
    /// Nobody has cancelled it, but its aircraft will not come.
    WithoutAircraft = "without_aircraft",
    Diverted = "diverted",
    /// From where a diverted flight landed.
    Onward = "onward",
    Missed = "missed",
    /// It comes after the journey breaks.
    Unreachable = "unreachable",
    /// An approved plan took the booking off it.
    Replaced = "replaced",
    /// An approved plan put the booking on it.
    New = "new",
    BroughtForward = "brought_forward",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BookedJourney {
    pub from: String,
    pub to: String,
    pub fate: Fate,
    pub cause: Option<Cause>,
    pub flights: Vec<BookedFlight>,
    /// The arrival on the ticket.
    pub due: Time,
    /// Null if there is no way to the destination.
    pub late_minutes: Option<Minutes>,
    /// An approved plan has dealt with it.
    pub recovered: bool,
    /// For each passenger.
    pub fare: Sum,
    pub rights: Rights,
    /// Why a person must confirm the rights.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BookedFlight {
    pub flight: String,
    pub from: String,
    pub to: String,
    pub state: FlightState,
    pub scheduled: Moment,
    pub departure: Moment,
    pub arrival: Moment,
}

/// A time as the airport's clock shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Moment {
    pub at: Time,
    pub clock: String,
    pub day: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Sum {
    pub currency: String,
    pub amount: Money,
}

impl Moment {
    pub fn new(at: Time, airport: &Airport) -> Self {
        Self {
            at,
            clock: airport.zone.clock(at).to_string(),
            day: airport.zone.date(at).strftime("%-d %B").to_string(),
        }
    }
}

impl Sum {
    pub fn new(currency: &str, amount: Money) -> Self {
        Self { currency: currency.to_owned(), amount }
    }

    pub fn times(&self, count: i32) -> Self {
        Self::new(&self.currency, self.amount * count)
    }
}

/// `EUR 1,200`, or `EUR 149.50`.
impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.currency, Money::whole(self.amount.0 / 100).rounded())?;
        match self.amount.0 % 100 {
            0 => Ok(()),
            cents => write!(f, ".{cents:02}"),
        }
    }
}

impl BookedFlight {
    /// The passenger is to be on it.
    pub fn is_taken(&self) -> bool {
        use FlightState::{BroughtForward, Delayed, Diverted, New, OnTime, Onward};
        matches!(self.state, OnTime | Delayed | Diverted | Onward | New | BroughtForward)
    }
}

impl BookedJourney {
    pub fn is_disturbed(&self) -> bool {
        self.fate != Fate::OnTime || self.flights.iter().any(|flight| flight.state != FlightState::OnTime)
    }

    pub fn is_over(&self, now: Time) -> bool {
        self.late_minutes.is_some_and(|late| self.due + late <= now)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mishap {
    Delayed,
    MissedConnection,
    /// With this much notice.
    Cancelled(Minutes),
    /// Lost a seat on a flight that flies.
    Bumped,
}

/// What happened to a journey.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    pub mishap: Mishap,
    /// At the final destination; `None` if it is never reached on the airline's flights.
    pub late: Option<Minutes>,
    /// The minutes put down to extraordinary circumstances; `None` if all of it is.
    pub excused: Option<Minutes>,
    /// Within the carrier's control and not required for safety, as Canada's rules ask.
    pub controllable: bool,
    /// It does not travel on the legs that were booked.
    pub rebooked: bool,
    /// One of its legs is flown with fewer seats than were sold.
    pub smaller_aircraft: bool,
    /// How far a change of schedule has brought a departure forward.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub early: Option<Minutes>,
}

/// A journey as an approved plan left it. The amended schedule has lost its old flights and the cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub journey: BookedJourney,
    pub claim: Claim,
}

keywords!(
    /// Why no compensation is due.
    pub Ground {
        Undisturbed = "undisturbed", Short = "short", Extraordinary = "extraordinary",
        PartlyExtraordinary = "partly_extraordinary", OutsideControl = "outside_control", LongNotice = "long_notice",
        Rerouted = "rerouted", UnitedStates = "united_states", NoLaw = "no_law",
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Compensation {
    Due { law: String, each: Sum, reduced: bool },
    NotDue { law: Option<String>, ground: Ground },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rights {
    pub compensation: Compensation,
    /// The provision that makes meals due, if one does.
    pub care: Option<String>,
    pub overnight: bool,
    /// The provision that makes a refund due, if one does.
    pub refund: Option<String>,
    /// The delays in minutes from which each is due on this journey.
    pub compensation_from: Option<Minutes>,
    pub care_from: Option<Minutes>,
    pub refund_from: Option<Minutes>,
}

impl Rights {
    pub fn payment(&self) -> Option<&Sum> {
        if let Compensation::Due { each, .. } = &self.compensation { Some(each) } else { None }
    }
}
