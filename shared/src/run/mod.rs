//! The values that one run of a case is made of, from its event to its outcome.

mod heard;
mod outcome;
pub(crate) mod usage;

use std::fmt;
use std::str::FromStr;

use formats::messages::is_message;
use jiff::Timestamp;
use model::cause::Cause;
use model::disruption::Disruption;
use model::event::{Event, SearchSettings};
use model::network::Delta;
use model::reported::Reported;
use model::situation::Elsewhere;
use model::time::Time;
use model::what_if::{OwnLeg, WhatIf};
use recovery::agents::Attempt;
use recovery::arbitration::{Decision, Status};
use reports::ReportInterpretation;
use serde::{Deserialize, Serialize};
use text::words::digest;
use tiers::Payer;

pub use self::heard::Heard;
pub(crate) use self::outcome::DataAge;
pub use self::outcome::Outcome;
pub use self::usage::Usage;
use crate::Error;

pub const ERASED: &str = "[erased]";

/// It follows from the event's id, so a repeated event finds its case, and it is fit to name an execution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
pub struct CaseId(String);

impl CaseId {
    pub fn of(event: &Event) -> Self {
        Self(format!("case-{}", digest(event.id.as_bytes())))
    }

    /// Each revision of a case runs under an id of its own, the first under the case's.
    pub fn run(&self, revision: u32) -> Self {
        // No event's id starts with this byte, which is not UTF-8.
        let name = [&[0xff], format!("{self}#{revision}").as_bytes()].concat();
        if revision == 1 { self.clone() } else { Self(format!("case-{}", digest(&name))) }
    }
}

impl FromStr for CaseId {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let is_digest =
            |hex: &str| hex.len() == 24 && hex.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        match text.strip_prefix("case-") {
            Some(hex) if is_digest(hex) => Ok(Self(text.to_owned())),
            _ => Err(Error::NotFound("there is no such case; an id is case- and 24 hex digits".to_owned())),
        }
    }
}

impl TryFrom<String> for CaseId {
    type Error = Error;
    fn try_from(text: String) -> Result<Self, Error> {
        text.parse()
    }
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Received {
    pub event: Event,
    pub at: Timestamp,
    /// The case that this run is a revision of. A run without one stands alone, as `recover`'s does.
    #[serde(default)]
    pub case: Option<CaseId>,
    /// A fixed clock, which beats the event's own.
    #[serde(default)]
    pub clock: Option<Time>,
    /// The digest of the event as it was sent, once its words have been erased.
    #[serde(default)]
    pub erased: Option<String>,
    /// Whose budgets its model calls come from.
    #[serde(default)]
    pub payer: Payer,
    /// The tier of the run before, if a person asked for a higher one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raised_from: Option<u8>,
    /// Set once its messages are in the network.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard: Option<Heard>,
    /// Who sent it, if its messages break nothing and so it has no run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt_for: Option<String>,
    /// The digest of the queue's name for it, if it has no id of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery: Option<String>,
    /// It came as an event of its own, about this case's subject.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_routed: bool,
    /// Carried on from earlier runs, until a person gives the case another what-if.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken_over: TakenOver,
}

impl Received {
    pub fn new(event: Event) -> Self {
        Self {
            event,
            at: Timestamp::now(),
            case: None,
            clock: None,
            erased: None,
            payer: Payer::default(),
            raised_from: None,
            heard: None,
            receipt_for: None,
            delivery: None,
            is_routed: false,
            taken_over: Vec::new(),
        }
    }

    /// A repeat is still known, by the event's digest.
    pub(crate) fn without_words(mut self) -> Self {
        self.erased.get_or_insert_with(|| fingerprint(&self.event));
        self.payer = Payer::default();
        let answer =
            self.heard.iter_mut().flat_map(|heard| &mut heard.answer).filter(|it| it.0 == Status::NeedsClarification);
        let words =
            self.event.report.iter_mut().chain(&mut self.receipt_for).chain(answer.map(|(_, question)| question));
        words.for_each(|text| ERASED.clone_into(text));
        self
    }

    pub(crate) fn has_nothing_unread(&self) -> bool {
        let is_recorded = |text: &String| self.heard.is_some() && is_message(text);
        self.event.disruptions.is_empty() && self.event.report.as_ref().is_none_or(is_recorded)
    }

    /// The whole result, if its messages leave nothing to solve.
    pub fn answer(&self) -> Option<Decision> {
        self.heard.as_ref()?.decision(self.now())
    }

