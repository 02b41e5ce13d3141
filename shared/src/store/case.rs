//! The documents of one case.

use std::ops::Deref;

use jiff::Timestamp;
use model::event::Event;
use recovery::agents::Checkpoint;
use recovery::arbitration::{Decision, PlanView, Status};
use serde::de::DeserializeOwned;
use solver::{Candidates, Solution};

use super::RunStore;
use crate::Error;
use crate::controls::Routed;
use crate::run::{CaseId, Opened, Outcome, Received, Stage};
use crate::table::document::Document;
use crate::table::{Table, Write};

pub(super) const EVENT: &str = "event";
pub(super) const OPENED: &str = "opened";
const TIER: &str = "tier";
pub(super) const ROUTE: &str = "route";
const CHECKPOINT: &str = "checkpoint#";
pub(super) const DECISION: &str = "decision";
pub(super) const CLOSURE: &str = "closure";
const BOOKS: &str = "books";
const TASK_TOKEN: &str = "task_token";
/// The part of an option, or the undo, that began a revision, and the decision taken outside that ended one.
pub const PART: &str = "part";
pub const UNDO: &str = "undo";
pub const OUTSIDE: &str = "outside";

pub(super) fn carried_out_name(name: &str) -> String {
    format!("carried_out#{name}")
}

fn solution_name(round: u8) -> String {
    format!("solution#{round}")
}

fn search_prefix(round: u8) -> String {
    format!("search#{round}#")
}

fn stage_prefix(stage: Stage) -> String {
    format!("{CHECKPOINT}{}#{}#", stage.phase(), stage.round())
}

pub(super) fn checkpoint_name(Checkpoint { attempt, .. }: &Checkpoint) -> String {
    stage_prefix(Stage::of(attempt)) + attempt.agent.word()
}

/// A recovery's run store.
pub struct Case {
    run_store: RunStore,
    id: CaseId,
}

impl Deref for Case {
    type Target = RunStore;
    fn deref(&self) -> &RunStore {
        &self.run_store
    }
}

impl Case {
    pub(super) fn new(table: Table, id: CaseId) -> Self {
        Self { run_store: RunStore::new(table, "case", id.to_string()), id }
    }

    pub fn id(&self) -> &CaseId {
        &self.id
    }

    /// Refuses an event that reuses an earlier one's id for other content.
    pub async fn receive(&self, event: Event) -> Result<Received, Error> {
        let received = self.keep(EVENT, Received::new(event.clone())).await?;
        received.admits_repeat(&event).map(|()| received)
    }

    pub async fn received(&self) -> Result<Received, Error> {
        self.need(EVENT, self.read(EVENT).await?)
    }

    /// For a transaction, which fails if the run has an event already.
    pub(crate) async fn first_writing(&self, received: &Received, expiry: Option<Timestamp>) -> Result<Write, Error> {
        let table = expiry.map_or_else(|| self.table.clone(), |expiry| self.table.until(expiry));
        Document::of(received)?.replacing(&table, &self.key(EVENT), None).await
    }

    pub(crate) async fn rewriting(&self, received: &Received) -> Result<Write, Error> {
        Document::of(received)?.putting(&self.table, &self.key(EVENT)).await
    }

    pub async fn open(&self, opened: Opened) -> Result<Opened, Error> {
        self.keep(OPENED, opened).await
    }

    pub async fn opened(&self) -> Result<Opened, Error> {
        self.need(OPENED, self.read(OPENED).await?)
    }

    /// Whether the case was opened, or else turned away; `None` before either.
    pub async fn admitted(&self) -> Result<Option<bool>, Error> {
        let [opened, decision] = self.read_each([OPENED, DECISION]).await?;
        Ok(opened.map(|_| true).or(decision.map(|_| false)))
    }

    pub async fn classify(&self, tier: u8) -> Result<u8, Error> {
        self.keep(TIER, tier).await
    }

    pub async fn tier(&self) -> Result<Option<u8>, Error> {
        self.read(TIER).await?.map(|tier| tier.parse()).transpose()
    }

    pub async fn save_route(&self, routed: Routed) -> Result<Routed, Error> {
        self.keep(ROUTE, routed).await
    }

    /// `None` before the classifier has run.
    pub async fn routed(&self) -> Result<Option<Routed>, Error> {
        self.kept(ROUTE).await
    }

    /// A second round follows a failure of the first, so it gets the next tier where the route allows that.
    pub async fn tier_in(&self, round: u8) -> Result<(Option<u8>, Option<Routed>), Error> {
        let [tier, routed] = self.read_each([TIER, ROUTE]).await?;
        let (tier, routed): (Option<u8>, Option<Routed>) =
            (tier.map(|it| it.parse()).transpose()?, routed.map(|it| it.parse()).transpose()?);
        let raised = tier.zip(routed.as_ref()).filter(|_| round > 1).and_then(|(tier, it)| it.next_tier(tier, None));
        Ok((raised.map(|(next, _)| next).or(tier), routed))
    }

