//! What a report that is not wholly understood asks, in words and as data.

use serde::{Deserialize, Serialize};

use crate::Desk;
use crate::draft::Draft;
use crate::gaps::{Choice, Missing};
use crate::words::days::distinct;

const MOST_CHOICES: usize = 8;
pub(crate) const LEAVE_OUT: &str = "leave it out";
pub(crate) const IGNORE: &str = "ignore that word";

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: String,
    pub clarification: Clarification,
}

/// A report's question as data. It holds none of the report's own words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Clarification {
    /// The disruptions that are clear already. An answer keeps them.
    pub understood: Vec<String>,
    pub missing: Vec<Missing>,
    /// Candidates for one missing piece. An answer may also be the letter of one: `a` for the first.
    pub choices: Vec<Choice>,
}

impl Clarification {
    pub fn lettered(&self) -> impl Iterator<Item = (char, &Choice)> {
        ('a'..).zip(&self.choices)
    }
}

impl Question {
    pub(crate) fn of(draft: &Draft, desk: &Desk) -> Option<Self> {
        let (passage, first) = draft.gaps().next()?;
        let understood: Vec<String> = draft.found(desk).iter().map(|it| it.describe(desk.now).to_string()).collect();
        let mut choices = first.choices.clone();
        choices.truncate(MOST_CHOICES);
        if first.missing == Missing::Word {
            choices.push(Choice::new("It changes nothing", IGNORE));
        }
        if !understood.is_empty() && !passage.source.is_empty() {
            choices.push(Choice::new("Leave this part out", LEAVE_OUT));
        }
        let missing = distinct(draft.gaps().map(|(_, gap)| gap.missing));
        Some(Self { text: draft.question()?, clarification: Clarification { understood, missing, choices } })
    }
}
