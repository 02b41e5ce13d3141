//! Whether news breaks anything that was whole before it.

use std::collections::{BTreeMap, BTreeSet};

use model::finding::Legality;
use model::network::LegKind;
use model::operation::Operation;
use model::plan::Plan;
use model::situation::Situation;
use model::time::{HOUR, Length, Minutes};
use rules::impact::Impact;
use text::words::count;

use crate::agents::audit_of_safety;

/// From this much, airlines and regulators count a flight as late.
pub(super) const KNOCK_ON: Minutes = 15;
/// A delay that harms nothing else is still worth trying to beat from here on.
const LONG_DELAY: Minutes = HOUR;

/// What waiting would bring, by name, so that two networks can be compared.
struct Harm {
    /// Of the legs that have yet to arrive.
    delays: BTreeMap<String, Minutes>,
    lost: BTreeSet<String>,
    breaches: BTreeMap<(String, String, Option<String>), String>,
    missed_connections: i32,
}

impl Harm {
    fn of(situation: &Situation) -> Self {
        let operation = Operation::new(situation, &Plan::waiting(situation));
        let moved = || operation.legs().filter(|id| operation.is_moved(*id));
        let late = |id| operation.delay(id).max(operation.flights[id].arrival - operation.leg(id).arrival);
        let ahead = moved().filter(|id| operation.flies(*id) && operation.flights[*id].arrival > situation.now);
        let lost = moved().filter_map(|id| match (operation.flies(id), operation.leg(id)) {
            (false, _) => Some(format!("{} does not fly", situation.name(id))),
            (_, leg) if leg.kind == LegKind::Diverted => {
                Some(format!("{} lands at {}", situation.name(id), situation.network.code(leg.destination)))
            }
            _ => None,
        });
        let breaches = audit_of_safety(&operation).into_iter().filter(|finding| finding.legality != Legality::Legal);
        Self {
            delays: ahead.map(|id| (situation.name(id), late(id))).collect(),
            lost: lost.collect(),
            breaches: breaches
                .map(|finding| ((finding.rule.clone(), finding.subject.clone(), finding.leg.clone()), finding.line()))
                .collect(),
            missed_connections: Impact::of(&operation).missed_connections,
        }
    }
}

/// Each thing that breaks, in words. `reported` holds the legs whose own delay is the news.
pub(super) fn caused(before: &Situation, after: &Situation, reported: &BTreeSet<&str>) -> Vec<String> {
    let (was, is) = (Harm::of(before), Harm::of(after));
    let later = is.delays.iter().filter(|(leg, late)| {
        let limit = if reported.contains(leg.as_str()) { LONG_DELAY } else { KNOCK_ON };
        let earlier = was.delays.get(*leg).copied().unwrap_or(0);
        **late >= limit && (earlier < KNOCK_ON || (earlier < limit && **late > earlier) || **late - earlier >= KNOCK_ON)
    });
    let missed = is.missed_connections - was.missed_connections;
    (is.lost.difference(&was.lost).cloned())
        .chain(is.breaches.iter().filter(|(key, _)| !was.breaches.contains_key(key)).map(|(_, line)| line.clone()))
        .chain(later.map(|(leg, late)| format!("{leg} runs {} late", Length(*late))))
        .chain((missed > 0).then(|| format!("{} miss a connection", count(missed, "passenger"))))
        .collect()
}

/// The legs still to fly whose aircraft will be at another airport.
pub(crate) fn gaps(situation: &Situation) -> BTreeSet<String> {
    let (network, mut gaps) = (&situation.network, BTreeSet::new());
    for (aircraft, rotation) in network.aircraft.iter().zip(&situation.index.rotations) {
        let mut place = aircraft.airport;
        for &id in rotation.iter().filter(|id| !situation.waiting[**id].flight.cancelled) {
            let leg = &network.legs[id];
            if leg.origin != place && !situation.has_left(id) {
                gaps.insert(format!(
                    "{} is to fly {} but will be at {}",
                    aircraft.tail,
                    situation.name(id),
                    network.code(place)
                ));
            }
            place = leg.destination;
        }
    }
    gaps
}
