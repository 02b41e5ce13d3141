//! Locks and bans as a person writes them, and the plans that break them.

use std::collections::BTreeSet;

use text::problem::{Problems, quoted, suggestion};
use text::words::list;

use super::WhatIf;
use crate::network::{LegId, Subject};
use crate::news::Who;
use crate::operation::Operation;
use crate::plan::Flight;
use crate::situation::{Ban, Constraint, Constraints, Given, Situation, as_locked, is_open};

/// Each takes a search of its own.
const MOST_ASKED: usize = 4;

fn find(situation: &Situation, kind: Ban, name: &str) -> Result<Option<LegId>, String> {
    if name.trim().eq_ignore_ascii_case("all") {
        return if kind == Ban::Lock { Err("cannot be all, which is waiting; name legs".into()) } else { Ok(None) };
    }
    let id = situation.network.find_leg(name)?;
    if situation.network.legs[id].kind.is_added() {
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

fn describe_given(situation: &Situation, leg: LegId, given: &Given) -> String {
    let (network, name) = (&situation.network, situation.name(leg));
    if given.cancelled {
        return format!("cancel {name}");
    }
    let at = given.departure.map(|departure| format!(" at {}", situation.when(departure))).unwrap_or_default();
    let tail = given.tail.map(|tail| &network.aircraft[tail].tail);
    match list(tail.into_iter().chain(given.crew.iter().map(|(member, _)| &network.crew[*member].id)), 8) {
        with if with.is_empty() => format!("fly {name}{at}"),
        with => format!("fly {name}{at} with {with}"),
    }
}

fn who(situation: &Situation, name: &str) -> Result<Who, String> {
    let network = &situation.network;
    match (network.find_tail(name), network.find_crew(name)) {
        (Ok(tail), _) => Ok(Who::Aircraft(tail)),
        (_, Ok(member)) if network.keeps(Subject::Crew) => Ok(Who::Member(member)),
        (_, Ok(_)) => Err("names a member, but no rosters are kept; name an aircraft".into()),
        _ => {
            let tails = network.aircraft.iter().map(|aircraft| aircraft.tail.as_str());
            let hint = suggestion(name, tails.chain(network.crew.iter().map(|member| member.id.as_str())));
            Err(format!("{} is in neither aircraft.csv nor crew.csv{hint}; name a tail or a member", quoted(name)))
        }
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
        let why_not = what_if.why_not.iter().enumerate().filter_map(|(index, name)| {
            let found = if index < MOST_ASKED {
                who(situation, name)
            } else {
                Err(format!("is one too many; ask about {MOST_ASKED} at most"))
            };
            found.map_err(|what| problems.add(format_args!("what_if.why_not[{index}]"), what)).ok()
        });
        Self { bans: constraints, why_not: why_not.collect(), ..Self::default() }
    }

    pub fn describe(&self, situation: &Situation) -> Vec<String> {
        let bans = self.bans.iter().map(|constraint| describe(situation, *constraint));
        bans.chain(self.given.iter().map(|(leg, given)| describe_given(situation, *leg, given))).collect()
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
        let unmade = self.given.iter().filter(|(leg, given)| given.unmet(operation, **leg) > 0);
        let unmade = unmade.map(|(leg, given)| describe_given(situation, *leg, given));
        self.bans.iter().filter_map(broken).chain(unmade).collect()
    }
}
