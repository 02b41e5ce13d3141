//! A plan flown with the learned turns, and what that would break.

use std::collections::BTreeSet;

use model::finding::{Agent, Finding, Legality, Verdicts};
use model::network::{CrewId, LegId, LegKind};
use model::operation::Operation;
use model::time::{Minutes, Time};
use model::turns::Turns;
use rules::checklist::Checklist;
use rules::regulatory;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_RISKS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    /// As in the plan's impact, which counts on minimum turns.
    pub delayed_legs: u32,
    pub delay_minutes: i64,
    /// Those likely to leave later than the plan says.
    pub legs: Vec<LikelyLeg>,
    /// Duties and curfews that are legal on paper and would break at the likely times.
    pub at_risk: Vec<Risk>,
    /// How many turns of the airline's history it rests on.
    pub learned_from: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LikelyLeg {
    pub leg: String,
    pub departure: Time,
    pub arrival: Time,
    /// Beyond the plan's own times.
    pub later_minutes: Minutes,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Risk {
    pub rule: String,
    pub subject: String,
    pub leg: Option<String>,
    /// At the likely times; negative past the limit.
    pub margin_minutes: Option<Minutes>,
    pub text: String,
}

impl Forecast {
    /// `None` for an airline with no history.
    pub fn of(paper: &Operation) -> Option<Self> {
        let turns = paper.situation.network.turns.as_ref()?;
        let likely = fly(paper, turns);
        let later: Vec<LegId> = paper.legs().filter(|id| likely.flights[*id] != paper.flights[*id]).collect();
        let delays = || likely.legs().map(|id| likely.delay(id)).filter(|delay| *delay > 0);
        let view = |&id: &LegId| LikelyLeg {
            leg: paper.situation.name(id),
            departure: likely.flights[id].departure,
            arrival: likely.flights[id].arrival,
            later_minutes: likely.flights[id].departure - paper.flights[id].departure,
        };
        let key = |finding: &Finding| (finding.rule.clone(), finding.subject.clone(), finding.leg.clone());
        let known: BTreeSet<_> = breaches(paper, &later).iter().map(key).collect();
        let new = breaches(&likely, &later).into_iter().filter(|finding| !known.contains(&key(finding)));
        let risk = |Finding { rule, subject, leg, margin_minutes, text, .. }| Risk {
            rule,
            subject,
            leg,
            margin_minutes,
            text,
        };
        let mut at_risk: Vec<Risk> = new.map(risk).collect();
        at_risk.sort_by_key(|risk| risk.margin_minutes);
        at_risk.truncate(MOST_RISKS);
        Some(Self {
            delayed_legs: delays().count() as u32,
            delay_minutes: delays().map(i64::from).sum(),
            legs: later.iter().map(view).collect(),
            at_risk,
            learned_from: turns.learned_from,
        })
    }
}

/// For an airline with no history, the plan as it is.
pub(crate) fn likely(paper: Operation) -> Operation {
    paper.situation.network.turns.as_ref().map_or_else(|| paper.clone(), |turns| fly(&paper, turns))
}

/// No leg leaves before the plan has it leave. A turn that runs as scheduled is taken to hold.
fn fly<'a>(paper: &Operation<'a>, turns: &Turns) -> Operation<'a> {
    let (situation, mut likely) = (paper.situation, paper.clone());
    let network = &situation.network;
    let mut order: Vec<LegId> = paper.legs().filter(|id| paper.flies(*id)).collect();
    order.sort_by_key(|id| paper.flights[*id].departure);
    let (mut last_flown, mut last_worked) =
        (vec![None; network.aircraft.len()], vec![None::<LegId>; network.crew.len()]);
    for id in order {
        let (leg, flight) = (paper.leg(id), paper.flights[id]);
        let mut departure = flight.departure;
        if let Some(before) =
            last_flown[flight.tail].replace(id).filter(|before| paper.leg(*before).destination == leg.origin)
        {
            let (due, landed) = (paper.leg(before).arrival, likely.flights[before].arrival);
            let is_own = situation.index.previous[id] == Some(before) && paper.leg(before).kind == LegKind::Scheduled;
            // A turn that the timetable does not have is measured against the plan.
            let (due, leaves) =
                if is_own { (due, leg.departure) } else { (paper.flights[before].arrival, flight.departure) };
            if landed > due || !is_own {
                let delay = turns.delay(network.code(leg.origin), leaves - due, landed - due);
                departure = departure.max(leaves + delay);
            }
        }
        for duty in &paper.crew_on[id] {
            let before = last_worked[network.duties[*duty].crew].replace(id);
            let is_later = |before: &LegId| {
                paper.flights[*before].tail != flight.tail && likely.flights[*before] != paper.flights[*before]
            };
            if let Some(before) = before.filter(is_later) {
                let planned = flight.departure - paper.flights[before].arrival;
                departure = departure
                    .max(likely.flights[before].arrival + situation.crew_connection(before, id, false).min(planned));
            }
        }
        if !situation.has_left(id) {
            (likely.flights[id].departure, likely.flights[id].arrival) =
                (departure, departure + flight.span().minutes());
        }
    }
    likely
}

/// Of the curfews that these legs meet, and of their crews' duties.
fn breaches(operation: &Operation, legs: &[LegId]) -> Vec<Finding> {
    let mut out = Verdicts::written(Agent::CrewCompliance, 0, false, true);
    let duties = legs.iter().flat_map(|leg| &operation.crew_on[*leg]);
    let members: BTreeSet<CrewId> = duties.map(|duty| operation.situation.network.duties[*duty].crew).collect();
    for member in members {
        Checklist::of(Agent::CrewCompliance).judge_member(operation, member, &mut out);
    }
    for &id in legs {
        for movement in operation.flights[id].movements(operation.leg(id)) {
            regulatory::curfews(operation, id, movement, &mut out);
        }
    }
    let breaks = |finding: &Finding| matches!(finding.legality, Legality::Illegal | Legality::NeedsConsent);
    out.findings.into_iter().chain(out.warnings).filter(breaks).collect()
}
