//! The documents of one question.

use model::reported::Reported;
use questions::{Destination, Step};
use serde::{Deserialize, Serialize};
use skymarshal_shared::controls::{Routed, Spent};
use skymarshal_shared::store::questions::{ANSWER, ASKED, OPENED, STEP};
use skymarshal_shared::store::{RunStore, Store};
use skymarshal_shared::table::Document;
use skymarshal_shared::{AuditEvent, Error, subject};

use crate::answer::Answer;
use crate::asked::Asked;

/// What the coordinator settled before the first step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Opened {
    pub routed: Routed,
    pub destination: Destination,
    /// It goes on from the questions before.
    pub follows: bool,
    pub standing: Vec<Reported>,
    pub spent: Spent,
}

/// An agent's step, with what it took and the events for the coordinator to record.
#[derive(Clone, Serialize, Deserialize)]
pub struct Done {
    pub step: Step,
    pub spent: Spent,
    pub events: Vec<AuditEvent>,
}

pub struct Inquiry {
    pub id: String,
    pub asked: Asked,
    pub opened: Option<Opened>,
    pub done: Vec<Done>,
    pub run_store: RunStore,
    analysis: RunStore,
}

pub(crate) fn unknown(id: &str) -> Error {
    Error::NotFound(format!(
        "there is no question {}; it may have expired",
        id.escape_debug().take(64).collect::<String>()
    ))
}

subject!(
    /// Questions and sessions as they are stored.
    QuestionStore of Store
);

impl QuestionStore<'_> {
    /// The question as it now stands.
    pub async fn inquiry(self, id: &str) -> Result<Inquiry, Error> {
        let (run_store, analysis) = (self.question(id), self.run_store("analysis", id));
        let steps = Document::query(&self.table, &analysis.partition, STEP);
        let ([asked, opened], steps) = tokio::try_join!(run_store.read_each([ASKED, OPENED]), steps)?;
        let asked: Asked = asked.ok_or_else(|| unknown(id))?.parse()?;
        Ok(Inquiry {
            id: id.to_owned(),
            opened: opened.map(|opened| opened.parse()).transpose()?,
            done: steps.iter().map(Document::parse).collect::<Result<_, _>>()?,
            run_store: run_store.until(asked.expires_at),
            analysis: analysis.until(asked.expires_at),
            asked,
        })
    }
}

impl Inquiry {
    pub async fn open(&self, opened: Opened) -> Result<Opened, Error> {
        self.run_store.keep(OPENED, opened).await
    }

    /// The first finding for a step stands, so an agent that answers after it was given up changes nothing.
    pub(crate) async fn keep_step(&self, step: usize, done: Done) -> Result<Done, Error> {
        self.analysis.keep(&format!("{STEP}{step:02}"), done).await
    }

    pub async fn answer(&self, answer: Answer) -> Result<Answer, Error> {
        self.run_store.keep(ANSWER, answer).await
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.done.iter().map(|done| &done.step)
    }

    /// All that it has taken, in order.
    pub fn spent(&self) -> Spent {
        let mut spent = self.opened.as_ref().map(|opened| opened.spent.clone()).unwrap_or_default();
        self.done.iter().for_each(|done| spent.add(done.spent.clone()));
        spent
    }
}
