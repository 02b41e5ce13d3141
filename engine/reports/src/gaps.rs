//! What a report lacks, and the candidates for it.

use std::ops::Range;

use model::cause::Cause;
use model::time::Time;
use serde::{Deserialize, Serialize};
use text::keywords;

use crate::words::term::Term;

keywords!(
    /// The piece of a report that a question asks for.
    pub Missing {
        Flight = "flight", Aircraft = "aircraft", Member = "crew_member", Airport = "airport", Event = "event",
        Delay = "delay", Period = "period", Alternate = "alternate", Landing = "landing", Rate = "rate",
        Position = "position", Cause = "cause", Word = "word", Confirmation = "confirmation",
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(rename = "AnswerChoice")]
pub struct Choice {
    pub label: String,
    /// What to send as the answer.
    pub answer: String,
}

impl Choice {
    pub(crate) fn new(label: impl Into<String>, answer: impl Into<String>) -> Self {
        Self { label: label.into(), answer: answer.into() }
    }

    pub(crate) fn plain(answer: impl Into<String>) -> Self {
        let answer = answer.into();
        Self::new(answer.clone(), answer)
    }

    pub(crate) fn of_time(time: Time, now: Time) -> Self {
        Self::plain(time.brief(now).to_string())
    }

    pub(crate) fn of_cause(cause: Cause) -> Self {
        Self::plain(cause.word().replace('_', " "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gap {
    pub missing: Missing,
    pub question: String,
    pub choices: Vec<Choice>,
    /// Where the words in doubt stand in the report.
    pub words: Option<Range<usize>>,
}

impl Missing {
    pub(crate) fn is_a_name(self) -> bool {
        matches!(self, Self::Flight | Self::Aircraft | Self::Member | Self::Airport)
    }

    pub(crate) fn ask(self, question: impl Into<String>) -> Gap {
        Gap { missing: self, question: question.into(), choices: Vec::new(), words: None }
    }
}

impl Gap {
    pub fn offering(self, choices: impl IntoIterator<Item = Choice>) -> Self {
        Self { choices: choices.into_iter().collect(), ..self }
    }

    pub fn about(self, term: &Term) -> Self {
        Self { words: Some(term.source.clone()), ..self }
    }
}

/// Everything that is missing, so that one answer can settle it.
#[derive(Default)]
pub(crate) struct Gaps(pub Vec<Gap>);

impl Gaps {
    pub fn ask(&mut self, gap: Gap) {
        if self.0.iter().all(|old| old.question != gap.question) {
            self.0.push(gap);
        }
    }

    pub fn note<T>(&mut self, result: Result<T, Gap>) -> Option<T> {
        result.map_err(|gap| self.ask(gap)).ok()
    }
}
