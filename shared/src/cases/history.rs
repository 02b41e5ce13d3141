//! The acts that still bear on a case as it stands.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::store::CaseEvent;

#[derive(Default, Serialize, JsonSchema)]
pub struct History {
    /// What brought this revision about, unless it is the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    revised: Option<CaseAct>,
    /// The parts of options that have been carried out and not undone, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    approved_in_part: Vec<CaseAct>,
    /// The last undo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    undone: Option<CaseAct>,
    /// Set if its disruptions were withdrawn after it was decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ended: Option<CaseAct>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct CaseAct {
    /// As in the audit trail.
    kind: String,
    /// The one that it began, or else belongs to.
    revision: u32,
    #[schemars(with = "String")]
    at: Timestamp,
    /// Null for the service itself.
    by: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The actions that it carried out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    done: Vec<String>,
}

impl From<CaseEvent> for CaseAct {
    fn from(CaseEvent { at, kind, revision, by, mut words, details, .. }: CaseEvent) -> Self {
        let reason = words.remove("reason").or_else(|| details["why"].as_str().map(str::to_owned));
        let done = details["done"].as_array().into_iter().flatten().filter_map(|text| text.as_str());
        Self { kind, revision, at, by, reason, done: done.map(str::to_owned).collect() }
    }
}

impl History {
    /// `acts` are all of the case's, oldest first.
    pub(super) fn of(acts: Vec<CaseEvent>, revision: u32) -> Self {
        let (mut history, mut is_decided) = (Self::default(), false);
        for act in acts.into_iter().filter(|act| act.revision <= revision) {
            let (is_of_revision, act) = (act.revision == revision, CaseAct::from(act));
            if is_of_revision && revision > 1 {
                history.revised.get_or_insert_with(|| act.clone());
            }
            match act.kind.as_str() {
                "approved_in_part" => history.approved_in_part.push(act),
                "undone" => (history.approved_in_part, history.undone) = (Vec::new(), Some(act)),
                "approved" | "decided_outside" => is_decided = is_of_revision,
                "withdrawn" if is_decided && history.ended.is_none() => history.ended = Some(act),
                _ => {}
            }
        }
        history
    }
}
