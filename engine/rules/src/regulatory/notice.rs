//! The airline's own bounds on a change to a leg. The solver searches within them, and they bind any other plan too.

use model::finding::{Agent, Finding, Verdicts};
use model::network::{LegId, LegKind};
use model::operation::Operation;
use model::time::Length;

use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Departure(judge) };

fn judge(operation: &Operation, id: LegId, out: &mut Verdicts) {
    let (situation, leg, flight) = (operation.situation, operation.leg(id), operation.flights[id]);
    let (rules, is_added) = (&situation.rules().operations, leg.kind.is_added());
    let finding = |rule: &str, text: String| {
        Finding::new(rule, situation.name(id), text).on(situation.name(id)).input("off_blocks", flight.departure)
    };
    if is_added || flight.tail != leg.tail {
        let earliest = situation.now + rules.swap_notice.0;
        out.not_short(flight.departure - earliest, || {
            let (what, notice) = (
                if leg.kind == LegKind::Ferry {
                    "A ferry"
                } else if is_added {
                    "A restart"
                } else {
                    "An aircraft swap"
                },
                Length(rules.swap_notice.0),
            );
            let earliest = situation.when(earliest);
            finding("swap notice", format!("{what} needs {notice} of notice, so it cannot leave before {earliest}"))
        });
    }
    let latest = (leg.departure + rules.longest_delay.0).max(situation.waiting[id].flight.departure);
    if !is_added && flight.departure > latest {
        out.margin(latest - flight.departure, || {
            finding("longest delay", format!("It may be held until {} at the latest", situation.when(latest)))
        });
    }
}
