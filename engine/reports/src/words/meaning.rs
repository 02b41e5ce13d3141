//! What a word or a phrase of a report can mean.

use model::network::{AircraftId, CrewId, Movements, Role};
use model::time::Minutes;

use super::days::{Day, TimeOfDay};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Delay,
    Cancellation,
    Diversion,
    Grounded,
    Sick,
    /// An aircraft, a crew member or an airport.
    Unavailable,
    Airport,
    /// Its trouble is over, or has a new end.
    Better(Subject),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Flight,
    Aircraft,
    Member,
    Airport,
}

impl Kind {
    pub fn is_of_a_flight(self) -> bool {
        self <= Self::Diversion
    }

    /// Of an aircraft or a crew member.
    pub fn is_an_outage(self) -> bool {
        matches!(self, Self::Grounded | Self::Sick | Self::Unavailable)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// `airline` is empty where only the number is given.
    Flight {
        airline: String,
        number: String,
    },
    Tail(AircraftId),
    Crew(CrewId),
    /// Looks like a tail or a crew id, but is none.
    Stranger,
    Role(Option<Role>),
    Place(Vec<String>),
    Day(Day),
    RestOfDay,
    Time(TimeOfDay),
    Length(Minutes),
    /// A range, a bound or another figure that cannot be planned on.
    Vague,
    /// Nobody knows the end.
    NoEnd,
    /// When more will be known.
    UpdateAt(TimeOfDay),
    UpdateIn(Minutes),
    /// The time of a slot.
    TakeOff(TimeOfDay),
    Number,
    Rate(u16, Option<Movements>),
    Kind(Kind),
    Doors,
    Normal,
    /// Words of a reason. Their `sign` says which.
    Cause,
    Because,
    Not,
    Hedge,
    If,
    Retraction,
    Word,
}
