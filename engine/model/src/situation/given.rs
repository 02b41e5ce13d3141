//! The changes that a person has in mind, which every plan must make.

use crate::network::{AircraftId, CrewId, LegId, Sector};
use crate::operation::Operation;
use crate::time::Time;

/// What is left out is for the solver to choose. A leg that is not cancelled flies.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Given {
    pub cancelled: bool,
    pub tail: Option<AircraftId>,
    pub departure: Option<Time>,
    /// Members who are on board, each with whether as a passenger. Others may be too.
    pub crew: Vec<(CrewId, bool)>,
}

impl Given {
    pub fn allows(&self, tail: AircraftId) -> bool {
        !self.cancelled && self.tail.is_none_or(|given| given == tail)
    }

    /// Those of its crew whom the plan does not have in their seats.
    pub fn lacking<'a>(&'a self, operation: &'a Operation, leg: LegId) -> impl Iterator<Item = (CrewId, bool)> {
        self.crew.iter().copied().filter(move |&(member, positioning)| {
            let mut duties = operation.situation.index.roster(member);
            !duties.any(|duty| operation.work[duty].sectors.contains(&Sector { leg, positioning }))
        })
    }

    /// How many of its parts the plan does not make.
    pub fn unmet(&self, operation: &Operation, leg: LegId) -> usize {
        let flight = operation.flights[leg];
        let is_flown = self.allows(flight.tail) && self.departure.is_none_or(|given| given == flight.departure);
        let is_met = if flight.cancelled { self.cancelled } else { is_flown };
        usize::from(!is_met) + self.lacking(operation, leg).count()
    }
}
