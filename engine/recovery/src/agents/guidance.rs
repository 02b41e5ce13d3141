//! The agents' assessments, as the solver takes them.

use model::cause::Cause;
use model::finding::{Agent, Finding, Legality};
use model::network::Movements;
use model::news::{HourlyLimit, Outage};
use model::situation::{Heeded, Situation, Target};
use solver::{Bind, Guidance};

use super::checkpoint::{Checkpoint, assessment_of};

/// From the checkpoints so far, in a fixed order whichever agent finished first.
pub fn guidance(situation: &Situation, checkpoints: &[Checkpoint]) -> Guidance {
    let mut guidance = Guidance {
        is_second_round: checkpoints.iter().any(|done| done.attempt.phase == 2),
        waiting_is_not_legal: against_waiting(checkpoints).next().is_some(),
        an_office_may_help: against_waiting(checkpoints)
            .any(|it| it.rule == "curfew" || (it.consent_by.is_some() && !it.is_for_the_commander())),
        ..Guidance::default()
    };
    let mut in_order: Vec<&Checkpoint> = checkpoints.iter().collect();
    in_order.sort_by_key(|done| (done.attempt.phase, done.attempt.round, done.attempt.agent));
    for (attempt, assessment) in in_order.iter().filter_map(|done| Some((&done.attempt, done.assessment.as_ref()?))) {
        let constraints = assessment.constraints.iter().filter(|_| attempt.agent.is_safety());
        // Phase 2 repeats all but its bars.
        let is_new = |bind: &&Bind| attempt.phase == 1 || matches!(bind, Bind::Barred { .. });
        guidance.binds.extend(constraints.flat_map(|constraint| &constraint.binds).filter(is_new));
        guidance.wishes.extend(&assessment.wishes);
    }
    guidance.binds.extend(tightened(&situation.heeded));
    guidance
}

fn against_waiting(checkpoints: &[Checkpoint]) -> impl Iterator<Item = &Finding> {
    let reviews = Agent::ALL.into_iter().filter_map(|agent| assessment_of(checkpoints, agent, 1, 1)?.reviews.first());
    reviews.flat_map(|review| &review.findings).filter(|finding| finding.legality != Legality::Legal)
}

/// What the search is to keep to. Legs that fly as scheduled are spared, as they are from a curfew.
fn tightened(heeded: &Heeded) -> Vec<Bind> {
    let mut binds = Vec::new();
    for (target, tightening) in heeded.each() {
        let span = tightening.span();
        match *target {
            Target::Aircraft(tail) => {
                let outage = Outage { span, cause: Cause::Technical, delaying: None };
                binds.push(Bind::Grounded { tail, outage, standing: true });
            }
            Target::Airport(airport, movements) => {
                let closed = Movements::EACH.into_iter().filter(|movement| movements.covers(*movement));
                let limits = closed.map(|movement| HourlyLimit { airport, movement, span, per_hour: 0 });
                binds.extend(limits.map(|limit| Bind::Limited { limit, standing: true }));
            }
            Target::Crew(_) | Target::Leg(_) => {}
        }
    }
    binds
}
