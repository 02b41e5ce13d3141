//! Passengers shut in a delayed aircraft are airborne or let off in time.

use model::finding::{Agent, Finding, Legality, Verdicts};
use model::network::LegId;
use model::operation::Operation;
use model::situation::{Region, Situation};
use model::time::Time;

use crate::instruments::{APPR, US_RULES};
use crate::rule::{Load, Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[US_RULES, APPR], scope: Scope::Ground(judge) };

/// When passengers shut in a delayed aircraft must be let off, and by which rule.
pub fn tarmac_limit(situation: &Situation, id: LegId) -> Option<(Time, &'static str)> {
    let (closed, leg) = (*situation.news.doors_closed.get(&id)?, &situation.network.legs[id]);
    let (rules, regions) = (&situation.config.rules.on(leg.date).tarmac, &situation.index.regions);
    match (regions[leg.origin], regions[leg.destination]) {
        (Region::Us, Region::Us) => Some((closed + rules.us_domestic.0, "14 CFR 259.4")),
        (Region::Us, _) => Some((closed + rules.us_international.0, "14 CFR 259.4")),
        (Region::Canada, _) => Some((closed + rules.canada.0, "APPR s. 9")),
        _ => None,
    }
}

/// The tarmac limit, if the leg will not be in the air by then.
pub fn must_deplane(operation: &Operation, id: LegId) -> Option<Time> {
    let (limit, _) = tarmac_limit(operation.situation, id).filter(|_| !operation.situation.has_left(id))?;
    (operation.flies(id) && take_off(operation, id) > limit).then_some(limit)
}

fn take_off(operation: &Operation, id: LegId) -> Time {
    let situation = operation.situation;
    let taxi = situation.airport(operation.leg(id).origin).taxi_out.unwrap_or(situation.rules().operations.taxi_out.0);
    operation.flights[id].departure + taxi
}

fn judge(operation: &Operation, id: LegId, load: Load, out: &mut Verdicts) {
    if !out.enter(load.is_touched || load.is_reloaded) {
        return;
    }
    let situation = operation.situation;
    let Some((limit, rule)) = tarmac_limit(situation, id) else { return };
    let (margin, by) = (limit - take_off(operation, id), situation.when(limit));
    let finding = |text: String| {
        Finding::new(rule, situation.name(id), text)
            .on(situation.name(id))
            .input("limit", limit)
            .input("take_off", take_off(operation, id))
    };
    if operation.ground.deplaned.contains(&id) {
        let late = if limit < situation.now { "at once: the limit passed at" } else { "by" };
        out.note(Some(limit - situation.now), || finding(format!("Passengers are let off {late} {by}")));
    } else {
        let legality = if margin >= 0 { Legality::Legal } else { Legality::Illegal };
        out.headline(legality, Some(margin), || {
            finding(format!("Passengers on board must be airborne or let off by {by}"))
        });
    }
}
