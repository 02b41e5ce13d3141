//! Maintenance: whether each aircraft can fly what it is given.

use model::cause::Cause;
use model::finding::{Agent, Verdicts};
use model::network::{AircraftId, Subject, numbered};
use model::news::Outage;
use model::operation::Operation;
use model::situation::having;
use model::time::{Span, Time};
use rules::checklist::Checklist;
use rules::maintenance::deferrals;
use solver::Bind;

use super::advice::{self, Advice, Constraint};
use super::{Opinion, Review, Specialist};

pub(super) const SPECIALIST: Specialist = Specialist {
    subjects: &[
        (Subject::Defects, 4),
        (Subject::Maintenance, 2),
        (Subject::ChecksDue, 1),
        (Subject::Etops, 1),
        (Subject::Range, 1),
        (Subject::FlightConditions, 0),
    ],
    examine,
    advise,
};

fn examine(operation: &Operation, out: &mut Verdicts) -> Opinion {
    Checklist::of(Agent::Maintenance).judge(operation, out);
    super::safety_opinion(out)
}

fn advise(operation: &Operation, review: &Review) -> Advice {
    let (situation, network) = (operation.situation, &operation.situation.network);
    let (mut reported, mut standing) = (Vec::new(), Vec::new());
    for (tail, aircraft) in numbered::<AircraftId, _>(&network.aircraft) {
        for &outage in &situation.news.outages[tail] {
            let text = format!("{} is out of service until {}", aircraft.tail, situation.when(outage.span.until));
            reported.push(Constraint { text, binds: vec![Bind::Grounded { tail, outage, standing: false }] });
        }
        let mut ground = |from: Time, until: Time, is_slot: bool, why: String| {
            if from < until && until > situation.now && from <= situation.horizon {
                let outage = Outage { span: Span::new(from, until), cause: Cause::Technical, delaying: None };
                let text = format!("{} does not fly from {}: {why}", aircraft.tail, situation.when(from));
                let bind = if is_slot {
                    Bind::Hangar { tail, outage }
                } else {
                    Bind::Grounded { tail, outage, standing: true }
                };
                standing.push(Constraint { text, binds: vec![bind] });
            }
        };
        for slot in having(&network.hangar_slots, |slot| slot.tail, tail) {
            ground(
                slot.span.from,
                slot.span.until,
                true,
                format!("maintenance at {} until {}", network.code(slot.airport), situation.when(slot.span.until)),
            );
        }
        for defect in deferrals::defects(situation, tail) {
            if let Some((_, expires)) = deferrals::expiry(situation, defect) {
                ground(
                    expires,
                    deferrals::repaired(situation, defect),
                    false,
                    format!("the deferral of {} runs out", defect.item),
                );
            }
        }
        if let Some(due) = aircraft.check_due.value() {
            let checked = deferrals::check_slot(situation, tail).map_or(Time::NEVER, |slot| slot.span.until);
            ground(due, checked, false, "its check is due".into());
        }
    }
    let recommendation = advice::on_breaches(review, "change the aircraft's flying").unwrap_or_else(|| {
        reported.first().map_or_else(
            || "No aircraft is put at risk by waiting.".into(),
            |first| format!("{}; swap it or wait for it.", first.text),
        )
    });
    Advice { constraints: [reported, standing].concat(), wishes: Vec::new(), recommendation }
}
