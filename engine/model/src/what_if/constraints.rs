//! Locks and bans as a person writes them, and the plans that break them.

use std::collections::BTreeSet;

use text::problem::{Problems, quoted};
use text::words::list;

use super::WhatIf;
use crate::network::{LegId, LegKind};
use crate::operation::Operation;
use crate::plan::Flight;
use crate::situation::{Ban, Constraint, Constraints, Situation, as_locked, is_open};

fn find(situation: &Situation, kind: Ban, name: &str) -> Result<Option<LegId>, String> {
    if name.trim().eq_ignore_ascii_case("all") {
        return if kind == Ban::Lock { Err("cannot be all, which is waiting; name legs".into()) } else { Ok(None) };
    }
    let id = situation.network.find_leg(name)?;
    if situation.network.legs[id].kind == LegKind::Ferry {
        Err(format!("{} is a ferry, which only a plan adds; name a leg of the schedule", quoted(name)))
    } else if kind != Ban::NoSwap && situation.news.cancelled.contains_key(&id) {
        Err(format!("{} is cancelled by the event itself; keep one of the two", quoted(name)))
    } else {
        Ok(Some(id))
    }
}

fn breaks(kind: Ban, operation: &Operation, id: LegId) -> bool {
    let flight = operation.flights[id];
    is_open(operation.situation, id)
        && match kind {
            Ban::Lock => flight != as_locked(operation.situation, id),
            Ban::NoSwap => !flight.cancelled && flight.tail != operation.leg(id).tail,
            Ban::NoCancel => flight.cancelled,
        }
}

fn describe(situation: &Situation, (kind, leg): Constraint) -> String {
    let name = leg.map_or_else(|| "any leg".to_owned(), |leg| situation.name(leg));
    match (kind, leg.map(|leg| as_locked(situation, leg))) {
        (Ban::Lock, Some(Flight { departure, tail, .. })) => {
            format!("lock {name} at {} with {}", situation.when(departure), situation.network.aircraft[tail].tail)
        }
        (Ban::NoSwap, _) => format!("do not swap {name}"),
        _ => format!("do not cancel {name}"),
    }
}

impl Constraints {
    pub fn read(situation: &Situation, what_if: &WhatIf, problems: &mut Problems) -> Self {
        let mut constraints = BTreeSet::new();
        for (kind, field, names) in [
            (Ban::Lock, "lock", &what_if.lock),
            (Ban::NoSwap, "no_swap", &what_if.no_swap),
            (Ban::NoCancel, "no_cancel", &what_if.no_cancel),
        ] {
            for (index, name) in names.iter().enumerate() {
                match find(situation, kind, name) {
                    Ok(leg) => drop(constraints.insert((kind, leg))),
                    Err(what) => problems.add(format_args!("what_if.{field}[{index}]"), what),
                }
            }
        }
        Self(constraints)
    }

    pub fn describe(&self, situation: &Situation) -> Vec<String> {
        self.0.iter().map(|constraint| describe(situation, *constraint)).collect()
    }

    /// Goes by the finished plan alone, whatever the search was told.
    pub fn broken_by(&self, operation: &Operation) -> Vec<String> {
        let situation = operation.situation;
        let broken = |&(kind, leg): &Constraint| match leg {
            Some(id) => breaks(kind, operation, id).then(|| describe(situation, (kind, leg))),
            None => {
                let legs = operation.legs().filter(|id| breaks(kind, operation, *id)).map(|id| situation.name(id));
                let legs = Some(list(legs, 3)).filter(|legs| !legs.is_empty())?;
                Some(format!("{} (at {legs})", describe(situation, (kind, leg))))
            }
        };
        self.0.iter().filter_map(broken).collect()
    }
}
