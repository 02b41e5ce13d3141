//! The rest on board that a duty must show when it relies on an augmented crew.

use std::cmp::Reverse;

use model::finding::Verdicts;
use model::network::{DutyId, LegId};
use model::operation::Operation;
use model::time::{Length, Minutes};

use crate::roster::{Flying, Period, Roster};

pub(super) struct RestOnBoard {
    pub rule: &'static str,
    /// The member's own.
    pub least: Minutes,
    /// How many of the pilots who land need more, and how much.
    pub landing: (usize, Minutes),
}

/// As rostered. Whoever joins a leg takes the rest of the member they replace, or else the least of their kind.
fn rest_on(operation: &Operation, id: DutyId, leg: LegId) -> Option<Minutes> {
    let (duties, rostered) = (&operation.situation.network.duties, &operation.situation.index.rostered_on[leg]);
    if rostered.contains(&id) {
        return duties[id].inflight_rest;
    }
    let pilot = |duty: DutyId| operation.member(duty).role.is_pilot();
    let alike = rostered.iter().filter(|other| pilot(**other) == pilot(id));
    let replaced = alike.clone().filter(|other| !operation.crew_on[leg].contains(other));
    let rest = |other: &DutyId| duties[*other].inflight_rest;
    replaced.map(rest).min().or(alike.map(rest).min())?
}

pub(super) fn judge(roster: &Roster, (period, flying): (&Period, &Flying), needs: RestOnBoard, out: &mut Verdicts) {
    let (operation, Some(last)) = (roster.operation, flying.last_leg) else { return };
    let mut verdict = |whose: &str, rest: Option<Minutes>, needed: Minutes| {
        let finding = |text: String| roster.finding(needs.rule, period, text).input("rest_needed_minutes", needed);
        match rest {
            Some(rest) => out.margin(rest - needed, || {
                finding(format!("In-flight rest of {}{whose}, against a minimum of {}", Length(rest), Length(needed)))
            }),
            None => out.unknown(|| {
                finding(format!("{} of in-flight rest is needed{whose}; give inflight_rest_minutes", Length(needed)))
            }),
        }
    };
    verdict("", rest_on(operation, period.id, last), needs.least);
    if roster.member.role.is_pilot() {
        let pilots = operation.operating(last).filter(|duty| operation.member(*duty).role.is_pilot());
        let mut rests: Vec<Option<Minutes>> = pilots.map(|duty| rest_on(operation, duty, last)).collect();
        rests.sort_by_key(|rest| Reverse(*rest));
        // The best rested land. A shortfall is not certain while another pilot's rest is blank.
        let (landing, needed) = needs.landing;
        let rest = rests.get(landing - 1).copied().flatten().filter(|rest| *rest >= needed || !rests.contains(&None));
        verdict(" for the landing", rest, needed);
    }
}
