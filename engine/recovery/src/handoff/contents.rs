//! What there is to hand over. Every list is cut, so its size does not grow with the network.

use model::finding::{Agent, Finding};
use model::network::{LegId, numbered};
use model::plan::{Flight, Plan};
use model::situation::Situation;
use serde_json::{Map, Value, json};
use solver::Wish;
use text::words::list;
use tiers::delegation::{ARBITRATOR, COORDINATOR};

use super::Handoff;
use super::policy::Policy;
use crate::agents::checkpoint::{Checkpoint, assessment_of};
use crate::agents::{Assessment, Review};

/// All that a policy can name.
pub const FIELDS: [&str; 40] = [
    "now",
    "disruptions",
    "legs.leg",
    "legs.route",
    "legs.leaves",
    "legs.late",
    "legs.tail",
    "legs.crew",
    "legs.passengers",
    "plans.plan",
    "plans.changes",
    "plans.summary",
    "constraints",
    "verdicts",
    "recommendation",
    "confidence",
    "comment",
    "stance",
    "reason",
    "prefers",
    "wishes",
    "not_checked",
    "findings.plan",
    "findings.rule",
    "findings.subject",
    "findings.legality",
    "findings.margin",
    "findings.detail",
    "findings.cure",
    "findings.working.citation",
    "findings.working.arithmetic",
    "message",
    "booking",
    "earlier",
    "triage",
    "facts",
    "passages",
    "draft",
    "faults",
    "doubts",
];

const MOST_LINES: usize = 8;
const MOST_CONSTRAINTS: usize = 25;
const MOST_FINDINGS: usize = 5;
const MOST_FINDINGS_OF_A_PLAN: usize = 2;
const MOST_STEPS: usize = 3;
const LONGEST_LINE: usize = 300;

/// As models name the plans of a round, which have no letters yet.
pub(crate) fn plan_name(index: usize) -> String {
    format!("P{}", index + 1)
}

/// The fields of a record without the empty ones, and with long lines cut.
pub(crate) fn tidy(record: Value) -> Map<String, Value> {
    fn kept(value: Value) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::String(text) => (!text.is_empty()).then(|| clip(&text, LONGEST_LINE).into()),
            Value::Array(items) => Some(items.into_iter().filter_map(kept).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
                .map(Value::Array),
            Value::Object(_) => Some(tidy(value)).filter(|fields| !fields.is_empty()).map(Value::Object),
            _ => Some(value),
        }
    }
    let Value::Object(fields) = record else { return Map::new() };
    fields.into_iter().filter_map(|(name, value)| Some((name, kept(value)?))).collect()
}

pub(crate) fn clip(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first few, and a count of the rest.
fn some(mut lines: impl ExactSizeIterator<Item = String>, most: usize) -> Vec<String> {
    let mut shown: Vec<String> = lines.by_ref().take(most).collect();
    shown.extend((lines.len() > 0).then(|| format!("and {} more", lines.len())));
    shown
}

/// The legs that waiting disturbs, those with the most passengers first if there are too many to list.
pub(crate) fn disturbed_legs(situation: &Situation) -> Vec<LegId> {
    let disturbed = numbered::<LegId, _>(&situation.network.legs)
        .filter(|&(id, leg)| situation.waiting[id].flight != Flight::scheduled(leg) && !situation.has_left(id));
    let mut legs: Vec<LegId> = disturbed.map(|(id, _)| id).collect();
    legs.sort_by_key(|leg| -situation.index.booked[*leg]);
    legs.truncate(MOST_LINES);
    legs.sort();
    legs
}

/// What the coordinator knows: the disruption, with the legs that it disturbs or else the plans to judge.
fn case(situation: &Situation, plans: Option<&[Plan]>) -> Map<String, Value> {
    let network = &situation.network;
    let leg = |id: LegId| {
        let (leg, flight) = (&network.legs[id], situation.waiting[id].flight);
        let crew = situation.index.rostered_on[id].iter().map(|duty| &network.crew[network.duties[*duty].crew]);
        json!({
            "leg": situation.label(id),
            "route": format!("{}-{}", network.code(leg.origin), network.code(leg.destination)),
            "leaves": situation.when(flight.departure),
            "late": if flight.cancelled { json!("cancelled") } else { json!(flight.departure - leg.departure) },
            "tail": network.aircraft[leg.tail].tail,
            "crew": list(crew.filter(|member| member.role.is_pilot()).map(|member| &member.id), 4),
            "passengers": situation.index.booked[id],
        })
    };
    let plan = |(index, plan)| json!({"plan": plan_name(index), "changes": changes(situation, plan)});
    tidy(json!({
        "now": situation.now,
        "disruptions": some(situation.disruptions.iter().map(|it| it.describe(situation.now).to_string()), MOST_LINES),
        "legs": plans.is_none().then(|| disturbed_legs(situation).into_iter().map(leg).collect::<Vec<_>>()),
        "plans": plans.map(|plans| plans.iter().enumerate().map(plan).collect::<Vec<_>>()),
    }))
}

fn changes(situation: &Situation, plan: &Plan) -> String {
    let mut counts = [("legs late", 0), ("cancelled", 0), ("swapped", 0), ("ferries", 0), ("duties changed", 0)];
    for &(id, flight) in &plan.flights {
        let leg = &situation.network.legs[id];
        let flown = !flight.cancelled && !leg.kind.is_added();
        counts[0].1 += usize::from(flown && flight.departure > leg.departure);
        counts[1].1 += usize::from(flight.cancelled);
        counts[2].1 += usize::from(flown && flight.tail != leg.tail);
        counts[3].1 += usize::from(leg.kind.is_added());
    }
    counts[4].1 = plan.work.len();
    let counts = counts.into_iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!(", {count} {what}"));
    format!("{}{}", plan.aim, counts.collect::<String>())
}

