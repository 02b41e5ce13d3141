//! The changes that a person has in mind, which every plan must make.

use crate::network::{AircraftId, CrewId};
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
}
