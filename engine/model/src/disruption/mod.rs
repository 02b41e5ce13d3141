//! The kinds of disruption. Each has a module that says what it is about, how long it lasts and what it does.

mod aircraft_out;
mod airport_limit;
mod cancellation;
mod crew_out;
mod delay;
mod diversion;
mod names;
mod open;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::aircraft_out::AircraftOut;
pub use self::airport_limit::AirportLimit;
pub use self::cancellation::Cancellation;
pub use self::crew_out::CrewOut;
pub use self::delay::Delay;
pub use self::diversion::Diversion;
use crate::cause::Cause;
use crate::network::{Leg, Network};
use crate::news::News;
use crate::news::diversions::AlternateLanding;
use crate::time::{DAY, Minutes, Span, Time};

pub const LONGEST_DELAY: Minutes = 7 * DAY;
const LONGEST_OUTAGE: Minutes = 366 * DAY;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Disruption {
    Delay(Delay),
    Cancellation(Cancellation),
    Diversion(Diversion),
    AircraftOut(AircraftOut),
    CrewOut(CrewOut),
    Airport(AirportLimit),
}

/// The same expression, whichever kind it is.
macro_rules! each {
    ($disruption:expr, $it:ident => $then:expr) => {
        match $disruption {
            Disruption::Delay($it) => $then,
            Disruption::Cancellation($it) => $then,
            Disruption::Diversion($it) => $then,
            Disruption::AircraftOut($it) => $then,
            Disruption::CrewOut($it) => $then,
            Disruption::Airport($it) => $then,
        }
    };
}

/// What a disruption is about, by name.
#[derive(Clone, Copy, PartialEq)]
pub enum Disrupted<'a> {
    Leg(&'a str),
    Aircraft(&'a str),
    Member(&'a str),
    Airport(&'a str),
}

impl<'a> Disrupted<'a> {
    pub fn name(self) -> &'a str {
        let (Self::Leg(name) | Self::Aircraft(name) | Self::Member(name) | Self::Airport(name)) = self;
        name
    }
}

/// A field, and what is wrong with it.
pub(crate) type Fault = (&'static str, String);

pub(crate) struct Applied {
    pub ends: Time,
    /// To be written into the network once all the news is in.
    pub landing: Option<AlternateLanding>,
}

impl Applied {
    fn until(ends: Time) -> Self {
        Self { ends, landing: None }
    }
}

pub(crate) trait Kind {
    fn subject(&self) -> Disrupted<'_>;

    /// `None` for news of a leg, which goes by the leg's times.
    fn period(&self) -> Option<Span> {
        None
    }

    /// When it is over. `leg` is its subject, if the network has that. `None` lasts until the leg was to land.
    fn ends(&self, _leg: Option<&Leg>) -> Option<Time> {
        self.period().map(|period| period.until)
    }

    /// What is wrong with it, whatever the network.
    fn fault(&self) -> Option<(&'static str, &'static str)> {
        match self.period().filter(|period| period.until != Time::NEVER)?.minutes() {
            ..=0 => Some(("until", "is not after from; check the date and the offset")),
            length if length > LONGEST_OUTAGE => Some(("until", "is more than a year after from; check the date")),
            _ => None,
        }
    }

    /// Checks it against the network, writes its names in full, and files it.
    fn apply(&mut self, news: &mut News, network: &mut Arc<Network>, now: Time) -> Result<Applied, Fault>;

    /// Whether a later network still has its subject, and does not yet hold what it says.
    fn stands(&self, network: &Network, leg: Option<&Leg>, ends: Time) -> bool;

    /// Without its cause.
    fn describe(&self, now: Time) -> String;
}

impl Disruption {
    /// An airport that takes no flights at all.
    pub fn closure(code: &str, Span { from, until }: Span, cause: Cause) -> Self {
        let (airport, next_update, departures_per_hour, arrivals_per_hour) = (code.to_owned(), None, None, None);
        Self::Airport(AirportLimit { airport, from, until, next_update, departures_per_hour, arrivals_per_hour, cause })
    }

    pub(crate) fn kind(&self) -> &dyn Kind {
        each!(self, it => it)
    }

    pub(crate) fn kind_mut(&mut self) -> &mut dyn Kind {
        each!(self, it => it)
    }

    pub fn subject(&self) -> Disrupted<'_> {
        self.kind().subject()
    }

    pub fn leg(&self) -> Option<&str> {
        if let Disrupted::Leg(name) = self.subject() { Some(name) } else { None }
    }

    pub fn period(&self) -> Option<Span> {
        self.kind().period()
    }

    pub fn fault(&self) -> Option<(&'static str, &'static str)> {
        self.kind().fault()
    }

    /// An outage, absence or closure whose end nobody knows. It is held as [`Time::NEVER`].
    pub fn has_no_end(&self) -> bool {
        self.period().is_some_and(|period| period.until == Time::NEVER)
    }

    pub fn next_update(&self) -> Option<Time> {
        match self {
            Self::AircraftOut(AircraftOut { next_update, .. })
            | Self::CrewOut(CrewOut { next_update, .. })
            | Self::Airport(AirportLimit { next_update, .. }) => *next_update,
            _ => None,
        }
    }

    /// News of a leg has no period, and stays as it is.
    pub fn lasting(mut self, period: Span) -> Self {
        if let Self::AircraftOut(AircraftOut { from, until, .. })
        | Self::CrewOut(CrewOut { from, until, .. })
        | Self::Airport(AirportLimit { from, until, .. }) = &mut self
        {
            (*from, *until) = (period.from, period.until);
        }
        self
    }

    pub fn cause(&self) -> Cause {
        each!(self, it => it.cause)
    }

    pub fn set_cause(&mut self, cause: Cause) {
        each!(self, it => it.cause = cause);
    }

    pub fn because(mut self, cause: Cause) -> Self {
        self.set_cause(cause);
        self
    }

    /// One line for a duty manager.
    pub fn describe(&self, now: Time) -> String {
        format!("{} ({})", self.kind().describe(now), self.cause().word().replace('_', " "))
    }
}

/// `at FRA from 09:00Z until 12:00Z`, with or without the place.
fn where_and_when(place: Option<&str>, Span { from, until }: Span, next_update: Option<Time>, now: Time) -> String {
    let at = place.map_or_else(String::new, |code| format!("at {code} "));
    let end = match (until, next_update) {
        (Time::NEVER, None) => ", with no end known".to_owned(),
        (Time::NEVER, Some(update)) => format!(", with the next update at {}", update.brief(now)),
        _ => format!(" until {}", until.brief(now)),
    };
    format!("{at}from {}{end}", from.brief(now))
}
