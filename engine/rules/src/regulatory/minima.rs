//! No leg is sent to land below its minima.

use model::finding::{Agent, Verdicts};
use model::network::{Approach, Kept, LegId, Subject};
use model::operation::Operation;
use model::situation::having;

use super::finding;
use crate::instruments::ICAO;
use crate::maintenance::deferrals;
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[ICAO], scope: Scope::Approach(minima) };

/// The usable approach is the worst of runway, aircraft after its deferrals, pilots and operator.
pub fn minima(operation: &Operation, id: LegId, out: &mut Verdicts) {
    out.citations = RULE.cites;
    let (situation, leg, flight) = (operation.situation, operation.leg(id), operation.flights[id]);
    let (network, table) = (&situation.network, &situation.config.rules.on(leg.date).visibility);
    let minimum = |approach: Approach| i32::from([table.cat1, table.cat2, table.cat3a, table.cat3b][approach as usize]);
    let reports = having(&network.visibility, |report| report.airport, leg.destination).iter();
    for report in reports.filter(|report| report.span.contains(flight.arrival)) {
        let (place, rule) = (situation.airport(leg.destination), "ICAO Annex 6 minima");
        let Some(rvr) = report.rvr_metres else {
            out.unknown(|| {
                finding(operation, rule, id, format!("The visibility at {} is blank; fill it in", place.code))
            });
            continue;
        };
        let pilot = |duty| {
            let valid = operation
                .member(duty)
                .qualifications
                .iter()
                .filter(|held| held.expires.is_some_and(|last| last >= place.zone.date(flight.arrival)));
            let best = valid.filter_map(|held| held.name.parse().ok()).max().unwrap_or(Approach::Cat1);
            ("pilots", network.keeps(Subject::Qualifications).then_some(best))
        };
        let deferred = deferrals::restrictions(situation, flight.tail, flight.departure)
            .filter_map(|(_, name)| deferrals::best_approach(name));
        let aircraft = if let Kept::Value(approach) = operation.aircraft(id).approach { Some(approach) } else { None };
        let parties: Vec<(&str, Option<Approach>)> =
            [("runway", place.approach), ("aircraft", aircraft), ("operator", network.airline.approach_category)]
                .into_iter()
                .chain(deferred.map(|approach| ("aircraft's deferral", Some(approach))))
                .chain(operation.operating(id).filter(|duty| operation.member(*duty).role.is_pilot()).map(pilot))
                .collect();
        let worst = parties
            .iter()
            .filter_map(|(party, approach)| Some(((*approach)?, *party)))
            .min()
            .unwrap_or((Approach::Cat3b, "best approach"));
        let missing = parties.iter().find(|(_, approach)| approach.is_none()).filter(|_| rvr < minimum(Approach::Cat1));
        let finding = |text: String| {
            finding(operation, rule, id, text).input("rvr_metres", rvr).input("until", report.span.until)
        };
        match missing {
            Some((party, _)) if rvr >= minimum(worst.0) => out.unknown(|| {
                finding(format!("{} has {rvr} m of visibility; give the approach category of the {party}", place.code))
            }),
            _ => out.require(rvr >= minimum(worst.0), || {
                finding(format!(
                    "{} has {rvr} m of visibility, and {} for the {} needs {} m",
                    place.code,
                    worst.0,
                    worst.1,
                    minimum(worst.0)
                ))
            }),
        }
    }
}
