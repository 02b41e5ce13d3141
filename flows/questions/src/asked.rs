//! A question as it comes in.

use jiff::Timestamp;
use model::demands::Demands;
use model::time::Time;
use questions::LONGEST_QUESTION_BYTES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use text::problem::Problems;
use tiers::Payer;

pub const DEFAULT_SECONDS: f64 = 10.0;
pub const DEFAULT_ROWS: usize = 10_000;
/// The executor's function has 20.
const MOST_SECONDS: f64 = 15.0;
const MOST_ROWS: usize = 100_000;
const LONGEST_STATEMENT_BYTES: usize = 16 << 10;
const LONGEST_SESSION_NAME: usize = 64;

/// Either `question` or `sql`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    pub question: Option<String>,
    /// One SELECT statement.
    pub sql: Option<String>,
    /// A name of your own, or one from an earlier answer. Without it a new session begins.
    pub session: Option<String>,
    pub routing: Demands,
    /// A model chooses each step, and not only those after an error or a doubt.
    pub steer: bool,
    /// Seconds for the query, up to 15. Default 10.
    pub time_limit: Option<f64>,
    /// Up to 100,000. Default 10,000.
    pub max_rows: Option<usize>,
}

/// With all that stood when it was asked.
#[derive(Clone, Serialize, Deserialize)]
pub struct Asked {
    pub ask: Ask,
    pub owner: Payer,
    pub session: String,
    pub at: Timestamp,
    pub expires_at: Timestamp,
    /// By the operation's clock.
    pub now: Time,
    pub network: String,
    /// What it may go on from, oldest first.
    pub earlier: Vec<String>,
    /// The questions back that came just before it.
    pub rounds: u8,
}

pub(crate) fn check_session(name: &str) -> Result<(), Problems> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    match is_plain && (1..=LONGEST_SESSION_NAME).contains(&name.len()) {
        true => Ok(()),
        false => Err(Problems::one("session", "must have 1 to 64 letters, digits, hyphens or underscores; rename it")),
    }
}

impl Ask {
    pub fn words(question: &str) -> Self {
        Self { question: Some(question.to_owned()), ..Self::default() }
    }

    pub fn statement(sql: &str) -> Self {
        Self { sql: Some(sql.to_owned()), ..Self::default() }
    }

    pub fn text(&self) -> &str {
        self.question.as_deref().or(self.sql.as_deref()).unwrap_or_default().trim()
    }

    pub fn check(&self) -> Result<(), Problems> {
        let (field, most) = match (&self.question, &self.sql) {
            (Some(_), None) => ("question", LONGEST_QUESTION_BYTES),
            (None, Some(_)) => ("sql", LONGEST_STATEMENT_BYTES),
            _ => return Err(Problems::one("question", "or sql is needed, and not both; give one of them")),
        };
        let fault = match self.text() {
            "" => Some((field, "is blank; say what you want to know".to_owned())),
            text if text.len() > most => Some((field, format!("is longer than {most} bytes; shorten it"))),
            text if text.contains('\0') => Some((field, "holds a null character; remove it".to_owned())),
            _ if self.time_limit.is_some_and(|limit| !(limit > 0.0 && limit <= MOST_SECONDS)) => {
                Some(("time_limit", format!("must be above 0 and up to {MOST_SECONDS} seconds; correct it")))
            }
            _ if self.max_rows.is_some_and(|rows| !(1..=MOST_ROWS).contains(&rows)) => {
                Some(("max_rows", format!("must be from 1 to {MOST_ROWS}; correct it")))
            }
            _ => None,
        };
        fault.map_or(Ok(()), |(field, what)| Err(Problems::one(field, what)))?;
        self.session.as_deref().map(check_session).transpose()?;
        self.routing.check()
    }
}
