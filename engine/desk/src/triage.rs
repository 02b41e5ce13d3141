//! A message's category, priority, risk and workflow, by the rules and then, if need be, by a model.

use std::collections::BTreeSet;

use model::money::Money;
use retrieval::in_plain_words;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answers::{agrees_to_fly, is_an_answer};
use crate::facts::Facts;
use crate::kinds::{Occasion, Priority, Reason, Remedy, Risk, Topic, Workflow};
use crate::reading::{mask, read};

const MOST_REFERENCES: usize = 50;
const LONGEST_QUESTION: usize = 300;

/// What a follow-up follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Earlier {
    pub topics: Vec<Topic>,
    /// The payments that any of the ticket's letters said how to take up.
    #[serde(default)]
    pub offered: Vec<Remedy>,
    /// The passenger has sent these very words before, or keeps on writing.
    pub is_repeated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Triage {
    /// The gravest reason, or else the chief topic.
    pub category: String,
    pub priority: Priority,
    pub risk: Risk,
    pub workflow: Workflow,
    pub topics: Vec<Topic>,
    /// Why a person must see it, as far as the message alone shows.
    pub reasons: Vec<Reason>,
    /// An ISO 639-1 code, or `und`.
    pub language: String,
    pub upset: bool,
    /// The airline writes first.
    pub notice: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub occasion: Option<Occasion>,
    pub asks_for_refund: bool,
    /// It takes back a request for one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdraws_refund: bool,
    /// It asks to be moved, and not only what there is.
    #[serde(default)]
    pub asks_to_rebook: bool,
    /// What it asks to be given.
    #[serde(default)]
    pub claims: Vec<Remedy>,
    pub asks_for_sum: bool,
    pub largest_sum: Option<Money>,
    /// Whatever looks like a flight or a booking.
    pub references: Vec<String>,
    /// What to look up in the airline's documents, masked.
    pub policy_question: Option<String>,
    pub by_model: bool,
}

/// What a model makes of a message.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub struct SecondReading {
    /// Its two-letter ISO 639-1 code.
    language: String,
    topics: Vec<Topic>,
    /// Every reason that applies to any line of it.
    needs_person: Vec<Reason>,
    /// It asks for a refund, and not only about one.
    asks_for_refund: bool,
    upset: bool,
    /// For the topic policy: the question, in English.
    policy_question: Option<String>,
}

impl SecondReading {
    pub fn check(&self) -> Result<(), String> {
        let is_code = self.language.len() == 2 && self.language.bytes().all(|byte| byte.is_ascii_lowercase());
        match () {
            () if !is_code => Err("language must be two small letters, such as de".to_owned()),
            () if self.topics.is_empty() && self.needs_person.is_empty() => {
                Err("give a topic, or not_understood in needs_person".to_owned())
            }
            () => Ok(()),
        }
    }
}

fn question(text: &str) -> String {
    in_plain_words(&mask(text)).chars().take(LONGEST_QUESTION).collect()
}

impl Triage {
    pub fn of(message: &str, earlier: Option<&Earlier>) -> Self {
        let mut reading = read(message);
        let offered = earlier.map_or(&[][..], |earlier| &earlier.offered);
        let is_the_word = reading.confirms && is_an_answer(message);
        if earlier.is_some() && agrees_to_fly(message) {
            // The letter offers the flights again, and a person makes sure that the passenger gets one.
            reading.topics.insert(Topic::Journey);
            reading.asks_to_rebook = true;
            reading.reasons.insert(Reason::NotUnderstood);
        } else if let Some(earlier) =
            earlier.filter(|_| reading.asks_for_refund || (reading.accepts && !offered.is_empty()))
        {
            let names_expenses = reading.claims.iter().any(|claim| !claim.is_payment());
            // The letters say that "confirm" takes the refund, and "claim" the compensation. Anything else takes the only one.
            let remedy = match offered {
                _ if reading.asks_for_refund => Some(Remedy::Refund),
                _ if names_expenses => None,
                _ if is_the_word && offered.contains(&Remedy::Refund) => Some(Remedy::Refund),
                [only] if is_an_answer(message) || *only == Remedy::Compensation => Some(*only),
                _ => None,
            };
            reading.asks_for_refund |= remedy == Some(Remedy::Refund);
            reading.claims.extend(remedy.filter(|_| !names_expenses));
            reading.reasons.insert(Reason::Payment);
            // The turn before explains a bare "yes".
            reading.reasons.retain(|reason| !(reading.is_bare && *reason == Reason::NotUnderstood));
            reading.topics.extend(earlier.topics.iter().filter(|topic| **topic != Topic::Policy));
            reading
                .topics
                .extend(remedy.map(|it| if it == Remedy::Refund { Topic::Refund } else { Topic::Compensation }));
        } else if is_the_word {
            reading.reasons.insert(Reason::NotUnderstood);
        }
        reading.reasons.extend(earlier.is_some_and(|earlier| earlier.is_repeated).then_some(Reason::Repeated));
        reading.references.truncate(MOST_REFERENCES);
        let asked = reading.policy_questions.join(". ");
        Self {
            topics: reading.topics.into_iter().collect(),
            reasons: reading.reasons.into_iter().collect(),
            language: reading.language.to_owned(),
            upset: reading.is_upset,
            notice: false,
            asks_for_refund: reading.asks_for_refund,
            withdraws_refund: reading.withdraws_refund,
            asks_to_rebook: reading.asks_to_rebook,
            claims: reading.claims.into_iter().collect(),
            asks_for_sum: reading.asks_for_sum,
            largest_sum: reading.largest_sum,
            references: reading.references,
            policy_question: (!asked.is_empty()).then(|| question(&asked)),
            ..Self::of_notice(None)
        }
        .graded()
    }

