//! What the agents have found so far, and who may go next. A model chooses only among what is allowed here.

use serde::{Deserialize, Serialize};
use text::keywords;

use crate::answer::{Rows, Worded};
use crate::compile::Query;
use crate::plan::QueryPlan;

/// Questions back, in a row, before giving up.
pub const MOST_ROUNDS: u8 = 3;
/// Agents' turns on one question.
pub const MOST_STEPS: usize = 8;
const MOST_TURNS_EACH: usize = 2;

keywords!(pub Next {
    Clarifier = "clarifier", Planner = "planner", Executor = "executor", Formatter = "formatter", Stop = "stop",
});

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Clear,
    Asks {
        question: String,
    },
    Planned {
        plan: QueryPlan,
        assumed: Vec<String>,
        by_model: bool,
    },
    /// `sure` when the rules know that the data does not hold it.
    Cannot {
        reason: String,
        suggestion: String,
        sure: bool,
    },
    Ran {
        query: Query,
        rows: Rows,
        currency: String,
        caveats: Vec<String>,
    },
    /// The statement was refused, or stopped at a limit.
    Refused {
        why: String,
    },
    Worded {
        worded: Worded,
        summary: Option<String>,
    },
    /// The agent failed, with this error's name.
    Failed {
        error: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub agent: Next,
    pub finding: Finding,
}

impl Finding {
    /// The latest.
    pub fn plan_among(steps: &[Step]) -> Option<&QueryPlan> {
        steps
            .iter()
            .rev()
            .find_map(|step| if let Self::Planned { plan, .. } = &step.finding { Some(plan) } else { None })
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::Asks { .. } => "asks",
            Self::Planned { .. } => "planned",
            Self::Cannot { .. } => "cannot",
            Self::Ran { rows, .. } if rows.rows.is_empty() => "no_rows",
            Self::Ran { .. } => "ran",
            Self::Refused { .. } => "refused",
            Self::Worded { .. } => "worded",
            Self::Failed { .. } => "failed",
        }
    }
}

/// Who may go next, with the rules' own choice first, and whether the last step left an error or a doubt.
pub fn choices(is_sql: bool, steps: &[Step]) -> (Vec<Next>, bool) {
    use Next::{Clarifier, Executor, Formatter, Planner, Stop};
    let by_model = steps.iter().any(|step| matches!(step.finding, Finding::Planned { by_model: true, .. }));
    let (mut allowed, in_doubt) = match steps.last().map(|step| (step.agent, &step.finding)) {
        _ if steps.len() >= MOST_STEPS => (vec![], false),
        None if is_sql => (vec![Executor], false),
        None => (vec![Clarifier, Planner], false),
        Some((_, Finding::Clear)) if steps.iter().any(|it| matches!(it.finding, Finding::Cannot { .. })) => {
            (vec![], false)
        }
        Some((_, Finding::Clear)) => (vec![Planner], false),
        Some((_, Finding::Planned { .. })) => (vec![Executor, Clarifier], false),
        Some((_, Finding::Cannot { sure: false, .. })) => (vec![Stop, Clarifier, Planner], true),
        Some((_, Finding::Ran { rows, .. })) if by_model && rows.rows.is_empty() => {
            (vec![Formatter, Planner, Clarifier], true)
        }
        Some((_, Finding::Ran { .. })) => (vec![Formatter], false),
        Some((_, Finding::Refused { .. })) if by_model => (vec![Stop, Planner], true),
        // The planner reads the question too, and will not plan one that is unclear.
        Some((Clarifier, Finding::Failed { .. })) => (vec![Planner, Clarifier, Stop], true),
        Some((agent, Finding::Failed { .. })) => (vec![agent, Stop], true),
        Some(_) => (vec![], false),
    };
    allowed.retain(|agent| steps.iter().filter(|step| step.agent == *agent).count() < MOST_TURNS_EACH);
    if allowed.is_empty() {
        allowed.push(Stop);
    }
    (allowed, in_doubt)
}
