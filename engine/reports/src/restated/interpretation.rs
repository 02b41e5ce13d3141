//! What a result says of a model's part in reading its report.

use model::model_call::Why;
use serde::{Deserialize, Serialize};
use text::words::list;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(rename = "Reading")]
pub struct ReportInterpretation {
    /// Whether the disruptions come from the model's reading. If not, the case asks a question.
    pub understood: bool,
    /// The report's other flights, places and figures, which were taken for background.
    pub left_out: Vec<String>,
    pub model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Why>,
}

impl ReportInterpretation {
    /// One line for a duty manager.
    pub fn describe(&self) -> String {
        const READ: &str = "A model read the report; check that this is what was meant.";
        match &self.failure {
            Some(why) => format!("The report went to a model, in vain: {why}."),
            None if !self.understood => "A model read the report, and it is still unclear.".to_owned(),
            None if self.left_out.is_empty() => READ.to_owned(),
            None => format!("{READ} It did not use {}.", list(&self.left_out, 8)),
        }
    }
}