    /// A notice tells the new journey and every right.
    pub fn of_notice(occasion: Option<Occasion>) -> Self {
        Self {
            category: "notice".to_owned(),
            priority: Priority::Normal,
            risk: Risk::Low,
            workflow: Workflow::Answer,
            topics: vec![Topic::Status, Topic::Cause, Topic::Journey, Topic::Compensation, Topic::Care, Topic::Refund],
            reasons: Vec::new(),
            language: "en".to_owned(),
            upset: false,
            notice: true,
            occasion,
            asks_for_refund: false,
            withdraws_refund: false,
            asks_to_rebook: occasion == Some(Occasion::SeatGone),
            claims: Vec::new(),
            asks_for_sum: false,
            largest_sum: None,
            references: Vec::new(),
            policy_question: None,
            by_model: false,
        }
    }

    pub fn is_understood(&self) -> bool {
        !self.reasons.iter().any(|reason| is_a_gap(*reason))
    }

    /// A model may understand what the rules did not. It cannot take away any other reason that they found.
    pub fn with(mut self, second: SecondReading, earlier: Option<&Earlier>) -> Self {
        self.reasons.retain(|reason| !is_a_gap(*reason));
        self.reasons.extend(second.needs_person);
        self.reasons.extend((second.asks_for_refund && earlier.is_some()).then_some(Reason::Payment));
        self.topics.extend(second.topics);
        self.claims.extend((second.asks_for_refund && self.claims.is_empty()).then_some(Remedy::Refund));
        let asked = second.policy_question.filter(|_| self.topics.contains(&Topic::Policy));
        Self {
            language: second.language,
            upset: self.upset || second.upset,
            asks_for_refund: self.asks_for_refund || second.asks_for_refund,
            policy_question: asked.map(|asked| question(&asked)).or(self.policy_question),
            by_model: true,
            ..self
        }
        .graded()
    }

    /// The encoder can add reasons for a person, and do nothing else.
    pub fn warned_of(mut self, reasons: Vec<Reason>) -> Self {
        self.reasons.extend(reasons);
        self.graded()
    }

    /// With what an earlier message of the ticket still waits for, so that one draft answers both.
    pub fn beside(mut self, waiting: &Self) -> Self {
        let waiting = &if self.withdraws_refund { waiting.clone().without_refund() } else { waiting.clone() };
        self.topics.extend(waiting.topics.iter().filter(|topic| **topic != Topic::Policy));
        self.reasons.extend(&waiting.reasons);
        self.claims = Vec::from_iter(BTreeSet::from_iter(self.claims.iter().chain(&waiting.claims).copied()));
        self.asks_for_refund |= waiting.asks_for_refund;
        self.asks_to_rebook |= waiting.asks_to_rebook;
        self.asks_for_sum |= waiting.asks_for_sum;
        self.largest_sum = self.largest_sum.max(waiting.largest_sum);
        self.graded()
    }

    /// What a message still waits for. A passenger who has been rebooked since it came wants no refund.
    pub fn as_of(self, rebookings_then: usize, facts: Option<&Facts>) -> Self {
        if facts.is_some_and(|facts| facts.rebookings() > rebookings_then) { self.without_refund() } else { self }
    }

    fn without_refund(mut self) -> Self {
        self.claims.retain(|claim| *claim != Remedy::Refund);
        Self { asks_for_refund: false, ..self }
    }

    fn graded(mut self) -> Self {
        self.reasons.sort();
        self.reasons.dedup();
        self.topics.sort();
        self.topics.dedup();
        let speaks_of_money = self.topics.iter().any(|topic| matches!(topic, Topic::Compensation | Topic::Refund));
        let chief = self.topics.iter().find(|topic| **topic > Topic::Cause).or(self.topics.first());
        let category = self.reasons.first().map(|reason| reason.word()).or(chief.map(|topic| topic.word()));
        let usual = if self.topics.is_empty() { Priority::Low } else { Priority::Normal };
        Self {
            category: category.unwrap_or("thanks").to_owned(),
            priority: self.reasons.iter().map(|reason| reason.priority()).max().unwrap_or(usual),
            risk: self.reasons.first().map_or(if speaks_of_money { Risk::Medium } else { Risk::Low }, |it| it.risk()),
            workflow: match () {
                () if !self.reasons.is_empty() => Workflow::HandOver,
                () if self.topics.contains(&Topic::Policy) => Workflow::LookUp,
                () if self.topics.is_empty() => Workflow::Acknowledge,
                () => Workflow::Answer,
            },
            ..self
        }
    }
}

/// A gap in the rules' understanding, and no finding of theirs.
pub(crate) fn is_a_gap(reason: Reason) -> bool {
    matches!(reason, Reason::Language | Reason::Untranslated | Reason::NotUnderstood)
}
