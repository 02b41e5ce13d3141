//! A plan as things to do: who does each, by when, and so until when the plan can be chosen.

use std::collections::BTreeMap;

use model::finding::Finding;
use model::network::{LegId, LegKind};
use model::operation::Operation;
use model::time::Time;
use serde::{Deserialize, Serialize};
use text::words::list as in_words;

use crate::why::Reason;

pub const OPERATIONS: &str = "operations control";
pub const CREW_CONTROL: &str = "crew control";
pub const PASSENGER_SERVICES: &str = "passenger services";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Action {
    /// Its number among the plan's actions, from 1.
    #[serde(default)]
    pub id: usize,
    pub by: Time,
    pub who: String,
    pub text: String,
    /// Why it cannot be done later, if leaving it undone ends the plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    /// What would break, or cost more, without it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
    /// The legs whose time, aircraft or crew it changes. With none, it follows from the other actions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub legs: Vec<String>,
}

impl Action {
    pub fn new(by: Time, who: &str, text: String, because: Option<String>) -> Self {
        Self { id: 0, by, who: who.to_owned(), text, because, why: String::new(), legs: Vec::new() }
    }
}

pub(crate) struct Actions<'a> {
    pub operation: &'a Operation<'a>,
    pub list: Vec<(Action, Reason)>,
}

pub fn deadline(operation: &Operation, actions: &[Action]) -> Option<(Time, String)> {
    let situation = operation.situation;
    actions.iter().find_map(|action| Some((action.by, action.because.clone()?))).or_else(|| {
        let moved = operation
            .legs()
            .filter(|leg| operation.is_moved(*leg) && operation.flies(*leg) && !situation.has_left(*leg));
        let first = moved.min_by_key(|leg| operation.flights[*leg].departure)?;
        Some((operation.flights[first].departure, format!("{} leaves then", situation.label(first))))
    })
}

impl Actions<'_> {
    pub fn add(&mut self, by: Time, who: &str, text: String, because: Option<String>, reason: Reason) {
        self.list.push((Action::new(by.max(self.operation.situation.now), who, text, because), reason));
    }

    pub fn flights(&self, legs: &[LegId]) -> String {
        in_words(legs.iter().map(|leg| self.operation.situation.label(*leg)), 6)
    }

    /// When the first of these that is still to leave would go.
    pub fn first_to_leave(&self, legs: &[LegId]) -> Option<Time> {
        legs.iter().filter(|leg| !self.operation.situation.has_left(**leg)).map(|leg| self.would_leave(*leg)).min()
    }

    /// When a leg goes if nobody has said otherwise.
    pub fn would_leave(&self, leg: LegId) -> Time {
        let (planned, waiting) = (self.operation.flights[leg], self.operation.situation.waiting[leg].flight);
        match (planned.cancelled, self.operation.leg(leg).kind) {
            (true, _) => waiting.departure,
            (_, LegKind::Ferry | LegKind::Restart) => planned.departure,
            _ => waiting.departure.min(planned.departure),
        }
    }

    pub fn consents(&mut self, findings: &[Finding]) {
        let (operation, situation) = (self.operation, self.operation.situation);
        let asked = findings
            .iter()
            .filter_map(|finding| Some(((finding.consent_by.as_deref()?, finding.leg.as_deref()), finding)));
        for ((whose, leg), finding) in asked.collect::<BTreeMap<_, _>>() {
            let leg = leg.and_then(|name| situation.network.find_leg(name).ok());
            let (by, flight) = leg.map_or((situation.now, "the duty".to_owned()), |leg| {
                (operation.flights[leg].departure, situation.label(leg))
            });
            self.add(
                by,
                "the duty manager",
                format!("Get the consent of {whose} for {flight} ({})", finding.rule),
                Some("consent must come before departure".into()),
                Reason::Known(format!("Without it a rule is broken. {}.", finding.line())),
            );
        }
    }
}
