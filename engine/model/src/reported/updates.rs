//! Later news of a trouble that stands. An update that names no cause keeps the earlier one, and a fault stays with the
//! aircraft that has it, whichever aircraft has the flight by now.

use std::collections::BTreeSet;

use super::Reported;
use crate::cause::Cause;
use crate::disruption::{AircraftOut, Disruption};
use crate::network::Network;
use crate::time::{Span, Time};

impl Reported {
    /// The reports of one event, read as updates of those that stand. `equipment` is what its words say is broken.
    pub fn following(told: Vec<Self>, network: &Network, standing: &[Self], equipment: BTreeSet<String>) -> Vec<Self> {
        let each = told.into_iter().map(|report| Self { equipment: equipment.clone(), ..report }.begun(standing));
        each.flat_map(|report| report.follow(network, standing)).flatten().collect()
    }

    /// A new estimate keeps the start of its trouble, or what was due to leave since would seem to have left.
    fn begun(mut self, standing: &[Self]) -> Self {
        let replaced = standing.iter().filter(|earlier| self.replaces(earlier));
        let starts = replaced.filter_map(|earlier| earlier.repair.as_ref().unwrap_or(&earlier.disruption).period());
        if let Some((period, from)) = self.disruption.period().zip(starts.map(|period| period.from).min()) {
            self.disruption = self.disruption.lasting(Span::new(from.min(period.from), period.until));
        }
        self
    }

    /// Gives the report, and beside it a longer repair if it may mean that too.
    fn follow(mut self, network: &Network, standing: &[Self]) -> [Option<Self>; 2] {
        let earlier = Vec::from_iter(standing.iter().filter(|it| self.continues(it)));
        let leg = self.disruption.leg().and_then(|name| network.find_leg(name).ok());
        let flown_by = leg.map(|id| network.aircraft[network.legs[id].tail].tail.as_str());
        let faults = earlier.iter().copied().filter(|it| it.fault().is_some() && !self.is_another_fault(it));
        let fault = faults.max_by_key(|it| {
            (self.names_the_same(it), it.repair.is_some(), it.broken() == flown_by, it.at, it.arrived)
        });
        let (cause, mut besides) = (self.disruption.cause(), None);
        let mut equipment = self.equipment.clone();

        if let Some(left) = fault.filter(|it| flown_by.is_some() && it.broken() != flown_by) {
            let repair = left.fault_until(self.ends).filter(|_| matches!(self.disruption, Disruption::Delay(_)));
            // A delay that is told again and longer is the same fault. Anything less sure may be the new aircraft's.
            let is_the_same = self.names_the_same(left) || (left.repair.is_some() && left.ends <= self.ends);
            if cause.holds_aircraft() && is_the_same {
                self.repair = repair;
            } else if (cause.holds_aircraft() || cause == Cause::Other) && left.ends < self.ends {
                besides = repair.map(|repair| Self::new(network, self.at, repair));
            }
        } else if let Some(last) = earlier.iter().max_by_key(|it| (it.at, it.arrived))
            && cause == Cause::Other
        {
            self = Self::new(network, self.at, self.disruption.because(last.disruption.cause()));
        }
        equipment
            .extend(fault.filter(|it| it.broken() == self.broken()).into_iter().flat_map(|it| it.equipment.clone()));
        self.equipment = if self.fault().is_some() { equipment } else { BTreeSet::new() };
        [Some(self), besides]
    }

    /// Whether it may be news of the same trouble.
    fn continues(&self, earlier: &Self) -> bool {
        let stopped = |leg: &str| earlier.ends >= self.at && earlier.stops.iter().any(|other| other == leg);
        !earlier.is_over(self.at) && (self.has_the_subject_of(earlier) || self.disruption.leg().is_some_and(stopped))
    }

    /// The outage of an aircraft with something wrong with it.
    fn fault(&self) -> Option<&Disruption> {
        let own = Some(&self.disruption).filter(|it| it.cause().holds_aircraft());
        self.repair.as_ref().or(own).filter(|it| matches!(it, Disruption::AircraftOut(_)))
    }

    pub(super) fn broken(&self) -> Option<&str> {
        if let Disruption::AircraftOut(AircraftOut { tail, .. }) = self.fault()? { Some(tail) } else { None }
    }

    fn names_the_same(&self, other: &Self) -> bool {
        !self.equipment.is_disjoint(&other.equipment)
    }

    pub(super) fn is_another_fault(&self, other: &Self) -> bool {
        !(self.equipment.is_empty() || other.equipment.is_empty() || self.names_the_same(other))
    }

    fn fault_until(&self, end: Time) -> Option<Disruption> {
        let mut fault = self.fault()?.clone();
        if let Disruption::AircraftOut(AircraftOut { from, until, .. }) = &mut fault {
            *until = end.max(*from + 1);
        }
        Some(fault)
    }
}
