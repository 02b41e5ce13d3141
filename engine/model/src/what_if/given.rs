//! What a plan lacks of the changes that a person has given.

use crate::network::{CrewId, LegId, Sector};
use crate::operation::Operation;
use crate::situation::Given;

impl Given {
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