    /// The operation's time when the event came.
    pub fn now(&self) -> Time {
        self.clock.or(self.event.at).unwrap_or_else(|| Time::from_timestamp(self.at))
    }

    /// Refuses an event that reuses this one's id for other content.
    pub(crate) fn admits_repeat(&self, event: &Event) -> Result<(), Error> {
        if self.erased.as_ref().map_or(self.event == *event, |sent| *sent == fingerprint(event)) {
            return Ok(());
        }
        Err(Error::Conflict(format!("{} has this id with other content; give the event a new id", CaseId::of(event))))
    }
}

fn fingerprint(event: &Event) -> String {
    digest(&serde_json::to_vec(event).unwrap_or_default())
}

/// All that fixes a case's answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opened {
    pub received_at: Timestamp,
    /// The version that every step reads.
    pub network: String,
    pub now: Time,
    pub disruptions: Vec<Disruption>,
    #[serde(default)]
    pub what_if: WhatIf,
    /// The legs of the plan that the search starts from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub previous: Vec<OwnLeg>,
    pub settings: Settings,
    #[serde(default)]
    pub basis: Basis,
}

/// The what-ifs of the cases that have become part of one, each with its case so that it goes if that is withdrawn.
pub type TakenOver = Vec<(CaseId, WhatIf)>;

/// What a case took from the operation around it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Basis {
    pub at: Option<Timestamp>,
    /// When the airline last updated the network.
    pub updated_at: Option<Timestamp>,
    /// Other cases' disruptions, which its plans must deal with or keep to.
    pub earlier: Vec<Disruption>,
    /// Every report that stood.
    pub reports: Vec<Reported>,
    /// Set if a model read its own report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reading: Option<ReportInterpretation>,
    /// What its messages recorded, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recorded: Vec<String>,
    /// What is wrong with each part of its what-if that was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lapsed_what_if: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken_over: TakenOver,
    /// The other troubles, which its plans leave alone.
    #[serde(default, skip_serializing_if = "Elsewhere::is_empty")]
    pub elsewhere: Elsewhere,
    /// Set if better news lets it plan again what was approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recall: Option<Recall>,
    /// Nobody asked for it, so it needs no decision if its best plan has nothing to do.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unasked: bool,
}

/// The versions of the network just before an approval, and just after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Approved {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recall {
    pub case: CaseId,
    pub cause: Cause,
    pub approvals: Vec<Approved>,
    /// Takes them out of the case's version.
    pub delta: Delta,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// In place of the classifier's choice.
    pub tier: Option<u8>,
    pub seed: u64,
    pub iterations: Option<u64>,
    /// Seconds for each search.
    pub time_limit: f64,
    /// In place of the tier's number of searches.
    pub searches: Option<u8>,
    /// The other tiers have one.
    pub top_tier_searches: u8,
}

impl Settings {
    pub const DEFAULT: Self =
        Self { tier: None, seed: 1, iterations: None, time_limit: 8.0, searches: None, top_tier_searches: 4 };

    /// With what an event asks for.
    pub fn with(self, asked: SearchSettings) -> Self {
        let (iterations, searches) = (asked.iterations.or(self.iterations), asked.searches.or(self.searches));
        Self { seed: asked.seed.unwrap_or(self.seed), iterations, searches, ..self }
    }

    pub fn searches_at(&self, tier: u8) -> u8 {
        self.searches.unwrap_or(if tier == 3 { self.top_tier_searches } else { 1 })
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// One run of the seven agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stage {
    phase: u8,
    round: u8,
}

impl Stage {
    pub const FIRST: Self = Self { phase: 1, round: 1 };
    pub const ALL: [Self; 3] = [Self::FIRST, Self { phase: 2, round: 1 }, Self { phase: 2, round: 2 }];

    pub fn new(phase: u8, round: u8) -> Result<Self, Error> {
        Some(Self { phase, round }).filter(|stage| Self::ALL.contains(stage)).ok_or_else(|| {
            Error::BadRequest(format!(
                "there is no phase {phase} in round {round}; phase 1 has one round and phase 2 two"
            ))
        })
    }

    pub fn of(attempt: &Attempt) -> Self {
        Self { phase: attempt.phase, round: attempt.round }
    }

    pub fn phase(self) -> u8 {
        self.phase
    }

    pub fn round(self) -> u8 {
        self.round
    }
}
