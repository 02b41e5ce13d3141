//! What an event's messages came to when they were recorded.

use jiff::Timestamp;
use model::disruption::Disruption;
use model::time::Time;
use recovery::arbitration::{Decision, Status};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heard {
    /// When they first came, which settles their order among others.
    pub at: Timestamp,
    /// What was recorded and what was passed over, in words.
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disruptions: Vec<Disruption>,
    /// With the reason or the question, unless they leave something to solve.
    pub answer: Option<(Status, String)>,
    /// Their disruptions stand for the case already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stands: bool,
}

impl Heard {
    pub(super) fn decision(&self, now: Time) -> Option<Decision> {
        let (status, text) = self.answer.clone()?;
        let decision = match status {
            Status::NeedsClarification => Decision::asking(text),
            _ => Decision {
                now: Some(now),
                disruptions: self.disruptions.clone(),
                ..Decision::without_plans(status, Some(text))
            },
        };
        Some(Decision { recorded: self.notes.clone(), ..decision })
    }
}
