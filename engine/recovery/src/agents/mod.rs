//! The seven specialists. Each looks at a plan afresh, from the stored data and the plan's differences alone.

mod advice;
mod audit;
mod cargo;
pub(crate) mod checkpoint;
mod crew;
mod finance;
mod guests;
mod guidance;
mod maintenance;
mod network;
mod regulatory;

use model::finding::{Agent, Finding, Legality, Verdicts};
use model::network::Subject;
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::situation::{Situation, Tightening};
use rules::cost::Cost;
use serde::{Deserialize, Serialize};
use solver::Wish;

pub(crate) use self::advice::Stance;
use self::advice::{Advice, Constraint};
pub(crate) use self::audit::audit_of_safety;
pub use self::audit::{Audit, audit};
use self::checkpoint::assessment_of;
pub use self::checkpoint::{AgentStatus, Attempt, Checkpoint, missing_verdict, tightenings};
pub use self::guidance::guidance;
use crate::notes::Note;

/// For one agent and one plan. The worst and the thinnest are kept, and the rest are counted.
const MOST_FINDINGS: usize = 250;
const MOST_WARNINGS: usize = 50;

/// What one agent says in one phase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub recommendation: String,
    pub confidence: f64,
    pub constraints: Vec<Constraint>,
    pub wishes: Vec<Wish>,
    pub not_checked: Vec<Subject>,
    /// Breaches and holes that neither the disruption nor the baseline touches.
    pub warnings: Vec<Finding>,
    /// Of the baseline in phase 1, and of each plan in phase 2.
    pub reviews: Vec<Review>,
    /// The plan that is best by this agent's own measure.
    pub favourite: Option<usize>,
    pub stance: Option<(Stance, String)>,
    /// Its own, from this phase and those before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tightenings: Vec<Tightening>,
    /// Its model's sentence on waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The plan that its model would take.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preferred: Option<usize>,
}

impl Assessment {
    pub fn read(&self) -> &[Note] {
        self.reviews.first().map_or(&[], |review| &review.read)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub legality: Legality,
    pub findings: Vec<Finding>,
    pub omitted: usize,
    pub opinion: Opinion,
    /// The remarks and notices that the agent's model had read by then.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<Note>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// By the agent's own measure. Zero is nothing to object to.
    pub concern: i64,
    pub summary: String,
    pub cost: Option<Cost>,
}

struct Specialist {
    /// Its subjects, each with its weight in the agent's confidence. The schedule, which is always there, weighs 1.
    subjects: &'static [(Subject, u8)],
    examine: fn(&Operation, &mut Verdicts) -> Opinion,
    advise: fn(&Operation, &Review) -> Advice,
}

fn specialist(agent: Agent) -> Specialist {
    match agent {
        Agent::CrewCompliance => crew::SPECIALIST,
        Agent::Maintenance => maintenance::SPECIALIST,
        Agent::Regulatory => regulatory::SPECIALIST,
        Agent::Network => network::SPECIALIST,
        Agent::GuestExperience => guests::SPECIALIST,
        Agent::Cargo => cargo::SPECIALIST,
        Agent::Finance => finance::SPECIALIST,
    }
}

fn examine(agent: Agent, operation: &Operation, headlines: bool, everywhere: bool) -> (Verdicts, Opinion) {
    let mut verdicts =
        Verdicts::written(agent, operation.situation.rules().operations.thin_margin.0, headlines, everywhere);
    let opinion = (specialist(agent).examine)(operation, &mut verdicts);
    for findings in [&mut verdicts.findings, &mut verdicts.warnings] {
        findings.sort_by_cached_key(|finding| {
            (
                std::cmp::Reverse(finding.legality),
                finding.margin_minutes.filter(|_| agent.is_safety()).unwrap_or(i32::MIN),
            )
        });
    }
    (verdicts, opinion)
}

impl Review {
    fn new(mut findings: Vec<Finding>, opinion: Opinion) -> Self {
        let (legality, omitted) = (Legality::worst(&findings), findings.len().saturating_sub(MOST_FINDINGS));
        findings.truncate(MOST_FINDINGS);
        Self { legality, findings, omitted, opinion, read: Vec::new() }
    }

    pub fn breaches(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.legality != Legality::Legal)
    }
}

/// A safety agent minds a breach far more than a consent, and nothing else.
fn safety_opinion(out: &Verdicts) -> Opinion {
    let worst = out.findings.iter().max_by_key(|finding| (finding.legality, std::cmp::Reverse(finding.margin_minutes)));
    let summary = match worst.filter(|finding| finding.legality != Legality::Legal) {
        Some(finding) => finding.line(),
        None if out.checks == 0 => "nothing of its own is touched".into(),
        None => format!("passes {}", text::words::count(out.checks, "check")),
    };
    Opinion { concern: i64::from(out.tally.breaches) * 1000 + i64::from(out.tally.consents), summary, cost: None }
}

fn not_checked(agent: Agent, situation: &Situation) -> Vec<Subject> {
    specialist(agent)
        .subjects
        .iter()
        .map(|(subject, _)| *subject)
        .filter(|subject| !situation.network.keeps(*subject))
        .collect()
}