fn finding(plan: Option<String>, finding: &Finding) -> Value {
    let steps = &finding.working.arithmetic;
    json!({
        "plan": plan, "rule": finding.rule, "subject": finding.subject, "margin": finding.margin_minutes,
        "legality": finding.agent.is_safety().then_some(finding.legality), "detail": finding.text, "cure": finding.cure,
        "working": {"citation": finding.working.citation, "arithmetic": steps[..steps.len().min(MOST_STEPS)]},
    })
}

/// What an agent said of waiting in phase 1, or of the plans in phase 2.
pub(crate) fn assessment(situation: &Situation, agent: Agent, said: &Assessment) -> Map<String, Value> {
    let of_plans = said.stance.is_some();
    let name = |index: usize| of_plans.then(|| plan_name(index));
    let reviews = || said.reviews.iter().enumerate();
    let verdict = |(index, review): (usize, &Review)| {
        format!("{} {}", name(index).as_deref().unwrap_or("waiting"), review.legality)
    };
    let most = if of_plans { MOST_FINDINGS_OF_A_PLAN } else { MOST_FINDINGS };
    let findings =
        reviews().flat_map(|(index, review)| review.findings.iter().take(most).map(move |it| finding(name(index), it)));
    let plans = reviews().map(|(index, review)| json!({"plan": name(index), "summary": review.opinion.summary}));
    let wish = |wish: &Wish| match *wish {
        Wish::Protect { leg, .. } => format!("protect {}", situation.label(leg)),
        Wish::Connect { inbound, onward } => {
            format!("hold {} for {}", situation.label(onward), situation.label(inbound))
        }
    };
    let (stance, reason) = said.stance.clone().unzip();
    tidy(json!({
        "constraints": some(said.constraints.iter().map(|constraint| constraint.text.clone()), MOST_CONSTRAINTS),
        "verdicts": agent.is_safety().then(|| reviews().map(verdict).collect::<Vec<_>>().join(", ")),
        "recommendation": said.recommendation, "confidence": said.confidence, "comment": said.comment,
        "stance": stance, "reason": reason,
        "prefers": said.preferred.or(said.favourite).filter(|_| !agent.is_safety()).map(plan_name),
        "plans": of_plans.then(|| plans.collect::<Vec<_>>()),
        "findings": findings.collect::<Vec<_>>(),
        "wishes": some(said.wishes.iter().map(wish), MOST_LINES),
        "not_checked": list(&said.not_checked, MOST_LINES),
    }))
}

fn from_agents<'a>(
    situation: &'a Situation,
    checkpoints: &'a [Checkpoint],
    (phase, round): (u8, u8),
    to: &'a str,
) -> impl Iterator<Item = Handoff> {
    let policy = Policy::of(&situation.network);
    Agent::ALL.into_iter().filter(move |from| from.word() != to).filter_map(move |from| {
        let said = assessment_of(checkpoints, from, phase, round)?;
        Some(policy.hand_over(from.word(), to, &assessment(situation, from, said)))
    })
}

/// The coordinator's handoff to an agent, and with `plans` those of its peers from phase 1.
pub fn to_agent(situation: &Situation, agent: Agent, plans: Option<&[Plan]>, earlier: &[Checkpoint]) -> Vec<Handoff> {
    let case = Policy::of(&situation.network).hand_over(COORDINATOR, agent.word(), &case(situation, plans));
    [case].into_iter().chain(from_agents(situation, earlier, (1, 1), agent.word())).collect()
}

/// The coordinator's handoff to the arbitrator, and each agent's from this round.
pub fn to_arbitrator(situation: &Situation, checkpoints: &[Checkpoint], round: u8) -> Vec<Handoff> {
    let case = Policy::of(&situation.network).hand_over(COORDINATOR, ARBITRATOR, &case(situation, Some(&[])));
    [case].into_iter().chain(from_agents(situation, checkpoints, (2, round), ARBITRATOR)).collect()
}
