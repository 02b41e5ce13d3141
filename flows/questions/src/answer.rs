//! What a question gets.

use model::time::Time;
use questions::{Chart, Destination, Next, QueryPlan, Rows};
use retrieval::Found;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use skymarshal_shared::CaseId;
use tiers::measures::{Effort, Quality};

use crate::asked::Asked;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerStatus {
    Answered,
    NeedsClarification,
    /// A case or a ticket was opened for it.
    HandedOver,
    /// The statement was not a plain read, or was stopped at a limit.
    Refused,
    Failed,
    #[default]
    Running,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "QuestionAnswer")]
pub struct Answer {
    pub question_id: String,
    pub session: String,
    pub asked: String,
    /// Null while it runs.
    pub route: Option<Destination>,
    #[serde(flatten)]
    pub content: Content,
    /// By the operation's clock.
    pub now: Time,
    /// The version of the network that it read.
    pub network: String,
    pub tier: Option<u8>,
    pub effort: Option<Effort>,
    pub steps: Vec<Choice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case_id: Option<CaseId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket_id: Option<String>,
}

/// The part of an answer that is the same for whoever asks.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Content {
    pub status: AnswerStatus,
    /// To be read first, whatever the status.
    pub answer: String,
    /// What is asked back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// What to ask instead, where the data cannot answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Three questions back did not make it clear.
    pub gave_up: bool,
    /// A model's sentence, whose figures and names are all the rows'.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub findings: Vec<String>,
    /// What was assumed, and what the figures rest on.
    pub notes: Vec<String>,
    pub how: String,
    /// The time that the rows are of, for a question in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// Left out for a statement, and for a text that belongs elsewhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
    /// In order.
    pub columns: Vec<String>,
    pub rows: Vec<Map<String, Value>>,
    pub truncated: bool,
    pub chart: Option<Chart>,
    pub currency: Option<String>,
    pub sql: Option<String>,
    /// For `?1`, `?2` and so on.
    pub parameters: Vec<Value>,
    pub plan: Option<QueryPlan>,
    /// The whole result, for a question that went to the knowledge search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub knowledge: Option<Found>,
}

/// One of the coordinator's choices.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "QuestionStep")]
pub struct Choice {
    pub agent: Next,
    /// `rules` or `model`.
    pub chosen_by: String,
    /// What came of it.
    pub finding: Option<String>,
}

impl Answer {
    pub fn running(question_id: &str, asked: &Asked) -> Self {
        let (route, tier, effort, steps, case_id, ticket_id) = Default::default();
        Self {
            question_id: question_id.to_owned(),
            session: asked.session.clone(),
            asked: asked.ask.text().to_owned(),
            route,
            content: Content::saying(AnswerStatus::Running, "The answer is not ready yet."),
            now: asked.now,
            network: asked.network.clone(),
            tier,
            effort,
            steps,
            case_id,
            ticket_id,
        }
    }
}

impl Content {
    pub fn saying(status: AnswerStatus, answer: impl Into<String>) -> Self {
        Self { status, answer: answer.into(), ..Self::default() }
    }

    pub fn asking(question: String) -> Self {
        Self { question: Some(question.clone()), ..Self::saying(AnswerStatus::NeedsClarification, question) }
    }

    pub fn with(self, rows: &Rows) -> Self {
        Self { columns: rows.columns.clone(), rows: rows.objects().collect(), truncated: rows.truncated, ..self }
    }

    /// With each row's cells in the order of the columns.
    pub fn table(&self) -> Rows {
        let cells = |row: &Map<String, Value>| {
            Vec::from_iter(self.columns.iter().map(|it| row.get(it).cloned().unwrap_or_default()))
        };
        Rows { columns: self.columns.clone(), rows: self.rows.iter().map(cells).collect(), truncated: self.truncated }
    }
}