/// The weighted share of its subjects that the airline keeps. Each hole in them takes a tenth off what is left, and
/// estimated loads take three tenths off the business agents that use them.
fn confidence(agent: Agent, situation: &Situation, reviews: &[Review]) -> f64 {
    let (network, subjects) = (&situation.network, specialist(agent).subjects);
    let weight = |kept: bool| {
        1.0 + subjects
            .iter()
            .filter(|(subject, _)| !kept || network.keeps(*subject))
            .map(|(_, weight)| f64::from(*weight))
            .sum::<f64>()
    };
    let holes = reviews
        .iter()
        .map(|review| review.findings.iter().filter(|finding| finding.legality == Legality::Unknown).count());
    let estimated =
        !network.airline.estimated.is_empty() && subjects.iter().any(|(subject, _)| *subject == Subject::Bookings);
    let share = weight(true) / weight(false)
        * 0.9_f64.powi(holes.max().unwrap_or(0) as i32)
        * if estimated { 0.7 } else { 1.0 };
    (share * 100.0).round() / 100.0
}

/// The agent's tightenings go first, so that no shortened list leaves them out.
fn with_tightenings(agent: Agent, situation: &Situation, mut constraints: Vec<Constraint>) -> Vec<Constraint> {
    let tightened =
        situation.heeded.by(agent).map(|it| Constraint { text: it.describe(situation.now), binds: Vec::new() });
    let tightened: Vec<Constraint> = tightened.collect();
    constraints.retain(|constraint| !tightened.contains(constraint));
    [tightened, constraints].concat()
}

/// Phase 1: what happens if nobody acts, and what any plan must or should do.
pub fn assess(agent: Agent, situation: &Situation) -> Assessment {
    // Only these two look at where the baseline's passengers end up, which takes a while to work out.
    let rebooks = matches!(agent, Agent::GuestExperience | Agent::Finance);
    let mut operation =
        Operation::new(situation, &if rebooks { solver::baseline(situation) } else { Plan::waiting(situation) });
    if agent == Agent::Cargo {
        rules::cost::freight::reload(&mut operation);
    }
    let (mut verdicts, opinion) = examine(agent, &operation, true, true);
    verdicts.warnings.truncate(MOST_WARNINGS);
    let reviews = vec![Review::new(verdicts.findings, opinion)];
    let Advice { recommendation, constraints, wishes } = (specialist(agent).advise)(&operation, &reviews[0]);
    Assessment {
        confidence: confidence(agent, situation, &reviews),
        not_checked: not_checked(agent, situation),
        warnings: verdicts.warnings,
        favourite: None,
        stance: None,
        tightenings: situation.heeded.by(agent).cloned().collect(),
        comment: None,
        preferred: None,
        constraints: with_tightenings(agent, situation, constraints),
        recommendation,
        wishes,
        reviews,
    }
}

pub(crate) fn reviewed(agent: Agent, operation: &Operation) -> Review {
    let (verdicts, opinion) = examine(agent, operation, true, false);
    Review::new(verdicts.findings, opinion)
}

/// Phase 2: a verdict on each plan, and whether the agent stands by its advice now that it has heard its peers.
/// `phase_one` may hold the first round's checkpoints too, and `situation` is to heed their tightenings.
pub fn review(agent: Agent, situation: &Situation, plans: &[Plan], phase_one: &[Checkpoint]) -> Assessment {
    let earlier = assessment_of(phase_one, agent, 1, 1);
    let mut constraints = earlier.map_or_else(Vec::new, |earlier| earlier.constraints.clone());
    let latest = assessment_of(phase_one, agent, 2, 1).or(earlier);
    let mut reviews = Vec::new();
    for plan in plans {
        let operation = Operation::new(situation, plan);
        let read = latest.map_or_else(Vec::new, |latest| latest.read().to_vec());
        let review = Review { read, ..reviewed(agent, &operation) };
        if plan.aim != Aim::Waiting {
            advice::learn_from_veto(&operation, &review, &mut constraints);
        }
        reviews.push(review);
    }
    let favourite = (0..reviews.len()).min_by_key(|index| reviews[*index].opinion.concern);
    let best = favourite.map(|index| &reviews[index]);
    Assessment {
        recommendation: advice::on_plans(agent, &reviews, best),
        confidence: confidence(agent, situation, &reviews),
        not_checked: not_checked(agent, situation),
        stance: Some(advice::stance(agent, earlier, best, phase_one)),
        wishes: Vec::new(),
        warnings: Vec::new(),
        tightenings: situation.heeded.by(agent).cloned().collect(),
        comment: None,
        preferred: None,
        constraints: with_tightenings(agent, situation, constraints),
        favourite,
        reviews,
    }
}

pub(crate) fn unchecked_subjects(situation: &Situation) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Agent::ALL.into_iter().flat_map(|agent| not_checked(agent, situation)).collect();
    subjects.sort();
    subjects.dedup();
    subjects
}
