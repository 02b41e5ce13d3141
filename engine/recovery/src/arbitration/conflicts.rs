//! Where the agents pulled different ways, and what settled it.

use model::finding::{Agent, Legality};

use super::decision::Conflict;
use super::option::PlanView;
use crate::agents::Assessment;
use crate::agents::checkpoint::{Checkpoint, assessment_of};

pub(super) fn settle(
    checkpoints: &[Checkpoint],
    second: [Option<&Assessment>; 7],
    views: &[PlanView],
    best: &PlanView,
) -> Vec<Conflict> {
    let chosen = views.iter().position(|view| view.id == best.id).unwrap_or(0);
    let preferences =
        Agent::ALL.into_iter().zip(second).filter(|(agent, _)| !agent.is_safety()).filter_map(|(agent, assessment)| {
            let (reviews, favourite) = (&assessment?.reviews, assessment?.favourite?);
            let (wanted, given) = (&reviews.get(favourite)?.opinion, &reviews.get(chosen)?.opinion);
            (wanted.concern < given.concern).then(|| preference(agent, &wanted.summary, &views[favourite], best))
        });
    over_waiting(checkpoints).into_iter().chain(preferences).collect()
}

/// In phase 1, some saw no harm in waiting while a safety agent forbade it.
fn over_waiting(checkpoints: &[Checkpoint]) -> Option<Conflict> {
    let reviews = Agent::ALL
        .into_iter()
        .filter_map(|agent| Some((agent, assessment_of(checkpoints, agent, 1, 1)?.reviews.first()?)));
    let (forbids, review) = reviews.clone().find(|(_, review)| !review.legality.may_be_offered())?;
    let content: Vec<Agent> = reviews
        .filter(|(agent, review)| !agent.is_safety() && review.opinion.concern == 0)
        .map(|(agent, _)| agent)
        .collect();
    (!content.is_empty()).then(|| Conflict {
        over: format!(
            "{} saw no harm in waiting, and {forbids} forbids it: {}",
            text::words::list(&content, 4),
            review.opinion.summary
        ),
        settled: "A safety agent's verdict binds.".into(),
        between: [vec![forbids], content].concat(),
    })
}

fn preference(agent: Agent, summary: &str, favourite: &PlanView, best: &PlanView) -> Conflict {
    let name = if favourite.id.is_empty() {
        "a plan that is not offered".to_owned()
    } else {
        format!("option {}", favourite.id)
    };
    let objection = favourite
        .findings
        .iter()
        .filter(|finding| finding.legality > best.legality)
        .max_by_key(|finding| finding.legality);
    let (other, settled) = match objection {
        _ if !favourite.breaks_what_if.is_empty() => {
            (agent, format!("The what-if rules it out: {}.", text::words::list(&favourite.breaks_what_if, 3)))
        }
        Some(finding) if finding.legality == Legality::NeedsConsent => {
            (finding.agent, format!("It needs consent ({}), so a legal plan goes first.", finding.rule))
        }
        Some(finding) => (finding.agent, format!("{} vetoed it, and that binds. {}.", finding.agent, finding.line())),
        None if favourite.price() < best.price() => {
            (agent, format!("The arbitrator's model put option {} first; the brief says why.", best.id))
        }
        None => {
            let saving = (favourite.price() - best.price()).rounded();
            (
                Agent::Finance,
                format!(
                    "Option {} goes first: with this concern priced in, it costs {} {saving} less.",
                    best.id, best.cost.currency
                ),
            )
        }
    };
    let between = [agent].into_iter().chain(Some(other).filter(|other| *other != agent)).collect();
    Conflict { between, over: format!("{agent} prefers {name}, with {summary}"), settled }
}