    pub async fn save_checkpoint(&self, checkpoint: Checkpoint) -> Result<Checkpoint, Error> {
        self.keep(&checkpoint_name(&checkpoint), checkpoint).await
    }

    /// Those of one stage or of all, by stage and then with the safety agents first.
    pub async fn checkpoints(&self, stage: Option<Stage>) -> Result<Vec<Checkpoint>, Error> {
        let prefix = stage.map_or_else(|| CHECKPOINT.to_owned(), stage_prefix);
        let documents = Document::query(&self.table, &self.partition, &prefix).await?;
        let mut checkpoints: Vec<Checkpoint> = documents.iter().map(Document::parse).collect::<Result<_, _>>()?;
        checkpoints.sort_by_key(|done| (Stage::of(&done.attempt), done.attempt.agent));
        Ok(checkpoints)
    }

    pub async fn save_search(&self, round: u8, number: u8, found: Candidates) -> Result<(), Error> {
        let key = self.key(&format!("{}{number:03}", search_prefix(round)));
        Document::of(&found)?.write_new(&self.table, &key).await.map(drop)
    }

    /// In the order of their numbers, so that ties fall the same way whichever finished first.
    pub async fn searches(&self, round: u8) -> Result<Vec<Candidates>, Error> {
        let documents = Document::query(&self.table, &self.partition, &search_prefix(round)).await?;
        documents.iter().map(Document::parse).collect()
    }

    pub async fn save_solution(&self, round: u8, solution: Solution) -> Result<Solution, Error> {
        self.keep(&solution_name(round), solution).await
    }

    /// The case with the round's solution, if there is one yet.
    pub async fn solved(&self, round: u8) -> Result<(Opened, Option<Solution>), Error> {
        let [opened, solution] = self.read_each([OPENED, &solution_name(round)]).await?;
        Ok((self.need(OPENED, opened)?, solution.map(|solution| solution.parse()).transpose()?))
    }

    pub async fn decide(&self, outcome: Outcome) -> Result<Outcome, Error> {
        self.keep(DECISION, outcome).await
    }

    /// Ends the case with an outcome that takes the place of any decision.
    pub async fn close(&self, outcome: Outcome) -> Result<Outcome, Error> {
        self.keep(CLOSURE, outcome).await
    }

    /// The one document that the last write wins, because each retry of the wait voids the token before it.
    pub async fn save_task_token(&self, token: &str) -> Result<(), Error> {
        Document::of(&token)?.write(&self.table, &self.key(TASK_TOKEN)).await
    }

    pub(crate) async fn task_token(&self) -> Result<Option<String>, Error> {
        self.read(TASK_TOKEN).await?.map(|token| token.parse()).transpose()
    }

    /// The rules and the prices in force, as TOML, for a later build to replay the case by.
    pub async fn save_config(&self, config: (String, String)) -> Result<(), Error> {
        self.keep(BOOKS, config).await.map(drop)
    }

    pub(crate) async fn config(&self) -> Result<Option<(String, String)>, Error> {
        self.read(BOOKS).await?.map(|config| config.parse()).transpose()
    }

    /// The arbitrator's outcome, whatever came after it.
    pub async fn decided(&self) -> Result<Outcome, Error> {
        self.need(DECISION, self.read(DECISION).await?)
    }

    /// What keeps a plan that was carried out and is no option of any revision: [`PART`], [`UNDO`] or [`OUTSIDE`].
    pub(crate) async fn carrying_out(&self, name: &str, plan: Option<&PlanView>) -> Result<Vec<Write>, Error> {
        let Some(plan) = plan else { return Ok(Vec::new()) };
        Ok(vec![Document::of(plan)?.putting(&self.table, &self.key(&carried_out_name(name))).await?])
    }

    pub async fn carried_out(&self, name: &str) -> Result<Option<PlanView>, Error> {
        self.kept(&carried_out_name(name)).await
    }

    /// Where the case stands now.
    pub async fn outcome(&self) -> Result<Outcome, Error> {
        let [event, decision, closure] = self.read_each([EVENT, DECISION, CLOSURE]).await?;
        match closure.or(decision) {
            Some(outcome) => outcome.parse(),
            None => {
                let received: Received = self.need(EVENT, event)?;
                let answer = received.answer().filter(|_| received.receipt_for.is_some());
                let outcome = |decision| Outcome::new(&self.id, received.at, decision);
                let recorded = answer.map(|answer| Outcome { seconds: 0.0, ..outcome(answer) });
                Ok(recorded.unwrap_or_else(|| outcome(Decision::without_plans(Status::Running, None))))
            }
        }
    }

    fn need<T: DeserializeOwned>(&self, name: &str, document: Option<Document>) -> Result<T, Error> {
        let missing = || match name {
            EVENT => format!("there is no case {}", self.id),
            OPENED => format!("{} has not been opened", self.id),
            _ => format!("{} has no {name}", self.id),
        };
        document.ok_or_else(|| Error::NotFound(missing()))?.parse()
    }
}
