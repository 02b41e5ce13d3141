//! What an agent puts before its model, and how much of the answer it takes. The call itself is made elsewhere.

pub mod answers;
mod reading;
mod style;

use model::finding::Agent;
use model::money::Money;
use model::network::LegId;
use model::operation::Operation;
use model::plan::{Aim, Plan};
use model::situation::{Situation, Tightening};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};
use solver::Wish;
use text::grounding::{Facts, plan_named};
use tiers::delegation::{Intent, Permission, authorize};

use self::answers::{Answer, Protection, Restriction};
use self::reading::Shown;
pub use self::style::{Layout, Style};
use crate::agents::checkpoint::{Checkpoint, assessment_of};
use crate::agents::{Assessment, Stance};
use crate::handoff::{Handoff, contents};
use crate::notes::{self, Note};

/// For one call. The rest wait for phase 2, or stay unread.
const MOST_NOTES: usize = 24;
const MOST_NOTE_BYTES: usize = 6000;
const MOST_RESTRICTIONS: usize = 2 * MOST_NOTES;
const MOST_WEIGHT: i64 = 3;
const LONGEST_COMMENT: usize = 400;

/// A prompt's parts, each with its name, in the order to show them.
pub type Sections = Vec<(&'static str, Value)>;

/// One agent's question in one phase.
pub struct Consultation {
    agent: Agent,
    pub sections: Sections,
    /// Whether there is anything to read or weigh.
    pub has_work: bool,
    notes: Vec<Shown>,
    legs: Vec<(String, LegId)>,
    plans: usize,
    delay_minute: Money,
    facts: Facts,
}

/// What is left of an answer once it has been checked.
pub struct Counsel {
    pub tightenings: Vec<Tightening>,
    is_safety: bool,
    read: Vec<Note>,
    wishes: Vec<Wish>,
    preferred: Option<usize>,
    stance: Option<Stance>,
    words: Option<String>,
}

/// The coordinator's handoff as the case, and the others each under its sender's name.
pub(crate) fn handed(handoffs: &[Handoff]) -> Sections {
    let peer = |handoff: &Handoff| {
        let from = [("from".to_owned(), Value::from(handoff.record.from.as_str()))];
        Value::Object(from.into_iter().chain(handoff.passed.clone()).collect())
    };
    let case = handoffs.first().map(|case| ("case", Value::Object(case.passed.clone())));
    let peers: Vec<Value> = handoffs.iter().skip(1).filter(|handoff| !handoff.passed.is_empty()).map(peer).collect();
    case.into_iter().chain((!peers.is_empty()).then(|| ("agent", peers.into()))).collect()
}

fn unread(agent: Agent, situation: &Situation, plans: Option<&[Plan]>, said: &Assessment) -> Vec<Shown> {
    let found: Vec<Note> = match plans {
        _ if !agent.is_safety() => Vec::new(),
        Some(plans) => plans.iter().flat_map(|plan| notes::touched(&Operation::new(situation, plan))).collect(),
        None => {
            let waiting = Operation::new(situation, &Plan::waiting(situation));
            [notes::touched(&waiting), notes::within_reach(&waiting)].concat()
        }
    };
    let (mut seen, mut bytes): (FxHashSet<Note>, _) = (said.read().iter().copied().collect(), 0);
    let new = found.into_iter().filter(|note| note.is_for(agent) && seen.insert(*note));
    let fits = |shown: &Shown| {
        bytes += shown.text.len();
        bytes <= MOST_NOTE_BYTES
    };
    new.take(MOST_NOTES).map(|note| Shown::new(situation, agent, note)).take_while(fits).collect()
}

/// The agent's own findings, less the working, which its model has no need to check.
fn own(situation: &Situation, agent: Agent, said: &Assessment, of_plans: bool) -> Map<String, Value> {
    let mut own = contents::assessment(situation, agent, said);
    let unwanted: &[&str] = match (of_plans, agent.is_safety()) {
        (false, _) => &["confidence", "wishes"],
        (true, true) => &["confidence", "stance", "reason", "plans", "findings"],
        (true, false) => &["confidence", "stance", "reason", "prefers", "recommendation", "findings"],
    };
    own.retain(|name, _| !unwanted.contains(&name.as_str()));
    for finding in own.get_mut("findings").and_then(Value::as_array_mut).into_iter().flatten() {
        finding.as_object_mut().into_iter().for_each(|finding| finding.retain(|name, _| name != "working"));
    }
    own
}

impl Consultation {
    /// `said` is the rules' assessment: of waiting, or else of `plans`.
    pub fn new(
        agent: Agent,
        situation: &Situation,
        plans: Option<&[Plan]>,
        said: &Assessment,
        earlier: &[Checkpoint],
        handoffs: &[Handoff],
    ) -> Self {
        let notes = unread(agent, situation, plans, said);
        let legs = if plans.is_none() { contents::disturbed_legs(situation) } else { Vec::new() };
        let concerns = || said.reviews.iter().map(|review| review.opinion.concern);
        let has_work = match plans {
            _ if agent.is_safety() => !notes.is_empty(),
            // Costs are in the search's objective already, so finance has no leg to plead for.
            None => agent != Agent::Finance && legs.len() > 1 && concerns().any(|concern| concern > 0),
            // There is nothing to weigh unless some other plan that was found serves this agent better than the cheapest.
            Some(plans) => {
                let found = || plans.iter().zip(concerns()).filter(|(plan, _)| plan.aim != Aim::Waiting);
                let cheapest = found().find(|(plan, _)| plan.aim == Aim::Cheapest).map(|(_, concern)| concern);
                agent != Agent::Finance && found().any(|(_, concern)| Some(concern) < cheapest.or(concerns().next()))
            }
        };
        let advised = assessment_of(earlier, agent, 1, 1)
            .map(|first| contents::tidy(json!({"advice": first.recommendation, "comment": first.comment})));
        // The notes come first, so that they are never what an overlong prompt leaves out.
        let shown: Vec<Value> = notes.iter().zip(1..).map(|(note, number)| note.record(format!("n{number}"))).collect();
        let mut sections = Sections::from_iter((!shown.is_empty()).then(|| ("note", shown.into())));
        sections.extend(handed(handoffs));
        sections.extend(advised.map(|advised| ("earlier", advised.into())));
        sections.push(("yours", own(situation, agent, said, plans.is_some()).into()));

        let mut facts = Facts::default();
        sections.iter().for_each(|(_, records)| facts.learn(records));
        notes.iter().for_each(|note| facts.learn_text(&note.text));
        Self {
            agent,
            sections,
            has_work,
            notes,
            legs: legs.into_iter().map(|leg| (situation.label(leg), leg)).collect(),
            plans: plans.map_or(0, <[Plan]>::len),
            delay_minute: situation.prices().amounts.delay_minute,
            facts,
        }
    }

    /// How many notes the model is to read.
    pub fn notes(&self) -> usize {
        self.notes.len()
    }

    /// How many things its notes may restrict.
    pub fn subjects(&self) -> usize {
        self.notes.iter().map(Shown::subjects).sum()
    }

    /// The error says what to put right, and goes back to the model.
    pub fn check(&self, answer: &Answer) -> Result<Counsel, String> {
        let field = if answer.stance.is_some() { "reason" } else { "comment" };
        let words = match self.facts.check(field, &answer.words, LONGEST_COMMENT) {
            Ok(words) => Some(words).filter(|_| !(self.agent.is_safety() && answer.stance == Some(Stance::Revises))),
            // A loose sentence must not cost a sound restriction.
            Err(_) if self.agent.is_safety() => None,
            Err(fault) => return Err(fault),
        };
        let offered = |name: &String| {
            let plan = plan_named(name).filter(|plan| *plan < self.plans);
            plan.ok_or_else(|| format!("prefers must be one of P1 to P{}", self.plans))
        };
        let (tightenings, read) = self.tightenings(&answer.restrictions)?;
        Ok(Counsel {
            tightenings,
            is_safety: self.agent.is_safety(),
            read,
            wishes: self.wishes(&answer.protect)?,
            preferred: answer.prefers.as_ref().map(offered).transpose()?,
            // Only a restriction revises what a safety agent says.
            stance: answer.stance.map(|stance| if self.agent.is_safety() { Stance::Confirms } else { stance }),
            words,
        })
    }

    /// With the notes that count as read. A faulty restriction leaves its note unread, and costs no sound one.
    fn tightenings(&self, restrictions: &[Restriction]) -> Result<(Vec<Tightening>, Vec<Note>), String> {
        if restrictions.len() > MOST_RESTRICTIONS {
            return Err(format!("give at most {MOST_RESTRICTIONS} restrictions"));
        }
        let mut read: Vec<Note> = self.notes.iter().filter(|shown| shown.is_whole).map(|shown| shown.note).collect();
        let (mut tightenings, mut fault) = (Vec::new(), None);
        for restriction in restrictions {
            authorize(self.agent.word(), Intent::Use(Permission::Veto))?;
            let number = restriction.note.trim().trim_start_matches(['n', 'N']).parse::<usize>().ok();
            let shown = number.and_then(|number| self.notes.get(number.checked_sub(1)?));
            let no_note = || "each restriction needs the id of a note; with no note, give none".to_owned();
            match shown.ok_or_else(no_note).and_then(|shown| shown.tightening(self.agent, restriction)) {
                Ok(Some(tightening)) => tightenings.push(tightening),
                unsound => {
                    read.retain(|note| shown.is_some_and(|shown| shown.note != *note));
                    fault = fault.or(unsound.err());
                }
            }
        }
        fault.filter(|_| tightenings.is_empty()).map_or(Ok((tightenings, read)), Err)
    }

    fn wishes(&self, protect: &[Protection]) -> Result<Vec<Wish>, String> {
        let mut legs = FxHashSet::default();
        let wish = |Protection { leg, weight }: &Protection| {
            authorize(self.agent.word(), Intent::Use(Permission::Advise))?;
            let listed = self.legs.iter().find(|(label, _)| label.eq_ignore_ascii_case(leg.trim()));
            match listed.filter(|(_, leg)| legs.insert(*leg)) {
                Some(&(_, leg)) if (1..=MOST_WEIGHT).contains(weight) => {
                    Ok(Wish::Protect { leg, per_minute: self.delay_minute * *weight as i32 })
                }
                Some(_) => Err(format!("each weight must be from 1 to {MOST_WEIGHT}")),
                None => Err("protect only legs of the case, each once and named as it is there".to_owned()),
            }
        };
        protect.iter().map(wish).collect()
    }
}

impl Assessment {
    /// Adds a model's counsel. The rules must have judged with its tightenings already.
    pub fn counselled(mut self, counsel: Counsel) -> Self {
        self.reviews.iter_mut().for_each(|review| review.read.extend(&counsel.read));
        self.wishes.splice(..0, counsel.wishes);
        self.preferred = counsel.preferred;
        match (counsel.stance, counsel.tightenings.first()) {
            (None, _) => self.comment = counsel.words,
            (Some(_), Some(new)) => {
                self.stance = Some((Stance::Revises, format!("It has now read “{}” on {}.", new.quote, new.source)));
            }
            (Some(_), None) if counsel.is_safety && matches!(self.stance, Some((Stance::Revises, _))) => {}
            (Some(stance), None) => self.stance = counsel.words.map(|reason| (stance, reason)).or(self.stance),
        }
        self
    }
}
