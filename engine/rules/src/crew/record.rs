//! What the roster leaves unsaid about a duty cannot be shown to be legal.

use model::finding::{Agent, Verdicts};
use model::network::CrewRules;

use crate::rule::{Rostered, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::CrewCompliance, cites: &[], scope: Scope::WorkedDuty(judge) };

fn judge(&Rostered { roster, index, .. }: &Rostered, out: &mut Verdicts) {
    let (period, rules) = (&roster.periods[index], roster.rules(index));
    let finding = |text: &str| roster.finding("duty record", period, text.into());
    if period.open {
        out.unknown(|| finding("The duty has no end, so its totals and the rest after it are not known; fill it in"));
    }
    if period.flying.is_some_and(|flying| flying.sectors == 0) && period.release > roster.situation.now {
        let table = match roster.situation.network.airline.crew_rules {
            CrewRules::Far117 => &rules.far117.max_fdp,
            _ => &rules.easa.max_fdp,
        };
        let always_allowed = table.0.values().flatten().min().map_or(0, |cell| cell.0);
        // No plan can lengthen a duty that has no legs, so only an audit answers for it.
        if period.span().minutes() > always_allowed && out.enter(roster.situation.is_audit()) {
            out.unknown(|| {
                finding("The flight duty names no legs, and its limit depends on how many it has; list them")
            });
        }
    }
}
