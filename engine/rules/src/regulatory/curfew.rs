//! No movement falls in a curfew, unless a permit can allow it.

use model::finding::{Agent, Legality, Verdicts};
use model::network::{AirportId, LegId, Movements};
use model::operation::Operation;
use model::situation::{having, nights};
use model::time::{DAY, Span, Time};

use super::{finding, verb};
use crate::rule::{Rule, Scope};

pub(super) const RULE: Rule = Rule { agent: Agent::Regulatory, cites: &[], scope: Scope::Movement(curfews) };

pub fn curfews(
    operation: &Operation,
    id: LegId,
    (movement, airport, time): (Movements, AirportId, Time),
    out: &mut Verdicts,
) {
    out.citations = RULE.cites;
    let (situation, place) = (operation.situation, operation.situation.airport(airport));
    let rows = having(&situation.network.curfews, |curfew| curfew.airport, airport).iter();
    for curfew in rows.filter(|curfew| curfew.movements.is_none_or(|movements| movements.covers(movement))) {
        let (Some((from, to)), Some(_)) = (curfew.hours, curfew.movements) else {
            out.unknown(|| {
                finding(
                    operation,
                    "curfew",
                    id,
                    format!("A curfew at {} has a blank time or movements; fill it in", place.code),
                )
            });
            continue;
        };
        // Far from the curfew on the local clock, there is no need for the calendar.
        let since_start = (place.zone.clock(time).0 - from.0).rem_euclid(DAY);
        if since_start > (to.0 - from.0).rem_euclid(DAY) + 240 && since_start < DAY - 240 {
            out.pass();
            continue;
        }
        let nights = nights(situation, curfew, movement, Span::new(time, time));
        let Some(night) = nights.iter().find(|night| time < night.span.until) else { continue };
        let legality = match () {
            () if time <= night.span.from => Legality::Legal,
            () if time <= night.permit_until => Legality::NeedsConsent,
            () => Legality::Illegal,
        };
        out.judge(legality, Some(night.span.from - time), || {
            let verdict = match legality {
                Legality::Legal => "before",
                Legality::NeedsConsent => "with a permit, in",
                _ => "inside",
            };
            let text = format!(
                "It {} {} at {} local, {verdict} the curfew of {from} to {to}",
                verb(movement),
                place.code,
                place.zone.clock(time)
            );
            finding(operation, "curfew", id, text)
                .row(format!("curfews.csv: {} {from}-{to}, tested on the {}", place.code, curfew.event))
                .input("block_time", time)
                .input("last_allowed", night.span.from)
                .input("allowed_again", night.span.until)
                .consent(&format!("the airport authority at {}", place.code))
        });
    }
}
