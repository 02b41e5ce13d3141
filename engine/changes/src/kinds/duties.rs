//! Crew changes: standbys called, members moved or positioned, later reports and layovers.

use std::collections::BTreeMap;

use model::network::{DutyId, DutyKind, LegId, Sector, numbered};
use model::operation::Operation;
use model::plan::{Plan, Work};
use model::time::{Length, Time};
use rules::roster::period;
use text::words::list as in_words;

use crate::actions::{Actions, CREW_CONTROL};
use crate::change::Change;
use crate::transfer::{Changed, Transfer, each};
use crate::why::{Reason, Undo};

/// By when, the verb, the words after the members' names, and why no later.
type Order = (Time, &'static str, String, String);

pub(super) struct Duties;

impl Change for Duties {
    fn concerns(&self, operation: &Operation, leg: LegId) -> bool {
        operation.is_recrewed(leg) || operation.crew_on[leg] != operation.situation.index.rostered_on[leg]
    }

    fn carry(&self, transfer: &Transfer, from: &Plan, to: &mut Plan) -> Result<(), Changed> {
        let carry = |(duty, work): &(DutyId, Work)| {
            Ok((transfer.duty(*duty)?, Work { report: work.report, sectors: transfer.sectors(&work.sectors)? }))
        };
        to.work = each(&from.work, carry)?;
        Ok(())
    }

    fn word(&self, actions: &mut Actions) {
        crew(actions);
        super::travel::book(actions);
    }
}

/// Members who are told the same thing are told together.
fn crew(actions: &mut Actions) {
    let (operation, situation) = (actions.operation, actions.operation.situation);
    let (network, rules) = (&situation.network, &situation.rules().operations);
    let mut orders: BTreeMap<Order, Vec<(DutyId, Work)>> = BTreeMap::new();
    for (id, duty) in numbered::<DutyId, _>(&network.duties) {
        let work = &operation.work[id];
        if (work.report, &work.sectors) == (duty.report, &duty.sectors) {
            continue;
        }
        let gained = |positioning: bool| -> Vec<LegId> {
            operation
                .sectors(id)
                .filter(|sector| sector.positioning == positioning && !duty.sectors.contains(sector))
                .map(|sector| sector.leg)
                .collect()
        };
        let still_held =
            |sector: Sector| situation.index.roster(duty.crew).any(|own| operation.work[own].sectors.contains(&sector));
        let given_up = |sector: &&Sector| operation.flies(sector.leg) && !still_held(**sector);
        let (works, travels, lost) = (
            gained(false),
            gained(true),
            duty.sectors.iter().filter(given_up).map(|sector| sector.leg).collect::<Vec<_>>(),
        );
        let called_for = actions.flights(if works.is_empty() { &travels } else { &works });
        let mut order = |by: Time, verb: &'static str, rest: String, because: String, without: Vec<(DutyId, Work)>| {
            orders.entry((by, verb, rest, because)).or_default().extend(without);
        };
        let rostered = || Work { report: duty.report, sectors: duty.sectors.clone() };
        let lacking = |legs: &[LegId]| {
            let sectors = work.sectors.iter().copied().filter(|sector| !legs.contains(&sector.leg));
            vec![(id, Work { sectors: sectors.collect(), report: work.report })]
        };
        let briefed = |legs: &[LegId]| actions.would_leave(legs[0]) - rules.crew_connection.0;
        let change = || format!("a crew change needs {}", Length(rules.crew_connection.0));
        if duty.after_layover {
            let Some(first) = operation.sectors(id).next() else { continue };
            let (place, report) = (network.code(operation.leg(first.leg).origin), situation.when(work.report));
            let rest = format!("in a hotel at {place}, to report at {report} for {called_for}");
            let released = period(operation, DutyId(id.0 - 1)).map_or(situation.now, |before| before.release);
            // With no rest, they would fly on in the duty before.
            let (before, mut longer) = (DutyId(id.0 - 1), operation.work[id.index() - 1].clone());
            longer.sectors.extend(&work.sectors);
            order(
                released,
                "Rest",
                rest,
                "the crew's rest must begin then".into(),
                vec![(id, rostered()), (before, longer)],
            );
        } else if duty.kind.is_standby() && duty.sectors.is_empty() {
            let notice = if duty.kind == DutyKind::HomeStandby { rules.home_standby_notice.0 } else { 0 };
            let Some(first) = operation.sectors(id).next() else { continue };
            let lead = operation.flights[first.leg].departure - work.report + notice;
            let rest = format!(
                "from standby, to report at {} at {} for {called_for}",
                network.code(period(operation, id).map_or(duty.airport, |period| period.from)),
                situation.when(work.report),
            );
            order(
                work.report - notice,
                "Call out",
                rest,
                format!("the standby crew need {}", Length(lead)),
                vec![(id, rostered())],
            );
        } else {
            if work.report != duty.report {
                let because = format!("a later report needs {} of notice", Length(rules.report_change_notice.0));
                order(
                    duty.report - rules.report_change_notice.0,
                    "Tell",
                    format!("to report at {}", situation.when(work.report)),
                    because,
                    vec![(id, Work { report: duty.report, ..work.clone() })],
                );
            }
            if !works.is_empty() {
                order(briefed(&works), "Move", format!("to {}", actions.flights(&works)), change(), lacking(&works));
            }
        }
        if !lost.is_empty() {
            order(briefed(&lost), "Take", format!("off {}", actions.flights(&lost)), change(), vec![(id, rostered())]);
        }
        if !travels.is_empty() {
            order(
                briefed(&travels),
                "Position",
                format!("as passengers on {}", actions.flights(&travels)),
                change(),
                lacking(&travels),
            );
        }
    }
    for ((by, verb, rest, because), work) in orders {
        let mut members = Vec::from_iter(work.iter().map(|(id, _)| &operation.member(*id).id));
        members.dedup();
        let members = in_words(members, 8);
        let without = Reason::Undoing(Undo { work, ..Undo::default() });
        actions.add(by, CREW_CONTROL, format!("{verb} {members} {rest}"), Some(because), without);
    }
}
