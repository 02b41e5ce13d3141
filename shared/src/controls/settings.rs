//! The airline's settings, and the experiment among them.

use tiers::{Controls, Observation, Payer, Trial};

use super::ControlStore;
use crate::Error;
use crate::budget::Budget;
use crate::table::{Document, Key};

pub(super) const CONTROLS: &str = "effort#controls";

pub(super) fn controls_key() -> Key {
    Key::new(CONTROLS, "controls")
}

pub(super) fn trial_partition(experiment: &str) -> String {
    format!("effort#trial#{experiment}")
}

impl ControlStore {
    pub async fn get(&self) -> Result<Controls, Error> {
        Document::read(&self.table, &controls_key()).await?.map_or_else(|| Ok(Controls::default()), |it| it.parse())
    }

    /// They hold for every request that is routed afterwards.
    pub async fn set(&self, controls: &Controls) -> Result<(), Error> {
        controls.check().map_err(|problems| Error::BadRequest(problems.to_string()))?;
        Document::of(controls)?.write(&self.table, &controls_key()).await
    }

    /// For a model call that comes before its request is routed.
    pub async fn budget(&self, payer: &Payer) -> Result<Budget, Error> {
        Ok(Budget::new(&self.table, self.get().await?.allowance(payer)))
    }

    /// The running experiment's report.
    pub async fn trial(&self, controls: &Controls) -> Result<Option<Trial>, Error> {
        let Some(experiment) = controls.experiment.clone() else { return Ok(None) };
        let page =
            Document::page::<Observation>(&self.table, &trial_partition(&experiment.id()), "", usize::MAX).await?;
        crate::compute(move || Some(experiment.judge(page.into_iter().map(|(_, it)| it).collect()))).await
    }

    /// Makes the experiment's winner the routing policy, and ends the experiment.
    pub async fn promote(&self) -> Result<Controls, Error> {
        let stored = Document::read(&self.table, &controls_key()).await?;
        let controls = stored.as_ref().map_or_else(|| Ok(Controls::default()), Document::parse)?;
        let trial = self.trial(&controls).await?;
        let trial =
            trial.ok_or_else(|| Error::Conflict("No experiment is running; add one to the controls.".to_owned()))?;
        let winner = trial.winner.ok_or_else(|| Error::Conflict(format!("There is no winner. {}", trial.verdict)))?;
        let promoted = Controls { routing: trial.experiment.policy(winner), experiment: None, ..controls };
        let write = Document::of(&promoted)?.replacing(&self.table, &controls_key(), stored.as_ref()).await?;
        match self.table.transact(vec![write]).await? {
            true => Ok(promoted),
            false => Err(Error::Conflict("The controls were changed meanwhile; look at them again.".to_owned())),
        }
    }
}
